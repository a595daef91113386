"""A cache of patterns that are not maximal, because one with a node more was found frequent.

A depth-first search meets most patterns after one of their frequent extensions, so a look-up here
saves most counts of extensions. A miss proves nothing: the extension may come later, belong to
another rank, or have been overwritten. An entry is a whole pattern, so a hit is exact.
"""

import numpy as np

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.progress import wide
from treemine.model.query import Query

ENTRIES = 1 << 16
LEAST_THRESHOLD = 32
"""Below it, a pattern has so few occurrences that a count costs no more than the cache."""

_LARGEST = 16


def new_cache(query: Query) -> Table:
    """A row for each entry, after one for the pattern in hand. It is empty if it is of no use."""
    is_useful = (query.keep == "maximal" or query.mark) and (
        max(query.min_support, query.min_root_support) >= LEAST_THRESHOLD
    )
    return np.zeros((1 + ENTRIES if is_useful else 0, _LARGEST), np.int64)


@inlined
def is_cached(progress: Row, steps: Table, cache: Table) -> bool:
    size = progress.position + 1
    if not len(cache) or size >= _LARGEST:
        return False
    entry, differs = _encode(steps, size, size, cache), False
    for index in range(_LARGEST):
        differs |= cache[entry, index] != cache[0, index]
    return not differs


@inlined
def cache_subpatterns(query: Row, progress: Row, steps: Table, cache: Table) -> None:
    """Enter what is left of a frequent pattern without any one node but its first or last."""
    size = progress.position + 1
    if not len(cache) or size > _LARGEST:
        return
    for node in range(1, size - 1):
        if query.embedded or steps[node + 1].parent != node:
            entry = _encode(steps, size, wide(node), cache)
            for index in range(_LARGEST):
                cache[entry, index] = cache[0, index]
            progress.work += size


@inner
def _encode(steps: Table, size: int, removed: int, cache: Table) -> int:
    """Write the labels and depths of all nodes but one in row 0, and return their entry."""
    key, is_below = wide(0), False
    for index in range(_LARGEST):
        node, token = index + (index >= removed), 0
        if node < size:
            step = steps[node]
            is_below = (is_below or index == removed) and step.depth > steps[removed].depth
            token = (wide(step.label) + 1) * _LARGEST + step.depth - is_below
            key = (key * 1_000_003 + token) & 0x7FFF_FFFF
        cache[0, index] = token
    return 1 + (key * 0x9E37_79B1 >> 16) % (len(cache) - 1)
