"""An engine whose patterns are the numbers from -500 to 499."""

import numpy as np

from subdue_dist.common.mining.protocol import PAST_THE_END
from subdue_dist.common.mpi.checkpoint import Checkpoint


class Numbers:
    """A batch whose patterns are numbers."""

    def __init__(self, numbers):
        self.numbers, self.edges, self.support = numbers, numbers % 7, numbers % 5

    def record(self, index):
        return int(self.numbers[index])

    def tie_key(self, index):
        return self.numbers[[index]]

    def tie_columns(self, indices, places):
        return np.where(places == 0, self.numbers[indices, None], PAST_THE_END)


class Counting:
    """An engine that is its own miner."""

    task, work = None, 0

    def prepare(self):
        return self, Checkpoint()

    def encode(self, batch):
        return b"".join(b"%d\n" % number for number in batch.numbers)

    def tasks(self):
        return np.split(np.random.default_rng(0).permutation(1000) - 500, [3, 3, 400, 900])

    def start(self, task):
        self.task = task

    def busy(self):
        return self.task is not None

    def advance(self):
        batch, self.task = Numbers(self.task), None
        return batch

    def split(self):
        return []

    def remaining(self):
        return [self.task]
