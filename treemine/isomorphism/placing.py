"""Placing the branches of one pattern node below each of some candidate nodes.

Each kernel fills one row of `images` for each candidate, with -1 in front where the branches do
not fit. It starts at row `first`, and returns the row that it has reached.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.lists import first_at_least
from subdue_dist.common.jit.record_arrays import Row, Table, row_type

Nodes = NDArray[np.int32]
Numbers = NDArray[np.int64]

_BACKTRACKING_STEPS = 500_000
MEMO_BITS = 16
_MULTIPLIER = 0x2545F4914F6CDD1D

# `code` numbers the multiset of branches placed so far, and `attempt` the candidate node.
COUNTERS = row_type(level=np.int64, attempt=np.int64, steps=np.int64, code=np.int64)
# The other branches did not fit from node `free` on.
FAILURE = row_type(attempt=np.int64, code=np.int64, free=np.int64)


class Branches(NamedTuple):
    """The branches of a pattern node. Equal ones are of one kind, and share their places."""

    kind: Numbers
    start: Numbers
    """Where each kind's sorted keys begin."""
    keys: Numbers
    """The nodes at which each kind occurs, each plus `parent_weight` times its parent."""
    parent_weight: int
    """2**32 for induced patterns, so that a node's children lie together; otherwise 0."""
    may_overlap: bool
    end: Nodes


class Matching(NamedTuple):
    """Scratch for `match_children`."""

    owner: Nodes
    """For each node of the forest, the kind that has taken it, or -1."""
    cursor: Numbers
    queue: Numbers
    gives_up: Numbers
    """For each kind reached by a search, the node that it would hand over; otherwise -1."""
    gives_to: Numbers


class Packing(NamedTuple):
    """The state of `pack_descendants`, which can pause within a candidate."""

    counters: Row
    wanted: Numbers
    """For each kind, the branches still to place."""
    radix: Numbers
    """What a placed branch of each kind adds to the code; all 0 if that would overflow."""
    nearest: Numbers
    chosen: Numbers
    """For each level, the kind placed there."""
    image: Numbers
    slots: Numbers
    """The branches, sorted by kind."""
    failures: Table
    """A hash table of dead ends."""


@inner
def _first_from(branches: Branches, kind: int, key: int) -> int:
    return first_at_least(branches.start, branches.keys, kind, key)


@inner
def _is_before(branches: Branches, kind: int, index: int, key: int) -> bool:
    return index < branches.start[kind + 1] and branches.keys[index] < key


@kernel
def place_leftmost(branches: Branches, roots: Nodes, images: Nodes, first: int, _: int) -> int:
    """For ordered and homomorphic patterns, the first place that is free is always best."""
    for row in range(first, len(roots)):
        base: Any = branches.parent_weight * np.int64(roots[row])
        free, limit = base + roots[row] + 1, base + branches.end[roots[row]]
        for branch in range(len(branches.kind)):
            index = _first_from(branches, branches.kind[branch], free)
            if not _is_before(branches, branches.kind[branch], index, limit):
                images[row, 0] = -1
                break
            images[row, branch] = branches.keys[index] - base
            if not branches.may_overlap:
                free = base + branches.end[images[row, branch]]
    return len(roots)


@kernel
def match_children(branches: Branches, roots: Nodes, images: Nodes, first: int, s: Matching) -> int:
    """Unordered induced branches need a bipartite matching with the candidate's children."""
    for row in range(first, len(roots)):
        base: Any = branches.parent_weight * np.int64(roots[row])
        _rewind(branches, s, base)
        taken = 0
        while taken < len(branches.kind) and _take_child(branches, s, branches.kind[taken], base):
            taken += 1
        _rewind(branches, s, base)
        for branch in range(taken):
            kind = branches.kind[branch]
            while s.owner[branches.keys[s.cursor[kind]] - base] != kind:
                s.cursor[kind] += 1
            child = branches.keys[s.cursor[kind]] - base
            images[row, branch], s.owner[child] = child, -1
        if taken < len(branches.kind):
            images[row, 0] = -1
    return len(roots)


@inner
def _rewind(branches: Branches, s: Matching, base: int) -> None:
    for kind in range(len(branches.start) - 1):
        s.cursor[kind] = _first_from(branches, kind, base)


