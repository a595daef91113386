"""A graph that is compressed in place, so that a level costs only as much as the edges it touches.

Its vertices keep their positions, and new ones are numbered after them. An instance may hold only
vertices that it began with. To use the new ones, begin again from `assembled()`.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, spans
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
    members: NDArray[np.int32]
    """The vertices of the instances, each once."""
    examples: NDArray[np.int32]
    """That of each instance."""


class WorkingGraph:
    def __init__(self, graph: Graph) -> None:
        self.start = graph
        self.size = graph.vertex_count
        """How many vertex numbers are in use."""
        self.edges = EdgeTable(
            graph.source.copy(), graph.target.copy(), graph.edge_label, graph.directed
        )
        """Those that it began with, then those that overlap has added, then spare rows."""
        self._edge_count = graph.edge_count
        self.ids = graph.ids
        self.rank = np.arange(self.size)
        """The vertices of an example are in this order: the latest level's first."""
        self.example = graph.example_of(np.arange(self.size)).astype(np.int32)
        self._is_contracted = np.zeros(self.size, bool)
        self.label_number = {name: number for number, name in enumerate(graph.labels)}.__getitem__
        self._names = list(graph.labels)
        self._is_kept = np.ones(graph.edge_count, bool)
        self._new_labels: list[NDArray[np.int32]] = []
        self._local = np.empty(self.size, np.int32)
        self._incidence: tuple[NDArray[np.int64], NDArray[np.intp]] | None = None

    def index_edges(self) -> None:
        """This pays if many levels will follow."""
        ends = np.append(self.start.source, self.start.target)
        degrees = np.bincount(ends, minlength=self.start.vertex_count)
        self._incidence = starts(degrees), np.argsort(ends) % max(self.start.edge_count, 1)

    def _touching(self, vertices: NDArray[np.integer]) -> NDArray[np.intp]:
        indexed, first = vertices[:0].astype(np.intp), 0
        if self._incidence:
            start, edges = self._incidence
            indexed, first = distinct(edges[spans(start, vertices)[0]]), self.start.edge_count
        if first == self._edge_count:
            return indexed
        is_given = np.zeros(self.size, bool)
        is_given[vertices] = True
        source, target = (end[first : self._edge_count] for end in self.edges[:2])
        return np.append(indexed, first + np.flatnonzero(is_given[source] | is_given[target]))

    def change(self, embeddings: Embeddings) -> Change:
        members = embeddings.members[embeddings.members != ABSENT]
        edges = self._touching(members)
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
        examples = np.empty(count, np.int32)
        examples[embeddings.instance] = self.example[embeddings.anchors]
        return Change(embeddings, contraction, edges, before, after, distinct(members), examples)

    def apply(self, change: Change, label: str, overlap_label: str) -> NDArray[np.object_]:
        """Returns the new vertices' ids: `label#1`, `label#2` and so on."""
        contraction, edges, after = change.contraction, change.edges, change.after
        count, moved = contraction.count, edges[contraction.is_outside]
        self._is_kept[edges] = contraction.is_outside
        self.edges.source[moved] = after.source[: len(moved)]
        self.edges.target[moved] = after.target[: len(moved)]
        self._names += [label, overlap_label]
        if contraction.overlaps:
            added = after.take(np.arange(len(moved), len(after.source)))
            labels = np.where(added.label == OVERLAP, len(self._names) - 1, added.label)
            self._add_edges(added._replace(label=labels))
        self._new_labels.append(np.full(count, len(self._names) - 2, np.int32))

        new = slice(self.size, self.size + count)
        self._make_room(new.stop)
        self.ids[new] = [f"{label}#{number}" for number in range(1, count + 1)]
        self.rank[new] = np.arange(count) - new.stop
        self.example[new] = change.examples
        self._is_contracted[change.members] = True
        self.size = new.stop
        return self.ids[new].copy()

    def _make_room(self, size: int) -> None:
        if size > len(self.rank):
            more = size - len(self.rank) + size // 4
            self.ids = np.append(self.ids, np.empty(more, object))
            self.rank = np.pad(self.rank, (0, more))
            self._local = np.pad(self._local, (0, more))
            self.example = np.pad(self.example, (0, more))
            self._is_contracted = np.pad(self._is_contracted, (0, more))

    def _add_edges(self, added: EdgeTable) -> None:
        new = slice(self._edge_count, self._edge_count + len(added.source))
        if new.stop > len(self._is_kept):
            more = new.stop - len(self._is_kept) + new.stop // 4
            self.edges = EdgeTable._make(np.pad(column, (0, more)) for column in self.edges)
            self._is_kept = np.pad(self._is_kept, (0, more))
        for column, values in zip(self.edges, added, strict=True):
            column[new] = values
        self._is_kept[new], self._edge_count = True, new.stop

    def assembled(self) -> tuple[Graph, NDArray[np.intp]]:
        """The graph as it now is, and the number here of each of its vertices."""
        old = self.start
        kept = np.flatnonzero(~self._is_contracted[: self.size])
        kept = kept[np.argsort(self.rank[kept], kind="stable")]
        example = self.example[kept]
        kept = kept[np.argsort(example, kind="stable")]
        position = np.empty(self.size, np.int32)
        position[kept] = np.arange(len(kept))

        names = tuple(self._names)
        labels = Labels(names, np.concatenate([old.vertex_label, *self._new_labels])[kept])
        source, target, label, directed = self.edges.take(self._is_kept)
        edge_labels = Labels(names, label.astype(np.int32, copy=False))
        edges = Edges(position[source], position[target], edge_labels, directed)
        sizes = np.bincount(example, minlength=old.example_count)
        examples = Examples(starts(sizes), old.positive, old.classes, old.example_names)
        return assemble(Vertices(self.ids[kept], labels), edges, examples), kept
