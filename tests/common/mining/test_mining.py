"""The driver of a listing, with an engine and a score of the test's own."""

from collections import Counter

import pytest

from subdue_dist.common.mining.collectors import TopList
from subdue_dist.common.mining.driver import Listing
from subdue_dist.common.mining.thresholds import choose_by_halving
from subdue_dist.common.mpi.job import Execution, Job
from tests.common.mining.toy_engine import Counting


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
        ({8: 1, 4: 100}, 4, "16 was halved until"),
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
    choice = choose_by_halving(job, 16, 2, {8: 1}.get)
    assert choice[:2] == (8, "the run was stopped while choosing")
