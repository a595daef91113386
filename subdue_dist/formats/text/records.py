"""The compiled scanner for the one-record-a-line files of SUBDUE and gSpan."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.tokens import Offsets, Text
from subdue_dist.common.jit.compile import inner, kernel

MOST_FIELDS = 3
_NEWLINE, _SPACE, _TAB, _QUOTE, _PERCENT, _SLASH, _HASH = b'\n \t"%/#'
_ENDS_WORD = np.isin(np.arange(256), (_NEWLINE, _SPACE, _TAB, _PERCENT))
_VERTICES, _EDGES, _HEADERS = range(3)
_LINE, _KIND, _FIELD_COUNT, _SPANS = range(4)


def kind(keyword: str) -> int:
    return int.from_bytes(keyword.encode(), "big")


_V, _D, _U, _E = map(kind, "vdue")


class RecordColumns(NamedTuple):
    """Records of one sort, a column each. A field that is absent has an empty span."""

    table: NDArray[np.int64]

    @property
    def lines(self) -> Offsets:
        return self.table[_LINE]

    @property
    def kinds(self) -> Offsets:
        """The first word as `kind` gives it, or 0 for a word too long to be a keyword."""
        return self.table[_KIND]

    @property
    def field_counts(self) -> Offsets:
        """The words after the first; -1 where a quotation mark is left open."""
        return self.table[_FIELD_COUNT]

    def field(self, number: int) -> tuple[Offsets, Offsets]:
        """Starts and ends, quotation marks included."""
        return self.table[_SPANS + 2 * number], self.table[_SPANS + 2 * number + 1]


class Scanner:
    def __init__(self) -> None:
        self._tables = np.empty((3, _SPANS + 2 * MOST_FIELDS, 0), np.int64)

    def scan(self, text: Text, lines: range) -> list[RecordColumns]:
        """The vertices, edges and other records of whole lines. The next call overwrites them."""
        if self._tables.shape[2] < len(lines):
            self._tables = np.empty((*self._tables.shape[:2], 2 * len(lines) + 1), np.int64)
        counts = np.zeros(3, np.int64)
        _scan(text, lines.start, self._tables, counts)
        return [RecordColumns(self._tables[sort, :, :count]) for sort, count in enumerate(counts)]


@inner
def _byte(text: Text, at: int) -> Any:
    # An unsigned index spares the test for a negative one.
    return np.int64(text[np.uint64(at)])


@inner
def _next_word(text: Text, at: int) -> tuple[int, int]:
    """A word's start and end. They are equal at a line's end; the end is -1 in an open quote."""
    while _byte(text, at) == _SPACE or _byte(text, at) == _TAB:
        at += 1
    start, byte = at, _byte(text, at)
    if byte == _SLASH and _byte(text, at + 1) == _SLASH:
        return start, start
    if byte != _QUOTE:
        while not _ENDS_WORD[byte]:
            at += 1
            byte = _byte(text, at)
        return start, at
    while _byte(text, at) == _QUOTE:  # a doubled quotation mark goes on with the word
        at += 1
        while _byte(text, at) != _QUOTE:
            if _byte(text, at) == _NEWLINE:
                return start, -1
            at += 1
        at += 1
    return start, at


@kernel
def _scan(text: Text, line: int, tables: NDArray[np.int64], counts: Offsets) -> None:
    at = counts[0]  # zero, but no literal, which would compile the callees twice
    while at < len(text):
        at, end = _next_word(text, at)
        if end != at and _byte(text, at) != _HASH:
            word = 0
            if end == at + 1:
                word = _byte(text, at)
            elif end == at + 2:
                word = 256 * _byte(text, at) + _byte(text, at + 1)
            is_edge = (word == _D) | (word == _U) | (word == _E)
            sort = _VERTICES if word == _V else _EDGES if is_edge else _HEADERS
            row, fields = np.uint64(counts[sort]), 0
            counts[sort] += 1
            for span in range(_SPANS, _SPANS + 2 * MOST_FIELDS):
                tables[sort, span, row] = 0
            while end > at:
                at, end = _next_word(text, end)
                if end > at:
                    if fields < MOST_FIELDS:
                        tables[sort, _SPANS + 2 * fields, row] = at
                        tables[sort, _SPANS + 2 * fields + 1, row] = end
                    fields += 1
            tables[sort, _LINE, row] = line
            tables[sort, _KIND, row] = word
            tables[sort, _FIELD_COUNT, row] = fields if end >= 0 else -1
        while _byte(text, at) != _NEWLINE:
            at += 1
        at += 1
        line += 1
