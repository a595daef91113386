"""The flat buffer in which miners hand over patterns.

Records lie end to end in one int32 array. Each is a header, then the nodes' labels in preorder,
as indices into the forest's label table, then the index of each node's parent, -1 for the root.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel

Records = NDArray[np.int32]
Starts = NDArray[np.int64]

SIZE, SUPPORT, ROOT_SUPPORT, FLAGS = range(4)
HEADER = 4

CLOSED, MAXIMAL = 1, 2
"""Bits of the FLAGS field, which is read only when the query asks for marks."""


def record_at(records: Records, start: int) -> Records:
    return records[start : start + HEADER + 2 * int(records[start + SIZE])]


def shape_of(record: Records, names: Sequence[str]) -> tuple[list[str], list[int]]:
    """Its nodes' labels, by their names in the forest's label table, and their parents."""
    labels, parents = record[HEADER:].reshape(2, -1).tolist()
    return [names[label] for label in labels], parents


def record_starts(records: Records) -> Starts:
    starts = np.empty(len(records) // (HEADER + 2), np.int64)
    return starts[: _find_starts(records, starts)]


@kernel
def _find_starts(records: Records, starts: Starts) -> int:
    count = at = 0
    while at < len(records):
        starts[count] = at
        count += 1
        at += HEADER + 2 * records[at + SIZE]
    return count
