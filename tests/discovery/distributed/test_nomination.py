"""Which spare finalists a large graph's parts keep."""

import pytest

from subdue_dist import Pattern
from subdue_dist.discovery.distributed.nomination import _by_votes, _fewer
from subdue_dist.discovery.search.state import Candidate

BEST, SECOND, THIRD = (Pattern((label,), ()) for label in "abc")


def finalists(best_lists):
    return _fewer(_by_votes(best_lists), best_lists, kept=1)


@pytest.mark.parametrize(("parts", "expected"), [(2, [BEST, SECOND]), (32, [BEST])])
def test_the_errors_of_many_parts_average_out(parts, expected):
    estimates = [Candidate(BEST, 2.0, error=0.1), Candidate(SECOND, 1.8, error=0.1)]
    assert finalists([estimates] * parts) == expected


def test_parts_that_differ_on_the_best_keep_every_spare():
    one = [Candidate(BEST, 3.0), Candidate(SECOND, 1.1), Candidate(THIRD, 1.0)]
    other = [Candidate(SECOND, 3.0), Candidate(BEST, 1.1)]
    assert finalists([one, other]) == [BEST, SECOND, THIRD]
