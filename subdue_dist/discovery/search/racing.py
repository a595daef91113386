"""Decides which estimates need more evidence (racing: Maron and Moore, 1994)."""

from collections.abc import Sequence

from subdue_dist.discovery.search.state import Candidate

_STANDARD_ERRORS = 2
_INDIFFERENCE = 0.02
"""Errors below this share of the best gain do not matter."""
_LEAST_ERROR = 0.0002
_UNSEEN = 0.035
"""The share of a value that a sample may miss. The description length depends on the most parallel
edges anywhere, and one instance can raise that."""
_MOST_SPARES = 2


def too_close(
    children: Sequence[Candidate],
    width: int,
    best: Sequence[Candidate],
    break_even: float,
    sharers: float = 1,
) -> Candidate | None:
    """The least certain of those that may be wrongly in or out of the beam, or wrongly the best.

    Where so many `sharers` vote, each with samples of its own, their errors average out.
    """
    ranked = sorted(children, key=lambda each: -each.value)
    leaders = sorted([*best, *ranked], key=lambda each: -each.value)
    if not leaders:
        return None
    top = leaders[0]
    rivals = [each for each in leaders if each.pattern != top.pattern and _may_beat(each, top)]
    doubtful = [top, *rivals] if rivals else []
    for inside in ranked[:width]:
        for outside in ranked[width:]:
            doubtful += [inside, outside] if _may_beat(outside, inside) else []
    tolerance = max(_INDIFFERENCE * (top.value - break_even), _LEAST_ERROR * top.value)
    doubtful = [each for each in doubtful if each.error > tolerance * sharers**0.5]
    return max(doubtful, key=lambda each: each.error, default=None)


def is_clear_gain(value: float, break_even: float) -> bool:
    """Whether it is more than all that a sample may miss."""
    return value * (1 - _UNSEEN) > break_even


def spares(best: Candidate, others: Sequence[Candidate]) -> list[Candidate]:
    """Those of the `others`, which are sorted, that exact values may yet show to be the best."""
    least = best._replace(value=best.value * (1 - _UNSEEN))
    return [each for each in others if _may_beat(each, least)][:_MOST_SPARES]


def _may_beat(one: Candidate, other: Candidate) -> bool:
    return one.value + _STANDARD_ERRORS * (one.error**2 + other.error**2) ** 0.5 > other.value
