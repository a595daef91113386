"""Instances that may differ from their pattern: the exact ones first, then the cheapest.

An instance is a connected subgraph, and counts if the edits that turn the pattern into it are at
most the threshold times its own vertices and edges. Edits relabel, redirect and remove. Nothing
needs adding, since what else the graph has there stays outside the instance.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from subdue_dist.discovery.scoring.detailed import DetailedScorer, Found
from subdue_dist.discovery.scoring.measure import Measure
from subdue_dist.isomorphism.inexact.bundles import Numbers, Pairing
from subdue_dist.isomorphism.inexact.near import (
    ABANDONED,
    FOUND,
    FRAME,
    NEXT_ROOT,
    STEPS,
    Attempt,
    Quest,
    Walk,
    seek,
)
from subdue_dist.isomorphism.inexact.near_index import NearIndex, NearPattern
from subdue_dist.isomorphism.plan import Plan, plan_nothing
from subdue_dist.model.embeddings import ABSENT
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import Settings

_SLICE = 3_000_000
_FIRST_ROOM = 64
_STEPS_OF_A_MAPPING = 16
_STEPS_OF_AN_ATTEMPT = 500
_STEPS_TO_DESCRIBE = 50
"""For each vertex and edge of each distinct variant."""
_SHARE_FOR_A_CANDIDATE = 8
_MOST_EFFORT = 40
"""Both in units of the matcher's limit on steps."""


class InexactScorer(DetailedScorer):
    def __init__(
        self, part: Part, measure: Measure, should_stop: Callable[[], object], settings: Settings
    ) -> None:
        super().__init__(part, measure, should_stop, settings)
        self._index = NearIndex(part)

    def plan(self, pattern: Pattern) -> Plan:
        return super().plan(pattern) or plan_nothing(pattern, self.part.catalogue)

    def find(self, plan: Plan, most_steps: int) -> Found:
        """The embeddings are of the pattern as it was given."""
        exact, complete, steps = self.matcher.disjoint(plan, most_steps)
        exact = exact[:, np.argsort(plan.order)]
        near = NearPattern(plan.given, self._index)
        search = _InexactSearch(
            self._index, near, exact, self._effort(most_steps), self.should_stop
        )
        if complete:
            search.run(edit_budget(plan.pattern.size, self.settings.threshold))
        self.matcher.interrupted |= search.interrupted
        embeddings = near.embeddings(exact, search.rows)
        steps += search.steps + _STEPS_TO_DESCRIBE * plan.pattern.size * len(embeddings.variants)
        complete &= not search.interrupted
        return Found(replace(embeddings, maximal=complete and search.exhaustive), complete, steps)

    def _effort(self, most_steps: int) -> int:
        """One of the beam's many candidates gets far less than a pattern that is reported."""
        unit = self.matcher.most_steps
        if most_steps <= unit:
            return most_steps // _SHARE_FOR_A_CANDIDATE
        return min(most_steps, _MOST_EFFORT * unit)


def edit_budget(size: int, threshold: float) -> Numbers:
    """The most edits of a pattern of this size, by how many vertices and edges they remove."""
    share = Fraction(str(threshold))  # so that 0.29 of 100 is 29
    return np.array([left * share.numerator // share.denominator for left in range(size, -1, -1)])


class _InexactSearch:
    """One search for the inexact instances among the vertices that exact ones leave."""

    def __init__(
        self,
        index: NearIndex,
        near: NearPattern,
        exact: NDArray[np.int32],
        most_steps: int,
        should_stop: Callable[[], object],
    ) -> None:
        self._index, self._shape = index, near.shape
        self._most_steps, self._should_stop = most_steps, should_stop
        self._counters = np.zeros(6, np.int64)
        self._walk = Walk(
            np.zeros(len(index.host.label), bool),
            np.full(len(near.shape.label), ABSENT),
            np.zeros(len(near.shape.arcs), np.int64),
            np.zeros(len(near.shape.arcs) + 2, FRAME),
            self._counters,
            Pairing.with_room(max(len(near.pattern.edges), index.highest_degree)),
        )
        self._walk.taken[exact] = self._walk.taken[len(index.host.by_key.start) - 1 :] = True
        self._found = np.empty((_FIRST_ROOM, near.row_length), np.int32)
        self._ended = self.interrupted = False

    @property
    def rows(self) -> NDArray[np.int32]:
        return self._found[: self._counters[FOUND]]

    @property
    def steps(self) -> int:
        return int(self._counters[STEPS])

    @property
    def exhaustive(self) -> bool:
        """Whether it is proven that no further instance fits."""
        return self._ended and not self._counters[ABANDONED]

    def run(self, budget: Numbers) -> None:
        attempt_steps = _STEPS_OF_A_MAPPING * len(self._shape.label) ** 4
        for cost in range(1, budget[0] + 1):
            for root, roots, relabelled in self._starts(cost):
                self._walk.frames[0]["vertex"] = root
                self._walk.frames[0]["cost"] = relabelled.sum()
                limits = np.minimum(budget, cost), attempt_steps, self._most_steps // 2
                if not self._try(Attempt(roots, relabelled, *limits)):
                    return
        self._ended = True

    def _starts(self, cost: int) -> Iterator[tuple[int, NDArray[np.int32], NDArray[np.bool_]]]:
        """Of any `cost` + 1 vertices one keeps its label, so only the rarest need be roots."""
        labelled = [self._index.labelled(label) for label in self._shape.label]
        order = np.lexsort([-np.diff(self._shape.arc_start), np.array([*map(len, labelled)])])
        relabelled = np.zeros(len(order), bool)
        for root in order[: cost + 1].tolist():
            yield root, labelled[root], relabelled
            relabelled[root] = True
        if cost >= len(order):
            everything = np.arange(len(self._walk.taken), dtype=np.int32)
            yield from ((root, everything, relabelled) for root in order.tolist())

    def _try(self, attempt: Attempt) -> bool:
        """False if it ran out of steps or was stopped."""
        quest = Quest(self._index.host, self._shape, attempt, self._walk)
        self._counters[NEXT_ROOT] = 0
        self._counters[STEPS] += _STEPS_OF_AN_ATTEMPT
        while self.steps < self._most_steps:
            if self._should_stop():
                self.interrupted = True
                break
            if len(self.rows) == len(self._found):
                self._found = np.concatenate([self._found, np.empty_like(self._found)])
            if seek(quest, self._found, min(self.steps + _SLICE, self._most_steps)):
                return True
        return False
