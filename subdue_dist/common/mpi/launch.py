"""Calling a function on every rank, wherever those ranks come from.

They may be this process alone, local ranks started for the call, a communicator in the caller's
own MPI program, or the world of the launcher that started this process.
"""

import atexit
import gc
import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from subdue_dist.common.mpi import world
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.ranks import Ranks

Result = TypeVar("Result")

# How long a failed rank waits for busy ones to notice, before it has them killed.
_PATIENCE = 2.0


@dataclass(frozen=True)
class MasterOnly:
    """An argument that only the master needs. The other ranks get None in its place."""

    value: Any


def run(function: Callable[..., Result], arguments: Sequence[Any], execution: Execution) -> Result:
    """Call `function(job, *arguments)` on every rank, and return the master's result."""
    [result] = stream(_returned, (function, *arguments), execution)
    return result


def stream(
    function: Callable[..., Iterable[Result]], arguments: Sequence[Any], execution: Execution
) -> Generator[Result, None, None]:
    """Like `run`, for a generator. The ranks work only as fast as its items are taken."""
    if execution.ranks > 1:
        from subdue_dist.common.mpi.local import stream_from_local_ranks

        yield from stream_from_local_ranks(function, arguments, execution)
        return
    ranks = Ranks(execution.comm)
    try:
        with Job(execution, ranks).running() as job:
            yield from function(job, *for_rank(arguments, ranks.is_master))
    except BaseException as error:
        ranks.fail(error)
    ranks.close()
    # A stream that the caller closed on one rank simply ends on the others.
    if ranks.failures and not isinstance(ranks.failure(), GeneratorExit):
        raise ranks.failure()


def tune_process() -> None:
    """Shorten the start and the exit of a process that is ours, not a caller's."""
    # No kernel uses BLAS, whose idle threads would spin on the other ranks' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing Numba makes many objects and no garbage; so does reading a large tree.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # glibc hands freed blocks back to the system, unless it has seen a larger one freed. Every
    # slice of a search would then fault its buffers in again. This block is never touched.
    bytes(30 << 20)


def for_rank(arguments: Sequence[Any], is_master: bool) -> list[Any]:
    return [
        (argument.value if is_master else None) if isinstance(argument, MasterOnly) else argument
        for argument in arguments
    ]


@contextmanager
def launched_ranks(report: Callable[[BaseException], int]) -> Iterator[Ranks]:
    """The launcher's ranks. After an error on any, one calls `report`, and all exit.

    `report` returns the exit status. After a success, the caller goes on to `world.leave`.
    """
    ranks = Ranks(world.join())
    try:
        yield ranks
    except BaseException as error:
        ranks.fail(error)
        world.leave(_wind_up(ranks, report))
    ranks.close()


def _wind_up(ranks: Ranks, report: Callable[[BaseException], int]) -> int:
    status = report(ranks.failure()) if ranks.is_master else 0
    if not ranks.close(_PATIENCE):
        if ranks.rank != min(ranks.failures):
            time.sleep(_PATIENCE)
        elif not ranks.is_master:
            status = report(ranks.failure())
        world.abort(status or 1)
    return status


def _returned(job: Job, function: Callable[..., Result], *arguments: Any) -> Iterator[Result]:
    result = function(job, *arguments)
    yield result if job.execution.comm is None else job.ranks.broadcast(result)
