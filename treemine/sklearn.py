"""Subtrees as features for scikit-learn."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from subdue_dist.common.features.matrix import sparse_matrix
from subdue_dist.common.features.options import FeatureOptions
from subdue_dist.common.features.transformer import PatternFeatures
from subdue_dist.common.options import option, public
from treemine.analysis.features import column_of, each_tree, frequent_features
from treemine.formats import ReadOptions, Source, load_forest, named_as_in
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.options import RuleOptions, is_ordered
from treemine.model.pattern import Pattern
from treemine.model.query import Query

__all__ = ["SubtreeFeatures", "load_examples"]


@dataclass(frozen=True, kw_only=True)
class _Parameters(ReadOptions, RuleOptions, FeatureOptions):
    # The homomorphic miner collects all sets of roots first, whatever the bound on size.
    match: Literal["induced", "embedded"] = option(
        "induced", "a pattern edge maps to a parent and its child, or to any descendant (embedded)"
    )


@dataclass(frozen=True)
class _Load(ReadOptions):
    source: Source


class SubtreeFeatures(PatternFeatures):
    """Turns trees into the counts of the training set's small frequent subtrees.

    The examples are a list of nested tuples, XML elements or networkx trees, or any other source.

    >>> trees = [("A", ("B",), ("A", ("B",))), ("A", ("B",))]
    >>> features = SubtreeFeatures().fit(trees)
    >>> features.get_feature_names_out().tolist(), features.transform(trees[:1]).toarray().tolist()
    (['A,^', 'B,^', 'A,B,^,^'], [[2, 2, 2]])
    """

    options = _Parameters

    def _fit(self, source: Source, options: _Parameters, counts: bool) -> Any:
        self._reading = options.only(ReadOptions)
        forest = load_forest(source, self._reading)
        ordered = is_ordered(options.match, options.ordered, forest.origin.is_keyed)
        self._rule = Query(options.match, ordered)
        self.patterns_ = frequent_features(forest, self._rule, options)
        return self._matrix(forest) if counts else None

    def _count(self, source: Source) -> Any:
        return self._matrix(load_forest(source, self._reading))

    def _matrix(self, forest: Forest) -> Any:
        matcher = SubtreeMatcher(forest, self._rule.match, self._rule.ordered)
        columns = [column_of(_spelled(each, forest), forest, matcher) for each in self.patterns_]
        return sparse_matrix(columns, forest.n_trees)


def _spelled(pattern: Pattern, forest: Forest) -> Pattern:
    """Whether a label spells out its XML namespace depends on the other names in its forest."""
    if not forest.origin.full_names():
        return pattern
    tree = named_as_in(forest, Forest.from_parents(pattern.labels, pattern.parents))
    return replace(pattern, labels=tuple(tree.labels[code] for code in tree.label.tolist()))


@public(_Load)
def load_examples(call: _Load) -> tuple[list[Forest], list[str] | None]:
    """The trees of a file as a list, which scikit-learn can deal into folds, and their classes.

    >>> trees, classes = load_examples(("A", ("B", "x"), ("B", "y")), split_at="B")
    >>> len(trees), classes
    (2, None)
    """
    forest = load_forest(call.source, call.only(ReadOptions))
    return each_tree(forest), list(forest.classes or ()) or None
