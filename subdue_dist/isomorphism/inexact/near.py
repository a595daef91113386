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
from subdue_dist.common.jit.record_arrays import row_type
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
    is_wide=np.int64,
    cost=np.int64,
    removed=np.int64,
)
"""A level. `cost` and `removed` are the least that the levels before it lead to."""

NEXT_ROOT, LEVEL, FOUND, STEPS, ROOT_DEADLINE, ABANDONED = range(6)
_OPEN, _CUT, _ANCHOR = range(3)
_SHARE_OF_SPARE = 16


class Host(NamedTuple):
    """The graph. A *key* stands for an edge's code and the label at its far end, in that order."""

    by_key: Adjacency
    bundles: Adjacency
    key_code: Numbers
    label: NDArray[np.int32]


class Shape(NamedTuple):
    """The pattern."""

    arcs: NDArray[np.void]
    """Sorted by tail and key."""
    arc_start: Numbers
    entry: Numbers
    label: Numbers
    is_leaf: NDArray[np.bool_]


class Attempt(NamedTuple):
    roots: NDArray[np.int32]
    spoiled: NDArray[np.bool_]
    """The pattern's vertices that must be relabelled or removed. Their cost is paid up front."""
    budget: Numbers
    """The most edits, by how many vertices and edges they remove."""
    patience: int
    """The steps that any root may take."""
    spare_until: int
    """Until this many steps in all, a root may take a share of what is left of them."""


class Walk(NamedTuple):
    """A search in progress."""

    taken: NDArray[np.bool_]
    image: Numbers
    arc_state: Numbers
    frames: NDArray[np.void]
    counters: Numbers
    pairing: Pairing


class Quest(NamedTuple):
    host: Host
    shape: Shape
    attempt: Attempt
    walk: Walk


@kernel
def seek(quest: Quest, found: NDArray[np.int32], until: int) -> bool:
    """Continue until the roots run out (True), `found` is full or the steps reach `until`.

    A row of `found` has each vertex's image, then the code that each entry's edge has there.
    """
    attempt, walk = quest.attempt, quest.walk
    counters = walk.counters
    while counters[STEPS] < until and counters[FOUND] < len(found):
        counters[STEPS] += 1
        level = counters[LEVEL]
        _retract(quest, level)
        if level == 0:
            if counters[NEXT_ROOT] == len(attempt.roots):
                return True
            candidate = int(attempt.roots[counters[NEXT_ROOT]])
            counters[NEXT_ROOT] += 1
            spare = (attempt.spare_until - counters[STEPS]) // _SHARE_OF_SPARE
            counters[ROOT_DEADLINE] = counters[STEPS] + max(attempt.patience, spare)
        elif counters[STEPS] > counters[ROOT_DEADLINE]:
            counters[ABANDONED] += level == 1
            counters[LEVEL] -= 1
            continue
        elif walk.frames[level]["cursor"] > walk.frames[level]["end"]:
            counters[LEVEL] -= 1
            continue
        else:
            candidate = _next_candidate(quest, level)
        if _decide(quest, level, candidate):
            if _open_level(quest, level + 1):
                counters[LEVEL] += 1
            elif _describe(quest, found[counters[FOUND]]):
                _keep(walk)
    return False


@inlined
def _retract(quest: Quest, level: int) -> None:
    walk, frame = quest.walk, quest.walk.frames[level]
    if walk.image[frame["vertex"]] != ABSENT:
        walk.taken[walk.image[frame["vertex"]]] = False
        walk.image[frame["vertex"]] = ABSENT
    if level:
        walk.arc_state[frame["arc"]] = _OPEN
        walk.arc_state[quest.shape.arcs[frame["arc"]]["reverse"]] = _OPEN


@inner
def _keep(walk: Walk) -> None:
    """Start afresh, and leave the instance's vertices taken."""
    for vertex in range(len(walk.image)):
        walk.image[vertex] = ABSENT
    for arc in range(len(walk.arc_state)):
        walk.arc_state[arc] = _OPEN
    walk.counters[LEVEL] = 0
    walk.counters[FOUND] += 1


