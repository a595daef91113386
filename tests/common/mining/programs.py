"""What the tests of a listing's file run on ranks."""

import platform
import resource

import numpy as np

from subdue_dist.common.mining.collectors import TopList
from subdue_dist.common.mining.driver import Listing
from tests.common.mining.toy_engine import Counting

PADDING = b"." * 1000


class Signed(Counting):
    """Each line says which rank found it."""

    def __init__(self, rank):
        self.rank = rank

    def tasks(self):
        return np.split(np.arange(1500), [0, *range(3, 1500, 7)])

    def encode(self, batch):
        return b"".join(b"%d %d %b\n" % (number, self.rank, PADDING) for number in batch.numbers)


def number(lines, first):
    lines = lines.splitlines(keepends=True)
    return b"".join(b"%d %b" % each for each in enumerate(lines, first)), first + len(lines)


def write_all(job, cases):
    """The last rank is on another node. Returns the bytes that each rank sent in each case."""
    if job.ranks.rank == job.ranks.size - 1:
        platform.node = lambda: "elsewhere"
    sent = []
    for path, header, is_numbered in cases:
        before = job.ranks.bytes_sent
        listing = Listing(job, Signed(job.ranks.rank), TopList(0))
        listing.write(path, header, number if is_numbered else None)
        sent.append(job.ranks.gather(job.ranks.bytes_sent - before))
    return sent


def write_without_room(job, path):
    if not job.ranks.is_master:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
    Listing(job, Signed(job.ranks.rank), TopList(0)).write(path)
