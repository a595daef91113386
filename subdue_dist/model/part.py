"""What one rank holds of a graph: some vertices, with every edge that touches them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, joined
from subdue_dist.common.jit.gather import gathered
from subdue_dist.common.jit.lists import starts
from subdue_dist.model.adjacency import (
    NEIGHBOUR_MASK,
    TYPE_SHIFT,
    Adjacency,
    breadth_first,
    index_edges,
    invert,
    sort_entries,
)
from subdue_dist.model.edge_types import EdgeType
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Edge


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Facts about the whole graph, which all of its parts share."""

    labels: tuple[str, ...]
    edge_types: NDArray[np.int32]
    vertices_per_type: NDArray[np.int64]
    """For each half-edge type, how many vertices have it."""
    positive: NDArray[np.bool_]
    """For each example."""
    classes: tuple[str, ...] | None
    vertex_count: int
    edge_count: int
    _half_types: dict[tuple, tuple[int, int] | None] = field(default_factory=dict, init=False)

    def label_number(self, label: str) -> int:
        """-1 for a label that the graph lacks."""
        number = bisect_left(self.labels, label)
        return number if self.labels[number : number + 1] == (label,) else -1

    def edge_type_of(self, half_type: int) -> EdgeType:
        source_label, target_label, label, directed, loop = self.edge_types[half_type >> 1].tolist()
        return EdgeType(source_label, target_label, label, bool(directed), bool(loop))

    def half_edge_types_of(self, labels: tuple[str, ...], edge: Edge) -> tuple[int, int] | None:
        """At the source and target of a pattern's edge; None if the graph has no such edge."""
        names = labels[edge.source], labels[edge.target], edge.label
        shape = edge.directed, edge.source == edge.target
        if (names, shape) not in self._half_types:
            source, target, label = map(self.label_number, names)
            self._half_types[names, shape] = self._look_up(EdgeType(source, target, label, *shape))
        return self._half_types[names, shape]

    def _look_up(self, edge_type: EdgeType) -> tuple[int, int] | None:
        flipped = not edge_type.directed and edge_type.source_label > edge_type.target_label
        if flipped:
            edge_type = edge_type._replace(
                source_label=edge_type.target_label, target_label=edge_type.source_label
            )
        row = bisect_left(self.edge_types, list(edge_type), key=np.ndarray.tolist)
        if self.edge_types[row : row + 1].tolist() != [list(edge_type)]:
            return None
        half_types = 2 * row, 2 * row + (not edge_type.is_symmetric)
        return (half_types[1], half_types[0]) if flipped else half_types


class VertexColumns(NamedTuple):
    """One column a fact, one row a vertex."""

    number: NDArray[np.int32]
    """Unique in the whole graph. In a part it follows the order in which instances are sought."""
    position: NDArray[np.int32]
    """The place in the input, on which the description length depends."""
    label: NDArray[np.int32]
    example: NDArray[np.int32]
    id: NDArray[Any]
    owner: NDArray[Any]
    """The rank, or in a stored partition the shard, that owns it."""

    def take(self, rows: NDArray[np.integer] | slice) -> "VertexColumns":
        return VertexColumns(*(column[rows] for column in self))


@dataclass(frozen=True, eq=False)
class Piece:
    """Vertices and their entries. It says nothing of labels, so it is cheap to send.

    The vertices that it owns come first. The others are *ghosts*: the far ends of cut edges,
    which have no entries here. The owned ones are in the order of their numbers.
    """

    vertices: VertexColumns
    adjacency: Adjacency

    @property
    def owned(self) -> int:
        return len(self.adjacency.start) - 1

    @property
    def size(self) -> int:
        return len(self.vertices.number)

    def restricted(
        self, kept: NDArray[np.integer], half_types: NDArray[np.bool_] | None = None
    ) -> "Piece":
        """The piece that owns only the `kept` vertices (ascending), with entries of these types."""
        start, entry = self.adjacency
        degrees = self.adjacency.degrees_of(kept)
        new_start = starts(degrees)
        entry = entry[np.repeat(start[kept] - new_start[:-1], degrees) + np.arange(new_start[-1])]
        if half_types is not None:
            wanted = half_types[entry >> TYPE_SHIFT]
            new_start, entry = starts(wanted)[new_start], entry[wanted]
        neighbour = entry & NEIGHBOUR_MASK
        is_ghost = np.zeros(self.size, bool)
        is_ghost[neighbour] = True
        is_ghost[kept] = False
        ghosts = np.flatnonzero(is_ghost)
        rows = np.concatenate([kept, ghosts[np.argsort(self.vertices.number[ghosts])]])
        renumbered = np.empty(self.size, np.int32)
        renumbered[rows] = np.arange(len(rows))
        entry += renumbered[neighbour] - neighbour
        adjacency = Adjacency(new_start, entry)
        sort_entries(adjacency)
        return Piece(self.vertices.take(rows), adjacency)

    @staticmethod
    def merged(pieces: Sequence["Piece"]) -> "Piece":
        """The piece that owns all that these own. An edge between two of them is cut no more."""
        if len(pieces) == 1:
            return pieces[0]
        owners = joined([piece.vertices.take(slice(piece.owned)) for piece in pieces])
        ghosts = [piece.vertices.take(slice(piece.owned, None)) for piece in pieces]
        table = joined([owners, *ghosts])
        # An owner's row comes before any ghost of it, so the first row of a number is the true one.
        numbers, first_row = np.unique(table.number, return_index=True)
        entries = []
        for piece in pieces:
            row = first_row[np.searchsorted(numbers, piece.vertices.number)]
            neighbour = piece.adjacency.entry & NEIGHBOUR_MASK
            entries.append(piece.adjacency.entry - neighbour + row[neighbour])
        start = starts(np.concatenate([piece.adjacency.degrees for piece in pieces]))
        stacked = Piece(table, Adjacency(start, np.concatenate(entries)))
        return stacked.restricted(np.argsort(owners.number, kind="stable"))


