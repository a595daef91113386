"""The table of edge types.

Edges have one *edge type* when their label, direction and end labels agree. Edge type k has two
*half-edge types*: 2k at its source and 2k + 1 at its target. A self-loop, and an undirected edge
between equal labels, are *symmetric* and have only the first.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_rows
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.record_arrays import Ints

_BATCH = 1 << 15
_MULTIPLIER = 0x61C88647  # from the golden ratio, as in Fibonacci hashing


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


class EdgeColumns(NamedTuple):
    source: Ints
    target: Ints
    label: Ints
    directed: NDArray[np.bool_]

    def take(self, rows: NDArray[Any] | slice) -> "EdgeColumns":
        return EdgeColumns._make(column[rows] for column in self)


def are_asymmetric(edge_types: Ints) -> NDArray[np.bool_]:
    source_label, target_label, _, directed, loop = edge_types.T
    return (loop == 0) & ((directed == 1) | (source_label != target_label))


def type_edges(vertex_label: NDArray[np.integer], edges: EdgeColumns) -> tuple[Ints, Ints]:
    """The sorted table of `EdgeType` rows, and each edge's half-edge type at its source."""
    # Narrow labels stay in the cache.
    label = vertex_label.astype(np.min_scalar_type(vertex_label.max(initial=0)), copy=False)
    half_type = np.empty(len(edges.source), np.int32)
    rows, slots, count = np.empty((0, len(EdgeType._fields)), np.int32), half_type[:0], 0
    for first in range(0, len(half_type), _BATCH):
        batch = edges.take(slice(first, first + _BATCH))
        if (needed := count + len(batch.source)) > len(rows):
            rows = np.resize(rows, (1 << needed.bit_length(), rows.shape[1]))
            slots = np.zeros(2 * len(rows), np.int32)
            _enter_rows(rows, slots, 0, count, np.empty(count, np.int32))
        ends = label.take(batch.source), label.take(batch.target)
        is_flipped = ~batch.directed & (ends[0] > ends[1])
        new = rows[count:needed]
        new[:, 0], new[:, 1] = np.where(is_flipped, ends[::-1], ends) if is_flipped.any() else ends
        new[:, 2], new[:, 3], new[:, 4] = batch.label, batch.directed, batch.source == batch.target
        numbers = half_type[first : first + _BATCH]
        count = _enter_rows(rows, slots, count, needed, numbers)
        numbers *= 2
        numbers += is_flipped
    number, row = number_rows(rows[:count].T)
    renumber_types(half_type, number)
    return rows[row], half_type


def renumber_types(half_type: Ints, number: Ints) -> None:
    """In place, given the new number of each edge type."""
    table = (2 * number[:, None] + np.arange(2, dtype=np.int32)).ravel()
    for first in range(0, len(half_type), _BATCH):
        half_type[first : first + _BATCH] = table.take(half_type[first : first + _BATCH])


@kernel
def _enter_rows(rows: Ints, slots: Ints, first: int, end: int, numbers: Ints) -> int:
    """Look up some rows in a hash table of those before them, and move up the ones that are new.

    A slot holds the number of a row plus one. Returns how many distinct rows there then are.
    """
    count = first
    for row in range(first, end):
        mixed = np.int64(0)
        for column in range(3):
            mixed = (mixed ^ rows[row, column]) * _MULTIPLIER
            mixed = (mixed ^ (mixed >> 29)) & 0xFFFFFFFF
        slot = mixed & (len(slots) - 1)
        while slots[slot]:
            difference = 0
            for column in range(5):
                difference |= rows[slots[slot] - 1, column] ^ rows[row, column]
            if not difference:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            for column in range(5):
                rows[count, column] = rows[row, column]
            count += 1
            slots[slot] = count
        numbers[row - first] = slots[slot] - 1
    return count
