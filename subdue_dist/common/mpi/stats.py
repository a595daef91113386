"""Where each rank's time, traffic and memory went."""

import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, get_args

from subdue_dist.common.mpi.ranks import Ranks

Phase = Literal["reading", "searching", "evaluating"]

_PHASES: tuple[str, ...] = get_args(Phase)
_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Stats:
    """Charges each second to the innermost phase, or to waiting for other ranks."""

    def __init__(self, ranks: Ranks) -> None:
        self._ranks = ranks
        self._seconds = dict.fromkeys((*_PHASES, "other"), 0.0)
        self._current = "other"
        self._since = self._working_clock()

    @contextmanager
    def phase(self, name: Phase) -> Iterator[None]:
        outer = self._switch_to(name)
        try:
            yield
        finally:
            self._switch_to(outer)

    def table(self) -> str:
        """A row a rank, on the master. Every rank must call this."""
        self._switch_to(self._current)
        usage = resource.getrusage(resource.RUSAGE_SELF)
        seconds = self._seconds | {
            "waiting": self._ranks.seconds_waited,
            "CPU": usage.ru_utime + usage.ru_stime,
        }
        row = {"rank": str(self._ranks.rank)}
        row |= {f"{name} s": f"{value:.2f}" for name, value in seconds.items()}
        row["bytes sent"] = str(self._ranks.bytes_sent)
        row["peak MB"] = f"{usage.ru_maxrss * _MAXRSS_UNIT / 1e6:.0f}"
        lines = [list(row), *self._ranks.gather(list(row.values()))]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)

    def _switch_to(self, name: str) -> str:
        now, previous = self._working_clock(), self._current
        self._seconds[previous] += now - self._since
        self._current, self._since = name, now
        return previous

    def _working_clock(self) -> float:
        return time.monotonic() - self._ranks.seconds_waited
