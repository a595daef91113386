"""The options of supervised learning. The command line imports this module to print its help."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from subdue_dist.common.errors import UsageError
from subdue_dist.common.options import option
from subdue_dist.model.settings import BeamOptions, Settings, classic

Method = Literal["gain", "setcover"]


def _method_numbered(text: str) -> str:
    return "setcover" if text == "3" else text


def _weights(given: Any) -> dict[str, float]:
    try:
        is_text = isinstance(given, str)
        pairs = (each.rsplit("=", 1) for each in given.split(",")) if is_text else given.items()
        weights = {str(name).strip(): float(weight) for name, weight in pairs}
        if all(0 < weight < math.inf for weight in weights.values()):
            return weights
    except (ValueError, TypeError, AttributeError):
        pass
    raise UsageError(
        "class-weight must be balanced, or classes with numbers above 0, such as rare=5, "
        f"not {given!r}"
    )


@dataclass(frozen=True, kw_only=True)
class LearnSettings(BeamOptions):
    title = "learning"

    eval: Method = classic(
        "eval",
        "gain",
        "gain grows a decision tree; setcover, or 3, is C SUBDUE's method",
        parse=_method_numbered,
    )
    folds: int | None = classic(
        "nfolds", None, "also measure the accuracy, by cross-validation in N folds", least=2
    )
    depth: int = option(
        0,
        "the most tests on the way to a class; 0 is no limit",
        least=0,
        aliases=["--iterations", "-iterations"],
    )
    penalty: float = option(
        1.0,
        "multiplies the cost of a test; a lower one grows a larger tree, and 0 keeps every test "
        "that helps",
        "X",
    )
    class_weight: str | Mapping[Any, float] | None = option(
        None,
        "how much each class weighs when a leaf chooses its class: balanced, or a list such as "
        "rare=5,other=1",
        "WEIGHTS",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.penalty, Real) and 0 <= float(self.penalty) < math.inf):
            raise UsageError(f"penalty must be a number, 0 or more, not {self.penalty!r}")
        if self.class_weight is not None and self.eval == "setcover":
            raise UsageError("class-weight does not apply to setcover")
        if self.class_weight not in (None, "balanced"):
            object.__setattr__(self, "class_weight", _weights(self.class_weight))

    def of_search(self) -> Settings:
        return self.only(BeamOptions).only(Settings)
