"""Arrays as rows of Python values, for whatever writes them out."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

_ROWS_AT_ONCE = 1 << 16


def rows(*columns: NDArray[Any]) -> Iterator[tuple[Any, ...]]:
    """The columns side by side as Python values, of which only a few exist at a time."""
    for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
        parts = (column[start : start + _ROWS_AT_ONCE].tolist() for column in columns)
        yield from zip(*parts, strict=True)
