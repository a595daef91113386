"""Forests made from other forests, whose nodes keep the input's names."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import UsageError
from treemine.model.forest import Forest, label_table
from treemine.model.origins import Joined, Selected
from treemine.model.wildcards import fitting


def drop_leaves(forest: Forest) -> Forest:
    """Remove every node that has no child. A tree of one node disappears."""
    is_parent = np.zeros(forest.n_nodes, bool)
    is_parent[:-1] = forest.parent[1:] == np.arange(forest.n_nodes - 1)
    if not is_parent.any():
        raise UsageError("--drop-leaves leaves nothing: every tree is a single node")
    return _select(forest, is_parent)


def drop(forest: Forest, labels: Sequence[str]) -> Forest:
    """Remove the subtrees whose root has one of these labels, which may hold wildcards."""
    codes = [code for label in labels for code in fitting(forest.labels, label)]
    is_gone = _in_subtrees(forest, np.isin(forest.label, codes))
    if is_gone.all():
        raise UsageError("--drop leaves nothing: every root has such a label")
    return _select(forest, ~is_gone)


def collapse(forest: Forest) -> Forest:
    """Keep the first of each run of siblings whose subtrees are equal, once collapsed."""
    is_repeat = np.zeros(forest.n_nodes, bool)
    shapes: dict[tuple[int, ...], int] = {}
    below: dict[int, list[int]] = {}
    ends, labels, parents = forest.end.data, forest.label.data, forest.parent.data
    for node in reversed(range(forest.n_nodes)):
        shape = shapes.setdefault((labels[node], *below.pop(node, ())), len(shapes))
        if parents[node] >= 0:
            later = below.setdefault(parents[node], [])
            if later and later[-1] == shape:
                is_repeat[ends[node]] = True
            else:
                later.append(shape)
    return _select(forest, ~_in_subtrees(forest, is_repeat))


def split_at(forest: Forest, labels: Sequence[str]) -> Forest:
    """Keep the outermost subtrees whose root has one of these labels, each as a tree."""
    codes = [forest.labels.index(label) for label in labels if label in forest.labels]
    if not codes:
        raise UsageError(no_such_label(forest, labels[0]))
    return _select(forest, _in_subtrees(forest, np.isin(forest.label, codes)))


def _in_subtrees(forest: Forest, is_top: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.arange(forest.n_nodes) < np.maximum.accumulate(np.where(is_top, forest.end, 0))


def no_such_label(forest: Forest, label: str, flag: str = "--split-at") -> str:
    return f"{flag}: no node is labelled {label!r}; {_hint(forest, label)}"


def sort_siblings(tree: Forest, keys: Mapping[str, str]) -> Forest:
    """Put the siblings whose labels have a sort key first, in its order. The rest keep theirs."""
    labels = [tree.labels[label] for label in tree.label.tolist()]
    children: list[list[int]] = [[] for _ in range(tree.n_nodes + 1)]
    rank = [(label not in keys, keys.get(label, "")) for label in labels]
    for node in sorted(range(tree.n_nodes), key=rank.__getitem__):
        children[tree.parent[node]].append(node)
    order, pending = [], children[-1][::-1]
    while pending:
        order.append(node := pending.pop())
        pending += children[node][::-1]
    return Forest.from_depths(tree.labels, tree.label[order], tree.depth[order])


def select_trees(forest: Forest, trees: NDArray[np.intp]) -> Forest:
    """The given trees alone, in the forest's own order."""
    return forest if len(trees) == forest.n_trees else _select(forest, np.isin(forest.tree, trees))


def join(
    parts: Sequence[Forest], files: Sequence[str | None], groups: Mapping[int, str] | None = None
) -> Forest:
    """Put forests end to end. `files` names the file, if any, that each came from.

    `groups` gives all the trees of some parts a class.
    """
    starts = list(accumulate((part.n_nodes for part in parts), initial=0))
    names: list[str] = []
    codes, parents = [], []
    for part, start in zip(parts, starts, strict=False):
        codes.append(part.label + len(names))
        parents.append(np.where(part.parent < 0, part.parent, part.parent + start))
        names += part.labels
    table = label_table(names, np.concatenate(codes))
    origin = Joined(parts, files, starts, groups or {})
    return Forest.unchecked(*table, np.concatenate(parents), origin)


def _select(forest: Forest, keep: NDArray[np.bool_]) -> Forest:
    """A kept node whose parent is not kept becomes a root."""
    kept = np.flatnonzero(keep)
    # The extra last entry is where a root's parent, -1, looks itself up.
    renumbered = np.full(forest.n_nodes + 1, -1, np.int32)
    renumbered[kept] = np.arange(len(kept))
    table = label_table(forest.labels, forest.label[kept])
    return Forest.unchecked(*table, renumbered[forest.parent[kept]], Selected(forest, kept))


def _hint(forest: Forest, wanted: str) -> str:
    alike = [label for label in forest.labels if wanted.casefold() in label.casefold()]
    if alike:
        return f"did you mean {min(alike, key=len)!r}?"
    commonest = np.argsort(-np.bincount(forest.label), kind="stable")[:5]
    return "the commonest labels are " + ", ".join(repr(forest.labels[i]) for i in commonest)
