"""Discovery beside C SUBDUE. A *unit* is C SUBDUE's time on `planted 2000`."""

import random
import re
import sys
from pathlib import Path

from benchmarking.graphs import synthetic
from benchmarking.harness import Bench, Timing, installed

PEERS = ("subdue",)

# The graph; the least value that counts as good; C SUBDUE's options, or None where it does not
# finish; and the most units that our run may take.
_ROWS = [
    ("planted 2000", 0.995 * 1.31822, [], None),
    ("hubs 2000", 0.995 * 1.28125, [], None),
    ("grid 200", 0.98 * 2.29691, [], None),
    ("planted 5000", 0.995 * 1.30693, [], None),
    ("planted 20000", 0.995 * 1.33956, ["-limit", "50"], None),
    ("chemical-340.gspan", 0.995 * 1.22971, [], None),
    ("claims.g.gz", 0.995 * 1.05709, ["-limit", "50"], 1),
    ("wn18rr.tsv.gz", 1, None, 1),
    ("grid 100000", 5, None, 1),
    ("planted 1000000", 0.995 * 1.37035, None, 1),
    ("hubs 1000000", 0.995 * 1.35896, None, 2),
]
_TIMING_NOISE = 0.1
_ONE_KERNEL = "import numba\n@numba.njit(cache=True)\ndef f(x): return x + 1\nf(1)\n"
_EXAMPLE = Path(__file__).parents[2] / "examples" / "houses.g"


def run(bench: Bench) -> None:
    unit = _qualities(bench)
    bench.table("measure", "figure")
    _start_up(bench, unit)
    _plateau(bench)
    for family, most_units in (("planted", 1), ("hubs", 2)):
        _large(bench, family, unit and most_units * unit)
    _no_slower_on_two_ranks(bench)


def _qualities(bench: Bench) -> float | None:
    """Returns the unit."""
    bench.table(
        "graph", "our value", "least on 2, 4, 8 ranks", "our time", "C's value", "C's time", "ratio"
    )
    unit = None
    for name, floor, peer_options, most_units in _ROWS:
        if not (graph := _graph(bench, name)):
            continue
        ours = bench.ours("subdue", graph)
        command = [installed("subdue"), graph, "--quiet", "--ranks"]
        parallel = min(_value(bench.time([*command, ranks])) for ranks in (2, 4, 8))
        met = _value(ours) >= floor and parallel >= 0.99 * _value(ours)
        cells = [name, _value(ours), parallel, f"{ours.seconds:.2f} s", "", "", ""]
        if "subdue" in bench.peers and peer_options is not None:
            clean = bench.scratch / "clean.g"
            bench.time([installed("subdue"), "convert", graph, clean, "--quiet"])
            peer = bench.time([bench.peers["subdue"], *peer_options, clean])
            unit, ratio = unit or peer.seconds, peer.seconds / ours.seconds
            cells[4:] = _value(peer), f"{peer.seconds:.1f} s", f"{ratio:.0f}"
            met &= name != "planted 20000" or ratio >= 100
        if unit and most_units:
            cells[3] = f"{ours.seconds:.2f} s ({ours.seconds / unit:.2f} units)"
            met &= ours.seconds < most_units * unit
        bench.row(*cells, met=met)
    return unit


def _start_up(bench: Bench, unit: float | None) -> None:
    script = bench.scratch / "one_kernel.py"
    script.write_text(_ONE_KERNEL)
    graph = bench.data_file("graphs/subdue/sample.g") or _EXAMPLE
    floor, ours = bench.best([sys.executable, script]).seconds, bench.ours("subdue", graph).seconds
    text = f"{ours:.2f} s; a script with one cached kernel takes {floor:.2f} s"
    bench.row(f"{graph.name}, warm", text, met=ours < 2 * floor)
    cache = str(bench.scratch / "cold")
    first = bench.time([installed("subdue"), graph, "--quiet"], NUMBA_CACHE_DIR=cache).seconds
    bench.row(f"{graph.name}, first run", f"{first:.1f} s", met=first < 3 * unit if unit else None)


def _plateau(bench: Bench) -> None:
    """Fifty copies of a random graph of one label, beside the value of that graph itself."""
    rng = random.Random(1)
    ends = {(rng.randrange(1, vertex), vertex) for vertex in range(2, 31)}
    while len(ends) < 56:
        one, other = sorted(rng.sample(range(1, 31), 2))
        ends.add((one, other))
    lines = [f"v {vertex} a\n" for vertex in range(1, 31)]
    copy = "".join(lines + [f"u {one} {other} x\n" for one, other in sorted(ends)])
    pattern, graph = bench.scratch / "one.g", bench.scratch / "fifty.g"
    pattern.write_text(f"S\n{copy}")
    graph.write_text(f"XP\n{copy}" * 50)
    reachable = _value(bench.time([installed("subdue"), "mdl", pattern, graph, "--quiet"]))
    found = _value(bench.ours("subdue", graph))
    bench.row("fifty copies of one graph", f"{found} of {reachable}", met=found > 0.97 * reachable)


def _large(bench: Bench, family: str, most_seconds: float | None) -> None:
    name = f"{family} 10000000"
    graph = synthetic(bench.scratch, family, 10**7)
    small = bench.ours("subdue", synthetic(bench.scratch, family, 10**6))
    one, two = bench.ours("subdue", graph), bench.ours("subdue", graph, "--ranks", 2)
    bench.row(
        name, f"{one.seconds:.1f} s", met=one.seconds < most_seconds if most_seconds else None
    )
    bench.row(f"{name}, memory", f"{one.peak_megabytes:.0f} MB", met=one.peak_megabytes <= 2000)
    growth, speed_up = one.seconds / small.seconds, one.seconds / two.seconds
    bench.row(f"{name}, growth", f"{growth:.1f} times a million edges", met=growth <= 13)
    text = f"{two.seconds:.1f} s, {speed_up:.2f} times faster"
    bench.row(f"{name}, 2 ranks", text, met=speed_up >= 1.5)
    if family == "hubs":
        eight = bench.time([installed("subdue"), graph, "--quiet", "--ranks", 8])
        share = eight.peak_megabytes / one.peak_megabytes
        bench.row(f"{name}, 8 ranks", f"{share:.2f} of one rank's memory", met=share <= 0.4)


def _no_slower_on_two_ranks(bench: Bench) -> None:
    def delay(graph: Path) -> float:
        return (
            bench.ours("subdue", graph, "--ranks", 2).seconds - bench.ours("subdue", graph).seconds
        )

    start_up = delay(_EXAMPLE)
    for name in ("chemical-340.gspan", "claims.g.gz", "wn18rr.tsv.gz", "grid 100000"):
        if graph := _graph(bench, name):
            extra = delay(graph)
            text = f"{extra:+.2f} s; starting them takes {start_up:.2f} s"
            bench.row(f"{name}, 2 ranks", text, met=extra <= start_up + _TIMING_NOISE)


def _graph(bench: Bench, name: str) -> Path | None:
    family, _, edges = name.partition(" ")
    return (
        synthetic(bench.scratch, family, int(edges)) if edges else bench.data_file(f"graphs/{name}")
    )


def _value(run: Timing) -> float:
    return float(re.findall(r"[vV]alue = ([\d.]+)", run.output)[0])
