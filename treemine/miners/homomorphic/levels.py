"""A growing pattern, one row a node, and the tests that need the pattern alone."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.bits import ONE, lowest_one
from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Table, row_type
from treemine.miners.homomorphic.layout import Longs, Words

# The pattern of the first k nodes: its last node, and where its next one goes.
LEVEL = row_type(
    seed=np.int64,  # the set of all nodes with its label
    parent=np.int64,
    depth=np.int64,
    previous=np.int64,  # its left sibling, or 0
    at_node=np.int64,  # the parent of the next candidate
    at_choice=np.int64,  # which of that parent's possible labels the candidate has
    shallowest=np.int64,  # the least depth at which a node may get a child
)


class SelfMatches(NamedTuple):
    """Scratch for matching a pattern with itself."""

    at: Words
    """For each node, a bitmap of the nodes at which its branch occurs."""
    below: Words
    """For each node, a bitmap of the nodes below which its branch occurs."""
    last_with: Longs
    """For each label's set, the last node with that label."""


def matches_for(n_levels: int, n_seeds: int) -> SelfMatches:
    at, below = np.empty((2, n_levels, n_levels // 64 + 1), np.uint64)
    return SelfMatches(at, below, np.empty(n_seeds, np.int64))


@inlined
def is_canonical(levels: Table, size: int) -> bool:
    """No branch on the rightmost path may come before its previous sibling."""
    previous, node = 0, size - 1
    while node != levels[size].parent:
        previous, node = node, levels[node].parent
    levels[size].previous, levels[size].depth = previous, levels[node].depth + 1
    node = size
    while node:
        earlier, later = levels[node].previous, node
        if earlier:
            while later <= size and earlier < node and _same(levels, earlier, later):
                earlier, later = earlier + 1, later + 1
            if later <= size:
                rise = levels[earlier].depth - levels[later].depth
                if rise < 0 or (rise == 0 and levels[later].seed < levels[earlier].seed):
                    return False
        node = levels[node].parent
    return True


@inlined
def _same(levels: Table, one: int, other: int) -> bool:
    return levels[one].depth == levels[other].depth and levels[one].seed == levels[other].seed


@inlined
def repeats_a_chain(levels: Table, size: int) -> bool:
    """Of two branches with one label throughout, one always occurs in the other."""
    node = size - 1
    while node > levels[size].parent and levels[node].seed == levels[size].seed:
        node -= 1
    return node == levels[size].parent and node < size - 1


@inner
def unfinished_depth(levels: Table, size: int, matches: SelfMatches) -> int:
    """The depth of the deepest branch on the path that occurs in an earlier sibling, or 0.

    It is -1 if an earlier sibling occurs in such a branch, and so stays redundant for good.
    """
    if levels[size].depth == size:
        return 0
    _match_labels(levels, size, matches)
    _match_branches(levels, size, matches)
    node, unfinished = size, 0
    while node:
        sibling = levels[node].previous
        while sibling:
            if _has(matches.at, sibling, node) or _has(matches.below, sibling, node):
                return -1
            if _has(matches.at, node, sibling) or _has(matches.below, node, sibling):
                unfinished = max(unfinished, levels[node].depth)
            sibling = levels[sibling].previous
        node = levels[node].parent
    return unfinished


@inlined
def _match_labels(levels: Table, size: int, matches: SelfMatches) -> None:
    for node in range(1, size + 1):
        matches.last_with[levels[node].seed] = node
    for place in range(size // 64 + 1):
        for node in range(1, size + 1):
            matches.at[node, place] = matches.below[node, place] = 0
        for node in range(max(64 * place, 1), min(64 * place + 63, size) + 1):
            _add(matches.at, matches.last_with[levels[node].seed], node)
        for node in range(1, size + 1):
            matches.at[node, place] = matches.at[matches.last_with[levels[node].seed], place]


@inlined
def _match_branches(levels: Table, size: int, matches: SelfMatches) -> None:
    for node in range(size, 1, -1):
        for place in range(size // 64 + 1):
            word = matches.at[node, place]
            while word:
                above = levels[64 * place + lowest_one(word)].parent
                while above and not _has(matches.below, node, above):
                    _add(matches.below, node, above)
                    above = levels[above].parent
                word &= word - ONE
        for place in range(size // 64 + 1):
            matches.at[levels[node].parent, place] &= matches.below[node, place]


@inlined
def _has(bitmaps: Words, row: int, node: int) -> bool:
    return bitmaps[np.uint64(row), np.uint64(node >> 6)] >> np.uint64(node & 63) & ONE == ONE


@inlined
def _add(bitmaps: Words, row: int, node: int) -> None:
    bitmaps[np.uint64(row), np.uint64(node >> 6)] |= ONE << np.uint64(node & 63)
