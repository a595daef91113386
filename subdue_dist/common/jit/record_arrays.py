"""Arrays of named fields, which let a kernel take a few tables in place of dozens of arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Table: TypeAlias = NDArray[Any]
Row: TypeAlias = Any
"""One element of a table. A kernel gets it by reference."""
Ints: TypeAlias = NDArray[np.int32]

NONE = -1


def row_type(**fields: DTypeLike) -> np.dtype[Any]:
    """A dtype whose fields are attributes, compiled or not."""
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"outside a kernel, NumPy's own attributes would hide {hidden}")
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def table_of(dtype: np.dtype[Any], **columns: Any) -> Table:
    """A table with the given columns, and zeros in the others."""
    table = np.zeros(len(next(iter(columns.values()))), dtype)
    for name, column in columns.items():
        table[name] = column
    return table


def one_row(dtype: np.dtype[Any], **fields: Any) -> Row:
    """A row on its own, for the counters and settings of a kernel. Other fields are zero."""
    row = np.zeros(1, dtype)[0]
    for name, value in fields.items():
        row[name] = value
    return row
