"""Growing every non-redundant pattern, a node at a time along its rightmost path.

Nodes are numbered from 1, below a node 0 that stands for the empty pattern. Level k is the pattern
of the first k nodes. A branch that still occurs in an earlier sibling may outgrow it, so such a
pattern is not reported, and grows only within that branch.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.runtime.compile import inner, kernel
from treemine import records
from treemine.miners.homomorphic.bits import ONE, lowest_one
from treemine.miners.homomorphic.describing import Lists
from treemine.miners.homomorphic.layout import Ints, Layout, Longs, Words
from treemine.miners.homomorphic.sets import (
    COUNT,
    LABEL,
    LENGTH,
    N_SETS,
    N_WORDS,
    SUPPORT,
    Sets,
    intern,
    is_frequent,
    span,
    support_of,
)

# The search is at level SIZE and ends below level FLOOR. It first rebuilds the levels up to GIVEN.
SIZE, FLOOR, GIVEN, WRITTEN, WORK, MIN_SIZE, MAX_SIZE = range(7)
# For each level: its last node, where its next child goes, and the least depth that may have one.
SEED, PARENT, DEPTH, PREVIOUS, AT_NODE, AT_CHOICE, SHALLOWEST = range(7)
PAUSED, TABLE_FULL, TOO_DEEP = range(3)
_SLICE_WORK = 3_000_000


class Growth(NamedTuple):
    counters: Longs
    levels: Longs
    roots: Longs
    """For each level and depth, the set of roots of the branch on the rightmost path."""
    choices: Lists
    """For each label's set, those of the labels that may lie below it; last, those of the roots."""
    memo: Longs
    """Rows of two sets and the result of `_above`."""
    result: Words
    occurs_at: NDArray[np.bool_]
    occurs_below: NDArray[np.bool_]


@kernel
def grow(sets: Sets, layout: Layout, g: Growth, out: Ints) -> int:
    counters = g.counters
    counters[WRITTEN] = counters[WORK] = 0
    while max(counters[SIZE], counters[GIVEN]) >= counters[FLOOR]:
        size = counters[SIZE]
        is_full = counters[WRITTEN] + records.HEADER + 2 * (size + 1) > len(out)
        if is_full or counters[WORK] > _SLICE_WORK:
            break
        if size + 1 == len(g.levels):
            return TOO_DEEP
        if not _has_room(sets, g, size):
            return TABLE_FULL
        is_given = size < counters[GIVEN]
        if not is_given and not _choose(g, size):
            counters[SIZE], counters[GIVEN] = size - 1, -1
        elif _is_promising(sets, layout, g, size + 1):
            _descend(sets, g, size + 1, is_given, out)
    return PAUSED


@inner
def _has_room(sets: Sets, g: Growth, size: int) -> bool:
    most = g.levels[size, DEPTH] + 1
    has_rows = sets.used[N_SETS] + most <= len(sets.rows)
    return has_rows and sets.used[N_WORDS] + most * len(g.result) <= len(sets.words)


@inner
def _choose(g: Growth, size: int) -> bool:
    """Put the level's next candidate in the row after it, if it has one."""
    level, new = g.levels[size], g.levels[size + 1]
    while size < g.counters[MAX_SIZE] and g.levels[level[AT_NODE], DEPTH] >= level[SHALLOWEST]:
        upper = g.levels[level[AT_NODE], SEED]
        choice = g.choices.start[upper] + level[AT_CHOICE]
        if choice < g.choices.start[upper + 1]:
            new[SEED], new[PARENT] = g.choices.items[choice], level[AT_NODE]
            level[AT_CHOICE] += 1
            return True
        if not size:
            break
        level[AT_NODE], level[AT_CHOICE] = g.levels[level[AT_NODE], PARENT], 0
    return False


@inner
def _is_promising(sets: Sets, layout: Layout, g: Growth, size: int) -> bool:
    if not (
        _is_canonical(g, size) and _stays_frequent(sets, layout, g, size, g.levels[size, SEED])
    ):
        return False
    if size <= g.counters[GIVEN] or not _repeats_a_chain(g, size):
        return True
    return _admits_another_label(sets, layout, g, size)


@inner
def _repeats_a_chain(g: Growth, size: int) -> bool:
    """Of two branches with one label throughout, one always occurs in the other."""
    node = size - 1
    while node > g.levels[size, PARENT] and g.levels[node, SEED] == g.levels[size, SEED]:
        node -= 1
    return node == g.levels[size, PARENT] and node < size - 1


@inner
def _admits_another_label(sets: Sets, layout: Layout, g: Growth, size: int) -> bool:
    upper, own = g.levels[g.levels[size, PARENT], SEED], g.levels[size, SEED]
    for other in g.choices.items[g.choices.start[upper] : g.choices.start[upper + 1]]:
        cannot_tell = not _has_room(sets, g, size - 1)
        if cannot_tell or (other != own and _stays_frequent(sets, layout, g, size, other)):
            # That trial has overwritten the level's sets, which the memo or the table still has.
            return _stays_frequent(sets, layout, g, size, own)
    return False


@inner
def _is_canonical(g: Growth, size: int) -> bool:
    """No branch on the rightmost path may come before its previous sibling."""
    levels, previous, node = g.levels, 0, size - 1
    while node != levels[size, PARENT]:
        previous, node = node, levels[node, PARENT]
    levels[size, PREVIOUS], levels[size, DEPTH] = previous, levels[node, DEPTH] + 1
    g.counters[WORK] += levels[size, DEPTH]
    node = size
    while node:
        earlier, later = levels[node, PREVIOUS], node
        if earlier:
            while later <= size and earlier < node and _same(levels, earlier, later):
                earlier, later = earlier + 1, later + 1
            if later <= size:
                rise = levels[earlier, DEPTH] - levels[later, DEPTH]
                if rise < 0 or (rise == 0 and levels[later, SEED] < levels[earlier, SEED]):
                    return False
        node = levels[node, PARENT]
    return True


