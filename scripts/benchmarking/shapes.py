"""Inputs of other shapes than those that the engines were tuned on. Each yields a file's lines."""

import sysconfig
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from random import Random

Lines = Iterator[str]


def _zipf(rng: Random, kinds: int, count: int) -> list[int]:
    weights = list(accumulate(1 / rank for rank in range(1, kinds + 1)))
    return rng.choices(range(kinds), cum_weights=weights, k=count)


def knowledge(rng: Random, edges: int) -> Lines:
    """Triples of 200 relations, with ten for each entity, and popular objects."""
    entities = edges // 10
    for relation, tail in zip(_zipf(rng, 200, edges), _zipf(rng, entities, edges), strict=True):
        yield f"/m/{rng.randrange(entities)}\trel{relation}\t/m/{(tail + relation) % entities}"


def molecules(rng: Random, count: int) -> Lines:
    """Of 8 to 30 atoms, with rings. Most of the positive ones have a nitro group."""
    for number in range(count):
        atoms = rng.choices("CNOSF", [70, 12, 12, 3, 3], k=rng.randint(8, 30))
        bonds = [(max(at - rng.choice([1, 1, 1, 2, 3]), 0), at) for at in range(1, len(atoms))]
        bonds += [(at - 5, at) for at in range(5, len(atoms), 7) if rng.random() < 0.5]
        if rng.random() < (0.7 if number % 2 else 0.1):
            bonds += [(0, len(atoms)), (len(atoms), len(atoms) + 1), (len(atoms), len(atoms) + 2)]
            atoms += "NOO"
        yield "XP" if number % 2 else "XN"
        yield from (f"v {at} {atom}" for at, atom in enumerate(atoms, 1))
        yield from (f"u {u + 1} {v + 1} {rng.choices('12', [4, 1])[0]}" for u, v in bonds)


def positives(rng: Random, count: int) -> Lines:
    return ("XP" if line == "XN" else line for line in molecules(rng, count))


def one_label(rng: Random, edges: int) -> Lines:
    """A small world: a ring with chords to the next but one, and a fifth of its edges moved."""
    size = edges // 2
    yield from (f"v {at + 1} a" for at in range(size))
    for at in range(size):
        for step in (1, 2):
            far = at + (step if rng.random() < 0.8 else rng.randrange(3, size - 2))
            yield f"u {at + 1} {far % size + 1} e"


def stars(rng: Random, edges: int) -> Lines:
    """Of 3 to 3,000 leaves, most of them small."""
    hub = 1
    while hub < edges:
        leaves = _zipf(rng, 6, min(int(3 * rng.paretovariate(1)), 3000))
        yield f"v {hub} hub"
        for at, kind in enumerate(leaves, hub + 1):
            yield f"v {at} leaf{kind}\nd {hub} {at} has"
        hub += len(leaves) + 1


def _trees(rng: Random, nodes: int, size: int, labels: int, rise: Callable[[], int]) -> Lines:
    """In two classes. Before each node, the walk goes up by `rise()` levels, if it can."""
    for number in range(max(nodes // size, 2)):
        words, depth = [], 0
        for label in _zipf(rng, labels, size):
            steps = max(min(rise(), depth - 1), 0)
            words += ["-1"] * steps + [str(label + number % 2 * (label == 3))]
            depth += 1 - steps
        words += ["-1"] * (depth - 1)
        yield f"{number % 2} {number} {number} {len(words)} {' '.join(words)}"


def deep(rng: Random, nodes: int) -> Lines:
    return _trees(rng, nodes, 500, 30, lambda: rng.choice([0, 0, 0, 1, 1]))


def wide(rng: Random, nodes: int) -> Lines:
    return _trees(rng, nodes, 500, 300, lambda: rng.choice([0, 1, 2, 2, 2, 2]))


def code(rng: Random, lines: int) -> Lines:
    """Modules of the standard library."""
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"))
    for path in rng.sample(paths, len(paths)):
        text = path.read_text(encoding="utf-8")
        if text.count("\n") <= lines:
            lines -= text.count("\n")
            yield text


SHAPES: dict[str, tuple[Callable[[Random, int], Lines], int]] = {
    "knowledge.tsv": (knowledge, 20_000),
    "molecules.g": (molecules, 1000),
    "positives.g": (positives, 500),
    "one-label.g": (one_label, 20_000),
    "stars.g": (stars, 20_000),
    "deep.asc": (deep, 50_000),
    "wide.asc": (wide, 50_000),
    "code.py": (code, 10_000),
}
"""With the usual size of each."""


def shaped(folder: Path, name: str, scale: float) -> Path:
    make, usual = SHAPES[name]
    path = folder / f"{scale}-{name}"
    if not path.exists():
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in make(Random(1), int(usual * scale)))
    return path
