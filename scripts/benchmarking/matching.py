"""Inexact discovery and `find` beside C SUBDUE, on inputs where it needs about a minute."""

import re
from collections.abc import Sequence
from pathlib import Path

from benchmarking.graphs import motif, synthetic
from benchmarking.harness import Bench, Timing

PEERS = ("subdue", "sgiso")

_LEAST_RATIO = 20
_LEAST_QUALITY = 0.995
"""As for discovery: two maximal sets of instances need not be of one size."""
_VALUE = r"\(1\) Substructure: value = ([\d.]+)"
_COUNT = r"Found (\d+) instances"


def run(bench: Bench) -> None:
    bench.table("run", "our result", "our time", "C's result", "C's time", "ratio")
    graph = synthetic(bench.scratch, "planted", 6500)
    options = ["-threshold", "0.2", "-limit", "30", graph]
    ours = bench.ours("subdue", *options)
    _row(bench, "planted 6500, threshold 0.2, limit 30", ours, ["subdue", *options], _VALUE)
    files = [motif(bench.scratch), synthetic(bench.scratch, "planted", 650_000)]
    ours = bench.ours("subdue", "find", *files)
    _row(bench, "find in planted 650000", ours, ["sgiso", *files], _COUNT)


def _row(bench: Bench, name: str, ours: Timing, peer: Sequence[str | Path], figure: str) -> None:
    our_figure = _figure(bench, figure)
    cells = [name, our_figure, _time(ours)]
    program, *arguments = peer
    if program not in bench.peers:
        bench.row(*cells, "", "", "")
        return
    theirs = bench.time([bench.peers[str(program)], *arguments])
    their_figure, ratio = _figure(bench, figure), theirs.seconds / ours.seconds
    met = ratio >= _LEAST_RATIO and float(our_figure) >= _LEAST_QUALITY * float(their_figure)
    bench.row(*cells, their_figure, _time(theirs), f"{ratio:.0f}", met=met)


def _figure(bench: Bench, expression: str) -> str:
    """From the whole output of the last run, as a count comes after megabytes of instances."""
    return re.findall(expression, (bench.scratch / "stdout").read_text())[0]


def _time(run: Timing) -> str:
    return f"{run.seconds:.2f} s ({run.cpu_seconds:.2f} s of CPU)"
