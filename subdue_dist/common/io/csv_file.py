"""CSV and TSV files whose cells a spreadsheet shows as text and never runs."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING

from subdue_dist.common.io.files import PathName, output_file
from subdue_dist.common.io.quotes import quoted, unquoted

if TYPE_CHECKING:
    from _csv import Reader

Row = Iterable[object] | Mapping[str, object]

# The reader of tables takes one apostrophe off the cells that match this with theirs.
_FORMULA = re.compile(r"[' ]*[=+\-@\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")
# Spreadsheets split at any of these, by the user's locale.
_NEEDS_QUOTES = re.compile(r'[,;|"\s]')
_LINES_A_WRITE = 4096


def write_csv(
    path: PathName, header: Sequence[str], rows: Iterable[Row], delimiter: str = ","
) -> None:
    """Write the header and the rows. A row that is a dictionary is keyed by the header."""
    lines = csv_lines(header, rows, delimiter)
    with output_file(path) as file:
        while text := "".join(islice(lines, _LINES_A_WRITE)):
            file.write(text.encode(errors="backslashreplace"))


def numbered_rows(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of a listing, keyed by its header. A spreadsheet may have changed the delimiter."""
    rows = csv_rows(lines)
    header = next(rows, [])
    yield from ((rows.line_num, dict(zip_longest(header, row))) for row in rows if any(row))


def csv_rows(lines: Iterable[str], strict: bool = False) -> "Reader":
    """The rows, header first, split at the delimiter that is commonest in the header."""
    csv.field_size_limit(sys.maxsize)  # one cell lists all of a pattern's occurrences
    lines = iter(lines)
    header = next(lines, "")
    delimiter = max(",;\t|", key=header.count)
    return csv.reader(
        chain([header], lines), delimiter=delimiter, skipinitialspace=True, strict=strict
    )


def plain(name: str) -> str:
    """A column's or table's name without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def csv_lines(header: Sequence[str], rows: Iterable[Row], delimiter: str = ",") -> Iterator[str]:
    for row in chain([header], rows):
        yield csv_line(map(row.get, header) if isinstance(row, Mapping) else row, delimiter)


def csv_line(values: Iterable[object], delimiter: str = ",") -> str:
    return delimiter.join(map(csv_cell, values)) + "\n"


def cell_text(cell: str) -> str:
    """The text from which `csv_cell` made this cell."""
    return csv_text(unquoted(cell))


def csv_cell(value: object) -> str:
    """None is an empty cell. Text that would be a formula gets a leading apostrophe."""
    text = "" if value is None else str(value)
    if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text):
        text = f"'{text}"
    return quoted(text) if _NEEDS_QUOTES.search(text) else text


def csv_text(cell: str) -> str:
    """The text that `csv_cell` was given, from a cell whose quotes have been taken off."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
