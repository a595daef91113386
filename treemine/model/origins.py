"""The ways in which an input names its trees and nodes. A name is made only when asked for."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.excerpts import Excerpt
from treemine.model.forest import Forest, Name, Origin


@dataclass(frozen=True, eq=False)
class Listed(Origin):
    """Ids and objects given one by one. Where there is none, the position stands in."""

    tree_ids: Sequence[Name | None] | None = None
    node_ids: Sequence[Name] | None = None
    objects: Sequence[Any] | None = None

    def tree_id(self, forest: Forest, tree: int) -> Name:
        given = None if self.tree_ids is None else self.tree_ids[tree]
        return tree if given is None else given

    def node_id(self, forest: Forest, node: int) -> Name:
        return super().node_id(forest, node) if self.node_ids is None else self.node_ids[node]

    def node_object(self, forest: Forest, node: int) -> Any:
        return self.node_id(forest, node) if self.objects is None else self.objects[node]


@dataclass(frozen=True, eq=False)
class Selected(Origin):
    """Some nodes of a forest, under the names that they had there."""

    whole: Forest
    kept: NDArray[np.intp]

    @property
    def is_keyed(self) -> bool:
        return self.whole.origin.is_keyed

    def tree_id(self, forest: Forest, tree: int) -> Name:
        root = self.kept[forest.tree_start[tree]]
        outer = self.whole.tree_id(self.whole.tree[root])
        if self.whole.parent[root] < 0:
            return outer
        inner = self.whole.node_id(root)
        return inner if (self.whole.n_trees, outer) == (1, 0) else f"{outer}:{inner}"

    def node_id(self, forest: Forest, node: int) -> Name:
        return self.whole.node_id(self.kept[node])

    def node_object(self, forest: Forest, node: int) -> Any:
        return self.whole.node_object(self.kept[node])

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        return self.whole.origin.excerpt(self.whole, self.kept[list(nodes)].tolist())

    def classes(self, forest: Forest) -> tuple[str, ...] | None:
        classes, trees = self.whole.classes, self.whole.tree[self.kept[forest.tree_start[:-1]]]
        return classes and tuple(classes[tree] for tree in trees.tolist())

    def sort_keys(self) -> dict[str, str]:
        return self.whole.origin.sort_keys()

    def full_names(self) -> set[str]:
        return self.whole.origin.full_names()


@dataclass(frozen=True, eq=False)
class Joined(Origin):
    """Forests end to end. A tree from a file is named after it; any other, by its position."""

    parts: Sequence[Forest]
    files: Sequence[str | None]
    starts: Sequence[int]
    groups: Mapping[int, str]
    """By the number of a part, the class that replaces those of its trees."""

    @property
    def is_keyed(self) -> bool:
        return all(part.origin.is_keyed for part in self.parts)

    def tree_id(self, forest: Forest, tree: int) -> Name:
        index, root = self._place(int(forest.tree_start[tree]))
        part, file = self.parts[index], self.files[index]
        if file is None:
            return tree
        inner = part.tree_id(part.tree[root])
        return file if (part.n_trees, inner) == (1, 0) else f"{file}:{inner}"

    def node_id(self, forest: Forest, node: int) -> Name:
        index, inside = self._place(node)
        return self.parts[index].node_id(inside)

    def node_object(self, forest: Forest, node: int) -> Any:
        index, inside = self._place(node)
        return self.parts[index].node_object(inside)

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        index, _ = self._place(nodes[0])
        part = self.parts[index]
        return part.origin.excerpt(part, [node - self.starts[index] for node in nodes])

    def classes(self, forest: Forest) -> tuple[str, ...] | None:
        classes: list[str] = []
        for at, part in enumerate(self.parts):
            classes += [self.groups[at]] * part.n_trees if at in self.groups else part.classes or ()
        return tuple(classes) if len(classes) == forest.n_trees else None

    def sort_keys(self) -> dict[str, str]:
        return dict(pair for part in self.parts for pair in part.origin.sort_keys().items())

    def full_names(self) -> set[str]:
        return {name for part in self.parts for name in part.origin.full_names()}

    def _place(self, node: int) -> tuple[int, int]:
        index = bisect_right(self.starts, node) - 1
        return index, node - self.starts[index]


def path_to(forest: Forest, node: int) -> list[int]:
    """The nodes from the root down to this one."""
    path = []
    while node >= 0:
        path.append(node)
        node = int(forest.parent[node])
    return path[::-1]
