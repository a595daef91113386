"""A graph that is compressed in place, so that a level costs only as much as the edges it touches.

Its vertices keep their positions, and new ones are numbered after them. An instance may hold only
vertices that it began with. To use the new ones, begin again from `assembled()`.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, joined, spans
from subdue_dist.common.jit.lists import starts
from subdue_dist.discovery.scoring.contraction import OVERLAP, Contraction, EdgeTable
from subdue_dist.formats.assemble import Edges, Examples, Labels, Vertices, assemble
from subdue_dist.model.embeddings import ABSENT, Embeddings
from subdue_dist.model.graph import Graph


class Change(NamedTuple):
    """What contracting some instances would do."""

    embeddings: Embeddings
    contraction: Contraction
    """Its edges are those of `before`."""
    edges: NDArray[np.intp]
    """Those that touch an instance."""
    before: EdgeTable
    after: EdgeTable
    """Those that remain, in order, and then any that overlap adds."""


class WorkingGraph:
    def __init__(self, graph: Graph) -> None:
        self.start = graph
        self.size = graph.vertex_count
        """How many vertex numbers are in use."""
        self.edges = EdgeTable(
            graph.source.copy(), graph.target.copy(), graph.edge_label, graph.directed
        )
        self.ids = graph.ids
        self.rank = np.arange(self.size)
        """The vertices of an example are in this order: the latest level's first."""
        self.is_contracted = np.zeros(self.size, bool)
        self.label_number = {name: number for number, name in enumerate(graph.labels)}.__getitem__
        self._names = list(graph.labels)
        self._is_kept = np.ones(graph.edge_count, bool)
        self._added: list[EdgeTable] = []
        self._anchors: list[NDArray[np.intp]] = []
        self._new_labels: list[NDArray[np.int32]] = []
        self._local = np.empty(self.size, np.int32)
        self._incidence: tuple[NDArray[np.int64], NDArray[np.intp]] | None = None

    def index_edges(self) -> None:
        """This pays if many levels will follow."""
        ends = np.append(self.start.source, self.start.target)
        degrees = np.bincount(ends, minlength=self.start.vertex_count)
        self._incidence = starts(degrees), np.argsort(ends) % max(self.start.edge_count, 1)

    def touching(self, vertices: NDArray[np.integer]) -> NDArray[np.intp]:
        if self._incidence:
            start, edges = self._incidence
            return distinct(edges[spans(start, vertices)[0]])
        is_given = np.zeros(self.size, bool)
        is_given[vertices] = True
        return np.flatnonzero(is_given[self.edges.source] | is_given[self.edges.target])

    def change(self, embeddings: Embeddings) -> Change:
        members = embeddings.members[embeddings.members != ABSENT]
        edges = self.touching(members)
        before = self.edges.take(edges)
        # The vertices at hand are numbered for now by their last place in this list.
        vertices, local = np.concatenate([members, before.source, before.target]), self._local
        local[vertices] = np.arange(len(vertices), dtype=np.int32)
        renumbered = np.where(embeddings.members == ABSENT, ABSENT, local[embeddings.members])
        contraction = Contraction(
            replace(embeddings, members=renumbered),
            before._replace(source=local[before.source], target=local[before.target]),
            len(vertices),
            self.label_number,
        )
        after, count = contraction.contracted_edges(vertices), contraction.count
        source, target = (np.where(end < count, end + self.size, end - count) for end in after[:2])
        after = after._replace(source=source, target=target)
        return Change(embeddings, contraction, edges, before, after)

    def apply(self, change: Change, label: str, overlap_label: str) -> NDArray[np.object_]:
        """Returns the new vertices' ids: `label#1`, `label#2` and so on."""
        embeddings, contraction, edges, _, after = change
        count, moved = contraction.count, edges[contraction.is_outside]
        self._is_kept[edges] = contraction.is_outside
        self.edges.source[moved] = after.source[: len(moved)]
        self.edges.target[moved] = after.target[: len(moved)]
        self._names += [label, overlap_label]
        if contraction.overlaps:
            added = after.take(np.arange(len(moved), len(after.source)))
            labels = np.where(added.label == OVERLAP, len(self._names) - 1, added.label)
            self._added.append(added._replace(label=labels))
        anchors = np.empty(count, np.intp)
        anchors[embeddings.instance] = embeddings.anchors
        self._anchors.append(anchors)
        self._new_labels.append(np.full(count, len(self._names) - 2, np.int32))

        new = slice(self.size, self.size + count)
        self._make_room(new.stop)
        self.ids[new] = [f"{label}#{number}" for number in range(1, count + 1)]
        self.rank[new] = np.arange(count) - new.stop
        self.is_contracted[embeddings.members[embeddings.members != ABSENT]] = True
        self.size = new.stop
        return self.ids[new].copy()

    def _make_room(self, size: int) -> None:
        if size > len(self.rank):
            more = size - len(self.rank) + size // 4
            self.ids = np.append(self.ids, np.empty(more, object))
            self.rank = np.pad(self.rank, (0, more))
            self._local = np.pad(self._local, (0, more))
            self.is_contracted = np.pad(self.is_contracted, (0, more))

    def assembled(self) -> tuple[Graph, NDArray[np.intp]]:
        """The graph as it now is, and the number here of each of its vertices."""
        old = self.start
        kept = np.flatnonzero(~self.is_contracted[: self.size])
        kept = kept[np.argsort(self.rank[kept], kind="stable")]
        example = old.example_of(np.arange(old.vertex_count))
        example = np.concatenate([example, *(example[each] for each in self._anchors)])[kept]
        kept = kept[np.argsort(example, kind="stable")]
        position = np.empty(self.size, np.int32)
        position[kept] = np.arange(len(kept))

        names = tuple(self._names)
        labels = Labels(names, np.concatenate([old.vertex_label, *self._new_labels])[kept])
        source, target, label, directed = joined([self.edges.take(self._is_kept), *self._added])
        edge_labels = Labels(names, label.astype(np.int32, copy=False))
        edges = Edges(position[source], position[target], edge_labels, directed)
        sizes = np.bincount(example, minlength=old.example_count)
        examples = Examples(starts(sizes), old.positive, old.classes, old.example_names)
        return assemble(Vertices(self.ids[kept], labels), edges, examples), kept
