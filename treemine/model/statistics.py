"""The measures of a forest, and how many induced subtrees it has."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treemine.model.forest import Forest

_FEW = 32  # longer products are halved, so that big numbers only meet others of their size


class Spread(NamedTuple):
    least: int
    most: int
    mean: float


@dataclass(frozen=True)
class Statistics:
    """The sizes, depths and labels of a forest."""

    trees: int
    nodes: int
    leaves: int
    sizes: Spread
    depths: Spread
    """In levels: a tree of one node has depth 1."""
    most_children: int
    label_counts: dict[str, int] = field(repr=False)
    """The commonest first."""
    induced_subtrees: int = field(repr=False)
    """The connected sets of nodes: an upper bound on the number of induced patterns."""

    def rows(self) -> list[dict[str, str | int]]:
        """A row for each label, the commonest first."""
        return [{"label": label, "nodes": count} for label, count in self.label_counts.items()]


def measure(forest: Forest) -> Statistics:
    children = np.bincount(forest.parent[forest.parent >= 0], minlength=forest.n_nodes)
    counts = np.bincount(forest.label)
    commonest = np.argsort(-counts, kind="stable").tolist()
    return Statistics(
        trees=forest.n_trees,
        nodes=forest.n_nodes,
        leaves=int(np.count_nonzero(children == 0)),
        sizes=_spread(np.diff(forest.tree_start)),
        depths=_spread(np.maximum.reduceat(forest.depth, forest.tree_start[:-1]) + 1),
        most_children=int(children.max()),
        label_counts={forest.labels[label]: int(counts[label]) for label in commonest},
        induced_subtrees=count_induced_subtrees(forest),
    )


def count_induced_subtrees(forest: Forest) -> int:
    """Sum, over the nodes, the subtrees with that root: the product of (1 + each child's).

    A path that follows the largest children is worked out as a whole, since its numbers are the
    large ones.
    """
    size = forest.end - np.arange(forest.n_nodes)
    inner = np.flatnonzero(size > 1)[::-1]
    leaves = np.bincount(forest.parent[size == 1] + 1, minlength=forest.n_nodes + 1)[1:]
    parents = forest.parent[inner]
    continues = (parents >= 0) & (2 * size[inner] > size[parents])
    totals = [forest.n_nodes - len(inner)]
    paths: dict[int, list[int]] = {}
    side_factors: dict[int, list[int]] = {}
    columns = inner.tolist(), parents.tolist(), leaves[inner].tolist(), continues.tolist()
    for node, parent, n_leaves, is_continued in zip(*columns, strict=True):
        path = paths.pop(node, [])
        path.append(_product(side_factors.pop(node, ())) << n_leaves)
        if is_continued:
            paths[parent] = path
        else:
            _, rooted, _, total = _climb(path)
            totals.append(total)
            side_factors.setdefault(parent, []).append(1 + rooted)
    return sum(sorted(totals))


def _spread(values: NDArray[np.int32]) -> Spread:
    return Spread(int(values.min()), int(values.max()), float(values.mean()))


def _product(factors: Sequence[int]) -> int:
    if len(factors) <= _FEW:
        return math.prod(factors)
    return _product(factors[: len(factors) // 2]) * _product(factors[len(factors) // 2 :])


def _climb(factors: list[int]) -> tuple[int, int, int, int]:
    """Up a path, each node turns r rooted subtrees into factor x (1 + r).

    Return (a, b, c, d): from r below the path, its top has ar + b, and all its nodes cr + d.
    """
    if len(factors) <= _FEW:
        a, b, c, d = 1, 0, 0, 0
        for factor in factors:
            a, b = factor * a, factor * (1 + b)
            c, d = c + a, d + b
        return a, b, c, d
    a, b, c, d = _climb(factors[: len(factors) // 2])
    e, f, g, h = _climb(factors[len(factors) // 2 :])
    return e * a, e * b + f, c + g * a, d + g * b + h
