"""Scores instances that may overlap, differ from their pattern, form chains or have variables."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.discovery.scoring.contraction import EdgeTable, Folding
from subdue_dist.discovery.scoring.counts import ROW_SHIFT, count_rows
from subdue_dist.discovery.scoring.incremental import least_in_rows
from subdue_dist.discovery.scoring.measure import Compression, Evidence, Measure
from subdue_dist.discovery.scoring.repeats import without_repeats
from subdue_dist.discovery.scoring.scorer import Cover, Scorer
from subdue_dist.isomorphism.match import Instances, Matches
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT
from subdue_dist.model.description_length import Tally, lg
from subdue_dist.model.embeddings import Copies
from subdue_dist.model.part import Part
from subdue_dist.model.settings import Settings

_ALWAYS_AFFORDABLE = 2000
"""So few instances or repeated edges are counted even where they cannot compress."""
_STEPS_FOR_EACH_MEMBER = 20


class Found(NamedTuple):
    copies: Copies
    complete: bool
    steps: int


class DetailedScorer(Scorer):
    """Exact copies, all of them with `overlap`. A subclass may `find` them another way."""

    def __init__(
        self, part: Part, measure: Measure, should_stop: Callable[[], object], settings: Settings
    ) -> None:
        super().__init__(part, measure, should_stop)
        self.settings, self.should_stop = settings, should_stop

    def find(self, plan: Plan, most_steps: int) -> Found:
        matcher = self.matcher
        if self.settings.overlap:
            rows, complete, steps = self._overlapping_rows(plan, self.most_copies(plan), most_steps)
            if complete or matcher.interrupted:
                return self._distinct(plan, rows, complete, steps)
            if not self.measure.counts_examples:
                return Found(Copies(plan.pattern, rows[:0]), False, steps)
        # Where overlapping instances are too many to list, disjoint ones show the same examples.
        rows, complete, steps = matcher.disjoint(plan, most_steps)
        return Found(Copies(plan.pattern, rows), complete, steps)

    def overlapping(self, plan: Plan, room: int, most_steps: int) -> Found:
        """Every embedding once, or as many as there is `room` for."""
        return self._distinct(plan, *self._overlapping_rows(plan, room, most_steps))

    def _overlapping_rows(self, plan: Plan, room: int, most_steps: int) -> Matches:
        roots = self.matcher.roots(plan)
        return self.matcher.overlapping(plan, roots, most_instances=room, most_steps=most_steps)

    def _distinct(self, plan: Plan, rows: Instances, complete: bool, steps: int) -> Found:
        rows, checked_all = without_repeats(plan, rows, self.should_stop)
        self.matcher.interrupted |= not checked_all
        return Found(Copies(plan.pattern, rows), complete and checked_all, steps)

    def most_copies(self, plan: Plan) -> int:
        """With more overlapping copies than this, the graph could only grow."""
        if not plan.half_edge_types:
            return self.part.piece.owned
        removable = (
            self._entries_by_side[plan.half_edge_types]
            + np.diff(self.part.inverted_index[0])[plan.half_edge_types]
        )
        return max(int(removable.sum()), _ALWAYS_AFFORDABLE)

    def cover(self, plan: Plan, most_steps: int) -> Cover:
        copies, complete, steps = self.find(plan, most_steps)
        copies = self.in_order(copies)
        evidence = self.evidence(copies)
        if evidence is None:
            copies, complete = copies.take(np.arange(0)), False
            evidence = Evidence(self.part.examples[:0])
        steps += _STEPS_FOR_EACH_MEMBER * copies.members.size + len(self.edges.source) // 8
        return Cover(copies.anchors[:, None], evidence, complete, steps, copies)

    def in_order(self, copies: Copies) -> Copies:
        """By the first of their vertices in the input."""
        members = np.where(copies.members < 0, copies.anchors[:, None], copies.members)
        first = least_in_rows(self.part.piece.vertices.position[members])
        return copies.take(np.argsort(first, kind="stable"))

    def evidence(self, copies: Copies) -> Evidence | None:
        """None if sharing would repeat more edges than the part has, so that it could only grow."""
        examples = distinct(self.part.piece.vertices.example[copies.anchors])
        if self.measure.counts_examples:
            return Evidence(examples)
        positive = self.ledger.positive[copies.anchors]
        evidence = Evidence(examples)
        for side, rows in enumerate((positive, ~positive)):
            if rows.any():
                share = copies.take(rows)
                change, overlaps = self._change(share)
                if change is None:
                    return None
                tallies = [Tally(), Tally()]
                tallies[side] = change + self._details_cost(share)
                evidence += Evidence(examples[:0], tuple(tallies), 1 + overlaps)
        return evidence

    def charge(self, bits: float, items: int) -> Tally:
        """The cost of describing `items` edits or labels, which take these `bits`."""
        if isinstance(self.measure, Compression):
            return self.measure.definition.detail_cost(bits, items)
        return Tally()

    def _details_cost(self, copies: Copies) -> Tally:
        edits, count = int(copies.costs.sum()), len(copies)
        bits = edits * (lg(copies.pattern.size) + lg(len(self.part.catalogue.labels)) + 2)
        bits += count * (copies.variant is not None)
        bits += count * sum(lg(len(variable.labels)) for variable in copies.variables)
        return self.charge(bits, edits + count * len(copies.variables))

    def _change(self, copies: Copies) -> tuple[Tally | None, bool]:
        """What folding changes, and whether the instances overlap."""
        piece = self.part.piece
        is_member = self.marked(copies)
        members = int(is_member.sum())
        if copies.variant is None and copies.link is None and members == copies.members.size:
            return self.ledger.change(copies.pattern, copies.members), False
        edges = self.edges
        near = np.flatnonzero(is_member[edges.source] | is_member[edges.target])
        row_changes = is_member.copy()
        row_changes[edges.source[near]] = True
        before = edges.take(row_changes[edges.source])
        folding = self.fold(copies, before)
        if folding.overlaps and folding.repeated_edge_count() > max(
            piece.owned + len(edges.source), _ALWAYS_AFFORDABLE
        ):
            return None, True
        after = folding.folded_edges(piece.vertices.position).upright()
        new_ends = sum(int((end < folding.count).sum()) for end in (after.source, after.target))
        change = Tally(folding.count - members, len(after.source) - len(before.source), new_ends)
        change += self.ledger.removal(np.flatnonzero(row_changes).astype(np.int32))
        cells = after.source.astype(np.int64) << ROW_SHIFT | after.target
        return change + count_rows(cells).tally(), folding.overlaps

    def marked(self, copies: Copies) -> NDArray[np.bool_]:
        """Whether each vertex is in a copy."""
        is_member = np.zeros(self.part.piece.size + 1, bool)  # the last slot takes ABSENT
        is_member[copies.members] = True
        return is_member[:-1]

    def fold(self, copies: Copies, edges: EdgeTable) -> Folding:
        return Folding(copies, edges, self.part.piece.size, self.part.catalogue.label_number)

    @cached_property
    def edges(self) -> EdgeTable:
        """The edges in this part's rows of the adjacency matrix, each with its row as source."""
        piece = self.part.piece
        position, entry = piece.vertices.position, piece.adjacency.entry
        near = np.repeat(np.arange(piece.owned), piece.adjacency.degrees)
        far, side = entry & NEIGHBOUR_MASK, entry >> TYPE_SHIFT
        label, directed = (
            self.part.catalogue.edge_types[:, column][side >> 1] for column in (2, 3)
        )
        in_row = np.where(directed, side % 2 == 0, position[near] <= position[far])
        return EdgeTable(near, far, label, directed.astype(bool)).take(in_row)

    @cached_property
    def _entries_by_side(self) -> NDArray[np.intp]:
        sides = self.part.piece.adjacency.entry >> TYPE_SHIFT
        return np.bincount(sides, minlength=len(self.part.catalogue.vertices_per_type))
