"""Tables as a graph: a row is a vertex, its values hang off it, and a foreign key is an edge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import Caution, Note, excerpt
from subdue_dist.common.io.quotes import quoted
from subdue_dist.formats.assemble import Edges, Labels, Vertices, assemble
from subdue_dist.formats.tables.bins import Ranges, binned, obstacle
from subdue_dist.model.graph import Graph

Positions = NDArray[np.int64]


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    table: str
    referenced: tuple[str, ...]
    spellings: Mapping[str, str] | None = None
    """The key that a value stands for, where the database holds them equal and the text differs."""

    @property
    def name(self) -> str:
        return "+".join(self.columns)


@dataclass
class Relation:
    """A table of a database, and how it maps to the graph."""

    name: str
    row_count: int
    columns: dict[str, Labels]
    """Each as text. An absent value is empty, and no other name is listed twice."""
    key: tuple[str, ...] = ()
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    """The columns that give no labels, though they are no keys."""
    is_link: bool = False
    """Whether each row is an edge between the rows that its two foreign keys name."""
    ranges: dict[str, Ranges] = field(default_factory=dict)
    gaps: dict[str, list[str]] = field(default_factory=dict)
    """For each column of a CSV file, the marks that exporting it with gaps has left."""

    def values(self, columns: Sequence[str]) -> Labels:
        """The columns as one, which is absent where any part is."""
        if len(columns) == 1:
            return self.columns[columns[0]]
        rows = zip(*(self.columns[column].texts() for column in columns), strict=True)
        return Labels.of(joined_key(row) if all(row) else "" for row in rows)

    def is_unique(self, columns: Sequence[str]) -> bool:
        names = self.values(columns).names
        return len(names) == self.row_count and "" not in names

    def value_columns(self) -> list[str]:
        keys = {column for foreign in self.foreign_keys for column in foreign.columns}
        keys.update(self.key if len(self.key) == 1 else ())
        return [column for column in self.columns if column not in keys | self.left_out]


def whole(key: str) -> str:
    """pandas writes 1.0 for 1 in a column that has gaps."""
    return key.removesuffix(".0")


def joined_key(parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    return ",".join(quoted(text) if "," in text or '"' in text else text for text in parts)


def tables_as_graph(tables: Sequence[Relation], note: Note) -> Graph:
    """All rows come first, table by table in the order of their names, and then all values."""
    tables = sorted(tables, key=lambda table: table.name)
    builder = _Builder({table.name: table for table in tables}, note)
    for table in tables:
        if not table.is_link:
            builder.add_rows(table)
    for table in tables:
        if table.is_link:
            builder.add_links(table)
        else:
            builder.add_columns(table)
    return builder.graph()


class _Builder:
    def __init__(self, tables: dict[str, Relation], note: Note) -> None:
        self._tables, self._note = tables, note
        self._first_vertex: dict[str, int] = {}
        self._ids: list[str] = []
        self._vertex_labels: list[Labels] = []
        self._edge_labels: list[Labels] = []
        self._sources, self._targets = [np.empty(0, np.int64)], [np.empty(0, np.int64)]

    def graph(self) -> Graph:
        ends = np.concatenate(self._sources), np.concatenate(self._targets)
        return assemble(
            Vertices(
                np.fromiter(self._ids, object, len(self._ids)), Labels.joined(self._vertex_labels)
            ),
            Edges(*ends, Labels.joined(self._edge_labels), directed=True),
        )

    def add_rows(self, table: Relation) -> None:
        self._first_vertex[table.name] = len(self._ids)
        keyed = table.key and table.is_unique(table.key)
        names = (
            table.values(table.key).texts() if keyed else map(str, range(1, table.row_count + 1))
        )
        prefix = f"{table.name}:"
        self._ids += [prefix + name for name in names]
        self._vertex_labels.append(Labels.same(table.name, table.row_count))

    def add_columns(self, table: Relation) -> None:
        rows = self._first_vertex[table.name] + np.arange(table.row_count)
        parts = [f"{table.row_count:,} rows as vertices"]
        if table.key:
            parts.append(f"key {'+'.join(table.key)}")
        for foreign in table.foreign_keys:
            self._add_edges(rows, self._referenced_vertices(table, foreign), foreign.name)
            parts.append(f"{foreign.name} -> {foreign.table}")
        described = []
        for column in table.value_columns():
            values, ranges = table.columns[column], table.ranges.get(column)
            self._add_values(rows, binned(values, ranges or ()), column)
            remark = "" if ranges is None else " (binned)" if ranges else obstacle(values)
            described.append(column + remark)
        if described:
            parts.append(f"values {', '.join(described)}")
        self._note(f"table {table.name}: {'; '.join(parts)}")

    def add_links(self, table: Relation) -> None:
        if len(table.foreign_keys) != 2:  # a part of a database may lack the table at one end
            return
        first, second = table.foreign_keys
        ends = self._referenced_vertices(table, first), self._referenced_vertices(table, second)
        added = self._add_edges(*ends, table.name)
        self._note(
            f"table {table.name}: {added:,} of {table.row_count:,} rows as edges from "
            f"{first.table} ({first.name}) to {second.table} ({second.name})"
        )

    def _add_values(self, rows: Positions, values: Labels, column: str) -> None:
        present = np.array([name != "" for name in values.names], bool)[values.codes]
        owners = rows[present]
        self._add_edges(owners, len(self._ids) + np.arange(len(owners)), column)
        row_ids, suffix = self._ids[rows[0] : rows[-1] + 1] if len(rows) else [], f".{column}"
        self._ids += [name + suffix for name in compress(row_ids, present.tolist())]
        self._vertex_labels.append(Labels(values.names, values.codes[present]))

    def _add_edges(self, sources: Positions, targets: Positions, label: str) -> int:
        present = (sources >= 0) & (targets >= 0)
        self._sources.append(sources[present])
        self._targets.append(targets[present])
        self._edge_labels.append(Labels.same(label, len(self._sources[-1])))
        return len(self._sources[-1])

    def _referenced_vertices(self, table: Relation, foreign: ForeignKey) -> Positions:
        """For each row the vertex that it refers to, or -1."""
        keys = self._tables[foreign.table].values(foreign.referenced).texts()
        vertex_of = dict(zip(keys, count(self._first_vertex[foreign.table])))
        vertex_of.pop("", None)
        subject = f"table {table.name}: {foreign.name}"
        if len(vertex_of) < len(keys) - keys.count(""):
            raise InputError(
                f"{subject} refers to values that repeat in {foreign.table}, so it names no one "
                f"row; --foreign-key {table.name}.{foreign.columns[0]}= leaves it out"
            )
        names, codes = table.values(foreign.columns)
        vertices = np.fromiter(map(vertex_of.get, names, repeat(-1)), np.int64)
        dangling = np.zeros(len(names), bool)
        for code in np.flatnonzero(vertices < 0).tolist():
            key = (foreign.spellings or {}).get(names[code], whole(names[code]))
            vertices[code] = vertex_of.get(key, -1)
            dangling[code] = names[code] != "" and vertices[code] < 0
        if dangling.any():
            line = (
                f"{subject} matches no row of {foreign.table} in {dangling[codes].sum():,} rows, "
                f"such as {excerpt(names[int(dangling.argmax())])}; these get no edge"
            )
            self._note(Caution(line))
        return vertices[codes]
