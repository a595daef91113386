"""A list of numbers for each key, all in one array."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.lists import starts
from treemine.miners.homomorphic.layout import Longs


class Lists(NamedTuple):
    start: Longs
    items: Longs


def lists_by_key(keys: Longs, items: Longs, n_keys: int) -> Lists:
    """The items of each key, in their given order."""
    start = starts(np.bincount(keys, minlength=n_keys))
    return Lists(start, items[np.argsort(keys, kind="stable")])


@inner
def list_span(lists: Lists, key: int) -> slice:
    """Where a key's list lies in `items`."""
    return slice(lists.start[key], lists.start[key + 1])
