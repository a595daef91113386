"""What the user asks for, checked before anything is read."""

from dataclasses import dataclass
from typing import get_args

from subdue_dist.common.checks import Threshold, check_choice, check_whole, threshold_count
from subdue_dist.common.errors import UsageError
from treemine.model.query import NO_SIZE_LIMIT, Keep, Match, Query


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
            check_choice("keep", self.keep, get_args(Keep))
        check_whole("min-size", self.min_size, 1)
        check_whole("top", self.top, 0)
        if self.max_size is not None:
            check_whole("max-size", self.max_size, 1)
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
            threshold_count("min-support", self.min_support, n_trees),
            threshold_count("min-root-support", self.min_root_support, n_nodes),
            min(int(self.min_size), NO_SIZE_LIMIT),
            min(int(self.max_size or NO_SIZE_LIMIT), NO_SIZE_LIMIT),
            bool(self.mark),
        )


def is_ordered(match: Match, ordered: bool | None) -> bool:
    """Whether siblings keep their order under this rule."""
    check_choice("match", match, get_args(Match))
    if match == "homomorphic" and ordered:
        raise UsageError("homomorphic patterns are always unordered")
    return match != "homomorphic" if ordered is None else bool(ordered)
