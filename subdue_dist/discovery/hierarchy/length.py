"""The length of a working graph, kept exact from one level to the next.

A contraction changes only the cells of the adjacency matrix that lie in a member's row or column,
and all of their edges touch a member. So no other edge is read.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.discovery.hierarchy.growth import Prices
from subdue_dist.discovery.hierarchy.working_graph import Change, WorkingGraph
from subdue_dist.discovery.scoring.contraction import EdgeTable
from subdue_dist.discovery.scoring.counts import ROW_SHIFT, MatrixRows
from subdue_dist.discovery.scoring.measure import Compression, Evidence
from subdue_dist.model.description_length import GraphCounts, lg, pattern_counts
from subdue_dist.model.measures.definition import LengthMeasure
from subdue_dist.model.pattern import Edge, Pattern

_NO_EXAMPLES = np.empty(0, np.int32)
_TYPICAL = Pattern(("",) * 8, tuple(Edge(each, each + 1, "", True) for each in range(7)))


class Valued(NamedTuple):
    change: Change
    value: float
    gain: float
    """By how much the length falls, with the substructure's own included."""
    counts: GraphCounts
    """What changes in them."""
    rows: NDArray[np.int64]
    widths: NDArray[np.int64]
    """Those of the `rows` afterwards."""


class WorkingLength:
    """For positive examples, and exact instances that share no vertex."""

    def __init__(self, working: WorkingGraph, definition: LengthMeasure) -> None:
        self._working, self._definition, graph = working, definition, working.start
        rows, depths = self._cells(working.edges)
        self._width = np.bincount(rows, minlength=2 * graph.vertex_count)
        self.counts = GraphCounts(graph.vertex_count, graph.edge_count)
        """Its depths are those of cells, not of rows. Only the greatest matters."""
        self.counts += MatrixRows(rows, self._width, depths).counts()
        labels = np.append(graph.vertex_label, graph.edge_label)
        self._uses = np.bincount(labels, minlength=len(graph.labels))
        self.label_count = len(graph.labels)

    def valued(self, change: Change) -> Valued:
        embeddings, contraction, _, before, after = change
        (old_rows, old_depths), (new_rows, new_depths) = self._cells(before), self._cells(after)
        rows = distinct(np.append(old_rows, new_rows))
        widths = self._width[rows] + np.bincount(rows.searchsorted(new_rows), minlength=len(rows))
        widths -= np.bincount(rows.searchsorted(old_rows), minlength=len(rows))
        counts = GraphCounts(
            contraction.count - embeddings.members.size,
            len(after.source) - len(before.source),
            sum(int(np.count_nonzero(end >= self._working.size)) for end in after[:2]),
        )
        counts += MatrixRows(rows, widths, new_depths).counts()
        counts += MatrixRows(rows, self._width[rows], old_depths).counts(-1)

        paid = counts
        for variable in embeddings.variables:
            labels, uses = len(variable.labels), len(embeddings)
            bits = labels * lg(self.label_count) + uses * lg(labels)
            paid += self._definition.detail_cost(bits, labels + uses)
        measure = Compression(_NO_EXAMPLES, self.label_count, self._definition)
        evidence, baseline = (
            Evidence(_NO_EXAMPLES, (c, GraphCounts())) for c in (paid, self.counts)
        )
        value = measure.value(embeddings.priced_pattern, evidence, baseline)
        return Valued(
            change, value, measure.length(self.counts) * (1 - 1 / value), counts, rows, widths
        )

    def apply(self, valued: Valued) -> None:
        embeddings, contraction, _, before, _ = valued.change
        self._width[valued.rows] = valued.widths
        self.counts = replace(self.counts + valued.counts, new_ends=0)
        vertex_labels = self._working.start.vertex_label[embeddings.members.ravel()]
        removed = np.append(vertex_labels, before.label[~contraction.is_outside])
        np.subtract.at(self._uses, removed, 1)
        self.label_count += 1 - int(np.count_nonzero(self._uses[distinct(removed)] == 0))

    def prices(self) -> Prices:
        length, counts, labels = self._definition.length, self.counts, self.label_count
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
            np.where(end < size, rank.take(end, mode="clip"), end - 4 * len(rank))
            for end in (source, target)
        )
        flip = ~edges.directed & (one > other)
        cells = np.where(flip, target << ROW_SHIFT | source, source << ROW_SHIFT | target)
        cells, depths = np.unique(cells, return_counts=True)
        return cells >> ROW_SHIFT, depths
