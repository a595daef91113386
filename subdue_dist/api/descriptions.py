"""The Python API of clustering and of grammar learning."""

from typing import Any, Unpack

from subdue_dist.common.keywords import sort_keywords
from subdue_dist.common.mpi.job import Execution, ExecutionOptions
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.discovery.hierarchy.clustering import Clustering
from subdue_dist.discovery.hierarchy.grammar import Grammar
from subdue_dist.discovery.hierarchy.levels import Description
from subdue_dist.formats.background import Background, BackgroundKeywords
from subdue_dist.formats.options import GraphSource, ReadKeywords, ReadOptions
from subdue_dist.model.settings import HierarchyKeywords, Settings


class ClusterKeywords(
    HierarchyKeywords, BackgroundKeywords, ReadKeywords, ExecutionOptions, total=False
):
    pass


class GrammarKeywords(ClusterKeywords, total=False):
    variables: bool


def cluster(graph: GraphSource, **options: Unpack[ClusterKeywords]) -> Clustering:
    """Find the lattice of concepts that compress a graph. The options are those of `discover`.

    >>> import networkx
    >>> (concept,) = cluster([networkx.cycle_graph("abc")] * 5).concepts
    >>> concept.name, concept.parents, len(concept.members)
    ('SUB_1', (), 5)
    """
    return _describe(Clustering, graph, {"iterations": 0, **options})


def grammar(graph: GraphSource, **options: Unpack[GrammarKeywords]) -> Grammar:
    """Learn a graph grammar. `recursion` and `variables` are on, unless they are given as False.

    >>> import networkx
    >>> [len(each.pattern.edges) for each in grammar([networkx.cycle_graph(3)] * 5).productions]
    [3]
    """
    defaults = {"iterations": 0, "recursion": True, "variables": True}
    return _describe(Grammar, graph, {**defaults, **options})


def _describe(kind: type[Description], graph: GraphSource, options: dict[str, Any]) -> Any:
    *arguments, execution = sort_keywords(options, ReadOptions, Settings, Background, Execution)
    return run(kind.build, (MasterOnly(graph), *arguments), execution)
