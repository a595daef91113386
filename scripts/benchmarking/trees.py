"""The tree miners beside FREQT, CMTreeMiner, SLEUTH and TreeMinerD. Every pattern is written."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarking.harness import Bench, Timing, installed
from treemine.formats import ReadOptions, load_forest

PEERS = ("freqt", "cmtreeminer-ordered", "cmtreeminer-unordered", "sleuth", "treeminerd")

_FILES = {"gum": "gum.ptb.gz", "cslogs": "cslogs.asc.gz", "xmark": "xmark.xml.gz"}
_MOST_MEGABYTES = 500


class _Row(NamedTuple):
    forest: str
    match: str
    order: str
    keep: str
    support: int
    patterns: int
    peer: str = ""

    def options(self) -> list[str | int]:
        threshold = "--min-root-support" if self.match == "homomorphic" else "--min-support"
        rule = ["--match", self.match, f"--{self.order}", "--keep", self.keep]
        return [*rule, threshold, self.support]


_ROWS = [
    _Row("gum", "induced", "ordered", "frequent", 3, 5_316_763, "freqt"),
    _Row("gum", "induced", "ordered", "closed", 3, 256_113, "cmtreeminer-ordered"),
    _Row("cslogs", "induced", "ordered", "closed", 8, 198_658, "cmtreeminer-ordered"),
    _Row("gum", "induced", "unordered", "frequent", 600, 170, "sleuth"),
    _Row("gum", "induced", "unordered", "closed", 30, 16_692, "cmtreeminer-unordered"),
    _Row("gum", "embedded", "ordered", "frequent", 1000, 11_717, "treeminerd"),
    _Row("gum", "embedded", "unordered", "frequent", 2000, 139, "sleuth"),
    _Row("cslogs", "embedded", "unordered", "frequent", 20, 846_416, "sleuth"),
    _Row("gum", "induced", "ordered", "maximal", 3, 60_470),
    _Row("gum", "induced", "unordered", "maximal", 30, 3_213),
    _Row("gum", "embedded", "ordered", "closed", 1000, 7_828),
    _Row("gum", "embedded", "ordered", "maximal", 1000, 1_418),
    _Row("gum", "embedded", "unordered", "closed", 2000, 91),
    _Row("gum", "embedded", "unordered", "maximal", 2000, 40),
]
_HOMOMORPHIC_ROWS = [
    _Row(forest, "homomorphic", "unordered", keep, support, patterns)
    for forest, support, counts in [
        ("xmark", 650, {"closed": 80, "maximal": 23}),
        ("xmark", 100, {"closed": 3_747, "maximal": 233}),
        ("cslogs", 100, {"closed": 1_968, "maximal": 338}),
        ("cslogs", 60, {"maximal": 1_210}),
        ("gum", 3000, {"closed": 1_652, "maximal": 117}),
    ]
    for keep, patterns in counts.items()
]
_COLUMNS = ("forest", "patterns", "threshold", "count", "our time", "our memory")


def run(bench: Bench) -> None:
    sleuth_on_cslogs = _injective(bench)
    bench.table(*_COLUMNS, "share of SLEUTH's time on cslogs")
    for row in _available(bench, _HOMOMORPHIC_ROWS):
        ours, cells, met = _measure(bench, row)
        if sleuth_on_cslogs:
            share = ours.seconds / sleuth_on_cslogs
            bench.row(*cells, f"{share:.2f}", met=met and share < 0.5)
        else:
            bench.row(*cells, "", met=met)
    if _source(bench, "gum"):
        bench.table("measure", "figure")
        _memory_growth(bench)
        _two_ranks(bench)


def _injective(bench: Bench) -> float | None:
    """Returns SLEUTH's time on cslogs."""
    bench.table(*_COLUMNS, "peer", "its time", "ratio")
    ratios, sleuth_on_cslogs = [], None
    for row in _available(bench, _ROWS):
        ours, cells, met = _measure(bench, row)
        if row.peer not in bench.peers:
            bench.row(*cells, "", "", "", met=met)
            continue
        seconds = _run_peer(bench, row).seconds
        ratios.append(ratio := seconds / ours.seconds)
        bench.row(*cells, row.peer, f"{seconds:.1f} s", f"{ratio:.1f}", met=met and ratio >= 2)
        if (row.forest, row.peer) == ("cslogs", "sleuth"):
            sleuth_on_cslogs = seconds
    if len(ratios) == sum(bool(row.peer) for row in _ROWS):
        mean = geometric_mean(ratios)
        bench.row("geometric mean", *[""] * (len(_COLUMNS) + 1), f"{mean:.1f}", met=mean >= 5)
    return sleuth_on_cslogs


