"""Grows decision trees, one node at a time.

A node needs nothing but the examples that reach it. So each is a task that any rank may take up,
and the trees are the same however the tasks are shared out, stopped or resumed.

The beam search finds the substructure whose presence says most. Each one that it passed on the way
is also tried with a number of instances. The best test is kept if it shortens the description of
the examples' classes by more than it costs to describe (Quinlan and Rivest's use of the
minimum description length).

In a large set a beam search at every node takes too long. There each node first tries the small
frequent subgraphs. The beam searches the root, the nodes below one where it did clearly better than
those, and large nodes that would otherwise be leaves.
"""

import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from math import log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.classifiers.classifier import MOST_COUNTED
from subdue_dist.analysis.classifiers.counting import FrequentTests, Test, count_test
from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.common.arrays import distinct
from subdue_dist.common.mpi.tasks import SliceResult
from subdue_dist.discovery.scoring.measure import (
    Separation,
    class_bits,
    information_gain,
)
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.discovery.search.discriminative import ContrastBeam
from subdue_dist.discovery.search.occurrence_cache import OccurrenceCache
from subdue_dist.discovery.search.state import State
from subdue_dist.formats.assemble import select_examples
from subdue_dist.model.graph import Graph
from subdue_dist.model.measures import SetCover
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern

Examples = NDArray[np.intp]
PRESENT, ABSENT = "+", "-"

_BITS_FOR_FULL_COSTS = 64.0
"""With fewer bits in its classes, no test could pay in full. Costs then shrink in proportion."""
_EDGES_SHARED = 20_000
"""Up to this size one cache serves every node. Beyond it, each node indexes its own examples."""
_CLEARLY_BETTER = 1.5
_LARGE_SHARE = 1 / 8
_SECONDS_OF_A_SLICE = 0.02


@dataclass(frozen=True, eq=False)
class TrainingSet:
    graph: Graph
    names: tuple[str, ...]
    classes: NDArray[np.intp]
    """Each example's place in `names`. Under set cover, 0 is the class to be covered."""
    fold: NDArray[np.intp]
    """For each example, the tree that may not learn from it. Tree 0 learns from all."""
    weights: NDArray[np.float64]
    """What an example of each class counts for, when a leaf's class is chosen."""

    def examples_for(self, tree: int) -> Examples:
        return np.flatnonzero((self.fold != tree) | (tree == 0))

    def counts(self, examples: Examples) -> NDArray[np.intp]:
        return np.bincount(self.classes[examples], minlength=len(self.names))


class OpenNode(NamedTuple):
    """A node that may yet get a test."""

    tree: int
    path: str
    """The answers that lead to it."""
    examples: Examples
    state: dict[str, Any] | None = None
    """The state of its search, if that has begun."""
    needs_beam: bool = True


class Split(NamedTuple):
    tree: int
    path: str
    test: dict[str, Any] | None
    """None for a leaf."""
    least: int = 1
    present: tuple[int, ...] = ()
    """How many of the node's examples of each class pass the test."""
    open_nodes: int = 0
    """How many of the two nodes below it are to be searched."""


class _NodeSearch(NamedTuple):
    node: OpenNode
    beam: ContrastBeam
    measure: Separation
    cache: OccurrenceCache
    indexed: Examples
    """The examples of the cache."""
    to_beat: float
    frequent: list[Test]
    """The best test among the frequent subgraphs, if they were tried."""


