"""What the user asks for, checked before anything is read."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import get_args

from subdue_dist.runtime.errors import UsageError
from treemine.query import NO_SIZE_LIMIT, Keep, Match, Query

Threshold = int | str
"""A count, or a percentage such as "10%"."""

_LARGEST_COUNT = 2**31 - 1
_COUNT = re.compile(r"[0-9]{1,30}")
_PERCENTAGE = re.compile(r"([0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30}) ?%")


@dataclass(frozen=True)
class MineOptions:
    """None leaves the choice to the rule or to the data."""

    match: Match = "induced"
    ordered: bool | None = None
    keep: Keep | None = None
    min_support: Threshold | None = None
    min_root_support: Threshold | None = None
    min_size: int = 1
    max_size: int | None = None
    mark: bool = False
    top: int = 20

    def __post_init__(self) -> None:
        is_ordered(self.match, self.ordered)
        if self.keep is not None:
            _check_choice("keep", self.keep, get_args(Keep))
        _check_whole("min-size", self.min_size, 1)
        _check_whole("top", self.top, 0)
        if self.max_size is not None:
            _check_whole("max-size", self.max_size, 1)
            if self.max_size < self.min_size:
                raise UsageError(f"min-size {self.min_size} is above max-size {self.max_size}")
        self.query(n_trees=1, n_nodes=1)

    @property
    def has_threshold(self) -> bool:
        return self.min_support is not None or self.min_root_support is not None

    def query(self, n_trees: int, n_nodes: int) -> Query:
        """The query for a forest of this size. Without a threshold, both of its own are 0."""
        return Query(
            self.match,
            is_ordered(self.match, self.ordered),
            self.keep or ("maximal" if self.match == "homomorphic" else "closed"),
            _count("min-support", self.min_support, n_trees),
            _count("min-root-support", self.min_root_support, n_nodes),
            min(int(self.min_size), NO_SIZE_LIMIT),
            min(int(self.max_size or NO_SIZE_LIMIT), NO_SIZE_LIMIT),
            bool(self.mark),
        )


def is_ordered(match: Match, ordered: bool | None) -> bool:
    """Whether siblings keep their order under this rule."""
    _check_choice("match", match, get_args(Match))
    if match == "homomorphic" and ordered:
        raise UsageError("homomorphic patterns are always unordered")
    return match != "homomorphic" if ordered is None else bool(ordered)


def _count(name: str, threshold: Threshold | None, total: int) -> int:
    if threshold is None:
        return 0
    text = str(threshold).strip()
    if _COUNT.fullmatch(text) and int(text) > 0:
        return min(int(text), _LARGEST_COUNT)
    if (percentage := _PERCENTAGE.fullmatch(text)) and 0 < Fraction(percentage[1]) <= 100:
        return math.ceil(Fraction(percentage[1]) * total / 100)
    is_fraction = re.fullmatch(r"0?\.[0-9]*[1-9][0-9]*", text)
    hint = f"; for that share, write {float(text) * 100:.10g}%" if is_fraction else ""
    raise UsageError(
        f"{name} takes a count from 1, such as 10, or a percentage up to 100%, such as 10%, "
        f"not {text}{hint}"
    )


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def _check_whole(name: str, value: int, least: int) -> None:
    if not isinstance(value, Integral) or value < least:
        raise UsageError(f"{name} must be a whole number, {least} or more, not {value!r}")
