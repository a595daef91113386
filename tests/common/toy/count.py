import sys
import time
from contextlib import nullcontext

from subdue_dist.common.io.files import output_file
from subdue_dist.common.mpi.tasks import SliceResult, distribute


class Counter:
    """A task is a range of numbers, and the output is one of them a line."""

    def __init__(self, rank=0, step=10, seconds=0.0):
        self.rank, self.step, self.seconds = rank, step, seconds
        self.left = range(0)

    def start(self, task):
        assert not self.busy()
        self.left = range(*task)

    def advance(self):
        time.sleep(self.seconds)
        taken, self.left = self.left[: self.step], self.left[self.step :]
        return SliceResult(b"".join(b"%d\n" % number for number in taken), (self.rank, sum(taken)))

    def busy(self):
        return bool(self.left)

    def split(self):
        half = len(self.left) // 2
        self.left, given = self.left[:half], self.left[half:]
        return [(given.start, given.stop)]

    def remaining(self):
        return [(self.left.start, self.left.stop)]


def add_arguments(parser):
    parser.add_argument("end", type=int)
    parser.add_argument("--out", default="-")


def run(job, args):
    miner = Counter(job.ranks.rank, seconds=0.002)
    checkpoint = job.checkpoint({"end": args.end})
    total = 0
    with output_file(args.out) if job.ranks.is_master else nullcontext() as file:
        job.note("started")
        for piece in distribute(job, miner, [(0, args.end)], checkpoint):
            file.write(piece.output)
            total += piece.summary[1]
            job.progress("counting", total, args.end**2 / 2)
    if job.ranks.is_master:
        print(f"total {total} on {job.ranks.size} ranks, stopped: {job.stopped}", file=sys.stderr)
