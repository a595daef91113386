"""One of several equal ranges of a text file, from the start of a line to the end of one."""

import io
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName, open_binary
from subdue_dist.formats.source import MAX_LINE, Source, as_source, open_source

_PROBES = 64


def divisible_size(path: PathName) -> int:
    """The bytes in a file of plain text; -1 for a pipe, or for one that is compressed or absent."""
    with suppress(OSError, InputError):
        if Path(path).is_file():
            with open_source(path) as source, Path(path).open("rb") as file:
                if file.read(len(source.head)) == source.head:
                    return file.seek(0, io.SEEK_END)
    return -1


def line_start(path: str, skipped: int) -> int:
    """The offset of the line that follows so many."""
    with open_binary(path) as file:
        for _ in range(skipped):
            _skip_line(file, path)
        return file.tell()


def section_start(path: str, is_later: Callable[[bytes], bool]) -> int:
    """Where the lines that are `is_later` begin, if a sample has them all after the rest; or 0."""
    with open_binary(path) as file:
        size = file.seek(0, io.SEEK_END)

        def is_past(offset: int) -> bool:
            file.seek(offset)
            _skip_line(file, path)
            return not (line := file.readline(MAX_LINE)) or is_later(line)

        sample = [is_past(size * number // _PROBES) for number in range(_PROBES)]
        if sample != sorted(sample):
            return 0
        file.seek(bisect_left(range(size), True, key=is_past))
        _skip_line(file, path)
        return file.tell()


@contextmanager
def open_range(
    path: str, index: int, count: int, top: int = 0, end: int | None = None
) -> Iterator[Source]:
    """The ranges divide the lines from `top` to `end`. Each counts its own lines from 1."""
    with open_binary(path) as file:
        size = (file.seek(0, io.SEEK_END) if end is None else end) - top

        def bound(number: int) -> int:
            file.seek(top + size * number // count)
            if 0 < number < count and size:
                _skip_line(file, path)
            return file.tell()

        last, first = bound(index + 1), bound(index)
        with as_source(path, _Limited(file, last - first)) as source:
            yield source


def _skip_line(file: BinaryIO, path: str) -> None:
    line = file.readline(MAX_LINE)
    if len(line) == MAX_LINE or b"\r" in line.removesuffix(b"\r\n"):
        raise InputError("the file cannot be divided at its line feeds", path)


class _Limited(io.RawIOBase):
    def __init__(self, file: Any, size: int) -> None:
        self._file, self._left = file, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(memoryview(buffer)[: self._left])
        self._left -= count
        return count
