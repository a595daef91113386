"""Which column of an edge list, or of its table of vertices, holds what.

The options come first, then what the file says of itself, then the reading of an earlier input.
Where the values then allow two readings, the file is refused.
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.csv_file import plain
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.flat import MARKS
from subdue_dist.formats.options import ReadAlike, ReadOptions
from subdue_dist.formats.tables.amounts import DEFAULT_BINS, amount_columns, only_flag
from subdue_dist.formats.tables.column_names import (
    SURE_END_NAMES,
    are_usual,
    named_ends,
    names_two_kinds,
)
from subdue_dist.formats.tables.columns import Columns, Layout, names_in
from subdue_dist.formats.tables.header import (
    header_with,
    named_header,
    recurs,
    unnamed_header,
)
from subdue_dist.formats.tables.preamble import Preamble
from subdue_dist.formats.tables.sheet import Row, Sheet

_EDGE_LABELS = ("label", "edgelabel", "relation", "relationship", "rel", "predicate", "type")
_ID_NAMES = ("id", "nodeid", "vertexid", "node", "vertex", "key", "name")
_VERTEX_LABELS = ("label", "vertexlabel", "nodelabel", "type", "kind")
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
    taken, bins = [*ends, *extras.values()], options.bins
    if options.edge_label is not None:
        labels = list(map(columns.find, names_in(options.edge_label)))
    elif not earlier and not asked[2:] and (bins or not (asked or isinstance(options, ReadAlike))):
        labels, bins = _with_amounts(columns, labels, taken, bins)
    elif labels is None:
        labels = _edge_label(columns, taken)
    return columns.layout(ends, labels, extras, note)._replace(bins=bins)


def _edge_label(columns: Columns, taken: list[int]) -> list[int]:
    return [
        column
        for column in columns.label(_EDGE_LABELS, taken, "--edge-label")
        if plain(columns.names[column]) in _EDGE_LABELS or not columns.is_measurement(column)
    ]


def _with_amounts(
    columns: Columns, labels: list[int] | None, taken: list[int], bins: int | None
) -> tuple[list[int], int | None]:
    """The label's columns, and the number of ranges. Unasked, an amount only fills a void."""
    amounts = amount_columns(columns, [*taken, *(labels or ())], bins)
    if labels is None:
        labels = _edge_label(columns, taken + amounts)
    if bins or (amounts and not labels):
        return labels + amounts, bins or DEFAULT_BINS
    return labels, None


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
    if sheet.source.is_table:
        header = sheet.table_rows()[0]
    if not header and not is_vertex(sheet.table_rows()[0].cells[0]):
        header = unnamed_header(sheet, "give the table the header id,label")
    columns = Columns(sheet, header)
    names = list(map(plain, columns.names))
    ids = [next((names.index(name) for name in _ID_NAMES if name in names), 0)]
    extras = {mark: columns.names.index(mark) for mark in MARKS if mark in columns.names}
    # A table that `convert` wrote has its labels under `label`, whatever they were made from.
    is_converted = earlier and earlier["labels"] and not earlier["named"] and "label" in names
    labels = None if is_converted else columns.like(earlier, "labels")
    flags: list[int] = []
    if options.vertex_label is not None:
        labels = list(map(columns.find, asked))
    elif labels is None:
        taken = [*ids, *extras.values()]
        amounts = amount_columns(columns, taken, options.bins) if options.bins else []
        flags = [] if set(names) & set(_VERTEX_LABELS) else only_flag(columns, taken)
        labels = flags or columns.label(_VERTEX_LABELS, ids + amounts, "--vertex-label")
        labels = labels + amounts
    return columns.layout(ids, labels, extras, note)._replace(bins=options.bins, flags=flags)


def _edge_header(
    sheet: Sheet, preamble: Preamble, options: ReadOptions, earlier: Earlier
) -> Row | None:
    if sheet.source.is_table:
        return sheet.table_rows()[0]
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
    is_two_kinds = len(first.cells) > 1 and all(plain(c).endswith("id") for c in first.cells[:2])
    if (
        options.header
        or (names_label and is_alone)
        or (is_two_kinds and names_two_kinds(*first.cells[:2]))
    ):
        return first
    if earlier and not earlier["named"]:
        return unnamed_header(sheet, None)
    remedy = "say which with --header or --no-header, or name --columns"
    return unnamed_header(sheet, remedy, are_usual(first.cells))


def _known_header(sheet: Sheet, asked: Sequence[str], earlier: Earlier) -> Row | None:
    """The row with the names that the options give, or else that an earlier table had."""
    if names := [name for name in asked if not name.isdigit()]:
        return header_with(sheet, names) or sheet.table_rows()[0]
    if not earlier or not earlier["named"]:
        return None
    names = [earlier["names"][column] for column in earlier["ids"]]
    return None if any(map(str.isdigit, names)) else header_with(sheet, names)


def _names_edges(sheet: Sheet, row: Row) -> bool:
    if not named_ends(row.cells):
        return False
    if named_ends(row.cells, SURE_END_NAMES) or set(map(plain, row.cells)) & set(_EDGE_LABELS):
        return True
    rows = sheet.table_rows()
    return row.line <= rows[0].line and not recurs(row, rows)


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
    named, alike = named_ends(columns.names), columns.like(earlier, "ids")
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
        return found
    if columns.header and names_two_kinds(*(columns.names[column] for column in used[:2])):
        return used[:2], None
    example = ",".join(columns.names[column] for column in used[:3])
    shown = excerpt(columns.sheet.text_of(columns.top))
    raise columns.error(
        f"which of the {len(columns.names)} columns of {shown} hold the edge? "
        f"Say so with --columns SOURCE,TARGET[,LABEL], such as --columns {example}, "
        "or with the header source,target,label"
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


def _direction_column(columns: Columns, taken: Collection[int]) -> dict[str, int]:
    """Ours is `directed`; Gephi's is `Type`, which elsewhere is a label."""
    for column, name in enumerate(map(plain, columns.names)):
        values = {value.lower() for value in columns.values(column)} if name == "type" else None
        is_gephis = values and values <= {"directed", "undirected"}
        if column not in taken and (name == "directed" or is_gephis):
            return {"directed": column}
    return {}
