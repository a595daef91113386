"""Finds the instances that count for a pattern in one part, and the evidence that they give."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.discovery.scoring.incremental import IncrementalLength
from subdue_dist.discovery.scoring.measure import Evidence, Measure, by_class
from subdue_dist.isomorphism.match import Instances, Matcher
from subdue_dist.isomorphism.plan import Plan, plan_match
from subdue_dist.model.description_length import GraphCounts
from subdue_dist.model.embeddings import Embeddings
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern


class Cover(NamedTuple):
    instances: Instances
    evidence: Evidence
    complete: bool
    """False if the matching was cut short, so that more instances may fit."""
    steps: int
    embeddings: Embeddings | None = None
    """Where instances have details. `instances` then holds just one vertex of each."""


class Scorer:
    """The plain rule: exact instances that share no vertex."""

    is_plain = True

    def __init__(self, part: Part, measure: Measure, should_stop: Callable[[], object]) -> None:
        self.part, self.measure = part, measure
        self.matcher = Matcher(part, should_stop)
        self.baseline = Evidence(part.examples, self.incremental.before)
        self.totals = by_class(measure, part.examples)

    @cached_property
    def incremental(self) -> IncrementalLength:
        return IncrementalLength(self.part)

    def release(self) -> None:
        """Free `incremental` and the inverted index. Each is built again if it is needed."""
        vars(self.part).pop("inverted_index", None)
        vars(self).pop("incremental", None)

    def plan(self, pattern: Pattern) -> Plan | None:
        """None if the pattern can have no instance."""
        return plan_match(pattern, self.part.catalogue)

    def cover(self, plan: Plan, most_steps: int) -> Cover:
        instances, complete, steps = self.matcher.disjoint(plan, most_steps)
        evidence = self.evidence_of(plan.pattern, instances)
        return Cover(instances, evidence, complete, steps + 4 * instances.size)

    def evidence_of(
        self, pattern: Pattern, instances: Instances, hub_degree: int | None = None
    ) -> Evidence:
        """Of disjoint instances. It is exact unless there is a `hub_degree`: see `change`."""
        graph_counts = [GraphCounts(), GraphCounts()]
        if not self.measure.counts_examples:
            for sign, rows in enumerate(self.by_sign(instances)):
                if len(rows):
                    graph_counts[sign] = self.incremental.change(pattern, rows, hub_degree)
        return Evidence(distinct(self.examples_of(instances)), tuple(graph_counts))

    def examples_of(self, instances: Instances) -> NDArray[np.int32]:
        return self.part.piece.vertices.example[instances[:, 0]]

    def by_sign(self, instances: Instances) -> tuple[Instances, Instances]:
        """Those in positive examples, and those in negative ones."""
        if not self.incremental.before[1].vertices:
            return instances, instances[:0]
        positive = self.incremental.positive[instances[:, 0]]
        return instances[positive], instances[~positive]

    def counts(self, instances: Instances) -> NDArray[np.intp]:
        return by_class(self.measure, self.examples_of(instances))
