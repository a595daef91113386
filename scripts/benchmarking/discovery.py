"""Discovery beside C SUBDUE. A *unit* is C SUBDUE's time on `planted 2000`."""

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
_ONE_KERNEL = "import numba\n@numba.njit(cache=True)\ndef f(x): return x + 1\nf(1)\n"
_EXAMPLE = Path(__file__).parents[2] / "examples" / "houses.g"


def run(bench: Bench) -> None:
    unit = _qualities(bench)
    bench.table("measure", "figure")
    _start_up(bench, unit)
    _growth(bench)
    _two_ranks(bench)


def _qualities(bench: Bench) -> float | None:
    """Returns the unit."""
    bench.table("graph", "our value", "on 4 ranks", "our time", "C's value", "C's time", "ratio")
    unit = None
    for name, floor, peer_options, most_units in _ROWS:
        if not (graph := _graph(bench, name)):
            continue
        ours = bench.ours("subdue", graph)
        parallel = _value(bench.time([installed("subdue"), graph, "--ranks", 4, "--quiet"]))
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


def _growth(bench: Bench) -> None:
    small, large = (bench.ours("subdue", _graph(bench, f"planted {10**n}")) for n in (6, 7))
    ratio = large.seconds / small.seconds
    text = f"{large.seconds:.1f} s, {ratio:.1f} times a million; {large.peak_megabytes:.0f} MB"
    bench.row("planted 10000000", text, met=ratio <= 13 and large.peak_megabytes <= 2000)


def _two_ranks(bench: Bench) -> None:
    command = [installed("subdue"), _graph(bench, "planted 1000000"), "--quiet", "--beam"]
    beam = 64
    while (one := bench.time([*command, beam]).seconds) < 20:
        beam = max(2 * beam, round(beam * 22 / one))
    two = bench.time([*command, beam, "--ranks", 2]).seconds
    text = f"{one:.1f} s on one rank, {two:.1f} s on two: {one / two:.2f} times"
    bench.row(f"planted 1000000, `--beam {beam}`", text, met=one / two >= 1.6)


def _graph(bench: Bench, name: str) -> Path | None:
    family, _, edges = name.partition(" ")
    return (
        synthetic(bench.scratch, family, int(edges)) if edges else bench.data_file(f"graphs/{name}")
    )


def _value(run: Timing) -> float:
    return float(re.findall(r"value = ([\d.]+)", run.output)[0])
