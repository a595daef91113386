"""Each vertex's edges, sorted by type, and the table of those types.

Edges have one *edge type* when their label, direction and end labels agree. Edge type k has two
*half-edge types*: 2k at its source and 2k + 1 at its target. A self-loop, and an undirected edge
between equal labels, are *symmetric* and have only the first. An *entry* packs a half-edge type
above the neighbour's number, so that one binary search in a vertex's entries finds any edge.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_rows
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.lists import first_at_least
from subdue_dist.model.graph import Graph

TYPE_SHIFT = 32
NEIGHBOUR_MASK = (1 << TYPE_SHIFT) - 1
_LONGEST_INSERTION_SORT = 48


class EdgeType(NamedTuple):
    """A row of the table of edge types. An undirected one has the lower label at its source."""

    source_label: int
    target_label: int
    label: int
    directed: bool
    loop: bool

    @property
    def is_symmetric(self) -> bool:
        return self.loop or (not self.directed and self.source_label == self.target_label)


class Adjacency(NamedTuple):
    start: NDArray[np.int64]
    """Where each vertex's entries begin, and last their number."""
    entry: NDArray[np.int64]

    @property
    def degrees(self) -> NDArray[np.int64]:
        return np.diff(self.start)

    def entries_of(self, vertex: int) -> Iterator[tuple[int, int]]:
        """The half-edge type and the neighbour of each entry."""
        for entry in self.entry[self.start[vertex] : self.start[vertex + 1]].tolist():
            yield entry >> TYPE_SHIFT, entry & NEIGHBOUR_MASK


def index_edges(graph: Graph) -> tuple[NDArray[np.int32], Adjacency]:
    """Return the sorted table of `EdgeType` rows, and the adjacency that refers to it."""
    label = graph.vertex_label
    flip = ~graph.directed & (label[graph.source] > label[graph.target])
    source = np.where(flip, graph.target, graph.source)
    target = np.where(flip, graph.source, graph.target)
    columns = label[source], label[target], graph.edge_label, graph.directed, source == target
    edge_type, first_edges = number_rows(columns)
    edge_types = np.column_stack([column[first_edges] for column in columns]).astype(np.int32)
    del columns

    start = np.zeros(graph.vertex_count + 2, np.int64)
    entry = np.empty(2 * graph.edge_count, np.int64)
    _list_entries(source, target, edge_type, are_asymmetric(edge_types), Adjacency(start, entry))
    adjacency = Adjacency(start[:-1], entry[: start[-1]])
    sort_entries(adjacency)
    return edge_types, adjacency


def are_asymmetric(edge_types: NDArray[np.int32]) -> NDArray[np.bool_]:
    source_label, target_label, _, directed, loop = edge_types.T
    return (loop == 0) & ((directed == 1) | (source_label != target_label))


@kernel
def _list_entries(
    source: NDArray[np.int32],
    target: NDArray[np.int32],
    edge_type: NDArray[np.int32],
    is_asymmetric: NDArray[np.bool_],
    out: Adjacency,
) -> None:
    """A counting sort. `out.start` has a spare slot, so that each cursor ends as a start."""
    start, entry = out
    for edge in range(len(source)):
        start[source[edge] + 2] += 1
        start[target[edge] + 2] += source[edge] != target[edge]
    for slot in range(2, len(start)):
        start[slot] += start[slot - 1]
    for edge in range(len(source)):
        tail, head, half_type = source[edge], target[edge], 2 * np.int64(edge_type[edge])
        entry[start[tail + 1]] = half_type << TYPE_SHIFT | head
        start[tail + 1] += 1
        if tail != head:
            entry[start[head + 1]] = (
                half_type + is_asymmetric[edge_type[edge]]
            ) << TYPE_SHIFT | tail
            start[head + 1] += 1


def sort_entries(adjacency: Adjacency) -> None:
    _sort_short_lists(adjacency)
    start, entry = adjacency
    for vertex in np.flatnonzero(adjacency.degrees > _LONGEST_INSERTION_SORT).tolist():
        entry[start[vertex] : start[vertex + 1]].sort()


@kernel
def _sort_short_lists(adjacency: Adjacency) -> None:
    start, entry = adjacency
    for vertex in range(len(start) - 1):
        if start[vertex + 1] - start[vertex] > _LONGEST_INSERTION_SORT:
            continue
        for unsorted in range(start[vertex] + 1, start[vertex + 1]):
            moved, slot = entry[unsorted], unsorted
            while slot > start[vertex] and entry[slot - 1] > moved:
                entry[slot] = entry[slot - 1]
                slot -= 1
            entry[slot] = moved


def breadth_first(adjacency: Adjacency) -> tuple[NDArray[np.int32], Adjacency]:
    """Renumber the vertices breadth first, each component from a vertex of least degree.

    Neighbours then lie close in memory, and instances taken in this order pack tightly, however
    the input was shuffled. Returns the old number of each vertex, and the new adjacency.
    """
    degrees = np.minimum(adjacency.degrees, 255).astype(np.uint8)
    order = np.empty(len(degrees), np.int32)
    renumbered = Adjacency(np.zeros_like(adjacency.start), np.empty_like(adjacency.entry))
    _breadth_first(
        adjacency,
        np.argsort(degrees, kind="stable"),
        np.full_like(order, -1),
        order,
        renumbered,
    )
    sort_entries(renumbered)
    return order, renumbered


@kernel
def _breadth_first(
    adjacency: Adjacency,
    seeds: NDArray[np.intp],
    number: NDArray[np.int32],
    order: NDArray[np.int32],
    out: Adjacency,
) -> None:
    queued = done = written = 0
    for seed in seeds:
        if number[seed] >= 0:
            continue
        number[seed], order[queued] = queued, seed
        queued += 1
        while done < queued:
            for slot in range(adjacency.start[order[done]], adjacency.start[order[done] + 1]):
                neighbour = adjacency.entry[slot] & NEIGHBOUR_MASK
                if number[neighbour] < 0:
                    number[neighbour], order[queued] = queued, neighbour
                    queued += 1
                out.entry[written] = adjacency.entry[slot] - neighbour + number[neighbour]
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
