"""The edit distance of two small graphs, by branch and bound (Cook and Holder, 1994).

Vertices are mapped in order of degree. The search first asks for the best that its bound allows,
and for one edit more each time it fails, which is quick for graphs that are alike. After n^4
partial mappings, or a budget of work, it turns greedy.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from subdue_dist.isomorphism.inexact import mapping as kernels
from subdue_dist.isomorphism.inexact.assignment import Assignment
from subdue_dist.isomorphism.inexact.bundles import (
    BUNDLE_SHIFT,
    CODE_MASK,
    UNPAIRED,
    WAYS,
    Pairing,
    bundled,
)
from subdue_dist.isomorphism.inexact.mapping import PROGRESS, UNMAPPED
from subdue_dist.model.adjacency import TYPE_SHIFT, Adjacency, sort_entries
from subdue_dist.model.embeddings import Edit, Variant
from subdue_dist.model.pattern import Edge, Pattern

_LEAST_MAPPINGS = 1_000_000
"""For a small n, n^4 would give up a proof that takes a moment."""
_MOST_STEPS = 600_000_000
_GREEDY_STEPS = 300_000_000
_SLICE = 5_000_000


class Distance(NamedTuple):
    image: list[int | None]
    """For each vertex of the first graph and then each added one, its vertex in the second."""
    edits: list[Edit]
    lower_bound: int
    """No mapping takes fewer edits."""


def edit_distance(first: Pattern, second: Pattern, should_stop: Callable[[], object]) -> Distance:
    is_flipped = len(first.vertices) > len(second.vertices)
    small, large = (second, first) if is_flipped else (first, second)
    order = _by_degree(small)
    search = _BranchAndBound(_renumbered(small, order), large, should_stop)
    search.run()
    vertex_pairs = list(zip(order, search.mapping.best.tolist(), strict=True))
    edge_pairs = search.edge_pairs()
    if is_flipped:
        vertex_pairs = [pair[::-1] for pair in vertex_pairs]
        edge_pairs = [pair[::-1] for pair in edge_pairs]
    image = _with_additions(dict(vertex_pairs), len(first.vertices), len(second.vertices))
    edge_image = _with_additions(dict(edge_pairs), len(first.edges), len(second.edges))
    place = {other: vertex for vertex, other in enumerate(image) if other is not None}
    moved = _moved(second.edges, place)
    variant = Variant(
        tuple(None if other is None else second.vertices[other] for other in image),
        tuple(None if other is None else moved[other] for other in edge_image),
    )
    return Distance(image, variant.edits(first), first.size + second.size - search.upper_bound)


def _with_additions(pairs: dict[int, int], ours: int, theirs: int) -> list[int | None]:
    return [*map(pairs.get, range(ours)), *sorted(set(range(theirs)) - set(pairs.values()))]


def _by_degree(pattern: Pattern) -> list[int]:
    """The highest degree first, among the neighbours of those before, so that errors show soon."""
    neighbours: list[list[int]] = [[] for _ in pattern.vertices]
    for source, target, _, _ in pattern.edges:
        neighbours[source].append(target)
        neighbours[target].append(source)
    queue = sorted((True, -len(others), vertex) for vertex, others in enumerate(neighbours))
    order: dict[int, None] = {}
    while queue:
        if (vertex := heappop(queue)[-1]) not in order:
            order[vertex] = None
            for other in neighbours[vertex]:
                heappush(queue, (False, -len(neighbours[other]), other))
    return list(order)


def _renumbered(pattern: Pattern, order: list[int]) -> Pattern:
    place = {vertex: index for index, vertex in enumerate(order)}
    return Pattern(
        tuple(pattern.vertices[vertex] for vertex in order), _moved(pattern.edges, place)
    )


def _moved(edges: tuple[Edge, ...], place: dict[int, int]) -> tuple[Edge, ...]:
    return tuple(Edge(place[edge.source], place[edge.target], *edge[2:]) for edge in edges)


def _mapped_graph(bundles: Adjacency) -> kernels.MappedGraph:
    count = len(bundles.degrees)
    vertex = np.repeat(np.arange(count), bundles.degrees)
    proper = bundles.entry >> BUNDLE_SHIFT != vertex
    entry = bundles.entry[proper]
    label, way = np.divmod(entry & CODE_MASK, WAYS)
    entry = np.column_stack([way, WAYS + label]) << TYPE_SHIFT | entry[:, None] >> BUNDLE_SHIFT
    traits = Adjacency(2 * np.searchsorted(vertex[proper], np.arange(count + 1)), entry.ravel())
    sort_entries(traits)
    return kernels.MappedGraph(bundles, traits, np.full(count, UNMAPPED))


class _BranchAndBound:
    def __init__(self, small: Pattern, large: Pattern, should_stop: Callable[[], object]) -> None:
        self._should_stop = should_stop
        labels = sorted({edge.label for edge in small.edges + large.edges})
        number = {label: index for index, label in enumerate(labels)}
        ours, self._our_edges = bundled(small, number.__getitem__)
        theirs, self._their_edges = bundled(large, number.__getitem__)
        rows, columns = len(small.vertices), len(large.vertices)
        gain = 1 + np.equal.outer(*(np.array(each.vertices, object) for each in (small, large)))
        progress = np.zeros(1, PROGRESS)
        self._progress = progress[0]
        pairing = Pairing.with_room(max(len(small.edges), len(large.edges)))
        graphs = _mapped_graph(ours), _mapped_graph(theirs)
        self.mapping = kernels.Mapping(*graphs, gain, np.arange(rows), progress, pairing)
        kernels.add_loop_gains(self.mapping)
        problem = Assignment.with_room(rows, columns)
        self._tree = kernels.SearchTree(np.empty_like(gain), np.empty(columns, np.int64), problem)
        self._most_mappings = max(columns**4, _LEAST_MAPPINGS)
        self.upper_bound = 0
        """No mapping gains more."""

    def run(self) -> None:
        self._progress.level = -1
        kernels.branch(self.mapping, self._tree, 0, 1)
        first_bounds = self._tree.bounds[0].copy()
        self.upper_bound = int(first_bounds.max()) // 4
        while not self._is_proven() and self._branch(self.upper_bound, share=0.5):
            self.upper_bound = max(self.upper_bound - 1, int(self._progress.best))
        if not self._is_proven() and self._branch(0, share=1):
            self.upper_bound = int(self._progress.best)
        kernels.keep_and_unmap(self.mapping, 0)
        until = self._progress.steps + _GREEDY_STEPS
        for first in np.argsort(-first_bounds, kind="stable").tolist():
            if self._is_proven() or self._progress.steps >= until or self._should_stop():
                break
            kernels.complete_greedily(self.mapping, first, self._tree.unmapped)
            self._improve(until)
            kernels.keep_and_unmap(self.mapping, 0)

    def _is_proven(self) -> bool:
        return bool(self._progress.best >= self.upper_bound)

    def _branch(self, wanted: int, share: float) -> bool:
        """Search from the root. False if this share of the budget did not suffice."""
        progress = self._progress
        kernels.keep_and_unmap(self.mapping, 0)
        progress.level = -1
        while max(progress.mappings / self._most_mappings, progress.steps / _MOST_STEPS) < share:
            if self._should_stop():
                break
            if kernels.branch(self.mapping, self._tree, wanted, progress.steps + _SLICE):
                return True
        return False

    def _improve(self, until: int) -> None:
        """Exchange images until a whole round gains nothing."""
        progress, pair, before = self._progress, 0, self._progress.gained
        while progress.steps < until and not self._should_stop():
            pair = kernels.exchange(self.mapping, pair, progress.steps + _SLICE)
            if pair == self.mapping.gain.size:
                if progress.gained == before:
                    return
                pair, before = 0, progress.gained

    def edge_pairs(self) -> list[tuple[int, int]]:
        """The edges that the best mapping pairs, by their indices."""
        ours = self.mapping.small.bundles
        partner = np.empty_like(ours.entry)
        kernels.pair_all_edges(self.mapping, partner)
        # A bundle is listed at both of its ends, which may pair it differently.
        vertex = np.repeat(np.arange(len(ours.degrees)), ours.degrees)
        paired = (partner != UNPAIRED) & (vertex <= ours.entry >> BUNDLE_SHIFT)
        edges = self._our_edges[paired].tolist(), self._their_edges[partner[paired]].tolist()
        return list(zip(*edges, strict=True))
