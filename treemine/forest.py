"""The forest as immutable arrays, with its label table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Forest:
    """Rooted, labelled, ordered trees. Nodes are numbered in preorder, tree after tree."""

    labels: tuple[str, ...]
    """Every label in use, once, sorted."""
    label: NDArray[np.int32]
    parent: NDArray[np.int32]
    """-1 for a root."""
