"""Which column of an edge list, or of its table of vertices, holds what.

The options come first, then what the file says of itself, then the reading of an earlier input.
Where the values then allow two readings, the file is refused.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.flat import MARKS
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import plain
from subdue_dist.formats.tables.columns import Columns, Layout, names_in
from subdue_dist.formats.tables.header import (
    header_with,
    is_number,
    named_header,
    recurs,
    unnamed_header,
)
from subdue_dist.formats.tables.preamble import Preamble
from subdue_dist.formats.tables.sheet import Row, Sheet

_SURE_END_NAMES = (
    *(("source", "target"), ("source", "destination"), ("from", "to")),
    *(("src", "dst"), ("src", "dest"), ("src", "tgt")),
)
# These others could also be the two ends of an edge.
_END_NAMES = (
    *_SURE_END_NAMES,
    *(("head", "tail"), ("subject", "object"), ("start", "end")),
    *(("parent", "child"), ("node1", "node2"), ("u", "v")),
)
_END_SUFFIXES = ("", "id", "node", "nodeid", "nid", "vertex")
_EDGE_LABELS = ("label", "edgelabel", "relation", "relationship", "rel", "predicate", "type")
_ID_NAMES = ("id", "nodeid", "vertexid", "node", "vertex", "key", "name")
_VERTEX_LABELS = ("label", "vertexlabel", "nodelabel", "type", "kind")
_SMILES = re.compile(r"(\[[^\]]+\]|Br|Cl|[BCNOPSFIbcnops])(\[[^\]]+\]|Br|Cl|[BCNOPSFIbcnops\W\d])*")
_SMILES_CHAIN = re.compile(r"[CcNn](\(|=|1[cC])|CC[CNO]")
_MARGIN = 4
"""How many times more values the ends must share with each other than with the labels."""

Earlier = dict[str, Any] | None


def edge_layout(
    sheet: Sheet, preamble: Preamble, options: ReadOptions, earlier: Earlier, note: Note
) -> Layout:
    asked = names_in(options.columns)
    if options.columns is not None and (len(asked) not in (2, 3) or asked[0] == asked[1]):
        raise UsageError(
            f"--columns takes SOURCE,TARGET or SOURCE,TARGET,LABEL, not {options.columns!r}"
        )
    columns = Columns(sheet, _edge_header(sheet, preamble, options, earlier))
    if len(columns.names) < 2:
        cause = f"expected a source and a target, not {excerpt(columns.top.cells[0])}"
        raise columns.error(f"{cause}; --format names another format")
    ends, labels = _edge_columns(columns, preamble, asked, earlier)
    extras = _direction_column(columns, [*ends, *(labels or ())])
    if options.edge_label is not None:
        labels = list(map(columns.find, names_in(options.edge_label)))
    elif labels is None:
        labels = [
            column
            for column in columns.label(_EDGE_LABELS, [*ends, *extras.values()], "--edge-label")
            if plain(columns.names[column]) in _EDGE_LABELS or not columns.is_measurement(column)
        ]
    return columns.layout(ends, labels, extras, note)


def vertex_layout(
    sheet: Sheet,
    is_vertex: Callable[[str], bool],
    options: ReadOptions,
    earlier: Earlier,
    note: Note,
) -> Layout:
    """`is_vertex` says whether an edge names this id."""
    asked = names_in(options.vertex_label)
    header = _known_header(sheet, asked, earlier) or named_header(sheet, _names_vertices)
    if not header and not is_vertex(sheet.table_rows()[0].cells[0]):
        header = unnamed_header(sheet, "give the table the header id,label")
    columns = Columns(sheet, header)
    names = list(map(plain, columns.names))
    ids = [next((names.index(name) for name in _ID_NAMES if name in names), 0)]
    extras = {mark: columns.names.index(mark) for mark in MARKS if mark in columns.names}
    # A table that `convert` wrote has its labels under `label`, whatever they were made from.
    is_converted = earlier and earlier["labels"] and not earlier["named"] and "label" in names
    labels = None if is_converted else columns.like(earlier, "labels")
    if options.vertex_label is not None:
        labels = list(map(columns.find, asked))
    elif labels is None:
        labels = columns.label(_VERTEX_LABELS, ids, "--vertex-label")
    return columns.layout(ids, labels, extras, note)


def _edge_header(
    sheet: Sheet, preamble: Preamble, options: ReadOptions, earlier: Earlier
) -> Row | None:
    if options.header is False or preamble.is_konect:
        return None
    asked = names_in(options.columns) + names_in(options.edge_label)
    header = _known_header(sheet, asked, earlier)
    if header := header or named_header(sheet, lambda row: _names_edges(sheet, row)):
        return header
    first = sheet.table_rows()[0]
    # `type` is as often a relation as the name of a column.
    names_label = set(map(plain, first.cells)) & set(_EDGE_LABELS) - {"type"}
    is_alone = not any(names_label & set(map(plain, row.cells)) for row in sheet.table_rows()[1:])
    if options.header or (names_label and is_alone):
        return first
    if earlier and not earlier["named"]:
        return unnamed_header(sheet, None)
    if not asked:
        _refuse_molecules(Columns(sheet, first))
    remedy = "say which with --header or --no-header, or name --columns"
    return unnamed_header(sheet, remedy, bool(_named_ends(first.cells)))


def _known_header(sheet: Sheet, asked: Sequence[str], earlier: Earlier) -> Row | None:
    """The row with the names that the options give, or else that an earlier table had."""
    if names := [name for name in asked if not name.isdigit()]:
        return header_with(sheet, names) or sheet.table_rows()[0]
    if not earlier or not earlier["named"]:
        return None
    names = [earlier["names"][column] for column in earlier["ids"]]
    return None if any(map(str.isdigit, names)) else header_with(sheet, names)


def _names_edges(sheet: Sheet, row: Row) -> bool:
    if not _named_ends(row.cells):
        return False
    if _named_ends(row.cells, _SURE_END_NAMES) or set(map(plain, row.cells)) & set(_EDGE_LABELS):
        return True
    rows = sheet.table_rows()
    return row.line <= rows[0].line and not recurs(row, rows)


def _named_ends(names: Sequence[str], pairs: Sequence[tuple[str, str]] = _END_NAMES) -> list[int]:
    found = list(map(plain, names))
    for source, target in pairs:
        for suffix in _END_SUFFIXES:
            if source + suffix in found and target + suffix in found:
                return [found.index(source + suffix), found.index(target + suffix)]
    return []


def _names_vertices(row: Row) -> bool:
    names = list(map(plain, row.cells))
    starts_with_id = names[0] == "id" or (names[0] in ("node", "vertex") and len(names) > 1)
    return starts_with_id or len({*_ID_NAMES, *_VERTEX_LABELS}.intersection(names)) >= 2


def _edge_columns(
    columns: Columns, preamble: Preamble, asked: list[str], earlier: Earlier
) -> tuple[list[int], list[int] | None]:
    """The two ends, and the label's columns, or None if these are still to be chosen."""
    if asked:
        chosen = list(map(columns.find, asked))
        return chosen[:2], chosen[2:]
    named, alike = _named_ends(columns.names), columns.like(earlier, "ids")
    by_name = bool(earlier and earlier["named"] and columns.header)
    if alike and (by_name or not named or named == alike):
        return alike, columns.like(earlier, "labels")
    if named:
        is_known = earlier and (by_name or not earlier["labels"])
        return named, columns.like(earlier, "labels") if is_known else None
    if preamble.directed is not None and not columns.header:
        return [0, 1], []
    used = [column for column, name in enumerate(columns.names) if name or column]
    if found := _ends_and_label(columns, used):
        _refuse_two_numberings(columns, *found[0])
        return found
    example = ",".join(columns.names[column] for column in used[:3])
    shown = excerpt(columns.sheet.text_of(columns.top))
    raise columns.error(
        f"which of the {len(columns.names)} columns of {shown} hold the edge? "
        f"Say so with --columns SOURCE,TARGET[,LABEL], such as --columns {example}, "
        "or with the header source,target,label"
    )


