"""Messages between ranks. This is the only module that calls MPI once it has started.

Many transports move a large message only while both ends are inside MPI, so a sender that naps
would stall it. Its receiver therefore says when it begins, and the sender then stays awake.
"""

import os
import pickle
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from mpi4py import MPI
from numpy.typing import NDArray

_LARGE = 1 << 16
_LARGEST_CHUNK = 1 << 30
"""A count of bytes must fit in a C int."""
_BEGUN = 100
"""The tag with which a receiver says that it begins. It is above those of all messages."""
_CHUNKS = 101


class Announcement(NamedTuple):
    sender: int
    typecode: str
    length: int


class Channel:
    """Carries any picklable value, of any size, without copying its large arrays."""

    def __init__(self, comm: Any) -> None:
        # A duplicate, so that our messages never meet those of a caller's own MPI program.
        self._comm = comm.Dup()
        self._array_comm = comm.Dup()
        """For arrays of numbers, which go bare: the tag says their type, and MPI their length."""
        self.rank, self.size = self._comm.rank, self._comm.size
        self.bytes_sent = 0
        self._sending: deque[MPI.Request] = deque()
        self._sending_arrays: list[MPI.Request] = []
        self._announced: dict[tuple[int, int], deque[list[MPI.Request]]] = defaultdict(deque)
        """For each rank and tag, the large messages that their receiver has yet to begin."""
        self._posted = array("q", [0] * self.size)
        self._taken = 0
        self._status = MPI.Status()

    def post(self, rank: int, tag: int, value: Any) -> None:
        """Start sending `value`. It must stay unchanged until `is_flushed`."""
        buffers: list[pickle.PickleBuffer] = []

        def is_copied(buffer: pickle.PickleBuffer) -> bool:
            """A small array is cheaper to copy than to send as a message of its own."""
            if buffer.raw().nbytes < _LARGE:
                return True
            buffers.append(buffer)
            return False

        body = pickle.dumps(value, protocol=5, buffer_callback=is_copied)
        parts = [memoryview(body), *(buffer.raw() for buffer in buffers)]
        sizes = [part.nbytes for part in parts]
        self.bytes_sent += sum(sizes)
        self._posted[rank] += 1
        is_small = sum(sizes) < _LARGE
        envelope = sizes, [*map(bytearray, parts)] if is_small else None
        self._sending.append(self._comm.isend(envelope, rank, tag))
        if not is_small:
            sends = [self._comm.Isend(chunk, rank, _CHUNKS + tag) for chunk in _chunks(parts)]
            self._announced[rank, tag].append(sends)

    def is_flushed(self) -> bool:
        """Whether all that was posted has left this rank."""
        self._serve()
        while self._sending and self._sending[0].Test():
            self._sending.popleft()
        return not self._sending and not self._announced

    def take(self, rank: int | None, tag: int) -> tuple[int, Any] | None:
        """The sender and value of a message that has come from `rank`, or from anyone."""
        self._serve()
        message = self._comm.improbe(MPI.ANY_SOURCE if rank is None else rank, tag, self._status)
        if message is None:
            return None
        sender = self._status.source
        self._taken += 1
        sizes, parts = message.recv()
        if parts is None:
            parts = [np.empty(size, np.uint8).data for size in sizes]
            begun = self._comm.isend(tag, sender, _BEGUN)
            receives = [self._comm.Irecv(each, sender, _CHUNKS + tag) for each in _chunks(parts)]
            _complete([begun, *receives])
        return sender, pickle.loads(parts[0], buffers=parts[1:])

    def post_array(self, rank: int, values: NDArray[Any]) -> None:
        """Start sending a flat array of numbers. It must stay unchanged until `take_arrays`."""
        self.bytes_sent += values.nbytes
        self._posted[rank] += 1
        self._sending_arrays.append(self._array_comm.Isend(values, rank, ord(values.dtype.char)))

    def next_array(self, rank: int | None) -> Announcement | None:
        """The array that has begun to come from `rank`, or from anyone."""
        self._serve()
        status = self._status
        if not self._array_comm.Iprobe(MPI.ANY_SOURCE if rank is None else rank, status=status):
            return None
        code = chr(status.tag)
        return Announcement(status.source, code, status.Get_count(MPI.Datatype.fromcode(code)))

    def take_arrays(self, coming: Sequence[Announcement], places: Sequence[NDArray[Any]]) -> None:
        """Fill the `places`, and finish sending. Every rank must by now be about to do the same."""
        receives = [
            self._array_comm.Irecv(place, each.sender, ord(each.typecode))
            for each, place in zip(coming, places, strict=True)
        ]
        self._taken += len(receives)
        _complete([*receives, *self._sending_arrays])
        self._sending_arrays.clear()

    def discard_array(self) -> None:
        if each := self.next_array(None):
            self._taken += 1
            unwanted = np.empty(each.length, each.typecode)
            _complete([self._array_comm.Irecv(unwanted, each.sender, ord(each.typecode))])

    def closing(self) -> Callable[[], bool]:
        """Post no more. Returns a test: have all ranks done so, and has all been delivered?"""
        self._sending += self._sending_arrays
        addressed = array("q", [0])
        counting = self._comm.Ireduce_scatter_block(self._posted, addressed, MPI.SUM)
        return lambda: self.is_flushed() & counting.Test() and self._taken == addressed[0]

    def free(self) -> None:
        self._comm.Free()
        self._array_comm.Free()

    def _serve(self) -> None:
        """Finish each large message whose receiver has begun."""
        status = self._status
        while self._announced and (begun := self._comm.improbe(MPI.ANY_SOURCE, _BEGUN, status)):
            key = status.source, begun.recv()
            _complete(self._announced[key].popleft())
            if not self._announced[key]:
                del self._announced[key]


def _chunks(parts: Iterable[memoryview]) -> list[memoryview]:
    return [
        part[first : first + _LARGEST_CHUNK]
        for part in parts
        for first in range(0, part.nbytes, _LARGEST_CHUNK)
    ]


def _complete(requests: list[MPI.Request]) -> None:
    """Unlike MPI's own wait, this lets the other end run if the two share a core."""
    while not MPI.Request.Testall(requests):
        os.sched_yield()
