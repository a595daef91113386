"""Divides a graph among the ranks: by whole examples if they balance, else by cutting edges."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part, Piece
from subdue_dist.model.settings import Settings

_TOLERATED_IMBALANCE = 1.25
_NEGLIGIBLE_CUT = 0.01
"""METIS takes longer than all the rest of reading, and could not usefully improve on this."""
_LEAST_EDGES = 4_000
"""In a smaller part, too few instances remain to tell a good substructure from chance."""
_LEAST_EDGES_BY_BEAM = 256_000
"""With less work than this for each part, cutting an example costs more time than it saves."""


def spread(ranks: Ranks, graph: Graph | None, settings: Settings, may_cut: bool = True) -> Part:
    """Give every rank its part of the master's graph. A spare rank gets an empty one."""
    if settings.parts and settings.parts > ranks.size:
        raise UsageError(f"{settings.parts} parts need as many ranks, and there are {ranks.size}")
    whole = Part.whole(graph) if graph else None
    if whole and ranks.size == 1:
        return whole
    catalogue = ranks.broadcast(whole and whole.catalogue)
    pieces = None
    if whole:
        pieces = split(whole, _owners(whole, ranks.size, settings, may_cut), ranks.size)
    return Part(catalogue, ranks.scatter(pieces))


def _owners(whole: Part, ranks: int, settings: Settings, may_cut: bool) -> NDArray[np.int32]:
    edges = whole.catalogue.edge_count
    parts = settings.parts or max(min(ranks, edges // _LEAST_EDGES), 1)
    worth_cutting = settings.parts or min(parts, edges * settings.beam // _LEAST_EDGES_BY_BEAM)
    return assign(whole, parts, worth_cutting if may_cut else 1, settings.seed)


def assign(whole: Part, parts: int, parts_if_cut: int, seed: int) -> NDArray[np.int32]:
    """The owner of each vertex."""
    example = whole.piece.vertices.example
    positive = whole.catalogue.positive
    sizes = np.bincount(example, whole.piece.adjacency.degrees + 1, minlength=len(positive))
    # Dealt back and forth, so that every part gets its share of each class and of the large ones.
    turn = np.arange(len(sizes)) % (2 * parts)
    owner = np.empty(len(sizes), np.int32)
    owner[np.lexsort([-sizes, positive])] = np.minimum(turn, 2 * parts - 1 - turn)
    largest_share = np.bincount(owner, sizes).max(initial=0)
    if parts_if_cut <= 1 or largest_share * parts_if_cut <= _TOLERATED_IMBALANCE * sizes.sum():
        return owner[example]
    parts = min(parts_if_cut, whole.piece.owned)
    owner, cut_share = _blocks(whole.piece, parts)
    return owner if cut_share <= _NEGLIGIBLE_CUT else _metis(whole.piece, parts, seed)


def _blocks(piece: Piece, parts: int) -> tuple[NDArray[np.int32], float]:
    """Equal blocks of the breadth-first order, and the share of the edges that they cut."""
    start, entry = piece.adjacency
    weight = start + np.arange(len(start))
    bounds = np.searchsorted(weight, np.linspace(0, weight[-1], parts + 1))
    cut = 0
    for first, last in pairwise(bounds):
        neighbour = entry[start[first] : start[last]] & NEIGHBOUR_MASK
        cut += int(np.count_nonzero((neighbour < first) | (neighbour >= last)))
    return np.repeat(np.arange(parts, dtype=np.int32), np.diff(bounds)), cut / max(len(entry), 1)


def _metis(piece: Piece, parts: int, seed: int) -> NDArray[np.int32]:
    import pymetis

    # METIS takes a simple graph: no self-loops, and each pair of neighbours once.
    vertex = np.repeat(np.arange(piece.owned), piece.adjacency.degrees)
    neighbour = piece.adjacency.entry & NEIGHBOUR_MASK
    pairs = distinct((vertex << TYPE_SHIFT | neighbour)[vertex != neighbour])
    del vertex, neighbour
    start = np.searchsorted(pairs, np.arange(piece.owned + 1) << TYPE_SHIFT)
    pairs &= NEIGHBOUR_MASK
    options = pymetis.Options(seed=seed % (1 << 31))
    cut = pymetis.part_graph(parts, pymetis.CSRAdjacency(start, pairs), options=options)
    return np.asarray(cut.vertex_part, np.int32)


def split(whole: Part, owner: NDArray[np.int32], count: int) -> Iterator[Piece]:
    piece = Piece(whole.piece.vertices._replace(owner=owner), whole.piece.adjacency)
    return (piece.restricted(np.flatnonzero(owner == index)) for index in range(count))
