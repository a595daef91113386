"""The program that each rank started by `local` runs."""

import fcntl
import os
import pickle
import re
import shutil
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from subdue_dist.common.errors import SetupError
from subdue_dist.common.mpi import signals, world
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.launch import for_rank, launched_ranks, tune_process
from subdue_dist.common.mpi.local import CALLER_LOCK, FAILURE, SOCKET, STANDARD_STREAMS
from subdue_dist.common.mpi.ranks import MASTER, Ranks, portable


def main(folder: Path) -> None:
    tune_process()
    report = partial(_leave_failure, folder)
    try:
        with signals.caught(), launched_ranks(report) as ranks:
            _unlink_shared_memory(ranks)
            threading.Thread(target=_die_with_caller, args=(folder,), daemon=True).start()
            if ranks.is_master:
                _lead(ranks, folder)
            else:
                _follow(ranks)
    except SetupError as error:
        sys.exit(report(error) if world.is_first_process() else 0)
    world.leave(0)


def _unlink_shared_memory(ranks: Ranks) -> None:
    """MPICH removes its file only on a clean exit. Once all have mapped it, it needs no name."""
    ranks.allgather(None)
    with suppress(OSError):  # as on macOS, which has no /proc
        mapped = Path("/proc/self/maps").read_text(errors="replace")
        for path in re.findall(r"/dev/shm/mpich_shm_\w+", mapped):
            Path(path).unlink(missing_ok=True)


def _lead(ranks: Ranks, folder: Path) -> None:
    (function, arguments, execution), reply = _connect(folder)
    ranks.broadcast((function, for_rank(arguments, is_master=False), execution))
    with Job(execution, ranks).running() as job:
        for item in function(job, *for_rank(arguments, is_master=True)):
            reply([item])
    sys.stdout.flush()
    reply([])


def _follow(ranks: Ranks) -> None:
    function, arguments, execution = ranks.broadcast(None)
    with Job(execution, ranks).running() as job:
        for _ in function(job, *arguments):
            pass


def _connect(folder: Path) -> tuple[Any, Callable[[Any], None]]:
    """Take over the caller's standard streams. Returns its call, and a function to reply with."""
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(folder / SOCKET))
    pipe = connection.makefile("rwb")

    def reply(message: Any) -> None:
        pickle.dump(message, pipe, protocol=5)
        pipe.flush()

    reply(os.getpid())
    streams = socket.recv_fds(connection, 1, len(STANDARD_STREAMS))[1]
    for stream, number in zip(streams, STANDARD_STREAMS, strict=True):
        os.dup2(stream, number)
        os.close(stream)
    call = pickle.load(pipe)
    return call, reply


def _die_with_caller(folder: Path) -> None:
    """The caller holds its lock until the ranks have ended, or it has.

    Every rank watches it, since a launcher does not always end the others when one exits.
    """
    with suppress(FileNotFoundError), (folder / CALLER_LOCK).open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _leave_failure(folder: Path, error: BaseException) -> int:
    if folder.exists():
        (folder / FAILURE).write_bytes(pickle.dumps(portable(error, MASTER)))
    return 1


if __name__ == "__main__":
    main(Path(sys.argv[1]))
