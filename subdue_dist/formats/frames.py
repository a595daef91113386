"""Parquet files and pandas DataFrames as CSV text, so that one reader serves for all tables."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from subdue_dist.common.errors import InputError
from subdue_dist.common.extras import require
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.quotes import quoted

PARQUET = b"PAR1\x15"
_BATCH_ROWS = 1 << 16


def frame_text(frame: Any) -> io.RawIOBase:
    """An index that has a name is a column."""
    require("pyarrow", "tables", "reading a DataFrame needs pyarrow")
    import pyarrow

    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    columns = []
    for _, column in frame.items():
        try:
            columns.append(pyarrow.array(column, from_pandas=True))
        except (pyarrow.ArrowException, OverflowError):  # values of several types
            columns.append(pyarrow.array(column.map(str, "ignore"), from_pandas=True))
    table = pyarrow.table(columns, names=list(map(str, frame.columns)))
    return _Chunks(_csv(table.schema.names, table.to_batches(_BATCH_ROWS)))


def parquet_text(data: bytes, path: PathName) -> io.RawIOBase:
    require("pyarrow", "tables", "reading Parquet needs pyarrow")
    return _Chunks(_parquet_csv(data, path))


def _parquet_csv(data: bytes, path: PathName) -> Iterator[bytes]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        yield from _csv(names, file.iter_batches(_BATCH_ROWS, columns=names, use_threads=False))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"the Parquet file cannot be read: {cause!a}", path) from None


def _csv(names: list[str], batches: Iterable[Any]) -> Iterator[bytes]:
    import pyarrow.csv

    yield (",".join(map(quoted, names)) + "\n").encode()
    for batch in batches:
        text = io.BytesIO()
        table = pyarrow.table(list(map(_writable, batch.columns)), names=names)
        pyarrow.csv.write_csv(table, text, pyarrow.csv.WriteOptions(include_header=False))
        yield text.getvalue()


def _writable(column: Any) -> Any:
    import pyarrow.compute

    types = pyarrow.types
    if types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if types.is_integer(column.type):
        return column
    if types.is_boolean(column.type):
        return pyarrow.compute.if_else(column, "True", "False")  # as pandas writes them
    try:
        # A gap makes pandas hold whole numbers as floats, whose text may have an exponent.
        return column.cast("int64" if types.is_floating(column.type) else "large_string")
    except pyarrow.ArrowException:
        if types.is_floating(column.type):
            return column.cast("float64") if types.is_float16(column.type) else column
        values = (None if value is None else str(value) for value in column.to_pylist())
        return pyarrow.array(values, "large_string")


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """Fills the buffer, since a peek at the first bytes reads only once."""
        size = 0
        while size < len(buffer):
            if not self._rest:
                if (chunk := next(self._chunks, None)) is None:
                    break
                self._rest = memoryview(chunk)
            count = min(len(buffer) - size, len(self._rest))
            buffer[size : size + count], self._rest = self._rest[:count], self._rest[count:]
            size += count
        return size
