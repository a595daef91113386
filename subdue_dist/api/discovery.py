"""The Python API of discovery."""

from typing import Unpack

from subdue_dist.common.keywords import sort_keywords
from subdue_dist.common.mpi.job import Execution, ExecutionOptions
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.discovery.run import run_discovery
from subdue_dist.formats.background import Background, BackgroundKeywords
from subdue_dist.formats.options import GraphSource, ReadKeywords, ReadOptions
from subdue_dist.model.result import Discovery
from subdue_dist.model.settings import HierarchyKeywords, Settings


class DiscoverKeywords(
    HierarchyKeywords, BackgroundKeywords, ReadKeywords, ExecutionOptions, total=False
):
    compress: bool


def discover(graph: GraphSource, **options: Unpack[DiscoverKeywords]) -> Discovery:
    """Find the substructures that best compress a graph.

    `graph` is a path, a networkx graph, a list of them, or arrays. The options are those of
    `subdue discover`, with `ranks=N` to start local ranks or `comm=` to use the caller's own.

    >>> import networkx
    >>> triangles = [networkx.cycle_graph("abc") for _ in range(5)]
    >>> discover(triangles).substructures[0]
    <Substructure: value 4.19795, 3 vertices, 3 edges, 5 instances>
    """
    *arguments, execution = sort_keywords(options, ReadOptions, Settings, Background, Execution)
    return run(run_discovery, (MasterOnly(graph), *arguments), execution)
