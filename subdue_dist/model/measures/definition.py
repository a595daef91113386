"""The two families of measure. A new measure subclasses one of them.

The command line's help imports every measure, so none may import Numba.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from subdue_dist.model.description_length import GraphCounts
from subdue_dist.model.pattern import Pattern


class MeasureDefinition:
    name: ClassVar[str]
    """What `--eval` calls it."""
    meaning: ClassVar[str]
    """How a report explains a value."""


class LengthMeasure(MeasureDefinition, ABC):
    """A substructure is worth length(G) / (length(S) + length(G|S))."""

    unit: ClassVar[str] = "Size"
    """What a report calls a length."""
    digits: ClassVar[int] = 0

    @abstractmethod
    def length(self, graph: GraphCounts, label_count: int) -> float: ...

    def compressed_length(self, graph: GraphCounts, label_count: int, pattern: Pattern) -> float:
        """That of a graph in which instances of the `pattern` have become vertices."""
        return self.length(graph, label_count)

    def detail_cost(self, bits: float, items: int) -> GraphCounts:
        """What it adds to a graph to describe `items` edits or labels, which take these `bits`."""
        return GraphCounts(edges=items)


class CoverageMeasure(MeasureDefinition, ABC):
    """A substructure is worth a score of how many examples of each sign hold an instance."""

    @abstractmethod
    def score(self, counts: Any, totals: Any) -> Any:
        """Both are arrays. On the last axis, 0 is the positive examples and 1 the negative.

        The search's upper bound needs a score that is convex in the counts, as accuracy is.
        """


def compression_meaning(change: str) -> str:
    return (
        f"how many times {change} the graph gets when each occurrence is replaced by one vertex, "
        "counting the pattern itself. "
        "Without negative examples, a pattern above 1 pays for itself."
    )
