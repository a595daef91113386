"""The driver of a listing, with an engine and a score of the test's own."""

from collections import Counter

import numpy as np
import pytest

from subdue_dist.common.mining.collectors import TopList
from subdue_dist.common.mining.driver import Listing
from subdue_dist.common.mining.protocol import PAST_THE_END
from subdue_dist.common.mining.thresholds import choose_by_halving
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Execution, Job


class Numbers:
    """A batch whose patterns are numbers."""

    def __init__(self, numbers):
        self.numbers, self.edges, self.support = numbers, numbers % 7, numbers % 5

    def record(self, index):
        return int(self.numbers[index])

    def tie_key(self, index):
        return self.numbers[[index]]

    def tie_column(self, indices, place):
        return self.numbers[indices] if place == 0 else np.full(len(indices), PAST_THE_END)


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


@pytest.mark.parametrize("length", [1, 30, 2000])
def test_an_engine_and_a_score_plug_in(length):
    top = TopList(length, score=lambda batch: -batch.support / (1 + batch.edges))
    listing = Listing(Job(Execution()), Counting(), top)
    numbers = range(-500, 500)
    assert sorted(map(int, b"".join(listing.output()).split())) == list(numbers)
    assert listing.sizes.by_edges() == Counter(number % 7 for number in numbers)
    assert top.records() == sorted(numbers, key=lambda n: (n % 5 / (1 + n % 7), n))[:length]


@pytest.mark.parametrize(
    ("counts", "threshold", "reason"),
    [
        ({8: 1, 4: 100}, 4, "the first, halving from 16"),
        ({8: 1, 4: 2, 2: 3}, 2, "the lowest"),
        ({8: 1, 4: 2}, 4, "2 takes more work"),
    ],
)
def test_a_threshold_is_halved_until_there_are_enough(counts, threshold, reason):
    choice = choose_by_halving(Job(Execution()), 16, 2, counts.get)
    assert choice.threshold == threshold and choice.reason.startswith(reason)


def test_a_stop_is_not_blamed_on_the_budget():
    job = Job(Execution())
    assert choose_by_halving(job, 16, 2, {}.get) is None
    job.stopped = "time limit"
    assert choose_by_halving(job, 16, 2, {8: 1}.get) == (8, "the run was stopped while choosing")
