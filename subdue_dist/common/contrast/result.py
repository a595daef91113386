"""What `contrast` gives back."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from subdue_dist.common.classes import count_columns
from subdue_dist.common.io.json_file import LongList
from subdue_dist.common.results.result import Result


@dataclass(frozen=True)
class ContrastPattern:
    """A pattern that is significantly commoner in one class than in the rest."""

    pattern: Any
    class_name: str
    counts: dict[str, int]
    """How many examples of each class hold it."""
    odds_ratio: float
    log10_p: float
    """The logarithm of `p`, which serves where that is too small for a float."""
    examples: tuple[int, ...] = field(repr=False)
    """Those of its class that hold it, by their positions in the input, from 0."""
    new_counts: dict[str, int] | None = None
    """In the short list, `counts` among the examples that hold no earlier pattern of its class."""

    @property
    def p(self) -> float:
        """Fisher's two-sided p-value times the search's `factor`."""
        return math.pow(10, self.log10_p)

    def statistics(self) -> dict[str, float]:
        return {"odds_ratio": self.odds_ratio, "p": self.p, "log10_p": self.log10_p}


class Search(NamedTuple):
    """How far the search went, and the correction for it."""

    patterns: int
    min_support: int
    """No rarer pattern could be significant."""
    max_edges: int | None
    """None if there is no larger pattern that could be."""
    is_bound_chosen: bool
    """Whether `max_edges` was chosen from the data, and not given."""
    factor: int
    """Tarone's: a pattern is significant if its own p-value is at most alpha over this."""
    significant: int


@dataclass(frozen=True)
class Contrast(Result):
    kind = "contrast"

    classes: dict[str, int]
    """The number of examples in each."""
    mean_sizes: dict[str, float] = field(repr=False)
    """The mean number of vertices or nodes in an example of each class."""
    patterns: tuple[ContrastPattern, ...] = field(repr=False)
    """The short list or, with `all`, every significant pattern. The best come first."""
    search: Search
    options: Mapping[str, Any] = field(repr=False)
    stopped: str | None
    example_names: tuple[str, ...] | None = field(repr=False)

    @property
    def columns(self) -> tuple[str, ...]:  # type: ignore[override]
        if self.patterns:
            return ()
        counts = count_columns(self.classes)
        more = () if self.options["all"] else (f"new_{name}" for name in self.classes)
        return "class", "pattern", *counts, "odds_ratio", "p", "log10_p", *more

    def pattern_fields(self, pattern: Any) -> dict[str, Any]:
        raise NotImplementedError

    def more_cells(self, pattern: Any) -> dict[str, Any]:
        return {}

    def rows(self) -> list[dict[str, Any]]:
        """One for each pattern, for `pandas.DataFrame`."""
        return [
            {"class": each.class_name, "pattern": str(each.pattern)}
            | count_columns(each.counts)
            | each.statistics()
            | {f"new_{name}": count for name, count in (each.new_counts or {}).items()}
            | self.more_cells(each.pattern)
            for each in self.patterns
        ]

    def to_fields(self) -> dict[str, Any]:
        return {
            **self.header(),
            "options": dict(self.options),
            "classes": self.classes,
            "mean_sizes": self.mean_sizes,
            "search": self.search._asdict(),
            "patterns": LongList(map(self.fields_of, self.patterns)),
        }

    def fields_of(self, each: ContrastPattern) -> dict[str, Any]:
        new = {"new_counts": each.new_counts} if each.new_counts else {}
        return {
            **self.pattern_fields(each.pattern),
            "class": each.class_name,
            "counts": each.counts,
            **each.statistics(),
            **new,
            "examples": list(each.examples),
        }
