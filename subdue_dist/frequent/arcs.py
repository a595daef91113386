"""The graph as the search sees it: each frequent edge as an arc out of each of its ends.

An *arc type* is a half-edge type together with which copy the edge is among like parallel edges.
So a vertex has at most one arc of a type to another vertex, and mixed multigraphs need no cases of
their own. The two ways along an edge are types 2n and 2n + 1, or both 2n if it is symmetric. A
self-loop is one arc. Loops have the lowest types, rare edges come before common ones, and a further
copy is its predecessor plus NEXT_COPY.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import NONE, Ints, Table, row_type, table_of
from subdue_dist.isomorphism.examples import ExampleIndex
from subdue_dist.model.adjacency import (
    NEIGHBOUR_MASK,
    TYPE_SHIFT,
    index_edges,
)
from subdue_dist.model.edge_types import are_asymmetric
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part

NEXT_COPY = 2
UNDIRECTED, OUTWARD, INWARD = 0, 1, -1

BRIDGE, DEGREE_SHIFT, BIT_MASK = np.uint32(64), np.uint32(7), np.uint32(63)
"""The parts of an arc's tag."""
MOST_DEGREE = (1 << 25) - 1
"""A tag holds no more, so no embedding may weigh as much."""

ARC = row_type(
    to=np.uint32,
    arc_type=np.int32,
    back=np.uint32,  # the place of the reverse arc among those of `to`
    tag=np.uint32,  # the degree of `to`, whether this is a bridge, and the signature bit of `to`
)
ARC_TYPE = row_type(
    source_label=np.int32,
    target_label=np.int32,
    label=np.int32,
    reverse=np.int32,
    direction=np.int8,
    loop=np.bool_,
    first_copy=np.bool_,
)


class ArcGraph(NamedTuple):
    """Leaves that hang on one vertex by arcs of one type are *twins*. They are interchangeable,
    so an arc leads only to the first, and an embedding takes them in order.
    """

    first: NDArray[np.uint32]
    """Where each vertex's arcs begin."""
    arcs: Table
    next_twin: Ints
    arc_types: Table


class Arcs:
    """All the arcs of a graph, frequent or not."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        edge_types, lists = index_edges(graph)
        origin = np.repeat(np.arange(graph.vertex_count), lists.degrees)
        example, to = graph.example_of(origin), lists.entry & NEIGHBOUR_MASK
        edge_type, end = np.divmod(lists.entry >> TYPE_SHIFT, 2)
        copy = _repeats(origin, lists.entry)

        copies = np.zeros(len(edge_types), np.int64)
        np.maximum.at(copies, edge_type, copy + 1)
        *_, loop = edge_types.T
        order = np.lexsort((_supports(edge_type, example, graph), -loop))
        first_pair = np.empty_like(copies)
        first_pair[order] = starts(copies[order])[:-1]
        pair = first_pair[edge_type] + copy
        arc_type = 2 * pair + end

        self.arc_types = _arc_types(edge_types[order], copies[order])
        self.pair_support = _supports(pair, example, graph)
        """For types 2n and 2n + 1, the number of examples that have them."""
        order = np.argsort(origin << 32 | arc_type, kind="stable")
        self._origin, self._entry = origin[order], (arc_type << TYPE_SHIFT | to)[order]

    @cached_property
    def index(self) -> ExampleIndex:
        """For the matcher, which most searches never need. Its vertex numbers are the graph's."""
        return ExampleIndex(Part.whole(self.graph))

    def frequent(self, min_support: int) -> tuple[ArcGraph, NDArray[np.int64]]:
        """The arcs of the types that are frequent, and the vertex that each one leaves."""
        is_frequent = self.pair_support[(self._entry >> TYPE_SHIFT) // 2] >= min_support
        origin, entry = self._origin[is_frequent], self._entry[is_frequent]
        arc_type, to, size = entry >> TYPE_SHIFT, entry & NEIGHBOUR_MASK, self.graph.vertex_count
        # Arcs are in order of origin, type and end, so sorting them turned round pairs them up.
        reverse = np.argsort(to << 32 | self.arc_types["reverse"][arc_type], kind="stable")
        is_leaf = np.bincount(origin, minlength=size) == 1

        to_leaf = np.flatnonzero(is_leaf[to])
        are_twins = (np.diff(origin[to_leaf]) == 0) & (np.diff(arc_type[to_leaf]) == 0)
        earlier, later = to_leaf[:-1][are_twins], to_leaf[1:][are_twins]
        next_twin, kept = np.full(size, NONE, np.int32), np.ones(len(to), bool)
        next_twin[to[earlier]], kept[later] = to[later], False

        first = starts(np.bincount(origin[kept], minlength=size))
        back = (np.cumsum(kept) - 1)[reverse] - first[to]
        degree = np.minimum(np.diff(first), MOST_DEGREE)
        tag = degree[to] << DEGREE_SHIFT | BRIDGE * (is_leaf[to] | is_leaf[origin])
        arcs = table_of(ARC, to=to[kept], arc_type=arc_type[kept], back=back[kept], tag=tag[kept])
        return ArcGraph(first.astype(np.uint32), arcs, next_twin, self.arc_types), origin[kept]


def _arc_types(edge_types: Ints, copies: NDArray[np.int64]) -> Table:
    """Both arc types of every copy of every row of `index_edges`'s table."""
    rows = np.repeat(edge_types, 2 * copies, axis=0)
    source_label, target_label, label, directed, loop = rows.T
    arc_type = np.arange(len(rows))
    backward = arc_type % 2 == 1
    return table_of(
        ARC_TYPE,
        source_label=np.where(backward, target_label, source_label),
        target_label=np.where(backward, source_label, target_label),
        label=label,
        reverse=arc_type ^ are_asymmetric(rows),
        direction=np.where(backward, INWARD, OUTWARD) * directed,
        loop=loop,
        first_copy=arc_type - np.repeat(starts(2 * copies)[:-1], 2 * copies) < NEXT_COPY,
    )


def _repeats(origin: NDArray[np.int64], entry: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each arc, how many like it come just before."""
    position = np.arange(len(entry))
    fresh = (np.diff(origin, prepend=-1) != 0) | (np.diff(entry, prepend=-1) != 0)
    return position - np.maximum.accumulate(position * fresh)


def _supports(values: NDArray[np.int64], example: NDArray[np.intp], graph: Graph) -> NDArray:
    """In how many examples each of the values from 0 up occurs."""
    return np.bincount(distinct(values * graph.example_count + example) // graph.example_count)