@inlined
def _open_level(quest: Quest, level: int) -> bool:
    """Close cycles first, leave leaves for last, and go round hubs. False if no arc is open."""
    host, shape, attempt, walk = quest
    frame, best = walk.frames[level], -1
    for vertex in range(len(walk.image)):
        if walk.image[vertex] != ABSENT:
            continue
        urgency, degree, chosen = 1 - shape.is_leaf[vertex], NEIGHBOUR_MASK, -1
        for index in range(shape.arc_start[vertex], shape.arc_start[vertex + 1]):
            near = walk.image[shape.arcs[index]["head"]]
            if near != ABSENT:
                urgency += 2
                its_degree = host.by_key.start[near + 1] - host.by_key.start[near]
                if walk.arc_state[index] == _OPEN and its_degree < degree:
                    degree, chosen = its_degree, shape.arcs[index]["reverse"]
        if chosen >= 0 and (urgency << TYPE_SHIFT) - degree > best:
            best, frame["vertex"], frame["arc"] = (urgency << TYPE_SHIFT) - degree, vertex, chosen
    walk.counters[STEPS] += len(shape.arcs) // 4
    if best < 0:
        return False
    arc = shape.arcs[frame["arc"]]
    low, high = arc["key"], arc["key"] + 1
    frame["is_wide"] = frame["cost"] < attempt.budget[frame["removed"]]
    if frame["is_wide"]:
        low, high = 0, len(host.key_code)
    elif attempt.spoiled[arc["head"]]:
        low, high = arc["low_key"], arc["high_key"]
    frame["cursor"] = first_entry(host.by_key, walk.image[arc["tail"]], low << TYPE_SHIFT)
    frame["end"] = first_entry(host.by_key, walk.image[arc["tail"]], high << TYPE_SHIFT)
    return True


@inlined
def _next_candidate(quest: Quest, level: int) -> int:
    """Each free neighbour once, and last ABSENT, which cuts the arc."""
    host, shape, _, walk = quest
    frame, entries = walk.frames[level], host.by_key.entry
    near = walk.image[shape.arcs[frame["arc"]]["tail"]]
    while frame["cursor"] < frame["end"]:
        slot = frame["cursor"]
        frame["cursor"] += 1
        walk.counters[STEPS] += 1
        far = entries[slot] & NEIGHBOUR_MASK
        if walk.taken[far] or (slot + 1 < frame["end"] and entries[slot + 1] == entries[slot]):
            continue
        if not frame["is_wide"]:
            return far
        first = host.bundles.entry[first_entry(host.bundles, near, far << BUNDLE_SHIFT)]
        if host.key_code[entries[slot] >> TYPE_SHIFT] == first & CODE_MASK:
            return far
    frame["cursor"] += 1
    return ABSENT


@inlined
def _decide(quest: Quest, level: int, candidate: int) -> bool:
    """Map the level's vertex to the candidate, or cut its arc. False if that cannot succeed."""
    host, shape, attempt, walk = quest
    frame, after = walk.frames[level], walk.frames[level + 1]
    vertex, cost, removed = frame["vertex"], frame["cost"], frame["removed"]
    if level:
        state = _CUT if candidate == ABSENT else _ANCHOR
        walk.arc_state[frame["arc"]] = walk.arc_state[shape.arcs[frame["arc"]]["reverse"]] = state
    if candidate == ABSENT:
        edges = shape.arcs[frame["arc"]]["end"] - shape.arcs[frame["arc"]]["first"]
        cost += edges + (shape.is_leaf[vertex] and not attempt.spoiled[vertex])
        removed += edges + shape.is_leaf[vertex]
    else:
        is_same = host.label[candidate] == shape.label[vertex]
        if walk.taken[candidate] or (is_same and attempt.spoiled[vertex]):
            return False
        cost += not (is_same or attempt.spoiled[vertex])
        walk.image[vertex], walk.taken[candidate] = candidate, True
        for index in range(shape.arc_start[vertex], shape.arc_start[vertex + 1]):
            if walk.image[shape.arcs[index]["head"]] != ABSENT and walk.arc_state[index] != _CUT:
                edits, lost, _ = _pair(quest, index)
                cost, removed = cost + edits, removed + lost
    after["cost"], after["removed"] = cost, removed
    if cost > attempt.budget[removed]:
        return False
    if candidate != ABSENT and not _can_go_on(quest, vertex, level):
        return False
    return level == 0 or _can_go_on(quest, shape.arcs[frame["arc"]]["tail"], level)


