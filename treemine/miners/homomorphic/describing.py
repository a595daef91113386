"""The most specific pattern of a set of roots, and whether it is closed or maximal.

The pattern of set Y occurs in that of set Z exactly when Z is inside Y, or inside a lift of Y. So
all of this is tests on bitmaps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import ONE, lowest_one
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, row_type
from treemine.miners.homomorphic.layout import Layout, Longs, Words
from treemine.miners.homomorphic.lists import Lists, list_span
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


class Lattice(NamedTuple):
    lifts: Lists
    """For each set, the sets that it lifts to."""
    sources: Lists
    """For each set, the ranks of the sets that lift to it."""
    lifted: Lists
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
    """The sets on the path of a walk over a pattern."""
    cursor: Longs
    """For each of those, its next branch."""
    position: Longs
    """For each of those, its number in the record being written."""
    candidates: Words
    """A bit for the rank of each set that may be a branch."""
    is_redundant: NDArray[np.bool_]
    first_kept: Longs
    """For each label, where the branches with that label begin, if there are any."""
    intersection: Words
    counters: Row


@kernel
def describe(
    sets: Sets, layout: Layout, lattice: Lattice, wanted: Wanted, patterns: Patterns, out: Ints
) -> int:
    """Write the wanted patterns of the sets from `next_set` to before `last_set`."""
    patterns.counters.written = patterns.counters.work = 0
    for index in range(patterns.counters.next_set, patterns.counters.last_set):
        if patterns.counters.work > _SLICE_WORK:
            return PAUSED
        flags = _flags(sets, layout, lattice, wanted, patterns, index)
        if flags & wanted.flags == wanted.flags:
            if not _complete(sets, lattice, patterns, index):
                return PAUSED if patterns.counters.work > _SLICE_WORK else POOL_FULL
            if wanted.min_size <= patterns.size[index] <= wanted.max_size:
                if patterns.counters.written + records.HEADER + 2 * patterns.size[index] > len(out):
                    return OUTPUT_FULL
                _write(sets, patterns, index, flags, out[patterns.counters.written :])
        patterns.counters.next_set += 1
    return PAUSED


@inner
def _flags(
    sets: Sets, layout: Layout, lattice: Lattice, wanted: Wanted, patterns: Patterns, index: int
) -> int:
    """A more specific pattern has a root over this one, or one more branch at its root."""
    patterns.counters.work += 1
    if not is_frequent(sets, layout, index):
        return 0
    label, support = sets.rows[index].label, sets.rows[index].support
    words = sets.words[span(sets, index)]
    flags = records.CLOSED | records.MAXIMAL
    undecided = flags if wanted.mark else wanted.flags
    if not wanted.by_support:
        undecided &= records.MAXIMAL
    # By root support, every set's most specific pattern is closed.
    lost_at_same_support = records.MAXIMAL | (records.CLOSED if wanted.by_support else 0)
    for lift in lattice.lifts.items[list_span(lattice.lifts, index)]:
        if is_frequent(sets, layout, lift):
            is_same = sets.rows[lift].support == support
            flags &= ~(lost_at_same_support if is_same else records.MAXIMAL)
    intersection = patterns.intersection[: len(words)]
    for other in lattice.lifted.items[list_span(lattice.lifted, label)]:
        if not flags & undecided or flags & wanted.flags != wanted.flags:
            break
        patterns.counters.work += 1 + len(words) // 16
        count = intersect(words, sets.words[span(sets, other)], intersection)
        if max(layout.min_root_support, layout.min_support) <= count < sets.rows[index].count:
            patterns.counters.work += len(words) // 4
            in_trees = support_of(layout, label, intersection)
            if in_trees >= layout.min_support:
                flags &= ~(lost_at_same_support if in_trees == support else records.MAXIMAL)
    return flags


@inner
def _complete(sets: Sets, lattice: Lattice, patterns: Patterns, index: int) -> bool:
    """Work out a set's whole pattern. If the slice or the pool runs out, what is known is kept."""
    depth, patterns.stack[0], patterns.cursor[0], progressed = 0, index, 0, False
    while not patterns.size[index]:
        top = patterns.stack[depth]
        if patterns.first[top] < 0:
            is_spent = progressed and patterns.counters.work > _SLICE_WORK
            if is_spent or patterns.counters.pool_used + len(patterns.size) > len(patterns.pool):
                return False
            _find_branches(sets, lattice, patterns, top)
            progressed = True
        if patterns.first[top] + patterns.cursor[depth] < patterns.end[top]:
            branch = patterns.pool[patterns.first[top] + patterns.cursor[depth]]
            patterns.cursor[depth] += 1
            if not patterns.size[branch]:
                depth += 1
                patterns.stack[depth], patterns.cursor[depth] = branch, 0
        else:
            _sort_branches(sets, patterns, top)
            depth -= 1
    return True


