"""How a run is carried out, and the running job as a search sees it."""

import logging
import math
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.mpi import signals
from subdue_dist.common.mpi.progress import Progress
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.common.mpi.stats import Phase, Stats
from subdue_dist.common.options import Options, option

if TYPE_CHECKING:
    from subdue_dist.common.mpi.checkpoint import Checkpoint

_DURATION = re.compile(r"(\d+\.?\d*|\.\d+) ?([smhd]?)", re.IGNORECASE)
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_LEAST_WRITING_SECONDS, _WRITING_SHARE = 2, 0.1


@dataclass(frozen=True, kw_only=True)
class Execution(Options):
    """How to carry out a run, as opposed to what to search for."""

    title = "running"

    ranks: int = option(
        1,
        "run in N processes (MPI ranks) on this machine; under mpirun or srun the launcher decides",
        least=1,
    )
    comm: Any = option(None, "use the ranks of this mpi4py communicator", flag="")
    time_limit: float | str | None = option(
        None, "stop after this time, such as 90s, 10m or 2h, and give what was found so far", "T"
    )
    checkpoint: PathName | None = option(
        None, "save to this folder as the search goes, and resume from it", "DIR"
    )
    progress: bool = option(False, "show progress and notes on standard error", flag="")
    stats: bool = option(False, "show each rank's time, traffic and peak memory")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.comm is not None and not hasattr(self.comm, "Dup"):
            raise UsageError(f"comm must be an mpi4py communicator, not {self.comm!r}")
        if self.comm is not None and self.ranks > 1:
            raise UsageError("give ranks or comm, not both")
        _seconds(self.time_limit)


class Job:
    """One rank's view of a run: the other ranks, when to stop, and where to report and save."""

    def __init__(self, execution: Execution, ranks: Ranks | None = None) -> None:
        self.execution = execution
        self.ranks = ranks or Ranks()
        self.stopped: str | None = None
        self._deadline = time.monotonic() + _seconds(execution.time_limit)
        self._progress = Progress(execution.progress and self.ranks.is_master)
        self._stats = Stats(self.ranks)
        self._cleanup = ExitStack()
        self._has_checkpoint = False

    def stop_reason(self) -> str | None:
        """Why to stop, if at all. Ask only while work remains: a reason marks the run stopped."""
        signalled = self.ranks.listen()
        is_late = time.monotonic() >= self._deadline
        self.stopped = self.stopped or signalled or ("time limit" if is_late else None)
        return self.stopped

    def writing_limit(self) -> Callable[[], str | None]:
        """Like `stop_reason`, for the writing of results that begins now.

        A search that used up its time still gets a tenth of the limit, or two seconds, to write.
        """
        share = _WRITING_SHARE * _seconds(self.execution.time_limit)
        end = max(self._deadline, time.monotonic() + max(_LEAST_WRITING_SECONDS, share))

        def stop_reason() -> str | None:
            if time.monotonic() < end:
                return None
            self.stopped = self.stopped or "time limit"
            return self.stopped

        return stop_reason

    def is_stopping(self) -> bool:
        """Whether this rank knows of a reason to stop. A miner may ask this from its thread."""
        return bool(self.stopped or signals.stop_reason()) or time.monotonic() >= self._deadline

    def agreed_stop(self) -> str | None:
        """Like `stop_reason`, but all ranks call it together and get one answer."""
        self.stop_reason()
        return self.share_stop()

    def share_stop(self) -> str | None:
        """All ranks learn whether any has stopped, without looking for a new reason to."""
        self.stopped = next(filter(None, self.ranks.allgather(self.stopped)), None)
        return self.stopped

    def progress(self, text: str, done: float | None = None, total: float | None = None) -> None:
        self._progress.show(text, done, total)

    def note(self, text: str) -> None:
        self._progress.note(text)

    @contextmanager
    def phase(self, name: Phase) -> Iterator[None]:
        """Charge the time inside to `name`, and leave the terminal clear afterwards."""
        try:
            with self._stats.phase(name), signals.reading() if name == "reading" else nullcontext():
                yield
        finally:
            self._progress.clear()

    @property
    def saves_checkpoint(self) -> bool:
        """Whether this rank writes one. No other needs to work out the input's fingerprint."""
        return self.execution.checkpoint is not None and self.ranks.is_master

    def checkpoint(self, identity: Mapping[str, Any]) -> "Checkpoint":
        """The run's checkpoint. `identity` names all that the result depends on, as plain data."""
        from subdue_dist.common.mpi.checkpoint import Checkpoint, FolderCheckpoint

        folder = self.execution.checkpoint
        if folder is None or not self.ranks.is_master:
            return Checkpoint(enabled=folder is not None)
        checkpoint = FolderCheckpoint(folder, identity)
        self._cleanup.callback(checkpoint.close)
        self._has_checkpoint = True
        if checkpoint.load() is not None:
            self.note(f"Resuming from the checkpoint in {folder}")
        return checkpoint

    @contextmanager
    def running(self) -> Iterator["Job"]:
        """The span of the run. On success it ends only when every rank has succeeded."""
        with self._cleanup:
            self._cleanup.callback(self._progress.clear)
            self._show_compiler_notes()
            yield self
            self.share_stop()
        if self.execution.checkpoint is not None and not self._has_checkpoint:
            self.note("This command keeps no checkpoint.")
        if self.execution.stats:
            table = self._stats.table()
            if self.ranks.is_master:
                print(table, file=sys.stderr)

    def _show_compiler_notes(self) -> None:
        handler = _Notes(self._progress)
        logger = logging.getLogger("subdue_dist.common.jit.compile")
        logger.addHandler(handler)
        self._cleanup.callback(logger.removeHandler, handler)


class _Notes(logging.Handler):
    """Shows each distinct message once."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in self._shown:
            self._shown.add(text)
            self._progress.note(text)


def _seconds(limit: float | str | None) -> float:
    if limit is None:
        return math.inf
    if isinstance(limit, Real) and limit >= 0:
        return float(limit)
    if isinstance(limit, str) and (match := _DURATION.fullmatch(limit.strip())):
        return float(match[1]) * _UNIT_SECONDS[match[2].lower()]
    raise UsageError(f"a time limit looks like 90s, 10m or 2h, not {limit!r}")
