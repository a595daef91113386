"""The anomalies of a forest: places that nearly match a normal pattern, in any order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from subdue_dist.analysis.anomalies.result import (
    Anomalies,
    Anomaly,
    Branch,
    Deviation,
    NormalPattern,
)
from subdue_dist.analysis.anomalies.running import find_anomalies
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.labels import shown
from subdue_dist.common.results.wording import LONGEST_LABEL, label_word
from treemine.analysis.summary import as_graph
from treemine.model.forest import Forest, Name
from treemine.model.pattern import Pattern

_RECORD, _ITEM, _NO_ITEM = "$", "[]", "<array>"

Forests = tuple[Forest, Forest | None]
"""The trees to judge, and those that say what is normal, if they are others."""


@dataclass(frozen=True, eq=False, repr=False)
class NormalTree(NormalPattern):
    @property
    def pattern(self) -> Pattern:
        """Its supports are not counted."""
        parents = (-1, *(edge[0] for edge in self.shape.edges if edge))
        return Pattern(tuple(label or "" for label in self.shape.labels), parents, 0, 0)

    def __str__(self) -> str:
        return str(self.pattern)

    def shape_fields(self) -> dict[str, Any]:
        return {"labels": list(self.pattern.labels), "parents": list(self.pattern.parents)}


@dataclass(frozen=True, eq=False, repr=False)
class TreeAnomaly(Anomaly):
    """A place in a tree that nearly matches a normal pattern."""

    edges_word = "pairs of parent and child"

    forest: Forest

    @property
    def tree(self) -> Name:
        return self.forest.tree_id(self.forest.tree[self.marked[0]])

    @property
    def nodes(self) -> list[Any]:
        """The input's ids, or the caller's objects. None is absent, and added ones come last."""
        return [None if at is None else self.forest.node_object(at) for at in self.positions]

    @property
    def marked(self) -> list[int]:
        """The positions of the nodes that are changed or added, or that lack a child."""
        ends = ((self.positions[each.far], self.positions[each.near]) for each in self.deviations)
        return sorted({(near or 0) if far is None else far for far, near in ends})

    @property
    def edits(self) -> list[dict[str, Any]]:
        edits: list[dict[str, Any]] = []
        for node, (was, label) in enumerate(zip_longest(self.normal.labels, self.shape.labels)):
            if label is None:
                edits.append({"edit": "remove node", "node": node})
            elif was is None and (edge := self.shape.edges[node - 1]):
                parent, child, _, _ = edge
                link = {"parent": parent} if child == node else {"child": child}
                edits.append({"edit": "add node", "node": node, "label": label, **link})
            elif label != was:
                edits.append({"edit": "relabel node", "node": node, "label": label})
        return edits

    def place_fields(self) -> dict[str, Any]:
        nodes = [None if at is None else self.forest.node_id(at) for at in self.positions]
        return {
            "tree": self.tree,
            "nodes": nodes,
            "positions": self.positions,
            "marked": self.marked,
        }

    def place_cells(self) -> tuple[Any, Any]:
        return self.tree, self.forest.node_id(self.positions[self.deviations[0].near] or 0)

    def name(self, deviation: Deviation) -> str:
        forest, node = self.forest, self.positions[deviation.near] or 0
        tree = f"{'record' if forest.origin.is_keyed else 'tree'} {shown(self.tree, LONGEST_LABEL)}"
        if forest.parent[node] < 0:
            return tree
        id_ = forest.node_id(node)
        place = f"node {id_}" if isinstance(id_, int) else shown(id_, 2 * LONGEST_LABEL)
        return place if forest.n_trees == 1 else f"{tree} at {place}"

    def subject(self, deviation: Deviation) -> str:
        label = self.normal.labels[deviation.near]
        if self.forest.origin.is_keyed and label in (_RECORD, _ITEM):
            return "records" if label == _RECORD else "items"
        return f"{label_word(label)} nodes"

    def spelled(self, branch: Branch, determiner: str = "") -> str:
        """A record has its keys, which need no noun."""
        if branch.direction != "in" and self.forest.origin.is_keyed:
            return f"{determiner} {label_word(branch.far)}".lstrip()
        relative = "parent" if branch.direction == "in" else "child"
        return f"{determiner or 'a'} {relative} {label_word(branch.far)}"


@dataclass(frozen=True, eq=False, repr=False)
class TreeAnomalies(Anomalies[TreeAnomaly]):
    """The normal patterns of a forest, and the places that deviate from them."""

    place_columns = ("tree", "node")

    forest: Forest

    def named_as(self, forest: Forest) -> "TreeAnomalies":
        """The same anomalies, with the ids of a forest of the same trees."""
        found = [replace(each, forest=forest) for each in self.anomalies]
        return replace(self, anomalies=found, forest=forest)


def anonymous(forests: Forests) -> Forests:
    forest, normal = forests
    return forest.anonymous(), normal and normal.anonymous()


def run_anomalies(job: Job, read: Callable[[], Forests]) -> TreeAnomalies:
    """Collective. Only the master reads, and only it gets the anomalies."""
    with job.phase("reading"):
        own = read() if job.ranks.is_master else None
        shared = job.ranks.broadcast(own and anonymous(own))
    forest, normal = own or shared
    items = (_ITEM, _NO_ITEM) if forest.origin.is_keyed else ()
    patterns, found = find_anomalies(
        job, as_graph(forest), as_graph(normal) if normal else None, items
    )
    return TreeAnomalies(
        [NormalTree(**vars(each)) for each in patterns],
        [TreeAnomaly(**vars(each), forest=forest) for each in found],
        normal is not None,
        job.stopped,
        forest,
    )
