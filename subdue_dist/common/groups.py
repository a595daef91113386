"""The positions in an array, grouped by the key that each holds."""

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.lists import starts


class Groups:
    """Keys are below `count`. Each group is ascending."""

    def __init__(self, keys: NDArray[np.integer], count: int) -> None:
        self.start = starts(np.bincount(keys, minlength=count))
        # NumPy sorts keys of up to 16 bits in linear time.
        order = np.argsort(keys.astype(np.min_scalar_type(count)), kind="stable")
        self.positions = order.astype(np.int32)

    def __getitem__(self, key: int) -> NDArray[np.int32]:
        return self.positions[self.start[key] : self.start[key + 1]]
