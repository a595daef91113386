"""Each rank's CPU time, traffic and memory at 1 to 32 ranks, however few cores there are."""

import subprocess

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench, Command, installed

PEERS = ()

_EDGES = 50_000_000
RANKS = 1, 2, 8, 32
_TARGET = 20
_GUM = "treemine", "trees/gum.ptb.gz", "--drop-leaves --keep frequent --out all.txt"
_LISTINGS = {
    "gum embedded 500": (*_GUM, "--match embedded --min-support 500"),
    "gum embedded 450": (*_GUM, "--match embedded --min-support 450"),
    # These two write gigabytes, and are too short for the target.
    "gum induced": (*_GUM, "--match induced --ordered --min-support 2 --max-size 16"),
    "Mutagenicity": (
        "subdue frequent",
        "graphs/Mutagenicity",
        "--out all.gspan",
        "--min-support 100",
    ),
}


def run(bench: Bench) -> None:
    for family in ("planted", "hubs"):
        graph_table(bench, family)
    for name in _LISTINGS:
        listing_table(bench, name)


def graph_table(bench: Bench, family: str) -> None:
    """From the plain file."""
    small, large = (synthetic(bench.scratch, family, edges) for edges in (1_000_000, _EDGES))
    for ranks in (1, 2):  # so that nothing is left to compile
        _stats(bench, [installed("subdue"), small], ranks)
    _table(bench, f"{family} {_EDGES}", [installed("subdue"), large])


def listing_table(bench: Bench, name: str) -> None:
    words, file, *options = _LISTINGS[name]
    if source := bench.data_file(file):
        program, *subcommand = words.split()
        command: Command = [installed(program), *subcommand, source, *" ".join(options).split()]
        _stats(bench, [*command, "--min-support", "50%"], 2)  # so that nothing is left to compile
        _table(bench, name, command, has_target="embedded" in name)


def _table(bench: Bench, name: str, command: Command, has_target: bool = True) -> None:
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
        met = cells[-1] >= _TARGET if has_target and ranks == RANKS[-1] else None
        bench.row(ranks, *(f"{cell:.1f}" for cell in cells), met=met)


def _stats(bench: Bench, command: Command, ranks: int) -> list[tuple[float, ...]]:
    """The last three columns of `--stats`."""
    words = [*map(str, command), "--ranks", str(ranks), "--stats", "--quiet"]
    done = subprocess.run(words, capture_output=True, text=True, check=True, cwd=bench.scratch)
    rows = [map(float, line.split()[-3:]) for line in done.stderr.splitlines()[-ranks:]]
    return list(zip(*rows, strict=True))
