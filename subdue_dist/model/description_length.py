"""The counts that a description length is made of. Unlike bits, they add up across ranks.

An edge lies in a *cell* of the adjacency matrix. A row's *width* is its number of non-empty cells,
and its *depth* the most edges in one of them.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import lgamma, log, log2

from subdue_dist.model.pattern import Pattern

Histogram = Mapping[int, float]
"""Its counts are whole, except in an estimate."""


@dataclass(frozen=True)
class GraphCounts:
    """Of a graph, or of a change to one."""

    vertices: int = 0
    edges: int = 0
    new_ends: int = 0
    """Edge ends on vertices that stand for an instance."""
    widths: Histogram = field(default_factory=dict)
    """How many rows have each width."""
    depths: Histogram = field(default_factory=dict)
    extra_bits: float = 0.0

    def __add__(self, other: "GraphCounts") -> "GraphCounts":
        return GraphCounts(
            self.vertices + other.vertices,
            self.edges + other.edges,
            self.new_ends + other.new_ends,
            _added(self.widths, other.widths),
            _added(self.depths, other.depths),
            self.extra_bits + other.extra_bits,
        )

    def scaled(self, factor: float) -> "GraphCounts":
        return GraphCounts(
            round(self.vertices * factor),
            round(self.edges * factor),
            round(self.new_ends * factor),
            {width: rows * factor for width, rows in self.widths.items()},
            {depth: rows * factor for depth, rows in self.depths.items()},
            self.extra_bits * factor,
        )

    def bits(self, label_count: int) -> float:
        """The description length of the graph."""
        vertices, label_bits = self.vertices, lg(label_count)
        cells, row_bits = self._cells_and_row_bits
        return (
            lg(vertices)
            + vertices * label_bits
            + (vertices + 1) * lg(max(self.widths, default=0) + 1)
            + row_bits
            + self.edges * (1 + label_bits)
            + (cells + 1) * lg(max(self.depths, default=0))
            + self.extra_bits
        )

    @cached_property
    def _cells_and_row_bits(self) -> tuple[float, float]:
        cells = row_bits = 0.0
        # Sorted, so that rounding does not depend on the order in which counts were added.
        for width, rows in sorted(self.widths.items()):
            cells += rows * width
            row_bits += rows * _lg_choose(self.vertices, width)
        return cells, row_bits


def lg(number: float) -> float:
    return log2(number) if number > 0 else 0.0


@lru_cache(1 << 14)
def _lg_choose(total: int, chosen: int) -> float:
    total = max(total, chosen)  # in a part's own estimate, a row may reach beyond the part
    return (lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)) / log(2)


def _added(one: Histogram, other: Histogram) -> Histogram:
    if not (one and other):
        return one or other
    sums = dict(one)
    for key, count in other.items():
        if total := sums.pop(key, 0) + count:
            sums[key] = total
    return sums


def pattern_counts(pattern: Pattern) -> GraphCounts:
    cells = Counter(
        (source, target) if directed or source < target else (target, source)
        for source, target, _, directed in pattern.edges
    )
    widths = Counter(Counter(row for row, _ in cells).values())
    deepest = {max(cells.values()): 1} if cells else {}
    return GraphCounts(len(pattern.vertices), len(pattern.edges), widths=widths, depths=deepest)
