"""The flat buffer in which miners hand over patterns.

Records lie end to end in one int32 array. Each is a header, then the nodes' labels in preorder,
as indices into the forest's label table, then the index of each node's parent, -1 for the root.
"""

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.int32]

SIZE, SUPPORT, ROOT_SUPPORT, FLAGS = range(4)
HEADER = 4

CLOSED, MAXIMAL = 1, 2
"""Bits of the FLAGS field, which is read only when the query asks for marks."""
