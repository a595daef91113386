"""Messages between ranks. This is the only module that calls MPI once it has started."""

import pickle
from array import array
from collections.abc import Callable
from typing import Any

from mpi4py import MPI
from mpi4py.util import pkl5


class Channel:
    """Carries any picklable value, of any size, without copying its arrays."""

    def __init__(self, comm: Any) -> None:
        # A duplicate, so that our messages never meet those of a caller's own MPI program.
        self._comm = pkl5.Intracomm(comm.Dup())
        self.rank, self.size = self._comm.rank, self._comm.size
        self.bytes_sent = 0
        self._sending: list[pkl5.Request] = []
        self._posted = array("q", [0] * self.size)
        self._taken = 0

    def post(self, rank: int, tag: int, value: Any) -> None:
        """Start sending `value`. It must stay unchanged until `is_flushed`."""
        buffers: list[pickle.PickleBuffer] = []
        body = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        self.bytes_sent += len(body) + sum(buffer.raw().nbytes for buffer in buffers)
        self._sending.append(self._comm.isend((pickle.PickleBuffer(body), buffers), rank, tag))
        self._posted[rank] += 1

    def is_flushed(self) -> bool:
        """Whether all that was posted has left this rank."""
        self._sending = [request for request in self._sending if not request.test()[0]]
        return not self._sending

    def take(self, rank: int | None, tag: int) -> tuple[int, Any] | None:
        """The sender and value of a message that has come from `rank`, or from anyone."""
        status = MPI.Status()
        message = self._comm.improbe(MPI.ANY_SOURCE if rank is None else rank, tag, status)
        if message is None:
            return None
        self._taken += 1
        body, buffers = message.recv()
        return status.source, pickle.loads(body, buffers=buffers)

    def closing(self) -> Callable[[], bool]:
        """Post no more. Returns a test: have all ranks done so, and has all been delivered?"""
        addressed = array("q", [0])
        counting = self._comm.Ireduce_scatter_block(self._posted, addressed, MPI.SUM)
        return lambda: self.is_flushed() & counting.Test() and self._taken == addressed[0]

    def free(self) -> None:
        self._comm.Free()
