"""Checks of the options that the miners of graphs and of trees have in common."""

import math
import re
from fractions import Fraction
from numbers import Integral

from subdue_dist.common.errors import UsageError

Threshold = int | str
"""A count, or a percentage such as "10%"."""

_LARGEST_COUNT = 2**31 - 1
_COUNT = re.compile(r"[0-9]{1,30}")
_PERCENTAGE = re.compile(r"([0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30}) ?%")


def threshold_count(name: str, threshold: Threshold | None, total: int) -> int:
    """A percentage of `total` is rounded up. No threshold is 0."""
    if threshold is None:
        return 0
    text = str(threshold).strip()
    if _COUNT.fullmatch(text) and int(text) > 0:
        return min(int(text), _LARGEST_COUNT)
    if (percentage := _PERCENTAGE.fullmatch(text)) and 0 < Fraction(percentage[1]) <= 100:
        return math.ceil(Fraction(percentage[1]) * total / 100)
    is_fraction = re.fullmatch(r"0?\.[0-9]*[1-9][0-9]*", text)
    hint = f"; for that share, write {float(text) * 100:.10g}%" if is_fraction else ""
    raise UsageError(
        f"{name} takes a count from 1, such as 10, or a percentage up to 100%, such as 10%, "
        f"not {text}{hint}"
    )


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_whole(name: str, value: int, least: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or value < least:
        raise UsageError(f"{name} must be a whole number, {least} or more, not {value!r}")