def _refuse_two_numberings(columns: Columns, source: int, target: int) -> None:
    """Under `user_id,item_id`, the row `1,1` is hardly a loop."""
    names = columns.names[source], columns.names[target]
    for row in columns.rows if all(plain(name).endswith("id") for name in names) else ():
        if is_number(number := row.cell(source)) and number == row.cell(target):
            raise columns.error(
                f"{names[0]} {number} and {names[1]} {number} could be one vertex or two; say one "
                f"with --columns {','.join(names)}, or give each column's ids a prefix of its own"
            )


def _ends_and_label(columns: Columns, used: list[int]) -> tuple[list[int], list[int]] | None:
    """Of three columns, the ends are the two that hold the same values."""
    if len(used) != 3:
        return (used, []) if len(used) == 2 else None
    readings = [([end for end in used if end != label], label) for label in used]
    for ends, label in readings:
        if plain(columns.names[label]) in _EDGE_LABELS:
            return ends, [label]
    if list(map(columns.is_measurement, used)) == [False, False, True]:
        return used[:2], []
    for ends, label in readings:
        source, target, labels = map(columns.values, [*ends, label])
        is_apart = len(source & target) > _MARGIN * len(labels & (source | target))
        # A number could as well be a weight, or an id.
        if is_apart and not columns.is_numeric(label):
            return ends, [label]
    return ([0, 2], [1]) if not columns.header and _are_triples(columns) else None


def _are_triples(columns: Columns) -> bool:
    """Head, relation and tail, where no tail is a head: the relations are a few other words."""
    heads, relations, tails = map(columns.values, range(3))
    is_few = len(relations) < len(tails) and len(relations) <= len(heads)
    are_words = not columns.is_numeric(1) and columns.is_numeric(0) >= columns.is_numeric(2)
    return is_few and are_words and not relations & (heads | tails)


def _refuse_molecules(columns: Columns) -> None:
    for column, name in enumerate(columns.names):
        values = columns.values(column)
        chains = [text for text in values if _SMILES_CHAIN.search(text) and _SMILES.fullmatch(text)]
        if "smiles" in plain(name) or 2 * len(chains) > len(values):
            raise columns.error(
                f"column {column + 1} holds molecules as SMILES, which cannot be read; save them "
                "in gSpan's format, or name the columns of an edge list with --columns"
            )


def _direction_column(columns: Columns, taken: Collection[int]) -> dict[str, int]:
    """Ours is `directed`; Gephi's is `Type`, which elsewhere is a label."""
    for column, name in enumerate(map(plain, columns.names)):
        values = {value.lower() for value in columns.values(column)} if name == "type" else None
        is_gephis = values and values <= {"directed", "undirected"}
        if column not in taken and (name == "directed" or is_gephis):
            return {"directed": column}
    return {}
