"""The Python API of discovery."""

from dataclasses import dataclass

from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from subdue_dist.discovery.run import run_discovery
from subdue_dist.formats.background import Background
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.model.result import Discovery
from subdue_dist.model.settings import DiscoverOptions, Settings


@dataclass(frozen=True)
class _Discover(Execution, ReadOptions, Background, DiscoverOptions):
    graph: GraphSource


@public(_Discover)
def discover(call: _Discover) -> Discovery:
    """Find the substructures that best compress a graph.

    `graph` is a path, a networkx graph, a DataFrame, an RDKit molecule or arrays. A list of these
    is a set of examples.

    >>> import networkx
    >>> triangles = [networkx.cycle_graph("abc") for _ in range(5)]
    >>> discover(triangles).substructures[0]
    <Substructure: value 4.19795, 3 vertices, 3 edges, 5 instances>
    """
    options = call.only(ReadOptions), call.only(Settings), call.only(Background)
    return run(run_discovery, (MasterOnly(call.graph), *options), call.only(Execution))
