"""Reads CSV and TSV edge lists and triples, with or without a table of vertices."""

import os
import re
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.assemble import (
    UNLABELLED_EDGE,
    UNLABELLED_VERTEX,
    Edges,
    Labels,
    Vertices,
    assemble,
)
from subdue_dist.formats.flat import EXAMPLE, MARKS, unflatten, vertices_path
from subdue_dist.formats.mirrored import without_mirror_images
from subdue_dist.formats.names import FIRST_TEXT_KEY, Keys, Names, VertexIndex
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Column, Source, open_source
from subdue_dist.formats.tables.amounts import label_parts
from subdue_dist.formats.tables.columns import Layout
from subdue_dist.formats.tables.layouts import Earlier, edge_layout, vertex_layout
from subdue_dist.formats.tables.preamble import Preamble, read_preamble
from subdue_dist.formats.tables.sheet import Row, Sheet, TextColumn, is_no_id
from subdue_dist.formats.tables.sides import chosen_sides, keys_apart
from subdue_dist.model.graph import Graph
from subdue_dist.model.reading import Reading

_DIRECTIONS = dict.fromkeys(("true", "1", "directed"), True)
_DIRECTIONS |= dict.fromkeys(("false", "0", "undirected"), False)
_WIDENED = re.compile(r"[0-9]{1,18}\.0+|[0-9](\.[0-9]{1,15})?[eE]\+(0?[0-9]|1[0-7])")
_Ends = tuple[NDArray[np.int32], NDArray[np.int32]]


class Entries(NamedTuple):
    """The rows of a table of edges or of vertices."""

    path: PathName
    lines: NDArray[np.int32]
    keys: list[Keys]
    labels: Labels
    extras: dict[str, Labels]
    choices: dict[str, Any]
    """What the reading keeps of the table."""

    def error(self, cause: str, row: Any) -> InputError:
        return InputError(cause, self.path, int(self.lines[row]))


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    names, earlier = Names(), options.earlier.tables or {}
    preamble = read_preamble(source, options.columns is not None)
    sheet = Sheet(source, "\t" if options.format == "tsv" else None, options.quotes)
    layout = edge_layout(sheet, preamble, options, earlier.get("edges"), note)
    edges = read_entries(sheet, layout, names, earlier.get("edges"), note)
    choices: dict[str, Any] = {"edges": edges.choices}
    if not layout.header and options.header is None and preamble.directed is None:
        _refuse_counts(sheet.table_rows()[0], edges)
    if preamble.is_bipartite and options.bipartite is None:
        options = replace(options, bipartite=True)
    sides = chosen_sides(layout, edges.keys, names, source, options, note)
    if sides is not None:
        choices["sides"] = sides
    if sides:
        _check_numbering(edges, names)
        edges = edges._replace(keys=keys_apart(edges.keys, sides, names))
    if (path := vertices_file(source, options, note)) is None:
        if not sides:
            _check_numbering(edges, names)
        if sheet.delimiter == " ":
            _refuse_comments(edges, names)
        vertices, ends = _implied_vertices(edges, names, bool(sides))
        graph = assemble(vertices, _edges(edges, ends, preamble))
    else:

        def is_vertex(name: str) -> bool:
            return any((keys == names.key(name)).any() for keys in edges.keys)

        with open_source(path) as vertex_source:
            sheet = Sheet(vertex_source, quotes=options.quotes)
            layout = vertex_layout(sheet, is_vertex, options, earlier.get("vertices"), note)
            declared = read_entries(sheet, layout, names, earlier.get("vertices"), note)
        choices["vertices"] = declared.choices
        graph = _with_declared_vertices(declared, edges, names, preamble)
    return replace(graph, reading=Reading(tables=choices))


def vertices_file(source: Source, options: ReadOptions, note: Note) -> PathName | None:
    if options.vertices is not None:
        return options.vertices
    beside = vertices_path(source.path)
    if (options.earlier.tables or {}).get("vertices", {}).get("labels"):
        cause = "the vertices need labels, as those of the graph that this file goes with have"
        raise source.error(f"{cause}; give them in {beside}")
    if options.vertex_label:
        raise UsageError("--vertex-label names a column of the table given with --vertices")
    if beside.is_file():
        note(f"all vertices share one label; --vertices {beside} would give them their own")
    return None


def read_entries(
    sheet: Sheet, layout: Layout, names: Names, earlier: Earlier, note: Note
) -> Entries:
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
    parts, choices = label_parts([found[number] for number in layout.labels], layout, earlier, note)
    labels = _combined(parts, len(row_lines))
    if layout.labels and "" in labels.names:
        count = np.count_nonzero(labels.codes == labels.names.index(""))
        note(f"{sheet.source.path}: rows without a label get {unlabelled!r}: {count:,}")
    table = Entries(
        sheet.source.path,
        row_lines,
        [keys[number].take() for number in layout.ids],
        labels._replace(names=[name or unlabelled for name in labels.names]),
        {role: found[number] for role, number in layout.extras.items()},
        layout.choices() | choices,
    )
    _refuse_second_header(table, layout, names)
    return table


def _combined(columns: list[Labels], count: int) -> Labels:
    if len(columns) > 1:
        return Labels.of(map(", ".join, zip(*(column.texts() for column in columns), strict=True)))
    return columns[0] if columns else Labels.same("", count)


