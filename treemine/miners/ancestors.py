"""A look-up that both miners use to pass over the nodes that no pattern can take."""

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.record_arrays import Ints


def nearest_above(parent: Ints, is_wanted: NDArray[np.bool_]) -> Ints:
    """Each node's nearest wanted ancestor, or -1. Each pass doubles the distance covered."""
    # The extra last entry is where a root's parent, -1, looks itself up.
    nearest = np.append(np.where(is_wanted, np.arange(len(parent)), parent), -1)
    while not np.array_equal(further := nearest[nearest], nearest):
        nearest = further
    return nearest[parent].astype(np.int32)
