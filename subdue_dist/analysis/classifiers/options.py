"""The options of supervised learning. The command line imports this module to print its help."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal

from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import option
from subdue_dist.model.settings import BeamOptions, Settings, classic

Method = Literal["gain", "setcover"]


def _method_numbered(text: str) -> str:
    return "setcover" if text == "3" else text


@dataclass(frozen=True, kw_only=True)
class LearnSettings(BeamOptions):
    title = "learning"

    eval: Method = classic(
        "eval",
        "gain",
        "a decision tree by information gain, or C SUBDUE's set cover (3)",
        parse=_method_numbered,
    )
    folds: int | None = classic("nfolds", None, "cross-validate in N folds too", least=2)
    depth: int = option(
        0,
        "most tests on the way to a class; 0 is no limit",
        least=0,
        aliases=["--iterations", "-iterations"],
    )
    penalty: float = option(
        1.0, "multiplies the bits that a test must save; a lower one grows a larger tree", "X"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.penalty, Real) and 0 <= float(self.penalty) < math.inf):
            raise UsageError(f"penalty must be a number, 0 or more, not {self.penalty!r}")

    def of_search(self) -> Settings:
        return self.only(BeamOptions).only(Settings)
