"""Names the unfinished parts of a search, so that any rank can take them up."""

import math
import weakref
from itertools import takewhile
from operator import eq

import numpy as np

from subdue_dist.common.jit.record_arrays import Table
from treemine.miners.injective.allocation import new_search
from treemine.miners.injective.slices import Slices
from treemine.model.forest import Forest
from treemine.model.query import Query
from treemine.model.records import Records

Task = tuple[int, ...]
"""Which choice to take at each step of a prefix, then a range of the choices after that prefix."""

SLICE_WORK = 4_000_000

_NO_RECORDS = np.empty(0, np.int32)


class InjectiveMiner:
    """Mines one task at a time. The choices come in the same order on every rank."""

    def __init__(self, forest: Forest, query: Query, memory: float = math.inf) -> None:
        self._slices = Slices(new_search(forest, query), memory)
        weakref.finalize(self, self._slices.abandon)
        dfs = self._slices.bound.dfs
        self._steps, self._progress, self._out = dfs.steps, dfs.progress, dfs.out
        # A task whose prefix is still being retraced, and the steps as the last slice left them.
        self._retracing: Task | None = None
        self._snapshot: Table = self._steps[:0]
        self._prefix: Task = ()

    @property
    def work(self) -> int:
        return self._slices.work

    def tasks(self) -> list[Task]:
        """The whole search."""
        roots = int(self._steps[0]["end"])
        return [(0, roots)] if roots else []

    def start(self, task: Task) -> None:
        """The occurrences of the last task's prefix are still there, so what is shared is kept."""
        last, self._prefix = self._prefix, task[:-2]
        shared = takewhile(bool, map(eq, last, self._prefix))
        self._retracing, self._progress["position"] = task, sum(shared)

    def advance(self) -> Records:
        """The patterns of one slice of work, valid until the next."""
        if self._retracing is not None:
            self._retrace(self._retracing)
            return _NO_RECORDS
        self._slices.run(SLICE_WORK)
        if self._slices.is_held_up:
            return _NO_RECORDS
        self._snapshot = self._steps[: self._progress["position"] + 1].copy()
        return self._out[: self._progress["written"]]

    def busy(self) -> bool:
        return self._retracing is not None or len(self._snapshot) > 0

    def remaining(self) -> list[Task]:
        if self._retracing is not None:
            return [self._retracing]
        return [self._task(position) for position in self._unfinished()]

    def split(self) -> list[Task]:
        """Give away half of the choices that are left after the shortest prefix."""
        unfinished = self._unfinished()
        if not unfinished or self._slices.is_held_up:
            return []
        *prefix, first, stop = self._task(unfinished[0])
        # A last choice is given away too, unless it is all that this rank has left.
        middle = (first + stop + (len(unfinished) == 1)) // 2
        for steps in (self._steps, self._snapshot):
            steps["until"][len(prefix)] -= stop - middle
        return [(*prefix, middle, stop)] if middle < stop else []

    def _retrace(self, task: Task) -> None:
        """Visit the prefix again to list its occurrences. Its patterns belong to another task."""
        *prefix, first, stop = task
        limit = self.work + SLICE_WORK
        while self.work < limit:
            if not self._slices.is_held_up:
                position = int(self._progress["position"])
                if position == len(prefix):
                    self._restrict(position, first, stop)
                    self._retracing, self._snapshot = None, self._steps[: position + 1].copy()
                    return
                self._restrict(position, prefix[position], prefix[position] + 1)
            self._slices.run(1)
            if self._slices.is_held_up:
                return

    def _restrict(self, position: int, first: int, stop: int) -> None:
        step = self._steps[position]
        step["next"], step["until"] = step["begin"] + first, step["begin"] + stop

    def _unfinished(self) -> list[int]:
        return np.flatnonzero(self._snapshot["next"] < self._snapshot["until"]).tolist()

    def _task(self, position: int) -> Task:
        steps = self._snapshot[: position + 1]
        *following, first = (steps["next"] - steps["begin"]).tolist()
        stop = int(steps[position]["until"] - steps[position]["begin"])
        return (*(choice - 1 for choice in following), first, stop)
