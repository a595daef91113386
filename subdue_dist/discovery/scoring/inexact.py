"""Instances that may differ from their pattern: the exact ones first, then the cheapest.

An instance is a connected subgraph, and counts if the edits that turn the pattern into it are at
most the threshold times its own vertices and edges. Edits relabel, redirect and remove. Nothing
needs adding, since what else the graph has there stays outside the instance.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from subdue_dist.discovery.scoring.detailed import DetailedScorer, FoundEmbeddings
from subdue_dist.isomorphism.inexact.near_index import NearIndex, NearPattern
from subdue_dist.isomorphism.inexact.search import InexactSearch, edit_budget
from subdue_dist.isomorphism.plan import Plan, plan_nothing
from subdue_dist.model.pattern import Pattern

_STEPS_TO_DESCRIBE = 50
"""For each vertex and edge of each distinct variant."""
_SHARE_FOR_A_CANDIDATE = 8
_MOST_EFFORT = 40
"""Both in units of the matcher's limit on steps."""


class InexactScorer(DetailedScorer):
    @cached_property
    def _index(self) -> NearIndex:
        return NearIndex(self.part)

    @cached_property
    def _is_excluded(self) -> NDArray[np.bool_]:
        return np.arange(self.part.piece.size) >= self.part.piece.owned

    def exclude(self, vertices: NDArray[np.integer]) -> None:
        super().exclude(vertices)
        self._is_excluded[vertices] = True

    def plan(self, pattern: Pattern) -> Plan:
        return super().plan(pattern) or plan_nothing(pattern, self.part.catalogue)

    def find(self, plan: Plan, most_steps: int) -> FoundEmbeddings:
        """The embeddings are of the pattern as it was given."""
        found, complete, steps = super().find(plan, most_steps)
        exact, is_whole = found.members[:, np.argsort(plan.order)], complete and found.maximal
        near = NearPattern(plan.given, self._index)
        effort, overlap = self._effort(most_steps), self.settings.overlap
        search = InexactSearch(
            self._index, near, exact, self._is_excluded, effort, self.should_stop, overlap
        )
        if is_whole:
            search.run(edit_budget(plan.pattern.size, self.settings.threshold))
        self.matcher.interrupted |= search.interrupted
        embeddings = near.embeddings(exact, search.rows)
        steps += search.steps + _STEPS_TO_DESCRIBE * plan.pattern.size * len(embeddings.variants)
        complete &= not search.interrupted
        return FoundEmbeddings(
            replace(embeddings, maximal=complete and search.exhaustive), complete, steps
        )

    def _effort(self, most_steps: int) -> int:
        """One of the beam's many candidates gets far less than a pattern that is reported."""
        unit = self.matcher.most_steps
        if most_steps <= unit:
            return most_steps // _SHARE_FOR_A_CANDIDATE
        return min(most_steps, _MOST_EFFORT * unit)
