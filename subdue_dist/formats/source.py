"""An open input file, as blocks of whole lines or as one document."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName, open_binary, read_at_most
from subdue_dist.formats.frames import PARQUET, frame_text, parquet_text
from subdue_dist.formats.options import HeldFrame

MAX_LINE = 1 << 20
"""Characters in a line of a .g, gSpan or CSV file."""
MAX_LINES = 2**31 - 1
MAX_DOCUMENT = 1 << 30
"""Bytes in a file that is parsed as a whole."""
BLOCK_SIZE = 1 << 18
_HEAD_SIZE = 1 << 16


class Block(NamedTuple):
    data: bytes
    """Valid UTF-8. Every line ends in LF."""
    lines: range

    @property
    def text(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.data, np.uint8)

    def line(self, number: int) -> str:
        return self.data.split(b"\n")[number - self.lines.start].decode()


@dataclass(frozen=True)
class Source:
    path: PathName
    text: io.TextIOWrapper
    head: bytes
    """The first bytes, which `text` has yet to give."""
    is_table: bool = False
    """Whether the text is the CSV, with a header, that was made of Parquet or of a DataFrame."""

    def error(self, cause: str, line: Any = None) -> InputError:
        return InputError(cause, self.path, None if line is None else int(line))

    def blocks(self) -> Iterator[Block]:
        line = 1
        while characters := self.text.read(BLOCK_SIZE):
            characters += self.text.readline(MAX_LINE)
            last_line = characters.rfind("\n", 0, -1) + 1
            if len(characters) - last_line > MAX_LINE:
                line += characters.count("\n", 0, last_line)
                raise self.error(f"the line is longer than {MAX_LINE:,} characters", line)
            # Files joined by `cat` keep the byte-order marks that each began with.
            characters = characters.removeprefix("\ufeff").replace("\n\ufeff", "\n")
            data = self._encoded(characters.removesuffix("\n") + "\n", line)
            end = line + int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            if end > MAX_LINES:
                raise self.error(f"the file has more than {MAX_LINES:,} lines")
            yield Block(data, range(line, end))
            line = end

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each with its number."""
        for block in self.blocks():
            yield from zip(block.lines, block.data.decode().split("\n"), strict=False)

    def whole(self) -> bytes:
        file = cast(BinaryIO, self.text.buffer)
        return read_at_most(file, MAX_DOCUMENT, self.path, ".g and CSV files hold more")

    def whole_text(self) -> str:
        with _decoding(io.BytesIO(self.whole())) as file:
            return self._encoded(file.read(), 1).decode()

    def _encoded(self, characters: str, first_line: int) -> bytes:
        try:
            return characters.encode()
        except UnicodeEncodeError as error:
            line = first_line + characters.count("\n", 0, error.start)
            raise self.error("the text is not UTF-8; save the file as UTF-8", line) from None


@contextmanager
def open_source(path: PathName) -> Iterator[Source]:
    if isinstance(path, HeldFrame):
        with as_source(path, frame_text(path.frame), is_table=True) as table:
            yield table
        return
    with open_binary(path) as file, as_source(path, file) as source:
        if not source.head.startswith(PARQUET):
            yield source
            return
        with as_source(path, parquet_text(source.whole(), path), is_table=True) as table:
            yield table


@contextmanager
def as_source(path: PathName, file: Any, is_table: bool = False) -> Iterator[Source]:
    buffer = io.BufferedReader(file, _HEAD_SIZE)
    text = _decoding(buffer)
    try:
        yield Source(path, text, buffer.peek(), is_table)
    finally:
        # Closing is up to open_binary, which spares standard input.
        text.detach()
        buffer.detach()


def _decoding(file: Any) -> io.TextIOWrapper:
    """Bytes that are not UTF-8 are let through, so that `Source` can tell their line."""
    return io.TextIOWrapper(file, "utf-8-sig", "surrogateescape")


class Column:
    """An array that grows in place, so that a large file is never held twice."""

    def __init__(self, dtype: type[np.generic]) -> None:
        self._dtype, self._bytes = dtype, bytearray()

    def extend(self, values: NDArray[Any]) -> None:
        self._bytes += np.ascontiguousarray(values, self._dtype).data

    def widen(self, dtype: type[np.generic]) -> None:
        if dtype is not self._dtype:
            values, self._dtype = self.take(), dtype
            self.extend(values)

    def take(self) -> NDArray[Any]:
        """The values, which the column then forgets."""
        values, self._bytes = np.frombuffer(self._bytes, self._dtype), bytearray()
        return values
