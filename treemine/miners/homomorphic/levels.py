"""A growing pattern, one row a node, and the tests that need the pattern alone."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.bits import ONE, lowest_one
from subdue_dist.common.jit.compile import inlined, inner
from treemine.miners.homomorphic.layout import Longs, Words

# For each level: its last node, where its next child goes, and the least depth that may have one.
SEED, PARENT, DEPTH, PREVIOUS, AT_NODE, AT_CHOICE, SHALLOWEST = range(7)


class Matches(NamedTuple):
    """Scratch for matching a pattern with itself."""

    at: Words
    """For each node, a bitmap of the nodes at which its branch occurs."""
    below: Words
    """For each node, a bitmap of the nodes below which its branch occurs."""
    last_with: Longs
    """For each label's set, the last node with that label."""


def matches_for(n_levels: int, n_seeds: int) -> Matches:
    at, below = np.empty((2, n_levels, n_levels // 64 + 1), np.uint64)
    return Matches(at, below, np.empty(n_seeds, np.int64))


@inlined
def is_canonical(levels: Longs, size: int) -> bool:
    """No branch on the rightmost path may come before its previous sibling."""
    previous, node = 0, size - 1
    while node != levels[size, PARENT]:
        previous, node = node, levels[node, PARENT]
    levels[size, PREVIOUS], levels[size, DEPTH] = previous, levels[node, DEPTH] + 1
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


@inlined
def _same(levels: Longs, one: int, other: int) -> bool:
    return levels[one, DEPTH] == levels[other, DEPTH] and levels[one, SEED] == levels[other, SEED]


@inlined
def repeats_a_chain(levels: Longs, size: int) -> bool:
    """Of two branches with one label throughout, one always occurs in the other."""
    node = size - 1
    while node > levels[size, PARENT] and levels[node, SEED] == levels[size, SEED]:
        node -= 1
    return node == levels[size, PARENT] and node < size - 1


@inner
def unfinished_depth(levels: Longs, size: int, m: Matches) -> int:
    """The depth of the deepest branch on the path that occurs in an earlier sibling, or 0.

    It is -1 if an earlier sibling occurs in such a branch, which no growth can mend.
    """
    if levels[size, DEPTH] == size:
        return 0
    _match_labels(levels, size, m)
    _match_branches(levels, size, m)
    node, unfinished = size, 0
    while node:
        sibling = levels[node, PREVIOUS]
        while sibling:
            if _has(m.at, sibling, node) or _has(m.below, sibling, node):
                return -1
            if _has(m.at, node, sibling) or _has(m.below, node, sibling):
                unfinished = max(unfinished, levels[node, DEPTH])
            sibling = levels[sibling, PREVIOUS]
        node = levels[node, PARENT]
    return unfinished


@inlined
def _match_labels(levels: Longs, size: int, m: Matches) -> None:
    for node in range(1, size + 1):
        m.last_with[levels[node, SEED]] = node
    for place in range(size // 64 + 1):
        for node in range(1, size + 1):
            m.at[node, place] = m.below[node, place] = 0
        for node in range(max(64 * place, 1), min(64 * place + 63, size) + 1):
            _add(m.at, m.last_with[levels[node, SEED]], node)
        for node in range(1, size + 1):
            m.at[node, place] = m.at[m.last_with[levels[node, SEED]], place]


@inlined
def _match_branches(levels: Longs, size: int, m: Matches) -> None:
    for node in range(size, 1, -1):
        for place in range(size // 64 + 1):
            word = m.at[node, place]
            while word:
                above = levels[64 * place + lowest_one(word), PARENT]
                while above and not _has(m.below, node, above):
                    _add(m.below, node, above)
                    above = levels[above, PARENT]
                word &= word - ONE
        for place in range(size // 64 + 1):
            m.at[levels[node, PARENT], place] &= m.below[node, place]


@inlined
def _has(bitmaps: Words, row: int, node: int) -> bool:
    return bitmaps[np.uint64(row), np.uint64(node >> 6)] >> np.uint64(node & 63) & ONE == ONE


@inlined
def _add(bitmaps: Words, row: int, node: int) -> None:
    bitmaps[np.uint64(row), np.uint64(node >> 6)] |= ONE << np.uint64(node & 63)
