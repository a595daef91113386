"""The options of a search, checked once for the command line and the Python API alike."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import Options, option
from subdue_dist.model.measures import LENGTH_MEASURES, MEASURES, Mdl, SetCover, Size

LARGEST_PATTERN = 1000
"""Vertices in a substructure, whether discovered or given."""


def classic(name: str, default: Any, help: str, metavar: str | None = None, **details: Any) -> Any:
    """An option that C SUBDUE has too, so that its spelling `-name` also works."""
    return option(default, help, metavar, aliases=[f"-{name}"], **details)


def _measure_numbered(text: str) -> str:
    """C SUBDUE knows its measures by number."""
    return {"1": Mdl.name, "2": Size.name, "3": SetCover.name}.get(text, text)


@dataclass(frozen=True, kw_only=True)
class BeamOptions(Options):
    title = "search"

    beam: int = classic(
        "beam",
        4,
        "substructures kept at each level of the search; more is slower and more thorough",
        least=1,
    )
    limit: int | None = classic(
        "limit",
        None,
        "extend at most N substructures, in place of the rules that end a search",
        least=1,
    )
    minsize: int = classic("minsize", 1, "report only substructures of N vertices or more", least=1)
    maxsize: int | None = classic(
        "maxsize", None, "grow substructures to at most N vertices", least=1
    )
    valuebased: bool = classic(
        "valuebased",
        False,
        "let the beam count different values, and keep all substructures that have them",
    )
    prune: bool = classic(
        "prune", False, "drop a substructure that is worth less than the one it grew from"
    )
    seed: int = option(0, "the random seed for sampling, partitioning and choosing folds", least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.minsize > min(self.maxsize or LARGEST_PATTERN, LARGEST_PATTERN):
            bound = f"the limit of {LARGEST_PATTERN}"
            bound = bound if self.minsize > LARGEST_PATTERN else f"maxsize {self.maxsize}"
            raise UsageError(f"minsize {self.minsize} is more than {bound}")


@dataclass(frozen=True, kw_only=True)
class MatchOptions(Options):
    title = "matching"

    overlap: bool = classic("overlap", False, "let instances share vertices")
    threshold: float = classic(
        "threshold",
        0.0,
        "how far an instance may differ from the pattern: its edits as a share of its vertices "
        "and edges, from 0 to 1",
        "T",
    )
    parts: int | None = option(
        None,
        "split the graph into N parts; by default one for each rank, or fewer for a small graph",
        least=1,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.threshold, Real) and 0 <= float(self.threshold) <= 1):
            raise UsageError(f"threshold must be a number from 0 to 1, not {self.threshold!r}")


@dataclass(frozen=True, kw_only=True)
class FindOptions(MatchOptions):
    invert: bool = option(False, "list the examples that lack each pattern")


@dataclass(frozen=True, kw_only=True)
class CountOptions(Options):
    title = "output"

    max_count: int = option(
        255, "in a table of counts, count at most N instances in each example", least=1
    )


@dataclass(frozen=True, kw_only=True)
class MdlOptions(MatchOptions):
    eval: str = option(
        Mdl.name, "the measure: mdl is in bits, size in vertices and edges", choices=LENGTH_MEASURES
    )


@dataclass(frozen=True, kw_only=True)
class SearchOptions(MatchOptions, BeamOptions):
    title = "search"

    nsubs: int = classic("nsubs", 3, "the number of substructures to report", least=1)
    eval: str | None = classic(
        "eval",
        None,
        "how to value a substructure, also given as 1, 2 or 3; by default mdl, or setcover if "
        "there are negative examples",
        choices=MEASURES,
        parse=_measure_numbered,
    )
    iterations: int = classic(
        "iterations",
        1,
        "compress the graph by its best substructure and search again, N times in all; 0 goes on "
        "while that pays",
        least=0,
    )
    recursion: bool = classic(
        "recursion", False, "also consider a substructure chained to itself by one edge label"
    )


@dataclass(frozen=True, kw_only=True)
class DiscoverOptions(SearchOptions):
    title = "output"

    compress: bool = classic(
        "compress", False, "build the compressed graph, which the command writes as GRAPH.cmp"
    )


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(SearchOptions):
    iterations: int = 0


@dataclass(frozen=True, kw_only=True)
class GrammarOptions(ClusterOptions):
    recursion: bool = True
    variables: bool = option(True, "let a vertex of a production stand for several labels")


@dataclass(frozen=True, kw_only=True)
class Settings(DiscoverOptions):
    """All that a search can be told, by any command."""

    variables: bool = False

    @property
    def matches_plainly(self) -> bool:
        """Whether the search counts only exact instances that share no vertex."""
        return not (self.overlap or self.threshold)

    @property
    def refines(self) -> bool:
        """Whether finalists are also tried as chains, or with variables."""
        return self.recursion or self.variables

    @property
    def extended(self) -> bool:
        """Whether instances may have details."""
        return self.refines or not self.matches_plainly
