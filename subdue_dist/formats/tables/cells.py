"""The compiled scanner for CSV and its relatives."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.tokens import Offsets, Text
from subdue_dist.common.jit.compile import inner, kernel

DONE, OPEN_QUOTE, TEXT_AFTER_QUOTE, TOO_FEW, TOO_MANY, QUOTED_ROWS = range(6)
_STARTS_FORMULA = np.isin(np.arange(256), list(b"=+-@\t\r"))
_NEWLINE, _SPACE, _TAB, _QUOTE, _APOSTROPHE = b"\n \t\"'"


class Rows(NamedTuple):
    text: Text
    table: NDArray[np.int64]

    @property
    def lines(self) -> Offsets:
        return self.table[-1]

    def column(self, number: int) -> tuple[Text, Offsets, Offsets]:
        return self.text, self.table[2 * number], self.table[2 * number + 1]

    def empty(self, number: int) -> NDArray[np.bool_]:
        return self.table[2 * number] == self.table[2 * number + 1]


class Stop(NamedTuple):
    """Why the scanner stopped, and the start of the row in which it did."""

    reason: int
    offset: int
    line: int


def scan(
    data: bytes, lines: range, delimiter: str, width: int, quotes: bool | None
) -> tuple[Rows, Stop]:
    """Split whole lines into rows of `width` cells. Rows of empty cells are passed over.

    A space as the delimiter stands for any run of spaces and tabs. `quotes` says whether
    quotation marks enclose cells. If it is None they do, but not around what could be rows.
    """
    text = np.frombuffer(bytearray(data), np.uint8)
    table = np.empty((2 * width + 1, min(len(lines), len(data) // width) + 1), np.int64)
    quoting = (quotes is not False, quotes is None)
    count, *stop = _scan(text, ord(delimiter), table, (0, lines.start), quoting)
    return Rows(text, table[:, :count]), Stop(*stop)


@inner
def _skip_padding(text: Text, at: int, delimiter: int) -> int:
    while text[at] == _SPACE or (text[at] == _TAB and delimiter != _TAB):
        at += 1
    return at


@inner
def _ends_cell(byte: int, delimiter: int) -> bool:
    return (byte == delimiter) | (byte == _NEWLINE) | ((byte == _TAB) & (delimiter == _SPACE))


@inner
def _closing_quote(text: Text, opening: int) -> int:
    at = opening + 1
    while at < len(text):
        if text[at] == _QUOTE:
            if text[at + 1] != _QUOTE:
                return at
            at += 1
        at += 1
    return -1


@inner
def _could_be_rows(cell: Text, delimiter: int, width: int) -> bool:
    """Whether the cell's lines would be whole rows, were its quotation marks mere text."""
    delimiters = line_breaks = 0
    for at in range(len(cell)):
        delimiters += cell[at] == delimiter
        line_breaks += cell[at] == _NEWLINE and (at == 0 or cell[at - 1] != _NEWLINE)
    # CSV has a standard, which allows such a cell, so it takes more lines to raise a doubt.
    fewest = 1 if delimiter == _TAB else 3
    return line_breaks >= fewest and delimiters == line_breaks * (width - 1)


@inner
def _is_stray(text: Text, row_start: int, opening: int, width: int) -> bool:
    """In tab-separated text: whether a mark stays open for two lines that are whole rows."""
    tabs = lines = 0
    for at in range(row_start, len(text)):
        if text[at] == _QUOTE and at > opening:
            return False
        tabs += text[at] == _TAB
        if text[at] == _NEWLINE:
            lines += 1
            if lines == 2 or tabs != width - 1:
                return width > 1 and tabs == lines * (width - 1)
    return False


@inner
def _undouble_quotes(text: Text, start: int, end: int) -> tuple[int, int]:
    """Close up the text in place. Return its new end, and the number of its line breaks."""
    written, line_breaks = start, 0
    while start < end:
        byte = text[written] = text[start]
        written += 1
        line_breaks += byte == _NEWLINE
        start += 2 if byte == _QUOTE else 1
    return written, line_breaks


@inner
def _skip_formula_guard(text: Text, start: int, end: int) -> int:
    """Pass the apostrophe that keeps a spreadsheet from running the cell as a formula."""
    at = start
    while at < end and (text[at] == _APOSTROPHE or text[at] == _SPACE):
        at += 1
    return start + 1 if at < end and _STARTS_FORMULA[text[at]] else start


@kernel
def _scan(
    text: Text,
    delimiter: int,
    table: NDArray[np.int64],
    place: tuple[int, int],
    quoting: tuple[bool, bool],
) -> tuple[int, int, int, int]:
    """Return the number of rows, then the fields of a Stop."""
    at, line = place
    has_quotes, doubts_quotes = quoting
    allows_strays = doubts_quotes and delimiter == _TAB  # TSV's own standard has no quoting
    width, row = len(table) // 2, 0
    while at < len(text):
        row_start, row_line, cells, filled = at, line, 0, 0
        while True:
            start = end = at = _skip_padding(text, at, delimiter)
            if (
                text[at] == _QUOTE
                and has_quotes
                and not (allows_strays and _is_stray(text, row_start, at, width))
            ):
                closing = _closing_quote(text, at)
                if closing < 0:
                    return row, OPEN_QUOTE, row_start, row_line
                after = (
                    closing + 1
                    if delimiter == _SPACE
                    else _skip_padding(text, closing + 1, delimiter)
                )
                if _ends_cell(text[after], delimiter):
                    start, at = at + 1, after
                    if doubts_quotes and _could_be_rows(text[start:closing], delimiter, width):
                        return row, QUOTED_ROWS, row_start, row_line
                    end, line_breaks = _undouble_quotes(text, start, closing)
                    line += line_breaks
                elif delimiter != _TAB:  # tab-separated files often quote nothing
                    return row, TEXT_AFTER_QUOTE, row_start, row_line
            if at == start:
                while not _ends_cell(text[np.uint64(at)], delimiter):
                    at += 1
                end = at
                while end > start and (text[end - 1] == _SPACE or text[end - 1] == _TAB):
                    end -= 1
            if text[start] == _APOSTROPHE:
                start = _skip_formula_guard(text, start, end)
            if cells < width:
                table[2 * cells, row], table[2 * cells + 1, row] = start, end
            cells += 1
            filled = cells if end > start else filled
            at += 1
            if text[at - 1] == _NEWLINE:
                break
        line += 1
        if filled > width or (filled and cells < width):
            return row, TOO_MANY if filled > width else TOO_FEW, row_start, row_line
        table[2 * width, row] = row_line
        row += filled > 0
    return row, DONE, at, line
