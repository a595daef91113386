"""The most specific pattern of a set of roots, and whether it is closed or maximal.

The pattern of set Y occurs in that of set Z exactly when Z is inside Y, or inside a lift of Y. So
all of this is tests on bitmaps.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.bits import ONE, lowest_one
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, row_type
from treemine.miners.homomorphic.layout import Layout, Longs, Words
from treemine.miners.homomorphic.sets import (
    Sets,
    intersect,
    is_frequent,
    is_subset,
    span,
    support_of,
)
from treemine.model import records

COUNTERS = row_type(
    next_set=np.int64, last_set=np.int64, written=np.int64, pool_used=np.int64, work=np.int64
)
# Why a slice ended.
PAUSED, POOL_FULL, OUTPUT_FULL = range(3)
HUGE = 2**40
_SLICE_WORK = 3_000_000


class Groups(NamedTuple):
    start: Longs
    items: Longs


class Lattice(NamedTuple):
    lifts: Groups
    """For each set, the sets that it lifts to."""
    sources: Groups
    """For each set, the ranks of the sets that lift to it."""
    lifted: Groups
    """For each label, its sets that some set lifts to, the largest first."""
    by_rank: Longs
    """The sets by label, and then from the smallest."""


class Wanted(NamedTuple):
    flags: int
    """Those of `records.CLOSED` and `records.MAXIMAL` that a pattern must have."""
    by_support: bool
    mark: bool
    min_size: int
    max_size: int


class Patterns(NamedTuple):
    """Each set's branches, worked out when first needed."""

    first: Longs
    """Where they begin in `pool`; -1 until known."""
    end: Longs
    size: Longs
    """Of the whole pattern, at most HUGE; 0 until all below is known and in canonical order."""
    pool: Longs
    stack: Longs
    cursor: Longs
    position: Longs
    candidates: Words
    first_kept: Longs
    """For each label, where the branches with that label begin, if there are any."""
    intersection: Words
    counters: Row


@kernel
def describe(
    sets: Sets, layout: Layout, lattice: Lattice, wanted: Wanted, s: Patterns, out: Ints
) -> int:
    """Write the wanted patterns of the sets from `next_set` to before `last_set`."""
    s.counters.written = s.counters.work = 0
    for index in range(s.counters.next_set, s.counters.last_set):
        if s.counters.work > _SLICE_WORK:
            return PAUSED
        flags = _flags(sets, layout, lattice, wanted, s, index)
        if flags & wanted.flags == wanted.flags:
            if not _measure(sets, lattice, s, index):
                return PAUSED if s.counters.work > _SLICE_WORK else POOL_FULL
            if wanted.min_size <= s.size[index] <= wanted.max_size:
                if s.counters.written + records.HEADER + 2 * s.size[index] > len(out):
                    return OUTPUT_FULL
                _write(sets, s, index, flags, out[s.counters.written :])
        s.counters.next_set += 1
    return PAUSED


@inner
def _part(lists: Groups, index: int) -> slice:
    return slice(lists.start[index], lists.start[index + 1])


@inner
def _flags(
    sets: Sets, layout: Layout, lattice: Lattice, wanted: Wanted, s: Patterns, index: int
) -> int:
    """A more specific pattern has a root over this one, or one more branch at its root."""
    s.counters.work += 1
    if not is_frequent(sets, layout, index):
        return 0
    label, support, words = (
        sets.rows[index].label,
        sets.rows[index].support,
        sets.words[span(sets, index)],
    )
    flags = records.CLOSED | records.MAXIMAL
    undecided = flags if wanted.mark else wanted.flags
    if not wanted.by_support:
        undecided &= records.MAXIMAL
    closedness = records.CLOSED if wanted.by_support else 0
    for lift in lattice.lifts.items[_part(lattice.lifts, index)]:
        if is_frequent(sets, layout, lift):
            flags &= ~(records.MAXIMAL | closedness * (sets.rows[lift].support == support))
    intersection = s.intersection[: len(words)]
    for other in lattice.lifted.items[_part(lattice.lifted, label)]:
        if not flags & undecided or flags & wanted.flags != wanted.flags:
            break
        s.counters.work += 1 + len(words) // 16
        count = intersect(words, sets.words[span(sets, other)], intersection)
        if max(layout.min_root_support, layout.min_support) <= count < sets.rows[index].count:
            s.counters.work += len(words) // 4
            in_trees = support_of(layout, label, intersection)
            if in_trees >= layout.min_support:
                flags &= ~(records.MAXIMAL | closedness * (in_trees == support))
    return flags


@inner
def _measure(sets: Sets, lattice: Lattice, s: Patterns, index: int) -> bool:
    """Work out a set's whole pattern. If the slice or the pool runs out, what is known is kept."""
    depth, s.stack[0], s.cursor[0], progressed = 0, index, 0, False
    while not s.size[index]:
        top = s.stack[depth]
        if s.first[top] < 0:
            is_spent = progressed and s.counters.work > _SLICE_WORK
            if is_spent or s.counters.pool_used + len(s.size) > len(s.pool):
                return False
            _find_branches(sets, lattice, s, top)
            progressed = True
        if s.first[top] + s.cursor[depth] < s.end[top]:
            branch = s.pool[s.first[top] + s.cursor[depth]]
            s.cursor[depth] += 1
            if not s.size[branch]:
                depth += 1
                s.stack[depth], s.cursor[depth] = branch, 0
        else:
            _finish(sets, s, top)
            depth -= 1
    return True


