"""Many lists joined in one array, each known by where it starts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined


def starts(lengths: NDArray[Any] | list[int]) -> NDArray[np.int64]:
    """Where each list begins, and last their total length."""
    return np.append(0, np.cumsum(lengths, dtype=np.int64))


@inlined
def first_at_least(start: NDArray[Any], items: NDArray[Any], which: int, wanted: int) -> int:
    """The slot of the first item of a sorted list that is at least `wanted`, or the list's end."""
    low, high = start[which], start[which + 1]
    while low < high:
        middle = (low + high) >> 1
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