@inner
def _find_branches(sets: Sets, lattice: Lattice, patterns: Patterns, index: int) -> None:
    """Of the sets found below every node of this one, keep those that occur in no other."""
    words, low, high = sets.words[span(sets, index)], len(patterns.candidates), 0
    for lifted in lattice.lifted.items[list_span(lattice.lifted, sets.rows[index].label)]:
        if sets.rows[lifted].count < sets.rows[index].count:
            break
        patterns.counters.work += 1
        if is_subset(words, sets.words[span(sets, lifted)]):
            patterns.counters.work += len(words) // 8
            for rank in lattice.sources.items[list_span(lattice.sources, lifted)]:
                patterns.candidates[rank >> 6] |= ONE << np.uint64(rank & 63)
                low, high = min(low, rank >> 6), max(high, (rank >> 6) + 1)
    smallest = patterns.pool[patterns.counters.pool_used :]
    smallest = smallest[: _smallest_candidates(sets, lattice, patterns, low, high, smallest)]
    for place in range(len(smallest)):
        patterns.is_redundant[place] = _is_below_another(
            sets, lattice, patterns, smallest, smallest[place]
        )
    patterns.first[index] = patterns.counters.pool_used
    for place in range(len(smallest)):
        if not patterns.is_redundant[place]:
            patterns.pool[patterns.counters.pool_used] = smallest[place]
            patterns.counters.pool_used += 1
    patterns.end[index] = patterns.counters.pool_used


@inner
def _smallest_candidates(
    sets: Sets, lattice: Lattice, patterns: Patterns, low: int, high: int, kept: Longs
) -> int:
    """Take the marked candidates in order, and keep those that contain no other."""
    n_kept, label = 0, -1
    for place in range(low, high):
        while patterns.candidates[place]:
            word = patterns.candidates[place]
            patterns.candidates[place] = word & word - ONE
            candidate = lattice.by_rank[64 * place + lowest_one(word)]
            if sets.rows[candidate].label != label:
                label = sets.rows[candidate].label
                patterns.first_kept[label] = n_kept
            if not _contains_one(sets, patterns, kept[:n_kept], candidate):
                kept[n_kept] = candidate
                n_kept += 1
    return n_kept


@inner
def _is_below_another(
    sets: Sets, lattice: Lattice, patterns: Patterns, kept: Longs, index: int
) -> bool:
    lifts, place = lattice.lifts.items[list_span(lattice.lifts, index)], 0
    while place < len(lifts) and not _contains_one(sets, patterns, kept, lifts[place]):
        place += 1
    return place < len(lifts)


@inner
def _contains_one(sets: Sets, patterns: Patterns, kept: Longs, index: int) -> bool:
    label, words = sets.rows[index].label, sets.words[span(sets, index)]
    for other in kept[patterns.first_kept[label] :]:
        patterns.counters.work += 1
        if sets.rows[other].label != label:
            break
        if is_subset(sets.words[span(sets, other)], words):
            patterns.counters.work += len(words) // 8
            return True
    return False


@inner
def _sort_branches(sets: Sets, patterns: Patterns, index: int) -> None:
    """Add up the size, and sort the branches, which are already in order of label."""
    branches, size = patterns.pool[patterns.first[index] : patterns.end[index]], 1
    for place in range(len(branches)):
        branch, hole = branches[place], place
        size = min(size + patterns.size[branch], HUGE)
        while hole and _comes_before(sets, patterns, branch, branches[hole - 1]):
            branches[hole] = branches[hole - 1]
            hole -= 1
        branches[hole] = branch
    patterns.size[index] = size


@inner
def _comes_before(sets: Sets, patterns: Patterns, one: int, other: int) -> bool:
    """At the first difference in preorder, the deeper node is first, or else the lower label."""
    pool, end = patterns.pool, patterns.end
    while sets.rows[one].label == sets.rows[other].label:
        mine, theirs = patterns.first[one], patterns.first[other]
        while mine < end[one] and theirs < end[other] and pool[mine] == pool[theirs]:
            mine, theirs = mine + 1, theirs + 1
        if mine == end[one] or theirs == end[other]:
            return mine < end[one]
        one, other = pool[mine], pool[theirs]
    return sets.rows[one].label < sets.rows[other].label


@inner
def _write(sets: Sets, patterns: Patterns, index: int, flags: int, record: Ints) -> None:
    size = patterns.size[index]
    record[records.SIZE], record[records.FLAGS] = size, flags
    record[records.SUPPORT] = sets.rows[index].support
    record[records.ROOT_SUPPORT] = sets.rows[index].count
    labels, parents = record[records.HEADER :], record[records.HEADER + size :]
    labels[0], parents[0] = sets.rows[index].label, -1
    stack, cursor, position = patterns.stack, patterns.cursor, patterns.position
    depth, stack[0], cursor[0], position[0] = 0, index, patterns.first[index], 0
    for node in range(1, size):
        while cursor[depth] == patterns.end[stack[depth]]:
            depth -= 1
        branch = patterns.pool[cursor[depth]]
        cursor[depth] += 1
        labels[node], parents[node] = sets.rows[branch].label, position[depth]
        depth += 1
        stack[depth], cursor[depth], position[depth] = branch, patterns.first[branch], node
    patterns.counters.written += records.HEADER + 2 * size
    patterns.counters.work += size
