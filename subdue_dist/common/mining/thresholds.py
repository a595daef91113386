"""Choosing a threshold when none is given.

Each trial is mined to its end under a budget of counted work. So the choice is the same on every
machine, and the search that follows is known to finish.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from subdue_dist.common.mining.protocol import Miner
from subdue_dist.common.mpi.job import Job

ENOUGH_PATTERNS = 100
_STOPPED = "the run was stopped while choosing"
Settled = TypeVar("Settled")
Variant = TypeVar("Variant")


class Choice(NamedTuple):
    threshold: int
    reason: str
    found: int
    """The number of patterns at that threshold."""
    is_cut_short: bool = False
    """Whether the budget, or the end of the run, kept the threshold from falling further."""


def chosen_on_master(job: Job, choose: Callable[[], Settled]) -> Settled:
    """Every rank gets the master's choice, and learns whether the run was stopped meanwhile."""
    choice, job.stopped = job.ranks.broadcast(
        (choose(), job.stopped) if job.ranks.is_master else None
    )
    return choice


def choose_by_halving(
    job: Job, most: int, lowest: int, count: Callable[[int], int | None]
) -> Choice | None:
    """Start from half of `most`, and halve until there are enough patterns.

    `count` runs a trial, and gives None for one that is too long. So does this, if the first is.
    """
    threshold = first_threshold(most, lowest)
    if (found := _tried(job, count, threshold)) is None:
        return Choice(threshold, _STOPPED, 0, is_cut_short=True) if job.stopped else None
    while found < ENOUGH_PATTERNS and threshold > lowest:
        if (more := _tried(job, count, _half(threshold))) is None:
            return Choice(threshold, why_not_lower(job, _half(threshold)), found, is_cut_short=True)
        threshold, found = _half(threshold), more
    if found < ENOUGH_PATTERNS:
        return Choice(threshold, "the lowest that is tried", found)
    reason = f"{most:,} was halved until there were {ENOUGH_PATTERNS} patterns or more"
    return Choice(threshold, reason, found)


def first_with_enough(
    job: Job, attempts: Iterable[tuple[Variant, Choice | None]], enough: int
) -> tuple[Variant, Choice] | None:
    """Try narrower variants of a search while the budget leaves too few patterns; keep the best."""
    best = None
    for variant, choice in attempts:
        if choice is None:
            continue
        if best is None or choice.found > best[1].found:
            best = variant, choice
        if choice.found >= enough or not choice.is_cut_short or job.stopped:
            break
    return best


def first_threshold(most: int, lowest: int) -> int:
    return max(_half(most), lowest)


def why_not_lower(job: Job, lower: int) -> str:
    if job.stopped:
        return _STOPPED
    return f"{lower:,} takes more work than the budget for choosing allows"


def count_patterns(
    job: Job, miner: Miner[Any], budget: int, enough: int | None = None
) -> int | None:
    """The number of patterns, or at least `enough`; None if the budget or the run ends first."""
    found = 0
    for task in miner.tasks():
        miner.start(task)
        while miner.busy():
            if miner.work > budget or job.stop_reason():
                return None
            found += len(miner.advance().edges)
            if enough and found >= enough:
                return found
    return found


def _tried(job: Job, count: Callable[[int], int | None], threshold: int) -> int | None:
    job.progress(f"Trying a threshold of {threshold:,}")
    return count(threshold)


def _half(count: int) -> int:
    return (count + 1) // 2
