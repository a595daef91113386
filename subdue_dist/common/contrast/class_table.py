"""The table of `--classes`: a row for each example, with its id and its class."""

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.csv_file import csv_text
from subdue_dist.common.io.files import PathName, open_binary, read_at_most
from subdue_dist.common.io.notes import Caution, Note, excerpt

_MAX_BYTES = 1 << 30
_ID_COLUMNS = ("id", "example", "tree", "graph", "name", "file", "filename", "path", "sent_id")
_CLASS_COLUMNS = ("class", "label", "group", "category", "target", "y")
_GAPS = ("", "NA", "N/A", "#N/A", "NaN", "nan", "NULL")

Names = Sequence[str] | None
Rows = list[tuple[int, list[str]]]


def read_class_table(path: PathName, names: Names, count: int, note: Note) -> list[str | None]:
    """The class of each example. A table of one column has them in the input's order."""
    rows = _rows(path)
    header = [cell.casefold() for cell in rows[0][1]]
    if len(header) == 1:
        if header[0] in _ID_COLUMNS:
            raise InputError("the table has ids, but no column of classes", path)
        has_header = len(rows) == count + 1 or header[0] in _CLASS_COLUMNS
        if len(rows) - has_header != count:
            cause = f"a table of one column needs a row for each of the {count:,} examples"
            raise InputError(f"{cause}, and this has {len(rows) - has_header:,}", path)
        return [None if name in _GAPS else name for _, (name,) in rows[has_header:]]
    id_column, class_column = _columns(header, path, rows[0][0])
    has_header = header[class_column] in _CLASS_COLUMNS or header[id_column] in _ID_COLUMNS
    by_id: dict[str, str | None] = {}
    for line, cells in rows[has_header:]:
        id_, name = cells[id_column], None if cells[class_column] in _GAPS else cells[class_column]
        if by_id.setdefault(id_, name) != name:
            raise InputError(f"the id {excerpt(id_)} has another class further up", path, line)
    # A header of other names is a first row that names no example.
    header_id = None if has_header else rows[0][1][id_column]
    try:
        return classes_by_id(by_id, names, count, note, header_id)
    except InputError as fault:
        raise InputError(fault.cause, path) from None


def classes_by_id(
    by_id: Mapping[str, str | None],
    names: Names,
    count: int,
    note: Note,
    header_id: str | None = None,
) -> list[str | None]:
    """An example that is named after a file is also known by the file's name, or its stem."""
    ids = names or _numbers(by_id, count)
    if not by_id.keys() - {header_id} <= set(ids):
        files = [PurePath(id_).name for id_ in ids]
        shorter = files, [name.split(".")[0] for name in files]
        spellings = [ids, *(each for each in shorter if len(set(each)) == len(set(ids)))]
        ids = max(spellings, key=lambda each: len(by_id.keys() & each))
    if not by_id.keys() & ids:
        raise InputError(f"no id is that of an example, such as {excerpt((names or ids)[0])}")
    if unknown := sorted(by_id.keys() - {header_id, *ids}):
        note(Caution(f"{len(unknown):,} ids with a class name no example: {excerpt(unknown[0])}"))
    return list(map(by_id.get, ids))


def _numbers(by_id: Mapping[str, str | None], count: int) -> list[str]:
    """Text reports count examples from 1 and JSON from 0, so the table must show which it does."""
    if ("0" in by_id) == (str(count) in by_id):
        raise InputError(
            f"the examples have no ids, so number them from 0 to {count - 1} or from 1 to {count}, "
            "and give each a row; its class may be empty"
        )
    first = int("0" not in by_id)
    return list(map(str, range(first, first + count)))


def _columns(header: list[str], path: PathName, line: int) -> tuple[int, int]:
    id_column, class_column = (
        next((header.index(name) for name in known if name in header), None)
        for known in (_ID_COLUMNS, _CLASS_COLUMNS)
    )
    if class_column is None:
        if len(header) > 2:
            raise InputError("of three or more columns, one must be named 'class'", path, line)
        class_column = 0 if id_column == 1 else 1
    if id_column is None:
        if len(header) > 2:
            raise InputError("of three or more columns, one must be named 'id'", path, line)
        id_column = 1 - class_column
    return id_column, class_column


def _rows(path: PathName) -> Rows:
    """With their lines, at the width of the table, and without any title above it."""
    with open_binary(path) as file:
        data = read_at_most(file, _MAX_BYTES, path, "keep only the ids and the classes")
    try:
        text = data.decode("utf-8-sig")
        lines = text.splitlines()
        delimiter = max(",;\t|", key=lambda each: sum(each in line for line in lines))
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        rows = [(reader.line_num, [csv_text(cell.strip()) for cell in row]) for row in reader]
    except UnicodeDecodeError:
        raise InputError("the text is not UTF-8; save the file as UTF-8", path) from None
    except csv.Error as fault:
        raise InputError(f"this is not a CSV table: {fault}", path, reader.line_num) from None
    for _, cells in rows:
        while cells and not cells[-1]:
            cells.pop()
    if not (rows := [row for row in rows if row[1]]):
        raise InputError("the table is empty", path)
    widths = Counter(len(cells) for _, cells in rows)
    usual = max(widths, key=lambda width: (width > 1, widths[width], width))
    rows = rows[next(at for at, (_, cells) in enumerate(rows) if len(cells) >= usual) :]
    width = len(rows[0][1])
    for line, _ in (row for row in rows if len(row[1]) > width):
        raise InputError(f"the row has more than the table's {width} cells", path, line)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
