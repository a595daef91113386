"""Growing every non-redundant pattern, a node at a time along its rightmost path.

Nodes are numbered from 1, below a node 0 that stands for the empty pattern. Level k is the pattern
of the first k nodes. A branch that still occurs in an earlier sibling may outgrow it, so such a
pattern is not reported, and grows only within that branch.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.bits import ONE, lowest_one
from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type
from treemine.miners.homomorphic.layout import Layout, Longs, Words
from treemine.miners.homomorphic.levels import (
    SelfMatches,
    is_canonical,
    repeats_a_chain,
    unfinished_depth,
)
from treemine.miners.homomorphic.lists import Lists, list_span
from treemine.miners.homomorphic.sets import (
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

COUNTERS = row_type(
    level=np.int64,  # at which the search stands
    floor=np.int64,  # the search ends below this level
    given=np.int64,  # it first rebuilds the levels up to this one
    written=np.int64,
    work=np.int64,
    min_size=np.int64,
    max_size=np.int64,
)
MEMO = row_type(upper=np.int64, lower=np.int64, result=np.int64)
PAUSED, TABLE_FULL, TOO_DEEP = range(3)
SETS_PER_STEP = 2  # a lift and an intersection
_SLICE_WORK = 3_000_000


class Growth(NamedTuple):
    counters: Row
    levels: Table
    roots: Longs
    """For each level and depth, the set of roots of the branch on the rightmost path."""
    choices: Lists
    """For each label's set, those of the labels that may lie below it; last, those of the roots."""
    memo: Table
    """Recent results of `_above`."""
    result: Words
    matches: SelfMatches


@kernel
def grow(sets: Sets, layout: Layout, growth: Growth, out: Ints) -> int:
    counters = growth.counters
    counters.written = counters.work = 0
    while max(counters.level, counters.given) >= counters.floor:
        size = counters.level
        is_full = counters.written + records.HEADER + 2 * (size + 1) > len(out)
        if is_full or counters.work > _SLICE_WORK:
            break
        if size + 1 == len(growth.levels):
            return TOO_DEEP
        if not _has_room(sets, growth, size):
            return TABLE_FULL
        is_given = size < counters.given
        if not is_given and not _choose(growth, size):
            counters.level, counters.given = size - 1, -1
        elif _is_worth_visiting(sets, layout, growth, size + 1):
            _descend(sets, growth, size + 1, is_given, out)
    return PAUSED


@inlined
def _has_room(sets: Sets, growth: Growth, size: int) -> bool:
    most = SETS_PER_STEP * (growth.levels[size].depth + 1)
    has_rows = sets.used.n_sets + most <= len(sets.rows)
    return has_rows and sets.used.n_words + most * len(growth.result) <= len(sets.words)


@inlined
def _choose(growth: Growth, size: int) -> bool:
    """Put the level's next candidate in the row after it, if it has one."""
    level, new = growth.levels[size], growth.levels[size + 1]
    while (
        size < growth.counters.max_size and growth.levels[level.at_node].depth >= level.shallowest
    ):
        upper = growth.levels[level.at_node].seed
        choice = growth.choices.start[upper] + level.at_choice
        if choice < growth.choices.start[upper + 1]:
            new.seed, new.parent = growth.choices.items[choice], level.at_node
            level.at_choice += 1
            return True
        if not size:
            break
        level.at_node, level.at_choice = growth.levels[level.at_node].parent, 0
    return False


@inlined
def _is_worth_visiting(sets: Sets, layout: Layout, growth: Growth, size: int) -> bool:
    growth.counters.work += growth.levels[size - 1].depth + 1
    seed = growth.levels[size].seed
    if not (
        is_canonical(growth.levels, size) and _stays_frequent(sets, layout, growth, size, seed)
    ):
        return False
    if size <= growth.counters.given or not repeats_a_chain(growth.levels, size):
        return True
    return _admits_another_label(sets, layout, growth, size)


@inner
def _admits_another_label(sets: Sets, layout: Layout, growth: Growth, size: int) -> bool:
    upper, own = growth.levels[growth.levels[size].parent].seed, growth.levels[size].seed
    for other in growth.choices.items[list_span(growth.choices, upper)]:
        cannot_tell = not _has_room(sets, growth, size - 1)
        if cannot_tell or (other != own and _stays_frequent(sets, layout, growth, size, other)):
            # That trial has overwritten the level's sets, which the memo or the table still has.
            return _stays_frequent(sets, layout, growth, size, own)
    return False


