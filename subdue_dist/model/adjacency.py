"""Each vertex's edges, sorted by kind, and the table of those kinds.

Edges are of one *kind* when their label, direction and end labels agree. Kind k has two *sides*:
2k as its source sees it and 2k + 1 as its target does. A self-loop, and an undirected edge between
equal labels, have only the first. An *entry* packs a side above the neighbour's number, so that
sorting a vertex's entries groups them by side, and one binary search finds any edge.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.lists import first_at_least
from subdue_dist.model.graph import Graph

SIDE_SHIFT = 32
NEIGHBOUR_MASK = (1 << SIDE_SHIFT) - 1
_LONGEST_INSERTION_SORT = 48


class Kind(NamedTuple):
    """A row of the table of kinds. An undirected kind has the lower label at its source."""

    source_label: int
    target_label: int
    label: int
    directed: bool
    loop: bool

    @property
    def one_sided(self) -> bool:
        return self.loop or (not self.directed and self.source_label == self.target_label)


class Adjacency(NamedTuple):
    start: NDArray[np.int64]
    """Where each vertex's entries begin, and last their number."""
    entry: NDArray[np.int64]

    @property
    def degrees(self) -> NDArray[np.int64]:
        return np.diff(self.start)

    def entries_of(self, vertex: int) -> Iterator[tuple[int, int]]:
        """The side and the neighbour of each entry."""
        for entry in self.entry[self.start[vertex] : self.start[vertex + 1]].tolist():
            yield entry >> SIDE_SHIFT, entry & NEIGHBOUR_MASK


def index_edges(graph: Graph) -> tuple[NDArray[np.int32], Adjacency]:
    """Return the sorted table of kinds, one `Kind` a row, and the adjacency that refers to it."""
    label = graph.vertex_label
    flip = ~graph.directed & (label[graph.source] > label[graph.target])
    source = np.where(flip, graph.target, graph.source)
    target = np.where(flip, graph.source, graph.target)
    columns = label[source], label[target], graph.edge_label, graph.directed, source == target
    kind, first_edges = number_rows(columns)
    kinds = np.column_stack([column[first_edges] for column in columns]).astype(np.int32)
    del columns

    start = np.zeros(graph.vertex_count + 2, np.int64)
    entry = np.empty(2 * graph.edge_count, np.int64)
    _list_entries(source, target, kind, two_sided(kinds), Adjacency(start, entry))
    adjacency = Adjacency(start[:-1], entry[: start[-1]])
    sort_entries(adjacency)
    return kinds, adjacency


def two_sided(kinds: NDArray[np.int32]) -> NDArray[np.bool_]:
    source_label, target_label, _, directed, loop = kinds.T
    return (loop == 0) & ((directed == 1) | (source_label != target_label))


def distinct(values: NDArray) -> NDArray:
    """Like `np.unique`, which hashes and is many times slower on large integer arrays."""
    ordered = np.sort(values)
    return ordered[np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)]]


def number_rows(columns: Iterable[NDArray]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Number the distinct rows in sorted order; also return the index of one row of each."""
    first, *others = columns
    key = first.astype(np.int64)
    for column in others:
        radix = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * radix >= 1 << 62:
            key = np.searchsorted(distinct(key), key)
        key *= radix
        key += column
    keys = distinct(key)
    if len(keys) and keys[-1] < len(key):
        table = np.empty(keys[-1] + 1, np.int32)
        table[keys] = np.arange(len(keys))
        number = table[key]
    else:
        number = np.searchsorted(keys, key).astype(np.int32)
    row = np.empty(len(keys), np.intp)
    row[number] = np.arange(len(key), dtype=np.int32)
    return number, row


@kernel
def _list_entries(
    source: NDArray[np.int32],
    target: NDArray[np.int32],
    kind: NDArray[np.int32],
    has_two_sides: NDArray[np.bool_],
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
        tail, head, side = source[edge], target[edge], 2 * np.int64(kind[edge])
        entry[start[tail + 1]] = side << SIDE_SHIFT | head
        start[tail + 1] += 1
        if tail != head:
            entry[start[head + 1]] = (side + has_two_sides[kind[edge]]) << SIDE_SHIFT | tail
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


def sweep(adjacency: Adjacency) -> tuple[NDArray[np.int32], Adjacency]:
    """Renumber the vertices breadth first, each component from a vertex of least degree.

    Neighbours then lie close in memory, and instances taken in this order pack tightly, however
    the input was shuffled. Returns the old number of each vertex, and the new adjacency.
    """
    degrees = np.minimum(adjacency.degrees, 255).astype(np.uint8)
    order = np.empty(len(degrees), np.int32)
    swept = Adjacency(np.zeros_like(adjacency.start), np.empty_like(adjacency.entry))
    _sweep(adjacency, np.argsort(degrees, kind="stable"), np.full_like(order, -1), order, swept)
    sort_entries(swept)
    return order, swept


@kernel
def _sweep(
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


def holders_by_side(adjacency: Adjacency, side_count: int) -> list[NDArray]:
    """For each side, the vertices that have it, ascending: the starts, then the lists joined."""
    start = np.zeros(side_count + 2, np.int64)
    holders = np.empty(len(adjacency.entry), np.int32)
    _list_holders(adjacency, start, holders)
    return [start[:-1], holders[: start[-1]]]


@kernel
def _list_holders(
    adjacency: Adjacency, start: NDArray[np.int64], holders: NDArray[np.int32]
) -> None:
    for counting in (True, False):
        for vertex in range(len(adjacency.start) - 1):
            previous = -1
            for slot in range(adjacency.start[vertex], adjacency.start[vertex + 1]):
                side = adjacency.entry[slot] >> SIDE_SHIFT
                if side != previous:
                    if not counting:
                        holders[start[side + 1]] = vertex
                    start[side + 1 + counting] += 1
                previous = side
        if counting:
            for slot in range(2, len(start)):
                start[slot] += start[slot - 1]


@inner
def first_entry(adjacency: Adjacency, vertex: int, wanted: int) -> int:
    """The slot of the vertex's first entry that is at least `wanted`."""
    return first_at_least(adjacency.start, adjacency.entry, vertex, wanted)
