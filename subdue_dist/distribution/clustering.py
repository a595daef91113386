"""Small connected clusters of a graph whose edges lie on many ranks, by label propagation.

A small component becomes one cluster, as each vertex takes the least label around it. A large one
holds *seeds*, whose labels never give way, and falls into their Voronoi cells.
"""

from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.prefetch import prefetch
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.routing import Route, exchange, scrambled

_MOST_ROUNDS = 48
_NEGLIGIBLE_CHANGE = 0.005
"""A share of the edges."""
_SHIFT, _MASK = 32, (1 << 32) - 1
_AHEAD = 32
Longs = NDArray[np.int64]


class _Block(NamedTuple):
    """The vertices whose labels this rank keeps."""

    first: int
    label: Ints
    """That of a seed is negative."""
    is_new: NDArray[np.bool_]


class Clusters(NamedTuple):
    """Of this rank's block of vertices."""

    first: int
    label: Ints
    """Negative for the cell of a seed."""
    has_edge: NDArray[np.bool_]


def clusters_of(
    ranks: Ranks, vertex_count: int, ends: tuple[Ints, Ints], hubs: Ints, size: int, seed: int
) -> Clusters:
    """Collective. One vertex in `size` is a seed. `hubs` join a cluster, but bring in no other."""
    width = -(-vertex_count // ranks.size)
    first = min(ranks.rank * width, vertex_count)
    # An arc packs its tail above its head. In that order, the tails' labels are read in sequence.
    arcs = np.empty((2, len(ends[0]), 2), "<i4")
    arcs[0, :, 1], arcs[0, :, 0] = arcs[1, :, 0], arcs[1, :, 1] = ends
    arcs = Route(ranks, arcs[..., 1].ravel() // width).send(arcs.view("<i8").ravel())
    arcs.sort()
    route = Route(ranks, arcs.astype(np.int32) // width)
    arcs, start = route.grouped(arcs), route.start
    del route

    hashes = scrambled(np.arange(first, min(first + width, vertex_count), dtype=np.int32), seed)
    label = (hashes >> 1).view(np.int32)
    label[hashes <= 0xFFFFFFFF // size] -= 1 << 30
    own_hubs = hubs[(hubs >= first) & (hubs < first + width)] - first
    is_new = np.ones(len(label), bool)
    block = _Block(first, label, is_new)
    offers = np.empty(len(arcs) + 1, np.int64)
    negligible = _NEGLIGIBLE_CHANGE * ranks.allreduce(len(arcs), add)
    for _ in range(_MOST_ROUNDS):
        is_new[own_hubs] = False
        offer_start = np.zeros_like(start)
        _offer(arcs, start, block, offers, offer_start)
        if ranks.allreduce(int(offer_start[-1]), add) <= negligible:
            break
        is_new[:] = False
        _accept(exchange(ranks, offers, offer_start)[0], block)
    has_edge = np.zeros(len(label), bool)
    has_edge[(arcs >> _SHIFT) - first] = True
    return Clusters(first, label, has_edge)


@kernel
def _offer(arcs: Longs, start: Longs, block: _Block, offers: Longs, offer_start: Longs) -> None:
    """Offer each new label to the neighbours. The arcs are grouped by the rank of their heads."""
    count = 0
    for rank in range(len(start) - 1):
        for arc in arcs[start[rank] : start[rank + 1]]:
            tail = (arc >> _SHIFT) - block.first
            offers[count] = np.int64(block.label[tail]) << _SHIFT | arc & _MASK
            count += block.is_new[tail]
        offer_start[rank + 1] = count


@kernel
def _accept(offers: Longs, block: _Block) -> None:
    first, label, is_new = block
    for place, offer in enumerate(offers):
        later = (offers[min(place + _AHEAD, len(offers) - 1)] & _MASK) - first
        prefetch(label, later)
        prefetch(is_new, later)
        vertex, offered = (offer & _MASK) - first, offer >> _SHIFT
        own = label[vertex]
        is_taken = (own >= 0) & (offered < own)
        label[vertex] = offered if is_taken else own
        is_new[vertex] |= is_taken
