"""The patterns that one slice of the traversal has found."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type
from subdue_dist.frequent.embeddings import EmbeddingLists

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
    middle = head.start + 3 * head.edges
    return cells[head.start : middle].reshape(-1, 3), cells[middle : middle + head.support]


@inner
def append_record(records: Records, steps: Ints, embeddings: EmbeddingLists, state: Row) -> None:
    head, level = records.heads[state.found], embeddings.levels[state.depth]
    head.start, head.edges, head.vertices = state.written, state.depth, state.vertices
    head.support = level.end_group - level.first_group
    end = state.written
    for step in range(state.depth):
        for field in range(3):
            records.cells[end] = steps[step, field]
            end += 1
    for group in range(level.first_group, level.end_group):
        records.cells[end] = embeddings.groups[group].example
        end += 1
    state.found += 1
    state.written = end
