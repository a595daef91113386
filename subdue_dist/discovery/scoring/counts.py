"""Counts the widths and depths of rows of the adjacency matrix (see `model/description_length.py`).

A cell is packed into one integer: its row's key above its column's.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel
from subdue_dist.model.description_length import GraphCounts

ROW_SHIFT = 32
_COLUMN_MASK = (1 << ROW_SHIFT) - 1


class MatrixRows(NamedTuple):
    """Some rows of an adjacency matrix."""

    key: NDArray[Any]
    width: NDArray[Any]
    depth: NDArray[Any]

    def counts(self, sign: int = 1) -> GraphCounts:
        return GraphCounts(widths=_histogram(self.width, sign), depths=_histogram(self.depth, sign))


def _histogram(values: NDArray[np.int32], sign: int) -> dict[int, int]:
    counts = np.zeros(values.max(initial=0) + 1, np.int64)
    # np.bincount would first copy them to wider integers.
    _count_values(np.ascontiguousarray(values, np.int32), counts)
    counts = counts[1:]
    (present,) = counts.nonzero()
    return dict(zip((present + 1).tolist(), (sign * counts[present]).tolist(), strict=True))


@kernel
def _count_values(values: NDArray[np.int32], counts: NDArray[np.int64]) -> None:
    for value in values:
        counts[np.uint32(value)] += 1


def count_rows(cells: NDArray[np.int64], instance_keys: int = 0, own_edges: int = 0) -> MatrixRows:
    """Sort and count the cells. A row keyed below `instance_keys` loses `own_edges` self-loops."""
    cells.sort()
    rows = MatrixRows(*np.empty((3, len(cells)), np.int32))
    count = _count_rows(cells, instance_keys, own_edges, rows)
    return MatrixRows(*(column[:count] for column in rows))


@kernel
def _count_rows(
    cells: NDArray[np.int64], instance_keys: int, own_edges: int, out: MatrixRows
) -> int:
    rows = slot = 0
    while slot < len(cells):
        row = cells[slot] >> ROW_SHIFT
        width = depth = 0
        while slot < len(cells) and cells[slot] >> ROW_SHIFT == row:
            first = slot
            while slot < len(cells) and cells[slot] == cells[first]:
                slot += 1
            edges = slot - first
            if row < instance_keys and cells[first] & _COLUMN_MASK == row:
                edges -= own_edges
            width += edges > 0
            depth = max(depth, edges)
        out.key[rows], out.width[rows], out.depth[rows] = row, width, depth
        rows += 1
    return rows
