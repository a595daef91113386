"""The search for a pattern's inexact instances, the cheapest first."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from subdue_dist.isomorphism.inexact.bundles import Numbers, Pairing
from subdue_dist.isomorphism.inexact.near import (
    FRAME,
    PROGRESS,
    Attempt,
    NearProblem,
    NearState,
    find_near,
)
from subdue_dist.isomorphism.inexact.near_index import NearIndex, NearPattern
from subdue_dist.model.embeddings import ABSENT

_SLICE = 3_000_000
_FIRST_ROOM = 64
_STEPS_OF_A_MAPPING = 16
_STEPS_OF_AN_ATTEMPT = 500

_Start = tuple[int, NDArray[np.int32], NDArray[np.bool_]]
"""A pattern vertex, the roots that may play it, and the pattern vertices that must be edited."""


def edit_budget(size: int, threshold: float) -> Numbers:
    """The most edits of a pattern of this size, by how many vertices and edges they remove."""
    share = Fraction(str(threshold))  # so that 0.29 of 100 is 29
    return np.array([left * share.numerator // share.denominator for left in range(size, -1, -1)])


class InexactSearch:
    """One search for the inexact instances among the vertices that exact ones leave.

    With `overlap` an instance needs only one such vertex, which is its root.
    """

    def __init__(
        self,
        index: NearIndex,
        near: NearPattern,
        exact: NDArray[np.int32],
        is_excluded: NDArray[np.bool_],
        most_steps: int,
        should_stop: Callable[[], object],
        overlap: bool = False,
    ) -> None:
        self._index, self._shape = index, near.shape
        self._starts = self._starts_anywhere if overlap else self._rarest_starts
        self._most_steps, self._should_stop = most_steps, should_stop
        progress = np.zeros(1, PROGRESS)
        self._progress = progress[0]
        taken = is_excluded.copy()
        self._state = NearState(
            taken,
            taken.copy() if overlap else taken,
            np.full(len(near.shape.label), ABSENT),
            np.zeros(len(near.shape.arcs), np.int64),
            np.zeros(len(near.shape.arcs) + 2, FRAME),
            progress,
            Pairing.with_room(max(len(near.pattern.edges), index.highest_degree)),
        )
        self._state.covered[exact] = True
        self._found = np.empty((_FIRST_ROOM, near.row_length), np.int32)
        self._ended = self.interrupted = False

    @property
    def rows(self) -> NDArray[np.int32]:
        return self._found[: self._progress.found]

    @property
    def steps(self) -> int:
        return int(self._progress.steps)

    @property
    def exhaustive(self) -> bool:
        """Whether it is proven that no further instance fits."""
        return self._ended and not self._progress.abandoned

    def run(self, budget: Numbers) -> None:
        attempt_steps = _STEPS_OF_A_MAPPING * len(self._shape.label) ** 4
        for cost in range(1, budget[0] + 1):
            for root, roots, relabelled in self._starts(cost):
                self._state.frames[0]["vertex"] = root
                self._state.frames[0]["cost"] = relabelled.sum()
                limits = np.minimum(budget, cost), attempt_steps, self._most_steps // 2
                if not self._try(Attempt(roots, relabelled, *limits)):
                    return
        self._ended = True

    def _starts_anywhere(self, cost: int) -> Iterator[_Start]:
        """A vertex that no instance holds may play any of the pattern's, with its label or not."""
        vertices = np.arange(len(self._shape.label))
        for root in vertices.tolist():
            yield root, self._index.with_label[self._shape.label[root]], vertices < 0
        for root in vertices.tolist():
            yield root, np.flatnonzero(~self._state.covered).astype(np.int32), vertices == root

    def _rarest_starts(self, cost: int) -> Iterator[_Start]:
        """Of any `cost` + 1 vertices one keeps its label, so only the rarest need be roots."""
        labelled = [self._index.with_label[label] for label in self._shape.label]
        order = np.lexsort([-np.diff(self._shape.arc_start), np.array([*map(len, labelled)])])
        relabelled = np.zeros(len(order), bool)
        for root in order[: cost + 1].tolist():
            yield root, labelled[root], relabelled
            relabelled[root] = True
        if cost >= len(order):
            everything = np.arange(len(self._state.taken), dtype=np.int32)
            yield from ((root, everything, relabelled) for root in order.tolist())

    def _try(self, attempt: Attempt) -> bool:
        """False if it ran out of steps or was stopped."""
        problem = NearProblem(self._index.host, self._shape, attempt, self._state)
        self._progress.next_root = 0
        self._progress.steps += _STEPS_OF_AN_ATTEMPT
        while self.steps < self._most_steps:
            if self._should_stop():
                self.interrupted = True
                break
            if len(self.rows) == len(self._found):
                self._found = np.concatenate([self._found, np.empty_like(self._found)])
            if find_near(problem, self._found, min(self.steps + _SLICE, self._most_steps)):
                return True
        return False
