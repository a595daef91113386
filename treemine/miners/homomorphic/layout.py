"""The forest arranged for bitmaps. A set holds nodes of one label, and has a bit for each."""

from typing import NamedTuple

import numpy as np
from bitarray import bitarray
from numpy.typing import NDArray

from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import Ints
from treemine.miners.ancestors import nearest_above
from treemine.model.forest import Forest
from treemine.model.query import Query

Words = NDArray[np.uint64]
Longs = NDArray[np.int64]


class Layout(NamedTuple):
    """A set is viable if it is frequent, or becomes so when lifted to nested ancestors."""

    label: Ints
    tree: Ints
    end: Ints
    bit: Ints
    """Each node's position among the nodes of its label."""
    node_at: Ints
    first_node: Longs
    """For each label, where its nodes begin in `node_at`."""
    first_word: Longs
    """For each label and one past the last, where its words begin in `tree_ends`."""
    tree_ends: Words
    """The last node of each label in each tree."""
    viable_above: Ints
    """The nearest ancestor whose label may be viable, or -1."""
    nesting_above: Ints
    """The nearest ancestor whose label is frequent and occurs below itself, or -1."""
    gain: Ints
    """The most ancestors of one such label that a node has."""
    greatest_gain: Ints
    """For each label, the greatest gain of its nodes."""
    min_support: int
    min_root_support: int


class Seeds(NamedTuple):
    """The labels that may be viable, and the set of all nodes for each."""

    labels: Longs
    supports: Longs
    words: Words
    depth: Longs
    """For every label, the mean depth of its nodes, rounded up."""


def laid_out(forest: Forest, query: Query) -> tuple[Layout, Seeds]:
    label, n_labels = forest.label, len(forest.labels)
    node_at = np.argsort(label, kind="stable").astype(np.int32)
    sorted_label, counts = label[node_at], np.bincount(label)
    first_node, first_word = starts(counts), starts((counts + 63) // 64)
    bit = np.empty_like(label)
    bit[node_at] = np.arange(forest.n_nodes) - first_node[sorted_label]
    ends_tree = np.diff(_keys(sorted_label, forest.tree[node_at]), append=-1) != 0
    supports = np.bincount(sorted_label[ends_tree], minlength=n_labels)

    in_enough_trees = supports >= query.min_support
    nesting = _nesting(forest, node_at)
    can_raise = in_enough_trees & (counts >= query.min_root_support)
    can_raise &= np.maximum.reduceat(nesting[node_at], first_node[:-1]) > 1
    can_raise &= query.min_root_support > max(query.min_support, 1)
    gain = _greatest_above(forest.parent, np.where(can_raise[label], nesting, 0))
    most_roots = np.maximum(counts, np.bincount(label, gain))
    is_viable = in_enough_trees & (most_roots >= query.min_root_support)

    tree_ends = _no_bits(first_word[-1])
    tree_ends[(64 * first_word[sorted_label] + bit[node_at])[ends_tree].tolist()] = 1
    layout = Layout(
        label=label,
        tree=forest.tree,
        end=forest.end,
        bit=bit,
        node_at=node_at,
        first_node=first_node,
        first_word=first_word,
        tree_ends=np.frombuffer(memoryview(tree_ends), np.uint64),
        viable_above=nearest_above(forest.parent, is_viable[label]),
        nesting_above=nearest_above(forest.parent, can_raise[label]),
        gain=gain,
        greatest_gain=np.maximum.reduceat(gain[node_at], first_node[:-1]),
        min_support=max(query.min_support, 1),
        min_root_support=max(query.min_root_support, 1),
    )
    viable = np.flatnonzero(is_viable)
    depth = np.ceil(np.bincount(label, forest.depth) / counts).astype(np.int64)
    return layout, Seeds(viable, supports[viable], _full_sets(counts[viable]), depth)


def _keys(major: Ints, minor: Ints) -> Longs:
    return major.astype(np.int64) << 32 | minor


def _no_bits(n_words: int) -> bitarray:
    return bitarray(64 * int(n_words), endian="little")


def _full_sets(counts: Longs) -> Words:
    first_word = starts((counts + 63) // 64)
    bits = _no_bits(first_word[-1])
    for first, count in zip((64 * first_word[:-1]).tolist(), counts.tolist(), strict=True):
        bits[first : first + count] = 1
    return np.frombuffer(memoryview(bits), np.uint64)


def _nesting(forest: Forest, node_at: Ints) -> Ints:
    """The nodes with its own label from each node up to its root: those begun and not ended."""
    labels = forest.label[node_at]
    ends = np.sort(_keys(labels, forest.end[node_at]))
    nesting = np.empty_like(node_at)
    nesting[node_at] = np.arange(1, len(ends) + 1) - ends.searchsorted(
        _keys(labels, node_at), "right"
    )
    return nesting


def _greatest_above(parent: Ints, values: Ints) -> Ints:
    """Each pass doubles the distance covered. The extra last entries serve the parent -1."""
    greatest, above = np.append(np.append(values, 0)[parent], 0), np.append(parent, -1)
    while above.max() >= 0 and greatest.any():
        greatest, above = np.maximum(greatest, greatest[above]), above[above]
    return greatest[:-1].astype(np.int32)
