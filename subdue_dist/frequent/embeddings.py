"""The embeddings of the pattern in hand and of its ancestors, as a stack of levels.

A level has a group of rows for each example that holds its pattern. A row is a weight (the number
of arcs at its vertices, which is the cost of scanning it) and then the image of each vertex.

Two things keep a hub from filling memory. Like leaves on one vertex are interchangeable, so only
the first free one is used. And a group that grows too heavy is cut down to a sample: it can still
prove that its example holds a larger pattern, but the matcher must be asked when it does not.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type, table_of
from subdue_dist.frequent.arcs import ArcGraph
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, first_entry

COMPLETE, SAMPLED, DOUBTFUL = range(3)
SAMPLE_ROWS = 4
BASE_ALLOWANCE, ALLOWANCE_PER_ARC = 1 << 17, 16
BASE_CELLS, CELLS_PER_ARC, MOST_CELLS = 1 << 24, 64, 1 << 28

GROUP = row_type(start=np.int64, rows=np.int32, example=np.int32, status=np.int32)
LEVEL = row_type(first_group=np.int64, end_group=np.int64, end_cell=np.int64)


class EmbeddingLists(NamedTuple):
    levels: Table
    groups: Table
    cells: Ints
    allowance: NDArray[np.int64]
    """For each example, the most that a complete group may weigh."""


def empty_embeddings(example_arcs: NDArray[np.int64], most_edges: int) -> EmbeddingLists:
    """Room that is never touched costs nothing, so no table needs to grow."""
    arcs = int(example_arcs.sum())
    # An example is on level n only if it has n edges, or did on the level before.
    groups = np.zeros(arcs + 2 * len(example_arcs), GROUP)
    cells = np.empty(2 * arcs + min(BASE_CELLS + CELLS_PER_ARC * arcs, MOST_CELLS), np.int32)
    allowance = BASE_ALLOWANCE + ALLOWANCE_PER_ARC * example_arcs
    return EmbeddingLists(np.zeros(most_edges + 1, LEVEL), groups, cells, allowance)


def fill_first_level(
    embeddings: EmbeddingLists, rows: NDArray[np.int64], examples: NDArray[np.intp]
) -> None:
    """Fill level 0 with rows of one vertex each, in order of their examples."""
    example, first, count = np.unique(examples, return_index=True, return_counts=True)
    groups = table_of(GROUP, start=2 * first, rows=count, example=example)
    embeddings.groups[: len(groups)] = groups
    embeddings.cells[: rows.size] = rows.ravel()
    embeddings.levels[0] = (0, len(groups), rows.size)


def groups_at(embeddings: EmbeddingLists, depth: int) -> Table:
    level = embeddings.levels[depth]
    return embeddings.groups[level.first_group : level.end_group]


def resolve_doubts(embeddings: EmbeddingLists, depth: int, witnesses: Ints) -> None:
    """Drop each doubtful group that has no witness: its example, and then an embedding."""
    level, groups = embeddings.levels[depth], groups_at(embeddings, depth)
    held = np.searchsorted(groups["example"], witnesses[:, 0])
    groups["status"][held] = SAMPLED
    if level.end_cell + witnesses.size <= len(embeddings.cells):
        # The example stands where the weight would, which a sample has no use for.
        embeddings.cells[level.end_cell : level.end_cell + witnesses.size] = witnesses.ravel()
        groups["start"][held] = level.end_cell + witnesses.shape[1] * np.arange(len(held))
        groups["rows"][held] = 1
        level.end_cell += witnesses.size
    kept = groups[groups["status"] != DOUBTFUL]
    groups[: len(kept)] = kept
    level.end_group = level.first_group + len(kept)


@inner
def begin_level(levels: Table, state: Row) -> None:
    parent, level = levels[state.depth - 1], levels[state.depth]
    level.first_group = level.end_group = parent.end_group
    level.end_cell = parent.end_cell
    state.cursor, state.doubtful = parent.first_group, False


@inner
def project(graph: ArcGraph, embeddings: EmbeddingLists, step: Row, state: Row, stop: int) -> bool:
    """Extend the parent's embeddings by the step. False if the work reached `stop` first."""
    levels, groups, cells, allowance = embeddings
    parent, level = levels[state.depth - 1], levels[state.depth]
    while state.cursor < parent.end_group:
        if state.work >= stop:
            return False
        old, new = groups[state.cursor], groups[level.end_group]
        new.example, new.start, new.status = old.example, level.end_cell, old.status
        # A level takes about half of the room that is left, so that deeper ones get some.
        room = allowance[old.example] if 2 * new.start < parent.end_cell + len(cells) else 0
        _extend_group(graph, cells, (old, new), step, state, room)
        if new.rows == 0 and new.status == SAMPLED:
            new.status, state.doubtful = DOUBTFUL, True
        if new.rows > 0 or new.status == DOUBTFUL:
            level.end_group += 1
            level.end_cell += new.rows * (state.vertices + 1)
        state.cursor += 1
    return True


@inner
def _extend_group(
    graph: ArcGraph, cells: Ints, groups: tuple[Row, Row], step: Row, state: Row, room: int
) -> None:
    """Fill the new group from the old one, until its rows weigh more than `room`."""
    (first, entry), flags, _ = graph
    old, new = groups
    forward, width = step.source < step.target, state.vertices + 1
    old_width = width - forward
    end, new.rows = new.start, 0
    for row in range(old.start, old.start + old.rows * old_width, old_width):
        source = cells[row + 1 + step.source]
        lowest = 0 if forward else cells[row + 1 + step.target]
        at = first_entry(graph.adjacency, source, int(step.arc_type) << TYPE_SHIFT | int(lowest))
        took_leaf = False
        state.work += 4
        while at < first[source + 1] and entry[at] >> TYPE_SHIFT == step.arc_type:
            to, to_leaf = entry[at] & NEIGHBOUR_MASK, flags[at].to_leaf
            at += 1
            if not forward and to != lowest:
                break
            if took_leaf and to_leaf:
                continue
            if end + width > len(cells):
                new.status, new.rows = SAMPLED, min(new.rows, SAMPLE_ROWS)
                return
            state.work += width >> 1
            if not _copy_row(cells[row : row + old_width], cells[end:], to) and forward:
                continue
            if forward:
                cells[end] += first[to + 1] - first[to]
                cells[end + old_width] = to
            took_leaf |= to_leaf
            room -= cells[end]
            if new.rows >= SAMPLE_ROWS and (room < 0 or new.status == SAMPLED):
                new.status, new.rows = SAMPLED, SAMPLE_ROWS
                return
            end += width
            new.rows += 1


@inner
def _copy_row(row: Ints, destination: Ints, vertex: int) -> bool:
    """Copy the row, and tell whether it lacks the vertex."""
    destination[0] = row[0]
    lacks = True
    for cell in range(1, len(row)):
        destination[cell] = row[cell]
        lacks &= row[cell] != vertex
    return lacks
