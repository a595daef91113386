"""What a reader is given: one file's bytes, and the means to report on them."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass, field

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import Note, unasked
from treemine.formats.options import ReadOptions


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

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.path, line)

    def error_at(self, cause: str, text: str, offset: int) -> InputError:
        line_ends = text.count("\n", 0, offset) + text.count("\r", 0, offset)
        return self.error(cause, 1 + line_ends - text.count("\r\n", 0, offset))
