"""What each program offers to `contrast`, and how far its patterns are searched.

The bound on size and the threshold are chosen from the patterns' supports and the classes' sizes
alone. They never depend on which example has which class, so the correction stays valid.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from subdue_dist.common.contrast.statistics import Tarone
from subdue_dist.common.mining.protocol import Miner, Numbers
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.labels import counted

_ENOUGH_TESTS, _ENOUGH_EDGES = 10_000, 3
"""Each further test makes all the others stricter, and small patterns are the ones to read."""
_RESTART_RATIO = 8
"""A trial that finds this many times more patterns than the last may deserve a higher threshold."""


class PatternSpace(Protocol):
    """All the patterns of one input. Every rank has one."""

    max_edges: int | None
    """The user's bound."""
    budget: int
    """The work that all trials together may take."""

    def identity(self) -> dict[str, Any]:
        """All that the patterns depend on, for a checkpoint."""

    def trial_miner(
        self, support: int, edges: int, go_on: Callable[[int], bool]
    ) -> Miner[Any] | None:
        """One for this rank alone; None if `go_on`, given the work so far, ends its preparation."""

    def miner(self, support: int, edges: int, saved: Checkpoint) -> Miner[Any] | None:
        """One whose batches know their examples; None if the run stops. All ranks call this."""

    def examples(self, batch: Any) -> Numbers:
        """The examples of each pattern in turn."""

    def testing_work(self, batch: Any) -> int:
        """What it will take to find and count those examples, in a miner's units of work."""

    def pattern(self, batch_record: Any) -> Any:
        """The pattern as users get it."""


class Extent(NamedTuple):
    edges: int
    """No larger pattern is searched."""
    factor: int
    """A lower bound of Tarone's factor, whose threshold the search takes."""


def choose_extent(job: Job, space: PatternSpace, tarone: Tarone) -> Extent:
    """Try larger and larger patterns, on one rank, until there are enough or the budget ends."""
    trials, most = _Trials(job, space, tarone), space.max_edges
    edges = 1 if most is None else min(1, most)
    trials.budget = np.inf  # single edges take time in proportion to the input
    has_more = trials.run(edges)
    extent, costs = Extent(edges, trials.factor), [trials.cost, trials.cost]
    trials.budget = space.budget
    while has_more and edges != most and costs[-1] ** 2 <= trials.budget * costs[-2]:
        if most is None and extent.factor >= _ENOUGH_TESTS and edges >= _ENOUGH_EDGES:
            break
        edges = min(edges + 1 + edges // 8, most or np.iinfo(np.int32).max)
        if (has_more := trials.run(edges)) is not None:
            extent = Extent(edges, trials.factor)
            costs.append(trials.cost)
    if most is None or has_more is False or extent.edges == most:
        return extent
    # Even a part of the search that the user asked for raises its threshold.
    trials.budget = space.budget
    trials.run(most)
    return Extent(most, trials.factor)


class _Trials:
    """Each trial starts from the factor of the last, since more patterns can only raise it."""

    def __init__(self, job: Job, space: PatternSpace, tarone: Tarone) -> None:
        self._job, self._space, self._tarone = job, space, tarone
        self.factor, self.cost, self.budget = 1, 0, 0.0

    def run(self, edges: int) -> bool | None:
        """Whether some pattern has as many edges; None if the budget or the run ends first."""
        self._job.progress(f"Counting the patterns of up to {counted(edges, 'edge')}")
        while True:
            support, self.cost = self._tarone.threshold(self.factor), 0
            supports, largest, is_whole = self._count(support, edges)
            self.budget -= self.cost
            self.factor = self._tarone.factor(supports, self.factor)
            if is_whole:
                return largest == edges
            if self._tarone.threshold(self.factor) == support or not self._allows(0):
                return None

    def _count(self, support: int, edges: int) -> tuple[Counter[int], int, bool]:
        """The patterns by support, the most edges of any, and whether those are all."""
        supports: Counter[int] = Counter()
        if (miner := self._space.trial_miner(support, edges, self._allows)) is None:
            return supports, 0, False
        largest, testing, found, next_look = -1, 0, 0, _RESTART_RATIO * (self.factor + 1000)
        for task in miner.tasks():
            miner.start(task)
            while miner.busy():
                if not self._allows(self.cost):
                    return supports, largest, False
                if found > next_look:
                    next_look *= 2
                    if self._tarone.threshold(self._tarone.factor(supports, self.factor)) > support:
                        return supports, largest, False
                batch = miner.advance()
                supports.update(batch.support.tolist())
                found += len(batch.support)
                largest = max(largest, int(batch.edges.max(initial=-1)))
                testing += self._space.testing_work(batch)
                self.cost = miner.work + testing
        self.cost = max(self.cost, 1)
        return supports, largest, True

    def _allows(self, work: int) -> bool:
        return work <= self.budget and not self._job.stop_reason()
