"""What the user asks for, checked before anything is read."""

from dataclasses import dataclass
from typing import Literal

from subdue_dist.common.checks import Threshold, threshold_count
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mining.options import KEEP_HELP, Keep, ListingOptions
from subdue_dist.common.mining.output import style_by_name
from subdue_dist.common.options import Options, option
from treemine.model.query import NO_SIZE_LIMIT, Match, Query

Style = Literal["text", "jsonl", "csv"]
_SUFFIXES: dict[str, Style] = {".jsonl": "jsonl", ".csv": "csv"}


@dataclass(frozen=True, kw_only=True)
class RuleOptions(Options):
    """When a pattern occurs."""

    title = "patterns"

    match: Match = option(
        "induced",
        "induced maps a pattern's edge to a parent and its child; embedded may skip levels; "
        "homomorphic also lets siblings share nodes",
    )
    ordered: bool | None = option(
        None,
        "siblings keep their order (the default, except for homomorphic patterns and for embedded"
        " ones in JSON)",
        opposite=("--unordered", "siblings may come in any order"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        is_ordered(self.match, self.ordered)


@dataclass(frozen=True, kw_only=True)
class MineOptions(ListingOptions, RuleOptions):
    """None leaves the choice to the rule or to the data."""

    keep: Keep | None = option(None, f"{KEEP_HELP}; closed by default, maximal for homomorphic")
    min_root_support: Threshold | None = option(
        None,
        "the number of nodes at which a pattern must occur, such as 10 or 1%; use this for one "
        "large tree",
        "N",
    )
    min_size: int = option(1, "report patterns of N nodes or more", least=1)
    max_size: int | None = option(None, "report patterns of N nodes or fewer", least=1)
    mark: bool = option(False, "say of each pattern whether it is closed, and maximal")
    top: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_size is not None and self.max_size < self.min_size:
            raise UsageError(f"min-size {self.min_size} is above max-size {self.max_size}")
        self.query(n_trees=1, n_nodes=1)

    @property
    def has_threshold(self) -> bool:
        return self.min_support is not None or self.min_root_support is not None

    def query(self, n_trees: int, n_nodes: int, is_keyed: bool = False) -> Query:
        """The query for a forest of this size. Without a threshold, both of its own are 0."""
        return Query(
            self.match,
            is_ordered(self.match, self.ordered, is_keyed),
            self.keep or ("maximal" if self.match == "homomorphic" else "closed"),
            self.support_among(n_trees),
            threshold_count("min-root-support", self.min_root_support, n_nodes),
            min(int(self.min_size), NO_SIZE_LIMIT),
            min(int(self.max_size or NO_SIZE_LIMIT), NO_SIZE_LIMIT),
            bool(self.mark),
        )


@dataclass(frozen=True, kw_only=True)
class OutOptions(Options):
    title = "output"

    out: str | None = option(
        None,
        "write all that is found: JSON Lines for .jsonl, CSV for .csv, else text; - is stdout",
        "FILE",
    )
    out_format: Style | None = option(None, "the format of --out, whatever its name")

    @property
    def style(self) -> Style:
        return self.out_format or style_by_name(self.out or "", _SUFFIXES, "text")


@dataclass(frozen=True, kw_only=True)
class SoughtOptions(RuleOptions):
    """What a given pattern means."""

    wildcard: str = option(
        "*",
        "the sign that stands for any text in a pattern's label, unless the input has that very "
        "label; '' for none",
        "TEXT",
    )
    invert: bool = option(False, "list the trees that lack the pattern")


@dataclass(frozen=True, kw_only=True)
class FindOptions(OutOptions, SoughtOptions):
    title = "output"

    top: int = option(20, "occurrences or trees to list; --out has them all", least=0)


def is_ordered(match: Match, ordered: bool | None, is_keyed: bool = False) -> bool:
    """Whether siblings keep their order under this rule."""
    if match == "homomorphic" and ordered:
        raise UsageError("homomorphic patterns are always unordered")
    # Sorted keys give an order to children, but not one that means anything among descendants.
    is_meaningful = match == "induced" or (match == "embedded" and not is_keyed)
    return is_meaningful if ordered is None else bool(ordered)
