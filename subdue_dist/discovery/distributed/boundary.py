"""Finds and counts the instances that cross a cut, so that values are exact for the whole graph.

Each rank first covers what it can of its own part. It then fetches its halo, and matches there
from its own roots. Such instances may collide, so each claims its vertices from their owners, and
stands if all are granted. A rank that lost one matches again, until the set is maximal.
"""

from collections.abc import Callable
from operator import add, or_

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.prefetch import prefetch
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.discovery.distributed.halo import Directory, Flags, as_part, depths_of
from subdue_dist.discovery.scoring.counts import ROW_SHIFT
from subdue_dist.discovery.scoring.incremental import least_in_rows
from subdue_dist.discovery.scoring.measure import Evidence
from subdue_dist.discovery.scoring.scorer import Cover, Scorer
from subdue_dist.distribution.routing import Route, scrambled
from subdue_dist.isomorphism.match import Instances, Matcher
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, first_entry
from subdue_dist.model.description_length import GraphCounts
from subdue_dist.model.pattern import Pattern

LARGEST_TILED = 1 << 20
"""Vertices in a graph that one rank packs alone, if a pattern with a cycle covers most of it.

Tiles that start from several corners leave gaps where they meet, and each gap costs much.
"""
_TILED_SHARE = 0.5
_AHEAD = 32


class Boundary:
    """Every method is collective."""

    def __init__(self, ranks: Ranks, scorer: Scorer, should_stop: Callable[[], object]) -> None:
        self._ranks, self._scorer, self._should_stop = ranks, scorer, should_stop
        self._piece = scorer.part.piece
        self.directory = Directory(ranks, scorer.part)

    def cover(self, plan: Plan, most_steps: int) -> tuple[Cover, Instances]:
        """This rank's evidence and inside instances; and the handles of its crossing ones."""
        scorer, catalogue = self._scorer, self._scorer.part.catalogue
        is_wanted = np.zeros(len(catalogue.vertices_per_type), bool)
        is_wanted[plan.half_edge_types] = True
        inside, complete, _ = scorer.matcher.disjoint(plan, most_steps)
        most_steps = max(most_steps, scorer.matcher.most_steps * self._ranks.size)
        crossing = inside[:0]
        if self._tiles(plan.pattern, inside):
            inside = inside[:0]
            crossing, complete = self._pack_on_one_rank(plan, is_wanted, most_steps)
        elif len(plan.order) > 1:
            crossing, ended = self._complete(plan, is_wanted, inside, most_steps)
            complete &= ended
        examples = self.directory.values_at(crossing[:, 0], self._piece.vertices.example)
        graph_counts = (GraphCounts(), GraphCounts())
        if not scorer.measure.counts_examples:
            graph_counts = self._changes(plan.pattern, inside, crossing, examples)
        examples = distinct(np.concatenate([scorer.examples_of(inside), examples]))
        return Cover(inside, Evidence(examples, graph_counts), complete, 0), crossing

    def _tiles(self, pattern: Pattern, inside: Instances) -> bool:
        vertices = self._scorer.part.catalogue.vertex_count
        if vertices > LARGEST_TILED or len(pattern.edges) < len(pattern.vertices):
            return False
        return self._ranks.allreduce(inside.size, add) >= _TILED_SHARE * vertices

    def _pack_on_one_rank(
        self, plan: Plan, is_wanted: Flags, most_steps: int
    ) -> tuple[Instances, bool]:
        part, directory = self._scorer.part, self.directory
        handles = np.arange(part.catalogue.vertex_count * self._ranks.is_master, dtype=np.int32)
        rows = directory.rows(handles, is_wanted, np.zeros(self._piece.size, bool))
        whole = as_part(part, rows, directory.values_at(handles, self._piece.vertices.position))
        found, complete, _ = Matcher(whole, self._should_stop).disjoint(plan, most_steps)
        return whole.piece.vertices.number[found], complete

    def _complete(
        self, plan: Plan, is_wanted: Flags, inside: Instances, most_steps: int
    ) -> tuple[Instances, bool]:
        directory = self.directory
        is_covered = np.zeros(self._piece.size, bool)
        is_covered[inside] = True
        directory.update_ghosts(is_covered.view(np.uint8))
        roots = self._roots_near_cut(plan, is_covered) + directory.first
        halo = as_part(self._scorer.part, directory.halo(plan, roots, is_wanted, is_covered))
        handles, matcher = halo.piece.vertices.number, Matcher(halo, self._should_stop)
        roots = np.searchsorted(handles, roots).astype(np.int32)
        route, watched = directory.route(handles)
        granted, avoided, complete = [], roots[:0], True
        while True:
            found, ended, _ = matcher.disjoint(plan, most_steps, avoided=avoided, roots=roots)
            stands = self._claim(handles[found], is_covered)
            granted.append(handles[found[stands]])
            complete &= ended
            if stands.all() or not ended:
                roots = roots[:0]
            if not self._ranks.allreduce(len(roots) > 0, or_):
                return np.concatenate(granted), complete
            avoided = np.flatnonzero(route.reply(is_covered[watched]))

    def _roots_near_cut(self, plan: Plan, is_covered: Flags) -> Ints:
        """The uncovered roots from which an instance could reach an uncovered ghost."""
        part, piece = self._scorer.part, self._piece
        is_near = np.zeros(piece.size, bool)
        is_near[piece.owned :] = True
        arcs, count = np.empty((len(piece.adjacency.entry) + 1, 2), np.int32), 0
        for half_type in set(plan.half_edge_types):
            vertices = part.vertices_with(half_type)
            count += _open_arcs(piece.adjacency, half_type, vertices, is_covered, arcs[count:])
        vertex, neighbour = arcs[:count].T
        for _ in range(depths_of(plan).max()):
            is_near[vertex[is_near[neighbour]]] = True
        roots = self._scorer.matcher.roots(plan)
        return roots[is_near.take(roots)]

    def _claim(self, instances: Instances, is_covered: Flags) -> Flags:
        """Which instances stand. Each vertex goes to the claim whose root has the least hash."""
        size = instances.shape[1]
        route, claimed = self.directory.route(instances.ravel())
        priority = route.send(np.repeat(scrambled(instances[:, 0]).view(np.int32), size))
        best = np.empty(self._piece.owned, np.int32)
        best[claimed] = priority
        np.minimum.at(best, claimed, priority)
        stands = np.logical_and.reduce(route.reply(best[claimed] == priority).reshape(-1, size), 1)
        is_covered[claimed[route.send(np.repeat(stands, size))]] = True
        return stands

    def _changes(
        self, pattern: Pattern, inside: Instances, crossing: Instances, examples: Ints
    ) -> tuple[GraphCounts, GraphCounts]:
        incremental, directory = self._scorer.incremental, self.directory
        catalogue, size = self._scorer.part.catalogue, len(pattern.vertices)
        route, shared = directory.route(crossing.ravel())
        positions = route.reply(self._piece.vertices.position[shared]).reshape(-1, size)
        incremental.set_keys(inside)
        incremental.key[shared] = route.send(np.repeat(least_in_rows(positions), size))
        directory.update_ghosts(incremental.key)
        neighbours = self._changed_neighbours()

        def change(positive: bool, own: Instances) -> GraphCounts:
            """The row of a crossing instance has cells on several ranks, which send them to one."""
            if not (catalogue.positive == positive).any():
                return GraphCounts()
            parted, near = (
                each[incremental.positive[each] == positive] for each in (shared, neighbours)
            )
            count = len(own) + int((catalogue.positive[examples] == positive).sum())
            counts = incremental.size_change(pattern, count, np.concatenate([own.ravel(), parted]))
            counts += incremental.recount(pattern, own, near) + incremental.removal(parted)
            cells = incremental.cells(parted)
            cells = Route(self._ranks, scrambled(cells >> ROW_SHIFT) % self._ranks.size).send(cells)
            return counts + incremental.count(cells, pattern)

        in_positive, in_negative = self._scorer.by_sign(inside)
        changes = change(True, in_positive), change(False, in_negative)
        incremental.reset_keys(slice(None))
        return changes

    def _changed_neighbours(self) -> Ints:
        """The owned vertices outside all instances whose rows may change."""
        catalogue = self._scorer.part.catalogue
        directed = catalogue.edge_types[:, 3:4] == 1
        # Two edges from it may fall into one cell, and one undirected edge may leave its row.
        weight = np.where(directed, [1, 0], 2).astype(np.uint8).ravel()
        is_member = self._scorer.incremental.key < catalogue.vertex_count
        changed = np.empty(self._piece.owned + 1, np.int32)
        return changed[: _heavy_neighbours(self._piece.adjacency, weight, is_member, changed)]


