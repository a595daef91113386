"""The depth-first traversal over minimum DFS codes, after Yan and Han's gSpan.

Each pattern is visited once, through its least code, in phases: choose a pending step, project
the parent's embeddings along it, count the extensions, then report the pattern and queue its
children. Only that last phase has any effect, so a visit can be dropped and done again elsewhere.

For closed and maximal patterns, a whole branch is cut when every embedding has an edge that no
code below may add, and that is sure to stay the same extension of all of them: an edge between
two of the pattern's vertices, or a bridge of the graph. Other edges will not do, because a larger
pattern may reach their far end by another route in some examples only; that is where CloseGraph's
early termination fails.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import NONE, Row, Table, row_type
from subdue_dist.frequent.arcs import ArcGraph
from subdue_dist.frequent.code import (
    SOURCE,
    TARGET,
    TYPE,
    Code,
    adds_an_edge,
    may_follow,
    precedence,
)
from subdue_dist.frequent.embeddings import EmbeddingLists, begin_level, project
from subdue_dist.frequent.extensions import (
    ExampleTypes,
    ExtensionTable,
    begin_counting,
    count_extensions,
)
from subdue_dist.frequent.minimality import size_if_minimal
from subdue_dist.frequent.records import Records, append_record
from subdue_dist.frequent.state import (
    CHOOSE,
    CLOSED,
    CONFIRM,
    COUNT,
    DISPLACE,
    FINISH,
    FREQUENT,
    GROW,
    LOCATE,
    PROJECT,
)

_NO_CUTOFF = 1 << 62

PENDING = row_type(
    source=np.int32, target=np.int32, arc_type=np.int32, depth=np.int32, passing=np.bool_
)


class Traversal(NamedTuple):
    state: Table
    pending: Table
    """The steps still to take, each after the first `depth - 1` steps of the code."""
    graph: ArcGraph
    example_types: ExampleTypes
    code: Code
    trace: Table
    embeddings: EmbeddingLists
    extensions: ExtensionTable
    records: Records


@kernel
def advance(traversal: Traversal, stop: int) -> None:
    """Go on until the work reaches `stop`, the records fill, the task ends or help is needed."""
    state = traversal.state[0]
    while state.work < stop:
        if state.phase == CHOOSE:
            if state.pending == 0 or state.written > traversal.records.limit:
                return
            _choose(traversal, state)
        elif state.phase == PROJECT:
            _project(traversal, state, stop)
        elif state.phase == COUNT:
            _count(traversal, state, stop)
        elif state.phase == FINISH:
            _finish(traversal, state)
        else:
            return


@inner
def _choose(traversal: Traversal, state: Row) -> None:
    state.pending -= 1
    step, steps = traversal.pending[state.pending], traversal.code.steps
    last = step.depth - 1
    steps[last, SOURCE], steps[last, TARGET], steps[last, TYPE] = (
        step.source,
        step.target,
        step.arc_type,
    )
    state.depth, state.passing = step.depth, step.passing
    state.vertices = size_if_minimal(
        traversal.code, state.depth, traversal.graph.arc_types, traversal.trace
    )
    state.work += state.depth * (8 + state.depth // 2)
    if state.vertices > 0:
        begin_level(traversal.embeddings.levels, state)
        state.phase = PROJECT


@inner
def _project(traversal: Traversal, state: Row, stop: int) -> None:
    if not project(
        traversal.graph, traversal.embeddings, traversal.pending[state.pending], state, stop
    ):
        return
    level = traversal.embeddings.levels[state.depth]
    if level.end_group - level.first_group < state.min_support:
        state.phase = CHOOSE
    elif state.doubtful:
        state.phase = CONFIRM
    elif state.passing:
        state.phase = CHOOSE
    else:
        begin_counting(traversal.extensions, traversal.code.vertices, level, state)
        state.phase = COUNT


@inner
def _count(traversal: Traversal, state: Row, stop: int) -> None:
    level = traversal.embeddings.levels[state.depth]
    needed = state.keep != FREQUENT or state.depth < state.max_edges
    while needed and state.cursor < level.end_group:
        if state.work >= stop:
            return
        count_extensions(
            traversal.graph,
            traversal.code,
            traversal.embeddings,
            traversal.extensions,
            state,
            traversal.example_types,
        )
    if state.extensions >= min(
        len(traversal.extensions.used), len(traversal.pending) - state.pending
    ):
        state.phase = GROW
        return
    state.wanted, state.cutoff = state.vertices >= state.min_vertices, _NO_CUTOFF
    has_rivals = state.keep != FREQUENT and _weigh_extensions(traversal, state)
    if state.wanted and has_rivals:
        state.phase = DISPLACE
    else:
        state.phase = LOCATE if state.wanted and state.locate else FINISH


@inner
def _weigh_extensions(traversal: Traversal, state: Row) -> bool:
    """See whether an extension displaces the pattern. True if one might, for all we know."""
    level, arc_types = traversal.embeddings.levels[state.depth], traversal.graph.arc_types
    needed = level.end_group - level.first_group if state.keep == CLOSED else state.min_support
    has_rivals = False
    for at in range(state.extensions):
        extension = traversal.extensions.slots[traversal.extensions.used[at]]
        if extension.possible < needed or not adds_an_edge(
            traversal.code, state.vertices, extension, arc_types
        ):
            continue
        state.wanted &= extension.proven < needed
        extension.rival = has_rivals = True
        if extension.sure_rows == state.rows and not state.sampled:
            # A child that comes later in the order rules this step out for good.
            follows = may_follow(traversal.code, state.depth, state.vertices, extension, arc_types)
            state.cutoff = min(
                state.cutoff, precedence(extension, state.vertices) if follows else NONE
            )
    return has_rivals


@inner
def _finish(traversal: Traversal, state: Row) -> None:
    state.phase = CHOOSE
    if state.wanted:
        append_record(traversal.records, traversal.code.steps, traversal.embeddings, state)
    if state.depth == state.max_edges:
        return
    arc_types = traversal.graph.arc_types
    for at in range(state.extensions):
        extension = traversal.extensions.slots[traversal.extensions.used[at]]
        if (
            extension.possible >= state.min_support
            and precedence(extension, state.vertices) <= state.cutoff
            and extension.target < state.max_vertices
            and may_follow(traversal.code, state.depth, state.vertices, extension, arc_types)
            and adds_an_edge(traversal.code, state.vertices, extension, arc_types)
        ):
            child = traversal.pending[state.pending]
            child.source, child.target = extension.source, extension.target
            child.arc_type, child.depth, child.passing = extension.arc_type, state.depth + 1, False
            state.pending += 1
