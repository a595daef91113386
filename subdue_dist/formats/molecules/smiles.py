"""Reads SMILES: one a line, perhaps with a name, or in a column of a table."""

import re
from collections.abc import Iterator

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.csv_file import plain
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.detect import plain_name
from subdue_dist.formats.molecules.classes import with_classes
from subdue_dist.formats.molecules.graphs import (
    Record,
    chem,
    molecule_graph,
    name_of,
    quietly,
    rejection,
)
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.tables.column_names import named_ends
from subdue_dist.formats.tables.columns import Columns, names_in
from subdue_dist.formats.tables.header import header_with, named_header
from subdue_dist.formats.tables.sheet import Sheet
from subdue_dist.model.graph import Graph

MAX_SMILES = 10_000
"""Characters. RDKit's time grows faster than the size of a molecule."""

_ATOM = r"\[[^\]]+\]|Br|Cl|[BCNOPSFIbcnops]"
_SMILES = re.compile(rf"(?:{_ATOM})(?:{_ATOM}|[-=#$:/\\().%*<>\d])*+")
_CHAIN = re.compile(r"[CcNn](\(|=|1[cC])|CC[CNO]")
_CELLS = re.compile(r'[^,;\t|"\s][^,;\t|"]*')
_HEADER = re.compile(r"(?i)(canonical|isomeric|canon|iso|std|mol)?[ _.-]?smiles(_\w+)?|\w+_smiles")
_SAMPLE_LINES, _TITLE_LINES = 100, 30
_NAMES = ("name", "moleculename", "compoundname", "title", "id", "molid", "compoundid", "cid")


def holds_smiles(head: bytes) -> bool:
    """Whether a table that begins so lists molecules. An edge list may have them as its ids."""
    lines = head.decode("utf-8-sig", "replace").splitlines()[:_SAMPLE_LINES]
    rows = [cells for line in lines if (cells := [*map(str.strip, _CELLS.findall(line))])]
    top = rows[:_TITLE_LINES]
    if any(map(named_ends, top)):
        return False
    if top and any(map(_HEADER.fullmatch, top[0])):
        return True
    counts = [sum(_is_smiles(cell.split()[0]) for cell in row) for row in rows]
    has_header = any(_HEADER.fullmatch(cell) for row in top for cell in row)
    return 2 * counts.count(1) > len(rows) or (has_header and any(counts))


def _is_smiles(text: str) -> bool:
    """Words such as `CON` and ids such as `C12` are SMILES too, so it takes some chemistry."""
    is_sequence = len(text) > 3 and not text.strip("ACGTN")
    return bool(_CHAIN.search(text) and _SMILES.fullmatch(text)) and not is_sequence


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    with quietly():
        if _is_table(source):
            return _read_table(source, options, note)
        graph, _ = molecule_graph(_lines(source), source.path, note)
    return with_classes(graph, {}, source.path, options, note)


def _is_table(source: Source) -> bool:
    """A name may hold anything, so a .smi file is a table only under a header that shows it."""
    if source.is_table or plain_name(source.path).suffix in (".csv", ".tsv"):
        return True
    first = source.head.decode("utf-8-sig", "replace").strip().partition("\n")[0]
    cells = [cell.strip() for cell in _CELLS.findall(first)]
    has_header = len(cells) > 1 and any(map(_HEADER.fullmatch, cells))
    return has_header or bool(re.match(r"\S*[,;]", first))


def _lines(source: Source) -> Iterator[Record]:
    for number, line in source.lines():
        words = line.split()
        if words and not words[0].startswith("#") and not _HEADER.fullmatch(words[0]):
            yield _record(number, line.strip(), "")


def _record(line: int, smiles: str, name: str) -> Record:
    place = f"line {line}"
    if len(smiles) > MAX_SMILES:
        return Record(place, f"it has more than {MAX_SMILES:,} characters", name, smiles)
    # RDKit would stop at the first other character, and return the start of the molecule.
    if not all(word.isascii() and word.isprintable() for word in smiles.split(None, 1)[:1]):
        return Record(place, "it has a character that SMILES lacks", name, smiles)
    molecule = chem().MolFromSmiles(smiles.split()[0] if smiles and "|" not in smiles else smiles)
    if molecule is None:
        return Record(place, rejection(chem().MolFromSmiles(smiles, sanitize=False)), name, smiles)
    own = name_of(molecule) if "|" in smiles else "".join(smiles.split(None, 1)[1:])
    return Record(place, molecule, name or own)


def _read_table(source: Source, options: ReadOptions, note: Note) -> Graph:
    asked = names_in(options.columns)
    if len(asked) > 2:
        raise UsageError("for molecules, --columns takes SMILES or SMILES,NAME")
    columns = _columns(Sheet(source, quotes=options.quotes), asked, options.header)
    names = columns.names
    of_smiles = columns.find(asked[0]) if asked else _smiles_column(columns)
    known = list(map(plain, names))
    of_names = next((known.index(name) for name in _NAMES if name in known), None)
    of_names = columns.find(asked[1]) if asked[1:] else of_names
    columns.sheet.note_title(columns.top, note)
    named = "" if of_names is None else f", name = column {excerpt(names[of_names])}"
    note(f"{source.path}: SMILES = column {excerpt(names[of_smiles])}{named}")
    first_line = columns.header.next_line if columns.header else columns.top.line
    cells, lines = columns.sheet.text_columns(first_line, len(names))
    texts = [column.texts() for column in cells]
    called = [""] * len(lines) if of_names is None else texts[of_names]
    graph, kept = molecule_graph(map(_record, lines, texts[of_smiles], called), source.path, note)
    properties = {
        name: [texts[column][row] for row in kept]
        for column, name in enumerate(names)
        if column not in (of_smiles, of_names)
    }
    return with_classes(graph, properties, source.path, options, note)


def _columns(sheet: Sheet, asked: list[str], has_header: bool | None) -> Columns:
    if has_header is False:
        return Columns(sheet, None)
    names = [name for name in asked if not name.isdigit()]
    header = header_with(sheet, names) if names else None
    header = header or named_header(sheet, lambda row: any(map(_HEADER.fullmatch, row.cells)))
    first = sheet.table_rows()[0]
    is_header = has_header or sheet.source.is_table or not any(map(_SMILES.fullmatch, first.cells))
    return Columns(sheet, header or (first if is_header else None))


def _smiles_column(columns: Columns) -> int:
    def likelihood(column: int) -> tuple[bool, bool, int]:
        name, values = columns.names[column], columns.values(column)
        is_named = bool(_HEADER.fullmatch(name))
        return plain(name) == "smiles", is_named, sum(map(_is_smiles, values))

    return max(range(len(columns.names)), key=likelihood)
