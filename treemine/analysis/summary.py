"""The summary of a forest: a few unlike induced patterns, whose instances share no edge."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.summary.choosing import Chosen, choose, leftovers
from subdue_dist.analysis.summary.result import Part, Summary
from subdue_dist.analysis.summary.variants import variants
from subdue_dist.common.arrays import distinct, evenly
from subdue_dist.common.classes import Classes, listed_classes
from subdue_dist.common.mpi.job import Job
from subdue_dist.model.edge_types import EdgeColumns
from subdue_dist.model.typed_graph import LabelledGraph, TypedGraph
from treemine.model.forest import Forest
from treemine.model.pattern import Occurrence, Occurrences, Pattern

_SAMPLED = 24


@dataclass(frozen=True, eq=False, repr=False)
class TreePart(Part):
    """One pattern of a summary, with its instances."""

    pattern: Pattern
    """Its supports count the instances: their trees, and their top nodes."""
    forest: Forest

    @property
    def instances(self) -> list[Occurrence]:
        """In the input's own ids, or the caller's own objects."""
        return list(Occurrences(self.forest, self.vertices))

    def __str__(self) -> str:
        return str(self.pattern)

    @property
    def labels(self) -> list[str]:
        return list(self.pattern.labels)

    def shape_fields(self) -> dict[str, Any]:
        """`sample` has a few instances by position in the forest, for a page to draw."""
        shape = {"labels": list(self.pattern.labels), "parents": list(self.pattern.parents)}
        return shape | {"sample": self.vertices[evenly(self.count, _SAMPLED)].tolist()}

    def instance_fields(self) -> Iterator[dict[str, Any]]:
        forest = self.forest
        for row in self.vertices:
            nodes = [forest.node_id(node) for node in row.tolist()]
            yield {"tree": forest.tree_id(forest.tree[row[0]]), "nodes": nodes}


@dataclass(frozen=True, eq=False, repr=False)
class TreeSummary(Summary[TreePart]):
    """The patterns that together describe a forest, and the edges that they leave."""

    forest: Forest
    ordered: bool

    @property
    def left_edges(self) -> NDArray[np.intp]:
        """The positions in the forest of the nodes whose edge to a parent lies in no instance."""
        return self._without_instances(self.forest.parent >= 0)

    def named_as(self, forest: Forest) -> "TreeSummary":
        """The same summary, with the ids of a forest of the same trees."""
        classes = listed_classes(forest.classes)
        parts = [
            replace(part, forest=forest, class_counts=_counts(part.vertices, forest, classes))
            for part in self.patterns
        ]
        return replace(self, patterns=parts, forest=forest)

    def to_fields(self) -> dict[str, Any]:
        return super().to_fields() | {"ordered": self.ordered}


def run_summary(job: Job, read: Callable[[], Forest], ordered: bool | None) -> TreeSummary:
    """Collective. Only the master reads, and only its summary has the input's own ids."""
    with job.phase("reading"):
        own = read() if job.ranks.is_master else None
        shared = job.ranks.broadcast(own and own.anonymous())
    forest = own or shared
    ordered = not forest.origin.is_keyed if ordered is None else ordered
    with job.phase("searching"):
        typed = TypedGraph(as_graph(forest), ordered)
        cover = choose(job, typed)
    heads = variants([chosen.steps for chosen in cover.patterns], typed)
    classes = listed_classes(forest.classes)
    parts = [_part(*each, forest, classes) for each in zip(cover.patterns, heads, strict=True)]
    left = leftovers(cover, typed)
    return TreeSummary(
        parts, typed.edge_count, left, cover.plain_bits, job.stopped, forest, ordered
    )


def as_graph(forest: Forest) -> LabelledGraph:
    child = np.flatnonzero(forest.parent >= 0).astype(np.int32)
    directed = np.ones(len(child), np.bool_)
    edges = EdgeColumns(forest.parent[child], child, np.zeros_like(child), directed)
    return LabelledGraph(forest.labels, forest.label, edges, is_forest=True)


def _part(chosen: Chosen, head: int | None, forest: Forest, classes: Classes | None) -> TreePart:
    """The pattern's nodes are put in the preorder of its first instance."""
    order = np.argsort(chosen.instances.vertices[0])
    nodes = chosen.instances.vertices[:, order]
    nodes = nodes[np.argsort(nodes[:, 0], kind="stable")]
    first = chosen.instances.vertices[0, order]
    labels = tuple(forest.labels[label] for label in forest.label[first].tolist())
    parents = (-1, *np.searchsorted(first, forest.parent[first[1:]]).tolist())
    supports = (len(distinct(each)) for each in (forest.tree[nodes[:, 0]], nodes[:, 0]))
    share = chosen.instances.edges.size / (forest.n_nodes - forest.n_trees)
    pattern = Pattern(labels, parents, *supports)  # type: ignore[arg-type]
    counts = _counts(nodes, forest, classes)
    return TreePart(nodes, nodes[:, 1:], share, chosen.saving, head, counts, pattern, forest)


def _counts(
    nodes: NDArray[np.int32], forest: Forest, classes: Classes | None
) -> dict[str, int] | None:
    return classes.counts(forest.tree[nodes[:, 0]]) if classes else None
