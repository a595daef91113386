"""Where a pattern occurs: found from its leaves up, then mapped from its root down."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from subdue_dist.common.jit.record_arrays import one_row
from treemine.isomorphism import placing
from treemine.isomorphism.placing import Branches, Nodes, Numbers
from treemine.model.forest import Forest
from treemine.model.pattern import Occurrences
from treemine.model.query import Match
from treemine.model.wildcards import fitting

_IMAGES_AT_ONCE = 1 << 18
_REMEMBERED_NODES = 1 << 22
_SHARED_DEPTH = 32  # deeper pattern nodes are sought only as deep, so that chains stay cheap


class Interrupted(Exception):
    """Raised when `should_stop` says so."""


class _Subpattern:
    """A subpattern, and the nodes at which it occurs."""

    def __init__(self, roots: Nodes) -> None:
        self.roots = roots
        self.keys: Numbers | None = None


class SubtreeMatcher:
    """Finds patterns in one forest. Subpatterns that recur are looked for once.

    With a `wildcard`, a label that holds it stands for all that fit, unless the forest has it.
    """

    def __init__(
        self,
        forest: Forest,
        match: Match,
        ordered: bool,
        should_stop: Callable[[], Any] = bool,
        wildcard: str = "",
    ) -> None:
        self._forest, self.match, self.ordered = forest, match, ordered
        self.should_stop, self.wildcard = should_stop, wildcard
        self._subpatterns: dict[tuple[str, int, tuple[int, ...]], _Subpattern] = {}
        self._remembered = 0
        self._node_object = cache(forest.node_object)  # a path or a place in code is slow to spell

    def roots(self, labels: Sequence[str], parents: Sequence[int]) -> Nodes:
        """The nodes at which the pattern occurs, in order."""
        return self._subpatterns_of(labels, parents, _children(parents))[0].roots

    def trees(self, labels: Sequence[str], parents: Sequence[int]) -> Nodes:
        """The trees in which the pattern occurs, in order."""
        trees = self._forest.tree[self.roots(labels, parents)]
        return np.concatenate([trees[:1], trees[1:][trees[1:] != trees[:-1]]])

    def mappings(
        self, labels: Sequence[str], parents: Sequence[int], limit: int | None = None
    ) -> Nodes:
        """A row for each root, up to `limit`, with the image of each pattern node."""
        return self._mapped(labels, parents, slice(limit))

    def mappings_in(
        self, labels: Sequence[str], parents: Sequence[int], trees: Sequence[int]
    ) -> Nodes:
        """A row for the first root in each of some trees, which must hold the pattern."""
        firsts = self.roots(labels, parents).searchsorted(self._forest.tree_start.take(trees))
        return self._mapped(labels, parents, firsts)

    def _mapped(self, labels: Sequence[str], parents: Sequence[int], chosen: Any) -> Nodes:
        children = _children(parents)
        subpatterns = self._subpatterns_of(labels, parents, children)
        roots = subpatterns[0].roots[chosen]
        images = np.empty((len(labels), len(roots)), np.int32)
        images[0] = roots
        for node, below in children.items() if len(roots) else ():
            placed = self._placed(tuple(subpatterns[child] for child in below), images[node])
            images[below] = np.concatenate(list(placed)).T
        return images.T

    def occurrences(
        self, labels: Sequence[str], parents: Sequence[int], limit: int | None = None
    ) -> Occurrences:
        return Occurrences(self._forest, self.mappings(labels, parents, limit), self._node_object)

    def _subpatterns_of(
        self, labels: Sequence[str], parents: Sequence[int], children: dict[int, list[int]]
    ) -> list[_Subpattern]:
        if self._remembered > _REMEMBERED_NODES:
            self._subpatterns, self._remembered = {}, 0
        depths = [0] * len(labels)
        for node in range(1, len(labels)):
            depths[node] = depths[parents[node]] + 1
        subpatterns: list[Any] = [None] * len(labels)
        for node in reversed(range(len(labels))):
            if self.should_stop():
                raise Interrupted
            branches = tuple(subpatterns[child] for child in children.get(node, ()))
            depth = depths[node] if depths[node] > _SHARED_DEPTH else 0
            order = map(id, branches)
            key = labels[node], depth, tuple(order if self.ordered else sorted(order))
            if key not in self._subpatterns:
                self._subpatterns[key] = _Subpattern(self._roots(labels[node], depth, branches))
                self._remembered += len(self._subpatterns[key].roots) + 100
            subpatterns[node] = self._subpatterns[key]
        return subpatterns

    def _roots(self, label: str, depth: int, branches: tuple[_Subpattern, ...]) -> Nodes:
        nodes = self._labelled.get(label, np.empty(0, np.int32))
        if not len(nodes) and self.wildcard:
            codes = fitting(self._forest.labels, label, self.wildcard)
            nodes = np.flatnonzero(np.isin(self._forest.label, codes)).astype(np.int32)
        if branches:
            nodes = self._above(nodes, min(branches, key=lambda branch: len(branch.roots)))
        if depth:
            nodes = nodes[self._forest.depth[nodes] >= depth]
        if not branches or not len(nodes):
            return nodes
        fits = [images[:, 0] >= 0 for images in self._placed(branches, nodes)]
        return nodes[np.concatenate(fits)]

    def _above(self, nodes: Nodes, branch: _Subpattern) -> Nodes:
        """A quick first cut of the nodes that may have this branch."""
        if not len(nodes) or not len(branch.roots):
            return nodes[:0]
        if self.match != "induced":
            return nodes[: nodes.searchsorted(branch.roots[-1])]
        parents = (self._keys(branch) >> 32).astype(np.int32)
        parents = parents[np.diff(parents, prepend=-1) > 0]
        if self.wildcard:
            return parents[np.isin(parents, nodes)]
        return parents[self._forest.label[parents] == self._forest.label[nodes[0]]]

    def _keys(self, subpattern: _Subpattern) -> Numbers:
        if subpattern.keys is None:
            roots = subpattern.roots.astype(np.int64)
            if self.match == "induced":
                subpattern.keys = np.sort(self._forest.parent[roots].astype(np.int64) << 32 | roots)
            else:
                # Keep the lowest roots: they leave siblings the most room, and do not overlap.
                following = np.append(roots[1:], self._forest.n_nodes)
                subpattern.keys = roots[following >= self._forest.end[roots]]
        return subpattern.keys

    def _placed(self, subpatterns: tuple[_Subpattern, ...], roots: Nodes) -> Iterator[Nodes]:
        """The images of the branches below each of `roots`, some rows at a time."""
        branches = self._branches(subpatterns)
        place, scratch = self._method(branches)
        step = max(1, _IMAGES_AT_ONCE // len(subpatterns))
        for first in range(0, len(roots), step):
            some, row = roots[first : first + step], 0
            images = np.empty((len(some), len(subpatterns)), np.int32)
            while row < len(some):
                if self.should_stop():
                    raise Interrupted
                row = place(branches, some, images, row, scratch)
            yield images

    def _branches(self, subpatterns: tuple[_Subpattern, ...]) -> Branches:
        kinds = {subpattern: kind for kind, subpattern in enumerate(dict.fromkeys(subpatterns))}
        keys = [self._keys(subpattern) for subpattern in kinds]
        return Branches(
            kind=np.array([kinds[subpattern] for subpattern in subpatterns], np.int64),
            start=np.cumsum([0, *map(len, keys)]),
            keys=np.concatenate(keys),
            parent_weight=2**32 if self.match == "induced" else 0,
            may_overlap=self.match == "homomorphic",
            end=self._forest.end,
        )

    def _method(self, branches: Branches) -> tuple[Callable[..., int], Any]:
        n_kinds, n_branches = len(branches.start) - 1, len(branches.kind)
        if self.ordered or self.match == "homomorphic" or n_kinds == 1:
            return placing.place_leftmost, 0
        if self.match == "induced":
            scratch = np.full((4, n_kinds), -1, np.int64)
            return placing.match_children, placing.Matching(self._no_owners, *scratch)
        wanted = np.bincount(branches.kind)
        is_countable = n_kinds < 63 and math.prod((wanted + 1).tolist()) < 2**63
        return placing.pack_descendants, placing.Packing(
            counters=one_row(placing.COUNTERS),
            wanted=wanted,
            radix=np.cumprod([1, *wanted[:-1] + 1]) if is_countable else np.zeros_like(wanted),
            nearest=np.empty_like(wanted),
            chosen=np.full(n_branches + 1, -1, np.int64),
            image=np.empty(n_branches, np.int64),
            slots=np.argsort(branches.kind, kind="stable"),
            failures=np.full(1 << min(n_branches + 2, placing.MEMO_BITS), -1, placing.FAILURE),
        )

    @cached_property
    def _no_owners(self) -> Nodes:
        return np.full(self._forest.n_nodes, -1, np.int32)

    @cached_property
    def _labelled(self) -> dict[str, Nodes]:
        forest = self._forest
        by_label = np.argsort(forest.label, kind="stable").astype(np.int32)
        groups = np.split(by_label, np.cumsum(np.bincount(forest.label))[:-1])
        return dict(zip(forest.labels, groups, strict=True))


def _children(parents: Sequence[int]) -> dict[int, list[int]]:
    """The children of each inner node. Parents come before their children."""
    children: dict[int, list[int]] = {}
    for node in range(1, len(parents)):
        children.setdefault(parents[node], []).append(node)
    return children
