"""The description length of a summary, in bits. docs/summaries.md defines the code.

The vertices and their labels are sent first. A pattern then has some number of possible *places*,
and its instances are sent as one multiset of them. What no instance covers is sent in the same
way, with each edge type as a pattern of one edge.
"""

from collections import Counter
from math import lgamma, log, log2

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.summary.edges import TypedEdges
from subdue_dist.common.summary.steps import (
    Steps,
    arcs,
    twin_counts,
    type_counts,
    vertex_count,
    vertex_labels,
)

_LN2 = log(2)
_MANY_PLACES = 32
"""In bits. Past it, a difference of two log factorials would lose its digits."""


def number_bits(number: int) -> int:
    """Elias's gamma code, for a number from 1 up."""
    return 2 * number.bit_length() - 1


def factorial_bits(number: float) -> float:
    return lgamma(number + 1) / _LN2


def multiset_bits(place_bits: float, count: float) -> float:
    """To choose `count` of `2 ** place_bits` places, in no order and perhaps with repeats."""
    if place_bits > _MANY_PLACES:
        repeats = log2(1 + (count - 1) / 2 * 2**-place_bits)
        return count * (place_bits + repeats) - factorial_bits(count)
    others = 2**place_bits - 1
    return factorial_bits(others + count) - factorial_bits(others) - factorial_bits(count)


class Code:
    def __init__(self, edges: TypedEdges) -> None:
        self._edges, types = edges, edges.types
        sources = edges.label_counts[types.source_label].astype(float)
        targets = edges.label_counts[types.target_label] - (
            types.source_label == types.target_label
        )
        pairs = sources * targets / (1 + edges.symmetric)
        self.place_bits: NDArray[np.float64] = np.log2(np.where(types.loop, sources, pairs))
        """For each edge type."""

    def plain_bits(self, label_count: int) -> float:
        """The length without any pattern."""
        edges, counts = self._edges, self._edges.type_counts.tolist()
        vertices, label_bits = int(edges.label_counts.sum()), log2(max(label_count, 1))
        bits = number_bits(vertices + 1) + vertices * label_bits
        bits += number_bits(len(counts) + 1) + len(counts) * (3 * label_bits + 2)
        bits += sum(map(number_bits, counts)) + 1
        bits += sum(map(multiset_bits, self.place_bits.tolist(), counts))
        if edges.ordered:
            families = np.bincount(np.bincount(edges.incidence.source))
            bits += sum(
                families[size] * factorial_bits(size) for size in np.flatnonzero(families).tolist()
            )
        return float(bits)

    def saving(self, steps: Steps, count: int, left: NDArray[np.int64]) -> float:
        """The bits saved by `count` instances, where so many edges of each type are `left`."""
        saved = (count - 1) * self._order_bits(steps) - self.definition_bits(steps)
        for edge_type, each in type_counts(steps).items():
            places, before = float(self.place_bits[edge_type]), int(left[edge_type])
            saved += multiset_bits(places, before) - multiset_bits(places, before - each * count)
        return saved - number_bits(count) - multiset_bits(self._pattern_place_bits(steps), count)

    def definition_bits(self, steps: Steps) -> float:
        """A spanning tree, the other edges' ends, and each edge's half-edge type."""
        vertices = vertex_count(steps)
        others = len(steps) - vertices + 1
        shape = number_bits(vertices) + number_bits(others + 1) + factorial_bits(vertices - 1)
        return 1 + shape + 2 * others * log2(vertices) + len(steps) * log2(2 * len(self.place_bits))

    def _pattern_place_bits(self, steps: Steps) -> float:
        edges, bits = self._edges, 0.0
        for label, count in Counter(vertex_labels(steps, edges)).items():
            choices = int(edges.label_counts[label])
            bits += sum(map(log2, range(choices - count + 1, choices + 1)))
        return bits if edges.ordered else bits - sum(map(factorial_bits, twin_counts(steps, edges)))

    def _order_bits(self, steps: Steps) -> float:
        """What a pattern says once about the order of siblings, and its instances need not."""
        if not self._edges.ordered:
            return 0
        return sum(map(factorial_bits, Counter(parent for parent, _, _ in arcs(steps)).values()))
