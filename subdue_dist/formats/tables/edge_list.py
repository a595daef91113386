"""Reads CSV and TSV edge lists and triples, with or without a table of vertices."""

import os
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.notes import Caution, Note, excerpt
from subdue_dist.formats.assemble import (
    UNLABELLED_EDGE,
    UNLABELLED_VERTEX,
    Edges,
    Labels,
    Vertices,
    assemble,
)
from subdue_dist.formats.flat import EXAMPLE, MARKS, unflatten, vertices_path
from subdue_dist.formats.names import FIRST_TEXT_KEY, Keys, Names, VertexIndex
from subdue_dist.formats.options import FilePath, ReadOptions
from subdue_dist.formats.source import Column, Source, open_source
from subdue_dist.formats.tables.headers import DIRECTIONS, Layout, edge_layout, vertex_layout
from subdue_dist.formats.tables.sheet import Sheet, TextColumn
from subdue_dist.model.graph import Graph


class _Table(NamedTuple):
    path: FilePath
    lines: NDArray[np.int32]
    keys: list[Keys]
    labels: Labels
    extras: dict[str, Labels]

    def error(self, cause: str, row: Any) -> InputError:
        return InputError(cause, self.path, int(self.lines[row]))


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    names = Names()
    sheet = Sheet(source, "\t" if options.format == "tsv" else None)
    edges = _read_table(sheet, edge_layout(sheet, options, note), names, note)
    if options.vertices is not None:
        with open_source(options.vertices) as vertex_source:
            sheet = Sheet(vertex_source)
            vertices = _read_table(sheet, vertex_layout(sheet, options, note), names, note)
        return _with_declared_vertices(vertices, edges, names)
    if options.vertex_label is not None:
        raise UsageError("--vertex-label names a column of the table given with --vertices")
    if (beside := vertices_path(source.path)).is_file():
        note(f"all vertices share one label; --vertices {beside} would give them their own")
    _check_numbering(edges, names, note)
    return _with_implied_vertices(edges, names)


def _read_table(sheet: Sheet, layout: Layout, names: Names, note: Note) -> _Table:
    lines, keys = Column(np.int32), {number: Column(np.int64) for number in layout.ids}
    texts = {number: TextColumn() for number in (*layout.labels, *layout.extras.values())}
    for rows in sheet.rows(layout.first_line, len(layout.names)):
        lines.extend(rows.lines)
        for number, column in keys.items():
            if (empty := rows.empty(number)).any():
                cause = f"the id in column {excerpt(layout.names[number])} is missing"
                raise sheet.source.error(cause, rows.lines[empty][0])
            column.extend(names.keys(*rows.column(number)))
        for number, text in texts.items():
            text.extend(rows, number)
    found = {number: text.labels() for number, text in texts.items()}
    row_lines = lines.take()
    unlabelled = UNLABELLED_VERTEX if len(layout.ids) == 1 else UNLABELLED_EDGE
    labels = _combined([found[number] for number in layout.labels], len(row_lines))
    if layout.labels and "" in labels.names:
        count = np.count_nonzero(labels.codes == labels.names.index(""))
        note(f"{sheet.source.path}: rows without a label get {unlabelled!r}: {count:,}")
    table = _Table(
        sheet.source.path,
        row_lines,
        [keys[number].take() for number in layout.ids],
        labels._replace(names=[name or unlabelled for name in labels.names]),
        {role: found[number] for role, number in layout.extras.items()},
    )
    _refuse_second_header(table, layout, names)
    return table


def _combined(columns: list[Labels], count: int) -> Labels:
    if len(columns) > 1:
        return Labels.of(map(", ".join, zip(*(column.texts() for column in columns), strict=True)))
    return columns[0] if columns else Labels.same("", count)


def _refuse_second_header(table: _Table, layout: Layout, names: Names) -> None:
    """Tables that were pasted together would otherwise gain an edge from `source` to `target`."""
    header = [layout.names[number] for number in layout.ids]
    if len(header) == 2 and not header[0].isdigit():
        source, target = map(names.key, header)
        repeats = np.flatnonzero((table.keys[0] == source) & (table.keys[1] == target))
        if len(repeats):
            raise table.error("the header is repeated; keep the first one only", repeats[0])


