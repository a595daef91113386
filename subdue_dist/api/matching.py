"""The Python API of `find`, `mdl` and `match`."""

from dataclasses import dataclass, replace

from subdue_dist.analysis.matching.comparison import Match, run_match
from subdue_dist.analysis.matching.finding import Finding
from subdue_dist.analysis.matching.running import run_matching
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from subdue_dist.formats.background import PatternSource
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.model.measures import SetCover
from subdue_dist.model.settings import FindOptions, MatchOptions, MdlOptions, Settings


@dataclass(frozen=True)
class _Matching(Execution, ReadOptions, MatchOptions):
    pattern: PatternSource
    graph: GraphSource


@dataclass(frozen=True)
class _Find(_Matching, FindOptions):
    pass


@dataclass(frozen=True)
class _Mdl(_Matching, MdlOptions):
    pass


@dataclass(frozen=True)
class _Match(Execution, ReadOptions):
    first: GraphSource
    second: GraphSource


@public(_Find)
def find(call: _Find) -> Finding:
    """Find the instances of a connected pattern, or of several, in a graph.

    >>> import networkx
    >>> find(networkx.cycle_graph(3), networkx.complete_graph("abcd"), overlap=True).substructures
    (<Substructure: value 1, 3 vertices, 3 edges, 4 instances>,)
    """
    return _matching(call, replace(call.only(Settings), eval=SetCover.name), call.invert)


@public(_Mdl)
def mdl(call: _Mdl) -> Finding:
    """Measure how well a pattern compresses a graph, and find its instances as `find` does.

    >>> import networkx
    >>> triangle = networkx.cycle_graph(3)
    >>> mdl(triangle, [triangle] * 6, eval="size").value
    3.0
    """
    return _matching(call, call.only(Settings))


def _matching(call: _Matching, settings: Settings, invert: bool = False) -> Finding:
    arguments = MasterOnly(call.pattern), MasterOnly(call.graph), call.only(ReadOptions), settings
    return run(run_matching, (*arguments, invert), call.only(Execution))


@public(_Match)
def match(call: _Match) -> Match:
    """Find the fewest edits that turn one small graph into another.

    >>> import networkx
    >>> result = match(networkx.cycle_graph(4), networkx.path_graph(3))
    >>> result.cost, result.proven
    (3, True)
    """
    arguments = MasterOnly(call.first), MasterOnly(call.second), call.only(ReadOptions)
    return run(run_match, arguments, call.only(Execution))
