"""What the traversal remembers between calls."""

import numpy as np

from subdue_dist.common.jit.record_arrays import row_type

# The phases of a visit to one pattern. The kernel's caller does the last four.
CHOOSE, PROJECT, COUNT, FINISH, CONFIRM, DISPLACE, LOCATE, GROW = range(8)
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
    passing=np.bool_,  # it only lies on the way to the task
    wanted=np.bool_,  # it is part of the answer
    cutoff=np.int64,  # nothing is wanted below the children of a later precedence than this
    cursor=np.int64,  # the next group of embeddings in this phase
    examples_left=np.int64,  # from that one on
    doubtful=np.bool_,  # some example may or may not hold it
    sampled=np.bool_,  # some example's embeddings are not all stored
    rows=np.int64,  # embeddings counted
    # How full the tables are.
    pending=np.int64,
    extensions=np.int64,
    found=np.int64,
    written=np.int64,
    stamp=np.int64,
    work=np.int64,
)