@inner
def _find_branches(sets: Sets, lattice: Lattice, s: Patterns, index: int) -> None:
    """Of the sets found below every node of this one, keep those that occur in no other."""
    words, low, high = sets.words[span(sets, index)], len(s.candidates), 0
    for lifted in lattice.lifted.items[_part(lattice.lifted, sets.rows[index].label)]:
        if sets.rows[lifted].count < sets.rows[index].count:
            break
        s.counters.work += 1
        if is_subset(words, sets.words[span(sets, lifted)]):
            s.counters.work += len(words) // 8
            for rank in lattice.sources.items[_part(lattice.sources, lifted)]:
                s.candidates[rank >> 6] |= ONE << np.uint64(rank & 63)
                low, high = min(low, rank >> 6), max(high, (rank >> 6) + 1)
    smallest = s.pool[s.counters.pool_used :]
    smallest = smallest[: _smallest_candidates(sets, lattice, s, low, high, smallest)]
    for place in range(len(smallest)):
        s.position[place] = _is_below_another(sets, lattice, s, smallest, smallest[place])
    s.first[index] = s.counters.pool_used
    for place in range(len(smallest)):
        if not s.position[place]:
            s.pool[s.counters.pool_used] = smallest[place]
            s.counters.pool_used += 1
    s.end[index] = s.counters.pool_used


@inner
def _smallest_candidates(
    sets: Sets, lattice: Lattice, s: Patterns, low: int, high: int, kept: Longs
) -> int:
    """Take the marked candidates in order, and keep those that contain no other."""
    n_kept, label = 0, -1
    for place in range(low, high):
        while s.candidates[place]:
            word = s.candidates[place]
            s.candidates[place] = word & word - ONE
            candidate = lattice.by_rank[64 * place + lowest_one(word)]
            if sets.rows[candidate].label != label:
                label = sets.rows[candidate].label
                s.first_kept[label] = n_kept
            if not _contains_one(sets, s, kept[:n_kept], candidate):
                kept[n_kept] = candidate
                n_kept += 1
    return n_kept


@inner
def _is_below_another(sets: Sets, lattice: Lattice, s: Patterns, kept: Longs, index: int) -> bool:
    lifts, place = lattice.lifts.items[_part(lattice.lifts, index)], 0
    while place < len(lifts) and not _contains_one(sets, s, kept, lifts[place]):
        place += 1
    return place < len(lifts)


@inner
def _contains_one(sets: Sets, s: Patterns, kept: Longs, index: int) -> bool:
    label, words = sets.rows[index].label, sets.words[span(sets, index)]
    for other in kept[s.first_kept[label] :]:
        s.counters.work += 1
        if sets.rows[other].label != label:
            break
        if is_subset(sets.words[span(sets, other)], words):
            s.counters.work += len(words) // 8
            return True
    return False


@inner
def _finish(sets: Sets, s: Patterns, index: int) -> None:
    """Add up the size, and sort the branches, which are already in order of label."""
    branches, size = s.pool[s.first[index] : s.end[index]], 1
    for place in range(len(branches)):
        branch, hole = branches[place], place
        size = min(size + s.size[branch], HUGE)
        while hole and _comes_before(sets, s, branch, branches[hole - 1]):
            branches[hole] = branches[hole - 1]
            hole -= 1
        branches[hole] = branch
    s.size[index] = size


@inner
def _comes_before(sets: Sets, s: Patterns, one: int, other: int) -> bool:
    """At the first difference in preorder, the deeper node is first, or else the lower label."""
    while sets.rows[one].label == sets.rows[other].label:
        mine, theirs = s.first[one], s.first[other]
        while mine < s.end[one] and theirs < s.end[other] and s.pool[mine] == s.pool[theirs]:
            mine, theirs = mine + 1, theirs + 1
        if mine == s.end[one] or theirs == s.end[other]:
            return mine < s.end[one]
        one, other = s.pool[mine], s.pool[theirs]
    return sets.rows[one].label < sets.rows[other].label


@inner
def _write(sets: Sets, s: Patterns, index: int, flags: int, record: Ints) -> None:
    size = s.size[index]
    record[records.SIZE], record[records.FLAGS] = size, flags
    record[records.SUPPORT] = sets.rows[index].support
    record[records.ROOT_SUPPORT] = sets.rows[index].count
    labels, parents = record[records.HEADER :], record[records.HEADER + size :]
    labels[0], parents[0] = sets.rows[index].label, -1
    depth, s.stack[0], s.cursor[0], s.position[0] = 0, index, s.first[index], 0
    for node in range(1, size):
        while s.cursor[depth] == s.end[s.stack[depth]]:
            depth -= 1
        branch = s.pool[s.cursor[depth]]
        s.cursor[depth] += 1
        labels[node], parents[node] = sets.rows[branch].label, s.position[depth]
        depth += 1
        s.stack[depth], s.cursor[depth], s.position[depth] = branch, s.first[branch], node
    s.counters.written += records.HEADER + 2 * size
    s.counters.work += size
