"""What the user asks for, checked before anything is read."""

from dataclasses import dataclass
from typing import Literal, get_args

from subdue_dist.common.checks import Threshold, threshold_count
from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import Options, option
from subdue_dist.model.settings import classic

Keep = Literal["frequent", "closed", "maximal"]
KEEP: tuple[Keep, ...] = get_args(Keep)


@dataclass(frozen=True, kw_only=True)
class Query(Options):
    title = "subgraphs"

    min_support: Threshold | None = option(
        None,
        "the examples that must hold a subgraph, as a count or a percentage",
        "N",
    )
    keep: Keep = option(
        "frequent",
        "all frequent subgraphs, or drop those inside a larger one that has the same support "
        "(closed) or is frequent (maximal)",
    )
    minsize: int = classic("minsize", 1, "report subgraphs of N vertices or more", least=1)
    maxsize: int | None = classic("maxsize", None, "report those of N vertices or fewer", least=1)
    max_edges: int | None = option(None, "report those of N edges or fewer", least=1)
    occurrences: bool = option(False, "add how often and where each one occurs")
    max_occurrences: int = option(1000, "list at most N occurrences in each example", least=1)
    top: int = option(10, "subgraphs to show in the summary", least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.support_among(1)
        if self.maxsize is not None and self.minsize > self.maxsize:
            raise UsageError(f"minsize {self.minsize} is more than maxsize {self.maxsize}")
        if self.max_edges is not None and self.minsize > self.max_edges + 1:
            raise UsageError(
                f"minsize {self.minsize} takes {self.minsize - 1} edges, "
                f"more than max-edges {self.max_edges}"
            )

    def support_among(self, examples: int) -> int:
        """The threshold as a count, or 0 if there is none."""
        return threshold_count("min-support", self.min_support, examples)
