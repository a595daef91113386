"""Reads a folder of CSV tables, one table a file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import Caution, Note, excerpt
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.detect import files_in, plain_name
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import open_source
from subdue_dist.formats.tables import edge_list
from subdue_dist.formats.tables.keys import infer_keys
from subdue_dist.formats.tables.relational import NUMBER, Table, tables_as_graph, whole
from subdue_dist.formats.tables.sheet import Sheet
from subdue_dist.model.graph import Graph

_NULLS = {"NULL", "\\N"}
_NULLS_AMONG_NUMBERS = {"NA", "N/A", "NaN", "nan", "null", "None"}  # elsewhere NA may be Namibia
_WIDENED = re.compile(r"(-?[0-9]+\.0)?")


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
    named = _with_plain_gaps(named, path, note)
    return Table(path.name[: len(plain_name(path).stem)], len(lines), named), lines


def _with_plain_gaps(columns: dict[str, Labels], path: Path, note: Note) -> dict[str, Labels]:
    """Undo what exporting does to a column with gaps: NULL for a gap, and 34.0 for 34."""
    restored = {}
    for name, (texts, codes) in columns.items():
        if nulls := _nulls(texts):
            note(f"{path}: {' or '.join(sorted(nulls))} in {name} is taken as an empty cell")
            texts = ["" if text in nulls else text for text in texts]
        if "" in texts and all(map(_WIDENED.fullmatch, texts)):
            texts = list(map(whole, texts))
        restored[name] = Labels(texts, codes)
    return restored


def _nulls(texts: Sequence[str]) -> set[str]:
    """The words with which the exporting program marked the column's gaps."""
    found = _NULLS_AMONG_NUMBERS.intersection(texts)
    others = set(texts) - found - _NULLS - {""} if found else set()
    is_numeric = others and all(map(NUMBER.fullmatch, others))
    return _NULLS.intersection(texts) | (found if is_numeric else set())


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
        doubt = f"{excerpt(words[0])} is taken as a key, though others are whole numbers"
        note(Caution(f"{place}: {doubt}"))
