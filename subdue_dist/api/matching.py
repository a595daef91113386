"""The Python API of `find`, `mdl` and `match`."""

from collections.abc import Mapping
from typing import Any, Literal, Unpack

from subdue_dist.analysis.matching.comparison import Match, run_match
from subdue_dist.analysis.matching.finding import Finding
from subdue_dist.analysis.matching.running import run_matching
from subdue_dist.common.errors import UsageError
from subdue_dist.common.keywords import sort_keywords
from subdue_dist.common.mpi.job import Execution, ExecutionOptions
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.formats.background import PatternSource
from subdue_dist.formats.options import GraphSource, ReadKeywords, ReadOptions
from subdue_dist.model.settings import Settings


class MatchKeywords(ReadKeywords, ExecutionOptions, total=False):
    pass


class FindKeywords(MatchKeywords, total=False):
    overlap: bool
    threshold: float
    parts: int | None


def find(pattern: PatternSource, graph: GraphSource, **options: Unpack[FindKeywords]) -> Finding:
    """Find the instances of a connected pattern, or of several, in a graph.

    >>> import networkx
    >>> find(networkx.cycle_graph(3), networkx.complete_graph("abcd"), overlap=True).substructures
    (<Substructure: value 1, 3 vertices, 3 edges, 4 instances>,)
    """
    return _matching(pattern, graph, "setcover", options)


def mdl(
    pattern: PatternSource,
    graph: GraphSource,
    *,
    eval: Literal["mdl", "size"] = "mdl",
    **options: Unpack[FindKeywords],
) -> Finding:
    """Like `find`, with the value and the lengths that compressing by the pattern gives.

    >>> import networkx
    >>> triangle = networkx.cycle_graph(3)
    >>> mdl(triangle, [triangle] * 6, eval="size").value
    3.0
    """
    if eval not in ("mdl", "size"):
        raise UsageError(f"eval must be mdl or size, not {eval!r}")
    return _matching(pattern, graph, eval, options)


def _matching(
    pattern: PatternSource, graph: GraphSource, measure: Any, options: Mapping[str, Any]
) -> Finding:
    if unknown := options.keys() - FindKeywords.__optional_keys__:
        raise UsageError(f"unknown option: {', '.join(sorted(unknown))}")
    keywords = {"eval": measure, **options}
    reading, settings, execution = sort_keywords(keywords, ReadOptions, Settings, Execution)
    return run(run_matching, (MasterOnly(pattern), MasterOnly(graph), reading, settings), execution)


def match(first: GraphSource, second: GraphSource, **options: Unpack[MatchKeywords]) -> Match:
    """Find the fewest edits that turn one small graph into another.

    >>> import networkx
    >>> result = match(networkx.cycle_graph(4), networkx.path_graph(3))
    >>> result.cost, result.proven
    (3, True)
    """
    reading, execution = sort_keywords(options, ReadOptions, Execution)
    return run(run_match, (MasterOnly(first), MasterOnly(second), reading), execution)
