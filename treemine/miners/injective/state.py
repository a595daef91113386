"""The state that both searches share: the query, the data and the pattern being visited.

A pool is a table that is used as a stack, and doubled when a visit finds it too short.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.record_arrays import Row, Table, row_type
from treemine.miners.injective.extension_counts import ExtensionCounter
from treemine.miners.injective.progress import Index

QUERY = row_type(
    embedded=np.bool_,
    ordered=np.bool_,
    keep=np.int8,  # the mark that a pattern needs, if any
    mark=np.bool_,
    min_support=np.int64,
    min_root_support=np.int64,
    min_size=np.int64,
    max_size=np.int64,
)

# How much of each pool is in use. `list` is for the free nodes, or for what rows have passed over.
TOPS = row_type(occurrence=np.int64, choice=np.int64, list=Index, row=Index, cell=Index)

# What is known of the pattern being visited.
PATTERN = row_type(
    support=np.int64,
    root_support=np.int64,
    not_closed=np.bool_,
    not_maximal=np.bool_,
    whole=np.int64,  # the data node whose subtree is reported in its place, or -1
)

NODE = row_type(
    label=np.int32,
    end=np.int32,  # the first node after its subtree
    parent=np.int32,
    tree=np.int32,  # the root of its tree
    copies=np.int32,  # how often the input has that tree
    form=np.int32,  # the same for equal subtrees
)

# A data node to which one pattern node can map. The search by rows fills in `node` alone.
OCCURRENCE = row_type(
    node=np.int32,
    end=np.int32,
    group=np.int32,  # what counts once towards the threshold: its tree, or its outermost root
    host=np.int32,  # the outermost occurrence of the pattern's parent under which it was found
    before=np.int32,  # the same node's occurrence without its last child; 0 if it has no child
    child=np.int32,  # that child in the pattern, or else the pattern node itself
    first=np.int32,  # the range of that child's occurrences below this one
    stop=np.int32,
    lowest=np.int32,  # the first occurrence from here on with none of its list below it
    free_first=np.int32,  # the range of its free nodes
    free_stop=np.int32,
)

# A node that can come next in the pattern, with the range of its occurrences or cells.
CHOICE = row_type(
    label=np.int32, parent=np.int32, first=np.int32, stop=np.int32, host_stop=np.int32
)

# One position of the pattern's preorder: the choices for it, and the node now chosen.
STEP = row_type(
    begin=np.int32,  # its choices lie from begin to end; those from next to until are still to try
    next=np.int32,
    until=np.int32,
    end=np.int32,
    occurrence_top=np.int32,  # how much of each pool its choices and all earlier ones use
    list_top=np.int32,
    row_top=np.int32,
    cell_top=np.int32,
    not_extendable=np.int64,  # a bit for each depth at which no child can be added
    label=np.int32,
    depth=np.int32,
    parent=np.int32,
    sibling=np.int32,  # the one to its left, or -1
    twin=np.bool_,  # whether its subtree equals that sibling's
    bound=np.int32,  # the node that the next may not sort before, or -1
    host_stop=np.int32,  # where the list ends that holds its occurrences' hosts
    first=np.int32,  # its occurrences, while it is on the rightmost path
    stop=np.int32,
)


class Traversal(NamedTuple):
    """A depth-first search over patterns. A helper that needs only a few parts takes those."""

    query: Row
    progress: Row
    tops: Row
    pattern: Row
    nodes: Table
    steps: Table
    choices: Table
    occurrences: Table
    """Numbered from 1, so that 0 can stand for none."""
    counter: ExtensionCounter
    out: Table
