"""Which row of a table, if any, names its columns."""

import re
from collections.abc import Callable, Sequence

from subdue_dist.common.io.csv_file import plain
from subdue_dist.common.io.notes import excerpt
from subdue_dist.formats.tables.sheet import Row, Sheet

is_number = re.compile(r"-?\d[\d.,]*([eE][+-]?\d+)?").fullmatch
_MOST_TITLE_ROWS = 30
_DIGITS = re.compile(r"\d+")
_NUMBERED_NAMES = re.compile(r"(?:^|,)([^\d,]{2,}|[VX])1,(?:.*,)?(?:\1)2(?:,|$)")
"""As in `gene1,gene2` or R's `V1,V2`, which name two columns as well as two vertices."""


def named_header(sheet: Sheet, has_names: Callable[[Row], bool]) -> Row | None:
    """The first row that has the expected names, unless it is a row of data like those above."""
    for place, row in enumerate(sheet.sample[:_MOST_TITLE_ROWS]):
        if has_names(row):
            above = [other for other in sheet.sample[:place] if not sheet.is_comment(other)]
            is_data = any(
                len(other.cells) == len(row.cells) and recurs(other, sheet.sample)
                for other in above
            )
            return None if is_data else row
    return None


def header_with(sheet: Sheet, names: Sequence[str]) -> Row | None:
    """The first row that has all these names."""
    wanted = set(map(plain, names))
    return next((row for row in sheet.sample if wanted <= set(map(plain, row.cells))), None)


def unnamed_header(sheet: Sheet, remedy: str | None, has_names: bool = False) -> Row | None:
    """The first row if it is surely a header, or None if it is surely data.

    A row in doubt is refused with the remedy. Without one, it is data. `has_names` says that
    its words are usual in a header, so that one of them among the values proves nothing.
    """
    first, *others = rows = sheet.table_rows()
    names = first.cells[1:]
    if not first.cells[0] and (_count_up(names) or not any(map(is_number, names))):
        return first  # pandas and R leave their row numbers unnamed
    if not others or len(first.cells) < 2:
        return None
    columns = [[row.cell(at) for row in others] for at in range(len(first.cells))]
    is_header = any(
        not is_number(cell) and all(map(is_number, column))
        for cell, column in zip(first.cells, columns, strict=True)
    )
    if _count_up(first.cells):
        if any(all(column) and not any(map(is_number, column)) for column in columns):
            return first
        is_header = _is_odd_edge(columns)
    is_data = any(map(is_number, first.cells))
    if not _NUMBERED_NAMES.search(",".join(first.cells)):
        values = {cell for row in others for cell in row.cells}
        is_data |= values.issuperset(first.cells) if has_names else recurs(first, rows)
    if is_header == is_data and remedy:
        cause = f"{excerpt(sheet.text_of(first))} could be a header or a row of data"
        raise sheet.source.error(f"{cause}; {remedy}", first.line)
    return first if is_header and not is_data else None


def _count_up(cells: list[str]) -> bool:
    """As pandas numbers columns that have no names."""
    return cells == list(map(str, range(len(cells))))


def _is_odd_edge(columns: list[list[str]]) -> bool:
    """Whether an edge `0,1` above these would be the only one repeated, or far from all ids."""
    edges = list(zip(*columns[:2], strict=True))
    is_repeated = ("0", "1") in edges and len(set(edges)) == len(edges)
    return is_repeated or {"0", "1", "2"}.isdisjoint(columns[0] + columns[1])


def recurs(row: Row, rows: Sequence[Row]) -> bool:
    """Whether one of the row's cells turns up in another row, if only with other digits."""
    cells = {_DIGITS.sub("0", cell) for cell in row.cells if cell}
    others = (other for other in rows if other.cells != row.cells)
    return any(_DIGITS.sub("0", cell) in cells for other in others for cell in other.cells)
