"""Compression in vertices and edges."""

from subdue_dist.model.description_length import GraphCounts
from subdue_dist.model.measures.definition import LengthMeasure, compression_meaning


class Size(LengthMeasure):
    name = "size"
    meaning = compression_meaning("smaller, in vertices and edges,")

    def length(self, graph: GraphCounts, label_count: int) -> float:
        return graph.vertices + graph.edges
