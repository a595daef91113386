"""The options of supervised learning. The command line imports this module to print its help."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypedDict

from subdue_dist.common.checks import check_choice, check_whole
from subdue_dist.common.errors import UsageError
from subdue_dist.model.settings import Settings

Method = Literal["gain", "setcover"]
METHODS = ("gain", "setcover")


@dataclass(frozen=True)
class LearnSettings:
    eval: Method = "gain"
    folds: int | None = None
    depth: int = 0
    """The most tests on the way to a leaf; 0 is no limit."""
    penalty: float = 1.0
    """Multiplies the bits that a test must save."""
    seed: int = 0
    beam: int = 4
    valuebased: bool = False
    limit: int | None = None
    minsize: int = 1
    maxsize: int | None = None
    prune: bool = False

    def __post_init__(self) -> None:
        check_choice("eval", self.eval, METHODS)
        check_whole("depth", self.depth, 0)
        if self.folds is not None:
            check_whole("folds", self.folds, 2)
        if not (isinstance(self.penalty, Real) and 0 <= float(self.penalty) < math.inf):
            raise UsageError(f"penalty must be a number, 0 or more, not {self.penalty!r}")
        self.of_search()

    def of_search(self) -> Settings:
        shared = ("seed", "beam", "valuebased", "limit", "minsize", "maxsize", "prune")
        return Settings(**{name: getattr(self, name) for name in shared})


class LearnKeywords(TypedDict, total=False):
    eval: Method
    folds: int | None
    depth: int
    penalty: float
    seed: int
    beam: int
    valuebased: bool
    limit: int | None
    minsize: int
    maxsize: int | None
    prune: bool
