import math
import random

import numpy as np
import pytest

from subdue_dist.common.contrast.statistics import Fisher, odds_ratio
from tests.contrast.definitions import fisher, least_p


@pytest.mark.parametrize(("size", "total"), [(1, 2), (5, 10), (3, 17), (12, 15), (40, 100)])
def test_p_values_are_those_of_scipy(size, total):
    rng, test = random.Random(size), Fisher(total)
    supports = [rng.randint(0, total) for _ in range(40)]
    insides = [rng.randint(max(0, held + size - total), min(held, size)) for held in supports]
    found = test.log_p(np.array(insides), np.array(supports), size, total)
    expected = [fisher(*pair, size, total) for pair in zip(insides, supports, strict=True)]
    assert np.exp(found) == pytest.approx(expected, rel=1e-9)
    least = test.least_log_p(np.array(supports[:8]), size, total)
    assert np.exp(least) == pytest.approx([least_p(held, size, total) for held in supports[:8]])


def test_a_p_value_too_small_for_a_float_keeps_its_logarithm():
    [log_p] = Fisher(4000).log_p(np.array([2000]), np.array([2000]), 2000, 4000)
    assert log_p == pytest.approx(math.log(2) - math.log(math.comb(4000, 2000)))


def test_the_odds_ratio_is_finite():
    assert odds_ratio(6, 8, 10, 20) == 6 * 8 / (4 * 2)
    assert odds_ratio(6, 6, 10, 20) == 6.5 * 10.5 / (4.5 * 0.5)