def _memory_growth(bench: Bench) -> None:
    few, many = (_mine_once(bench, _ROWS[0]._replace(support=support)) for support in (5, 3))
    text = f"{few.peak_megabytes:.0f} MB at support 5, {many.peak_megabytes:.0f} MB at 3"
    met = many.peak_megabytes < 1.2 * few.peak_megabytes
    bench.row("memory as gum's frequent patterns multiply", text, met=met)


def _two_ranks(bench: Bench) -> None:
    """Lower the threshold until one rank takes ten seconds."""
    for support in range(850, 0, -50):
        row = _Row("gum", "embedded", "ordered", "frequent", support, 0)
        if (one := bench.ours("treemine", *_arguments(bench, row)).seconds) >= 10:
            break
    two = bench.ours("treemine", *_arguments(bench, row), "--ranks", 2).seconds
    text = f"{one:.1f} s on one, {two:.1f} s on two: {one / two:.2f} times"
    bench.row(f"ranks, gum embedded at {support}", text, met=one / two >= 1.7)


def _source(bench: Bench, forest: str) -> Path | None:
    return bench.data_file(f"trees/{_FILES[forest]}")


def _available(bench: Bench, rows: list[_Row]) -> list[_Row]:
    return [row for row in rows if _source(bench, row.forest)]


def _arguments(bench: Bench, row: _Row) -> list[str | int | Path]:
    reading = ["--drop-leaves"] if row.forest == "gum" else []
    return [str(_source(bench, row.forest)), *reading, *row.options(), "--out", "patterns.txt"]


def _mine_once(bench: Bench, row: _Row) -> Timing:
    return bench.time([installed("treemine"), *_arguments(bench, row), "--quiet"])


def _measure(bench: Bench, row: _Row) -> tuple[Timing, list[object], bool]:
    """Our timing, its cells, and whether the count and the memory are as they should be."""
    ours = bench.ours("treemine", *_arguments(bench, row))
    with (bench.scratch / "patterns.txt").open("rb") as lines:
        count = sum(1 for _ in lines)
    cells = [row.forest, f"{row.keep} {row.match} {row.order}", row.support, f"{count:,}"]
    cells += [f"{ours.seconds:.2f} s", f"{ours.peak_megabytes:.0f} MB"]
    return ours, cells, count == row.patterns and ours.peak_megabytes < _MOST_MEGABYTES


def _run_peer(bench: Bench, row: _Row) -> Timing:
    program, source = bench.peers[row.peer], bench.scratch / "peer-input"
    write = {"freqt": _brackets, "cmtreeminer-unordered": _edge_list}.get(row.peer, _zaki)
    trees = enumerate(_trees(bench, row.forest), start=1)
    source.write_text("".join(f"{write(number, *tree)}\n" for number, tree in trees))
    if row.peer == "freqt":
        return bench.time([program, "-m", row.support], stdin=source)
    if row.peer.startswith("cmtreeminer"):
        return bench.time([program, row.support, source, "counts.txt"])
    induced = ["-I"] if row.match == "induced" else []
    return bench.time([program, "-i", source, "-S", row.support, "-o", *induced])


def _trees(bench: Bench, name: str) -> Iterator[tuple[list[int], list[int]]]:
    """Each tree's labels and parents. Labels start at 1, since CMTreeMiner misreads 0."""
    reading = ReadOptions(drop_leaves=name == "gum")
    forest = load_forest(str(_source(bench, name)), reading)
    for start, stop in pairwise(forest.tree_start):
        yield (forest.label[start:stop] + 1).tolist(), (forest.parent[start:stop] - start).tolist()


def _walk(labels: list[int], parents: list[int]) -> list[int]:
    """The labels in preorder, with -1 for each step back up, the root's included."""
    walk, path = [], list[int]()
    for node, parent in enumerate(parents):
        while path and path[-1] != parent:
            walk.append(-1)
            path.pop()
        walk.append(labels[node])
        path.append(node)
    return walk + [-1] * len(path)


def _zaki(number: int, labels: list[int], parents: list[int]) -> str:
    walk = _walk(labels, parents)[:-1]
    return " ".join(map(str, [number - 1, number - 1, len(walk), *walk]))


def _brackets(_: int, labels: list[int], parents: list[int]) -> str:
    return "".join(")" if step < 0 else f"({step}" for step in _walk(labels, parents))


def _edge_list(number: int, labels: list[int], parents: list[int]) -> str:
    edges = [f"1 {parents[node] + 1} {node + 1}" for node in range(1, len(labels))]
    return "\n".join(map(str, [number, len(labels), *labels, *edges]))
