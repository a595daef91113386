"""The Python API of summaries."""

from dataclasses import dataclass

from subdue_dist.analysis.summary.graphs import GraphSummary, run_summary
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from subdue_dist.formats.options import GraphSource, ReadOptions


@dataclass(frozen=True)
class _Summarize(Execution, ReadOptions):
    graph: GraphSource


@public(_Summarize)
def summarize(call: _Summarize) -> GraphSummary:
    """Find a few different patterns that together describe a graph in few bits.

    `graph` is any input of `discover`.

    >>> import networkx
    >>> summary = summarize([networkx.cycle_graph(size) for size in [3, 5] * 20])
    >>> [(len(part.pattern.edges), part.count) for part in summary.patterns], summary.explained
    ([(5, 20), (3, 20)], 1.0)
    """
    return run(run_summary, (MasterOnly(call.graph), call.only(ReadOptions)), call.only(Execution))
