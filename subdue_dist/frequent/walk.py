"""The depth-first walk over minimum DFS codes, after Yan and Han's gSpan.

Each pattern is visited once, through its least code, in phases: choose a pending step, project
the parent's embeddings along it, tally the extensions, then report the pattern and queue its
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
from subdue_dist.frequent.arcs import Adjacency
from subdue_dist.frequent.canonical import size_if_minimal
from subdue_dist.frequent.code import (
    KIND,
    SOURCE,
    TARGET,
    Code,
    adds_an_edge,
    may_follow,
    precedence,
)
from subdue_dist.frequent.embeddings import Embeddings, begin_level, project
from subdue_dist.frequent.extensions import Stock, Tally, begin_tally, count_extensions
from subdue_dist.frequent.records import Records, append_record
from subdue_dist.frequent.state import (
    CHOOSE,
    CLOSED,
    CONFIRM,
    FINISH,
    FREQUENT,
    GROW,
    JUDGE,
    LOCATE,
    PROJECT,
    TALLY,
)

_NO_CUTOFF = 1 << 62

PENDING = row_type(
    source=np.int32, target=np.int32, kind=np.int32, depth=np.int32, passing=np.bool_
)


class Walk(NamedTuple):
    state: Table
    pending: Table
    """The steps still to take, each after the first `depth - 1` steps of the code."""
    adjacency: Adjacency
    stock: Stock
    code: Code
    trace: Table
    embeddings: Embeddings
    tally: Tally
    records: Records


@kernel
def advance(walk: Walk, stop: int) -> None:
    """Go on until the work reaches `stop`, the records fill, the task ends or help is needed."""
    state = walk.state[0]
    while state.work < stop:
        if state.phase == CHOOSE:
            if state.pending == 0 or state.written > walk.records.limit:
                return
            _choose(walk, state)
        elif state.phase == PROJECT:
            _project(walk, state, stop)
        elif state.phase == TALLY:
            _tally(walk, state, stop)
        elif state.phase == FINISH:
            _finish(walk, state)
        else:
            return


@inner
def _choose(walk: Walk, state: Row) -> None:
    state.pending -= 1
    step, steps = walk.pending[state.pending], walk.code.steps
    last = step.depth - 1
    steps[last, SOURCE], steps[last, TARGET], steps[last, KIND] = (
        step.source,
        step.target,
        step.kind,
    )
    state.depth, state.passing = step.depth, step.passing
    state.vertices = size_if_minimal(walk.code, state.depth, walk.adjacency.kinds, walk.trace)
    state.work += state.depth * (8 + state.depth // 2)
    if state.vertices > 0:
        begin_level(walk.embeddings.levels, state)
        state.phase = PROJECT


@inner
def _project(walk: Walk, state: Row, stop: int) -> None:
    if not project(walk.adjacency, walk.embeddings, walk.pending[state.pending], state, stop):
        return
    level = walk.embeddings.levels[state.depth]
    if level.end_group - level.first_group < state.min_support:
        state.phase = CHOOSE
    elif state.doubtful:
        state.phase = CONFIRM
    elif state.passing:
        state.phase = CHOOSE
    else:
        begin_tally(walk.tally, walk.code.vertices, level, state)
        state.phase = TALLY


@inner
def _tally(walk: Walk, state: Row, stop: int) -> None:
    level = walk.embeddings.levels[state.depth]
    needed = state.keep != FREQUENT or state.depth < state.max_edges
    while needed and state.cursor < level.end_group:
        if state.work >= stop:
            return
        count_extensions(walk.adjacency, walk.code, walk.embeddings, walk.tally, state, walk.stock)
    if state.extensions >= min(len(walk.tally.used), len(walk.pending) - state.pending):
        state.phase = GROW
        return
    state.wanted, state.cutoff = state.vertices >= state.min_vertices, _NO_CUTOFF
    has_rivals = state.keep != FREQUENT and _weigh_extensions(walk, state)
    if state.wanted and has_rivals:
        state.phase = JUDGE
    else:
        state.phase = LOCATE if state.wanted and state.locate else FINISH


@inner
def _weigh_extensions(walk: Walk, state: Row) -> bool:
    """See whether an extension displaces the pattern. True if one might, for all we know."""
    level, kinds = walk.embeddings.levels[state.depth], walk.adjacency.kinds
    needed = level.end_group - level.first_group if state.keep == CLOSED else state.min_support
    has_rivals = False
    for at in range(state.extensions):
        extension = walk.tally.slots[walk.tally.used[at]]
        if extension.possible < needed or not adds_an_edge(
            walk.code, state.vertices, extension, kinds
        ):
            continue
        state.wanted &= extension.proven < needed
        extension.rival = has_rivals = True
        if extension.sure_rows == state.rows and not state.sampled:
            # A child that comes later in the order rules this step out for good.
            follows = may_follow(walk.code, state.depth, state.vertices, extension, kinds)
            state.cutoff = min(
                state.cutoff, precedence(extension, state.vertices) if follows else NONE
            )
    return has_rivals


@inner
def _finish(walk: Walk, state: Row) -> None:
    state.phase = CHOOSE
    if state.wanted:
        append_record(walk.records, walk.code.steps, walk.embeddings, state)
    if state.depth == state.max_edges:
        return
    kinds = walk.adjacency.kinds
    for at in range(state.extensions):
        extension = walk.tally.slots[walk.tally.used[at]]
        if (
            extension.possible >= state.min_support
            and precedence(extension, state.vertices) <= state.cutoff
            and extension.target < state.max_vertices
            and may_follow(walk.code, state.depth, state.vertices, extension, kinds)
            and adds_an_edge(walk.code, state.vertices, extension, kinds)
        ):
            child = walk.pending[state.pending]
            child.source, child.target = extension.source, extension.target
            child.kind, child.depth, child.passing = extension.kind, state.depth + 1, False
            state.pending += 1
