"""Iterations and overlap beside C SUBDUE, and whole hierarchies of larger graphs."""

import random
import re

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench, Timing, installed

PEERS = ("subdue",)

_LEAST_RATIO = 20
_MOST_MEGABYTES = 500
# On each of these, C SUBDUE needs about a minute. Both programs take its spelling.
_RACES = [(7000, ["-iterations", "3"]), (7500, ["-overlap"])]
_WHOLE = [["--iterations", "0"], ["cluster"], ["grammar"]]


def run(bench: Bench) -> None:
    _races(bench)
    _whole_hierarchies(bench)
    _many_examples(bench)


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


def _many_examples(bench: Bench) -> None:
    bench.table("examples", "vertices in each", "command", "time", "memory")
    for count, size in ((200_000, 3), (2000, 25), (20_000, 25)):
        graph, rng = bench.scratch / f"trees-{count}-{size}.g", random.Random(0)
        graph.write_text("".join(_molecule(rng, size) for _ in range(count)))
        for command in ("cluster", "grammar"):
            timing = bench.time([installed("subdue"), command, graph, "--quiet"])
            met = timing.peak_megabytes < _MOST_MEGABYTES if size == 3 else None
            bench.row(
                count, size, command, _time(timing), f"{timing.peak_megabytes:.0f} MB", met=met
            )


def _molecule(rng: random.Random, size: int) -> str:
    """A random tree of atoms, mostly carbon, with few branches."""
    lines = ["XP"]
    for atom, element in enumerate(rng.choices("CNOSF", [70, 12, 12, 3, 3], k=size), 1):
        lines.append(f"v {atom} {element}")
        if atom > 1:
            parent = max(atom - rng.choice([1, 1, 1, 2, 3]), 1)
            lines.append(f"u {parent} {atom} {rng.choices('123', [7, 2, 1])[0]}")
    return "\n".join([*lines, ""])


def _best_values(timing: Timing) -> list[float]:
    """That of each iteration."""
    return [*map(float, re.findall(r"\(1\) Substructure: value = ([^,]+),", timing.output))]


def _figures(timing: Timing) -> tuple[str, str]:
    return " ".join(map(str, _best_values(timing))), _time(timing)


def _time(timing: Timing) -> str:
    return f"{timing.seconds:.2f} s ({timing.cpu_seconds:.2f} s of CPU)"
