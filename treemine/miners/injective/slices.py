"""Calls a search kernel so that the caller never waits long.

A kernel can stop only between two patterns, and to match one unordered pattern can take any time.
A visit that runs far over is therefore halted, and made again in a thread.
"""

from threading import Thread

from treemine.miners.injective.allocation import OUTPUT_LIMIT, with_larger_pools
from treemine.miners.injective.space import Kernel, Space

OVERRUN = 50_000_000
WAIT_SECONDS = 0.05

_NEVER = 1 << 62


class Slices:
    def __init__(self, kernel: Kernel, space: Space) -> None:
        self._kernel, self.space = kernel, space
        self._thread: Thread | None = None

    @property
    def work(self) -> int:
        return int(self.space.state["work"])

    @property
    def is_held_up(self) -> bool:
        """Whether a slice is unfinished. Until it is done, the space is not to be touched."""
        return self._thread is not None

    def run(self, work: int) -> None:
        """Do a slice of about this much work, or wait a little for the one that is held up."""
        state = self.space.state
        if self._thread is None:
            state["written"] = 0
            self._call(work)
        else:
            self._thread.join(WAIT_SECONDS)
            if self._thread.is_alive():
                return
            self._thread = None
        while state["halted"] and self.work <= state["deadline"]:
            self.space = with_larger_pools(self.space)
            self._call(1)
        if state["halted"]:
            state["halted"], state["deadline"] = False, _NEVER
            limits = self.work + 1, OUTPUT_LIMIT
            self._thread = Thread(target=self._kernel, args=(self.space, *limits), daemon=True)
            self._thread.start()

    def _call(self, work: int) -> None:
        state = self.space.state
        state["halted"], state["deadline"] = False, self.work + work + OVERRUN
        self._kernel(self.space, self.work + work, OUTPUT_LIMIT)

    def abandon(self) -> None:
        if self._thread is not None:
            self.space.state["deadline"] = 0
            self._thread.join()
