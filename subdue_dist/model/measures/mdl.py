"""Minimum description length (Cook and Holder, 1994)."""

from subdue_dist.model.description_length import GraphCounts, lg
from subdue_dist.model.measures.definition import LengthMeasure, compression_meaning
from subdue_dist.model.pattern import Pattern


class Mdl(LengthMeasure):
    name = "mdl"
    meaning = compression_meaning("shorter, in bits,")
    unit = "DL"
    digits = 6

    def length(self, graph: GraphCounts, label_count: int) -> float:
        return graph.bits(label_count)

    def compressed_length(self, graph: GraphCounts, label_count: int, pattern: Pattern) -> float:
        """An edge that ends on a new vertex must say which of the pattern's vertices it touches."""
        return graph.bits(label_count) + graph.new_ends * lg(len(pattern.vertices))

    def detail_cost(self, bits: float, items: int) -> GraphCounts:
        return GraphCounts(extra_bits=bits)
