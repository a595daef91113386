"""Searches of both real programs that last a second or two."""

import random

from scripts.benchmarking.graphs import synthetic


def discovery_arguments(folder, beam=30):
    return [synthetic(folder, "planted", 20_000), "--beam", beam, "--parts", 2]


def tree_arguments(folder, max_size=8):
    rng = random.Random(0)

    def tree(depth):
        children = [tree(depth - 1) for _ in range(rng.randint(1, 3) if depth else 0)]
        return ",".join([rng.choice("ABC"), *children, "^"])

    path = folder / "forest.txt"
    path.write_text("".join(f"{tree(4)}\n" for _ in range(400)))
    search = ["--match", "embedded", "--keep", "frequent", "--min-support", 40]
    return [path, *search, "--max-size", max_size]


def lines(path):
    return sorted(path.read_bytes().splitlines())
