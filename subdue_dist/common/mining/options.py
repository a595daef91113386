"""The options that every listing has."""

from dataclasses import dataclass
from typing import Literal

from subdue_dist.common.checks import Threshold, threshold_count
from subdue_dist.common.options import Options, option

Keep = Literal["frequent", "closed", "maximal"]
KEEP_HELP = (
    "all frequent patterns, or drop those inside a more specific one that has the same support "
    "(closed) or is frequent (maximal)"
)


@dataclass(frozen=True, kw_only=True)
class ListingOptions(Options):
    title = "patterns"

    min_support: Threshold | None = option(
        None,
        "the support that a pattern needs, such as 10 or 10%; by default chosen from the data",
        "N",
    )
    keep: Keep | None = option(None, KEEP_HELP)
    occurrences: bool = option(False, "add where each pattern occurs, by the input's ids")
    top: int = option(10, "the most patterns in the top list, which the report shows", least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.support_among(1)

    def support_among(self, examples: int) -> int:
        """The threshold as a count, or 0 if there is none."""
        return threshold_count("min-support", self.min_support, examples)
