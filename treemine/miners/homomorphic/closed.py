"""The miner of closed and maximal homomorphic patterns. A task is a range of the table's sets."""

import numpy as np

from subdue_dist.common.jit.record_arrays import one_row
from subdue_dist.common.mpi.tasks import Task
from treemine.miners.homomorphic import describing
from treemine.miners.homomorphic.closure import Closure
from treemine.miners.homomorphic.describing import Lattice, Patterns, Wanted
from treemine.miners.homomorphic.lists import lists_by_key
from treemine.model.pattern import PatternTooLarge
from treemine.model.query import Query
from treemine.model.records import CLOSED, HEADER, MAXIMAL, Records

LARGEST_PATTERN = 20_000_000
"""In nodes. A pattern repeats its branches, so it can be far larger than the forest."""


class ClosedMiner:
    def __init__(self, closure: Closure, query: Query) -> None:
        self.work = closure.work
        self._sets, self._layout, self._n_sets = closure.sets, closure.layout, len(closure.rows)
        self._lattice, self._patterns = _lattice(closure), _patterns(closure)
        flags = MAXIMAL if query.keep == "maximal" else CLOSED
        sizes = query.min_size, query.max_size
        self._wanted = Wanted(flags, query.min_support > 0, query.mark, *sizes)
        self._counters = self._patterns.counters
        self._out = np.empty(1 << 19, np.int32)

    def tasks(self) -> list[Task]:
        return [(0, self._n_sets)]

    def start(self, task: Task) -> None:
        self._counters.next_set, self._counters.last_set = task

    def busy(self) -> bool:
        return bool(self._counters.next_set < self._counters.last_set)

    def advance(self) -> Records:
        patterns, out = self._patterns, self._out
        status = describing.describe(
            self._sets, self._layout, self._lattice, self._wanted, patterns, out
        )
        self.work += int(self._counters.work)
        if status == describing.POOL_FULL:
            self._patterns = patterns._replace(pool=np.tile(patterns.pool, 2))
        elif status == describing.OUTPUT_FULL and not self._counters.written:
            self._out = np.empty(HEADER + 2 * self._size_of_next(), np.int32)
        return out[: self._counters.written]

    def split(self) -> list[Task]:
        [(first, last)] = self.remaining()
        if last - first < 2:
            return []
        self._counters.last_set = middle = (first + last) // 2
        return [(middle, last)]

    def remaining(self) -> list[Task]:
        return [(int(self._counters.next_set), int(self._counters.last_set))]

    def _size_of_next(self) -> int:
        size = int(self._patterns.size[self._counters.next_set])
        if size > LARGEST_PATTERN:
            raise PatternTooLarge(
                f"a pattern has more than {LARGEST_PATTERN:,} nodes. "
                "Raise the threshold, or leave such patterns out with --max-size"
            )
        return size


def _lattice(closure: Closure) -> Lattice:
    rows, (sources, lifts) = closure.rows, closure.links().T
    by_rank = np.lexsort((rows["count"], rows["label"]))
    rank = np.argsort(by_rank)
    lifted = by_rank[np.bincount(rank[lifts], minlength=len(rows)) > 0][::-1]
    return Lattice(
        lifts=lists_by_key(sources, lifts, len(rows)),
        sources=lists_by_key(lifts, rank[sources], len(rows)),
        lifted=lists_by_key(rows["label"][lifted], lifted, len(closure.layout.greatest_gain)),
        by_rank=by_rank,
    )


def _patterns(closure: Closure) -> Patterns:
    n_sets, layout = len(closure.rows), closure.layout
    return Patterns(
        first=np.full(n_sets, -1, np.int64),
        end=np.empty(n_sets, np.int64),
        size=np.zeros(n_sets, np.int64),
        pool=np.empty(2 * n_sets, np.int64),
        stack=np.empty(n_sets, np.int64),
        cursor=np.empty(n_sets, np.int64),
        position=np.empty(n_sets, np.int64),
        candidates=np.zeros(n_sets // 64 + 1, np.uint64),
        is_redundant=np.empty(n_sets, bool),
        first_kept=np.zeros(len(layout.greatest_gain), np.int64),
        intersection=np.empty(len(layout.tree_ends), np.uint64),
        counters=one_row(describing.COUNTERS),
    )
