"""Iterations and overlap beside C SUBDUE, and whole hierarchies of larger graphs."""

import re

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench, Timing, installed

PEERS = ("subdue",)

_LEAST_RATIO = 20
# On each of these, C SUBDUE needs about a minute. Both programs take its spelling.
_RACES = [(7000, ["-iterations", "3"]), (7500, ["-overlap"])]
_WHOLE = [["--iterations", "0"], ["cluster"], ["grammar"]]


def run(bench: Bench) -> None:
    _races(bench)
    _whole_hierarchies(bench)


def _races(bench: Bench) -> None:
    bench.table("graph", "options", "our values", "our time", "C's values", "C's time", "ratio")
    for edges, options in _RACES:
        graph = synthetic(bench.scratch, "planted", edges)
        ours = bench.ours("subdue", *options, graph)
        cells = [f"planted {edges}", " ".join(options), *_figures(ours)]
        if "subdue" not in bench.peers:
            bench.row(*cells, "", "", "")
            continue
        peer = bench.time([bench.peers["subdue"], *options, graph])
        ratio = peer.seconds / ours.seconds
        as_good = _best_values(ours)[0] >= 0.995 * _best_values(peer)[0]
        bench.row(*cells, *_figures(peer), f"{ratio:.0f}", met=ratio >= _LEAST_RATIO and as_good)


def _whole_hierarchies(bench: Bench) -> None:
    bench.table("graph", "command", "levels", "time")
    given = (bench.data_file(f"graphs/{name}") for name in ("chemical-340.gspan", "claims.g.gz"))
    for graph in (synthetic(bench.scratch, "planted", 100_000), *filter(None, given)):
        for command in _WHOLE:
            timing = bench.time([installed("subdue"), *command, graph, "--quiet"])
            levels = len(re.findall(r"^(?:SUB_|Compressed by)", timing.output, re.MULTILINE))
            bench.row(graph.name, " ".join(command), levels, _time(timing))


def _best_values(timing: Timing) -> list[float]:
    """That of each iteration."""
    return [*map(float, re.findall(r"\(1\) Substructure: value = ([^,]+),", timing.output))]


def _figures(timing: Timing) -> tuple[str, str]:
    return " ".join(map(str, _best_values(timing))), _time(timing)


def _time(timing: Timing) -> str:
    return f"{timing.seconds:.2f} s ({timing.cpu_seconds:.2f} s of CPU)"
