"""Scores instances that may overlap, differ from their pattern, form chains or have variables."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.discovery.scoring.contraction import Contraction, EdgeTable
from subdue_dist.discovery.scoring.counts import ROW_SHIFT, count_rows
from subdue_dist.discovery.scoring.incremental import least_in_rows
from subdue_dist.discovery.scoring.measure import Compression, Evidence, Measure
from subdue_dist.discovery.scoring.repeats import without_repeats
from subdue_dist.discovery.scoring.scorer import Cover, Scorer
from subdue_dist.isomorphism.match import Instances, Matches
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT
from subdue_dist.model.description_length import GraphCounts, lg
from subdue_dist.model.embeddings import ABSENT, Embeddings
from subdue_dist.model.part import Part
from subdue_dist.model.settings import Settings

_ALWAYS_AFFORDABLE = 2000
"""So few instances or repeated edges are counted even where they cannot compress."""
_STEPS_FOR_EACH_MEMBER = 20


class FoundEmbeddings(NamedTuple):
    embeddings: Embeddings
    complete: bool
    steps: int


def cost_of_uses(embeddings: Embeddings, label_count: int) -> tuple[float, int]:
    """The bits that describe each one's edits and values, and how many of those there are."""
    edits, count = int(embeddings.costs.sum()), len(embeddings)
    bits = edits * (lg(embeddings.pattern.size) + lg(label_count) + 2)
    bits += count * (embeddings.variant is not None)
    bits += count * sum(lg(len(variable.labels)) for variable in embeddings.variables)
    return bits, edits + count * len(embeddings.variables)


def cost_of_variables(embeddings: Embeddings, label_count: int) -> tuple[float, int]:
    """The same for the labels that the variables list."""
    labels = sum(len(variable.labels) for variable in embeddings.variables)
    return labels * lg(label_count), labels


def none_if_absent(ids: NDArray[Any], members: NDArray[np.int32]) -> NDArray[Any]:
    """The members' ids, with None where an edit has removed the vertex."""
    is_absent = members == ABSENT
    return np.where(is_absent, np.array(None), ids) if is_absent.any() else ids