def narrowed(ids: NDArray[Any]) -> NDArray[Any]:
    """Ids are a third of a large result, and seldom need 64 bits."""
    fit = (
        not ids.dtype.hasobject and -(1 << 31) < ids.min(initial=0) <= ids.max(initial=0) < 1 << 31
    )
    return ids.astype(np.int32, copy=False) if fit else ids


def examples_at(example_start: NDArray[np.int64], position: NDArray[np.int32]) -> NDArray[np.int32]:
    if len(example_start) == 2:
        return np.zeros(len(position), np.int32)  # which takes no memory until it is written
    return np.repeat(np.arange(len(example_start) - 1, dtype=np.int32), np.diff(example_start))[
        position
    ]


@dataclass(frozen=True, eq=False)
class Part:
    """A piece with its catalogue: all that a search needs."""

    catalogue: Catalogue
    piece: Piece

    @classmethod
    def whole(cls, graph: Graph) -> Self:
        edge_types, adjacency = index_edges(graph)
        position, adjacency = breadth_first(adjacency)
        vertices = VertexColumns(
            number=np.arange(len(position), dtype=np.int32),
            position=position,
            label=gathered(graph.vertex_label, position),
            example=examples_at(graph.example_start, position),
            id=gathered(narrowed(graph.ids), position),
            owner=np.zeros(len(position), np.int32),
        )
        piece = Piece(vertices, adjacency)
        inverted_index = invert(adjacency, 2 * len(edge_types))
        facts = graph.positive, graph.classes, graph.vertex_count, graph.edge_count
        catalogue = Catalogue(graph.labels, edge_types, np.diff(inverted_index[0]), *facts)
        return cls.indexed(catalogue, piece, inverted_index)

    @classmethod
    def indexed(cls, catalogue: Catalogue, piece: Piece, inverted_index: list[NDArray]) -> Self:
        """Spares the cached property a second pass."""
        part = cls(catalogue, piece)
        vars(part)["inverted_index"] = inverted_index
        return part

    def with_piece(self, piece: Piece) -> Self:
        return replace(self, piece=piece)

    @cached_property
    def inverted_index(self) -> list[NDArray]:
        return invert(self.piece.adjacency, len(self.catalogue.vertices_per_type))

    def vertices_with(self, half_type: int) -> NDArray[np.int32]:
        """The owned vertices that have an edge with this half-edge type."""
        start, vertices = self.inverted_index
        return vertices[start[half_type] : start[half_type + 1]]

    @cached_property
    def examples(self) -> NDArray[np.integer]:
        """The examples of which it owns a vertex."""
        return distinct(self.piece.vertices.example[: self.piece.owned])

    def to_graph(self) -> Graph:
        """The graph again, from a part that owns all of it. Edges come in no particular order."""
        vertices, adjacency = self.piece.vertices, self.piece.adjacency
        half_type = adjacency.entry >> TYPE_SHIFT
        source = np.repeat(vertices.position, adjacency.degrees)
        target = vertices.position[adjacency.entry & NEIGHBOUR_MASK]
        source_label, target_label, label, directed, _ = self.catalogue.edge_types.T
        listed_twice = ((directed == 0) & (source_label == target_label))[half_type >> 1]
        once = np.where(listed_twice, source <= target, half_type % 2 == 0)
        edge_type = half_type[once] >> 1
        in_order = vertices.take(np.argsort(vertices.position))
        positive = self.catalogue.positive
        return Graph(
            labels=self.catalogue.labels,
            vertex_label=in_order.label,
            source=source[once],
            target=target[once],
            edge_label=label[edge_type],
            directed=directed[edge_type].astype(bool),
            example_start=np.searchsorted(in_order.example, np.arange(len(positive) + 1)),
            positive=positive,
            ids=in_order.id if in_order.id.dtype.hasobject else in_order.id.astype(np.int64),
            classes=self.catalogue.classes,
        )
