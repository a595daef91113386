"""A measure applied to one graph: values, and the estimates and bounds that guide the search."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.errors import UsageError
from subdue_dist.model.description_length import GraphCounts, pattern_counts
from subdue_dist.model.measures import MEASURES, Mdl, SetCover
from subdue_dist.model.measures.definition import LengthMeasure
from subdue_dist.model.part import Catalogue
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import Settings

Counts = NDArray[np.floating] | NDArray[np.integer]
"""The last axis runs over the classes."""
Scores = NDArray[np.floating]
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Evidence:
    """What a measure needs to know of some instances. That of several parts adds up.

    A *baseline* is the same for a graph: all of its examples, and its own counts.
    """

    examples: NDArray[np.integer]
    """Those that hold an instance, ascending."""
    graph_counts: tuple[GraphCounts, ...] = (GraphCounts(), GraphCounts())
    """What compressing changes in the positive and in the negative examples."""
    new_labels: int = 1

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            distinct(np.concatenate([self.examples, other.examples])),
            tuple(
                one + two for one, two in zip(self.graph_counts, other.graph_counts, strict=True)
            ),
            max(self.new_labels, other.new_labels),
        )


class Measure(Protocol):
    @property
    def classes(self) -> NDArray[np.integer]:
        """The class of each example, from 0."""

    @property
    def class_count(self) -> int: ...

    @property
    def counts_examples(self) -> bool:
        """Whether counts are of the examples that hold an instance, not of instances."""

    def value(self, pattern: Pattern, evidence: Evidence, baseline: Evidence) -> float: ...

    def estimate(self, counts: Counts, edges: int, totals: Counts) -> Scores:
        """A cheap figure, from counts alone, that orders patterns roughly as their values would."""

    def upper_bound(self, counts: Counts, totals: Counts) -> Scores:
        """No extension of a pattern with these counts has a higher value."""


@dataclass(frozen=True)
class Compression:
    """How much shorter the positive examples become. Compressing negative ones counts against."""

    classes: NDArray[np.integer]
    label_count: int
    definition: LengthMeasure
    class_count = 2
    counts_examples = False

    def value(self, pattern: Pattern, evidence: Evidence, baseline: Evidence) -> float:
        (positives, negatives), changes = baseline.graph_counts, evidence.graph_counts
        labels, whole = evidence.new_labels, self.length(positives)
        cost = self.length(pattern_counts(pattern))
        cost += self.compressed_length(positives + changes[0], pattern, labels)
        if negatives.vertices:
            before = self.length(negatives)
            after = self.compressed_length(negatives + changes[1], pattern, labels)
            whole, cost = whole + before, cost + (before - min(after, before))
        return float(whole / cost)

    def length(self, counts: GraphCounts) -> float:
        return self.definition.length(counts, self.label_count)

    def compressed_length(self, counts: GraphCounts, pattern: Pattern, new_labels: int) -> float:
        return self.definition.compressed_length(counts, self.label_count + new_labels, pattern)

    def break_even(self, baseline: Evidence) -> float:
        """The value of changing nothing: 1, or more where there are negative examples."""
        positive, negative = (
            self.length(each) if each.vertices else 0 for each in baseline.graph_counts
        )
        return (positive + negative) / positive if positive else np.inf

    def estimate(self, counts: Counts, edges: int, totals: Counts) -> Scores:
        return (counts[..., 0] - counts[..., 1] - 1.0) * edges

    def upper_bound(self, counts: Counts, totals: Counts) -> Scores:
        """What occurs once cannot pay for its own description."""
        return np.where(counts[..., 0] > 1, np.inf, -np.inf)


@dataclass(frozen=True)
class Separation:
    """A score of how many examples of each class hold an instance, given the classes' totals.

    The score must be convex in the counts, as accuracy and information gain are.
    """

    classes: NDArray[np.integer]
    """An example of the class `class_count` is left out."""
    class_count: int
    score: Callable[[Counts, Counts], Scores]
    edge_cost: float = 0.0
    """What each edge of a pattern takes off its score."""
    counts_examples = True

    def value(self, pattern: Pattern, evidence: Evidence, baseline: Evidence) -> float:
        counts, totals = (by_class(self, each.examples) for each in (evidence, baseline))
        return float(self.score(counts, totals)) - self.edge_cost * len(pattern.edges)

    def estimate(self, counts: Counts, edges: int, totals: Counts) -> Scores:
        return self.score(counts, totals) - self.edge_cost * edges

    def upper_bound(self, counts: Counts, totals: Counts) -> Scores:
        """The best score of an extension that stays in one class only, or leaves one class only.

        That is a true bound for up to three classes, and an estimate for more.
        """
        alone = np.eye(self.class_count)
        kept = np.concatenate([alone, 1 - alone]) if self.class_count > 2 else alone
        at_once = max(_CELLS_AT_ONCE // max(counts.size, 1), 1)
        blocks = (kept[first : first + at_once] for first in range(0, len(kept), at_once))
        scores = (self.score(counts[..., None, :] * each, totals).max(axis=-1) for each in blocks)
        return reduce(np.maximum, scores)


def by_class(measure: Measure, examples: NDArray[np.integer]) -> NDArray[np.intp]:
    return np.bincount(measure.classes[examples], minlength=measure.class_count + 1)[:-1]


def information_gain(counts: Counts, totals: Counts) -> Scores:
    """The bits saved in naming every example's class, by knowing which hold an instance."""
    return class_bits(totals) - class_bits(counts) - class_bits(totals - counts)


def class_bits(counts: Counts) -> Scores:
    """The entropy of the classes, times the number of examples."""
    shares = np.maximum(counts.sum(axis=-1, keepdims=True), 1) / np.maximum(counts, 1)
    return (counts * np.log2(shares)).sum(axis=-1)


def with_measure(settings: Settings, positive: NDArray[np.bool_]) -> Settings:
    """The settings for a search of these examples, with the default measure filled in."""
    if not positive.any():
        raise UsageError("every example is negative, and a search needs a positive one")
    return replace(settings, eval=settings.eval or (Mdl if positive.all() else SetCover).name)


def named_measure(name: str | None, catalogue: Catalogue) -> Measure:
    """A registered measure, applied to this graph."""
    definition, classes = MEASURES[name or Mdl.name], (~catalogue.positive).astype(np.int32)
    if isinstance(definition, LengthMeasure):
        return Compression(classes, len(catalogue.labels), definition)
    return Separation(classes, 2, definition.score)
