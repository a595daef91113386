"""Forests made from other forests, whose nodes keep the input's names."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import UsageError
from treemine.model.forest import Forest, label_table
from treemine.model.origins import Joined, Selected


def drop_leaves(forest: Forest) -> Forest:
    """Remove every node that has no child. A tree of one node disappears."""
    is_parent = np.zeros(forest.n_nodes, bool)
    is_parent[:-1] = forest.parent[1:] == np.arange(forest.n_nodes - 1)
    if not is_parent.any():
        raise UsageError("--drop-leaves leaves nothing: every tree is a single node")
    return _select(forest, is_parent)


def split_at(forest: Forest, label: str) -> Forest:
    """Keep the outermost subtrees whose root has this label, each as a tree."""
    if label not in forest.labels:
        raise UsageError(f"--split-at: no node is labelled {label!r}; {_hint(forest, label)}")
    matches = forest.label == forest.labels.index(label)
    reach = np.maximum.accumulate(np.where(matches, forest.end, 0))
    return _select(forest, np.arange(forest.n_nodes) < reach)


def join(parts: Sequence[Forest], files: Sequence[str | None]) -> Forest:
    """Put forests end to end. `files` names the file, if any, that each came from."""
    starts = list(accumulate((part.n_nodes for part in parts), initial=0))
    names: list[str] = []
    codes, parents = [], []
    for part, start in zip(parts, starts, strict=False):
        codes.append(part.label + len(names))
        parents.append(np.where(part.parent < 0, part.parent, part.parent + start))
        names += part.labels
    table = label_table(names, np.concatenate(codes))
    return Forest(*table, np.concatenate(parents), Joined(parts, files, starts))


def _select(forest: Forest, keep: NDArray[np.bool_]) -> Forest:
    """A kept node whose parent is not kept becomes a root."""
    kept = np.flatnonzero(keep)
    # The extra last entry is where a root's parent, -1, looks itself up.
    renumbered = np.full(forest.n_nodes + 1, -1, np.int32)
    renumbered[kept] = np.arange(len(kept))
    table = label_table(forest.labels, forest.label[kept])
    return Forest(*table, renumbered[forest.parent[kept]], Selected(forest, kept))


def _hint(forest: Forest, wanted: str) -> str:
    alike = [label for label in forest.labels if wanted.casefold() in label.casefold()]
    if alike:
        return f"did you mean {min(alike, key=len)!r}?"
    commonest = np.argsort(-np.bincount(forest.label), kind="stable")[:5]
    return "the commonest labels are " + ", ".join(repr(forest.labels[i]) for i in commonest)
