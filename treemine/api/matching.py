"""The Python API of `find` and `stats`."""

from dataclasses import dataclass
from typing import Any

from subdue_dist.common.options import public
from treemine.analysis.finding import measured
from treemine.formats import ReadOptions, Source, load_forest, named_as_in, parse_pattern
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.options import RuleOptions, is_ordered
from treemine.model.pattern import Pattern
from treemine.model.statistics import Statistics, measure


@dataclass(frozen=True)
class _Find(ReadOptions, RuleOptions):
    pattern: Pattern | str | tuple[Any, ...]
    source: Source


@dataclass(frozen=True)
class _Stats(ReadOptions):
    source: Source


@public(_Find)
def find(call: _Find) -> Pattern:
    """Return the pattern with its supports and its occurrences in `source`.

    >>> find("A(C)", ("A", ("B", ("C",))), match="embedded").root_support
    1
    """
    pattern, match = call.pattern, call.match
    sought = parse_pattern(
        Forest.from_parents(pattern.labels, pattern.parents)
        if isinstance(pattern, Pattern)
        else pattern
    )
    forest = load_forest(call.source, call.only(ReadOptions))
    ordered = is_ordered(match, call.ordered, forest.origin.is_keyed)
    return measured(named_as_in(forest, sought), forest, SubtreeMatcher(forest, match, ordered))


@public(_Stats)
def stats(call: _Stats) -> Statistics:
    """Measure a forest.

    >>> stats(("A", ("B",), ("C",))).induced_subtrees
    6
    """
    return measure(load_forest(call.source, call.only(ReadOptions)))
