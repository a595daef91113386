"""The records in which a search keeps its state.

A pattern grows in preorder, one node a step. For each node on its rightmost path there is a list
of *spots*: the data nodes that can play it, each of them once. A spot points to the spots of its
last child and to its own earlier self, from before that child was added. So the lists pack all
embeddings, however many, into a space that is linear in the data for each pattern node.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.runtime.compile import inner

Record = Any
Table = NDArray[Any]

FREQUENT, CLOSED_ONLY, MAXIMAL_ONLY = range(3)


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
)

# A node that can come next in the pattern, with the range of its spots.
CHOICE = _record(label=np.int32, parent=np.int32, first=np.int32, stop=np.int32, host_stop=np.int32)

# One position of the pattern's preorder: the choices for it, and the node now chosen.
STEP = _record(
    begin=np.int32,  # its choices lie from begin to end; those from next to until are still to try
    next=np.int32,
    until=np.int32,
    end=np.int32,
    spot_top=np.int32,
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
    run=np.int32,  # the first slot of those that it is interchangeable with
    pick=np.int32,
    blame=np.int64,  # a bit for each earlier slot that has stood in its way
    usual=np.int32,  # its pick when no node is reserved
)

SIGHTING = _record(node=np.int32, host=np.int32)

STATE = _record(
    embedded=np.bool_,
    ordered=np.bool_,
    keep=np.int8,
    mark=np.bool_,
    min_support=np.int64,
    min_root_support=np.int64,
    min_size=np.int64,
    max_size=np.int64,
    work=np.int64,
    position=np.int64,  # the step at which the search stands; -1 when it is done
    written=np.int64,
    overflow=np.bool_,  # a pool is full: the pattern must be visited again once it has grown
    stamp=np.int64,
    spot_top=np.int64,
    choice_top=np.int64,
    # The pattern being visited.
    support=np.int64,
    root_support=np.int64,
    best_choice=np.int64,  # the highest support among the choices for its next node
    # The count of its extensions.
    extension_top=np.int64,
    admitting=np.bool_,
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
    sightings: Table
    touched: Table
    """The labels whose tallies are in use."""
    weights: Table
    """What each group adds to a support."""
    stamps: Table
    """By node, to visit each once."""
    spots: Table
    choices: Table
    extensions: Table
    pending: Table
    """A stack of spots."""
    out: Table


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
