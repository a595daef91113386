"""What the traversal remembers between calls."""

import numpy as np

from subdue_dist.common.jit.record_arrays import row_type

# The phases of a visit to one pattern. The kernel's caller does the last four.
CHOOSE, EXTEND, FINISH, CONFIRM, DISPLACE, LOCATE, GROW = range(7)
FREQUENT, CLOSED, MAXIMAL = range(3)

STATE = row_type(
    # The question.
    min_support=np.int64,
    keep=np.int64,
    min_vertices=np.int64,
    max_vertices=np.int64,
    max_edges=np.int64,
    locate=np.bool_,
    # The pattern in hand.
    phase=np.int64,
    depth=np.int64,  # edges
    vertices=np.int64,
    support=np.int64,
    leg=np.int64,  # of its parent, that it was made by
    confirmed=np.int64,  # how many of its parent's unlisted examples hold it
    weight=np.int64,  # of all its embeddings
    # Its last two steps add like leaves to one vertex. Neither grows in a minimum code, so one
    # order of their images will do.
    repeats=np.bool_,
    passing=np.bool_,  # it only lies on the way to the task
    wanted=np.bool_,  # it is part of the answer
    cutoff=np.int64,  # nothing is wanted below the children of a later precedence than this
    # How full the tables are.
    pending=np.int64,
    found=np.int64,
    written=np.int64,
    limit=np.int64,  # that this level's entries must stay below
    scanned=np.int64,  # entries that wait, from the limit on, to be sorted into their legs
    stamp=np.int64,
    work=np.int64,
)
