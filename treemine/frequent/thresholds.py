"""Choosing a threshold when none is given.

Each trial is mined to its end under a budget of counted work. So the choice is the same on every
machine, and the search that follows is known to finish.
"""

from dataclasses import replace

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.ranks import Ranks
from treemine.miners.protocol import Miner, prepared_miner
from treemine.model.forest import Forest
from treemine.model.pattern import PatternTooLarge
from treemine.model.query import Query
from treemine.model.records import record_starts

ENOUGH_PATTERNS = 100
LOWEST = 2
_BUDGET = 400_000_000
_BUDGET_PER_NODE = 500


def with_threshold(query: Query, forest: Forest, count: int) -> Query:
    """A single tree can only be mined by root support."""
    if forest.n_trees > 1:
        return replace(query, min_support=count)
    return replace(query, min_root_support=count)


def choose_threshold(job: Job, forest: Forest, query: Query) -> tuple[int, str]:
    """The threshold, and the reason for it. It runs on one rank alone."""
    most = forest.n_trees if forest.n_trees > 1 else int(np.bincount(forest.label).max())
    trials = _Trials(job, forest, query)
    threshold = max(_half(most), LOWEST)
    if (found := trials.count(threshold)) is None:
        return _raised(trials, threshold, most)
    while found < ENOUGH_PATTERNS and threshold > LOWEST:
        if (found := trials.count(lower := _half(threshold))) is None:
            return threshold, f"{lower:,} takes more work than the budget for choosing allows"
        threshold = lower
    if found < ENOUGH_PATTERNS:
        return threshold, "the lowest that is tried"
    return threshold, f"the first, halving from {most:,}, to give {ENOUGH_PATTERNS} patterns"


def _half(count: int) -> int:
    return (count + 1) // 2


def _raised(trials: "_Trials", first: int, most: int) -> tuple[int, str]:
    """Even the first trial was too much work: try three quarters, seven eighths, and all."""
    too_low = first
    for threshold in (most - most // 4, most - most // 8, most):
        if threshold > too_low and not trials.job.stopped:
            trials.budget = trials.allowance // 2
            if trials.count(threshold) is not None:
                return threshold, f"{too_low:,} takes more work than the budget for choosing allows"
            too_low = threshold
    if trials.job.stopped:
        return too_low, "the run was stopped while choosing"
    raise UsageError(
        f"no threshold could be chosen: even {too_low:,} makes a long search. Narrow it with "
        "--max-size, --keep or --split-at, or give --min-support or --min-root-support to run it "
        "as it is"
    )


class _Trials:
    def __init__(self, job: Job, forest: Forest, query: Query) -> None:
        self.job, self._forest, self._query = job, forest, query
        self.allowance = self.budget = _BUDGET + _BUDGET_PER_NODE * forest.n_nodes

    def count(self, threshold: int) -> int | None:
        """The number of patterns, or None if the budget or the run ends first."""
        self.job.progress(f"Trying a threshold of {threshold:,}")
        query = with_threshold(self._query, self._forest, threshold)
        miner = prepared_miner(self._forest, query, Ranks(), self._allows, Checkpoint())
        try:
            return None if miner is None else self._count_all(miner)
        except PatternTooLarge:
            return None

    def _count_all(self, miner: Miner) -> int | None:
        found = written = 0
        for task in miner.tasks():
            miner.start(task)
            while miner.busy():
                if not self._allows(miner.work + written):
                    return None
                records = miner.advance()
                found += len(record_starts(records))
                written += len(records)
        self.budget -= miner.work + written
        return found

    def _allows(self, work: int) -> bool:
        return work <= self.budget and not self.job.stop_reason()
