"""Tests that are read off a table of counts: the best number of instances, and the best pattern."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.classifiers.classifier import MOST_COUNTED
from subdue_dist.common.features.matrix import sparse_matrix
from subdue_dist.common.features.options import FeatureOptions
from subdue_dist.discovery.scoring.measure import Separation
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import BeamOptions

_CANDIDATES = FeatureOptions(min_support="1%", max_features=1000)


class Test(NamedTuple):
    value: float
    pattern: Pattern
    least: int
    passed: NDArray[np.integer]
    """The examples that pass it."""


def count_test(
    pattern: Pattern, numbers: NDArray[np.intp], examples: NDArray[np.intp], measure: Separation
) -> list[Test]:
    """The best test that asks for more than one instance. The `examples` have these `numbers`."""
    exactly = _histogram(1, numbers, measure.classes, measure)
    choices = _best(exactly, np.array([len(pattern.edges)]), exactly[0].sum(axis=0), measure, 2)
    return [Test(value, pattern, least, examples[numbers >= least]) for value, _, least in choices]


class FrequentTests:
    """The small frequent subgraphs, counted once for every node of every tree.

    They are chosen without any example's class, so the folds may share them.
    """

    def __init__(self, graph: Graph, sizes: BeamOptions, should_stop: Callable[[], object]) -> None:
        from subdue_dist.analysis.features import count_columns, frequent_features

        allowed = range(sizes.minsize, (sizes.maxsize or graph.vertex_count) + 1)
        found = frequent_features(graph, _CANDIDATES, should_stop)
        features = [each for each in found if len(each.pattern.vertices) in allowed]
        columns = count_columns(graph, features, MOST_COUNTED, None, should_stop)
        self._patterns: Sequence[Pattern] = [each.pattern for each in features[: len(columns)]]
        self._edges = np.array([len(pattern.edges) for pattern in self._patterns], int)
        self._matrix = sparse_matrix(columns, graph.example_count)

    def starts(self, examples: NDArray[np.intp]) -> int:
        """How many of the lone vertices and single edges these examples hold."""
        small = self._matrix[examples, : np.count_nonzero(self._edges <= 1)]
        return int(np.count_nonzero(small.getnnz(axis=0)))

    def best(self, examples: NDArray[np.intp], measure: Separation) -> list[Test]:
        """The best test, if there is any. The measure has the classes of these examples alone."""
        rows = self._matrix[examples]
        cells = rows.indices * (MOST_COUNTED + 1) + rows.data
        classes = np.repeat(measure.classes, np.diff(rows.indptr))
        exactly = _histogram(len(self._patterns), cells, classes, measure)
        totals = np.bincount(measure.classes)
        return [
            Test(value, self._patterns[at], least, examples[rows[:, at].toarray()[:, 0] >= least])
            for value, at, least in _best(exactly, self._edges, totals, measure, 1)
        ]


def _histogram(
    patterns: int, cells: NDArray[Any], classes: NDArray[Any], measure: Separation
) -> NDArray[np.intp]:
    """How many examples there are for each pattern, number of instances and class."""
    shape = patterns, MOST_COUNTED + 1, measure.class_count + 1
    return np.bincount(cells * shape[2] + classes, None, np.prod(shape)).reshape(shape)[..., :-1]


def _best(
    exactly: NDArray[np.intp],
    edges: NDArray[np.intp],
    totals: NDArray[np.intp],
    measure: Separation,
    lowest: int,
) -> list[tuple[float, int, int]]:
    """The value, pattern and number of the best test. One that names a number pays for that."""
    at_least = exactly[:, ::-1].cumsum(axis=1)[:, ::-1]
    is_choice = exactly.sum(axis=2) > 0
    is_choice[:, 1] = at_least[:, 1].any(axis=1)
    is_choice[:, :lowest] = False
    pattern, least = np.nonzero(is_choice)
    if not len(least):
        return []
    # A bit costs what an edge does.
    bits = edges[pattern] + (least > 1) * np.log2(1 + is_choice[:, 2:].sum(axis=1))[pattern]
    values = measure.score(at_least[pattern, least], totals) - measure.edge_cost * bits
    best = values.argmax()
    return [(float(values[best]), int(pattern[best]), int(least[best]))]