@inlined
def _pair(quest: Quest, index: int) -> tuple[int, int, int]:
    """The edits of an arc whose ends are mapped, how many remove an edge, and its first slot.

    The slot is that of the graph's bundle, whose other edges stay outside the instance, at no cost.
    """
    host, shape, _, walk = quest
    arc = shape.arcs[index]
    ours = shape.entry[arc["first"] : arc["end"]]
    low, high = bundle_between(host.bundles, walk.image[arc["tail"]], walk.image[arc["head"]])
    same, near = pair_edges(ours, host.bundles.entry[low:high], walk.pairing)
    walk.counters[STEPS] += len(ours) + high - low
    if same + near == 0 and walk.arc_state[index] == _ANCHOR:
        # To hold the instance together, an edge changes both its label and its way.
        walk.pairing.partner[0] = 0
        return len(ours) + 1, len(ours) - 1, low
    return len(ours) - same, len(ours) - same - near, low


@inlined
def _can_go_on(quest: Quest, vertex: int, level: int) -> bool:
    """An open arc costs an edit if no free neighbour has its key, and is cut if none is left."""
    host, shape, attempt, walk = quest
    near, entries = walk.image[vertex], host.by_key.entry
    slot, end = 0, host.by_key.start[near + 1]
    key, unlike, unmatched, inner_arcs = -1, 0, 0, 0
    for index in range(shape.arc_start[vertex], shape.arc_start[vertex + 1]):
        arc = shape.arcs[index]
        if walk.image[arc["head"]] != ABSENT or walk.arc_state[index] != _OPEN:
            continue
        unmatched += 1
        inner_arcs += attempt.spoiled[arc["head"]] or not shape.is_leaf[arc["head"]]
        if attempt.spoiled[arc["head"]]:
            continue
        if arc["key"] != key:
            key, slot = arc["key"], first_entry(host.by_key, near, arc["key"] << TYPE_SHIFT)
        unlike += 1
        while slot < end and entries[slot] >> TYPE_SHIFT == key:
            slot += 1
            walk.counters[STEPS] += 1
            if not walk.taken[entries[slot - 1] & NEIGHBOUR_MASK]:
                unlike -= 1
                break
    slot = host.by_key.start[near]
    while unmatched and slot < end:
        unmatched -= not walk.taken[entries[slot] & NEIGHBOUR_MASK]
        slot += 1
        walk.counters[STEPS] += 1
    lost_leaves, after = max(unmatched - inner_arcs, 0), walk.frames[level + 1]
    cost = after["cost"] + max(unlike, unmatched) + lost_leaves
    return cost <= attempt.budget[after["removed"] + unmatched + lost_leaves]


@inner
def _describe(quest: Quest, row: NDArray[np.int32]) -> bool:
    """Write the instance down, and say whether it is within the budget."""
    host, shape, attempt, walk = quest
    size, cost, removed = len(walk.image), 0, 0
    for vertex in range(size):
        image = row[vertex] = walk.image[vertex]
        removed += image == ABSENT
        cost += image == ABSENT or host.label[image] != shape.label[vertex]
    for index in range(len(shape.arcs)):
        arc = shape.arcs[index]
        for slot in range(arc["first"], arc["end"]):
            row[size + slot] = ABSENT
        if arc["tail"] > arc["head"]:
            continue
        edits = lost = arc["end"] - arc["first"]
        if walk.arc_state[index] != _CUT and min(row[arc["tail"]], row[arc["head"]]) != ABSENT:
            edits, lost, low = _pair(quest, index)
            for slot in range(arc["first"], arc["end"]):
                partner = walk.pairing.partner[slot - arc["first"]]
                if partner != UNPAIRED:
                    row[size + slot] = host.bundles.entry[low + partner] & CODE_MASK
        cost, removed = cost + edits, removed + lost
    walk.counters[STEPS] += len(row)
    return cost <= attempt.budget[removed]
