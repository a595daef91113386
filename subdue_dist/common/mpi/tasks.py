"""Handing out splittable tasks on demand, and collecting what they find.

The master keeps the queue. A rank gets an order, works on it for one turn of a fraction of a
second, reports, and waits for its next order. So no rank runs ahead of the consumer, and
whenever no order is out, the queue and the reports together say exactly what is left: that is
a checkpoint. Among a few ranks the master takes orders too, in a thread, so that it can answer the
others meanwhile. Among many, answering them is work enough.
"""

import math
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, Protocol

from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.joins import Joins
from subdue_dist.common.mpi.ranks import LONGEST_NAP, MASTER, FailedElsewhere, Ranks

Task = Any  # plain data, as a checkpoint holds

_SHORTEST_TURN, _LONGEST_TURN = 0.002, 0.25
_TURN_BYTES = 1 << 23
_MOST_SPLITS = 4
_POLLS_IN_A_ROW = 20
_RANKS_TO_ONLY_SERVE = 16


class SliceResult(NamedTuple):
    """What one slice of work found: whole lines of output, and plain data to sum up."""

    output: bytes
    summary: Any = None


class TaskRunner(Protocol):
    """Works on one task at a time. It may run in a thread, so it must not use the job.

    One that uses `joins` also has `partial_results()`, which hands over those that it holds.
    """

    def start(self, task: Task) -> None:
        """Take up a task. Called only when not busy."""

    def advance(self) -> SliceResult:
        """Work on the current task for some milliseconds."""

    def busy(self) -> bool:
        """Whether the current task has unfinished work."""

    def split(self) -> list[Task]:
        """Give away about half of the unfinished work, or nothing if it cannot be divided."""

    def remaining(self) -> list[Task]:
        """All the unfinished work, without giving it away."""


class Outlet(Protocol):
    """Lets a rank write its own output, at a place that the master gives it."""

    def hold(self, pieces: list[SliceResult]) -> tuple[list[SliceResult], Any]:
        """What to send of a turn's pieces, and the extent of the output kept here, or None."""

    def reserve(self, extent: Any) -> Any:
        """A place for that output. Called on the master."""

    def write_held(self, place: Any) -> None: ...


def distribute(
    job: Job,
    miner: TaskRunner,
    tasks: Iterable[Task],
    checkpoint: Checkpoint | None = None,
    outlet: Outlet | None = None,
) -> Generator[SliceResult, None, None]:
    """Work through the master's `tasks` on all ranks, and yield the pieces on the master.

    With a checkpoint, the pieces of earlier runs come first. If `job.stopped` is set afterwards,
    the work was cut short. What goes to an `outlet` is missing from the pieces, so it cannot be
    used with a checkpoint.
    """
    with job.phase("searching"):
        if not job.ranks.is_master:
            while (order := job.ranks.receive(MASTER)) is not None:
                job.ranks.send(MASTER, report := _carry_out(order, miner, outlet))
                if outlet and report.extent is not None:
                    outlet.write_held(job.ranks.receive(MASTER))
            return
        with ThreadPoolExecutor(1) as thread:
            crew = _Crew(job.ranks, miner, outlet, thread)
            try:
                yield from _Master(job, crew, checkpoint or Checkpoint()).pieces(tasks)
            except GeneratorExit:
                # The garbage collector may close this generator even after the job has failed.
                with suppress(FailedElsewhere):
                    job.ranks.listen()
                    crew.dismiss()
                raise
            crew.dismiss()


class _Order(NamedTuple):
    tasks: list[Task]
    seconds: float = 0.0
    splits: int = 0  # how many tasks to split off at the end
    only_list_remaining: bool = False


@dataclass
class _Report:
    is_busy: bool = False
    tasks_started: int = 0
    tasks: list[Task] = field(default_factory=list)
    pieces: list[SliceResult] = field(default_factory=list)
    extent: Any = None  # of the output that the rank holds, and awaits a place for


def _carry_out(order: _Order, miner: TaskRunner, outlet: Outlet | None) -> _Report:
    if order.only_list_remaining:
        return _Report(is_busy=True, tasks=list(miner.remaining()))
    report, size = _Report(), 0
    end = time.monotonic() + order.seconds
    while miner.busy() or report.tasks_started < len(order.tasks):
        if not miner.busy():
            miner.start(order.tasks[report.tasks_started])
            report.tasks_started += 1
        if miner.busy():
            report.pieces.append(miner.advance())
            size += len(report.pieces[-1].output)
        if time.monotonic() >= end or size >= _TURN_BYTES:
            break
    report.tasks = order.tasks[report.tasks_started :]
    given: list[Task] = []
    while len(given) < order.splits and miner.busy() and (more := miner.split()):
        given += more
    report.tasks = given + report.tasks
    report.is_busy = miner.busy()
    if not report.is_busy:
        report.tasks += getattr(miner, "partial_results", list)()
    if outlet:
        report.pieces, report.extent = outlet.hold(report.pieces)
    return report


