"""The trials that choose a threshold for subtrees and, if that is not enough, a bound on size."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mining.thresholds import (
    ENOUGH_PATTERNS,
    Choice,
    choose_by_halving,
    count_patterns,
    first_threshold,
    first_with_enough,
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

Changes = dict[str, Any]
"""New values for some fields of a query."""

_LOWEST = 2
_BUDGET, _BUDGET_PER_NODE = 400_000_000, 500
_TOO_FEW = 10
_BOUNDS = 4, 3, 2
"""On the nodes, where the search must have one."""


def usual_support(forest: Forest) -> str:
    """The field of a query that takes the threshold. In a single tree only roots can be counted."""
    return "min_support" if forest.n_trees > 1 else "min_root_support"


def choose_threshold(
    job: Job, forest: Forest, query: Query, is_keep_given: bool
) -> tuple[Changes, str]:
    """What to change in the query, and why. It runs on one rank alone."""
    best = first_with_enough(job, _attempts(job, forest, query, is_keep_given), _TOO_FEW)
    if best is None:
        raise UsageError(
            "no threshold could be chosen: all that were tried make a long search. Narrow it with "
            "--max-size, --keep or --split-at, or give --min-support or --min-root-support to run "
            "it as it is"
        )
    (support, changes, remark), choice = best
    return changes | {support: choice.threshold}, choice.reason + remark


def _attempts(
    job: Job, forest: Forest, query: Query, is_keep_given: bool
) -> Iterator[tuple[tuple[str, Changes, str], Choice | None]]:
    """Each has the support in use, other changes, a remark on them, and its choice."""
    usual = usual_support(forest)
    yield (usual, {}, ""), _first_attempt(job, _Trials(job, forest, query, usual))
    others: list[tuple[str, Changes, str]] = []
    if usual == "min_support":
        # A few large trees share countless patterns, but few of those occur at many nodes.
        others.append(
            ("min_root_support", {}, ". Nodes are counted, as counting trees makes a long search")
        )
    for size in dict.fromkeys(max(size, query.min_size) for size in _BOUNDS):
        if size < query.max_size:
            # Where large patterns abound, hardly any small one is closed.
            changes: Changes = {
                "max_size": size,
                "keep": query.keep if is_keep_given else "frequent",
            }
            remark = (
                f". --max-size {size} was chosen too, as larger patterns make a long search. "
                "Give a threshold to mine without that bound"
            )
            others.append((usual, changes, remark))
    for support, changes, remark in others:
        trials = _Trials(job, forest, replace(query, **changes), support)
        trials.budget = trials.small_budget
        yield (support, changes, remark), choose_by_halving(job, trials.most, _LOWEST, trials.count)


def _first_attempt(job: Job, trials: "_Trials") -> Choice | None:
    """A long first trial is begun again only if higher ones are quick but give few patterns."""
    most, raised = trials.most, None
    first = first_threshold(most, _LOWEST)
    if trials.count_quickly(first) is None:
        descending = sorted({most, most - most // 8, most - most // 4, first}, reverse=True)
        for threshold, lower in pairwise(each for each in descending if each >= first):
            if (found := trials.count_quickly(threshold)) is not None:
                raised = Choice(threshold, why_not_lower(job, lower), found, is_cut_short=True)
            elif not job.stopped:
                return raised
        if raised and raised.found >= ENOUGH_PATTERNS:
            return raised
    return choose_by_halving(job, most, _LOWEST, trials.count) or raised


class _Trials:
    """Searches that differ in one threshold, and share one budget of work."""

    def __init__(self, job: Job, forest: Forest, query: Query, support: str) -> None:
        self._job, self._forest, self._query, self._support = job, forest, query, support
        by_trees = support == "min_support"
        self.most = forest.n_trees if by_trees else int(np.bincount(forest.label).max())
        self.budget = _BUDGET + _BUDGET_PER_NODE * forest.n_nodes
        self.small_budget = _BUDGET // 8 + _BUDGET_PER_NODE // 2 * forest.n_nodes
        self._finished: dict[int, tuple[int, int]] = {}
        """For each threshold, the number of patterns and the work."""

    def count_quickly(self, threshold: int) -> int | None:
        """Like `count`, but under a small budget of its own."""
        return self._trial(threshold, self.small_budget)[0]

    def count(self, threshold: int) -> int | None:
        """The number of patterns, or None if the budget or the run ends first."""
        found, work = self._finished.get(threshold) or self._trial(threshold, self.budget)
        self.budget -= work
        return found

    def _trial(self, threshold: int, budget: int) -> tuple[int | None, int]:
        def go_on(work: int) -> bool:
            return work <= budget and not self._job.stop_reason()

        changes: Changes = {self._support: threshold}
        query = replace(self._query, **changes)
        prepared = prepared_miner(self._forest, query, Ranks(), go_on, Checkpoint())
        if prepared is None:
            return None, budget
        miner = SubtreeMiner(prepared, query)
        try:
            found = count_patterns(self._job, miner, budget)
        except PatternTooLarge:
            return None, miner.work
        if found is not None:
            self._finished[threshold] = found, miner.work
        return found, miner.work
