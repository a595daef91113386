"""One of several equal ranges of a text file, from the start of a line to the end of one."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName, open_binary
from subdue_dist.formats.source import MAX_LINE, Source, as_source, open_source


def divisible_size(path: PathName) -> int:
    """The bytes in a file of plain text; -1 for a pipe, or for one that is compressed or absent."""
    with suppress(OSError, InputError):
        if Path(path).is_file():
            with open_source(path) as source, Path(path).open("rb") as file:
                if file.read(len(source.head)) == source.head:
                    return file.seek(0, io.SEEK_END)
    return -1


@contextmanager
def open_range(path: str, index: int, count: int, skipped: int = 0) -> Iterator[Source]:
    """The ranges divide what follows the `skipped` lines. Each counts its own lines from 1."""
    with open_binary(path) as file:
        for _ in range(skipped):
            _skip_line(file, path)
        top, size = file.tell(), file.seek(0, io.SEEK_END)

        def bound(number: int) -> int:
            file.seek(top + (size - top) * number // count)
            if number:
                _skip_line(file, path)
            return file.tell()

        end, first = bound(index + 1), bound(index)
        with as_source(path, _Limited(file, end - first)) as source:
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
