"""The kernel that finds inexact instances: branch and bound outward from each root.

Each level takes an *arc*, a bundle of the pattern from a mapped vertex to an unmapped one, and
either maps that vertex to a neighbour of the first one's image, or cuts the bundle. What is never
reached is removed, so an instance is always connected. A vertex is entered only if the edits so
far, and those that its neighbours in the graph make certain, are within the budget.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.record_arrays import Table, row_type
from subdue_dist.isomorphism.inexact.bundles import (
    BUNDLE_SHIFT,
    CODE_MASK,
    UNPAIRED,
    Numbers,
    Pairing,
    bundle_between,
    pair_edges,
)
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, first_entry
from subdue_dist.model.embeddings import ABSENT

ARC = row_type(
    tail=np.int64,
    key=np.int64,
    head=np.int64,
    first=np.int64,
    end=np.int64,
    low_key=np.int64,
    high_key=np.int64,
    reverse=np.int64,
)
"""Its edges are the pattern's entries `first` to `end`. The first of them has `key` if it and the
head are as in the pattern, and a key from `low_key` up to `high_key` if only the edge is."""

FRAME = row_type(
    vertex=np.int64,
    arc=np.int64,
    cursor=np.int64,
    end=np.int64,
    is_wide=np.int64,  # an edit is affordable, so any neighbour is a candidate
    cost=np.int64,
    removed=np.int64,
)
"""A level. `cost` and `removed` are the least that the levels before it lead to."""

PROGRESS = row_type(
    next_root=np.int64,
    level=np.int64,
    found=np.int64,
    steps=np.int64,
    root_deadline=np.int64,
    abandoned=np.int64,  # roots that ran out of steps
)
_OPEN, _CUT, _ANCHOR = range(3)
_SHARE_OF_SPARE = 16


class HostGraph(NamedTuple):
    """The graph. A *key* stands for an edge's code and the label at its far end, in that order."""

    by_key: Adjacency
    bundles: Adjacency
    key_code: Numbers
    label: NDArray[np.int32]


class PatternArcs(NamedTuple):
    arcs: Table
    """Sorted by tail and key."""
    arc_start: Numbers
    entry: Numbers
    label: Numbers
    is_leaf: NDArray[np.bool_]


class Attempt(NamedTuple):
    roots: NDArray[np.int32]
    edited: NDArray[np.bool_]
    """The pattern's vertices that must be relabelled or removed. Their cost is paid up front."""
    budget: Numbers
    """The most edits, by how many vertices and edges they remove."""
    steps_per_root: int
    """The steps that any root may take."""
    spare_until: int
    """Until this many steps in all, a root may take a share of what is left of them."""


class NearState(NamedTuple):
    """A search in progress."""

    taken: NDArray[np.bool_]
    covered: NDArray[np.bool_]
    """The vertices of the instances so far. Unless those may overlap, it is `taken` itself."""
    image: Numbers
    arc_state: Numbers
    frames: Table
    progress: Table
    pairing: Pairing


class NearProblem(NamedTuple):
    host: HostGraph
    shape: PatternArcs
    attempt: Attempt
    state: NearState


@kernel
def find_near(problem: NearProblem, found: NDArray[np.int32], until: int) -> bool:
    """Continue until the roots run out (True), `found` is full or the steps reach `until`.

    A row of `found` has each vertex's image, then the code that each entry's edge has there.
    """
    attempt, state = problem.attempt, problem.state
    progress = state.progress[0]
    while progress.steps < until and progress.found < len(found):
        progress.steps += 1
        level = progress.level
        _retract(problem, level)
        if level == 0:
            if progress.next_root == len(attempt.roots):
                return True
            candidate = int(attempt.roots[progress.next_root])
            progress.next_root += 1
            if state.covered[candidate]:
                continue
            spare = (attempt.spare_until - progress.steps) // _SHARE_OF_SPARE
            progress.root_deadline = progress.steps + max(attempt.steps_per_root, spare)
        elif progress.steps > progress.root_deadline:
            progress.abandoned += level == 1
            progress.level -= 1
            continue
        elif state.frames[level].cursor > state.frames[level].end:
            progress.level -= 1
            continue
        else:
            candidate = _next_candidate(problem, level)
        if _decide(problem, level, candidate):
            if _open_level(problem, level + 1):
                progress.level += 1
            elif _describe(problem, found[progress.found]):
                _keep(state)
    return False


