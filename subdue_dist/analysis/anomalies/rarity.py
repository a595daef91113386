"""When a deviation is rare, and its score. docs/methods/summaries.md gives the reasons."""

from collections.abc import Iterable
from math import log2, sqrt

_RARE_SHARE = 0.01
_LEAST_TOTAL = 3
_LEAST_SCORE, _BELOW_THE_BEST = 4.0, 2.0


def most_rare(total: float) -> float:
    """How many of `total` places may share a deviation before it is a normal variation."""
    return max(1, sqrt(total) / 2, _RARE_SHARE * total)


def is_rare(count: int, total: int) -> bool:
    return total >= _LEAST_TOTAL and count <= most_rare(total)


def about_as_rare(count: int) -> int:
    """Values up to this count are judged together: if rare values are common, none is odd."""
    return 2 * count + 1


def pooled(count: int, counts: Iterable[int]) -> int:
    return sum(other for other in counts if other <= about_as_rare(count))


def score(count: int, total: int, is_counted: bool) -> float:
    """In bits. A place of new data is not yet among those counted."""
    own = not is_counted
    return log2((total + own) / (count + own))


def least_score(most_instances: int) -> float:
    """One in a handful is worth listing only where no pattern has many instances."""
    return min(_LEAST_SCORE, log2(max(most_instances, 1)) - _BELOW_THE_BEST)


def fewest_instances(most_instances: int) -> float:
    """Against a pattern with fewer, even a single deviation would not reach the least score."""
    return 2 ** least_score(most_instances) - 1