class DetailedScorer(Scorer):
    """Exact embeddings, all of them with `overlap`. A subclass may `find` them another way."""

    is_plain = False

    def __init__(
        self, part: Part, measure: Measure, should_stop: Callable[[], object], settings: Settings
    ) -> None:
        super().__init__(part, measure, should_stop)
        self.settings, self.should_stop = settings, should_stop

    def exclude(self, vertices: NDArray[np.integer]) -> None:
        """Keep these out of all later embeddings."""
        self.matcher.exclude(vertices)

    def find(self, plan: Plan, most_steps: int) -> FoundEmbeddings:
        matcher = self.matcher
        if self.settings.overlap:
            rows, complete, steps = self._overlapping_rows(
                plan, self.most_embeddings(plan), most_steps
            )
            if complete or matcher.interrupted:
                return self._distinct(plan, rows, complete, steps)
            if not self.measure.counts_examples:
                return FoundEmbeddings(Embeddings(plan.pattern, rows[:0]), False, steps)
        # Where overlapping instances are too many to list, disjoint ones show the same examples.
        rows, complete, steps = matcher.disjoint(plan, most_steps)
        return FoundEmbeddings(Embeddings(plan.pattern, rows), complete, steps)

    def overlapping(self, plan: Plan, room: int, most_steps: int) -> FoundEmbeddings:
        """Every embedding once, or as many as there is `room` for."""
        return self._distinct(plan, *self._overlapping_rows(plan, room, most_steps))

    def _overlapping_rows(self, plan: Plan, room: int, most_steps: int) -> Matches:
        roots = self.matcher.roots(plan)
        return self.matcher.overlapping(plan, roots, most_instances=room, most_steps=most_steps)

    def _distinct(self, plan: Plan, rows: Instances, complete: bool, steps: int) -> FoundEmbeddings:
        rows, checked_all = without_repeats(plan, rows, self.should_stop)
        self.matcher.interrupted |= not checked_all
        return FoundEmbeddings(Embeddings(plan.pattern, rows), complete and checked_all, steps)

    def most_embeddings(self, plan: Plan) -> int:
        """With more overlapping embeddings than this, the graph could only grow."""
        if not plan.half_edge_types:
            return self.part.piece.owned
        removable = (
            self._entries_by_type[plan.half_edge_types]
            + np.diff(self.part.inverted_index[0])[plan.half_edge_types]
        )
        return max(int(removable.sum()), _ALWAYS_AFFORDABLE)

    def cover(self, plan: Plan, most_steps: int) -> Cover:
        embeddings, complete, steps = self.find(plan, most_steps)
        embeddings = self.in_order(embeddings)
        evidence = self.evidence(embeddings)
        if evidence is None:
            embeddings, complete = embeddings.take(np.arange(0)), False
            evidence = Evidence(self.part.examples[:0])
        steps += _STEPS_FOR_EACH_MEMBER * embeddings.members.size + len(self.edges.source) // 8
        return Cover(embeddings.anchors[:, None], evidence, complete, steps, embeddings)

    def in_order(self, embeddings: Embeddings) -> Embeddings:
        """By the first of their vertices in the input."""
        members = embeddings.members
        if embeddings.variant is not None:
            members = np.where(members == ABSENT, embeddings.anchors[:, None], members)
        first = least_in_rows(self.part.piece.vertices.position[members])
        return embeddings.take(np.argsort(first, kind="stable"))

    def evidence(self, embeddings: Embeddings) -> Evidence | None:
        """None if sharing would repeat more edges than the part has, so that it could only grow."""
        examples = distinct(self.part.piece.vertices.example[embeddings.anchors])
        if self.measure.counts_examples:
            return Evidence(examples)
        positive = self.incremental.positive[embeddings.anchors]
        evidence = Evidence(examples)
        for sign, rows in enumerate((positive, ~positive)):
            if rows.any():
                share = embeddings.take(rows)
                change, overlaps = self._change(share)
                if change is None:
                    return None
                graph_counts = [GraphCounts(), GraphCounts()]
                uses = cost_of_uses(share, len(self.part.catalogue.labels))
                graph_counts[sign] = change + self.charge(*uses)
                evidence += Evidence(examples[:0], tuple(graph_counts), 1 + overlaps)
        return evidence

    def charge(self, bits: float, items: int) -> GraphCounts:
        """The cost of describing `items` edits or labels, which take these `bits`."""
        if isinstance(self.measure, Compression):
            return self.measure.definition.detail_cost(bits, items)
        return GraphCounts()

    def _change(self, embeddings: Embeddings) -> tuple[GraphCounts | None, bool]:
        """What contracting changes, and whether the instances overlap."""
        piece = self.part.piece
        is_member = self.membership(embeddings)
        members = int(is_member.sum())
        if (
            embeddings.variant is None
            and embeddings.link is None
            and members == embeddings.members.size
        ):
            return self.incremental.change(embeddings.pattern, embeddings.members), False
        edges = self.edges
        near = np.flatnonzero(is_member[edges.source] | is_member[edges.target])
        row_changes = is_member.copy()
        row_changes[edges.source[near]] = True
        before = edges.take(row_changes[edges.source])
        contraction = self.contraction(embeddings, before)
        if contraction.overlaps and contraction.repeated_edge_count() > max(
            piece.owned + len(edges.source), _ALWAYS_AFFORDABLE
        ):
            return None, True
        after = contraction.contracted_edges(piece.vertices.position).upright()
        new_ends = sum(int((end < contraction.count).sum()) for end in (after.source, after.target))
        change = GraphCounts(
            contraction.count - members, len(after.source) - len(before.source), new_ends
        )
        change += self.incremental.removal(np.flatnonzero(row_changes).astype(np.int32))
        cells = after.source.astype(np.int64) << ROW_SHIFT | after.target
        return change + count_rows(cells).counts(), contraction.overlaps

    def membership(self, embeddings: Embeddings) -> NDArray[np.bool_]:
        """Whether each vertex is in an embedding."""
        is_member = np.zeros(self.part.piece.size + 1, bool)  # the last slot takes ABSENT
        is_member[embeddings.members] = True
        return is_member[:-1]

    def contraction(self, embeddings: Embeddings, edges: EdgeTable) -> Contraction:
        return Contraction(
            embeddings, edges, self.part.piece.size, self.part.catalogue.label_number
        )

    @cached_property
    def edges(self) -> EdgeTable:
        """The edges in this part's rows of the adjacency matrix, each with its row as source."""
        piece = self.part.piece
        position, entry = piece.vertices.position, piece.adjacency.entry
        near = np.repeat(np.arange(piece.owned), piece.adjacency.degrees)
        far, half_type = entry & NEIGHBOUR_MASK, entry >> TYPE_SHIFT
        label, directed = (
            self.part.catalogue.edge_types[:, column][half_type >> 1] for column in (2, 3)
        )
        in_row = np.where(directed, half_type % 2 == 0, position[near] <= position[far])
        return EdgeTable(near, far, label, directed.astype(bool)).take(in_row)

    @cached_property
    def _entries_by_type(self) -> NDArray[np.intp]:
        half_types = self.part.piece.adjacency.entry >> TYPE_SHIFT
        return np.bincount(half_types, minlength=len(self.part.catalogue.vertices_per_type))
