"""The normal patterns: those of the summary, with all else that nearly every instance has.

A summary gives each edge to one pattern, and leaves out what saves no bits. A normal pattern has
neither limit, as an edge may be expected by two patterns, and a few examples can set a norm.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.rarity import most_rare
from subdue_dist.common.arrays import distinct, evenly
from subdue_dist.isomorphism.edge_disjoint import Instances
from subdue_dist.model.adjacency import NEIGHBOUR_MASK
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.steps import Step, half_edges
from subdue_dist.model.symmetry import Symmetry

_SAMPLED, _LEAST_INSTANCES = 2000, 3
_MOST_SEEDS, _MOST_EDGES = 200, 100
_MOST_LACKING, _LEAST_KEPT = 0.05, 0.66
"""Of the instances: at each edge that is added, and in the end."""
_MOSTLY = 0.9


class Arc(NamedTuple):
    """An edge of a pattern, and its half-edge type at each end."""

    source: int
    target: int
    at_source: int
    at_target: int


@dataclass(frozen=True)
class Normal:
    """A tree's nodes are in preorder."""

    labels: tuple[int, ...]
    arcs: tuple[Arc, ...]
    pattern: Pattern
    half_edges: list[list[tuple[int, int]]]

    def half_types(self, vertex: int) -> Counter[int]:
        return Counter(half for half, _ in self.half_edges[vertex])

    @cached_property
    def orbits(self) -> list[int]:
        """For each vertex, the first that is symmetric to it."""
        return Symmetry(self.pattern).representatives()

    def in_orbit(self, orbit: int) -> list[int]:
        return [vertex for vertex, its in enumerate(self.orbits) if its == orbit]

    @property
    def most_lost(self) -> int:
        """How many of its vertices and edges a near match may lack or change."""
        return 2 * (len(self.labels) + len(self.arcs)) // 5


def normal_patterns(
    data: Data, summary: Iterable[Instances], should_stop: Callable[[], object]
) -> list[Normal]:
    """An edge type that the summary leaves, and most of its sources have, begins a pattern too."""
    found: dict[Pattern, Normal] = {}
    explained = np.zeros(len(data.type_counts))
    for seeds in (summary, _seeds(data, explained)):
        for instances in seeds:
            if should_stop():
                break
            normal = _Completion(data, instances).normal()
            types = sorted(arc.at_source >> 1 for arc in normal.arcs)
            np.add.at(explained, types, len(instances.edges))
            found.setdefault(normal.pattern, normal)
    return list(found.values())


def normal_of(data: Data, vertices: list[int], edges: list[int]) -> Normal:
    """The pattern of which these are an instance."""
    if data.is_forest:
        vertices, edges = sorted(vertices), sorted(edges)
    arcs = []
    for edge in edges:
        ends = int(data.incidence.source[edge]), int(data.incidence.target[edge])
        halves = (data.half_type(edge, end) for end in ends)
        arcs.append(Arc(*map(vertices.index, ends), *halves))
    labels = tuple(data.vertex_label[vertices].tolist())
    named = tuple(data.pattern_edge(*arc[:2], arc.at_source >> 1) for arc in arcs)
    pattern = Pattern(tuple(data.labels[label] for label in labels), named)
    steps = (Step(u, uv, v) if u <= v else Step(v, vu, u) for u, v, uv, vu in arcs)
    return Normal(labels, tuple(arcs), pattern, half_edges(tuple(steps), data))


def _seeds(data: Data, explained: NDArray[np.float64]) -> Iterator[Instances]:
    types, graph = data.types, data.incidence
    is_counted = graph.source < data.counted_to
    counts = np.bincount(data.edge_type[is_counted], minlength=len(explained))
    vertices = np.bincount(data.vertex_label[: data.counted_to], minlength=len(data.labels))
    sources, targets = vertices[types.source_label], vertices[types.target_label]
    ends = np.where(types.directed, sources, np.minimum(sources, targets))
    is_usual = (counts >= _LEAST_INSTANCES) & (2 * counts > ends) & ~types.loop
    order = np.argsort(-counts, kind="stable")
    for edge_type in order[is_usual[order]][:_MOST_SEEDS].tolist():
        if counts[edge_type] - explained[edge_type] >= max(_LEAST_INSTANCES, counts[edge_type] / 3):
            own = data.edges_of_type[edge_type][: counts[edge_type]]
            yield Instances(np.column_stack([graph.source[own], graph.target[own]]), own[:, None])


class _Completion:
    """Adds edges to a sample of instances, and drops the few instances that lack them."""

    def __init__(self, data: Data, instances: Instances) -> None:
        rows = evenly(len(instances.edges), _SAMPLED)
        self._data, self._fewest = data, _LEAST_KEPT * len(rows)
        self._vertices, self._edges = instances.vertices[rows], instances.edges[rows]

    def normal(self) -> Normal:
        data, given, near = self._data, self._vertices.shape[1], 0
        while near < self._vertices.shape[1]:
            # Going on from each shared vertex would take in the whole schema.
            if near < given or len(distinct(self._vertices[:, near])) >= _MOSTLY * len(self._edges):
                self._extend(near)
            near += 1
        return normal_of(data, self._vertices[0].tolist(), self._edges[0].tolist())

    def _extend(self, near: int) -> None:
        data, graph, first = self._data, self._data.incidence, self._vertices[0, near]
        own = [e for e in self._edges[0].tolist() if first in (graph.source[e], graph.target[e])]
        vertices = distinct(self._vertices[:, near])
        extras = data.extras(vertices, Counter(data.half_type(edge, first) for edge in own))
        is_single = (extras.excess == 1) & ~(data.is_forest & (extras.half_type % 2 == 1))
        halves, counts = np.unique(extras.half_type[is_single], return_counts=True)
        for index in np.argsort(-counts, kind="stable").tolist():
            if not _is_usual(counts[index], len(vertices)) or self._edges.shape[1] >= _MOST_EDGES:
                break
            chosen = is_single & (extras.half_type == halves[index])
            self._add(near, extras.vertex[chosen], extras.slot[chosen])

    def _add(self, near: int, vertices: NDArray[np.int32], slots: NDArray[np.int64]) -> None:
        """The `vertices` are sorted, and each has one edge to spare, at or before its slot."""
        graph = self._data.incidence
        at = np.searchsorted(vertices, self._vertices[:, near]).clip(max=len(vertices) - 1)
        has, slot = vertices[at] == self._vertices[:, near], slots[at]
        while (is_used := has & (self._edges == graph.edge[slot][:, None]).any(axis=1)).any():
            slot = slot - is_used
        far = (graph.adjacency.entry[slot] & NEIGHBOUR_MASK).astype(np.int32)
        is_far = (self._vertices == far[:, None]) & has[:, None]
        closing, opening = is_far[:, is_far.sum(axis=0).argmax()], has & ~is_far.any(axis=1)
        kept = max(opening, closing, key=np.count_nonzero)
        count = int(np.count_nonzero(kept))
        if _is_usual(count, len(kept)) and count >= self._fewest:
            new = [far] if kept is opening else []
            self._vertices = np.column_stack([self._vertices, *new])[kept]
            self._edges = np.column_stack([self._edges, graph.edge[slot]])[kept]


def _is_usual(count: int, total: int) -> bool:
    most_lacking = max(most_rare(total), _MOST_LACKING * total)
    return total >= _LEAST_INSTANCES and total - count <= most_lacking