@inner
def _same(levels: Longs, one: int, other: int) -> bool:
    return levels[one, DEPTH] == levels[other, DEPTH] and levels[one, SEED] == levels[other, SEED]


@inner
def _stays_frequent(sets: Sets, layout: Layout, g: Growth, size: int, seed: int) -> bool:
    """Narrow the roots of each branch on the path, from the new node up."""
    before, after, depth = g.roots[size - 1], g.roots[size], g.levels[size, DEPTH]
    after[depth], has_changed = seed, True
    for upper in range(depth - 1, 0, -1):
        after[upper] = before[upper]
        if has_changed:
            after[upper] = _above(sets, layout, g, before[upper], after[upper + 1])
            if after[upper] < 0:
                return False
            has_changed = after[upper] != before[upper]
    return is_frequent(sets, layout, after[1])


@inner
def _above(sets: Sets, layout: Layout, g: Growth, upper: int, lower: int) -> int:
    """The nodes of one set that lie above a node of another, or -1 if they are in too few trees."""
    memo = g.memo[(upper * 0x9E3779B1 + lower) & len(g.memo) - 1]
    if memo[0] != upper or memo[1] != lower:
        label, result = sets.rows[upper, LABEL], g.result[: sets.rows[upper, LENGTH]]
        _keep_above(sets, layout, upper, lower, result)
        g.counters[WORK] += sets.rows[upper, COUNT] + sets.rows[lower, COUNT]
        support = support_of(layout, label, result)
        memo[0], memo[1] = upper, lower
        memo[2] = intern(sets, label, support, result) if support >= layout.min_support else -1
    return memo[2]


@inner
def _keep_above(sets: Sets, layout: Layout, upper_set: int, lower_set: int, result: Words) -> None:
    """Both sets are in preorder: only the first lower node after each node can be below it."""
    words, lower_words = sets.words[span(sets, upper_set)], sets.words[span(sets, lower_set)]
    nodes = layout.node_at[layout.first_node[sets.rows[upper_set, LABEL]] :]
    lower_nodes = layout.node_at[layout.first_node[sets.rows[lower_set, LABEL]] :]
    lower, lower_place, lower_word = -1, 0, lower_words[0]
    for place in range(len(words)):
        word, result[place] = words[place], 0
        while word:
            node = nodes[64 * place + lowest_one(word)]
            while lower <= node:
                if lower_word:
                    lower = lower_nodes[64 * lower_place + lowest_one(lower_word)]
                    lower_word &= lower_word - ONE
                elif lower_place + 1 < len(lower_words):
                    lower_place += 1
                    lower_word = lower_words[lower_place]
                else:
                    lower = len(layout.end)
            if lower < layout.end[node]:
                result[place] |= word & ~(word - ONE)
            word &= word - ONE


@inner
def _descend(sets: Sets, g: Growth, size: int, is_given: bool, out: Ints) -> None:
    unfinished = _unfinished_depth(g, size)
    if unfinished < 0:
        return
    level, g.counters[SIZE] = g.levels[size], size
    level[SHALLOWEST] = max(unfinished, 1)
    if is_given:
        return
    level[AT_NODE], level[AT_CHOICE] = size, 0
    if not unfinished and size >= g.counters[MIN_SIZE]:
        record = out[g.counters[WRITTEN] :]
        record[records.SIZE], record[records.FLAGS] = size, 0
        record[records.SUPPORT] = sets.rows[g.roots[size, 1], SUPPORT]
        record[records.ROOT_SUPPORT] = sets.rows[g.roots[size, 1], COUNT]
        for node in range(size):
            record[records.HEADER + node] = sets.rows[g.levels[node + 1, SEED], LABEL]
            record[records.HEADER + size + node] = g.levels[node + 1, PARENT] - 1
        g.counters[WRITTEN] += records.HEADER + 2 * size


@inner
def _unfinished_depth(g: Growth, size: int) -> int:
    """The depth of the deepest branch on the path that occurs in an earlier sibling, or 0.

    It is -1 if an earlier sibling occurs in such a branch, which no growth can mend.
    """
    if g.levels[size, DEPTH] == size:
        return 0
    _match_with_itself(g, size)
    node, unfinished = size, 0
    while node:
        sibling = g.levels[node, PREVIOUS]
        while sibling:
            if g.occurs_at[node, sibling] or g.occurs_below[node, sibling]:
                unfinished = max(unfinished, g.levels[node, DEPTH])
                if g.occurs_at[sibling, node]:
                    return -1
            elif g.occurs_at[sibling, node] or g.occurs_below[sibling, node]:
                return -1
            sibling = g.levels[sibling, PREVIOUS]
        node = g.levels[node, PARENT]
    return unfinished


@inner
def _match_with_itself(g: Growth, size: int) -> None:
    levels = g.levels
    for node in range(1, size + 1):
        for place in range(1, size + 1):
            g.occurs_at[node, place] = levels[node, SEED] == levels[place, SEED]
            g.occurs_below[node, place] = False
    for node in range(size, 1, -1):
        at, below, upper = (
            g.occurs_at[node],
            g.occurs_below[node],
            g.occurs_at[levels[node, PARENT]],
        )
        for place in range(size, 1, -1):
            below[levels[place, PARENT]] |= at[place] | below[place]
            upper[place] &= below[place]
    g.counters[WORK] += size * size // 3
