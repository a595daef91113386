"""A whole graph or forest whose adjacency also knows each edge by its number.

Summaries and anomalies need that, as they give each edge to an instance. Vertices and edges keep
the numbers that they have in the input.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_rows
from subdue_dist.common.groups import Groups
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.model.adjacency import TYPE_SHIFT, Adjacency, TypedEdges, first_entry, list_entries
from subdue_dist.model.edge_types import EdgeColumns, EdgeType, are_asymmetric, type_edges
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Edge

_MANY_VALUES = 16


class LabelledGraph(NamedTuple):
    labels: Sequence[str]
    vertex_label: Ints
    edges: EdgeColumns
    is_forest: bool = False
    """Then the nodes are in preorder, and edges go from parent to child and have the label 0."""

    @classmethod
    def of_graph(cls, graph: Graph) -> Self:
        edges = EdgeColumns(graph.source, graph.target, graph.edge_label, graph.directed)
        return cls(graph.labels, graph.vertex_label, edges)


class Incidence(NamedTuple):
    adjacency: Adjacency
    edge: Ints
    """The edge that each entry stands for."""
    source: Ints
    target: Ints
    """The ends of each edge. An undirected one has the lower label at its source."""


class TypedGraph:
    """If it is `ordered`, it is a forest whose siblings keep their order."""

    def __init__(self, arrays: LabelledGraph, ordered: bool = False) -> None:
        self.arrays, self.ordered = arrays, ordered
        self.labels, self.vertex_label, edges, self.is_forest = arrays
        rows, half_type = type_edges(self.vertex_label, edges)
        self.types: Any = EdgeType(*rows.T[:3], *rows.T[3:].astype(bool))
        """The table of edge types, with an array for each field."""
        self.symmetric = ~are_asymmetric(rows)
        self.near_label = rows[:, :2].ravel()
        """For each half-edge type, the label of the vertex that has it."""
        self.edge_type = half_type >> 1
        self.edges_of_type = Groups(self.edge_type, len(rows))
        self.type_counts = np.diff(self.edges_of_type.start)
        self.label_counts = np.bincount(self.vertex_label)

        typed = TypedEdges(edges.source, edges.target, half_type)
        self.adjacency = list_entries(typed, rows, len(self.vertex_label))
        edge, copies = (np.zeros(len(self.adjacency.entry), np.int32) for _ in range(2))
        _number_entries(self.adjacency, typed, self.symmetric, copies, edge)
        source, target = np.where(half_type & 1, edges[1::-1], edges[:2])
        self.incidence = Incidence(self.adjacency, edge, source, target)

    @property
    def edge_count(self) -> int:
        return len(self.edge_type)

    @cached_property
    def to_leaves(self) -> NDArray[np.bool_]:
        """Whether a half-edge type always leads to a vertex that has no other edge."""
        graph, is_inner = self.incidence, self.adjacency.degrees > 1
        to_leaves = np.ones((len(self.type_counts), 2), np.bool_)
        to_leaves[self.edge_type[is_inner[graph.target]], 0] = False
        to_leaves[self.edge_type[is_inner[graph.source] | self.is_forest], 1] = False
        return to_leaves.ravel()

    @cached_property
    def to_values(self) -> NDArray[np.bool_]:
        """Whether a half-edge type leads to one of many values, such as a word or a city."""
        key, _ = number_rows([self.near_label, np.repeat(self.types.label, 2)])
        return self.to_leaves & (np.bincount(key, self.to_leaves)[key] >= _MANY_VALUES)

    def reverse(self, half_type: int) -> int:
        """The same edge, seen from its other end."""
        return half_type if self.symmetric[half_type >> 1] else half_type ^ 1

    def pattern_edge(self, source: int, target: int, edge_type: int) -> Edge:
        label = "" if self.is_forest else self.labels[self.types.label[edge_type]]
        return Edge(source, target, label, bool(self.types.directed[edge_type]))


@kernel
def _number_entries(
    adjacency: Adjacency, edges: TypedEdges, symmetric: NDArray[np.bool_], copies: Ints, out: Ints
) -> None:
    """Parallel edges have equal entries. At the first of those, `copies` counts the ones done."""
    for edge in range(len(edges.source)):
        near, far, half = edges.source[edge], edges.target[edge], np.int64(edges.half_type[edge])
        for _ in range(1 + (near != far)):
            first = first_entry(adjacency, near, half << TYPE_SHIFT | far)
            out[first + copies[first]] = edge
            copies[first] += 1
            near, far, half = far, near, half ^ (not symmetric[half >> 1])
