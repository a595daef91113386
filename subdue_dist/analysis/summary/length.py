"""The description length of a summary, in bits. docs/methods/summaries.md defines the code.

The vertices and their labels are sent first. A pattern then has some number of possible *places*,
and its instances are sent as one multiset of them. What no instance covers is sent in the same
way, with each edge type as a pattern of one edge.
"""

from collections import Counter
from functools import lru_cache
from math import lgamma, log, log2

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_rows
from subdue_dist.isomorphism.edge_disjoint import Left
from subdue_dist.model.steps import (
    Steps,
    arcs,
    twin_counts,
    type_counts,
    vertex_count,
    vertex_labels,
)
from subdue_dist.model.typed_graph import TypedGraph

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


@lru_cache(maxsize=1 << 14)
def _instance_bits(place_bits: float, count: int) -> float:
    return number_bits(count) + multiset_bits(place_bits, count) if count else 0


class Code:
    def __init__(self, graph: TypedGraph) -> None:
        self._graph, types = graph, graph.types
        is_alike = types.source_label == types.target_label
        sources = graph.label_counts[types.source_label].astype(float)
        pairs = (
            sources * (graph.label_counts[types.target_label] - is_alike) / (1 + graph.symmetric)
        )
        self.place_bits: NDArray[np.float64] = np.log2(np.where(types.loop, sources, pairs))
        """For each edge type."""
        self._vertex_label_bits = log2(max(int(np.count_nonzero(graph.label_counts)), 1))
        # An edge's label, whether it is directed and whether it is a loop.
        self._edge_bits = log2(max(len(number_rows(types[2:])[1]), 1))

    def plain_bits(self) -> float:
        """The length without any pattern."""
        graph, counts = self._graph, self._graph.type_counts.tolist()
        vertices = int(graph.label_counts.sum())
        bits = number_bits(vertices + 1) + vertices * self._vertex_label_bits + 1
        bits += self._table_bits(len(counts))
        bits += sum(map(_instance_bits, self.place_bits.tolist(), counts))
        if graph.ordered:
            families = enumerate(np.bincount(np.bincount(graph.incidence.source)).tolist())
            bits += sum(count * factorial_bits(size) for size, count in families if count)
        return bits

    def saving(self, steps: Steps, count: int, left: Left) -> float:
        """The bits that `count` instances save, if they are made of edges that are `left`."""
        saved, types = count * self._order_bits(steps), left.types
        for edge_type, each in type_counts(steps).items():
            places, before = self.place_bits.item(edge_type), left.counts.item(edge_type)
            saved += _instance_bits(places, before) - _instance_bits(places, before - each * count)
            types -= before == each * count
        saved += self._table_bits(left.types) - self._table_bits(types)
        places = self._pattern_place_bits(steps)
        return saved - self.definition_bits(steps) - _instance_bits(places, count)

    def definition_bits(self, steps: Steps) -> float:
        """The labels and a spanning tree; for a graph, also directions and the other edges."""
        vertices = vertex_count(steps)
        bits = 1 + number_bits(vertices) + vertices * self._vertex_label_bits
        bits += factorial_bits(vertices - 1) + len(steps) * self._edge_bits
        if self._graph.is_forest:
            return bits
        others = len(steps) - vertices + 1
        return bits + vertices - 1 + number_bits(others + 1) + 2 * others * log2(vertices)

    def _table_bits(self, types: int) -> float:
        """To say which edge types have edges left."""
        possible = 2 * self._vertex_label_bits + self._edge_bits
        return number_bits(types + 1) + multiset_bits(possible, types)

    def _pattern_place_bits(self, steps: Steps) -> float:
        graph, bits = self._graph, 0.0
        for label, count in Counter(vertex_labels(steps, graph)).items():
            choices = int(graph.label_counts[label])
            bits += sum(map(log2, range(choices - count + 1, choices + 1)))
        return bits if graph.ordered else bits - sum(map(factorial_bits, twin_counts(steps, graph)))

    def _order_bits(self, steps: Steps) -> float:
        """What a pattern says about the order of siblings, so that its instances need not."""
        if not self._graph.ordered:
            return 0
        return sum(map(factorial_bits, Counter(parent for parent, _, _ in arcs(steps)).values()))
