"""The matching kernel for all but the hardest cases: depth-first search with backjumping.

It avoids most arrangements of a hub's neighbours by breaking symmetries, by counting a vertex's
edges before entering it, and by jumping back to the level that caused a failure (Prosser's
conflict-directed backjumping).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.prefetch import prefetch
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type
from subdue_dist.isomorphism.plan import CompiledPlan
from subdue_dist.model.adjacency import (
    NEIGHBOUR_MASK,
    TYPE_SHIFT,
    Adjacency,
    first_entry,
    has_entries,
)

UNLIMITED = 1 << 62
FREE, COVERED = -1, -2
DISJOINT = 0
"""In place of a number of instances at each root: one, whose vertices no other may use."""
_EVERY_LEVEL = -1
_STEPS_EARNED = 32
"""What an example's allowance grows by, for each vertex of each instance that is found in it."""

PROGRESS = row_type(
    next_root=np.int64,
    level=np.int64,
    found=np.int64,
    found_at_root=np.int64,
    steps=np.int64,
    # For a search example by example.
    jobs_begun=np.int64,
    jobs_done=np.int64,
    found_earlier=np.int64,  # in the jobs that are done
    steps_earlier=np.int64,
)
JOB = row_type(
    first_root=np.int64,
    end_root=np.int64,
    allowance=np.int64,  # of steps
    count=np.int64,  # of instances
    complete=np.bool_,
)
"""The search in one example."""


class MatchState(NamedTuple):
    """A search in progress: all that is needed to continue it."""

    level_of: Ints
    """For each vertex, the level whose image it is, or FREE or COVERED."""
    image: Ints
    cursor: NDArray[np.int64]
    conflicts: NDArray[np.int64]
    """For each level, the bits of the earlier levels to blame for its failures."""
    progress: Table


def initial_state(level_of: Ints, size: int) -> MatchState:
    cursor, conflicts = np.zeros((2, size), np.int64)
    return MatchState(level_of, np.empty(size, np.int32), cursor, conflicts, np.zeros(1, PROGRESS))


class StatePool:
    """Filling a `level_of` takes time, so that of a finished search serves the next."""

    def __init__(self, vertices: int) -> None:
        self._vertices, self._spare = vertices, list[Ints]()

    def take(self, size: int) -> MatchState:
        level_of = self._spare.pop() if self._spare else np.full(self._vertices, FREE, np.int32)
        return initial_state(level_of, size)

    def give_back(self, finished: MatchState) -> None:
        self._spare.append(finished.level_of)


@kernel
def match_roots(
    adjacency: Adjacency,
    program: CompiledPlan,
    roots: Ints,
    state: MatchState,
    found: Ints,
    per_root: int,
    until: int,
    guesses: Ints,
) -> bool:
    """Continue until the roots run out (True), `found` is full or the steps reach `until`.

    If `found` has no columns, instances are only counted. If `guesses` has rows, roots are
    taken in batches of that many, and what each is likely to need is loaded first.
    """
    progress, batch = state.progress[0], len(guesses) or len(roots)
    while True:
        begun = roots[: progress.next_root + batch]
        if len(guesses):
            _prefetch_guesses(adjacency, program, begun[progress.next_root :], state, guesses)
        ended = _backjump(adjacency, program, begun, state, found, per_root, until)
        if not ended or len(begun) == len(roots):
            return ended


@inner
def _prefetch_guesses(
    adjacency: Adjacency, program: CompiledPlan, roots: Ints, state: MatchState, guesses: Ints
) -> None:
    """Follow each root's first candidates, a level at a time, so that the cache misses overlap."""
    start, entry = adjacency
    for level in range(guesses.shape[1]):
        step = program.steps[level]
        for row in range(len(roots)):
            vertex = roots[row] if level == 0 else -1
            anchor = guesses[row, step.anchor] if level else -1
            if anchor >= 0:
                slot = first_entry(adjacency, anchor, step.half_type << TYPE_SHIFT)
                if slot < start[anchor + 1] and entry[slot] >> TYPE_SHIFT == step.half_type:
                    vertex = entry[slot] & NEIGHBOUR_MASK
            guesses[row, level] = vertex
            prefetch(start, vertex)
            prefetch(state.level_of, vertex)
        for row in range(len(roots)):
            vertex = guesses[row, level]
            if vertex >= 0 and state.level_of[vertex] == FREE:
                prefetch(entry, start[vertex])
                prefetch(entry, start[vertex + 1] - 1)
            else:
                guesses[row, level] = -1


