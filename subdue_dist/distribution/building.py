"""Moves each edge to the ranks that own its ends, where it becomes a piece's entries."""

from operator import add

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import ONE, count_ones
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.gather import gathered
from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.clustering import Clusters
from subdue_dist.distribution.owners import Assignment, Owners
from subdue_dist.distribution.routing import Route
from subdue_dist.distribution.slices import Slice
from subdue_dist.model.adjacency import TypedEdges, breadth_first, invert, list_entries
from subdue_dist.model.part import Catalogue, Part, Piece, VertexColumns, examples_at

Words = NDArray[np.uint64]
_OWNED, _GHOSTS = 0, 2
"""Columns of the table of local numbers: a bit a vertex, then the number of the row's first."""


def build_part(
    ranks: Ranks,
    own: Slice,
    edge_types: Ints,
    columns: list[Ints],
    assignment: Assignment,
    holder: Owners,
) -> Part:
    """Collective. A vertex goes to the rank that is its `holder`, whatever part it belongs to.

    The `columns` are those of the slice's typed edges. Each is dropped once it has been sent.
    """
    outline, (owner, components) = own.outline, assignment
    edge_count = ranks.allreduce(len(columns[0]), add)
    route = Route(ranks, gathered(holder, columns[0]), gathered(holder, columns[1]))
    edges = TypedEdges(*(route.send(columns.pop(0)) for _ in TypedEdges._fields))
    first = ranks.sum_before(len(own.ids))
    ids = Route(ranks, holder[first : first + len(own.ids)]).send(own.ids)
    del route

    table = _local_numbers(holder == ranks.rank, edges)
    position, ghosts = (_vertices_in(table, column) for column in (_OWNED, _GHOSTS))
    first = ranks.sum_before(len(position))
    if components:
        order = _by_component(ranks, components, holder)
        place = _places_in(order, len(ghosts))
        edges = edges._replace(source=gathered(place, edges.source))
        edges = edges._replace(target=gathered(place, edges.target))
    adjacency = list_entries(edges, edge_types, len(position))
    del edges
    if not components:
        order, adjacency = breadth_first(adjacency)
        place = _places_in(order, 0)

    numbers = np.arange(first, first + len(order), dtype=np.int32)
    route = Route(ranks, holder[ghosts])
    _renumber(table, asked := route.send(ghosts))
    position = np.concatenate([gathered(position, order), ghosts])
    all_ids = np.zeros(len(position), ids.dtype)  # a ghost needs none
    all_ids[: len(order)] = gathered(ids, order)
    vertices = VertexColumns(
        number=np.concatenate([numbers, route.reply(gathered(place, asked) + first)]),
        position=position,
        label=gathered(outline.vertex_label, position).astype(np.int32),
        example=examples_at(outline.example_start, position),
        id=all_ids,
        owner=gathered(owner, position).astype(np.int32),
    )
    del route, asked, place, numbers, order, ids, ghosts
    inverted_index = invert(adjacency, 2 * len(edge_types))
    per_type = ranks.allreduce(np.diff(inverted_index[0]), add)
    facts = outline.positive, outline.classes, len(owner), edge_count
    catalogue = Catalogue(outline.labels, edge_types, per_type, *facts)
    return Part.indexed(catalogue, Piece(vertices, adjacency), inverted_index)


def _by_component(ranks: Ranks, components: Clusters, holder: Owners) -> Ints:
    """An order of the owned vertices in which each instance lies close together in memory.

    It serves better than the breadth-first order where there is no large component to pack.
    """
    first, label, has_edge = components
    alone = np.int32(np.iinfo(np.int32).max)
    label = Route(ranks, holder[first : first + len(label)]).send(np.where(has_edge, label, alone))
    joined = np.flatnonzero(label != alone)
    keys = np.sort(label[joined].astype(np.int64) << 32 | joined)
    return np.concatenate([keys, np.flatnonzero(label == alone)], dtype=np.int32)


def _places_in(order: Ints, ghosts: int) -> Ints:
    """The new number of each vertex. The ghosts keep theirs."""
    place = np.arange(len(order) + ghosts, dtype=np.int32)
    place[order] = place[: len(order)].copy()
    return place


def _local_numbers(is_owned: NDArray[np.bool_], edges: TypedEdges) -> Words:
    """Renumber the edges' ends in place: the owned vertices in order, then the ghosts.

    The table that does it has a row for each 64 vertices of the graph, and so fits in the cache.
    """
    bits = np.packbits(is_owned, bitorder="little")
    table = np.zeros((len(bits) // 8 + 1, 4), np.uint64)
    table[:, _OWNED] = np.pad(bits, (0, 8 - len(bits) % 8)).view("<u8")
    _mark(table, edges.source)
    _mark(table, edges.target)
    table[:, _GHOSTS] &= ~table[:, _OWNED]
    counts = np.bitwise_count(table[:, [_OWNED, _GHOSTS]].T)
    table[:, [_OWNED + 1, _GHOSTS + 1]] = starts(counts.ravel())[:-1].reshape(2, -1).T
    _renumber(table, edges.source)
    _renumber(table, edges.target)
    return table


def _vertices_in(table: Words, column: int) -> Ints:
    bits = np.unpackbits(table[:, column].astype("<u8").view(np.uint8), bitorder="little")
    return np.flatnonzero(bits.view(bool)).astype(np.int32)


@inner
def _bit(vertex: int) -> np.uint64:
    return ONE << np.uint64(vertex & 63)


@kernel
def _mark(table: Words, vertices: Ints) -> None:
    for vertex in vertices:
        table[vertex >> 6, _GHOSTS] |= _bit(vertex)


@kernel
def _renumber(table: Words, vertices: Ints) -> None:
    for place, vertex in enumerate(vertices):
        row, bit = vertex >> 6, _bit(vertex)
        column = _GHOSTS * (table[row, _OWNED] & bit == 0)
        before = count_ones(table[row, column] & (bit - ONE))
        vertices[place] = np.int64(table[row, column + 1]) + before
