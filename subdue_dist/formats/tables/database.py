"""Chooses how a database's tables become a graph, or follows the choices made for another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.tables.bins import equal_ranges
from subdue_dist.formats.tables.keys import infer_keys
from subdue_dist.formats.tables.relational import ForeignKey, Relation, tables_as_graph
from subdue_dist.model.graph import Graph
from subdue_dist.model.reading import Reading


def earlier_choices(options: ReadOptions) -> dict[str, Any]:
    """What was chosen for each table of the database that this one goes with."""
    return (options.earlier.tables or {}).get("database", {})


def choose_mapping(
    tables: Sequence[Relation], path: PathName, options: ReadOptions, note: Note
) -> None:
    """Settle each table's keys and ranges, and whether its rows are edges."""
    earlier = earlier_choices(options)
    for table in tables:
        if table.name in earlier:
            _follow(table, earlier[table.name], tables)
    new = [table for table in tables if table.name not in earlier]
    try:
        infer_keys(new, tables, options.foreign_keys or (), note)
    except InputError as error:
        raise InputError(error.cause, path) from None
    referenced = {foreign.table for table in tables for foreign in table.foreign_keys}
    for table in new:
        values = table.value_columns()
        table.is_link = len(table.foreign_keys) == 2 and not values and table.name not in referenced
        if options.bins:
            table.ranges = {
                name: equal_ranges(table.columns[name], options.bins) for name in values
            }


def database_graph(tables: Sequence[Relation], note: Note) -> Graph:
    choices = {table.name: _choices(table) for table in tables}
    return replace(tables_as_graph(tables, note), reading=Reading(tables={"database": choices}))


def _choices(table: Relation) -> dict[str, Any]:
    return {
        "key": list(table.key),
        "foreign_keys": [
            [list(foreign.columns), foreign.table, list(foreign.referenced)]
            for foreign in table.foreign_keys
        ],
        "is_link": table.is_link,
        "values": table.value_columns(),
        "ranges": table.ranges,
        "gaps": table.gaps,
    }


def _follow(table: Relation, choices: dict[str, Any], tables: Sequence[Relation]) -> None:
    """A part of a database may lack some of its tables and columns."""
    columns_of = {other.name: other.columns.keys() for other in tables}
    declared = {foreign[:3]: foreign for foreign in table.foreign_keys}
    table.key = tuple(choices["key"]) if set(choices["key"]) <= table.columns.keys() else ()
    table.foreign_keys = [
        declared.get(parts, ForeignKey(*parts))
        for columns, target, referenced in choices["foreign_keys"]
        if set(columns) <= table.columns.keys() and set(referenced) <= columns_of.get(target, set())
        for parts in [(tuple(columns), target, tuple(referenced))]
    ]
    table.left_out = set(table.columns) - set(choices["values"])
    table.is_link, table.ranges = choices["is_link"], choices["ranges"]
