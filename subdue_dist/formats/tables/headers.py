"""Which column of an edge list, or of its table of vertices, holds what."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.notes import Caution, Note, excerpt
from subdue_dist.formats.flat import MARKS
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import plain
from subdue_dist.formats.tables.sheet import Row, Sheet

_SURE_END_NAMES = (
    *(("source", "target"), ("source", "destination"), ("from", "to")),
    *(("src", "dst"), ("src", "dest"), ("src", "tgt")),
)
# These could also be the two ends of an edge.
_LIKELY_END_NAMES = (
    *(("head", "tail"), ("subject", "object"), ("start", "end")),
    *(("parent", "child"), ("node1", "node2"), ("u", "v")),
)
_END_SUFFIXES = ("", "id", "node", "nodeid", "vertex")
_EDGE_LABELS = ("label", "edgelabel", "relation", "relationship", "rel", "predicate", "type")
_ID_NAMES = ("id", "nodeid", "vertexid", "node", "vertex", "key", "name")
_VERTEX_LABELS = ("label", "vertexlabel", "nodelabel", "type", "kind")
_NEVER_LABELS = ("", "id", "key", "weight", "time", "timestamp", "date", *map(plain, MARKS))
DIRECTIONS = {
    "true": True,
    "1": True,
    "directed": True,
    "false": False,
    "0": False,
    "undirected": False,
}
_MOST_TITLE_ROWS = 30
_is_fraction = re.compile(r"-?\d+(\.\d*[1-9]\d*|(\.\d+)?[eE]-\d+)").fullmatch
_is_number = re.compile(r"-?\d[\d.,]*").fullmatch


class Layout(NamedTuple):
    first_line: int
    names: list[str]
    """The header, or the columns' numbers if there is none."""
    ids: list[int]
    """The columns of a vertex's id, or of an edge's source and target."""
    labels: list[int]
    extras: dict[str, int]
    """The columns for `directed`, or for the marks of examples."""


def edge_layout(sheet: Sheet, options: ReadOptions, note: Note) -> Layout:
    asked = _asked_columns(options)
    header = _edge_header(sheet, asked + _split(options.edge_label))
    table = _Table(sheet, header, note)
    if len(table.names) < 2:
        cause = f"expected a source and a target, not {excerpt(table.top.cells[0])}"
        raise sheet.source.error(f"{cause}; --format names another format", table.top.line)
    chosen = [table.column(name) for name in asked] or _ends(table.names) or _by_values(table)
    ends, labels = chosen[:2], chosen[2:]
    extras = _direction_column(table, chosen)
    if options.edge_label is not None:
        labels = [table.column(name) for name in _split(options.edge_label)]
    elif not labels and not asked:
        labels = table.label_columns(_EDGE_LABELS, [*ends, *extras.values()])
    if not asked and options.edge_label is None:
        labels = [column for column in labels if not table.is_measurement(column)]
    layout = Layout(table.first_line, table.names, ends, labels, extras)
    table.describe(layout, ("source", "target"), "--columns")
    if header is None and _stands_out(table.rows, ends):
        line = f"line {table.top.line} is read as an edge; if it is a header, name it in --columns"
        note(Caution(line))
    return layout


def vertex_layout(sheet: Sheet, options: ReadOptions, note: Note) -> Layout:
    asked = _split(options.vertex_label)
    known = {*_ID_NAMES, *_VERTEX_LABELS, *(plain(name) for name in asked if not name.isdigit())}
    titled = sheet.sample[:_MOST_TITLE_ROWS]
    header = next((row for row in titled if _names_vertices(row, known)), None)
    table = _Table(sheet, header or _header_over_numbers(sheet.table_rows(), [0]), note)
    names = list(map(plain, table.names))
    column = next((names.index(name) for name in _ID_NAMES if name in names), 0)
    extras = {mark: table.names.index(mark) for mark in MARKS if mark in table.names}
    labels = [table.column(name) for name in asked]
    if options.vertex_label is None:
        labels = table.label_columns(_VERTEX_LABELS, [column])
    layout = Layout(table.first_line, table.names, [column], labels, extras)
    table.describe(layout, ("id",), "--vertex-label")
    return layout


