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

    beam: int = classic("beam", 4, "substructures kept at each level", least=1)
    limit: int | None = classic(
        "limit", None, "most substructures to extend; replaces the stopping rule", least=1
    )
    minsize: int = classic("minsize", 1, "least vertices in a reported substructure", least=1)
    maxsize: int | None = classic("maxsize", None, "most vertices in a substructure", least=1)
    valuebased: bool = classic(
        "valuebased", False, "keep all substructures with the beam's best distinct values"
    )
    prune: bool = classic("prune", False, "drop a child that is worth less than its parent")
    seed: int = option(0, "for sampling, partitioning and dealing folds", least=0)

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
        "the edits that an instance may need, as a share of its vertices and edges",
        "T",
    )
    parts: int | None = option(
        None, "parts to search; by default one a rank, or fewer for a small graph", least=1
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

    max_count: int = option(255, "in a table of counts, stop at N in each example", least=1)


@dataclass(frozen=True, kw_only=True)
class MdlOptions(MatchOptions):
    eval: str = option(
        Mdl.name, "the measure: mdl is in bits, size in vertices and edges", choices=LENGTH_MEASURES
    )


@dataclass(frozen=True, kw_only=True)
class SearchOptions(MatchOptions, BeamOptions):
    title = "search"

    nsubs: int = classic("nsubs", 3, "substructures to report", least=1)
    eval: str | None = classic(
        "eval",
        None,
        "the measure, or 1, 2, 3; by default mdl, or setcover if there are negative examples",
        choices=MEASURES,
        parse=_measure_numbered,
    )
    iterations: int = classic(
        "iterations", 1, "compress by the best and repeat; 0 goes on while that pays", least=0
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
