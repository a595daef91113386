"""The Python API of `find` and `stats`."""

from dataclasses import dataclass, replace
from typing import Any

from subdue_dist.common.io.notes import unasked
from subdue_dist.common.options import public
from treemine.analysis.finding import lacking_trees, matcher_for, measured
from treemine.formats import ReadOptions, Source, load_forest, named_as_in, parse_pattern
from treemine.model.forest import Forest, Name
from treemine.model.options import SoughtOptions
from treemine.model.pattern import Pattern
from treemine.model.statistics import Statistics, measure


@dataclass(frozen=True)
class _Find(ReadOptions, SoughtOptions):
    pattern: Pattern | str | tuple[Any, ...]
    source: Source


@dataclass(frozen=True)
class _Stats(ReadOptions):
    source: Source


@public(_Find)
def find(call: _Find) -> Pattern | list[Name]:
    """Return the pattern with its supports and its occurrences in `source`.

    With `invert=True`, return the ids of the trees that lack it.

    >>> find("A(C)", ("A", ("B", ("C",))), match="embedded").root_support
    1
    """
    pattern, options = call.pattern, call.only(SoughtOptions)
    if isinstance(pattern, Pattern):  # its labels are those of some input
        options = replace(options, wildcard="")
    sought = parse_pattern(
        Forest.from_parents(pattern.labels, pattern.parents)
        if isinstance(pattern, Pattern)
        else pattern
    )
    forest = load_forest(call.source, call.only(ReadOptions))
    sought = named_as_in(forest, sought)
    matcher = matcher_for(sought, forest, options, unasked)
    if options.invert:
        return [*map(forest.tree_id, lacking_trees(sought, forest, matcher))]
    return measured(sought, forest, matcher)


@public(_Stats)
def stats(call: _Stats) -> Statistics:
    """Measure the sizes, depths and labels of a forest.

    >>> stats(("A", ("B",), ("C",))).induced_subtrees
    6
    """
    return measure(load_forest(call.source, call.only(ReadOptions)))
