"""The options that choose the patterns which serve as features."""

from dataclasses import dataclass

from subdue_dist.common.checks import Threshold, threshold_count
from subdue_dist.common.options import Options, option


@dataclass(frozen=True, kw_only=True)
class FeatureOptions(Options):
    min_support: Threshold = option(
        "1%",
        "the training examples that must hold a pattern: a count, or a percentage, which means at"
        " least two",
    )
    max_edges: int = option(8, "the most edges in a pattern", least=0)
    max_features: int = option(
        2000, "the most patterns; smaller ones come first, and then commoner ones", least=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.support_among(1)

    def support_among(self, examples: int) -> int:
        """Unless a count asks for it, a pattern of one example is no feature."""
        lowest = min(2, examples) if "%" in str(self.min_support) else 1
        return max(threshold_count("min_support", self.min_support, examples), lowest)


@dataclass(frozen=True, kw_only=True)
class MatrixOptions(Options):
    title = "output"

    counts: str | None = option(
        None,
        "write only a CSV table of how often each pattern is in each example; - is standard output",
        "FILE",
    )
