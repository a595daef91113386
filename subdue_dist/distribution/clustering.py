"""Small connected clusters of a graph whose edges lie on many ranks, by label propagation.

A small component becomes one cluster, as each vertex takes the least label around it. A large one
holds *seeds*, whose labels never give way, and falls into their Voronoi cells.
"""

from operator import add

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.routing import Route, exchange, scrambled

_MOST_ROUNDS = 48
_NEGLIGIBLE_CHANGE = 0.001
"""A share of the edges."""


def clusters_of(
    ranks: Ranks, vertex_count: int, ends: tuple[Ints, Ints], hubs: Ints, size: int, seed: int
) -> tuple[int, Ints]:
    """Collective: the first vertex of this rank's block, and the cluster of each in the block.

    One vertex in `size` is a seed. The `hubs` join a cluster, but bring no neighbour into it.
    """
    width = -(-vertex_count // ranks.size)
    first = min(ranks.rank * width, vertex_count)
    tail, head = np.concatenate(ends), np.concatenate(ends[::-1])
    route = Route(ranks, tail // width)
    tail, head = route.send(tail), route.send(head)
    route = Route(ranks, head // width)
    tail, head, start = route.grouped(tail), route.grouped(head), route.start
    tail -= first
    del route

    hashes = scrambled(np.arange(first, min(first + width, vertex_count), dtype=np.int32), seed)
    label = (hashes >> 1).view(np.int32)
    label[hashes <= 0xFFFFFFFF // size] -= 1 << 30
    own_hubs = hubs[(hubs >= first) & (hubs < first + width)] - first
    is_new = np.ones(len(label), bool)
    offers = np.empty((len(tail) + 1, 2), np.int32)
    negligible = _NEGLIGIBLE_CHANGE * ranks.allreduce(len(tail), add)
    for _ in range(_MOST_ROUNDS):
        is_new[own_hubs] = False
        offer_start = np.zeros_like(start)
        _offer((tail, head, start), label, is_new, offers, offer_start)
        if ranks.allreduce(int(offer_start[-1]), add) <= negligible:
            break
        is_new[:] = False
        for received in exchange(ranks, offers, offer_start):
            _accept(received, first, label, is_new)
    return first, label


@kernel
def _offer(
    arcs: tuple[Ints, Ints, NDArray[np.int64]],
    label: Ints,
    is_new: NDArray[np.bool_],
    offers: Ints,
    offer_start: NDArray[np.int64],
) -> None:
    """Offer each new label to the neighbours. The arcs are grouped by the rank of their heads."""
    (tail, head, start), count = arcs, 0
    for rank in range(len(start) - 1):
        for arc in range(start[rank], start[rank + 1]):
            offers[count, 0], offers[count, 1] = head[arc], tail[arc]
            count += is_new[tail[arc]]
        offer_start[rank + 1] = count
    for offer in range(count):
        offers[offer, 1] = label[offers[offer, 1]]


@kernel
def _accept(offers: Ints, first: int, label: Ints, is_new: NDArray[np.bool_]) -> None:
    """The labels of seeds are negative."""
    for offer in range(len(offers)):
        vertex, offered = offers[offer, 0] - first, offers[offer, 1]
        own = label[vertex]
        is_taken = (own >= 0) & (offered < own)
        label[vertex] = offered if is_taken else own
        is_new[vertex] |= is_taken
