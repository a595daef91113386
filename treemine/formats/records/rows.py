"""Trees stored as rows with an id and a parent's id, in CSV or in JSON."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.csv_file import csv_rows, csv_text, plain
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.io.notes import Caution, excerpt, excerpts
from treemine.formats.detect import PARENT_COLUMN, TITLE_LINES, format_by_content
from treemine.formats.document import Document
from treemine.formats.records import traces
from treemine.formats.records.linked import Cycle, linked_forest
from treemine.formats.records.values import WORDS, decoder, records
from treemine.model.excerpts import as_calls
from treemine.model.forest import Forest, Name
from treemine.model.origins import Listed

_IDS = "id", "nodeid", "node", "spanid", "childid", "child", "taxid"
_TREES = "tree", "treeid", "traceid"
_LABELS = "label", "name", "type", "title"
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum):?").fullmatch
_NO_PARENT = frozenset({"", "null", "none", "na", "n/a", "nan", "<na>", "\\n", "-", "-1", "0"})


class _Table(NamedTuple):
    header: list[str]
    column: Callable[[str], list[str]]
    error: Callable[[str, int | None], InputError]
    """From a cause, and the index of its row or None for the header."""


class _Roles(NamedTuple):
    id: str
    parent: str
    tree: str | None
    labels: list[str]


@dataclass(frozen=True, eq=False)
class _Rows(Listed):
    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        return as_calls(forest, nodes, with_ids=True)


def read(document: Document) -> Forest:
    text = document.text()
    if format_by_content(document.data[:1000]) != "json":
        return _forest(document, _from_csv(document, text))
    values = records(document, text, decoder(None, str))
    if traces.kind_of(values) and not document.options.columns:
        return traces.read(document, text, values)
    return _forest(document, _from_json(document, text, values))


def has_links(keys: Iterable[str]) -> bool:
    """Whether these name an id and a parent."""
    names = set(map(plain, keys))
    return not names.isdisjoint(_IDS) and any(map(_is_parent, names))


def _is_parent(name: str) -> bool:
    return bool(re.fullmatch(PARENT_COLUMN, plain(name)))


def _from_csv(document: Document, text: str) -> _Table:
    given = _given(document)
    is_parent = (lambda name: plain(name) == plain(given[1])) if given else _is_parent
    lines = io.StringIO(text, newline="")
    top = list(islice(lines, TITLE_LINES))
    cells = (re.split(r'[,;\t|"]', line) for line in top)
    title = next((at for at, row in enumerate(cells) if row[1:] and any(map(is_parent, row))), 0)
    if "".join(top[:title]).strip():
        document.note(f"{document.path}: the table starts on line {title + 1}")
    lines.seek(len("".join(top[:title])))
    # A mark that stays open would swallow rows. Otherwise, a space after one does no harm.
    is_open = '"' in text and any(line.count('"') % 2 for line in text.splitlines())
    reader, rows, numbers = csv_rows(lines, strict=is_open), [], []
    try:
        header = [name.strip() for name in next(reader, [])]
        for row in reader:
            if "".join(row).strip():
                rows.append(row)
                numbers.append(title + reader.line_num)
    except csv.Error as fault:
        line = (numbers[-1] if numbers else title + 1) + 1
        raise document.error(
            f"a quotation mark is out of place, here or below ({fault})", line
        ) from None

    def error(cause: str, row: int | None) -> InputError:
        return document.error(cause, title + 1 if row is None else numbers[row])

    def column(name: str) -> list[str]:
        cells = list(map(str.strip, map(itemgetter(header.index(name)), rows)))
        return list(map(csv_text, cells)) if "'" in text else cells

    while header and not header[-1]:
        header.pop()
    for at, row in enumerate(rows):
        if len(row) != len(header) and (len(row) < len(header) or any(row[len(header) :])):
            raise error(f"the row has {len(row)} cells, but the header has {len(header)}", at)
    return _Table(header, column, error)


def _from_json(document: Document, text: str, values: list[tuple[Any, int]]) -> _Table:
    def error(cause: str, row: int | None) -> InputError:
        place = "" if row is None else f"record {row}: "
        return document.error_at(place + cause, text, values[row or 0][1] if values else 0)

    def column(name: str) -> list[str]:
        cells = [value.get(name) for value, _ in values]
        for row, cell in enumerate(cells):
            if type(cell) is not str:
                if isinstance(cell, dict | list):
                    raise error(f"{excerpt(name)} must be a string or a number", row)
                cells[row] = "" if cell is None else WORDS[cell]
        return cells

    keys: dict[str, Any] = {}
    for row, (value, _) in enumerate(values):
        if not isinstance(value, dict):
            raise error("a row must be an object", row)
        keys |= value
    return _Table(list(keys), column, error)


def _given(document: Document) -> list[str]:
    return document.options.columns.split(",") if document.options.columns else []


def _roles(document: Document, table: _Table) -> _Roles:
    def named(wanted: Iterable[str]) -> list[str]:
        return [name for one in wanted for name in table.header if plain(name) == plain(one)]

    def only(found: list[str], what: str, remedy: str) -> str:
        if len(found) != 1:
            has = excerpts(table.header)
            count = "several columns could be" if found else "no column is"
            raise table.error(f"{count} {what}; give {remedy}. The columns are {has}", None)
        return found[0]

    remedy = "--columns ID,PARENT"
    if given := _given(document):
        id_, parent, *trees = (only(named([name]), excerpt(name), remedy) for name in given)
    else:
        parent = only(list(filter(_is_parent, table.header)), "the parent's id", remedy)
        id_, trees = only(named(_IDS)[:1], "the id", remedy), named(_TREES)[:1]
    others = [name for name in table.header if name and name not in (id_, parent, *trees)]
    if document.options.label:
        wanted = document.options.label.split(",")
        labels = [only(named([name]), excerpt(name), "another --label") for name in wanted]
    else:
        likely = [name for name in named(_LABELS) if name in others]
        labels = [only(likely[:1] or others or [id_], "the label", "--label COLUMNS")]
    roles = [f"id: {id_}", f"parent: {parent}", *(f"tree: {name}" for name in trees)]
    rest = ", ".join(name for name in others if name not in labels)
    unused = [f"not used: {rest}"] if rest else []
    document.note("; ".join([*roles, f"label: {'/'.join(labels)}", *unused]))
    return _Roles(id_, parent, trees[0] if trees else None, labels)


def _forest(document: Document, table: _Table) -> Forest:
    roles = _roles(document, table)
    ids, trees = table.column(roles.id), table.column(roles.tree) if roles.tree else None
    columns = list(map(table.column, roles.labels))
    labels = columns[0] if len(columns) == 1 else list(map("/".join, zip(*columns, strict=True)))
    parents = _parents(document, table, ids, table.column(roles.parent), trees)
    try:
        forest, order = linked_forest(labels, parents)
    except Cycle as cycle:
        cause = f"the parents from {excerpt(ids[cycle.row])} go round in a circle"
        raise table.error(cause, cycle.row) from None
    roots = [row for row, parent in enumerate(parents) if parent < 0]
    names: list[Name | None] = [ids[row] for row in roots]
    if trees:
        uses = Counter(trees[row] for row in roots)
        names = [trees[row] + f":{ids[row]}" * (uses[trees[row]] > 1) for row in roots]
    return forest.named(_Rows(names, [ids[row] for row in order]))


def _parents(
    document: Document, table: _Table, ids: list[str], above: list[str], trees: list[str] | None
) -> list[int]:
    """Each row's parent as a row, or -1. An id need be unique only within its tree."""

    def keys(names: list[str]) -> list[Any]:
        return list(zip(trees, names, strict=True)) if trees else names

    if "" in ids:
        raise table.error("the row has no id", ids.index(""))
    row_of = dict(zip(own := keys(ids), range(len(ids)), strict=True))
    if len(row_of) < len(ids):
        row = next(row_of[key] for row, key in enumerate(own) if row_of[key] != row)
        hint = "" if trees else "; if each tree has its own ids, give --columns ID,PARENT,TREE"
        raise table.error(f"the id {excerpt(ids[row])} is used twice{hint}", row)
    parents, orphans = [row_of.get(key, -1) for key in keys(above)], []
    for row in [row for row, parent in enumerate(parents) if parent < 0 or parent == row]:
        # pandas and spreadsheets write a column of whole numbers that has gaps as 1.0, 2.0.
        name = re.sub(r"(?<=[0-9])[.,]0+\Z", "", above[row])
        parent = row_of.get((trees[row], name) if trees else name, -1)
        parents[row] = -1 if parent == row else parent
        if parent < 0 and name.lower() not in _NO_PARENT:
            orphans.append(row)
    # The sum of the parents' numbers may itself be the number of a row.
    is_last_leaf = ids and _TOTAL(ids[-1]) and len(ids) - 1 not in parents
    if is_last_leaf and (parents[-1] < 0 or all(map(str.isdigit, ids[:-1]))):
        raise table.error(
            f"the row {excerpt(ids[-1])} is a sum, not a node; remove it", len(ids) - 1
        )
    if orphans:
        first = table.error(f"no row has the id {excerpt(above[orphans[0]])}", orphans[0])
        document.note(Caution(f"{first}. Rows whose parent is missing are roots: {len(orphans):,}"))
    return parents