@inlined
def _retract(problem: NearProblem, level: int) -> None:
    state, frame = problem.state, problem.state.frames[level]
    if state.image[frame.vertex] != ABSENT:
        state.taken[state.image[frame.vertex]] = False
        state.image[frame.vertex] = ABSENT
    if level:
        state.arc_state[frame.arc] = _OPEN
        state.arc_state[problem.shape.arcs[frame.arc].reverse] = _OPEN


@inner
def _keep(state: NearState) -> None:
    """Start afresh, and leave the instance's vertices covered."""
    for vertex in range(len(state.image)):
        if state.image[vertex] != ABSENT:
            state.taken[state.image[vertex]] = False
            state.covered[state.image[vertex]] = True
        state.image[vertex] = ABSENT
    for arc in range(len(state.arc_state)):
        state.arc_state[arc] = _OPEN
    state.progress[0].level = 0
    state.progress[0].found += 1


@inlined
def _open_level(problem: NearProblem, level: int) -> bool:
    """Close cycles first, leave leaves for last, and go round hubs. False if no arc is open."""
    host, shape, attempt, state = problem
    frame, best = state.frames[level], -1
    for vertex in range(len(state.image)):
        if state.image[vertex] != ABSENT:
            continue
        priority, degree, chosen = 1 - shape.is_leaf[vertex], NEIGHBOUR_MASK, -1
        for index in range(shape.arc_start[vertex], shape.arc_start[vertex + 1]):
            near = state.image[shape.arcs[index].head]
            if near != ABSENT:
                priority += 2
                its_degree = host.by_key.start[near + 1] - host.by_key.start[near]
                if state.arc_state[index] == _OPEN and its_degree < degree:
                    degree, chosen = its_degree, shape.arcs[index].reverse
        if chosen >= 0 and (priority << TYPE_SHIFT) - degree > best:
            best, frame.vertex, frame.arc = (priority << TYPE_SHIFT) - degree, vertex, chosen
    state.progress[0].steps += len(shape.arcs) // 4
    if best < 0:
        return False
    arc = shape.arcs[frame.arc]
    low, high = arc.key, arc.key + 1
    frame.is_wide = frame.cost < attempt.budget[frame.removed]
    if frame.is_wide:
        low, high = 0, len(host.key_code)
    elif attempt.edited[arc.head]:
        low, high = arc.low_key, arc.high_key
    frame.cursor = first_entry(host.by_key, state.image[arc.tail], low << TYPE_SHIFT)
    frame.end = first_entry(host.by_key, state.image[arc.tail], high << TYPE_SHIFT)
    return True


@inlined
def _next_candidate(problem: NearProblem, level: int) -> int:
    """Each free neighbour once, and last ABSENT, which cuts the arc."""
    host, shape, _, state = problem
    frame, entries = state.frames[level], host.by_key.entry
    near = state.image[shape.arcs[frame.arc].tail]
    while frame.cursor < frame.end:
        slot = frame.cursor
        frame.cursor += 1
        state.progress[0].steps += 1
        far = entries[slot] & NEIGHBOUR_MASK
        if state.taken[far] or (slot + 1 < frame.end and entries[slot + 1] == entries[slot]):
            continue
        if not frame.is_wide:
            return far
        first = host.bundles.entry[first_entry(host.bundles, near, far << BUNDLE_SHIFT)]
        if host.key_code[entries[slot] >> TYPE_SHIFT] == first & CODE_MASK:
            return far
    frame.cursor += 1
    return ABSENT


@inlined
def _decide(problem: NearProblem, level: int, candidate: int) -> bool:
    """Map the level's vertex to the candidate, or cut its arc. False if that cannot succeed."""
    host, shape, attempt, state = problem
    frame, after = state.frames[level], state.frames[level + 1]
    vertex, cost, removed = frame.vertex, frame.cost, frame.removed
    if level:
        outcome = _CUT if candidate == ABSENT else _ANCHOR
        state.arc_state[frame.arc] = state.arc_state[shape.arcs[frame.arc].reverse] = outcome
    if candidate == ABSENT:
        edges = shape.arcs[frame.arc].end - shape.arcs[frame.arc].first
        cost += edges + (shape.is_leaf[vertex] and not attempt.edited[vertex])
        removed += edges + shape.is_leaf[vertex]
    else:
        is_same = host.label[candidate] == shape.label[vertex]
        if state.taken[candidate] or (is_same and attempt.edited[vertex]):
            return False
        cost += not (is_same or attempt.edited[vertex])
        state.image[vertex], state.taken[candidate] = candidate, True
        for index in range(shape.arc_start[vertex], shape.arc_start[vertex + 1]):
            if state.image[shape.arcs[index].head] != ABSENT and state.arc_state[index] != _CUT:
                edits, lost, _ = _pair(problem, index)
                cost, removed = cost + edits, removed + lost
    after.cost, after.removed = cost, removed
    if cost > attempt.budget[removed]:
        return False
    if candidate != ABSENT and not _can_go_on(problem, vertex, level):
        return False
    return level == 0 or _can_go_on(problem, shape.arcs[frame.arc].tail, level)


