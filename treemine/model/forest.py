"""The forest as immutable arrays, with its label table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from subdue_dist.common.arrays import distinct, number_labels
from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.notebook import Drawn

Name = str | int


class Origin:
    """What the input calls its trees and nodes. By default: their positions, from 0."""

    @property
    def is_keyed(self) -> bool:
        """Whether the trees are records, whose children are known by their keys, as in JSON."""
        return False

    def tree_id(self, forest: "Forest", tree: int) -> Name:
        return tree

    def node_id(self, forest: "Forest", node: int) -> Name:
        return node - int(forest.tree_start[forest.tree[node]])

    def node_object(self, forest: "Forest", node: int) -> Any:
        return self.node_id(forest, node)

    def classes(self, forest: "Forest") -> tuple[str, ...] | None:
        return None

    def excerpt(self, forest: "Forest", nodes: Sequence[int]) -> Excerpt | None:
        """The input around these nodes, which are sorted. See `excerpts.source_of`."""
        return None

    def full_names(self) -> set[str]:
        """The names of elements and attributes, with the namespaces that labels may leave out."""
        return set()

    def sort_keys(self) -> dict[str, str]:
        """The labels whose order in the input means nothing, such as JSON's keys.

        The reader put them before their other siblings, sorted by the value given here.
        """
        return {}


class Keyed(Origin):
    @property
    def is_keyed(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Forest(Drawn):
    """Rooted, labelled, ordered trees. Nodes are numbered in preorder, tree after tree."""

    labels: tuple[str, ...]
    """Every label in use, once, sorted."""
    label: NDArray[np.int32]
    """For each node, an index into `labels`."""
    parent: NDArray[np.int32]
    """The number of each node's parent, or -1 for a root."""
    origin: Origin = field(default=Origin(), repr=False)

    def __post_init__(self) -> None:
        """Kernels trust these arrays, and would crash on bad ones."""
        labels = tuple(self.labels)
        if not all(isinstance(name, str) for name in labels) or any(
            first >= second for first, second in pairwise(labels)
        ):
            raise UsageError("a forest's labels must be distinct strings, in sorted order")
        size = np.size(self.parent)
        try:
            label = _one_each(self.label, size, "label")
            parent = _checked_parents(self.parent, size)
        except InputError as fault:
            raise UsageError(fault.cause) from None
        if size and not 0 <= label.min() <= label.max() < len(labels):
            raise UsageError(f"each node's label must be an index into the {len(labels):,} labels")
        vars(self).update(
            labels=labels, label=np.require(label, np.int32, ["C", "W"]), parent=parent
        )

    @staticmethod
    def unchecked(
        labels: tuple[str, ...],
        label: NDArray[np.int32],
        parent: NDArray[np.int32],
        origin: Origin | None = None,
    ) -> "Forest":
        """Build from arrays that are known to be right, at no cost."""
        forest = object.__new__(Forest)
        vars(forest).update(labels=labels, label=label, parent=parent, origin=origin or Origin())
        return forest

    @staticmethod
    def from_depths(names: Sequence[str], codes: ArrayLike, depth: ArrayLike) -> "Forest":
        """Build from each node's index into `names` and its depth, in preorder."""
        table, label = label_table(names, codes)
        depth = _one_each(depth, len(label), "depth")
        _check_preorder((depth >= 0) & (np.diff(depth, prepend=-1) <= 1), depth, "depth")
        return Forest.unchecked(table, label, _parents(depth.astype(np.int32, copy=False)))

    @staticmethod
    def from_parents(labels: Sequence[str], parents: ArrayLike) -> "Forest":
        """Build from each node's label and the number of its parent, in preorder."""
        names, codes = number_labels(labels)
        parent = _checked_parents(parents, len(codes))
        return Forest.unchecked(*label_table(list(map(str, names)), codes), parent)

    @property
    def n_nodes(self) -> int:
        return len(self.parent)

    @property
    def n_trees(self) -> int:
        return len(self.tree_start) - 1

    @cached_property
    def tree_start(self) -> NDArray[np.int32]:
        """Each tree's root, then the number of nodes."""
        return np.append(np.flatnonzero(self.parent < 0), self.n_nodes).astype(np.int32)

    @cached_property
    def tree(self) -> NDArray[np.int32]:
        """The number of each node's tree."""
        return np.repeat(np.arange(self.n_trees, dtype=np.int32), np.diff(self.tree_start))

    @cached_property
    def end(self) -> NDArray[np.int32]:
        """The first node after each node's subtree."""
        last = np.arange(self.n_nodes)
        children = np.flatnonzero(self.parent >= 0)
        np.maximum.at(last, self.parent[children], children)
        # Each pass doubles the number of last-child links followed.
        while not np.array_equal(further := last[last], last):
            last = further
        return (last + 1).astype(np.int32)

    @cached_property
    def depth(self) -> NDArray[np.int32]:
        """The number of each node's ancestors: the earlier nodes whose subtrees have not ended."""
        ended = np.cumsum(np.bincount(self.end, minlength=self.n_nodes + 1))[:-1]
        return (np.arange(self.n_nodes) - ended).astype(np.int32)

    @cached_property
    def label_support(self) -> NDArray[np.intp]:
        """The number of trees that hold each label."""
        return np.bincount(distinct(self.label.astype(np.int64) << 32 | self.tree) >> 32)

    @cached_property
    def classes(self) -> tuple[str, ...] | None:
        """The class of each tree, where the input gives one to all."""
        return self.origin.classes(self)

    def tree_id(self, tree: int) -> Name:
        """The input's own id for a tree."""
        return self.origin.tree_id(self, int(tree))

    def node_id(self, node: int) -> Name:
        """The input's own id or path for a node, within its tree."""
        return self.origin.node_id(self, int(node))

    def node_object(self, node: int) -> Any:
        """The caller's own object for a node, or its id if it came from a file."""
        return self.origin.node_object(self, int(node))

    def named(self, origin: Origin) -> "Forest":
        """The same trees under other ids."""
        return Forest.unchecked(self.labels, self.label, self.parent, origin)

    def anonymous(self) -> "Forest":
        """The same trees without the input's ids and objects, to send to another process."""
        return self.named(Keyed() if self.origin.is_keyed else Origin())


