"""Reads the tables of an SQLite database, which it never changes."""

import re
import sqlite3
from itertools import groupby
from typing import Any

import numpy as np

from subdue_dist.common.io.notes import Caution, Note
from subdue_dist.common.io.quotes import quoted
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.tables.database import choose_mapping, database_graph
from subdue_dist.formats.tables.relational import ForeignKey, Relation, joined_key
from subdue_dist.formats.tables.sqlite_file import open_database
from subdue_dist.model.graph import Graph

# The shadow tables in which SQLite's own modules keep a virtual table's data.
_SHADOW_SUFFIXES = {
    r"fts[34]": ("content", "segments", "segdir", "docsize", "stat"),
    r"fts5": ("content", "data", "idx", "docsize", "config"),
    r"rtree|geopoly": ("node", "parent", "rowid"),
}


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    try:
        with open_database(source) as database:
            tables = [_table(database, name, note) for name in _table_names(database, note)]
            for table in tables:
                table.foreign_keys = _foreign_keys(database, table, tables, note)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise source.error(f"the database cannot be read: {error}") from None
    choose_mapping(tables, source.path, options, note)
    return database_graph(tables, note)


def _table_names(database: sqlite3.Connection, note: Note) -> list[str]:
    """The stored tables. Views and virtual tables would run the file's own queries."""
    query = """SELECT name, rootpage FROM sqlite_master
        WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_' ORDER BY name"""
    found = database.execute(query).fetchall()
    if computed := [name for name, page in found if not page]:
        note(f"views and virtual tables are left out: {', '.join(computed)}")
    if shadows := sorted(_shadow_names(database) & {name for name, _ in found}):
        note(f"the storage of virtual tables is left out: {', '.join(shadows)}")
    return [name for name, page in found if page and name not in shadows]


def _shadow_names(database: sqlite3.Connection) -> set[str]:
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND NOT rootpage"
    return {
        f"{name}_{suffix}"
        for name, sql in database.execute(query)
        for module, suffixes in _SHADOW_SUFFIXES.items()
        if re.search(rf"(?i)\busing\W+({module})", sql)
        for suffix in suffixes
        # With the option `content`, the text is in a table of the user's own.
        if suffix != "content" or not re.search(r"(?i)\bcontent\s*=", sql)
    }


def _table(database: sqlite3.Connection, name: str, note: Note) -> Relation:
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
        if types - {type(None)} != {bytes} or column in keys:
            columns[column] = _as_text(values, types)
    if left_out := [column for column, _, _ in schema if column not in columns]:
        note(f"table {name}: binary and generated columns are left out: {', '.join(left_out)}")
    return Relation(name, len(fetched[0]), columns, key)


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
    database: sqlite3.Connection, table: Relation, tables: list[Relation], note: Note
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
            foreign = ForeignKey(columns, target.name, referenced)
            found.append(foreign._replace(spellings=_spellings(database, table, foreign, target)))
        else:
            line = f"table {table.name}: the foreign key to {target_name} leads to no stored column"
            note(Caution(line))
    return found


def _spellings(
    database: sqlite3.Connection, table: Relation, foreign: ForeignKey, target: Relation
) -> dict[str, str]:
    """SQLite compares a foreign key by the collation and the affinity of the key it refers to."""
    keys = {"", *target.values(foreign.referenced).names}
    if keys.issuperset(table.values(foreign.columns).names):
        return {}
    own = [f"child.{quoted(column)}" for column in foreign.columns]
    referenced = [f"parent.{quoted(column)}" for column in foreign.referenced]
    # The left side gives the collation, and the plus sign takes the right side's affinity away.
    equal = " AND ".join(f"{key} = +{value}" for key, value in zip(referenced, own, strict=True))
    query = f"""SELECT {", ".join(own + referenced)}
        FROM {quoted(table.name)} AS child JOIN {quoted(target.name)} AS parent ON {equal}"""
    rows = (list(map(_text, row)) for row in set(database.execute(query)))
    return {joined_key(row[: len(own)]): joined_key(row[len(own) :]) for row in rows}
