"""The cost model of inexact matching: how the edges between two vertices pair with another two's.

A *bundle* is the edges between two vertices. An edge's *code* is its label and the way in which
it points, seen from one end. Two edges are the *same* if their codes agree, and *near* if one
edit, of the label or of the way, makes them agree. Any other pair costs two edits, as do removing
the one and adding the other.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, first_entry
from subdue_dist.model.pattern import Edge, Pattern

Numbers = NDArray[np.int64]

UNDIRECTED, OUTWARD, INWARD = range(3)
WAYS = 3
# A bundled adjacency packs an entry the other way round: the neighbour above the code.
BUNDLE_SHIFT, CODE_MASK = TYPE_SHIFT, NEIGHBOUR_MASK
UNPAIRED = -1


class Pairing(NamedTuple):
    """Room to pair a bundle of ours with one of theirs. Edges are known by their place in it."""

    partner: Numbers
    """For each of ours."""
    owner: Numbers
    """For each of theirs."""
    reached_from: Numbers
    queue: Numbers

    @classmethod
    def with_room(cls, edges: int) -> Self:
        return cls(*np.empty((4, edges + 1), np.int64))


def bundled(pattern: Pattern, label_number: Callable[[str], int]) -> tuple[Adjacency, Numbers]:
    """The pattern's bundled adjacency, and the index of the edge that each entry stands for."""
    rows = []
    for index, (source, target, label, directed) in enumerate(pattern.edges):
        code = WAYS * label_number(label)
        rows.append((source, target << BUNDLE_SHIFT | code + OUTWARD * directed, index))
        if source != target:
            rows.append((target, source << BUNDLE_SHIFT | code + INWARD * directed, index))
    vertex, entry, edge = np.array(sorted(rows), np.int64).reshape(-1, 3).T.copy()
    return Adjacency(np.searchsorted(vertex, np.arange(len(pattern.vertices) + 1)), entry), edge


def decoded(near: int, far: int, code: int, labels: Sequence[str]) -> Edge:
    """The edge that has this code at `near`."""
    label, way = divmod(code, WAYS)
    ends = (far, near) if way == INWARD else (near, far)
    return Edge(*ends, labels[label], way != UNDIRECTED)


@inner
def bundle_end(adjacency: Adjacency, vertex: int, neighbour: int, first: int) -> int:
    end = first
    while end < adjacency.start[vertex + 1] and adjacency.entry[end] >> BUNDLE_SHIFT == neighbour:
        end += 1
    return end


@inner
def bundle_between(adjacency: Adjacency, vertex: int, neighbour: int) -> tuple[int, int]:
    """Its first slot and its end."""
    first = first_entry(adjacency, vertex, neighbour << BUNDLE_SHIFT)
    return first, bundle_end(adjacency, vertex, neighbour, first)


@inner
def pair_edges(ours: Numbers, theirs: Numbers, pairing: Pairing) -> tuple[int, int]:
    """Pair two bundles at the least cost. Returns how many pairs are the same, and how many near.

    Costs are distances, so pairing equal edges first never does harm.
    """
    partner, owner, reached_from, _ = pairing
    for other in range(len(theirs)):
        owner[other] = reached_from[other] = UNPAIRED
    same = near = other = 0
    for edge in range(len(ours)):
        code, partner[edge] = ours[edge] & CODE_MASK, UNPAIRED
        while other < len(theirs) and theirs[other] & CODE_MASK < code:
            other += 1
        if other < len(theirs) and theirs[other] & CODE_MASK == code:
            partner[edge], owner[other], reached_from[other] = other, edge, len(ours)
            same, other = same + 1, other + 1
    for edge in range(len(ours)):
        if partner[edge] == UNPAIRED and same + near < len(theirs):
            near += _augment(ours, theirs, pairing, edge)
    return same, near


@inner
def _augment(ours: Numbers, theirs: Numbers, pairing: Pairing, first: int) -> bool:
    """Find one more near pair, moving others if need be. Same pairs count as reached for good."""
    partner, owner, reached_from, queue = pairing
    queue[0], done, queued, free = first, 0, 1, UNPAIRED
    while done < queued and free == UNPAIRED:
        edge, code = queue[done], ours[queue[done]] & CODE_MASK
        done += 1
        for other in range(len(theirs)):
            its_code = theirs[other] & CODE_MASK
            is_near = code // WAYS == its_code // WAYS or code % WAYS == its_code % WAYS
            if is_near and reached_from[other] == UNPAIRED:
                reached_from[other] = edge
                if owner[other] == UNPAIRED:
                    free = other
                    break
                queue[queued] = owner[other]
                queued += 1
    if free == UNPAIRED:
        return False  # what was reached leads nowhere, so it stays marked
    while free != UNPAIRED:
        edge = reached_from[free]
        owner[free] = edge
        partner[edge], free = free, partner[edge]
    for other in range(len(theirs)):
        if reached_from[other] < len(ours):
            reached_from[other] = UNPAIRED
    return True
