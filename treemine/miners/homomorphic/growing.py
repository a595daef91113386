"""Growing every non-redundant pattern, a node at a time along its rightmost path.

Nodes are numbered from 1, below a node 0 that stands for the empty pattern. Level k is the pattern
of the first k nodes. A branch that still occurs in an earlier sibling may outgrow it, so such a
pattern is not reported, and grows only within that branch.
"""

from typing import NamedTuple

from subdue_dist.common.jit.bits import ONE, lowest_one
from subdue_dist.common.jit.compile import inlined, inner, kernel
from treemine.miners.homomorphic.describing import Lists
from treemine.miners.homomorphic.layout import Ints, Layout, Longs, Words
from treemine.miners.homomorphic.levels import (
    AT_CHOICE,
    AT_NODE,
    DEPTH,
    PARENT,
    SEED,
    SHALLOWEST,
    Matches,
    is_canonical,
    repeats_a_chain,
    unfinished_depth,
)
from treemine.miners.homomorphic.sets import (
    COUNT,
    LABEL,
    LENGTH,
    N_SETS,
    N_WORDS,
    SUPPORT,
    Sets,
    intern,
    intersect,
    is_frequent,
    may_be_viable,
    size_of,
    span,
    support_of,
)
from treemine.model import records

# The search is at level SIZE and ends below level FLOOR. It first rebuilds the levels up to GIVEN.
SIZE, FLOOR, GIVEN, WRITTEN, WORK, MIN_SIZE, MAX_SIZE = range(7)
PAUSED, TABLE_FULL, TOO_DEEP = range(3)
SETS_PER_STEP = 2  # a lift and an intersection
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
    matches: Matches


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


@inlined
def _has_room(sets: Sets, g: Growth, size: int) -> bool:
    most = SETS_PER_STEP * (g.levels[size, DEPTH] + 1)
    has_rows = sets.used[N_SETS] + most <= len(sets.rows)
    return has_rows and sets.used[N_WORDS] + most * len(g.result) <= len(sets.words)


@inlined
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


@inlined
def _is_promising(sets: Sets, layout: Layout, g: Growth, size: int) -> bool:
    g.counters[WORK] += g.levels[size - 1, DEPTH] + 1
    seed = g.levels[size, SEED]
    if not (is_canonical(g.levels, size) and _stays_frequent(sets, layout, g, size, seed)):
        return False
    if size <= g.counters[GIVEN] or not repeats_a_chain(g.levels, size):
        return True
    return _admits_another_label(sets, layout, g, size)


@inner
def _admits_another_label(sets: Sets, layout: Layout, g: Growth, size: int) -> bool:
    upper, own = g.levels[g.levels[size, PARENT], SEED], g.levels[size, SEED]
    for other in g.choices.items[g.choices.start[upper] : g.choices.start[upper + 1]]:
        cannot_tell = not _has_room(sets, g, size - 1)
        if cannot_tell or (other != own and _stays_frequent(sets, layout, g, size, other)):
            # That trial has overwritten the level's sets, which the memo or the table still has.
            return _stays_frequent(sets, layout, g, size, own)
    return False


@inlined
def _stays_frequent(sets: Sets, layout: Layout, g: Growth, size: int, seed: int) -> bool:
    """Narrow the roots of each branch on the path, from the new node up."""
    roots, depth, node = g.roots, g.levels[size, DEPTH], size
    roots[size, depth], has_changed = seed, True
    for upper in range(depth - 1, 0, -1):
        node, narrowed = g.levels[node, PARENT], roots[size - 1, upper]
        if has_changed:
            narrowed = _above(sets, layout, g, narrowed, roots[size, upper + 1], node)
            if narrowed < 0:
                return False
            has_changed = narrowed != roots[size - 1, upper]
        roots[size, upper] = narrowed
    return is_frequent(sets, layout, roots[size, 1])


@inlined
def _above(sets: Sets, layout: Layout, g: Growth, upper: int, lower: int, node: int) -> int:
    """The nodes of one set that lie above a node of another, or -1 if they are too few."""
    memo = g.memo[_slot(g, upper, lower)]
    if memo[0] != upper or memo[1] != lower:
        # A lift visits every node, but serves all the sets of its label.
        found = _lift(sets, layout, g, g.levels[node, SEED], lower)
        if found >= 0:
            found = _meet(sets, layout, g, upper, found)
        memo[0], memo[1], memo[2] = upper, lower, found
    return memo[2]


@inlined
def _slot(g: Growth, upper: int, lower: int) -> int:
    return (upper * 0x9E3779B1 + lower) & len(g.memo) - 1


@inner
def _lift(sets: Sets, layout: Layout, g: Growth, seed: int, lower: int) -> int:
    memo = g.memo[_slot(g, seed, lower)]
    if memo[0] != seed or memo[1] != lower:
        result = g.result[: sets.rows[seed, LENGTH]]
        _keep_above(sets, layout, seed, lower, result)
        g.counters[WORK] += sets.rows[seed, COUNT] + sets.rows[lower, COUNT]
        memo[0], memo[1] = seed, lower
        memo[2] = _kept(sets, layout, sets.rows[seed, LABEL], size_of(result), result)
    return memo[2]


@inner
def _meet(sets: Sets, layout: Layout, g: Growth, one: int, other: int) -> int:
    result = g.result[: sets.rows[one, LENGTH]]
    count = intersect(sets.words[span(sets, one)], sets.words[span(sets, other)], result)
    g.counters[WORK] += len(result)
    if count == sets.rows[one, COUNT]:
        return one
    return _kept(sets, layout, sets.rows[one, LABEL], count, result)


@inner
def _kept(sets: Sets, layout: Layout, label: int, count: int, words: Words) -> int:
    if not may_be_viable(layout, label, count):
        return -1
    support = support_of(layout, label, words)
    return intern(sets, label, support, words) if support >= layout.min_support else -1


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


@inlined
def _descend(sets: Sets, g: Growth, size: int, is_given: bool, out: Ints) -> None:
    unfinished = unfinished_depth(g.levels, size, g.matches)
    g.counters[WORK] += 8 * size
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
