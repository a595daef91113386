"""Finds and counts the instances that cross a cut, so that values are exact for the whole graph.

The ranks send the master the *halo*: their vertices near the cut, with only the pattern's edge
types. Where it is small enough, the halo is every such component that touches the cut, and the
instances are then just those of a serial run. Otherwise each rank covers what it can first, and
the halo is the uncovered vertices that an instance could reach from the cut.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.discovery.scoring.incremental import Indices, least_in_rows
from subdue_dist.discovery.scoring.measure import Evidence
from subdue_dist.discovery.scoring.scorer import Cover, Scorer
from subdue_dist.isomorphism.backjumping import UNLIMITED
from subdue_dist.isomorphism.match import Instances, Matcher
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency
from subdue_dist.model.description_length import GraphCounts
from subdue_dist.model.part import Piece, VertexColumns
from subdue_dist.model.pattern import Pattern

LARGEST_WHOLE_HALO = 1 << 20


class _Crossing(NamedTuple):
    """What one rank knows of the instances that were found in the halo."""

    instances: VertexColumns
    """One row an instance. Only the master has any."""
    members: Indices
    """This rank's vertices in them."""
    keys: Indices
    """For each member, its instance's key in the compressed graph."""


class Boundary:
    """Every method is collective."""

    def __init__(self, ranks: Ranks, scorer: Scorer, should_stop: Callable[[], object]) -> None:
        self._ranks, self._scorer, self._should_stop = ranks, scorer, should_stop
        self._piece = piece = scorer.part.piece
        start, entry = piece.adjacency
        cut = np.flatnonzero(entry & NEIGHBOUR_MASK >= piece.owned)
        self._cut_vertex = (np.searchsorted(start, cut, side="right") - 1).astype(np.int32)
        self._cut_type = (entry[cut] >> TYPE_SHIFT).astype(np.int32)
        # Both lists are in breadth-first order, so what one rank sends lines up on the other.
        far_owner = piece.vertices.owner[entry[cut] & NEIGHBOUR_MASK]
        ghost_owner = piece.vertices.owner[piece.owned :]
        everyone = range(ranks.size)
        self._exports = [distinct(self._cut_vertex[far_owner == rank]) for rank in everyone]
        self._imports = [piece.owned + np.flatnonzero(ghost_owner == rank) for rank in everyone]

    def cover(self, plan: Plan, most_steps: int) -> tuple[Cover, VertexColumns]:
        """This rank's share of the evidence, with its own instances; and the crossing instances."""
        scorer, size = self._scorer, len(plan.order)
        is_wanted = np.zeros(len(scorer.part.catalogue.vertices_per_type), bool)
        is_wanted[plan.half_edge_types] = True
        boundary = distinct(self._cut_vertex[is_wanted[self._cut_type]])
        near = self._reach(boundary, is_wanted, boundary[:0], UNLIMITED)
        if sum(self._ranks.allgather(len(near))) <= LARGEST_WHOLE_HALO:
            inside = scorer.matcher.disjoint(plan, most_steps, avoided=near)
        else:
            inside = scorer.matcher.disjoint(plan, most_steps)
            near = self._reach(boundary, is_wanted, inside.instances, size - 2)
        crossing, complete = self._match_in_halo(
            plan, self._piece.restricted(near, is_wanted), most_steps
        )
        examples = [scorer.examples_of(inside.instances), crossing.instances.example[:, 0]]
        graph_counts = (GraphCounts(), GraphCounts())
        if not scorer.measure.counts_examples:
            graph_counts = self._changes(plan.pattern, inside.instances, crossing)
        evidence = Evidence(distinct(np.concatenate(examples)), graph_counts)
        return Cover(
            inside.instances, evidence, inside.complete and complete, 0
        ), crossing.instances

    def _reach(
        self,
        boundary: NDArray[np.integer],
        is_wanted: NDArray[np.bool_],
        covered: NDArray,
        radius: int,
    ) -> Indices:
        closed = np.arange(self._piece.size) >= self._piece.owned
        closed[covered] = True
        boundary = boundary[~closed[boundary]]
        closed[boundary] = True
        queue = np.empty(self._piece.owned, np.int32)
        queue[: len(boundary)] = boundary
        count = _reach(self._piece.adjacency, is_wanted, closed, queue, len(boundary), radius)
        return np.sort(queue[:count])

    def _match_in_halo(self, plan: Plan, near: Piece, most_steps: int) -> tuple[_Crossing, bool]:
        pieces = self._ranks.gather(near)
        instances, complete, shares = (
            near.vertices.take(np.empty((0, len(plan.order)), int)),
            True,
            None,
        )
        if pieces:
            halo = self._scorer.part.with_piece(Piece.merged(pieces))
            matcher = Matcher(halo, self._should_stop)
            rows, complete, _ = matcher.disjoint(
                plan, max(most_steps, matcher.most_steps * self._ranks.size)
            )
            instances = halo.piece.vertices.take(rows)
            keys = np.broadcast_to(least_in_rows(instances.position)[:, None], rows.shape)
            owned = (instances.owner == rank for rank in range(self._ranks.size))
            shares = ((instances.number[mask], keys[mask]) for mask in owned)
        numbers, keys = self._ranks.scatter(shares)
        members = np.searchsorted(self._piece.vertices.number[: self._piece.owned], numbers)
        return _Crossing(instances, members.astype(np.int32), keys), complete

    def _changes(
        self, pattern: Pattern, inside: Instances, crossing: _Crossing
    ) -> tuple[GraphCounts, GraphCounts]:
        incremental = self._scorer.incremental
        incremental.set_keys(inside)
        incremental.key[crossing.members] = crossing.keys
        received = self._ranks.alltoall([incremental.key[vertices] for vertices in self._exports])
        for ghosts, keys in zip(self._imports, received, strict=True):
            incremental.key[ghosts] = keys
        changes = (
            self._change(pattern, inside, crossing, True),
            self._change(pattern, inside, crossing, False),
        )
        incremental.reset_keys(slice(None))
        return changes

    def _change(
        self, pattern: Pattern, inside: Instances, crossing: _Crossing, positive: bool
    ) -> GraphCounts:
        """A crossing instance's row has cells on several ranks, so the master counts it."""
        incremental, catalogue = self._scorer.incremental, self._scorer.part.catalogue

        def of_this_sign(vertices: Indices) -> Indices:
            return vertices[incremental.positive[vertices] == positive]

        own, shared = of_this_sign(inside.ravel()), of_this_sign(crossing.members)
        members = np.concatenate([shared, own])
        is_member = np.zeros(self._piece.owned, bool)
        is_member[members] = True
        boundary = of_this_sign(distinct(self._cut_vertex[~is_member[self._cut_vertex]]))
        touched = incremental.touched(np.concatenate([members, boundary]))
        change = incremental.removal(touched) + incremental.count(
            incremental.cells(touched[len(shared) :]), pattern
        )
        if cells := self._ranks.gather(incremental.cells(shared)):
            change += incremental.count(np.concatenate(cells), pattern)
        count = len(own) // len(pattern.vertices)
        count += int((catalogue.positive[crossing.instances.example[:, 0]] == positive).sum())
        return change + incremental.size_change(pattern, count, members)


@kernel
def _reach(
    adjacency: Adjacency,
    is_wanted: NDArray[np.bool_],
    closed: NDArray[np.bool_],
    queue: Indices,
    queued: int,
    radius: int,
) -> int:
    """Breadth-first search from the queued vertices. Returns how many the queue then holds."""
    done = 0
    while done < queued and radius > 0:
        layer_end = queued
        for vertex in queue[done:layer_end]:
            for entry in adjacency.entry[adjacency.start[vertex] : adjacency.start[vertex + 1]]:
                if is_wanted[entry >> TYPE_SHIFT] and not closed[entry & NEIGHBOUR_MASK]:
                    closed[entry & NEIGHBOUR_MASK] = True
                    queue[queued] = entry & NEIGHBOUR_MASK
                    queued += 1
        done, radius = layer_end, radius - 1
    return queued