@inlined
def _stays_frequent(sets: Sets, layout: Layout, growth: Growth, size: int, seed: int) -> bool:
    """Narrow the roots of each branch on the path, from the new node up."""
    roots, depth, node = growth.roots, growth.levels[size].depth, size
    roots[size, depth], has_changed = seed, True
    for upper in range(depth - 1, 0, -1):
        node, narrowed = growth.levels[node].parent, roots[size - 1, upper]
        if has_changed:
            narrowed = _above(sets, layout, growth, narrowed, roots[size, upper + 1], node)
            if narrowed < 0:
                return False
            has_changed = narrowed != roots[size - 1, upper]
        roots[size, upper] = narrowed
    return is_frequent(sets, layout, roots[size, 1])


@inlined
def _above(sets: Sets, layout: Layout, growth: Growth, upper: int, lower: int, node: int) -> int:
    """The nodes of one set that lie above a node of another, or -1 if they are too few."""
    memo = growth.memo[_slot(growth, upper, lower)]
    if memo.upper != upper or memo.lower != lower:
        # A lift visits every node, but serves all the sets of its label.
        found = _lift(sets, layout, growth, growth.levels[node].seed, lower)
        if found >= 0:
            found = _intersection(sets, layout, growth, upper, found)
        memo.upper, memo.lower, memo.result = upper, lower, found
    return memo.result


@inlined
def _slot(growth: Growth, upper: int, lower: int) -> int:
    return (upper * 0x9E3779B1 + lower) & len(growth.memo) - 1


@inner
def _lift(sets: Sets, layout: Layout, growth: Growth, seed: int, lower: int) -> int:
    memo = growth.memo[_slot(growth, seed, lower)]
    if memo.upper != seed or memo.lower != lower:
        result = growth.result[: sets.rows[seed].length]
        _keep_above(sets, layout, seed, lower, result)
        growth.counters.work += sets.rows[seed].count + sets.rows[lower].count
        memo.upper, memo.lower = seed, lower
        memo.result = _intern_if_viable(
            sets, layout, sets.rows[seed].label, size_of(result), result
        )
    return memo.result


@inner
def _intersection(sets: Sets, layout: Layout, growth: Growth, one: int, other: int) -> int:
    result = growth.result[: sets.rows[one].length]
    count = intersect(sets.words[span(sets, one)], sets.words[span(sets, other)], result)
    growth.counters.work += len(result)
    if count == sets.rows[one].count:
        return one
    return _intern_if_viable(sets, layout, sets.rows[one].label, count, result)


@inner
def _intern_if_viable(sets: Sets, layout: Layout, label: int, count: int, words: Words) -> int:
    if not may_be_viable(layout, label, count):
        return -1
    support = support_of(layout, label, words)
    return intern(sets, label, support, words) if support >= layout.min_support else -1


@inner
def _keep_above(sets: Sets, layout: Layout, upper_set: int, lower_set: int, result: Words) -> None:
    """Both sets are in preorder: only the first lower node after each node can be below it."""
    words, lower_words = sets.words[span(sets, upper_set)], sets.words[span(sets, lower_set)]
    nodes = layout.node_at[layout.first_node[sets.rows[upper_set].label] :]
    lower_nodes = layout.node_at[layout.first_node[sets.rows[lower_set].label] :]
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
def _descend(sets: Sets, growth: Growth, size: int, is_given: bool, out: Ints) -> None:
    unfinished = unfinished_depth(growth.levels, size, growth.matches)
    growth.counters.work += 8 * size
    if unfinished < 0:
        return
    level, growth.counters.level = growth.levels[size], size
    level.shallowest = max(unfinished, 1)
    if is_given:
        return
    level.at_node, level.at_choice = size, 0
    if not unfinished and size >= growth.counters.min_size:
        record = out[growth.counters.written :]
        record[records.SIZE], record[records.FLAGS] = size, 0
        record[records.SUPPORT] = sets.rows[growth.roots[size, 1]].support
        record[records.ROOT_SUPPORT] = sets.rows[growth.roots[size, 1]].count
        for node in range(size):
            record[records.HEADER + node] = sets.rows[growth.levels[node + 1].seed].label
            record[records.HEADER + size + node] = growth.levels[node + 1].parent - 1
        growth.counters.written += records.HEADER + 2 * size