@inner
def _take_child(branches: Branches, s: Matching, kind: int, base: int) -> bool:
    """Search breadth first for an augmenting path that ends at a free child."""
    limit = base + branches.parent_weight
    s.queue[0], s.gives_up[kind] = kind, 0
    head, tail = 0, 1
    while head < tail and not _has_free_child(branches, s, s.queue[head], base):
        seeker = s.queue[head]
        index = _first_from(branches, seeker, base)
        while _is_before(branches, seeker, index, limit):
            owner = s.owner[branches.keys[index] - base]
            if s.gives_up[owner] < 0:
                s.gives_up[owner], s.gives_to[owner] = branches.keys[index] - base, seeker
                s.queue[tail] = owner
                tail += 1
            index += 1
        head += 1
    if head < tail:
        seeker = s.queue[head]
        s.owner[branches.keys[s.cursor[seeker]] - base] = seeker
        while seeker != kind:
            s.owner[s.gives_up[seeker]] = s.gives_to[seeker]
            seeker = s.gives_to[seeker]
    for place in range(tail):
        s.gives_up[s.queue[place]] = -1
    return head < tail


@inner
def _has_free_child(branches: Branches, s: Matching, kind: int, base: int) -> bool:
    """If so, the kind's cursor is left on it."""
    while _is_before(branches, kind, s.cursor[kind], base + branches.parent_weight):
        if s.owner[branches.keys[s.cursor[kind]] - base] < 0:
            return True
        s.cursor[kind] += 1
    return False


@kernel
def pack_descendants(
    branches: Branches, roots: Nodes, images: Nodes, first: int, s: Packing
) -> int:
    """Unordered embedded branches need subtrees apart from each other, which is NP-hard.

    They are placed from left to right. A choice arises only where the nearest places of two kinds
    overlap, and what failed from one place is not tried again from a later one.
    """
    s.counters.steps = 0
    for row in range(first, len(roots)):
        while 0 <= s.counters.level < len(branches.kind):
            if s.counters.steps > _BACKTRACKING_STEPS:
                return row
            _step(branches, s, roots[row])
        images[row, 0] = -1
        placed = s.counters.level
        for branch in range(placed - 1, -1, -1):
            s.nearest[branches.kind[s.slots[branch]]] = branch
        for level in range(placed):
            kind = s.chosen[level]
            images[row, s.slots[s.nearest[kind] + s.wanted[kind]]] = s.image[level]
            s.wanted[kind] += 1
        s.counters.level = s.counters.code = 0
        s.counters.attempt += 1
        s.chosen[0] = -1
    return len(roots)


@inner
def _step(branches: Branches, s: Packing, root: int) -> None:
    """Place the next kind at the current level, or go back a level."""
    level, attempt, code = s.counters.level, s.counters.attempt, s.counters.code
    free = branches.end[s.image[level - 1]] if level else root + 1
    # Unlike the operator, the function wraps without a warning when the JIT is off.
    failure = s.failures[(np.multiply(code, _MULTIPLIER) >> 64 - MEMO_BITS) % len(s.failures)]
    has_failed = failure.attempt == attempt and failure.code == code and failure.free <= free
    kind = -1 if has_failed else _next_kind(branches, s, free, branches.end[root])
    if kind >= 0:
        s.chosen[level], s.image[level], s.chosen[level + 1] = kind, s.nearest[kind], -1
        s.wanted[kind] -= 1
        s.counters.code += s.radix[kind]
        s.counters.level += 1
        return
    if code and not has_failed:
        failure.attempt, failure.code, failure.free = attempt, code, free
    if level:
        s.wanted[s.chosen[level - 1]] += 1
        s.counters.code -= s.radix[s.chosen[level - 1]]
    s.counters.level -= 1


@inner
def _next_kind(branches: Branches, s: Packing, free: int, limit: int) -> int:
    """The next untried kind whose nearest place starts before any kind's nearest place ends."""
    earliest_end = limit
    s.counters.steps += len(s.wanted)
    for kind in range(len(s.wanted)):
        if s.wanted[kind]:
            index = _first_from(branches, kind, free)
            if not _is_before(branches, kind, index + s.wanted[kind] - 1, limit):
                return -1
            s.nearest[kind] = branches.keys[index]
            earliest_end = min(earliest_end, branches.end[s.nearest[kind]])
    for kind in range(s.chosen[s.counters.level] + 1, len(s.wanted)):
        if s.wanted[kind] and s.nearest[kind] < earliest_end:
            return kind
    return -1
