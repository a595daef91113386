"""The length of a working graph, kept exact from one level to the next.

A contraction changes only the cells of the adjacency matrix that lie in a member's row or column,
and all of their edges touch a member. So no other edge is read.
"""

from dataclasses import replace
from functools import partial
from operator import add
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.discovery.hierarchy.growth import Prices
from subdue_dist.discovery.hierarchy.working_graph import Change, WorkingGraph
from subdue_dist.discovery.scoring.contraction import EdgeTable
from subdue_dist.discovery.scoring.counts import ROW_SHIFT, MatrixRows
from subdue_dist.discovery.scoring.detailed import cost_of_uses, cost_of_variables
from subdue_dist.discovery.scoring.measure import Compression, Evidence
from subdue_dist.model.description_length import GraphCounts, lg, pattern_counts
from subdue_dist.model.measures.definition import LengthMeasure
from subdue_dist.model.pattern import Edge, Pattern

_BEFORE_ALL = 1 << 40
_NO_EXAMPLES = np.empty(0, np.int32)
_TYPICAL = Pattern(("",) * 8, tuple(Edge(each, each + 1, "", True) for each in range(7)))


class Valued(NamedTuple):
    change: Change
    value: float
    gain: float
    """By how much the length falls, with the substructure's own included."""
    counts: tuple[GraphCounts, ...]
    """What changes in those of the positive and of the negative examples."""
    rows: NDArray[np.int64]
    widths: NDArray[np.int64]
    """Those of the `rows` afterwards."""


class WorkingLength:
    def __init__(self, working: WorkingGraph, definition: LengthMeasure) -> None:
        self._working, self._definition, graph = working, definition, working.start
        self._has_negatives = not graph.positive.all()
        rows, depths = self._cells(working.edges)
        self._width = np.bincount(rows, minlength=2 * graph.vertex_count)
        self.counts = tuple(
            GraphCounts(int(is_in.sum()), int(is_in[graph.source].sum()))
            + MatrixRows(rows, self._width[: len(is_in)][is_in], depths[is_in[rows]]).counts()
            for is_in in (graph.positive[working.example] == side for side in (True, False))
        )
        """For each side. The depths are those of cells, not of rows. Only the greatest matters."""
        labels = np.append(graph.vertex_label, graph.edge_label)
        self._uses = np.bincount(labels, minlength=len(graph.labels))
        self.label_count = len(graph.labels)

    @property
    def break_even(self) -> float:
        return self._measure.break_even(Evidence(_NO_EXAMPLES, self.counts))

    @property
    def _measure(self) -> Compression:
        return Compression(_NO_EXAMPLES, self.label_count, self._definition)

    def valued(self, change: Change) -> Valued:
        embeddings, before, after = change.embeddings, change.before, change.after
        size = self._working.size
        (old_rows, old_depths), (new_rows, new_depths) = self._cells(before), self._cells(after)
        rows = distinct(np.append(old_rows, new_rows))
        if size + len(change.examples) > len(self._width):
            self._width = np.pad(self._width, (0, size + len(change.examples)))
        widths = self._width[rows] + np.bincount(rows.searchsorted(new_rows), minlength=len(rows))
        widths -= np.bincount(rows.searchsorted(old_rows), minlength=len(rows))
        new = np.arange(size, size + len(change.examples))

        counts, paid = [GraphCounts(), GraphCounts()], [GraphCounts(), GraphCounts()]
        for side in range(1 + self._has_negatives):
            chosen = partial(self._on_side, side, change)
            ends = after.source[chosen(after.source)], after.target[chosen(after.target)]
            each = GraphCounts(
                len(new[chosen(new)]) - len(change.members[chosen(change.members)]),
                len(ends[0]) - len(before.source[chosen(before.source)]),
                sum(int(np.count_nonzero(end >= size)) for end in ends),
            )
            here = chosen(rows)
            old = MatrixRows(rows[here], self._width[rows[here]], old_depths[chosen(old_rows)])
            each += MatrixRows(rows[here], widths[here], new_depths[chosen(new_rows)]).counts()
            counts[side] = each + old.counts(-1)
            uses = cost_of_uses(embeddings.take(chosen(embeddings.anchors)), self.label_count)
            paid[side] = counts[side] + self._definition.detail_cost(*uses)
        paid[0] += self._definition.detail_cost(*cost_of_variables(embeddings, self.label_count))

        measure, baseline = self._measure, Evidence(_NO_EXAMPLES, self.counts)
        evidence = Evidence(_NO_EXAMPLES, tuple(paid), 1 + change.contraction.overlaps)
        value = measure.value(embeddings.priced_pattern, evidence, baseline)
        gain = measure.length(self.counts[0]) * (1 - self.break_even / value)
        return Valued(change, value, gain, tuple(counts), rows, widths)

    def _on_side(self, side: int, change: Change, vertices: NDArray[np.integer]) -> Any:
        """An index of those that are in positive (0) or negative (1) examples."""
        if not self._has_negatives:
            return slice(None)
        working = self._working
        old = working.example.take(vertices, mode="clip")
        new = change.examples.take(vertices - working.size, mode="clip")
        return working.start.positive[np.where(vertices < working.size, old, new)] != side

    def apply(self, valued: Valued) -> None:
        change, contraction = valued.change, valued.change.contraction
        self._width[valued.rows] = valued.widths
        sums = map(add, self.counts, valued.counts)
        self.counts = tuple(replace(each, new_ends=0) for each in sums)
        vertex_labels = self._working.start.vertex_label[change.members]
        removed = np.append(vertex_labels, change.before.label[~contraction.is_outside])
        # An edge that overlap repeats ends at a new vertex, so its label stays in use.
        np.subtract.at(self._uses, removed, 1)
        self.label_count += 1 + contraction.overlaps
        self.label_count -= int(np.count_nonzero(self._uses[distinct(removed)] == 0))

    def prices(self) -> Prices:
        length, counts, labels = self._definition.length, self.counts[0], self.label_count
        now, with_end = length(counts, labels), counts + GraphCounts(new_ends=1)
        pair = Pattern(("", ""), (Edge(0, 1, "", True),))

        def detail(bits: float, items: int) -> float:
            return float(length(counts + self._definition.detail_cost(bits, items), labels) - now)

        return Prices(
            vertex=float(length(counts + GraphCounts(vertices=1), labels) - now),
            edge=float(length(counts + GraphCounts(edges=1, widths={1: 1}), labels) - now),
            new_end=float(self._definition.compressed_length(with_end, labels, pair) - now),
            pattern_item=length(pattern_counts(_TYPICAL), labels) / _TYPICAL.size,
            label=float(length(counts, labels + 1) - now),
            listed_label=detail(lg(labels), 1),
            use=detail(0, 1),
            bit=detail(1, 0),
        )

    def _cells(self, edges: EdgeTable) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The row of each cell that these edges lie in, and how many lie there."""
        rank, size = self._working.rank, self._working.size
        source, target = edges.source.astype(np.int64), edges.target.astype(np.int64)
        # The vertices that are about to be made come before all others.
        one, other = (
            np.where(end < size, rank.take(end, mode="clip"), end - _BEFORE_ALL)
            for end in (source, target)
        )
        flip = ~edges.directed & (one > other)
        cells = np.where(flip, target << ROW_SHIFT | source, source << ROW_SHIFT | target)
        cells, depths = np.unique(cells, return_counts=True)
        return cells >> ROW_SHIFT, depths
