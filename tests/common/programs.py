"""What the tests run on every rank. They are here so that a new process can import them."""

import itertools
import os
import signal
import time
from contextlib import closing

import numpy as np

from subdue_dist.common.errors import InputError
from subdue_dist.common.mpi.tasks import distribute
from tests.common.toy.count import Counter


def check_operations(job):
    ranks = job.ranks
    me, everyone = ranks.rank, list(range(ranks.size))
    for length in (0, 3, 100_000):
        block = np.arange(length)
        assert np.array_equal(ranks.broadcast(block if ranks.is_master else None), block)
        part = ranks.scatter((block + r for r in everyone) if ranks.is_master else None)
        assert np.array_equal(part, block + me)
        assert part.flags.writeable and part.flags.aligned
        for sender, got in enumerate(ranks.alltoall([block + 10 * me + r for r in everyone])):
            assert np.array_equal(got, block + 10 * sender + me)
        assert np.array_equal(ranks.allgather(part), [block + r for r in everyone])
        check_joined_arrays(ranks, block)
    assert ranks.gather(me) == (everyone if ranks.is_master else [])
    assert ranks.allgather(None) == [None] * ranks.size
    if ranks.is_master:
        assert sorted(ranks.wait(ranks.poll) for _ in everyone[1:]) == [
            (r, -r) for r in everyone[1:]
        ]
    else:
        ranks.send(0, -me)
    return ranks.size


def check_joined_arrays(ranks, block):
    """The ranks differ in their types of number, and in how many rows they send to each."""

    def share(sender, receiver):
        rows = np.stack([block, -block], axis=1)[sender + receiver :]
        return (rows + (1 << 40) * (sender % 2)).astype([np.int32, np.int64][sender % 2])

    joined, lengths = ranks.alltoall_joined([share(ranks.rank, r) for r in range(ranks.size)])
    expected = [share(sender, ranks.rank) for sender in range(ranks.size)]
    assert np.array_equal(joined, np.concatenate(expected)) and lengths == [*map(len, expected)]


def check_operations_in_small_blocks(job):
    """A message past 1 GiB goes as several blocks. With small blocks, a large array does."""
    from subdue_dist.common.mpi import channel

    channel._LARGEST_CHUNK = 100_000
    return check_operations(job)


def arguments_seen(job, *arguments):
    return job.ranks.gather(arguments)


def fail_on(job, rank):
    if job.ranks.rank == rank:
        raise InputError("no such label", "in.g", 7)
    job.ranks.alltoall([np.arange(100_000)] * job.ranks.size)


def fail_among_bare_arrays(job, rank):
    if job.ranks.rank == rank:
        raise InputError("no such label")
    job.ranks.allgather_joined(np.arange(100_000))


def stop_the_last_rank(job):
    if job.ranks.rank == job.ranks.size - 1:
        os.kill(os.getpid(), signal.SIGUSR1)
    while not job.stop_reason():
        time.sleep(0.001)
    return job.ranks.gather(job.stopped)


def endless(job):
    processes = job.ranks.gather(os.getpid())
    for _ in distribute(job, Counter(), [(0, 10**15)]):
        yield processes


def distribute_cases(job, cases):
    """The pieces of each list of tasks, after a search that was abandoned."""
    with closing(distribute(job, Counter(), [(0, 10**15)])) as pieces:
        list(itertools.islice(pieces, 500))
    return [list(distribute(job, Counter(job.ranks.rank, seconds=0.001), case)) for case in cases]


class FailingCounter(Counter):
    def advance(self):
        raise InputError("no such label")


def distribute_failing_on(job, rank):
    miner = FailingCounter() if job.ranks.rank == rank else Counter(seconds=0.001)
    list(distribute(job, miner, [(0, 10**15)]))
