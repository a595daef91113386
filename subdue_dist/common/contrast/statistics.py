"""Fisher's exact test of one class against the rest, and Tarone's correction for many tests.

Tarone (1990): a test that cannot reach the level, whatever the classes of the pattern's examples,
can give no false result, and need not be counted. Terada et al. (2013) applied that to patterns,
where it gives a threshold of support. All p-values are natural logarithms, as many would underflow.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

TIE = 1e-7
"""Logarithms that differ by less than this are equal but for rounding."""
_HIGHEST_THRESHOLD = 1024
"""By this support the least p-value is below 1e-300, or has begun to rise again."""


class Fisher:
    """Two-sided tests among up to `examples` examples.

    `inside` of the class's `size` examples hold the pattern, and `support` of all `total` do.
    """

    def __init__(self, examples: int) -> None:
        self._log_factorial = gammaln(np.arange(1, examples + 2))

    def log_chance(self, inside: ArrayLike, support: ArrayLike, size: int, total: int) -> Floats:
        """The chance of this very table: a lower bound of its p-value, and far cheaper."""
        ways = self._log_choices(size, inside)
        ways = ways + self._log_choices(total - size, np.subtract(support, inside))
        return ways - self._log_choices(total, support)

    def log_p(self, inside: Counts, support: Counts, size: int, total: int) -> Floats:
        """The chance of any table that is no likelier than this one."""
        log_p = np.empty(len(inside))
        order = np.argsort(support, kind="stable")
        supports, starts = np.unique(support[order], return_index=True)
        for held, alike in zip(supports.tolist(), np.split(order, starts[1:]), strict=False):
            least = max(0, held + size - total)
            chances = self.log_chance(np.arange(least, min(held, size) + 1), held, size, total)
            rising = np.sort(chances)
            last = rising.searchsorted(chances[inside[alike] - least] + TIE) - 1
            log_p[alike] = np.logaddexp.accumulate(rising[: last.max() + 1])[last]
        return np.minimum(log_p, 0)

    def least_log_p(self, support: Counts, size: int, total: int) -> Floats:
        """The least p-value that a pattern with this support could have."""
        fewest, most = np.maximum(0, support + size - total), np.minimum(support, size)
        low, high = (self.log_chance(end, support, size, total) for end in (fewest, most))
        is_tie = (np.abs(low - high) < TIE) & (fewest < most)
        return np.minimum(low, high) + math.log(2) * is_tie

    def _log_choices(self, among: ArrayLike, chosen: ArrayLike) -> Floats:
        logs = self._log_factorial
        return logs.take(among) - logs.take(chosen) - logs.take(np.subtract(among, chosen))


class Tarone:
    """The correction for one test of each pattern in each class of the given `sizes`."""

    def __init__(self, sizes: Sequence[int], total: int, alpha: float) -> None:
        self.fisher = Fisher(total)
        self._sizes, self._total, self._alpha = sizes, total, alpha
        supports = np.arange(1, min(total, _HIGHEST_THRESHOLD) + 1)
        self._least_by_support = self._least(supports).min(axis=0)

    def level(self, factor: int) -> float:
        """A test is significant if its `log_p` is at most this."""
        return math.log(self._alpha) - math.log(factor) + TIE

    def threshold(self, factor: int) -> int:
        """The least support that can reach the level; more than all examples if none can."""
        testable = np.flatnonzero(self._least_by_support <= self.level(factor))
        return int(testable[0]) + 1 if len(testable) else self._total + 1

    def factor(self, supports: Mapping[int, int], least: int = 1) -> int:
        """The least K from `least` on for which at most K tests can reach alpha / K.

        `supports` has the number of patterns with each support, from `threshold(least)` on.
        """
        least_p = self._least(np.fromiter(supports, np.int64, len(supports)))
        patterns = np.fromiter(supports.values(), np.int64, len(supports))
        low, high = least, max(least, int(patterns.sum()) * len(self._sizes))
        while low < high:
            middle = (low + high) // 2
            if ((least_p <= self.level(middle)) * patterns).sum() <= middle:
                high = middle
            else:
                low = middle + 1
        return low

    def _least(self, supports: Counts) -> Floats:
        return np.array([self.fisher.least_log_p(supports, n, self._total) for n in self._sizes])


def odds_ratio(inside: int, support: int, size: int, total: int) -> float:
    """Of holding the pattern, in the class and out of it.

    A table with an empty cell gets a half added to each (Haldane and Anscombe), to stay finite.
    """
    cells = [inside, size - inside, support - inside, total - size - support + inside]
    holding, others, outside_holding, outside_others = (n + 0.5 * (0 in cells) for n in cells)
    return holding * outside_others / (others * outside_holding)
