"""A table's columns by name or number, and the part that each plays in a graph."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.csv_file import plain
from subdue_dist.common.io.notes import Note, excerpt, excerpts
from subdue_dist.formats.flat import MARKS
from subdue_dist.formats.tables.header import is_number
from subdue_dist.formats.tables.sheet import Row, Sheet

_NEVER_LABELS = ("", "id", "key", "weight", "time", "timestamp", "date", *map(plain, MARKS))
_is_rule = re.compile(r"[-+|\s]*---[-+|\s]*").fullmatch
"""SQL shells draw one under the header."""
_is_fraction = re.compile(r"-?\d+([.,]\d*[1-9]\d*|([.,]\d+)?[eE]-\d+)").fullmatch


class Layout(NamedTuple):
    header: Row | None
    first_line: int
    names: list[str]
    """The header, or the columns' numbers if there is none."""
    ids: list[int]
    """The columns of a vertex's id, or of an edge's source and target."""
    labels: list[int]
    extras: dict[str, int]
    """The columns for `directed`, or for the marks of examples."""
    bins: int | None = None
    """The number of ranges into which each numeric label column is cut."""
    flags: Sequence[int] = ()
    """The label columns whose values mean nothing without their name."""

    def choices(self) -> dict[str, Any]:
        """What `Reading.tables` keeps, so that another table can be read alike."""
        named = self.header is not None
        return {"named": named, "names": self.names, "ids": self.ids, "labels": self.labels}


def names_in(option: str | Sequence[str | int] | None) -> list[str]:
    parts = option.split(",") if isinstance(option, str) else option or ()
    return [text for part in parts if (text := str(part).strip())]


class Columns:
    def __init__(self, sheet: Sheet, header: Row | None) -> None:
        self.sheet, self.header = sheet, header
        if header:
            self.top, self.names = header, header.cells
            self.rows = [row for row in sheet.table_rows() if row.line > header.line]
            if self.rows and _is_rule(sheet.text_of(self.rows[0])):
                self.header = header._replace(next_line=self.rows.pop(0).next_line)
        else:
            self.rows = sheet.table_rows()
            self.top = self.rows[0]
            widths = sorted(len(row.cells) for row in self.rows)
            self.names = [str(number + 1) for number in range(widths[len(widths) // 2])]

    def error(self, cause: str) -> InputError:
        return self.sheet.source.error(cause, self.top.line)

    def values(self, column: int) -> set[str]:
        """The distinct values in the first rows."""
        return {row.cell(column) for row in self.rows} - {""}

    def is_numeric(self, column: int) -> bool:
        """By most of its values, since a gap may be spelled in many ways."""
        values = self.values(column)
        return 2 * sum(bool(is_number(value)) for value in values) > len(values)

    def is_measurement(self, column: int) -> bool:
        return self.is_numeric(column) and any(map(_is_fraction, self.values(column)))

    def find(self, name: str) -> int:
        if name in self.names:
            return self.names.index(name)
        if plain(name) in (names := list(map(plain, self.names))):
            return names.index(plain(name))
        if name in (numbers := [str(number + 1) for number in range(len(self.names))]):
            return numbers.index(name)
        known = excerpts(self.top.cells)
        raise self.error(f"there is no column {name!r} among {known}")

    def like(self, earlier: dict[str, Any] | None, part: str) -> list[int] | None:
        """The columns that an earlier table had as its "ids" or "labels", if this one has them."""
        if earlier is None:
            return None
        names = [earlier["names"][column] for column in earlier[part]]
        if not names or (self.header and earlier["named"]):
            has_all = set(map(plain, names)) <= set(map(plain, self.names))
            return list(map(self.find, names)) if has_all else None
        return earlier[part] if len(self.names) == len(earlier["names"]) else None

    def label(self, usual: Sequence[str], taken: Collection[int], option: str) -> list[int]:
        """A column with a usual name, or else the only one left."""
        left = [(plain(name), i) for i, name in enumerate(self.names) if i not in taken]
        named = [i for wanted in usual for name, i in left if name == wanted]
        others = [i for name, i in left if name not in _NEVER_LABELS]
        if not named and len(others) > 1:
            candidates = excerpts(self.names[i] for i in others)
            cause = f"any of the columns {candidates} could be the label; choose with {option}"
            raise self.error(f"{cause} NAME, or none with {option} ''")
        return (named or others)[:1]

    def layout(
        self, ids: list[int], labels: list[int], extras: dict[str, int], note: Note
    ) -> Layout:
        """The layout with these parts, of which the user is told."""
        id_parts, option = (("source", "target"), "--columns")
        if len(ids) == 1:
            id_parts, option = (("id", ""), "--vertex-label")
        parts = [*zip(id_parts, ids, strict=False), *(("label", i) for i in labels)]
        parts += extras.items()
        used = {column for _, column in parts}
        for column in used:
            if self.names.count(self.names[column]) > 1:
                raise self.error(f"two columns are named {excerpt(self.names[column])}")
        spelled = [excerpt(name) if self.header else name for name in self.names]
        line = ", ".join(f"{part} = column {spelled[column]}" for part, column in parts)
        if unused := [name for column, name in enumerate(spelled) if column not in used]:
            line += f"; not used: {', '.join(unused[:20])}"
        self.sheet.note_title(self.top, note)
        note(f"{self.sheet.source.path}: {line} (see {option})")
        first_line = self.header.next_line if self.header else self.top.line
        return Layout(self.header, first_line, self.names, ids, labels, extras)
