"""The options of a search, checked once for the command line and the Python API alike."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypedDict

from subdue_dist.common.checks import check_choice, check_whole
from subdue_dist.common.errors import UsageError

MeasureName = Literal["mdl", "size", "setcover"]
MEASURES = ("mdl", "size", "setcover")
LARGEST_PATTERN = 1000
"""Vertices in a substructure, whether discovered or given."""


@dataclass(frozen=True)
class Settings:
    beam: int = 4
    valuebased: bool = False
    limit: int | None = None
    minsize: int = 1
    maxsize: int | None = None
    nsubs: int = 3
    prune: bool = False
    eval: MeasureName | None = None
    """None is `setcover` where there are negative examples, else `mdl`."""
    seed: int = 0
    parts: int | None = None
    """None is one a rank, or fewer for a small graph."""
    overlap: bool = False
    threshold: float = 0.0
    """The edits that an instance may need, as a share of its vertices and edges."""
    recursion: bool = False
    variables: bool = False
    iterations: int = 1
    """0 goes on while the best substructure compresses."""
    compress: bool = False
    """Whether to build the compressed graph even for a single iteration."""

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

    def __post_init__(self) -> None:
        for name, least in {
            "beam": 1,
            "minsize": 1,
            "nsubs": 1,
            "seed": 0,
            "iterations": 0,
        }.items():
            check_whole(name, getattr(self, name), least)
        for name in ("limit", "maxsize", "parts"):
            if getattr(self, name) is not None:
                check_whole(name, getattr(self, name), 1)
        if not (isinstance(self.threshold, Real) and 0 <= float(self.threshold) <= 1):
            raise UsageError(f"threshold must be a number from 0 to 1, not {self.threshold!r}")
        if self.threshold and self.overlap:
            raise UsageError("threshold cannot be combined with overlap")
        if self.minsize > min(self.maxsize or LARGEST_PATTERN, LARGEST_PATTERN):
            bound = f"the limit of {LARGEST_PATTERN}"
            bound = bound if self.minsize > LARGEST_PATTERN else f"maxsize {self.maxsize}"
            raise UsageError(f"minsize {self.minsize} is more than {bound}")
        if self.eval is not None:
            check_choice("eval", self.eval, MEASURES)


class SearchKeywords(TypedDict, total=False):
    beam: int
    valuebased: bool
    limit: int | None
    minsize: int
    maxsize: int | None
    nsubs: int
    prune: bool
    eval: MeasureName | None
    seed: int
    parts: int | None


class HierarchyKeywords(SearchKeywords, total=False):
    overlap: bool
    threshold: float
    recursion: bool
    iterations: int
