"""Each rank's CPU time, traffic and memory at 1 to 32 ranks, however few cores there are."""

import subprocess

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench, Command, installed

PEERS = ()

_EDGES = 50_000_000
RANKS = 1, 2, 8, 32
_TARGET = 20


def run(bench: Bench) -> None:
    for family in ("planted", "hubs"):
        graph_table(bench, family)
    if gum := bench.data_file("trees/gum.ptb.gz"):
        options = "--drop-leaves --match embedded --keep frequent --min-support 500 --out all.txt"
        command: Command = [installed("treemine"), gum, *options.split()]
        _stats(bench, command, 2)  # so that nothing is left to compile
        _table(bench, "gum", command)


def graph_table(bench: Bench, family: str) -> None:
    """From the plain file."""
    small, large = (synthetic(bench.scratch, family, edges) for edges in (1_000_000, _EDGES))
    for ranks in (1, 2):  # so that nothing is left to compile
        _stats(bench, [installed("subdue"), small], ranks)
    _table(bench, f"{family} {_EDGES}", [installed("subdue"), large])


def _table(bench: Bench, name: str, command: Command) -> None:
    """The speed-up is projected: it is what a core for each rank, and no waiting, would give."""
    bench.table(
        f"{name}: ranks",
        "busiest rank, CPU s",
        "all ranks, CPU s",
        "most sent, MB",
        "peak MB",
        "speed-up",
    )
    serial = None
    for ranks in RANKS:
        cpu, sent, peak = _stats(bench, command, ranks)
        serial = serial or cpu[0]
        cells = max(cpu), sum(cpu), max(sent) / 1e6, max(peak), serial / max(cpu)
        met = cells[-1] >= _TARGET if ranks == RANKS[-1] else None
        bench.row(ranks, *(f"{cell:.1f}" for cell in cells), met=met)


def _stats(bench: Bench, command: Command, ranks: int) -> list[tuple[float, ...]]:
    """The last three columns of `--stats`."""
    words = [*map(str, command), "--ranks", str(ranks), "--stats", "--quiet"]
    done = subprocess.run(words, capture_output=True, text=True, check=True, cwd=bench.scratch)
    rows = [map(float, line.split()[-3:]) for line in done.stderr.splitlines()[-ranks:]]
    return list(zip(*rows, strict=True))
