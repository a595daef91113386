"""The Python API of anomalies."""

from dataclasses import dataclass

from subdue_dist.analysis.anomalies.graphs import GraphAnomalies, run_anomalies
from subdue_dist.analysis.anomalies.options import AnomalyOptions
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from subdue_dist.formats.options import GraphSource, ReadOptions


@dataclass(frozen=True)
class _Anomalies(Execution, ReadOptions, AnomalyOptions):
    graph: GraphSource


@public(_Anomalies)
def anomalies(call: _Anomalies) -> GraphAnomalies:
    """Find the places that nearly match a normal pattern, the most surprising first.

    `graph` and `normal` are each any input of `discover`.

    >>> import networkx
    >>> found = anomalies([networkx.cycle_graph(3)] * 31 + [networkx.path_graph(3)])
    >>> [(each.example, each.deviations[0].kind) for each in found.anomalies]
    [(31, 'missing')]
    """
    sources = MasterOnly(call.graph), MasterOnly(call.normal)
    return run(run_anomalies, (*sources, call.only(ReadOptions)), call.only(Execution))
