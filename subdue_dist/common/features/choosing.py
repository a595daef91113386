"""Chooses frequent patterns as features, the smallest first, without looking at any class."""

from collections.abc import Callable
from typing import Any

import numpy as np

from subdue_dist.common.mining.collectors import TopList
from subdue_dist.common.mining.protocol import Batch, Miner, Numbers

_BUDGET, _BUDGET_PER_EDGE = 300_000_000, 5000


def smallest_patterns(
    miner_for: Callable[[int], Miner[Any]],
    sizes: range,
    most: int,
    input_edges: int,
    should_stop: Callable[[], object] = bool,
) -> list[Any]:
    """The records of up to `most` patterns. `miner_for(n)` finds those of up to n edges.

    The bound rises through `sizes` until there are enough patterns, or until a search overruns a
    budget of counted work. So dense graphs get smaller patterns, and the same on every machine.
    """
    budget = _BUDGET + _BUDGET_PER_EDGE * input_edges
    records: list[Any] = []
    for edges in sizes:
        found = _first(miner_for(edges), most, budget, should_stop)
        if found is None or len(found) == len(records):
            break
        records = found
        if len(records) == most:
            break
    return records


def _first(
    miner: Miner[Any], most: int, budget: int, should_stop: Callable[[], object]
) -> list[Any] | None:
    top = TopList(most, _small_then_common)
    for task in miner.tasks():
        miner.start(task)
        while miner.busy():
            if miner.work > budget or should_stop():
                return None
            top.add(top.digest(miner.advance()))
    return top.records()


def _small_then_common(batch: Batch) -> Numbers:
    return batch.support - (batch.edges.astype(np.int64) << 32)
