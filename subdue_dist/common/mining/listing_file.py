"""Writing a listing's file as the patterns are found.

A rank can find lines almost as fast as one process writes them. So the ranks on the master's node
write their own, at offsets that the master hands out. Ranks on other nodes send it theirs, because
a path may name another file there, and NFS can lose writes that two nodes make to one page. For a
`.gz` file each rank compresses its own lines, as one member of the file for each turn. The master
does it all if there is a checkpoint, or if compressed patterns need numbers.
"""

import gzip
import os
import platform
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from subdue_dist.common.io.files import (
    GZIP_LEVEL,
    PathName,
    is_gzip_name,
    is_stream,
    output_file,
    replacement,
    writing,
)
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import Outlet, SliceResult

Number = Callable[[bytes, int], tuple[memoryview, int]]
"""Adds a number and a space to each pattern, counting from the given one. It returns the text,
which is valid until the next call, and the next number."""


@contextmanager
def listing_file(
    job: Job, path: PathName | None, header: bytes, number: Number | None
) -> Iterator[tuple[Callable[[bytes], Any], Outlet | None]]:
    """How the master writes the lines that reach it, and the outlet if ranks may keep theirs.

    All ranks call this together. The file takes its name only when they have all written.
    """
    if path is None:
        yield len, None
        return
    ranks, compresses = job.ranks, is_gzip_name(path)
    # A checkpoint's journal needs every line, and numbers cannot be added to compressed text.
    may_share = ranks.size > 1 and job.execution.checkpoint is None and not (compresses and number)
    with writing(path), ExitStack() as stack:
        if not (may_share and ranks.broadcast(ranks.is_master and not is_stream(path))):
            file = stack.enter_context(output_file(path)) if ranks.is_master else None
            yield _Writer(file, header, number).write, None
            return
        if ranks.is_master:
            file = stack.enter_context(replacement(path))
            ranks.broadcast(_Address.of(file))
            header = _compressed(header) if compresses else header
        else:
            file, header = ranks.broadcast(None).opened(stack), b""
        writer = _Writer(file, header, number)
        yield writer.write, _SharedFile(writer, compresses, bool(file) and not ranks.is_master)
        if not ranks.is_master:
            stack.close()
        ranks.gather(None)


class _Place(NamedTuple):
    """Where some patterns go: the offset in the file, and how many patterns come before."""

    offset: int
    patterns: int


class _Writer:
    def __init__(self, file: BinaryIO | None, header: bytes, number: Number | None) -> None:
        self._file, self._number = file, number
        self.place = _Place(len(header), 0)
        if file:
            file.write(header)

    def write(self, lines: bytes) -> None:
        assert self._file
        offset, count = self.place
        text, count = self._number(lines, count) if self._number else (lines, count)
        self._file.write(text)
        self.place = _Place(offset + len(text), count)

    def move_to(self, place: _Place) -> None:
        assert self._file
        self._file.seek(place.offset)
        self.place = place

    def place_after(self, size: int, patterns: int) -> _Place:
        """Where the writer would be after so many bytes of lines that have no numbers yet."""
        offset, first = self.place
        if not self._number:
            return _Place(offset + size, first)
        end = first + patterns
        powers = (10**power for power in range(1, len(str(end))))
        more_digits = sum(end - max(first, power) for power in powers)
        return _Place(offset + size + 2 * patterns + more_digits, end)


class _SharedFile:
    def __init__(self, writer: _Writer, compresses: bool, writes_its_own: bool) -> None:
        self._writer, self._compresses, self._writes_its_own = writer, compresses, writes_its_own
        self._held: list[bytes] = []

    def hold(self, pieces: list[SliceResult]) -> tuple[list[SliceResult], tuple[int, int] | None]:
        chunks = [piece.output for piece in pieces if piece.output]
        if not chunks or not (self._compresses or self._writes_its_own):
            return pieces, None
        if self._compresses:
            chunks = [_compressed(b"".join(chunks))]
        digests = [SliceResult(b"", piece.summary) for piece in pieces if piece.summary]
        if not self._writes_its_own:
            return [digests[0]._replace(output=chunks[0]), *digests[1:]], None
        self._held = chunks
        patterns = sum(sum(piece.summary["sizes"].values()) for piece in digests)
        return digests, (sum(map(len, chunks)), patterns)

    def reserve(self, extent: tuple[int, int]) -> tuple[_Place, _Place]:
        start = self._writer.place
        self._writer.move_to(self._writer.place_after(*extent))
        return start, self._writer.place

    def write_held(self, place: tuple[_Place, _Place]) -> None:
        start, end = place
        self._writer.move_to(start)
        while self._held:
            self._writer.write(self._held.pop(0))
        assert self._writer.place == end, "the lines do not fill their place in the file"
        self._writer.move_to(end)  # which empties the file object's buffer


class _Address(NamedTuple):
    """The master's open file, as Linux shows it to the other processes of its node."""

    node: str
    link: Path
    status: os.stat_result

    @classmethod
    def of(cls, file: BinaryIO) -> "_Address":
        link = Path(f"/proc/{os.getpid()}/fd/{file.fileno()}")
        return cls(platform.node(), link, os.fstat(file.fileno()))

    def opened(self, stack: ExitStack) -> BinaryIO | None:
        """That very file, or None if this rank cannot reach it."""
        with suppress(OSError):
            if self.node == platform.node() and os.path.samestat(self.link.stat(), self.status):
                return stack.enter_context(os.fdopen(os.open(self.link, os.O_WRONLY), "wb"))
        return None


def _compressed(text: bytes) -> bytes:
    return gzip.compress(text, GZIP_LEVEL, mtime=0)
