"""The records in which a search keeps its state."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, inner

Record = Any
Table = NDArray[Any]

Index = np.uint32
"""For fields on the hottest paths: Numba tests every signed index for being negative."""

wide: Any = np.int64
"""Makes an argument 64 bits: a narrower or literal one compiles another copy of the function."""

NOWHERE = wide(-1)


def _record(**fields: type) -> np.dtype[Any]:
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


NODE = _record(
    label=np.int32,
    end=np.int32,  # the first node after its subtree
    parent=np.int32,
    tree=np.int32,  # the root of its tree
    copies=np.int32,  # how often the input has that tree
    form=np.int32,  # the same for equal subtrees
)

# A data node that can play one node of the pattern.
SPOT = _record(
    node=np.int32,
    end=np.int32,
    group=np.int32,  # what counts once towards the threshold: its tree, or its outermost root
    host=np.int32,  # the outermost spot of the pattern's parent under which it was found
    before=np.int32,  # the same node without its last child; 0 if it has no child
    child=np.int32,  # that child in the pattern, or else the pattern node itself
    first=np.int32,  # the range of that child's spots below this one
    stop=np.int32,
    lowest=np.int32,  # the first spot from here on with none of its list below it
    free_first=np.int32,  # in `lists`, the nodes below it that a further child may take
    free_stop=np.int32,
)

# The extensions that are open to one occurrence of an ordered induced pattern.
ROW = _record(
    root=Index,
    left_first=Index,  # in `lists`, those that it has passed over
    left_stop=np.int32,
    first=Index,  # in `cells`, those still ahead
    stop=np.int32,
    root_stop=np.int32,  # where the cells of its root's last row end
)

CELL = _record(
    key=Index,  # which extension
    node=Index,
    row=Index,
    member=Index,  # a column of its own: the cells' indices, sorted by key
)

# What is known of one key while rows are being written.
KEY = _record(
    count=np.int32,
    support=np.int32,
    tree=np.int32,
    roots=np.int32,
    root=np.int32,
    row=np.int32,
    renamed=np.int32,
    cursor=Index,
    stamp=np.int64,
)

# A node that can come next in the pattern, with the range of its spots or cells.
CHOICE = _record(label=np.int32, parent=np.int32, first=np.int32, stop=np.int32, host_stop=np.int32)

# One position of the pattern's preorder: the choices for it, and the node now chosen.
STEP = _record(
    begin=np.int32,  # its choices lie from begin to end; those from next to until are still to try
    next=np.int32,
    until=np.int32,
    end=np.int32,
    spot_top=np.int32,  # how much of each pool its choices and all earlier ones use
    list_top=np.int32,
    row_top=np.int32,
    cell_top=np.int32,
    barren=np.int64,  # a bit for each depth at which no child can be added
    label=np.int32,
    depth=np.int32,
    parent=np.int32,
    sibling=np.int32,  # the one to its left, or -1
    twin=np.bool_,  # whether its subtree equals that sibling's
    model=np.int32,  # the node that the next may not sort before, or -1
    host_stop=np.int32,  # where the list ends that holds its spots' hosts
    first=np.int32,  # its spots, while it is on the rightmost path
    stop=np.int32,
)

# What is known of one label while nodes are being counted.
TALLY = _record(
    count=np.int32,
    support=np.int32,
    group=np.int32,
    hosts=np.int32,
    host=np.int32,
    cursor=np.int32,
    extension=np.int32,  # the first of those that add this label
    side=np.int64,
)

# A way to add one node to the pattern.
EXTENSION = _record(
    label=np.int32,
    position=np.int32,
    adopted=np.int64,  # a code for the children that it takes over
    next=np.int32,
    support=np.int32,
    tree=np.int32,
    roots=np.int32,
    root=np.int32,
)

# One child of a pattern node, while the children are being placed under one spot.
SLOT = _record(
    child=np.int32,
    spot=np.int32,  # the parent's spot in which this child is the last
    first=np.int32,
    stop=np.int32,
    limit=np.int32,  # the latest end that leaves room for the children to its right
    twin=np.bool_,
    inside=np.int8,
    sides=np.int8,
    run=np.int32,  # the first slot of those that it is interchangeable with
    pick=np.int32,
    blame=np.int64,  # a bit for each earlier slot that has stood in its way
    usual=np.int32,  # its pick when no node is reserved
)

STATE = _record(
    embedded=np.bool_,
    ordered=np.bool_,
    keep=np.int8,  # the mark that a pattern needs, if any
    mark=np.bool_,
    min_support=np.int64,
    min_root_support=np.int64,
    min_size=np.int64,
    max_size=np.int64,
    work=np.int64,
    position=np.int64,  # the step at which the search stands; -1 when it is done
    written=np.int64,
    deadline=np.int64,  # in work
    halted=np.bool_,  # out of room or past the deadline: the visit must be made again
    stamp=np.int64,
    spot_top=np.int64,
    choice_top=np.int64,
    list_top=Index,
    row_top=Index,
    cell_top=Index,
    touched=Index,
    first_row=np.int64,  # the first that was written for the previous occurrence
    key_bound=np.int64,  # more than any key can be
    # The pattern being visited.
    support=np.int64,
    root_support=np.int64,
    absorbed=np.bool_,  # known not to be closed
    extended=np.bool_,  # known not to be maximal
    whole=np.int64,  # the data node whose subtree is reported in its place, or -1
    # The count of its extensions.
    extension_top=np.int64,
    admitting=np.bool_,
    tidy_at=np.int64,
    support_left=np.int64,
    tree=np.int64,
    root=np.int64,
    copies=np.int64,
    best_support=np.int64,
    best_roots=np.int64,
    need_support=np.int64,
    need_roots=np.int64,
    found=np.bool_,
    patience=np.int64,  # the work at which looking for a reason to prune is given up
)


class Space(NamedTuple):
    state: Record
    nodes: Table
    steps: Table
    slots: Table
    tallies: Table
    weights: Table
    """What each group adds to a support."""
    stamps: Table
    """By node, to visit each once."""
    out: Table
    # The pools, which are all of one length and grow together.
    spots: Table
    choices: Table
    lists: Table
    rows: Table
    cells: Table
    keys: Table
    touched: Table
    """The tallies or keys that are in use."""
    extensions: Table
    pending: Table
    """A stack of spots or rows."""


Kernel = Callable[[Space, int, int], None]
"""Searches on until the work or the output has reached a limit."""


@inlined
def can_go_on(state: Record, pool: Table, top: int) -> bool:
    """Halt the visit if it is past its deadline or the pool is too short."""
    if top >= len(pool) or state.work > state.deadline:
        state.halted = True
    return not state.halted


@inner
def seek(spots: Table, first: int, stop: int, node: int) -> int:
    """The first spot of a range that is at the node or after it."""
    while first < stop:
        middle = (first + stop) >> 1
        if spots[middle].node < node:
            first = middle + 1
        else:
            stop = middle
    return first


@inner
def frontier(spots: Table, spot: Record) -> int:
    """The first node that is to the right of the spot's children, placed as far left as can be."""
    return spots[spots[spot.first].lowest].end if spot.before else spot.node + 1
