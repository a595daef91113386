"""Each rank's CPU time, traffic and memory at 1 to 32 ranks, however few cores there are."""

import subprocess

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench, Command, installed

PEERS = ()

_EDGES = 10_000_000


def run(bench: Bench) -> None:
    shards = bench.scratch / "shards"
    graph = synthetic(bench.scratch, "planted", _EDGES)
    bench.time([installed("subdue"), "partition", graph, "--parts", 32, "--out", shards, "--quiet"])
    _table(bench, f"planted {_EDGES}", [installed("subdue"), shards])
    if gum := bench.data_file("trees/gum.ptb.gz"):
        options = "--drop-leaves --match embedded --keep frequent --min-support 700 --out all.txt"
        _table(bench, "gum", [installed("treemine"), gum, *options.split()])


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
    _stats(bench, command, 2)  # compiles what one rank does not need
    serial = None
    for ranks in (1, 2, 4, 8, 16, 32):
        cpu, sent, peak = _stats(bench, command, ranks)
        serial = serial or cpu[0]
        cells = max(cpu), sum(cpu), max(sent) / 1e6, max(peak), serial / max(cpu)
        bench.row(ranks, *(f"{cell:.1f}" for cell in cells))


def _stats(bench: Bench, command: Command, ranks: int) -> list[tuple[float, ...]]:
    """The last three columns of `--stats`."""
    words = [*map(str, command), "--ranks", str(ranks), "--stats", "--quiet"]
    done = subprocess.run(words, capture_output=True, text=True, check=True, cwd=bench.scratch)
    rows = [map(float, line.split()[-3:]) for line in done.stderr.splitlines()[-ranks:]]
    return list(zip(*rows, strict=True))