class _Table:
    def __init__(self, sheet: Sheet, header: Row | None, note: Note) -> None:
        self.source, self.header, self._note = sheet.source, header, note
        if header:
            self.top, self.first_line = header, header.next_line
            self.rows = [row for row in sheet.sample if row.line > header.line]
            self.names = header.cells
        else:
            self.rows = sheet.table_rows()
            self.top, self.first_line = self.rows[0], self.rows[0].line
            widths = sorted(len(row.cells) for row in self.rows)
            self.names = [str(number + 1) for number in range(widths[len(widths) // 2])]
        sheet.note_title(self.top, note)

    def values(self, column: int) -> set[str]:
        return {row.cells[column] for row in self.rows if column < len(row.cells)}

    def is_measurement(self, column: int) -> bool:
        """Fractions are weights or scores, unless the header calls them labels."""
        values = self.values(column) - {""}
        others = {value for value in values if not _is_fraction(value)}
        is_fractional = others < values and all(map(_is_number, others))
        return is_fractional and plain(self.names[column]) not in _EDGE_LABELS

    def column(self, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        if plain(name) in (names := list(map(plain, self.names))):
            return names.index(plain(name))
        if name in (numbers := [str(number + 1) for number in range(len(self.names))]):
            return numbers.index(name)
        known = ", ".join(map(excerpt, self.top.cells[:20]))
        raise self.source.error(f"there is no column {name!r} among {known}", self.top.line)

    def label_columns(self, usual: Sequence[str], taken: Collection[int]) -> list[int]:
        """A column with a usual name, or else the only one left."""
        left = [(plain(name), i) for i, name in enumerate(self.names) if i not in taken]
        named = [i for wanted in usual for name, i in left if name == wanted]
        others = [i for name, i in left if name not in _NEVER_LABELS]
        if not named and len(others) > 1:
            candidates = ", ".join(excerpt(self.names[i]) for i in others[:20])
            option = "--edge-label" if usual is _EDGE_LABELS else "--vertex-label"
            cause = f"any of the columns {candidates} could be the label; choose with {option}"
            raise self.source.error(f"{cause} NAME, or none with {option} ''", self.top.line)
        return (named or others)[:1]

    def describe(self, layout: Layout, id_roles: Sequence[str], option: str) -> None:
        roles = [*zip(id_roles, layout.ids, strict=True), *(("label", i) for i in layout.labels)]
        roles += layout.extras.items()
        used = {column for _, column in roles}
        for column in used if self.header else ():
            if self.names.count(self.names[column]) > 1:
                cause = f"two columns are named {excerpt(self.names[column])}"
                raise self.source.error(cause, self.top.line)
        spelled = [excerpt(name) if self.header else name for name in self.names]
        line = ", ".join(f"{role} = column {spelled[column]}" for role, column in roles)
        if unused := [name for column, name in enumerate(spelled) if column not in used]:
            line += f"; not used: {', '.join(unused[:20])}"
        self._note(f"{self.source.path}: {line} (see {option})")


def _split(names: str | Sequence[str | int] | None) -> list[str]:
    parts = names.split(",") if isinstance(names, str) else names or ()
    return [text for part in parts if (text := str(part).strip())]


def _asked_columns(options: ReadOptions) -> list[str]:
    asked = _split(options.columns)
    if options.columns is not None and (len(asked) not in (2, 3) or asked[0] == asked[1]):
        raise UsageError(
            f"--columns takes SOURCE,TARGET or SOURCE,TARGET,LABEL, not {options.columns!r}"
        )
    return asked


def _ends(
    names: Sequence[str], pairs: Sequence[tuple[str, str]] = _SURE_END_NAMES + _LIKELY_END_NAMES
) -> list[int]:
    found = list(map(plain, names))
    for source, target in pairs:
        for suffix in _END_SUFFIXES:
            if source + suffix in found and target + suffix in found:
                return [found.index(source + suffix), found.index(target + suffix)]
    return []


def _edge_header(sheet: Sheet, asked: list[str]) -> Row | None:
    rows = sheet.table_rows()
    if wanted := {plain(name) for name in asked if not name.isdigit()}:
        return next((row for row in sheet.sample if wanted <= set(map(plain, row.cells))), rows[0])
    for row in sheet.sample[:_MOST_TITLE_ROWS]:
        if ends := _ends(row.cells):
            names_label = any(plain(cell) in _EDGE_LABELS for cell in row.cells)
            is_apart = row == rows[0] and not _recurs(rows, row, ends)
            if names_label or is_apart or _ends(row.cells, _SURE_END_NAMES):
                return row
    columns = range(len(rows[0].cells))
    # `type` is as often a relation as the name of a column.
    label_names = set(map(plain, rows[0].cells)) & set(_EDGE_LABELS) - {"type"}
    is_over_index = not rows[0].cells[0]  # pandas and R leave their row numbers unnamed
    if is_over_index or (label_names and not _recurs(rows, rows[0], columns)):
        return rows[0]
    return _header_over_numbers(rows, columns)


def _recurs(rows: list[Row], row: Row, columns: Sequence[int]) -> bool:
    """Whether the row's words in these columns turn up in a row that is no copy of it."""
    words = {row.cells[column] for column in columns if column < len(row.cells)}
    return any(words & set(other.cells) for other in rows if other.cells != row.cells)


def _stands_out(rows: list[Row], ends: list[int]) -> bool:
    first = rows[0]
    return not _recurs(rows, first, [*ends, 1, 2]) and not any(
        map(str.isdigit, "".join(first.cells))
    )


def _header_over_numbers(rows: list[Row], columns: Sequence[int]) -> Row | None:
    """The first row, if it is all words and stands over columns of numbers."""
    first, *others = rows
    numeric = [
        column
        for column in columns
        if others and all(_is_number("".join(row.cells[column : column + 1])) for row in others)
    ]
    is_words = not any(map(_is_number, first.cells))
    return first if numeric and is_words else None


def _names_vertices(row: Row, known: set[str]) -> bool:
    names = list(map(plain, row.cells))
    starts_with_id = names[0] == "id" or (names[0] in ("node", "vertex") and len(names) > 1)
    return starts_with_id or len(known.intersection(names)) >= 2


def _by_values(table: _Table) -> list[int]:
    """Source, target and label where names do not say: triples, unless the values disagree."""
    columns = [column for column, name in enumerate(table.names) if name or column]
    if len(columns) == 2:
        return columns
    if len(columns) != 3:
        cause = f"which of the {len(table.names)} columns hold the edge? Say so with --columns"
        raise table.source.error(f"{cause} SOURCE,TARGET[,LABEL]", table.top.line)
    for column in columns:
        if plain(table.names[column]) in _EDGE_LABELS:
            return [*(other for other in columns if other != column), column]
    first, second, third = map(table.values, columns)
    is_numeric = all(map(_is_number, third))
    label_is_last = len(first & second) > len(first & third)
    label_is_last &= len(third) <= len(second) or is_numeric
    if table.header or is_numeric:
        label_is_last |= len(third) < len(second) and (is_numeric or not first & third)
    if table.is_measurement(columns[2]):
        label_is_last |= bool(first & second)
    return columns if label_is_last else [columns[0], columns[2], columns[1]]


def _direction_column(table: _Table, taken: Collection[int]) -> dict[str, int]:
    """Ours is `directed`; Gephi's is `Type`, which elsewhere is a label."""
    for column, name in enumerate(map(plain, table.names)):
        values = {value.lower() for value in table.values(column)}
        is_gephis = name == "type" and values <= {"directed", "undirected"}
        if column not in taken and (name == "directed" or is_gephis):
            return {"directed": column}
    return {}