class TreeGrower:
    """A miner for `distribute`, whose tasks are open nodes and whose summaries are splits."""

    def __init__(
        self, training_set: TrainingSet, settings: LearnSettings, should_stop: Callable[[], object]
    ) -> None:
        self._training_set, self._settings = training_set, settings
        self._is_set_cover = settings.eval == "setcover"
        self._open_nodes: list[OpenNode] = []
        self._search: _NodeSearch | None = None
        is_small = training_set.graph.edge_count <= _EDGES_SHARED
        self._shared = _cache_of(training_set.graph) if is_small else None
        self._tries_frequent = not (is_small or self._is_set_cover or settings.limit)
        self._should_stop = should_stop

    @cached_property
    def _frequent(self) -> FrequentTests:
        return FrequentTests(self._training_set.graph, self._settings, self._should_stop)

    def start(self, task: tuple) -> None:
        self._open_nodes.append(OpenNode(*task))

    def busy(self) -> bool:
        return bool(self._open_nodes or self._search)

    def split(self) -> list[OpenNode]:
        count = (len(self._open_nodes) + bool(self._search)) // 2
        given, self._open_nodes = self._open_nodes[:count], self._open_nodes[count:]
        return given

    def remaining(self) -> list[OpenNode]:
        if not (search := self._search):
            return list(self._open_nodes)
        return [
            search.node._replace(state=deepcopy(search.beam.state.to_data())),
            *self._open_nodes,
        ]

    def advance(self) -> SliceResult:
        if not self._search:
            node = self._open_nodes[-1]
            frequent, suffices = self._frequent_test(node) if self._tries_frequent else ([], False)
            if self._tries_frequent and self._should_stop():  # the counts may be incomplete
                return SliceResult(b"")
            self._open_nodes.pop()
            if suffices:
                return SliceResult(b"", self._split(node, frequent, needs_beam=False))
            self._search = self._begin(node, frequent)
        search = self._search
        end = time.monotonic() + _SECONDS_OF_A_SLICE
        while not search.beam.state.ended:
            search.beam.advance()
            if time.monotonic() > end:
                return SliceResult(b"")
        self._search = None
        return SliceResult(b"", self._best_split(search))

    def _frequent_test(self, node: OpenNode) -> tuple[list[Test], bool]:
        """The best one if it pays for itself, and whether the node can do without the beam."""
        training_set = self._training_set
        here, classes = np.unique(training_set.classes[node.examples], return_inverse=True)
        edge_cost, to_beat = self._costs(node, self._frequent.starts(node.examples), len(here))
        measure = Separation(classes, len(here), information_gain, edge_cost)
        tests = [
            each for each in self._frequent.best(node.examples, measure) if each.value > to_beat
        ]
        is_small = len(node.examples) < _LARGE_SHARE * len(training_set.examples_for(node.tree))
        return tests, not node.needs_beam and (bool(tests) or is_small)

    def _begin(self, node: OpenNode, frequent: list[Test]) -> _NodeSearch:
        training_set, searched = self._training_set, node.examples
        if self._is_set_cover:  # only the positive examples leave when they are covered
            training = training_set.examples_for(node.tree)
            searched = np.union1d(searched, training[training_set.classes[training] != 0])
        cache = self._shared or _cache_of(select_examples(training_set.graph, searched))
        indexed = np.arange(len(training_set.classes)) if self._shared else searched
        # Only the classes that are here get a number, so that many classes cost little.
        here, numbers = np.unique(training_set.classes[searched], return_inverse=True)
        count = 2 if self._is_set_cover else len(here)
        classes = np.full(len(indexed), count)
        classes[np.searchsorted(indexed, searched)] = numbers
        if self._is_set_cover:
            measure, to_beat = Separation(classes, count, SetCover().score), -np.inf
        else:
            edge_cost, to_beat = self._costs(node, _starts(cache, classes < count), count)
            measure = Separation(classes, count, information_gain, edge_cost)
        state = State.from_data(node.state)
        beam = ContrastBeam(cache, measure, self._settings.of_search(), 1, state or State())
        if not state:
            beam.start(())
        return _NodeSearch(node, beam, measure, cache, indexed, to_beat, frequent)

    def _costs(self, node: OpenNode, starts: int, classes: int) -> tuple[float, float]:
        """The bits for each edge of a test, and those for where it starts and for a new leaf."""
        fixed = log2(max(starts, 1)) + (classes - 1) / 2 * log2(len(node.examples))
        whole = float(
            class_bits(self._training_set.counts(self._training_set.examples_for(node.tree)))
        )
        scale = self._settings.penalty * min(whole / _BITS_FOR_FULL_COSTS, 1)
        return scale, scale * fixed + 1e-9

    def _best_split(self, search: _NodeSearch) -> Split:
        found = [test for test in self._tests(search) if test.value > search.to_beat]
        enough = max((_CLEARLY_BETTER * test.value for test in search.frequent), default=-np.inf)
        needs_beam = any(test.value > enough for test in found)
        return self._split(search.node, search.frequent + found, needs_beam)

    def _split(self, node: OpenNode, tests: list[Test], needs_beam: bool) -> Split:
        """By the best of the tests. Without any, the node is a leaf."""
        if not (best := max(tests, key=lambda test: test.value, default=None)):
            return Split(node.tree, node.path, None)
        holds = np.isin(node.examples, best.passed)
        counts = self._training_set.counts(node.examples[holds])
        # Rounding can show a gain for a test that divides nothing, and it would recur for ever.
        is_useful = counts[0] > 0 if self._is_set_cover else holds.any() and not holds.all()
        if not is_useful:
            return Split(node.tree, node.path, None)
        below = [
            OpenNode(node.tree, node.path + ABSENT, node.examples[~holds], None, needs_beam),
            OpenNode(node.tree, node.path + PRESENT, node.examples[holds], None, needs_beam),
        ]
        open_nodes = [each for each in below if self._is_open(each)]
        self._open_nodes += open_nodes
        test = best.pattern.to_fields(), best.least
        return Split(node.tree, node.path, *test, tuple(counts.tolist()), len(open_nodes))

    def _tests(self, search: _NodeSearch) -> Iterator[Test]:
        """Of two that are as good, the simpler comes first."""
        state = search.beam.state
        for best in state.best:
            support_set = search.cache.support_set(best.pattern)
            assert support_set is not None
            yield Test(best.value, best.pattern, 1, search.indexed[support_set.examples])
        if self._is_set_cover:
            return
        passed = [each.pattern for each in (*state.trail, *state.best)]
        labels = sorted({label for pattern in passed for label in pattern.vertices})
        for pattern in dict.fromkeys([*(Pattern((label,), ()) for label in labels), *passed]):
            if len(pattern.vertices) >= self._settings.minsize:
                numbers = search.cache.numbers(pattern, MOST_COUNTED)
                if numbers is not None:
                    yield from count_test(pattern, numbers, search.indexed, search.measure)

    def _is_open(self, node: OpenNode) -> bool:
        counts = self._training_set.counts(node.examples)
        if len(node.path) == self._settings.depth:
            return False
        if self._is_set_cover:
            return node.path.endswith(ABSENT) and counts[0] > 0
        return bool(np.count_nonzero(counts) > 1)


def _starts(cache: OccurrenceCache, counted: NDArray[np.bool_]) -> int:
    """How many vertex labels and kinds of edge the counted examples have."""
    tables = cache.lone_vertices, cache.single_edges
    return sum(len(distinct(table.item[counted[table.example]])) for table in tables)


def _cache_of(graph: Graph) -> OccurrenceCache:
    """It is never interrupted: a match ends at its limit on steps, and a stop is heard then."""
    classless = Separation(np.zeros(graph.example_count, np.int32), 1, information_gain)
    return OccurrenceCache(Scorer(Part.whole(graph), classless, lambda: False))
