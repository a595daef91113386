"""The patterns that one slice of the traversal has found."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inlined
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type

HEAD = row_type(start=np.int64, edges=np.int64, vertices=np.int64, support=np.int64)


class Records(NamedTuple):
    heads: Table
    cells: Ints
    """From each head's start: its code's steps, and then its examples."""
    limit: int
    """The traversal pauses once it has written more cells than this."""


def empty_records(limit: int, most_edges: int, example_count: int) -> Records:
    cells = np.empty(limit + 3 * most_edges + example_count, np.int32)
    return Records(np.zeros(limit // 4 + 1, HEAD), cells, limit)


def unpack(head: Row, cells: Ints) -> tuple[Ints, Ints]:
    """A record's steps and examples."""
    start, edges, _, support = head.item()
    middle = start + 3 * edges
    return cells[start:middle].reshape(-1, 3), cells[middle : middle + support]


@inlined
def append_record(records: Records, steps: Ints, examples: Ints, state: Row) -> None:
    head, cells = records.heads[state.found], records.cells[state.written :]
    head.start, head.edges, head.vertices = state.written, state.depth, state.vertices
    head.support = state.support
    for step in range(state.depth):
        for field in range(3):
            cells[3 * step + field] = steps[step, field]
    cells = cells[3 * state.depth :]
    for at in range(state.support):
        cells[at] = examples[at]
    state.found += 1
    state.written += 3 * state.depth + state.support
