"""The depth-first traversal over minimum DFS codes, after Yan and Han's gSpan.

Each pattern is visited once, through its least code, in phases: choose a pending step, find the
pattern's embeddings and legs, then report it and queue its children. Only that last phase has any
effect, so a visit can be dropped and done again elsewhere.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.record_arrays import Row, Table, row_type
from subdue_dist.frequent.arcs import ArcGraph
from subdue_dist.frequent.closure import weigh_legs
from subdue_dist.frequent.code import (
    SOURCE,
    TARGET,
    TYPE,
    Code,
    has_earlier_copies,
    precedence,
    repeats_a_step,
)
from subdue_dist.frequent.embeddings import EmbeddingLists, begin_level, list_examples
from subdue_dist.frequent.joining import inherit_legs, join_legs, may_make_a_child
from subdue_dist.frequent.minimality import MinimalityTest, size_if_minimal
from subdue_dist.frequent.records import Records, append_record
from subdue_dist.frequent.scanning import (
    ScanTables,
    keep_frequent_legs,
    scan_all_vertices,
    scan_newest_vertex,
)
from subdue_dist.frequent.state import (
    CHOOSE,
    CONFIRM,
    DISPLACE,
    EXTEND,
    FINISH,
    FREQUENT,
    GROW,
    LOCATE,
)

_NO_CUTOFF = 1 << 62
_NO_HALVINGS: Any = np.int64(0)  # Numba would compile anew for a Python integer
_JOINS_PER_ARC = 4
"""Scanning an arc takes about as long as joining this many entries."""

PENDING = row_type(
    source=np.int32, target=np.int32, arc_type=np.int32, depth=np.int32, passing=np.bool_
)


class Traversal(NamedTuple):
    state: Table
    pending: Table
    """The steps still to take, each after the first `depth - 1` steps of the code."""
    graph: ArcGraph
    code: Code
    test: MinimalityTest
    lists: EmbeddingLists
    tables: ScanTables
    queue: NDArray[np.uint32]
    records: Records


@kernel
def advance(traversal: Traversal, stop: int) -> None:
    """Go on until the work reaches `stop`, the records fill, the task ends or help is needed."""
    states, pending, graph, code, test, lists, tables, queue, records = traversal
    state = states[0]
    while state.work < stop:
        if state.phase == CHOOSE:
            if state.pending == 0 or state.written > records.limit:
                return
            state.pending -= 1
            _choose(graph, code, test, lists, pending[state.pending], state)
        elif state.phase == EXTEND:
            _extend(graph, code, lists, tables, queue, state)
        elif state.phase == FINISH:
            if state.wanted:
                append_record(records, code.steps, lists.examples, state)
            _queue_children(graph, code, lists, pending, state)
        else:
            return


@inlined
def _choose(
    graph: ArcGraph, code: Code, test: MinimalityTest, lists: EmbeddingLists, step: Row, state: Row
) -> None:
    steps, last = code.steps, step.depth - 1
    steps[last, SOURCE], steps[last, TARGET] = step.source, step.target
    steps[last, TYPE] = step.arc_type
    state.depth, state.passing, state.confirmed = step.depth, step.passing, 0
    state.vertices = size_if_minimal(code, state.depth, graph.arc_types, test)
    state.work += state.depth * (8 + state.depth // 4)
    parent = lists.levels[last]
    for at in range(parent.first_leg, parent.end_leg):
        leg = lists.legs[at]
        if (
            leg.arc_type == step.arc_type
            and leg.source == step.source
            and leg.target == step.target
        ):
            if state.vertices > 0:
                state.leg, state.phase = at, CONFIRM if leg.possible else EXTEND
                state.repeats = state.keep == FREQUENT and repeats_a_step(code, state.depth)
            else:
                # A lesser code that departs before the parent's last vertex beats all below it.
                last_vertex = max(step.source, step.target - 1)
                leg.is_useless = state.keep == FREQUENT and -state.vertices < last_vertex
            return


@inlined
def _extend(
    graph: ArcGraph,
    code: Code,
    lists: EmbeddingLists,
    tables: ScanTables,
    queue: NDArray,
    state: Row,
) -> None:
    state.support = lists.legs[state.leg].support + state.confirmed
    if state.support < state.min_support:
        state.phase = CHOOSE
        return
    list_examples(lists, state)
    if state.keep != FREQUENT or state.depth < state.max_edges:
        halvings = _NO_HALVINGS
        while not _find_legs(graph, code, lists, tables, state, halvings):
            halvings += 1
    if state.phase == GROW:
        return
    if state.passing:
        state.phase = CHOOSE
        return
    state.wanted, state.cutoff = state.vertices >= state.min_vertices, _NO_CUTOFF
    has_rivals = state.keep != FREQUENT and weigh_legs(graph, code, lists, queue, state)
    if state.wanted and has_rivals:
        state.phase = DISPLACE
    else:
        state.phase = LOCATE if state.wanted and state.locate else FINISH


@inlined
def _find_legs(
    graph: ArcGraph,
    code: Code,
    lists: EmbeddingLists,
    tables: ScanTables,
    state: Row,
    halvings: int,
) -> bool:
    """False if their entries do not fit."""
    begin_level(lists, state, halvings)
    level, taken = lists.levels[state.depth], lists.legs[state.leg]
    inherited = inherit_legs(graph, code, lists, state)
    if state.phase == GROW:
        return True
    has_unlisted = level.end_unlisted > level.first_unlisted
    rescans = state.depth == 1 or has_unlisted or inherited > _JOINS_PER_ARC * state.weight
    scans_newest = taken.source < taken.target and not (
        rescans or taken.is_dead_end or state.repeats
    )
    if rescans:
        first_new = level.end_leg = level.first_leg
        scan_all_vertices(graph, code, lists, tables, state)
    else:
        join_legs(graph, lists, state)
        first_new = level.end_leg
    if scans_newest:
        scan_newest_vertex(graph, code, lists, tables, state)
    if state.weight > 0 and level.end_entry + state.scanned >= state.limit:
        return False
    keep_frequent_legs(graph, code, lists, tables, state, first_new)
    taken.is_dead_end |= scans_newest and state.phase != GROW and level.end_leg == first_new
    return True


@inlined
def _queue_children(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, pending: Table, state: Row
) -> None:
    state.phase = CHOOSE
    if state.depth == state.max_edges:
        return
    level = lists.levels[state.depth]
    # The oldest legs are taken first, so that the other children inherit the dead ends.
    for at in range(level.end_leg - 1, level.first_leg - 1, -1):
        leg = lists.legs[at]
        if (
            precedence(leg, state.vertices) <= state.cutoff
            and may_make_a_child(code, leg, state, graph.arc_types)
            and has_earlier_copies(code, leg, graph.arc_types)
        ):
            child = pending[state.pending]
            child.source, child.target, child.arc_type = leg.source, leg.target, leg.arc_type
            child.depth, child.passing = state.depth + 1, False
            state.pending += 1
