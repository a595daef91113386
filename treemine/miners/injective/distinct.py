"""Reduces a forest to what a search needs: each distinct tree once, with its number of copies."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Table
from treemine.miners.ancestors import nearest_above
from treemine.miners.injective.state import NODE
from treemine.model.forest import Forest
from treemine.model.query import Query

_latest: WeakKeyDictionary[Forest, tuple[tuple[bool, int], Table]] = WeakKeyDictionary()
"""The trials that choose a threshold mostly ask for the same nodes again."""


def distinct_nodes(forest: Forest, query: Query) -> Table:
    """The NODE records of the distinct trees, in canonical order if the query is unordered."""
    key = query.ordered, query.min_support if query.match == "embedded" else 0
    latest = _latest.get(forest)
    if latest is None or latest[0] != key:
        _latest.clear()
        latest = _latest[forest] = key, _nodes(forest, *key)
    return latest[1]


def _nodes(forest: Forest, ordered: bool, label_support: int) -> Table:
    if label_support > 1:
        forest = _without_rare_labels(forest, label_support)
    if not ordered:
        forest = _sorted(forest)
    form = np.empty(forest.n_nodes, np.int32)
    table = np.full(2 << forest.n_nodes.bit_length(), -1, np.int32)
    _number_forms(forest.label, forest.end, table, form)
    roots = forest.tree_start[:-1]
    _, first, count = np.unique(form[roots], return_index=True, return_counts=True)
    copies = np.zeros(forest.n_trees, np.int32)
    copies[first] = count
    kept = np.flatnonzero(copies[forest.tree])
    shift = kept - np.arange(len(kept))
    tree, parent = forest.tree[kept], forest.parent[kept]
    nodes = np.empty(len(kept), NODE)
    nodes["label"], nodes["form"] = forest.label[kept], form[kept]
    nodes["end"] = forest.end[kept] - shift
    nodes["parent"] = np.where(parent < 0, -1, parent - shift)
    nodes["tree"], nodes["copies"] = roots[tree] - shift, copies[tree]
    return nodes


def _without_rare_labels(forest: Forest, min_support: int) -> Forest:
    """Splice out the nodes that no pattern can use. Who is above whom stays the same."""
    pairs = np.sort(forest.label * np.int64(forest.n_trees) + forest.tree)
    support = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // forest.n_trees)
    keep = (support[forest.label] >= min_support) | (forest.parent < 0)
    above = nearest_above(forest.parent, keep)
    parent = np.where(above < 0, -1, (np.cumsum(keep) - 1)[above])
    return Forest(forest.labels, forest.label[keep], parent[keep].astype(np.int32))


def _sorted(forest: Forest) -> Forest:
    """The same trees with all siblings in the canonical order of unordered patterns."""
    token = forest.label - forest.depth * np.int64(len(forest.labels))
    order = np.empty(forest.n_nodes, np.int32)
    _sort_siblings(token, forest.end, np.empty_like(order), np.empty_like(order), order)
    position = np.empty_like(order)
    position[order] = np.arange(forest.n_nodes)
    parent = forest.parent[order]
    return Forest(forest.labels, forest.label[order], np.where(parent < 0, -1, position[parent]))


@kernel
def _sort_siblings(
    token: NDArray[Any], end: Ints, following: Ints, last: Ints, order: Ints
) -> None:
    """Bottom up, link each subtree's nodes in their new preorder; then list them in `order`."""
    for node in range(len(end) - 1, -1, -1):
        count, child = 0, node + 1
        while child < end[node]:
            order[count] = child
            count, child = count + 1, end[child]
        _shell_sort(token, end, following, order, count)
        last[node] = node
        for index in range(count):
            following[last[node]] = order[index]
            last[node] = last[order[index]]
    root = 0
    while root < len(end):
        order[root] = root
        for index in range(root + 1, end[root]):
            order[index] = following[order[index - 1]]
        root = end[root]


@inner
def _shell_sort(token: NDArray[Any], end: Ints, following: Ints, row: Ints, count: int) -> None:
    gap = count
    while gap > 1:
        gap = (gap * 5 - 1) // 11 if gap > 4 else 1
        for index in range(gap, count):
            moved, hole = row[index], index
            while hole >= gap and _precedes(token, end, following, moved, row[hole - gap]):
                row[hole] = row[hole - gap]
                hole -= gap
            row[hole] = moved


@inner
def _precedes(token: NDArray[Any], end: Ints, following: Ints, one: int, other: int) -> bool:
    size, other_size = end[one] - one, end[other] - other
    for _ in range(min(size, other_size)):
        if token[one] != token[other]:
            return token[one] < token[other]
        one, other = following[one], following[other]
    return size > other_size


@kernel
def _number_forms(label: Ints, end: Ints, table: Ints, form: Ints) -> None:
    """Give equal subtrees one number, that of the last of them, by hashing label and children."""
    for node in range(len(end) - 1, -1, -1):
        code, child = np.int64(label[node]), node + 1
        while child < end[node]:
            code = (code * 1_000_003 + form[child] + 1) & 0x7FFF_FFFF
            child = end[child]
        slot = (code * 0x9E37_79B1 >> 16) & (len(table) - 1)
        while table[slot] >= 0 and not _alike(label, end, form, node, table[slot]):
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot] = node
        form[node] = table[slot]


@inner
def _alike(label: Ints, end: Ints, form: Ints, node: int, other: int) -> bool:
    if label[node] != label[other] or end[node] - node != end[other] - other:
        return False
    child = node + 1
    while child < end[node] and form[child] == form[child - node + other]:
        child = end[child]
    return child == end[node]
