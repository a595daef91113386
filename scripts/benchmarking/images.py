"""`subdue frequent` on one graph, by minimum image support, beside T-FSM on one thread."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarking.graphs import noisy
from benchmarking.harness import Bench, Timing

PEERS = ("tfsm-serial", "tfsm-parallel")


def run(bench: Bench) -> None:
    bench.table("graph", "support", "subgraphs", "ours", "T-FSM", "ratio")
    for graph, support, expected, lead in _cases(bench):
        ours, summary = _ours(bench, graph, "--min-support", support)
        met, beside = summary["subgraphs"] == expected, ("", "")
        if lead and (peer := _tfsm(bench, graph, support)):
            met &= peer >= lead * ours.seconds
            beside = f"{peer:.2f} s", f"{peer / ours.seconds:.1f}"
        figures = summary["subgraphs"], f"{ours.seconds:.2f} s", *beside
        bench.row(graph.stem, f"{support:,}", *figures, met=met)

    bench.table("with no option", "support", "most edges", "subgraphs", "ours")
    for graph in filter(None, map(bench.data_file, ["graphs/citeseer.lg", "graphs/wn18rr.tsv.gz"])):
        ours, summary = _ours(bench, graph)
        chosen = summary["options"]["min_support"], summary["options"]["max_edges"] or ""
        figures = summary["subgraphs"], f"{ours.seconds:.2f} s"
        bench.row(graph.name, *chosen, *figures, met=ours.seconds < 10)


def _cases(bench: Bench) -> Iterator[tuple[Path, int, int, int | None]]:
    """A graph, a threshold, the number of subgraphs, and the lead over T-FSM that is wanted."""
    for family, edges, support in [("hubs", 100_000, 3500), ("planted", 300_000, 13_000)]:
        labels, table = noisy(edges, family, seed=1)
        yield _plain(bench.scratch / f"{family}-{edges}.lg", labels, table[:, :2]), support, 61, 5
    if folder := bench.data_file("graphs/Mutagenicity"):
        labels = np.loadtxt(folder / "Mutagenicity_node_labels.txt", int)
        ends = np.loadtxt(folder / "Mutagenicity_A.txt", int, delimiter=",") - 1
        yield _plain(bench.scratch / "Mutagenicity.lg", labels, ends), 20_000, 30, 5
    if graph := bench.data_file("graphs/citeseer.lg"):
        yield from ((graph, *each, None) for each in [(300, 9), (280, 12), (265, 15)])
        yield graph, 260, 17, 2


def _plain(path: Path, labels: np.ndarray, ends: np.ndarray) -> Path:
    """What T-FSM can read: undirected, with one edge label and no loops or parallel edges."""
    pairs = np.unique(np.sort(ends), axis=0).tolist()
    with path.open("w") as file:
        file.write("t # 0\n")
        file.writelines(f"v {id_} {label}\n" for id_, label in enumerate(labels.tolist()))
        file.writelines(f"e {u} {v} 1\n" for u, v in pairs if u != v)
    return path


def _ours(bench: Bench, graph: Path, *options: str | int) -> tuple[Timing, dict]:
    summary = bench.scratch / "summary.json"
    outputs = "--json", summary, "--out", "ours.lg"
    timing = bench.ours("subdue", "frequent", graph, *options, *outputs)
    return timing, json.loads(summary.read_bytes())


def _tfsm(bench: Bench, graph: Path, support: int) -> float | None:
    """The better time of its two programs. The parallel one needs its options in this order."""
    programs = [bench.peers[name] for name in PEERS if name in bench.peers]
    options = "-file", graph, "-freq", support, "-thread", 1
    return min((bench.time([program, *options]).seconds for program in programs), default=None)
