"""Each vertex's edges, sorted by type.

An *entry* packs a half-edge type above the neighbour's number, so that one binary search in a
vertex's entries finds any edge.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.lists import first_at_least
from subdue_dist.common.jit.prefetch import prefetch
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.model.edge_types import EdgeColumns, are_asymmetric, type_edges
from subdue_dist.model.graph import Graph

TYPE_SHIFT = 32
NEIGHBOUR_MASK = (1 << TYPE_SHIFT) - 1
_LONGEST_INSERTION_SORT = 48
_AHEAD = 8
"""Steps between a prefetch and the use of what it loads."""


class Adjacency(NamedTuple):
    start: NDArray[np.int64]
    """Where each vertex's entries begin, and last their number."""
    entry: NDArray[np.int64]

    @property
    def degrees(self) -> NDArray[np.int64]:
        return np.diff(self.start)

    def degrees_of(self, vertices: NDArray[np.integer]) -> NDArray[np.int64]:
        return self.start[vertices + 1] - self.start[vertices]

    def entries_of(self, vertex: int) -> Iterator[tuple[int, int]]:
        """The half-edge type and the neighbour of each entry."""
        for entry in self.entry[self.start[vertex] : self.start[vertex + 1]].tolist():
            yield entry >> TYPE_SHIFT, entry & NEIGHBOUR_MASK


class TypedEdges(NamedTuple):
    source: Ints
    target: Ints
    half_type: Ints
    """At the source."""


def index_edges(graph: Graph) -> tuple[Ints, Adjacency]:
    """Return the sorted table of `EdgeType` rows, and the adjacency that refers to it."""
    columns = EdgeColumns(graph.source, graph.target, graph.edge_label, graph.directed)
    edge_types, half_type = type_edges(graph.vertex_label, columns)
    edges = TypedEdges(graph.source, graph.target, half_type)
    return edge_types, list_entries(edges, edge_types, graph.vertex_count)


def list_entries(edges: TypedEdges, edge_types: Ints, owned: int) -> Adjacency:
    """The entries of the vertices below `owned`, by a counting sort."""
    # One slot is spare so that each cursor ends as a start, and one counts the other vertices.
    start = np.zeros(owned + 3, np.int64)
    _count_entries(edges, start)
    adjacency = Adjacency(start[:-2], np.empty(start[-2], np.int64))
    _list_entries(edges, are_asymmetric(edge_types), adjacency)
    sort_entries(adjacency)
    return adjacency


@kernel
def _count_entries(edges: TypedEdges, start: NDArray[np.int64]) -> None:
    source, target, _ = edges
    owned = len(start) - 3
    for edge in range(len(source)):
        later = min(edge + 4 * _AHEAD, len(source) - 1)
        prefetch(start, min(source[later], owned) + 2)
        prefetch(start, min(target[later], owned) + 2)
        start[min(source[edge], owned) + 2] += 1
        start[min(target[edge], owned) + 2] += source[edge] != target[edge]
    for slot in range(2, len(start)):
        start[slot] += start[slot - 1]


@kernel
def _list_entries(edges: TypedEdges, is_asymmetric: NDArray[np.bool_], out: Adjacency) -> None:
    (source, target, half_types), (start, entry) = edges, out
    owned = len(start) - 1
    for edge in range(len(source)):
        soon, later = (
            min(edge + 2 * _AHEAD, len(source) - 1),
            min(edge + 4 * _AHEAD, len(source) - 1),
        )
        for ends in (source, target):
            prefetch(start, min(ends[later] + 1, owned))
            prefetch(entry, start[min(ends[soon] + 1, owned)])
        tail, head, half_type = source[edge], target[edge], np.int64(half_types[edge])
        if tail < owned:
            entry[start[tail + 1]] = half_type << TYPE_SHIFT | head
            start[tail + 1] += 1
        if head < owned and tail != head:
            half_type ^= is_asymmetric[half_type >> 1]
            entry[start[head + 1]] = half_type << TYPE_SHIFT | tail
            start[head + 1] += 1


