"""Calls a search kernel so that the caller never waits long.

A kernel can stop only between two patterns, and to match one unordered pattern can take any time.
A visit that runs far over is therefore halted, and made again in a thread.
"""

from threading import Thread

from treemine.miners.injective.allocation import BoundKernel, with_larger_pools

OVERRUN = 50_000_000
WAIT_SECONDS = 0.05

_NEVER = 1 << 62


class Slices:
    def __init__(self, bound: BoundKernel, memory: float) -> None:
        self.bound, self._memory = bound, memory
        self._progress = bound.dfs.progress
        self._thread: Thread | None = None

    @property
    def work(self) -> int:
        return int(self._progress["work"])

    @property
    def is_held_up(self) -> bool:
        """Whether a slice is unfinished. Until it is done, the tables are not to be touched."""
        return self._thread is not None

    def run(self, work: int) -> None:
        """Do a slice of about this much work, or wait a little for the one that is held up."""
        if self._thread is None:
            self._progress["written"] = 0
            self._call(work)
        else:
            self._thread.join(WAIT_SECONDS)
            if self._thread.is_alive():
                return
            self._thread = None
        while self._progress["halted"] and self.work <= self._progress["deadline"]:
            self.bound = with_larger_pools(self.bound, self._memory)
            self._call(1)
        if self._progress["halted"]:
            self._progress["halted"], self._progress["deadline"] = False, _NEVER
            self._thread = Thread(target=self.bound.run, args=(self.work + 1,), daemon=True)
            self._thread.start()

    def _call(self, work: int) -> None:
        self._progress["halted"], self._progress["deadline"] = False, self.work + work + OVERRUN
        self.bound.run(self.work + work)

    def abandon(self) -> None:
        if self._thread is not None:
            self._progress["deadline"] = 0
            self._thread.join()
