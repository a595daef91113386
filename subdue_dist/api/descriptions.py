"""The Python API of clustering and of grammar learning."""

from dataclasses import dataclass
from typing import Any

from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from subdue_dist.discovery.hierarchy.clustering import Clustering
from subdue_dist.discovery.hierarchy.grammar import Grammar
from subdue_dist.discovery.hierarchy.levels import Description
from subdue_dist.formats.background import Background
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.model.settings import ClusterOptions, GrammarOptions, Settings


@dataclass(frozen=True)
class _Cluster(Execution, ReadOptions, Background, ClusterOptions):
    graph: GraphSource


@dataclass(frozen=True)
class _Grammar(Execution, ReadOptions, Background, GrammarOptions):
    graph: GraphSource


@public(_Cluster)
def cluster(call: _Cluster) -> Clustering:
    """Find the lattice of concepts that compress a graph.

    >>> import networkx
    >>> (concept,) = cluster([networkx.cycle_graph("abc")] * 5).concepts
    >>> concept.name, concept.parents, len(concept.members)
    ('SUB_1', (), 5)
    """
    return _describe(Clustering, call)


@public(_Grammar)
def grammar(call: _Grammar) -> Grammar:
    """Learn a graph grammar, with recursive and variable productions.

    >>> import networkx
    >>> [len(each.pattern.edges) for each in grammar([networkx.cycle_graph(3)] * 5).productions]
    [3]
    """
    return _describe(Grammar, call)


def _describe(kind: type[Description], call: _Cluster | _Grammar) -> Any:
    options = call.only(ReadOptions), call.only(Settings), call.only(Background)
    return run(kind.build, (MasterOnly(call.graph), *options), call.only(Execution))
