"""Moves each edge to the ranks that own its ends, where it becomes a piece's entries."""

from operator import add

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import ONE, bit_in_word, count_ones, lowest_one
from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.gather import gathered
from subdue_dist.common.jit.prefetch import prefetch
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.clustering import Clusters
from subdue_dist.distribution.owners import Assignment, Owners
from subdue_dist.distribution.routing import Route, exchange
from subdue_dist.distribution.slices import Slice
from subdue_dist.model.adjacency import TypedEdges, breadth_first, invert, list_entries
from subdue_dist.model.part import Catalogue, Part, Piece, VertexColumns, examples_at

Words = NDArray[np.uint64]
_AHEAD = 32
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
    route = Route(ranks, holder[first : first + len(own.ids)])
    ids = route.send(own.ids)
    position = route.send(np.arange(first, first + len(own.ids), dtype=np.int32))
    owned = len(position)

    table, ghosts = _local_numbers(len(holder), position, edges)
    # In the order of their ranks, the ghosts can take what those send as it comes.
    route = Route(ranks, gathered(holder, ghosts))
    order = np.arange(owned, dtype=np.int32)
    if components:
        order = _by_component(ranks, components, holder)
    place = np.concatenate([_places_in(order), route.places + np.int32(owned)])
    ghosts = route.grouped(ghosts)
    edges = edges._replace(source=gathered(place, edges.source))
    edges = edges._replace(target=gathered(place, edges.target))
    adjacency = list_entries(edges, edge_types, owned)
    del edges
    if not components:
        order, adjacency = breadth_first(adjacency)
        place = _places_in(order)

    first = ranks.sum_before(owned)
    asked, askers = exchange(ranks, ghosts, route.start)
    del route
    _renumber(table, asked)
    ghost_numbers, _ = exchange(ranks, gathered(place, asked) + first, askers)
    del table, asked, place
    numbers = np.concatenate([np.arange(first, first + owned, dtype=np.int32), ghost_numbers])
    position = np.concatenate([gathered(position, order), ghosts])
    all_ids = np.zeros(len(position), ids.dtype)  # a ghost needs none
    all_ids[:owned] = gathered(ids, order)
    del ghost_numbers, order, ids, ghosts
    vertices = VertexColumns(
        number=numbers,
        position=position,
        label=gathered(outline.vertex_label, position).astype(np.int32),
        example=examples_at(outline.example_start, position),
        id=all_ids,
        owner=gathered(owner, position),
    )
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


def _places_in(order: Ints) -> Ints:
    """The new number of each vertex."""
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order), dtype=np.int32)
    return place


def _local_numbers(vertex_count: int, owned: Ints, edges: TypedEdges) -> tuple[Words, Ints]:
    """Renumber the edges' ends in place: the owned vertices in order, then the ghosts.

    Returns the table that does it, with a row for each 64 vertices of the graph, and the ghosts.
    """
    table = np.zeros((vertex_count // 64 + 1, 4), np.uint64)
    for column, vertices in (_OWNED, owned), (_GHOSTS, edges.source), (_GHOSTS, edges.target):
        _mark(table, column, vertices)
    ghosts = np.empty(len(edges.source), np.int32)
    ghost_count = _count_rows(table, len(owned), ghosts)
    _renumber(table, edges.source)
    _renumber(table, edges.target)
    return table, ghosts[:ghost_count]


@inlined
def _prefetch_row(table: Words, vertices: Ints, place: int) -> None:
    prefetch(table, 4 * (vertices[min(place + _AHEAD, len(vertices) - 1)] >> 6))


@kernel
def _mark(table: Words, column: int, vertices: Ints) -> None:
    for place, vertex in enumerate(vertices):
        _prefetch_row(table, vertices, place)
        table[vertex >> 6, column] |= bit_in_word(vertex)


@kernel
def _count_rows(table: Words, owned: int, ghosts: Ints) -> int:
    """Give each row the numbers of its first vertices, and list the ghosts. Returns how many."""
    before = count = 0
    for row in range(len(table)):
        bits = table[row, _GHOSTS] = table[row, _GHOSTS] & ~table[row, _OWNED]
        table[row, _OWNED + 1], table[row, _GHOSTS + 1] = before, owned + count
        before += count_ones(table[row, _OWNED])
        while bits:
            ghosts[count] = 64 * row + lowest_one(bits)
            bits &= bits - ONE
            count += 1
    return count


@kernel
def _renumber(table: Words, vertices: Ints) -> None:
    for place, vertex in enumerate(vertices):
        _prefetch_row(table, vertices, place)
        row, bit = vertex >> 6, bit_in_word(vertex)
        column = _GHOSTS * (table[row, _OWNED] & bit == 0)
        before = count_ones(table[row, column] & (bit - ONE))
        vertices[place] = np.int64(table[row, column + 1]) + before
