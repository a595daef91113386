"""The supports of a given pattern."""

import numpy as np

from treemine.isomorphism.matcher import Matcher
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.model.transforms import sort_siblings


def measured(sought: Forest, forest: Forest, matcher: Matcher) -> Pattern:
    """`sought` is the pattern, as a forest of one tree."""
    # Under other rules, a pattern's siblings need not be siblings in the input.
    if matcher.match == "induced":
        sought = sort_siblings(sought, forest.origin.sort_keys())
    labels = tuple(sought.labels[label] for label in sought.label.tolist())
    parents = tuple(sought.parent.tolist())
    roots = matcher.roots(labels, parents)
    support = len(np.unique(forest.tree[roots]))
    return Pattern(labels, parents, support, len(roots), locate=matcher.occurrences)