def _directions(edges: _Table) -> NDArray[np.bool_] | bool:
    if "directed" not in edges.extras:
        return True
    words, codes = edges.extras["directed"]
    for code, word in enumerate(words):
        if word.lower() not in DIRECTIONS:
            cause = f"directed must be true or false, not {excerpt(word)}"
            raise edges.error(cause, np.argmax(codes == code))
    return np.array([DIRECTIONS[word.lower()] for word in words], bool)[codes]


def _with_declared_vertices(vertices: _Table, edges: _Table, names: Names) -> Graph:
    keys = vertices.keys[0]
    index = VertexIndex(keys)
    if index.repeated is not None:
        name = excerpt(names.spell(keys[index.repeated]))
        raise vertices.error(f"vertex {name} is declared twice", index.repeated)
    source, target = map(index.positions, edges.keys)
    if len(missing := np.flatnonzero((source < 0) | (target < 0))):
        row = missing[0]
        name = excerpt(names.spell(edges.keys[int(source[row] >= 0)][row]))
        raise edges.error(f"the edge names vertex {name}, which is not in {vertices.path}", row)
    graph = assemble(
        Vertices(names.ids(keys), vertices.labels),
        Edges(source, target, edges.labels, _directions(edges)),
    )
    if EXAMPLE not in vertices.extras:
        return graph
    marks: dict[str, list[Any]] = {mark: [None] * len(keys) for mark in MARKS}
    marks |= {mark: column.texts() for mark, column in vertices.extras.items()}
    return unflatten(graph, marks, edges.path)


def _check_numbering(edges: _Table, names: Names, note: Note) -> None:
    """Text among numbered ids is usually a total, a unit, NaN, or 1.0 for 1, and no new vertex."""
    is_text = [keys >= FIRST_TEXT_KEY for keys in edges.keys]
    rows = np.flatnonzero(is_text[0] | is_text[1])
    if not len(rows) or all(column.all() for column in is_text):
        return
    first = names.spell(max(keys[rows[0]] for keys in edges.keys))
    if re.fullmatch(r"[0-9]+\.0+", first):
        whole = first.partition(".")[0]
        if any((keys == names.key(whole)).any() for keys in edges.keys):
            cause = f"the ids {first} and {whole} would be two vertices; write all ids one way"
            raise edges.error(cause, rows[0])
    if not first.isdigit():
        cause = f"{excerpt(first)} is taken as an id, though others are whole numbers"
        note(Caution(edges.error(cause, rows[0])))


def _with_implied_vertices(edges: _Table, names: Names) -> Graph:
    """Vertices come in the order of their numbers if they have any, else of first mention."""
    keys = np.concatenate(edges.keys)
    keys.sort()
    keys = keys[np.diff(keys, prepend=keys[:1] - 1) != 0]
    ids = names.ids(keys)
    source, target = map(VertexIndex(keys).positions, edges.keys)
    if ids.dtype == object:
        ranks = _numbers_in(ids.tolist())
        if ranks is None:
            ranks = _first_mentions(source, target, len(ids))
        order = np.argsort(ranks, kind="stable")
        position = np.empty(len(order), np.int32)
        position[order] = np.arange(len(order))
        ids, source, target = ids[order], position[source], position[target]
    return assemble(
        Vertices(ids, Labels.same(UNLABELLED_VERTEX, len(ids))),
        Edges(source, target, edges.labels, _directions(edges)),
    )


def _numbers_in(ids: list[str]) -> NDArray[np.int64] | None:
    """The number of each id, if all are numbered alike, as 007 and 012 or n7 and n12 are."""
    prefix = len(os.path.commonprefix(ids).rstrip("0123456789"))  # noqa: RUF071
    try:
        return np.array([int(name[prefix:]) for name in ids], np.int64)
    except (ValueError, OverflowError):
        return None


def _first_mentions(source: NDArray[np.int32], target: NDArray[np.int32], count: int) -> Any:
    ends = np.column_stack([source, target]).ravel()
    first = np.full(count, len(ends))
    np.minimum.at(first, ends, np.arange(len(ends)))
    return first
