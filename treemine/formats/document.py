"""What a reader is given: one file's bytes, and the means to report on them."""

import os
import stat
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from dataclasses import dataclass, field

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import STANDARD_STREAM, read_bytes
from subdue_dist.common.io.notes import Note, unasked
from treemine.formats.options import ReadOptions

MAX_REREAD_BYTES = 64 << 20
"""A larger file is not read a second time to show its text."""


@dataclass(frozen=True)
class Document:
    path: str
    data: bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    note: Note = unasked
    is_guessed: bool = False
    """Whether only the content suggested the format."""

    def text(self) -> str:
        data = self.data.removeprefix(BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError as fault:
            kind = "UTF-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "not UTF-8"
            before = data[: fault.start].decode()
            cause = f"the text is {kind}; save it as UTF-8"
            raise self.error_at(cause, before, len(before)) from None
        if "\0" in text:
            cause = "a zero byte: the file is UTF-16 or not text; save it as UTF-8"
            raise self.error_at(cause, text, text.index("\0"))
        # Files joined by `cat` keep the marks that each began with.
        return text.replace("\n\ufeff", "\n")

    def reloader(self, limit: int = MAX_REREAD_BYTES) -> "Reloader":
        if len(self.data) > limit:
            return Reloader(self.path, self.options)
        if self.path == STANDARD_STREAM or not (stamp := _stamp(self.path)):
            return Reloader(self.path, self.options, data=self.data)
        return Reloader(self.path, self.options, (os.path.abspath(self.path), stamp))  # noqa: PTH100

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.path, line)

    def error_at(self, cause: str, text: str, offset: int) -> InputError:
        line_ends = text.count("\n", 0, offset) + text.count("\r", 0, offset)
        return self.error(cause, 1 + line_ends - text.count("\r\n", 0, offset))


@dataclass(frozen=True)
class Reloader:
    """Gets a document back when its text is to be shown, so that a forest need not hold it."""

    path: str
    options: ReadOptions
    file: tuple[str, tuple[int, int]] | None = None
    """The absolute path, with the size and the time of the last change."""
    data: bytes | None = None
    """What came through a pipe, which cannot be read twice."""

    def document(self) -> Document | None:
        """None if the file is too large, or has changed or gone."""
        data = self.data
        if self.file and _stamp(self.file[0]) == self.file[1]:
            with suppress(InputError):
                data = read_bytes(self.file[0])
        return None if data is None else Document(self.path, data, self.options, lambda note: None)


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None