@inlined
def _pair(problem: NearProblem, index: int) -> tuple[int, int, int]:
    """The edits of an arc whose ends are mapped, how many remove an edge, and its first slot.

    The slot is that of the graph's bundle, whose other edges stay outside the instance, at no cost.
    """
    host, shape, _, state = problem
    arc = shape.arcs[index]
    ours = shape.entry[arc.first : arc.end]
    low, high = bundle_between(host.bundles, state.image[arc.tail], state.image[arc.head])
    same, near = pair_edges(ours, host.bundles.entry[low:high], state.pairing)
    state.progress[0].steps += len(ours) + high - low
    if same + near == 0 and state.arc_state[index] == _ANCHOR:
        # To hold the instance together, an edge changes both its label and its way.
        state.pairing.partner[0] = 0
        return len(ours) + 1, len(ours) - 1, low
    return len(ours) - same, len(ours) - same - near, low


@inlined
def _can_go_on(problem: NearProblem, vertex: int, level: int) -> bool:
    """An open arc costs an edit if no free neighbour has its key, and is cut if none is left."""
    host, shape, attempt, state = problem
    near, entries = state.image[vertex], host.by_key.entry
    slot, end = 0, host.by_key.start[near + 1]
    key, unlike, unmatched, inner_arcs = -1, 0, 0, 0
    for index in range(shape.arc_start[vertex], shape.arc_start[vertex + 1]):
        arc = shape.arcs[index]
        if state.image[arc.head] != ABSENT or state.arc_state[index] != _OPEN:
            continue
        unmatched += 1
        inner_arcs += attempt.edited[arc.head] or not shape.is_leaf[arc.head]
        if attempt.edited[arc.head]:
            continue
        if arc.key != key:
            key, slot = arc.key, first_entry(host.by_key, near, arc.key << TYPE_SHIFT)
        unlike += 1
        while slot < end and entries[slot] >> TYPE_SHIFT == key:
            slot += 1
            state.progress[0].steps += 1
            if not state.taken[entries[slot - 1] & NEIGHBOUR_MASK]:
                unlike -= 1
                break
    slot = host.by_key.start[near]
    while unmatched and slot < end:
        unmatched -= not state.taken[entries[slot] & NEIGHBOUR_MASK]
        slot += 1
        state.progress[0].steps += 1
    lost_leaves, after = max(unmatched - inner_arcs, 0), state.frames[level + 1]
    cost = after.cost + max(unlike, unmatched) + lost_leaves
    return cost <= attempt.budget[after.removed + unmatched + lost_leaves]


@inner
def _describe(problem: NearProblem, row: NDArray[np.int32]) -> bool:
    """Write the instance down, and say whether it is within the budget."""
    host, shape, attempt, state = problem
    size, cost, removed = len(state.image), 0, 0
    for vertex in range(size):
        image = row[vertex] = state.image[vertex]
        removed += image == ABSENT
        cost += image == ABSENT or host.label[image] != shape.label[vertex]
    for index in range(len(shape.arcs)):
        arc = shape.arcs[index]
        for slot in range(arc.first, arc.end):
            row[size + slot] = ABSENT
        if arc.tail > arc.head:
            continue
        edits = lost = arc.end - arc.first
        if state.arc_state[index] != _CUT and min(row[arc.tail], row[arc.head]) != ABSENT:
            edits, lost, low = _pair(problem, index)
            for slot in range(arc.first, arc.end):
                partner = state.pairing.partner[slot - arc.first]
                if partner != UNPAIRED:
                    row[size + slot] = host.bundles.entry[low + partner] & CODE_MASK
        cost, removed = cost + edits, removed + lost
    state.progress[0].steps += len(row)
    return cost <= attempt.budget[removed]
