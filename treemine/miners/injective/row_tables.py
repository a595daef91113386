"""The tables that only the search by rows uses, and how it numbers extensions.

In a finished row an extension has a *name*: even for a choice, odd for one that was passed over.
While the rows of a longer pattern are written it has a *key*. The first keys are the labels, for
children of the new node. Then come two for each old name, one for each side of the cut.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inlined
from subdue_dist.common.jit.record_arrays import Row, Table, row_type
from treemine.miners.injective.progress import Index

LARGEST_TREE = 1024

PASSED, AHEAD = 0, 1
"""The sides of the cut."""

# The extensions that are open to one occurrence of an ordered induced pattern.
ROW = row_type(
    root=Index,
    passed_first=Index,  # in `passed`, those that it has passed over
    passed_stop=np.int32,
    first=Index,  # in `cells`, those still ahead
    stop=np.int32,
    root_stop=np.int32,  # where the cells of its root's last row end
)

CELL = row_type(
    key=Index,  # which extension: its key, and later its name
    node=Index,
    row=Index,
    member=Index,  # a column of its own: the cells' indices, sorted by key
)

# What is known of one key while rows are being written.
KEY = row_type(
    count=np.int32,
    support=np.int32,
    tree=np.int32,
    roots=np.int32,
    root=np.int32,
    row=np.int32,  # one more than the latest row that has passed over it
    renamed=np.int32,  # its name, or -1 if it is dropped
    cursor=Index,  # where its next member goes
    stamp=np.int64,
)

WRITER = row_type(
    tree=np.int64,  # of the row being written
    root=np.int64,
    copies=np.int64,
    first_row=np.int64,  # the first that was written for the previous occurrence
    touched=Index,  # how many keys are in use
    key_bound=np.int64,  # more than any key can be
    stamp=np.int64,  # differs for each row that the pruning test reads
)


class RowTables(NamedTuple):
    writer: Row
    n_labels: int
    rows: Table
    cells: Table
    keys: Table
    passed: Table
    touched: Table
    """The keys that are in use."""
    pending: Table
    """A stack of pairs of a row and its node."""


@inlined
def name_of_choice(choice: int) -> int:
    return 2 * choice


@inlined
def name_of_passed(number: int) -> int:
    return 2 * number + 1


@inlined
def inherited_key(n_labels: int, name: int, side: int) -> int:
    return n_labels + 2 * name + side


@inlined
def is_passed(n_labels: int, key: int) -> bool:
    return key >= n_labels and (key - n_labels) & 1 == PASSED


@inlined
def choice_of(n_labels: int, key: int) -> int:
    """Which of the shorter pattern's choices an inherited key comes from."""
    name = (key - n_labels) // 2
    return name // 2
