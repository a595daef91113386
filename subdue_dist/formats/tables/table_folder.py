"""Reads a folder of CSV tables, one table a file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.catalog import LABELS
from subdue_dist.formats.detect import TABLE_SUFFIXES, files_in, plain_name
from subdue_dist.formats.options import ReadAlike, ReadOptions
from subdue_dist.formats.source import open_source
from subdue_dist.formats.tables import edge_list
from subdue_dist.formats.tables.bins import NUMBER
from subdue_dist.formats.tables.column_names import named_ends
from subdue_dist.formats.tables.database import choose_mapping, database_graph, earlier_choices
from subdue_dist.formats.tables.relational import Relation, whole
from subdue_dist.formats.tables.sheet import Sheet, is_no_id
from subdue_dist.model.graph import Graph

_NULLS = {"NULL", "\\N"}
_NULLS_AMONG_NUMBERS = {"NA", "N/A", "NaN", "nan", "null", "None"}  # elsewhere NA may be Namibia
_NULL_WORDS = _NULLS | _NULLS_AMONG_NUMBERS
_ADDED_ZERO = ".0"
_WIDENED = re.compile(r"(-?[0-9]+\.0)?")


def read(folder: Path, options: ReadOptions, note: Note) -> Graph:
    paths: dict[str, Path] = {}
    for path in files_in(folder):
        name = plain_name(path)
        if name.suffix not in TABLE_SUFFIXES:
            note(f"{path} is no CSV, TSV or Parquet table, and is left out")
        elif paths.setdefault(name.stem, path) != path:
            raise InputError(f"{paths[name.stem].name} is a table of the same name", path)
    if pair := _edges_and_vertices(paths, options):
        _refuse_options(options, ("vertices", "foreign_keys"), "an edge list")
        edges, vertices = pair
        with open_source(edges) as source:
            return edge_list.read(source, replace(options, vertices=vertices), note)
    _refuse_options(options, ("vertices", "columns", "bipartite", *LABELS), "a database")
    sheets = [(path, *_table(path, options, note)) for path in paths.values()]
    tables = [table for _, table, _ in sheets]
    choose_mapping(tables, folder, options, note)
    for path, table, lines in sheets:
        _check_key(table, path, lines)
    return database_graph(tables, note)


def _edges_and_vertices(paths: dict[str, Path], options: ReadOptions) -> tuple[Path, Path] | None:
    """A table of vertices, and one other that is called `edges` or names the ends of edges."""
    others = [name for name in paths if name not in ("nodes", "vertices")]
    if len(paths) != 2 or len(others) != 1:
        return None
    edges, vertices = paths[others[0]], paths.get("nodes") or paths["vertices"]
    if others == ["edges"]:
        return edges, vertices
    if options.foreign_keys or earlier_choices(options):
        return None
    with open_source(edges) as source:
        header = Sheet(source, quotes=options.quotes).table_rows()[0]
    return (edges, vertices) if named_ends(header.cells) else None


def _refuse_options(options: ReadOptions, names: Sequence[str], kind: str) -> None:
    """Which options apply depends on what the folder holds."""
    for name in names:
        if getattr(options, name) and not isinstance(options, ReadAlike):
            flag = name.replace("_", "-").replace("keys", "key")
            raise UsageError(f"--{flag} does not apply to a folder that is read as {kind}")


def _table(path: Path, options: ReadOptions, note: Note) -> tuple[Relation, Sequence[int]]:
    with open_source(path) as source:
        sheet = Sheet(source, quotes=options.quotes)
        header = sheet.table_rows()[0]
        sheet.note_title(header, note)
        columns, lines = sheet.text_columns(header.next_line, len(header.cells))
    name, count = Counter(filter(None, header.cells)).most_common(1)[0]
    if count > 1:
        raise InputError(f"two columns are named {excerpt(name)}", path, header.line)
    is_data = header.cells[0].isdigit() or any(
        cell and cell in column.names for cell, column in zip(header.cells, columns, strict=True)
    )
    if options.header is False or (is_data and not options.header):
        cause = "a table needs a header with the names of its columns, once"
        raise InputError(f"{cause}; if this row is one, say so with --header", path, header.line)
    named = dict(zip(header.cells, columns, strict=True))
    if named.pop("", None) is not None:
        note(f"{path}: columns without a name are left out")
    table = Relation(path.name[: len(plain_name(path).stem)], len(lines), named)
    earlier = earlier_choices(options).get(table.name, {}).get("gaps", {})
    for name, column in named.items():
        table.gaps[name] = earlier[name] if name in earlier else _gap_marks(column.names)
        named[name] = _with_plain_gaps(column, table.gaps[name])
        if nulls := sorted(_NULL_WORDS.intersection(table.gaps[name], column.names)):
            note(f"{path}: {' or '.join(nulls)} in {name} is taken as an empty cell")
    return table, lines


def _gap_marks(texts: Sequence[str]) -> list[str]:
    """What exporting does to a column with gaps: NULL for a gap, and 34.0 for 34."""
    nulls = _nulls(texts)
    others = set(texts) - nulls
    is_widened = (nulls or "" in others) and all(map(_WIDENED.fullmatch, others))
    marks = _NULLS | nulls | ({_ADDED_ZERO} if is_widened and others - {""} else set())
    return sorted(marks)


def _with_plain_gaps(column: Labels, marks: Sequence[str]) -> Labels:
    nulls = _NULL_WORDS.intersection(marks)
    texts = column.names
    if not nulls.isdisjoint(texts):
        texts = ["" if text in nulls else text for text in texts]
    return Labels(list(map(whole, texts)) if _ADDED_ZERO in marks else texts, column.codes)


def _nulls(texts: Sequence[str]) -> set[str]:
    """The words with which the exporting program marked the column's gaps."""
    found = _NULLS_AMONG_NUMBERS.intersection(texts)
    others = set(texts) - found - _NULLS - {""} if found else set()
    is_numeric = others and all(map(NUMBER.fullmatch, others))
    return _NULLS.intersection(texts) | (found if is_numeric else set())


def _check_key(table: Relation, path: Path, lines: Sequence[int]) -> None:
    keys = table.values(table.key).texts() if table.key else []
    line_of: dict[str, int] = {}
    for key, line in zip(keys, lines, strict=False):
        if not key:
            raise InputError(f"the key {table.key[0]} is empty", path, line)
        if line_of.setdefault(key, line) != line:
            raise InputError(f"the key {excerpt(key)} is on line {line_of[key]} too", path, line)
    words = [key for key in keys if not key.isdigit()]
    if 2 * len(words) < len(keys) and (word := next(filter(is_no_id, words), None)):
        cause = f"{excerpt(word)} stands among keys that are whole numbers; remove the row"
        raise InputError(cause, path, line_of[word])
