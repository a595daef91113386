"""The tables that only the search by occurrence lists uses, and two look-ups in such a list."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import Row, Table, row_type

# What is known of one label while free nodes are being counted.
LABEL_COUNT = row_type(
    count=np.int32,
    support=np.int32,
    group=np.int32,  # the latest that it was counted for
    hosts=np.int32,
    host=np.int32,  # likewise
    cursor=np.int32,  # where its next occurrence goes; 0 if the label is not chosen
    side=np.int64,  # while pruning: the stamp if it was met below a branch, its negative if beside
)

# One unordered child of a pattern node, while the children are placed under one occurrence.
SLOT = row_type(
    child=np.int32,
    occurrence=np.int32,  # the parent's occurrence in which this child is the last
    first=np.int32,
    stop=np.int32,
    twin=np.bool_,  # whether it equals the slot before it
    inside=np.int8,  # whether it must lie within a given subtree
    sides=np.int8,  # whether it can lie outside a new node, and below it
    run=np.int32,  # the first slot of those that it is interchangeable with
    pick=np.int32,
    conflicts=np.int64,  # a bit for each earlier slot that has stood in its way
    usual=np.int32,  # its pick when no node is reserved
)

# The place right of one ordered child, while the new nodes that may start there are counted.
GAP = row_type(
    occurrence=np.int32,  # the parent's occurrence in which that child is the last
    limit=np.int32,  # the latest end that leaves room for the children to its right
)


class ListTables(NamedTuple):
    slots: Table | None
    """None if patterns are ordered. Where an argument is tested for that, Numba compiles only the
    branch that is taken, so a first run does not wait for the code of the other order."""
    gaps: Table
    label_counts: Table
    weights: Table
    """What each group adds to a support."""
    free: Table
    """A pool of the nodes that a further child may take."""
    touched: Table
    """The labels whose counts are in use."""
    pending: Table
    """A stack of the occurrences whose extensions are still to count."""
    root_heap: Table
    """The roots at which extensions are still to count."""
    not_maximal: Table
    """The cache of `subpatterns.py`."""


@inner
def seek(occurrences: Table, first: int, stop: int, node: int) -> int:
    """The first occurrence of a range that is at the node or after it."""
    while first < stop:
        middle = (first + stop) >> 1
        if occurrences[middle].node < node:
            first = middle + 1
        else:
            stop = middle
    return first


@inner
def frontier(occurrences: Table, occurrence: Row) -> int:
    """The first node to the right of the children, when they are placed as far left as can be."""
    if occurrence.before:
        return occurrences[occurrences[occurrence.first].lowest].end
    return occurrence.node + 1
