"""`summarize`: how its time grows with the input, what ranks gain, and real data."""

import json
import re
from pathlib import Path
from random import Random

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench, Timing

PEERS = ()

_MOST_SECONDS, _MOST_GROWTH, _LEAST_SPEEDUP = 15, 13, 1.5
_REAL = {
    "subdue": ["claims.g.gz", "wn18rr.tsv.gz", "chinook.sqlite", "Mutagenicity"],
    "treemine": ["gum.ptb.gz", "xmark.xml.gz"],
}


def run(bench: Bench) -> None:
    _growth(bench)
    _ranks(bench)
    bench.table("data", "patterns", "explained", "time")
    for program, names in _REAL.items():
        folder = "graphs" if program == "subdue" else "trees"
        for path in filter(None, (bench.data_file(f"{folder}/{name}") for name in names)):
            bench.row(path.name, *_figures(bench.ours(program, "summarize", path)))


def _growth(bench: Bench) -> None:
    bench.table("data", "patterns", "explained", "time")
    for family in ("planted", "hubs", "fragments"):
        most: float = _MOST_SECONDS
        for size in (1_000_000, 10_000_000):
            if family == "fragments":
                timing = bench.ours("treemine", "summarize", fragments(bench.scratch, size, 8))
            else:
                timing = bench.ours("subdue", "summarize", synthetic(bench.scratch, family, size))
            bench.row(f"{family} {size:,}", *_figures(timing), met=timing.seconds <= most)
            most = _MOST_GROWTH * timing.seconds


def _ranks(bench: Bench) -> None:
    bench.table("data", "1 rank", "2 ranks", "ratio")
    path = fragments(bench.scratch, 1_000_000, 800)
    one, two = (bench.ours("treemine", "summarize", path, "--ranks", ranks) for ranks in (1, 2))
    ratio = one.seconds / two.seconds
    cells = f"{one.seconds:.1f} s", f"{two.seconds:.1f} s", f"{ratio:.2f}"
    bench.row("800 fragments", *cells, met=ratio >= _LEAST_SPEEDUP and one.output == two.output)


def fragments(folder: Path, nodes: int, count: int) -> Path:
    """Trees of up to four fragments under a root, drawn from `count` that have 8 to 24 nodes."""
    random, path = Random(1), folder / f"fragments-{nodes}-{count}.jsonl"
    shapes = [_random_tree(random, random.randint(8, 24)) for _ in range(count)]
    with path.open("w") as file:
        while nodes > 0:
            labels, parents = _random_tree(random, 1)
            for own_labels, own_parents in random.choices(shapes, k=random.randint(1, 4)):
                parents += [0, *(len(labels) + parent for parent in own_parents[1:])]
                labels += own_labels
            nodes -= len(labels)
            file.write(json.dumps({"labels": labels, "parents": parents}) + "\n")
    return path


def _random_tree(random: Random, size: int) -> tuple[list[str], list[int]]:
    """In preorder: each node hangs from the path to the one before it."""
    parents, path = [-1], [0]
    for node in range(1, size):
        del path[random.randint(1, len(path)) :]
        parents.append(path[-1])
        path.append(node)
    return [f"n{random.randrange(60)}" for _ in parents], parents


def _figures(timing: Timing) -> tuple[str, str, str]:
    found = re.search(r"^([\d,]+) patterns? explains? (\S+)", timing.output, re.MULTILINE)
    count, share = found.groups() if found else ("0", "0%")
    return count, share, f"{timing.seconds:.1f} s"