@kernel
def _open_arcs(
    adjacency: Adjacency, half_type: int, vertices: Ints, is_covered: Flags, out: Ints
) -> int:
    """List their edges of this type that have both ends uncovered, and return their number."""
    (start, entry), count = adjacency, 0
    for vertex in vertices:
        if not is_covered[vertex]:
            slot = first_entry(adjacency, vertex, half_type << TYPE_SHIFT)
            while slot < start[vertex + 1] and entry[slot] >> TYPE_SHIFT == half_type:
                out[count, 0], out[count, 1] = vertex, entry[slot] & NEIGHBOUR_MASK
                count += not is_covered[out[count, 1]]
                slot += 1
    return count


@kernel
def _heavy_neighbours(
    adjacency: Adjacency, weight: NDArray[np.uint8], is_member: Flags, out: Ints
) -> int:
    """List the other vertices whose edges to members weigh 2 or more, and return their number."""
    (start, entry), count = adjacency, 0
    for vertex in range(len(start) - 1):
        if not is_member[vertex]:
            total = 0
            for slot in range(start[vertex], start[vertex + 1]):
                prefetch(is_member, entry[min(slot + _AHEAD, len(entry) - 1)] & NEIGHBOUR_MASK)
                total += weight[entry[slot] >> TYPE_SHIFT] * is_member[entry[slot] & NEIGHBOUR_MASK]
            out[count] = vertex
            count += total >= 2
    return count