def sort_entries(adjacency: Adjacency) -> None:
    start, entry = adjacency
    long_lists = np.empty(len(entry) // _LONGEST_INSERTION_SORT, np.int32)
    for vertex in long_lists[: _sort_short_lists(adjacency, long_lists)].tolist():
        entry[start[vertex] : start[vertex + 1]].sort()


@kernel
def _sort_short_lists(adjacency: Adjacency, long_lists: Ints) -> int:
    """List the vertices whose entries are left unsorted, and return their number."""
    (start, entry), left = adjacency, 0
    for vertex in range(len(start) - 1):
        if start[vertex + 1] - start[vertex] > _LONGEST_INSERTION_SORT:
            long_lists[left] = vertex
            left += 1
            continue
        for unsorted in range(start[vertex] + 1, start[vertex + 1]):
            moved, slot = entry[unsorted], unsorted
            while slot > start[vertex] and entry[slot - 1] > moved:
                entry[slot] = entry[slot - 1]
                slot -= 1
            entry[slot] = moved
    return left


def breadth_first(adjacency: Adjacency) -> tuple[Ints, Adjacency]:
    """Renumber the vertices breadth first, each component from a vertex of least degree.

    Neighbours then lie close in memory, and instances taken in this order pack tightly, however
    the input was shuffled. Returns the old number of each vertex, and the new adjacency. A
    neighbour that has no entries here keeps its number.
    """
    order, seeds = np.empty((len(adjacency.start) - 1), np.int32), _by_degree(adjacency)
    renumbered = Adjacency(np.zeros(len(order) + 1, np.int64), np.empty_like(adjacency.entry))
    _breadth_first(adjacency, seeds, np.full_like(order, -1), order, renumbered)
    sort_entries(renumbered)
    return order, renumbered


def _by_degree(adjacency: Adjacency) -> Ints:
    vertices = np.empty(len(adjacency.start) - 1, np.int32)
    _sort_by_degree(adjacency.start, np.zeros(257, np.int64), vertices)
    return vertices


@kernel
def _sort_by_degree(start: NDArray[np.int64], cursor: NDArray[np.int64], out: Ints) -> None:
    """A counting sort, in which all degrees past the last cursor count as one."""
    highest = len(cursor) - 2
    for vertex in range(len(out)):
        cursor[min(start[vertex + 1] - start[vertex], highest) + 1] += 1
    for degree in range(highest):
        cursor[degree + 1] += cursor[degree]
    for vertex in range(len(out)):
        degree = min(start[vertex + 1] - start[vertex], highest)
        out[cursor[degree]] = vertex
        cursor[degree] += 1


@kernel
def _breadth_first(
    adjacency: Adjacency, seeds: Ints, number: Ints, order: Ints, out: Adjacency
) -> None:
    start, entry = adjacency
    queued = done = written = 0
    for seed in seeds:
        if number[seed] >= 0:
            continue
        number[seed], order[queued] = queued, seed
        queued += 1
        while done < queued:
            if done + 3 * _AHEAD < queued:
                prefetch(start, order[done + 3 * _AHEAD])
                prefetch(entry, start[order[done + 2 * _AHEAD]])
                soon = order[done + _AHEAD]
                for slot in range(start[soon], min(start[soon + 1], start[soon] + _AHEAD)):
                    prefetch(number, min(entry[slot] & NEIGHBOUR_MASK, len(number)))
            for slot in range(start[order[done]], start[order[done] + 1]):
                out.entry[written], neighbour = entry[slot], entry[slot] & NEIGHBOUR_MASK
                if neighbour < len(number):
                    if number[neighbour] < 0:
                        number[neighbour], order[queued] = queued, neighbour
                        queued += 1
                        prefetch(start, neighbour)
                    out.entry[written] += number[neighbour] - neighbour
                written += 1
            done += 1
            out.start[done] = written


def invert(adjacency: Adjacency, type_count: int) -> list[NDArray]:
    """The ascending vertices with each half-edge type: the starts, then the lists joined."""
    start = np.zeros(type_count + 2, np.int64)
    vertices = np.empty(len(adjacency.entry), np.int32)
    _invert(adjacency, start, vertices)
    return [start[:-1], vertices[: start[-1]]]


@kernel
def _invert(adjacency: Adjacency, start: NDArray[np.int64], vertices: NDArray[np.int32]) -> None:
    for counting in (True, False):
        for vertex in range(len(adjacency.start) - 1):
            previous = -1
            for slot in range(adjacency.start[vertex], adjacency.start[vertex + 1]):
                half_type = adjacency.entry[slot] >> TYPE_SHIFT
                if half_type != previous:
                    if not counting:
                        vertices[start[half_type + 1]] = vertex
                    start[half_type + 1 + counting] += 1
                previous = half_type
        if counting:
            for slot in range(2, len(start)):
                start[slot] += start[slot - 1]


@inner
def first_entry(adjacency: Adjacency, vertex: int, wanted: int) -> int:
    """The slot of the vertex's first entry that is at least `wanted`."""
    return first_at_least(adjacency.start, adjacency.entry, vertex, wanted)


@inlined
def has_entries(adjacency: Adjacency, vertex: int, wanted: int, count: int) -> bool:
    """Whether the vertex has `count` parallel edges with this entry, or more."""
    last = first_entry(adjacency, vertex, wanted) + count - 1
    return last < adjacency.start[vertex + 1] and adjacency.entry[last] == wanted