class _Crew:
    """Every rank's miner, the master's included, as the master sees them."""

    def __init__(
        self, ranks: Ranks, miner: TaskRunner, outlet: Outlet | None, thread: ThreadPoolExecutor
    ) -> None:
        self.size = ranks.size
        self.at_work: set[int] = set()
        self._ranks, self._miner, self._outlet, self._thread = ranks, miner, outlet, thread
        self._own_turns: SimpleQueue[Future[_Report]] = SimpleQueue()

    def give(self, rank: int, order: _Order) -> None:
        self.at_work.add(rank)
        if self.size == 1:
            self._only_order = order
        elif rank == MASTER:
            turn = self._thread.submit(_carry_out, order, self._miner, self._outlet)
            turn.add_done_callback(self._own_turns.put)
        else:
            self._ranks.send(rank, order)

    def next_report(self) -> tuple[int, _Report]:
        rank, report = self._arrival()
        self.at_work.remove(rank)
        if self._outlet and report.extent is not None:
            self._ranks.send(rank, self._outlet.reserve(report.extent))
        return rank, report

    def dismiss(self) -> None:
        while self.size > 1 and self.at_work:
            self.next_report()
        for rank in range(1, self.size):
            self._ranks.send(rank, None)

    def _arrival(self) -> tuple[int, _Report]:
        if self.size == 1:
            return MASTER, _carry_out(self._only_order, self._miner, self._outlet)
        if MASTER not in self.at_work:
            return self._ranks.wait(self._poll_for_a_while)
        while not (arrival := self._ranks.poll()):
            self._ranks.listen()
            with suppress(Empty):
                return MASTER, self._own_turns.get(timeout=LONGEST_NAP).result()
        return arrival

    def _poll_for_a_while(self) -> tuple[int, _Report] | None:
        """Reports keep coming, and `wait` would begin again with its shortest naps after each."""
        for _ in range(_POLLS_IN_A_ROW):
            if arrival := self._ranks.poll():
                return arrival
            time.sleep(LONGEST_NAP)
        return None


class _Master:
    def __init__(self, job: Job, crew: _Crew, checkpoint: Checkpoint) -> None:
        self._job, self._crew, self._checkpoint = job, crew, checkpoint
        self._queue: deque[Task] = deque()
        self._joins = Joins()
        self._busy: set[int] = set()  # ranks that are part of the way through a task
        first = int(crew.size >= _RANKS_TO_ONLY_SERVE)
        self._idle = list(range(first, crew.size))[::-1]  # ranks with no task and no order
        self._appetite = [1] * crew.size
        self._last_shortage = time.monotonic()

    def pieces(self, tasks: Iterable[Task]) -> Iterator[SliceResult]:
        saved = self._checkpoint.load()
        self._queue.extend(self._joins.ready(tasks if saved is None else saved))
        for output, summary in self._checkpoint.replay():
            yield SliceResult(output, summary)
        while self._has_work() and not self._job.stop_reason():
            yield from self._work_until_pause()
            if self._checkpoint.enabled:
                self._checkpoint.save([*self._unfinished(), *self._queue, *self._joins.waiting()])

    def _has_work(self) -> bool:
        return bool(self._queue or self._busy)

    def _work_until_pause(self) -> Iterator[SliceResult]:
        self._give_orders(self._busy)
        is_pausing = False
        while self._crew.at_work:
            if self._idle:
                self._last_shortage = time.monotonic()
            rank, report = self._crew.next_report()
            self._record(rank, report)
            is_pausing = is_pausing or self._should_pause()
            if not is_pausing:
                self._give_orders([rank] if report.is_busy else [])
            for piece in report.pieces:
                if piece.output or piece.summary is not None:
                    self._checkpoint.append(piece)
                yield piece

    def _should_pause(self) -> bool:
        return self._checkpoint.due() or bool(self._has_work() and self._job.stop_reason())

    def _record(self, rank: int, report: _Report) -> None:
        self._queue.extendleft(reversed(self._joins.ready(report.tasks)))
        self._appetite[rank] = 1 + 2 * report.tasks_started
        if report.is_busy:
            self._busy.add(rank)
        else:
            self._busy.discard(rank)
            self._idle.append(rank)

    def _give_orders(self, busy_ranks: Iterable[int]) -> None:
        while self._idle and self._queue:
            self._give_order(self._idle.pop(), least_tasks=1)
        for rank in busy_ranks:
            self._give_order(rank, least_tasks=0)

    def _give_order(self, rank: int, least_tasks: int) -> None:
        size = self._crew.size
        count = max(min(self._appetite[rank], len(self._queue) // size), least_tasks)
        tasks = [self._queue.popleft() for _ in range(count)]
        # Most tasks that are split off prove small, so a rank is asked for several. But taking
        # one up costs a rank the way down to it, so no more are split off than are lacking.
        spare = 2 * math.isqrt(size - 1)  # kept in the queue, for ranks that are about to finish
        lacking = len(self._idle) + spare - len(self._queue)
        splits = min(max(lacking, 0), _MOST_SPLITS)
        # Tasks are split between turns, so turns stay short while ranks have lately lacked work.
        seconds = 0.0 if splits else (time.monotonic() - self._last_shortage) / 10
        seconds = min(max(seconds, _SHORTEST_TURN), _LONGEST_TURN)
        self._crew.give(rank, _Order(tasks, seconds, splits))

    def _unfinished(self) -> Iterator[Task]:
        for rank in self._busy:
            self._crew.give(rank, _Order([], only_list_remaining=True))
        while self._crew.at_work:
            yield from self._crew.next_report()[1].tasks
