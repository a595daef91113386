"""`subdue frequent` on many graphs, beside Gaston. Both write every subgraph to a file.

Ours also writes the examples that hold each one.
"""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarking.harness import Bench, Timing
from subdue_dist.formats import load_graph

PEERS = ("gaston",)

_CHEMICAL, _MUTAGENICITY = "chemical-340.gspan", "Mutagenicity"
_SUBGRAPHS = {
    (_CHEMICAL, 6): 344_479,
    (_CHEMICAL, 5): 721_213,
    (_MUTAGENICITY, 300): 101_054,
    (_MUTAGENICITY, 200): 391_437,
}
_WITHOUT_TARGET, _CLOSED = (_CHEMICAL, 6), 5733
_LEAD, _MEGABYTES, _CLOSED_SHARE, _SPEEDUP = 2, 500, 0.25, 1.7


def run(bench: Bench) -> None:
    bench.table("data", "support", "subgraphs", "ours", "memory", "Gaston", "ratio")
    seconds = {}
    for (name, support), expected in _SUBGRAPHS.items():
        if not (graph := bench.data_file(f"graphs/{name}")):
            continue
        ours, count = _ours(bench, graph, support)
        seconds[name, support] = ours.seconds
        met, beside = count == expected and ours.peak_megabytes < _MEGABYTES, ("", "")
        if "gaston" in bench.peers:
            peer, peer_count = _gaston(bench, graph, support)
            ratio = peer.seconds / ours.seconds
            met &= peer_count == count and (ratio >= _LEAD or (name, support) == _WITHOUT_TARGET)
            beside = f"{peer.seconds:.2f} s", f"{ratio:.1f}"
        figures = f"{count:,}", f"{ours.seconds:.2f} s", f"{ours.peak_megabytes:.0f} MB"
        bench.row(name, support, *figures, *beside, met=met)

    bench.table("data", "support", "option", "subgraphs", "time", "beside the run above")
    if graph := bench.data_file(f"graphs/{_CHEMICAL}"):
        closed, count = _ours(bench, graph, 5, "--keep", "closed")
        share = closed.seconds / seconds[_CHEMICAL, 5]
        figures = f"{count:,}", f"{closed.seconds:.2f} s", f"{share:.2f} of its time"
        met = count == _CLOSED and share <= _CLOSED_SHARE
        bench.row(_CHEMICAL, 5, "--keep closed", *figures, met=met)
    if graph := bench.data_file(f"graphs/{_MUTAGENICITY}"):
        two, count = _ours(bench, graph, 200, "--ranks", "2")
        speedup = seconds[_MUTAGENICITY, 200] / two.seconds
        figures = f"{count:,}", f"{two.seconds:.2f} s", f"{speedup:.2f} times faster"
        met = count == _SUBGRAPHS[_MUTAGENICITY, 200] and speedup >= _SPEEDUP
        bench.row(_MUTAGENICITY, 200, "--ranks 2", *figures, met=met)


def _ours(bench: Bench, graph: Path, support: int, *options: str) -> tuple[Timing, int]:
    arguments = "--min-support", support, "--out", "ours.gspan", *options
    timing = bench.ours("subdue", "frequent", graph, *arguments)
    return timing, int(timing.output.split()[0].replace(",", ""))


def _gaston(bench: Bench, graph: Path, support: int) -> tuple[Timing, int]:
    _write_numbered(graph, bench.scratch / "gaston.in")
    timing = bench.best([bench.peers["gaston"], support, "gaston.in", "gaston.out"])
    return timing, int(re.findall(r"total: (\d+)", timing.output)[-1])


def _write_numbered(source: Path, path: Path) -> None:
    """Gaston reads gSpan's format, with numbers for labels and vertices from 0 in each example."""
    graph = load_graph(source)
    example_of_edge = graph.example_of(graph.source)
    with path.open("w") as file:
        for example, (first, end) in enumerate(pairwise(graph.example_start)):
            print("t #", example, file=file)
            for vertex, label in enumerate(graph.vertex_label[first:end]):
                print("v", vertex, label, file=file)
            for edge in np.flatnonzero(example_of_edge == example):
                ends = graph.source[edge] - first, graph.target[edge] - first
                print("e", *ends, graph.edge_label[edge], file=file)
