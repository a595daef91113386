"""Reads a folder of CSV tables, one table a file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from subdue_dist.formats import edge_list
from subdue_dist.formats.detect import files_in, plain_name
from subdue_dist.formats.keys import infer_keys
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.relational import Table, tables_as_graph
from subdue_dist.formats.sheet import Sheet
from subdue_dist.formats.source import open_source
from subdue_dist.graph import Graph
from subdue_dist.runtime.errors import InputError
from subdue_dist.runtime.notes import Note, excerpt


def read(folder: Path, options: ReadOptions, note: Note) -> Graph:
    paths: dict[str, Path] = {}
    for path in files_in(folder):
        name = plain_name(path)
        if name.suffix not in (".csv", ".tsv"):
            note(f"{path} is no CSV or TSV table, and is left out")
        elif paths.setdefault(name.stem, path) != path:
            raise InputError(f"{paths[name.stem].name} is a table of the same name", path)
    if sorted(paths) in (["edges", "nodes"], ["edges", "vertices"]):
        with open_source(paths.pop("edges")) as source:
            (vertices,) = paths.values()
            return edge_list.read(source, replace(options, vertices=vertices), note)
    sheets = [(path, *_table(path, note)) for path in paths.values()]
    tables = [table for _, table, _ in sheets]
    infer_keys(tables, note)
    for path, table, lines in sheets:
        _check_key(table, path, lines, note)
    return tables_as_graph(tables, options.bins, note)


def _table(path: Path, note: Note) -> tuple[Table, Sequence[int]]:
    with open_source(path) as source:
        sheet = Sheet(source)
        header = sheet.table_rows()[0]
        sheet.note_title(header, note)
        columns, lines = sheet.text_columns(header.next_line, len(header.cells))
    name, count = Counter(filter(None, header.cells)).most_common(1)[0]
    if count > 1:
        raise InputError(f"two columns are named {excerpt(name)}", path, header.line)
    if any(cell.isdigit() for cell in header.cells[:1]):
        raise InputError("a table needs a header with the names of its columns", path, header.line)
    named = dict(zip(header.cells, columns, strict=True))
    if named.pop("", None) is not None:
        note(f"{path}: columns without a name are left out")
    return Table(path.name[: len(plain_name(path).stem)], len(lines), named), lines


def _check_key(table: Table, path: Path, lines: Sequence[int], note: Note) -> None:
    keys = table.values(table.key).texts() if table.key else []
    line_of: dict[str, int] = {}
    for key, line in zip(keys, lines, strict=False):
        if not key:
            raise InputError(f"the key {table.key[0]} is empty", path, line)
        if line_of.setdefault(key, line) != line:
            raise InputError(f"the key {excerpt(key)} is on line {line_of[key]} too", path, line)
    words = [key for key in keys if not key.isdigit()]
    if words and 2 * len(words) < len(keys):
        place = f"{path}:{line_of[words[0]]}"
        note(f"{place}: {excerpt(words[0])} is taken as a key, though others are whole numbers")
