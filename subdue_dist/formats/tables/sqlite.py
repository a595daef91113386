"""Reads the tables of an SQLite database, which it never changes."""

import sqlite3
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from subdue_dist.common.io.notes import Caution, Note
from subdue_dist.common.io.quotes import quoted
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.tables.keys import infer_keys
from subdue_dist.formats.tables.relational import ForeignKey, Table, tables_as_graph
from subdue_dist.model.graph import Graph


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    try:
        with closing(_connect(source)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("BEGIN")  # one snapshot, should another program be writing
            tables = [_table(database, name, note) for name in _table_names(database, note)]
            for table in tables:
                table.foreign_keys = _foreign_keys(database, table, tables, note)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise source.error(f"the database cannot be read: {error}") from None
    infer_keys(tables, note)
    return tables_as_graph(tables, options.bins, note)


def _connect(source: Source) -> sqlite3.Connection:
    """On the file itself where it can be, for its latest rows may be in a log beside it."""
    path = Path(source.path)
    if source.path != "-" and path.is_file():
        with path.open("rb") as file:
            if file.read(len(source.head)) == source.head:
                return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    data = bytearray(source.whole())
    data[18:20] = b"\1\1"  # SQLite cannot deserialize a database that is marked as having a log
    database = sqlite3.connect(":memory:")
    database.deserialize(data)
    return database


def _table_names(database: sqlite3.Connection, note: Note) -> list[str]:
    """The stored tables. Views and virtual tables would run the file's own queries."""
    query = """SELECT name, rootpage FROM sqlite_master
        WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_' ORDER BY name"""
    found = database.execute(query).fetchall()
    if computed := [name for name, page in found if not page]:
        note(f"views and virtual tables are left out: {', '.join(computed)}")
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND NOT rootpage"
    storage = tuple(f"{name}_" for (name,) in database.execute(query))
    if shadows := [name for name, page in found if page and name.startswith(storage)]:
        note(f"the storage of virtual tables is left out: {', '.join(shadows)}")
    return [name for name, page in found if page and not name.startswith(storage)]


def _table(database: sqlite3.Connection, name: str, note: Note) -> Table:
    schema = database.execute(
        "SELECT name, pk, hidden FROM pragma_table_xinfo(?)", [name]
    ).fetchall()
    key = tuple(column for column, place, _ in sorted(schema, key=lambda row: row[1]) if place)
    stored = [column for column, _, generated in schema if not generated]
    # Without NOT INDEXED, the order of rows would depend on which indexes exist.
    query = f"SELECT {', '.join(map(quoted, stored))} FROM {quoted(name)} NOT INDEXED"
    fetched = _by_column(database.execute(query))
    query = 'SELECT "from" FROM pragma_foreign_key_list(?)'
    keys = {*key, *(column for (column,) in database.execute(query, [name]))}
    columns = {}
    for column, values in zip(stored, fetched, strict=True):
        types = set(map(type, values))
        if bytes not in types or column in keys:
            columns[column] = _as_text(values, types)
    if left_out := [column for column, _, _ in schema if column not in columns]:
        note(f"table {name}: binary and generated columns are left out: {', '.join(left_out)}")
    return Table(name, len(fetched[0]), columns, key)


def _by_column(cursor: sqlite3.Cursor) -> list[list[Any]]:
    """In batches, so that the rows' tuples are never all in memory."""
    columns: list[list[Any]] = [[] for _ in cursor.description]
    while rows := cursor.fetchmany(256):
        for column, values in zip(columns, zip(*rows, strict=True), strict=True):
            column += values
    return columns


def _as_text(values: list[Any], types: set[type]) -> Labels:
    if types == {int}:
        numbers, places = np.unique(np.fromiter(values, np.int64, len(values)), return_inverse=True)
        return Labels(list(map(str, numbers.tolist())), places.astype(np.int32))
    if len(types - {type(None)}) > 1:  # 1 equals 1.0, and is spelled as "1" is
        return Labels.of(map(_text, values))
    distinct, codes = Labels.of(values)
    return Labels(list(map(_text, distinct)), codes)


def _text(value: Any) -> str:
    return "" if value is None else value.hex() if type(value) is bytes else str(value)


def _foreign_keys(
    database: sqlite3.Connection, table: Table, tables: list[Table], note: Note
) -> list[ForeignKey]:
    """SQLite ignores the case of names, and accepts keys to tables that do not exist."""
    query = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq'
    by_name = {other.name.lower(): other for other in tables}
    found = []
    for _, parts in groupby(database.execute(query, [table.name]), lambda row: row[0]):
        _, (target_name, *_), columns, referenced = zip(*parts, strict=True)
        if target := by_name.get(target_name.lower()):
            spelled = {column.lower(): column for column in target.columns}
            wanted = target.key if None in referenced else referenced
            referenced = tuple(spelled[name.lower()] for name in wanted if name.lower() in spelled)
        if target and len(referenced) == len(columns) and set(columns) <= table.columns.keys():
            found.append(ForeignKey(columns, target.name, referenced))
        else:
            line = f"table {table.name}: the foreign key to {target_name} leads to no stored column"
            note(Caution(line))
    return found
