"""Looks up many scattered items of a large array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.prefetch import prefetch

_AHEAD = 32
_FEW = 1 << 18


def gathered(values: NDArray[Any], indices: NDArray[np.int32]) -> NDArray[Any]:
    """`values[indices]`, but unchecked, and with the cache misses overlapping."""
    if values.dtype == bool:
        return gathered(values.view(np.uint8), indices).view(bool)
    if indices.size < _FEW or values.ndim > 1 or values.dtype not in (np.int32, np.uint8):
        return values.take(indices, axis=0)
    out = np.empty(indices.shape, values.dtype)
    _gather(np.ascontiguousarray(values), indices.ravel(), out.ravel())
    return out


@kernel
def _gather(values: NDArray[Any], indices: NDArray[np.int32], out: NDArray[Any]) -> None:
    for place, index in enumerate(indices):
        prefetch(values, indices[min(place + _AHEAD, len(indices) - 1)])
        out[place] = values[np.uint64(index)]
