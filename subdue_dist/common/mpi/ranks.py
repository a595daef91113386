"""The ranks of a job, and what they do together.

A blocked MPI call burns a core, holds up signal handlers, and waits for ever on a rank that has
failed. So every operation here is made of point-to-point messages and one polling wait, which
also listens for a stop or a failure anywhere in the job.
"""

import math
import os
import pickle
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from subdue_dist.common.errors import MiningError
from subdue_dist.common.mpi import signals, world

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from subdue_dist.common.mpi.channel import Announcement, Channel

Value = TypeVar("Value")

MASTER = 0
LONGEST_NAP = 0.001
_NAP_SHARE, _LONGEST_IDLE_NAP = 1 / 16, 0.02
_SPIN_SECONDS = 0.0002
# When a rank is killed, srun sends the others SIGTERM, and gives them 30 seconds to leave.
_SILENCE = 6.0
_COLLECTIVE, _DIRECT, _NOTICE = range(3)


class FailedElsewhere(BaseException):
    """Unwinds this rank because another has failed. `Ranks.failures` has the cause."""


class Ranks:
    """The ranks of `comm`, or, without one, a single rank that needs no MPI."""

    def __init__(self, comm: Any = None) -> None:
        self.rank: int = MASTER if comm is None else comm.rank
        self.size: int = 1 if comm is None else comm.size
        self.is_master = self.rank == MASTER
        self.seconds_waited = 0.0
        self.failures: dict[int, BaseException] = {}
        self._stop: str | None = None
        if self.size > 1:
            from subdue_dist.common.mpi import channel

            self._channel: Channel = channel.Channel(comm)

    @property
    def bytes_sent(self) -> int:
        return self._channel.bytes_sent if self.size > 1 else 0

    def broadcast(self, value: Any) -> Any:
        """The master's `value`, on every rank. It travels down a binomial tree."""
        step = 1 << self.rank.bit_length()
        if not self.is_master:
            value = self._receive(self.rank - step // 2)
        while self.rank + step < self.size:
            self._channel.post(self.rank + step, _COLLECTIVE, value)
            step *= 2
        self._flush()
        return value

    def gather(self, value: Value) -> list[Value]:
        """Every rank's value, in rank order, on the master; an empty list elsewhere."""
        if self.is_master:
            return [value, *map(self._receive, self._others())]
        self._channel.post(MASTER, _COLLECTIVE, value)
        self._flush()
        return []

    def allgather(self, value: Value) -> list[Value]:
        """Every rank's value, in rank order, on every rank, in Bruck's log2(size) rounds."""
        values = [value]
        while (held := len(values)) < self.size:
            wanted = values[: self.size - held]
            self._channel.post((self.rank - held) % self.size, _COLLECTIVE, wanted)
            values += self._receive((self.rank + held) % self.size)
        self._flush()
        return values[self.size - self.rank :] + values[: self.size - self.rank]

    def sum_before(self, count: int) -> int:
        """The sum of the counts of the lower ranks."""
        return sum(self.allgather(count)[: self.rank])

    def allreduce(self, value: Value, combine: Callable[[Value, Value], Value]) -> Value:
        """All values combined in rank order, on every rank. No rank combines over log2(size)."""
        step = 1
        while not self.rank & step and step < self.size:
            if self.rank + step < self.size:
                value = combine(value, self._receive(self.rank + step))
            step *= 2
        if not self.is_master:
            self._channel.post(self.rank - step, _COLLECTIVE, value)
        return self.broadcast(value)

    def scatter(self, values: Iterable[Value] | None) -> Value:
        """Hand the master's values out, one a rank. Each is sent before the next is asked for."""
        if not self.is_master:
            return self._receive(MASTER)
        assert values is not None
        pending = iter(values)
        own = next(pending)
        for rank in self._others():
            self._channel.post(rank, _COLLECTIVE, next(pending))
            self._flush()
        return own

    def alltoall(self, values: Sequence[Value]) -> list[Value]:
        """Send `values[r]` to rank r. Returns what each rank sent here, in rank order."""
        for rank in self._others():
            self._channel.post(rank, _COLLECTIVE, values[rank])
        received = [
            values[rank] if rank == self.rank else self._receive(rank) for rank in range(self.size)
        ]
        self._flush()
        return received

    def alltoall_joined(self, shares: Sequence["NDArray[Any]"]) -> tuple["NDArray[Any]", list[int]]:
        """Send `shares[r]` to rank r. Returns the rows that came, joined, and each rank's count.

        Numbers are received in place. Pickling each share would cost much among many ranks.
        """
        import numpy as np

        own = shares[self.rank]
        if self.size == 1 or own.dtype.kind not in "biuf":
            received = self.alltoall(shares)
            return np.concatenate(received), [*map(len, received)]
        for rank in self._others():
            self._channel.post_array(rank, shares[rank].ravel())
        coming: list[Announcement] = []

        def have_all_come() -> bool:
            for rank in self._others()[len(coming) :]:
                if not (announcement := self._channel.next_array(rank)):
                    return False
                coming.append(announcement)
            return True

        self.wait(have_all_come)
        lengths = [each.length for each in coming]
        lengths.insert(self.rank, own.size)
        typecodes = {own.dtype.char, *(each.typecode for each in coming)}
        joined = np.empty(sum(lengths), np.result_type(*typecodes))
        places = [joined[first:end] for first, end in pairwise(accumulate(lengths, initial=0))]
        places.pop(self.rank)[:] = own.ravel()
        if len(typecodes) == 1:
            self._channel.take_arrays(coming, places)
        else:
            narrow = [np.empty(each.length, each.typecode) for each in coming]
            self._channel.take_arrays(coming, narrow)
            for place, values in zip(places, narrow, strict=True):
                place[:] = values
        width = math.prod(own.shape[1:])
        return joined.reshape(-1, *own.shape[1:]), [length // width for length in lengths]

    def allgather_joined(self, values: "NDArray[Any]") -> "NDArray[Any]":
        return self.alltoall_joined([values] * self.size)[0]

    def send(self, rank: int, value: Any) -> None:
        """Send to another rank. A large value waits for that rank's `receive` or `poll`."""
        self._channel.post(rank, _DIRECT, value)
        self._flush()

    def receive(self, rank: int) -> Any:
        return self._receive(rank, _DIRECT)

    def poll(self) -> tuple[int, Any] | None:
        """The sender and value of a `send` that has arrived, if there is one."""
        return self._channel.take(None, _DIRECT) if self.size > 1 else None

    def wait(self, is_ready: Callable[[], Value | None]) -> Value:
        """Poll until `is_ready` returns something true, and return that."""
        started = time.monotonic()
        while not (result := is_ready()):
            self.listen()
            waited = time.monotonic() - started
            if min(waited, signals.seconds_since_terminated()) > _SILENCE and world.is_under_srun():
                raise MiningError("a rank has died, or does not answer after SIGTERM")
            _pause(waited)
        self.seconds_waited += time.monotonic() - started
        return result

    def listen(self) -> str | None:
        """Why any rank was signalled to stop, if one was. Raises if another rank has failed."""
        if self.failures:
            raise FailedElsewhere
        heard = signals.stop_reason()
        while self.size > 1 and (notice := self._channel.take(None, _NOTICE)):
            sender, content = notice
            if isinstance(content, BaseException):
                self.failures[sender] = content
                raise FailedElsewhere
            if sender == MASTER:
                self._stop = self._stop or content
            heard = heard or content
        if heard and not self._stop:
            self._stop = heard
            for rank in self._others() if self.is_master else [MASTER]:
                self._channel.post(rank, _NOTICE, heard)
        return self._stop

    def fail(self, error: BaseException) -> None:
        """Tell every rank of an error here. The master also repeats those of others."""
        if not isinstance(error, FailedElsewhere):
            self.failures = {self.rank: error}
        elif self.is_master:
            self.failures[MASTER] = self.failure()
        if self.size > 1 and self.rank in self.failures:
            notice = portable(self.failures[self.rank], self.rank)
            for rank in self._others():
                self._channel.post(rank, _NOTICE, notice)

    def failure(self) -> BaseException:
        """The first error that this rank learned of."""
        return next(iter(self.failures.values()))

    def close(self, patience: float = math.inf) -> bool:
        """Discard messages until every rank has closed. False if `patience` seconds ran out."""
        if self.size == 1:
            return True
        started, is_closed = time.monotonic(), self._channel.closing()
        while not is_closed():
            self._channel.take(None, _COLLECTIVE)
            self._channel.take(None, _DIRECT)
            self._channel.discard_array()
            notice = self._channel.take(None, _NOTICE)
            if notice and isinstance(notice[1], BaseException):
                self.failures[notice[0]] = notice[1]
            if (waited := time.monotonic() - started) > patience:
                return False
            _pause(waited)
        self._channel.free()
        return True

    def _others(self) -> list[int]:
        return [rank for rank in range(self.size) if rank != self.rank]

    def _receive(self, rank: int, tag: int = _COLLECTIVE) -> Any:
        return self.wait(lambda: self._channel.take(rank, tag))[1]

    def _flush(self) -> None:
        if self.size > 1:
            self.wait(self._channel.is_flushed)


def portable(error: BaseException, rank: int) -> BaseException:
    """A copy of `error` that survives pickling, with its traceback as a note."""
    try:
        copy = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    if error.__traceback__ and not isinstance(error, MiningError):
        copy.add_note(f"On rank {rank}:\n{''.join(traceback.format_tb(error.__traceback__))}")
    return copy


def _pause(waited: float) -> None:
    """Naps grow with the wait, so that they add little to a short one and cost little in a long."""
    if waited < _SPIN_SECONDS:
        os.sched_yield()
    else:
        time.sleep(min(waited * _NAP_SHARE, _LONGEST_IDLE_NAP))
