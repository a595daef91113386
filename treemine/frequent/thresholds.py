"""The trials by which a threshold for subtrees is chosen. They share one budget of work."""

from dataclasses import replace

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mining.thresholds import (
    Choice,
    choose_by_halving,
    count_patterns,
    first_threshold,
    why_not_lower,
)
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.ranks import Ranks
from treemine.frequent.miner import SubtreeMiner
from treemine.miners.protocol import prepared_miner
from treemine.model.forest import Forest
from treemine.model.pattern import PatternTooLarge
from treemine.model.query import Query

_LOWEST = 2
_BUDGET = 400_000_000
_BUDGET_PER_NODE = 500
_QUICK_SHARE = 8


def with_threshold(query: Query, forest: Forest, count: int) -> Query:
    """A single tree can only be mined by root support."""
    if forest.n_trees > 1:
        return replace(query, min_support=count)
    return replace(query, min_root_support=count)


def choose_threshold(job: Job, forest: Forest, query: Query) -> Choice:
    """It runs on one rank alone."""
    most = forest.n_trees if forest.n_trees > 1 else int(np.bincount(forest.label).max())
    trials = _Trials(job, forest, query)
    first = first_threshold(most, _LOWEST)
    # A long first trial is begun again only when the highest threshold is known to finish.
    is_quick = trials.count_within(first, trials.allowance // _QUICK_SHARE) is not None
    if not is_quick and first < most:
        is_too_long = trials.count_within(most, trials.allowance // 2) is None
        if is_too_long and not job.stopped:
            raise _refusal(most)
    return choose_by_halving(job, most, _LOWEST, trials.count) or _raised(job, trials, most)


def _raised(job: Job, trials: "_Trials", most: int) -> Choice:
    """Even the first trial was too much work: try three quarters, seven eighths, and all."""
    too_low = first_threshold(most, _LOWEST)
    for threshold in (most - most // 4, most - most // 8, most):
        if threshold > too_low:
            trials.budget = trials.allowance // 2
            if trials.count(threshold) is not None or job.stopped:
                return Choice(threshold, why_not_lower(job, too_low))
            too_low = threshold
    raise _refusal(too_low)


def _refusal(too_low: int) -> UsageError:
    return UsageError(
        f"no threshold could be chosen: even {too_low:,} makes a long search. Narrow it with "
        "--max-size, --keep or --split-at, or give --min-support or --min-root-support to run it "
        "as it is"
    )


class _Trials:
    def __init__(self, job: Job, forest: Forest, query: Query) -> None:
        self._job, self._forest, self._query = job, forest, query
        self.allowance = self.budget = _BUDGET + _BUDGET_PER_NODE * forest.n_nodes
        self._finished: dict[int, tuple[int, int]] = {}
        """For each threshold, the number of patterns and the work."""

    def count_within(self, threshold: int, budget: int) -> int | None:
        """Like `count`, but the shared budget is charged only if `count` is asked the same."""
        shared, self.budget = self.budget, budget
        found = self.count(threshold)
        self.budget = shared
        return found

    def count(self, threshold: int) -> int | None:
        """The number of patterns, or None if the budget or the run ends first."""
        if threshold in self._finished:
            found, work = self._finished[threshold]
            self.budget -= work
            return found
        query = with_threshold(self._query, self._forest, threshold)
        prepared = prepared_miner(self._forest, query, Ranks(), self._allows, Checkpoint())
        if prepared is None:
            return None
        miner = SubtreeMiner(prepared, query)
        try:
            counted = count_patterns(self._job, miner, self.budget)
        except PatternTooLarge:
            return None
        self.budget -= miner.work
        if counted is not None:
            self._finished[threshold] = counted, miner.work
        return counted

    def _allows(self, work: int) -> bool:
        return work <= self.budget and not self._job.stop_reason()