def _refuse_second_header(table: Entries, layout: Layout, names: Names) -> None:
    """Tables that were pasted together would otherwise gain an edge from `source` to `target`."""
    header = [layout.names[number] for number in layout.ids]
    if len(header) == 2 and not header[0].isdigit():
        source, target = map(names.key, header)
        repeats = np.flatnonzero((table.keys[0] == source) & (table.keys[1] == target))
        if len(repeats):
            raise table.error("the header is repeated; keep the first one only", repeats[0])


def _edges(edges: Entries, ends: _Ends, preamble: Preamble) -> Edges:
    if "directed" not in edges.extras:
        found = Edges(*ends, edges.labels, preamble.directed is not False)
        return without_mirror_images(found) if preamble.directed is False else found
    words, codes = edges.extras["directed"]
    for code, word in enumerate(words):
        if word.lower() not in _DIRECTIONS:
            cause = f"directed must be true or false, not {excerpt(word)}"
            raise edges.error(cause, np.argmax(codes == code))
    directed = np.array([_DIRECTIONS[word.lower()] for word in words], bool)[codes]
    return Edges(*ends, edges.labels, directed)


def _with_declared_vertices(
    vertices: Entries, edges: Entries, names: Names, preamble: Preamble
) -> Graph:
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
        Vertices(names.ids(keys), vertices.labels), _edges(edges, (source, target), preamble)
    )
    if EXAMPLE not in vertices.extras:
        return graph
    marks: dict[str, list[Any]] = {mark: [None] * len(keys) for mark in MARKS}
    marks |= {mark: column.texts() for mark, column in vertices.extras.items()}
    return unflatten(graph, marks, edges.path)


def _check_numbering(edges: Entries, names: Names) -> None:
    """Refuse text among numbered ids that is a gap, a total, a row of units, or a respelled id."""
    is_text = [keys >= FIRST_TEXT_KEY for keys in edges.keys]
    rows = np.flatnonzero(is_text[0] | is_text[1])
    if not len(rows) or all(column.all() for column in is_text):
        return
    remedy = "remove the row, or list every vertex with --vertices"
    texts = names.texts()
    words = [text for text in texts if not text.isdigit()]
    is_one_row = len(rows) == 1 < len(edges.lines) - 1 and is_text[0][rows] & is_text[1][rows]
    are_numbers = 2 * len(rows) < len(edges.lines) or 2 * len(words) < len(texts)
    numbers = None
    for word in words:
        if _WIDENED.fullmatch(word):
            numbers = numbers or set(np.concatenate(edges.keys).tolist())
            if (whole := int(Decimal(word))) not in numbers:
                continue
            cause = f"the ids {word} and {whole} would be two vertices; write all ids one way"
        elif is_one_row or (are_numbers and is_no_id(word)):
            cause = f"{excerpt(word)} stands among ids that are whole numbers; {remedy}"
        else:
            continue
        if (named := np.equal(edges.keys, names.key(word)).any(axis=0)).any():
            raise edges.error(cause, named.argmax())


def _refuse_comments(edges: Entries, names: Names) -> None:
    if (is_marked := edges.keys[0] == names.key("#")).any():
        remedy = "remove it, or list every vertex with --vertices"
        raise edges.error(f"the line could be a comment or an edge; {remedy}", is_marked.argmax())


def _refuse_counts(first: Row, edges: Entries) -> None:
    """Many programs put the numbers of vertices and edges on the first line."""
    source, target = edges.keys
    if len(source) > 1 and target[0] == len(source) - 1 and all(map(str.isdigit, first.cells)):
        highest = max(source[1:].max(), target[1:].max())
        if highest <= source[0] < FIRST_TEXT_KEY:
            cause = "the row could be an edge or the numbers of vertices and edges"
            raise edges.error(f"{cause}; --header leaves it out, and --no-header keeps it", 0)


def _implied_vertices(edges: Entries, names: Names, has_sides: bool) -> tuple[Vertices, _Ends]:
    """Vertices come in the order of their numbers if they have any, else of first mention."""
    keys = distinct(np.concatenate(edges.keys))
    ids = names.ids(keys)
    source, target = map(VertexIndex(keys).positions, edges.keys)
    if ids.dtype == object and not has_sides:
        ranks = numbers_in(ids.tolist())
        if ranks is None:
            ranks = first_mentions(source, target, len(ids))
        order = np.argsort(ranks, kind="stable")
        position = np.empty(len(order), np.int32)
        position[order] = np.arange(len(order))
        ids, source, target = ids[order], position[source], position[target]
    labels = Labels.same(UNLABELLED_VERTEX, len(ids))
    if has_sides:
        labels = Labels.of(name.partition(":")[0] for name in ids)
    return Vertices(ids, labels), (source, target)


def numbers_in(ids: list[str]) -> NDArray[np.int64] | None:
    """The number of each id, if all are numbered alike, as 007 and 012 or n7 and n12 are."""
    prefix = len(os.path.commonprefix(ids).rstrip("0123456789"))  # noqa: RUF071
    try:
        return np.array([int(name[prefix:]) for name in ids], np.int64)
    except (ValueError, OverflowError):
        return None


def first_mentions(source: NDArray[np.int32], target: NDArray[np.int32], count: int) -> Any:
    ends = np.column_stack([source, target]).ravel()
    first = np.full(count, len(ends))
    np.minimum.at(first, ends, np.arange(len(ends)))
    return first