def label_table(
    names: Sequence[str], codes: ArrayLike
) -> tuple[tuple[str, ...], NDArray[np.int32]]:
    """Sort the names that `codes` uses, merge equal ones, and renumber the codes to match."""
    indices = np.asarray(codes, np.intp)
    used = np.flatnonzero(np.bincount(indices, minlength=len(names)))
    in_use = np.fromiter(names, object, len(names))[used]
    order = np.array(sorted(range(len(used)), key=in_use.tolist().__getitem__), np.intp)
    in_order = in_use[order]
    is_new = np.ones(len(used), bool)
    is_new[1:] = in_order[1:] != in_order[:-1]
    renumbered = np.zeros(len(names), np.int32)
    renumbered[used[order]] = np.cumsum(is_new) - 1
    return tuple(in_order[is_new].tolist()), renumbered[indices]


def _one_each(numbers: ArrayLike, n_nodes: int, what: str) -> NDArray[np.signedinteger]:
    array = np.asarray(numbers)
    if array.shape != (n_nodes,) or (n_nodes and array.dtype.kind not in "iu"):
        raise InputError(f"each of the {n_nodes:,} nodes needs one {what}, as a whole number")
    return array if array.dtype.kind == "i" else array.astype(np.int64)


def _checked_parents(parents: ArrayLike, n_nodes: int) -> NDArray[np.int32]:
    given = _one_each(parents, n_nodes, "parent")
    _check_preorder((given >= -1) & (given < np.arange(n_nodes)), given, "parent")
    parent = given.astype(np.int32)
    # Whatever the parents, these depths are those of some forest in preorder.
    depth = Forest.unchecked((), parent, parent).depth
    _check_preorder(_parents(depth) == parent, parent, "parent")
    return parent


def _check_preorder(fits: NDArray[np.bool_], values: NDArray[np.signedinteger], what: str) -> None:
    if not fits.all():
        node = np.argmin(fits)
        raise InputError(
            f"the nodes are not in preorder at node {node}, whose {what} is {values[node]}: "
            "list each node right before its descendants. A root has parent -1 and depth 0"
        )


def _parents(depth: NDArray[np.int32]) -> NDArray[np.int32]:
    """A first child follows its parent in preorder, and its siblings follow it in level order."""
    # NumPy sorts keys of up to 16 bits in linear time.
    by_level = np.argsort(depth.astype(np.min_scalar_type(depth.max(initial=0))), kind="stable")
    is_first = np.diff(depth, prepend=0)[by_level] > 0
    first_sibling = np.maximum.accumulate(np.where(is_first, np.arange(len(depth)), 0))
    parent = np.empty(len(depth), np.int32)
    parent[by_level] = by_level[first_sibling] - 1
    return parent
