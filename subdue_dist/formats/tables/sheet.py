"""A table of text as people save it: its delimiter, its first rows, then all rows in blocks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np

from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.common.io.tokens import Tokens
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.source import MAX_LINE, Block, Column, Source
from subdue_dist.formats.tables import cells

MAX_COLUMNS = 2000
_SAMPLE_LINES = 500
_COMMENT = re.compile(r"(#+|%+|//)(\s|$)")
is_no_id = re.compile(r"(?i)na|n/a|nan|<na>|null|none|\\N|(grand )?total|sum|[#%].*").fullmatch
"""Matches what exports put among numbered ids for a gap, a total or a comment."""
_FAULTS = {
    cells.OPEN_QUOTE: "a quotation mark is left open (--no-quotes takes it as text)",
    cells.QUOTED_ROWS: "a quotation mark opens a cell whose lines could be rows "
    "(--quotes takes them as one cell, and --no-quotes as rows)",
    cells.TEXT_AFTER_QUOTE: "text follows a closing quotation mark (--no-quotes takes it as text)",
    cells.TOO_FEW: "the row has fewer than the table's {width} cells",
    cells.TOO_MANY: "the row has more than the table's {width} cells "
    "(a cell with {delimiter!r} in it needs quotation marks)",
}


class Row(NamedTuple):
    line: int
    next_line: int
    cells: list[str]
    """Up to the last that is not empty."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet:
    def __init__(
        self, source: Source, delimiter: str | None = None, quotes: bool | None = None
    ) -> None:
        if source.is_table:
            delimiter, quotes = ",", True
        self.source, self._quotes = source, quotes
        self._blocks = source.blocks()
        self._first = next(self._blocks, Block(b"", range(1, 1)))
        self._lines = [
            f"{line.decode()}\n" for line in self._first.data.split(b"\n")[:-1][:_SAMPLE_LINES]
        ]
        self.delimiter = delimiter or self._likeliest_delimiter()
        self.sample = self._parse(self.delimiter)
        """The first rows that are not empty."""

    def table_rows(self) -> list[Row]:
        """The sample without the titles and comments above the table."""
        if self.source.is_table and self.sample:
            return self.sample
        widths = Counter(len(row.cells) for row in self.sample)
        fewest = 2 if widths.total() > 2 * widths[1] else 1
        for place, row in enumerate(self.sample):
            if sum(map(bool, row.cells)) >= fewest and not self.is_comment(row):
                return self.sample[place:]
        raise self.source.error("the file holds no table")

    def text_of(self, row: Row) -> str:
        return self._lines[row.line - 1].strip()

    def is_comment(self, row: Row) -> bool:
        return bool(_COMMENT.match(self._lines[row.line - 1]))

    def note_title(self, first: Row, note: Note) -> None:
        if first.line > (top := self.sample[0]).line:
            title = excerpt(self.text_of(top))
            note(f"{self.source.path}: the table starts on line {first.line}, below {title}")

    def rows(self, first_line: int, width: int) -> Iterator[cells.Rows]:
        if width > MAX_COLUMNS:
            raise self.source.error(f"the table has more than {MAX_COLUMNS:,} columns")
        skipped = self._first.data.split(b"\n", first_line - 1)
        body = Block(skipped[-1], range(first_line, self._first.lines.stop))
        unfinished, line = b"", first_line
        for block in chain([body], self._blocks):
            data = unfinished + block.data
            lines = range(line, block.lines.stop)
            rows, stop = cells.scan(data, lines, self.delimiter, width, self._quotes)
            yield rows
            unfinished, line = data[stop.offset :], stop.line
            if stop.reason not in (cells.DONE, cells.OPEN_QUOTE) or len(unfinished) > MAX_LINE:
                break
        if unfinished:
            cause = _FAULTS[stop.reason].format(width=width, delimiter=self.delimiter)
            shown = excerpt(unfinished.partition(b"\n")[0].decode())
            raise self.source.error(f"{cause}: {shown}", line)

    def text_columns(self, first_line: int, width: int) -> tuple[list[Labels], Sequence[int]]:
        """Every column, and the line of each row."""
        columns, lines = [TextColumn() for _ in range(width)], Column(np.int32)
        for rows in self.rows(first_line, width):
            lines.extend(rows.lines)
            for number, column in enumerate(columns):
                column.extend(rows, number)
        return [column.labels() for column in columns], lines.take().data

    def _parse(self, delimiter: str) -> list[Row]:
        lines = (
            [line.replace("\t", " ") for line in self._lines] if delimiter == " " else self._lines
        )
        are_text = self._quotes is False or (delimiter == "\t" and self._has_stray_quotes())
        quote = None if are_text else '"'
        reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
        rows, line = [], 1
        with suppress(csv.Error):  # a huge cell ends the sample; the scanner judges it
            for found in reader:
                texts = [cell.strip() for cell in found]
                while texts and not texts[-1]:
                    texts.pop()
                if delimiter == " " and len(texts) > 1 and _COMMENT.fullmatch(texts[0]):
                    del texts[0]  # the mark before a header such as `# from to` is no column
                if texts:
                    rows.append(Row(line, reader.line_num + 1, texts))
                line = reader.line_num + 1
        return rows

    def _has_stray_quotes(self) -> bool:
        """Whether a mark is left open in a line, though tabs split all lines alike."""
        tabs = {line.count("\t") for line in self._lines if line.strip()}
        is_open = any(line.count('"') % 2 for line in self._lines)
        return self._quotes is None and len(tabs) == 1 and is_open

    def _likeliest_delimiter(self) -> str:
        """The one that splits the most rows; where they tie, the one least common in text."""

        def rows_split(delimiter: str) -> int:
            rows = self._parse(delimiter) if delimiter in "".join(self._lines) else []
            return sum(len(row.cells) > 1 and not self.is_comment(row) for row in rows)

        counts = {delimiter: rows_split(delimiter) for delimiter in "\t;,| "}
        spaced = counts.pop(" ")
        best = max(counts, key=counts.__getitem__)
        return " " if spaced > 2 * counts[best] else best


class TextColumn:
    def __init__(self) -> None:
        self._tokens, self._codes = Tokens(), Column(np.int32)

    def extend(self, rows: cells.Rows, number: int) -> None:
        self._codes.extend(self._tokens.intern(*rows.column(number)))

    def labels(self) -> Labels:
        return Labels(self._tokens.texts(), self._codes.take())