@kernel
def match_examples(
    adjacency: Adjacency,
    program: CompiledPlan,
    roots: Ints,
    state: MatchState,
    found: Ints,
    jobs: Table,
    limit: int,
    until: int,
) -> bool:
    """Like `match_roots`, with up to `limit` instances a job. One that overruns keeps none."""
    progress, earned = state.progress[0], _STEPS_EARNED * len(state.image)
    while progress.jobs_done < len(jobs):
        if progress.steps >= until or progress.found == len(found):
            return False
        job = jobs[progress.jobs_done]
        if progress.jobs_begun == progress.jobs_done:
            progress.jobs_begun += 1
            progress.next_root = job.first_root
            progress.found_earlier, progress.steps_earlier = progress.found, progress.steps
        deadline = progress.steps_earlier + job.allowance
        room = found[: progress.found_earlier + limit]
        pause = min(until, deadline + earned * job.count)
        ended = _backjump(adjacency, program, roots[: job.end_root], state, room, UNLIMITED, pause)
        job.count = progress.found - progress.found_earlier
        job.complete = ended or job.count == limit
        if not job.complete:
            if progress.steps < deadline + earned * job.count:
                continue
            job.count, progress.found = 0, progress.found_earlier
        progress.level = back_to_root(state, progress.level)
        progress.jobs_done += 1
    return True


@inner
def _backjump(
    adjacency: Adjacency,
    program: CompiledPlan,
    roots: Ints,
    state: MatchState,
    found: Ints,
    per_root: int,
    until: int,
) -> bool:
    level_of, image, _, conflicts, _ = state
    progress = state.progress[0]
    level = progress.level
    while progress.steps < until and progress.found < len(found):
        progress.steps += 1
        if level > 0:
            vertex = next_candidate(adjacency, program, state, level)
        elif progress.next_root < len(roots):
            vertex = roots[progress.next_root]
            progress.next_root += 1
            progress.found_at_root = 0
        else:
            progress.level = 0
            return True

        if vertex < 0:
            level = jump_back(state, level)
        elif level_of[vertex] >= 0:
            conflicts[level] |= level_bit(level_of[vertex])
        elif level_of[vertex] == FREE and fits(adjacency, program, state, level, vertex):
            image[level], level_of[vertex] = vertex, level
            level += 1
            if level < len(image):
                open_level(adjacency, program, state, level)
            else:
                level = _record(state, progress, found, per_root)
    progress.level = level
    return False


@inner
def level_bit(level: int) -> int:
    """Deep levels share one bit, which only makes their jumps shorter."""
    return 1 << min(int(level), 62)


@inner
def open_level(adjacency: Adjacency, program: CompiledPlan, state: MatchState, level: int) -> None:
    step = program.steps[level]
    lowest = step.half_type << TYPE_SHIFT
    state.conflicts[level] = level_bit(step.anchor)
    if step.follows >= 0:
        lowest += state.image[step.follows] + 1
        state.conflicts[level] |= level_bit(step.follows)
    state.cursor[level] = first_entry(adjacency, state.image[step.anchor], lowest)


@inner
def next_candidate(
    adjacency: Adjacency, program: CompiledPlan, state: MatchState, level: int
) -> int:
    step = program.steps[level]
    slot, end = state.cursor[level], adjacency.start[state.image[step.anchor] + 1]
    if slot == end or adjacency.entry[slot] >> TYPE_SHIFT != step.half_type:
        return -1
    entry = adjacency.entry[slot]
    while slot < end and adjacency.entry[slot] == entry:
        slot += 1
    state.cursor[level] = slot
    return entry & NEIGHBOUR_MASK


@inner
def fits(
    adjacency: Adjacency, program: CompiledPlan, state: MatchState, level: int, vertex: int
) -> bool:
    step, end = program.steps[level], adjacency.start[vertex + 1]
    for index in range(step.needs, step.links):
        need = program.checks[index]
        missing = need.count
        slot = first_entry(adjacency, vertex, need.half_type << TYPE_SHIFT)
        while missing and slot < end and adjacency.entry[slot] >> TYPE_SHIFT == need.half_type:
            missing -= state.level_of[adjacency.entry[slot] & NEIGHBOUR_MASK] != COVERED
            slot += 1
            state.progress[0].steps += 1
        if missing:
            return False
    for index in range(step.links, step.end):
        link = program.checks[index]
        wanted = link.half_type << TYPE_SHIFT | state.image[link.level]
        if not has_entries(adjacency, vertex, wanted, link.count):
            state.conflicts[level] |= level_bit(link.level)
            return False
    return True


@inner
def jump_back(state: MatchState, level: int) -> int:
    blamed = state.conflicts[level]
    while True:
        level -= 1
        state.level_of[state.image[level]] = FREE
        if blamed & level_bit(level):
            state.conflicts[level] |= blamed
            return level


@inner
def back_to_root(state: MatchState, level: int) -> int:
    """Free the placed vertices, and return the root's level."""
    for placed in range(level):
        state.level_of[state.image[placed]] = FREE
    return 0


@inner
def _record(state: MatchState, progress: Row, found: Ints, per_root: int) -> int:
    """Keep the instance just completed, and return the level at which to go on."""
    level_of, image, _, conflicts, _ = state
    for level in range(found.shape[1]):
        found[progress.found, level] = image[level]
    progress.found += 1
    progress.found_at_root += 1
    if progress.found_at_root < per_root:
        last = len(image) - 1
        level_of[image[last]], conflicts[last] = FREE, _EVERY_LEVEL
        return last
    for vertex in image:
        level_of[vertex] = COVERED if per_root == DISJOINT else FREE
    return 0
