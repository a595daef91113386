"""What the user asks for, checked before anything is read."""

from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from subdue_dist.common.checks import Threshold, check_choice, check_whole, threshold_count
from subdue_dist.common.errors import UsageError

Keep = Literal["frequent", "closed", "maximal"]
KEEP: tuple[Keep, ...] = get_args(Keep)


class QueryKeywords(TypedDict, total=False):
    keep: Keep
    minsize: int
    maxsize: int | None
    max_edges: int | None
    occurrences: bool
    max_occurrences: int
    top: int


@dataclass(frozen=True)
class Query:
    min_support: Threshold | None = None
    keep: Keep = "frequent"
    minsize: int = 1
    maxsize: int | None = None
    max_edges: int | None = None
    occurrences: bool = False
    max_occurrences: int = 1000
    """The most occurrences to list for one subgraph in one example."""
    top: int = 10
    """Subgraphs in the summary."""

    def __post_init__(self) -> None:
        self.support_among(1)
        check_choice("keep", self.keep, KEEP)
        check_whole("top", self.top, 0)
        check_whole("minsize", self.minsize, 1)
        check_whole("max-occurrences", self.max_occurrences, 1)
        if self.maxsize is not None:
            check_whole("maxsize", self.maxsize, 1)
            if self.minsize > self.maxsize:
                raise UsageError(f"minsize {self.minsize} is more than maxsize {self.maxsize}")
        if self.max_edges is not None:
            check_whole("max-edges", self.max_edges, 1)
            if self.minsize > self.max_edges + 1:
                raise UsageError(
                    f"minsize {self.minsize} takes {self.minsize - 1} edges, "
                    f"more than max-edges {self.max_edges}"
                )

    def support_among(self, examples: int) -> int:
        """The threshold as a count, or 0 if there is none."""
        return threshold_count("min-support", self.min_support, examples)
