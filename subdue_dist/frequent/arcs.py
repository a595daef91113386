"""The graph as the search sees it: each frequent edge as an arc out of each of its ends.

An arc's *kind* stands for the labels of the edge and of both ends, for the direction, and for
which copy it is among like parallel edges. So a vertex has at most one arc of a kind to another
vertex, and mixed multigraphs need no cases of their own. The two ways along an edge are kinds 2n
and 2n + 1, or both 2n where they look alike. A self-loop is one arc. Loops have the lowest kinds,
rare edges come before common ones, and a further copy is its predecessor plus NEXT_COPY.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import Ints, Table, row_type, table_of
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, are_asymmetric, index_edges
from subdue_dist.model.graph import Graph

NEXT_COPY = 2
UNDIRECTED, OUTWARD, INWARD = 0, 1, -1

ARC = row_type(to=np.int32, kind=np.int32, to_leaf=np.bool_, bridge=np.bool_)
KIND = row_type(
    source_label=np.int32,
    target_label=np.int32,
    label=np.int32,
    reverse=np.int32,
    direction=np.int8,
    loop=np.bool_,
    first_copy=np.bool_,
)


class Adjacency(NamedTuple):
    first: NDArray[np.int64]
    """Each vertex's first arc, and last the number of arcs."""
    arcs: Table
    """Sorted by origin, kind and far end."""
    kinds: Table


class Arcs:
    """All the arcs of a graph, frequent or not."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        looks, lists = index_edges(graph)
        origin = np.repeat(np.arange(graph.vertex_count), lists.degrees)
        example, to = graph.example_of(origin), lists.entry & NEIGHBOUR_MASK
        look, way = np.divmod(lists.entry >> TYPE_SHIFT, 2)
        copy = _repeats(origin, lists.entry)

        copies = np.zeros(len(looks), np.int64)
        np.maximum.at(copies, look, copy + 1)
        *_, loop = looks.T
        order = np.lexsort((_supports(look, example, graph), -loop))
        first_pair = np.empty_like(copies)
        first_pair[order] = np.cumsum(copies[order]) - copies[order]
        pair = first_pair[look] + copy
        kind = 2 * pair + way

        self.kinds = _kinds(looks[order], copies[order])
        self.pair_support = _supports(pair, example, graph)
        """For kinds 2n and 2n + 1, the number of examples that have them."""
        order = np.lexsort((kind, origin))
        self._origin, self._all = origin[order], table_of(ARC, to=to[order], kind=kind[order])

    def frequent(self, min_support: int) -> tuple[Adjacency, NDArray[np.int64]]:
        """The arcs of the kinds that are frequent, and the vertex that each one leaves."""
        kept = self.pair_support[self._all["kind"] // 2] >= min_support
        origin, arcs = self._origin[kept], self._all[kept]
        degree = np.bincount(origin, minlength=self.graph.vertex_count)
        arcs["to_leaf"] = degree[arcs["to"]] == 1
        return Adjacency(np.r_[0, np.cumsum(degree)], arcs, self.kinds), origin


@inner
def seek(adjacency: Adjacency, vertex: int, kind: int, to: int) -> int:
    """The vertex's first arc that is not before (kind, to), or the end of its arcs."""
    low, high = adjacency.first[vertex], adjacency.first[vertex + 1]
    while low < high:
        middle = (low + high) >> 1
        arc = adjacency.arcs[middle]
        if arc.kind < kind or (arc.kind == kind and arc.to < to):
            low = middle + 1
        else:
            high = middle
    return low


@inner
def has_arc(adjacency: Adjacency, vertex: int, kind: int, to: int) -> bool:
    at = seek(adjacency, vertex, kind, to)
    if at == adjacency.first[vertex + 1]:
        return False
    return adjacency.arcs[at].kind == kind and adjacency.arcs[at].to == to


def _kinds(looks: Ints, copies: NDArray[np.int64]) -> Table:
    """Both kinds of every copy of every row of `index_edges`'s table."""
    rows = np.repeat(looks, 2 * copies, axis=0)
    source_label, target_label, label, directed, loop = rows.T
    kind = np.arange(len(rows))
    backward = kind % 2 == 1
    return table_of(
        KIND,
        source_label=np.where(backward, target_label, source_label),
        target_label=np.where(backward, source_label, target_label),
        label=label,
        reverse=kind ^ are_asymmetric(rows),
        direction=np.where(backward, INWARD, OUTWARD) * directed,
        loop=loop,
        first_copy=kind - np.repeat(2 * (np.cumsum(copies) - copies), 2 * copies) < NEXT_COPY,
    )


def _repeats(origin: NDArray[np.int64], entry: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each arc, how many like it come just before."""
    position = np.arange(len(entry))
    fresh = (np.diff(origin, prepend=-1) != 0) | (np.diff(entry, prepend=-1) != 0)
    return position - np.maximum.accumulate(position * fresh)


def _supports(values: NDArray[np.int64], example: NDArray[np.intp], graph: Graph) -> NDArray:
    """In how many examples each of the values from 0 up occurs."""
    return np.bincount(distinct(values * graph.example_count + example) // graph.example_count)
