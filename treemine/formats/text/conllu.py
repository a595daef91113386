"""CoNLL-U and CoNLL-U Plus: a dependency tree a sentence, and a word a line."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.excerpts import Excerpt, shortened
from subdue_dist.common.io.notes import excerpt
from treemine.formats.document import Document, Reloader
from treemine.model.forest import Forest, Name
from treemine.model.origins import Listed

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_DEFAULT_LABEL = "DEPREL,UPOS"
_HEAD = "<head>"
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S.*)")
_DECLARED_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")


class _Columns:
    """Where a line holds what is read."""

    def __init__(self, document: Document, names: Sequence[str], line: int) -> None:
        for name in (name for name in ("ID", "HEAD") if name not in names):
            raise document.error(f"global.columns has no {name}, so the words form no tree", line)
        self.count, self.id, self.head = len(names), names.index("ID"), names.index("HEAD")
        self.layout = self.id, names.index("FORM") if "FORM" in names else -1
        self._names, self._document = names, document

    @cached_property
    def label(self) -> list[int]:
        given = self._document.options.label or _DEFAULT_LABEL
        wanted = [name.strip().upper() for name in re.split("[,/+]", given)]
        if unknown := [name for name in wanted if name not in self._names]:
            raise UsageError(
                f"{self._document.path} has no column {unknown[0]!r} to make labels of: "
                f"give --label with some of {', '.join(self._names)}"
            )
        self._document.note("labels are " + "/".join(wanted))
        return [self._names.index(name) for name in wanted]


@dataclass
class _Sentence:
    columns: _Columns
    id: str | None = None
    words: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Words(Listed):
    reloader: Reloader
    first_lines: "array[int]"
    layouts: list[tuple[int, int]]
    """For each sentence, the columns of ID and FORM."""

    def excerpt(self, forest: Forest, nodes: Sequence[int]) -> Excerpt | None:
        tree = forest.tree[nodes[0]]
        id_column, form_column = self.layouts[tree]
        if not self._lines or form_column < 0:
            return None
        marked = {str(self.node_id(forest, node)) for node in nodes}
        pieces: list[tuple[str, bool]] = []
        for number in range(self.first_lines[tree] - 1, len(self._lines)):
            if not (line := self._lines[number].strip()):
                break
            fields = line.split("\t")
            if len(fields) > max(id_column, form_column) and fields[id_column].isdigit():
                space = " " * ("SpaceAfter=No" not in fields[-1])
                pieces += (fields[form_column], fields[id_column] in marked), (space, False)
        return shortened(pieces[:-1])

    @cached_property
    def _lines(self) -> list[str]:
        return _lines(document) if (document := self.reloader.document()) else []


def read(document: Document) -> Forest:
    labels: list[str] = []
    depths, word_ids, first_lines, layouts = [], array("i"), array("i"), []
    sentence_ids: list[Name | None] = []
    for sentence in _sentences(document):
        sentence_ids.append(sentence.id)
        first_lines.append(sentence.lines[0])
        layouts.append(sentence.columns.layout)
        order, columns = _preorder(document, sentence), sentence.columns.label
        picked = map(itemgetter(*columns), sentence.words)
        names = ["", *(picked if len(columns) == 1 else map("/".join, picked))]
        for word, depth in order:
            labels.append(names[word] if word >= 0 else _HEAD)
            depths.append(depth)
            word_ids.append(abs(word))
    words = _Words(
        sentence_ids,
        word_ids,
        reloader=document.reloader(),
        first_lines=first_lines,
        layouts=layouts,
    )
    return Forest.from_depths(*number_labels(labels), depths).named(words)


def _lines(document: Document) -> list[str]:
    return document.text().replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _sentences(document: Document) -> Iterator[_Sentence]:
    columns = _Columns(document, _COLUMNS, 1)
    sentence = _Sentence(columns)
    left_out = 0
    for number, line in enumerate([*_lines(document), ""], 1):
        fields = line.strip().split("\t")
        word = fields[columns.id] if len(fields) > columns.id else ""
        if len(fields) == columns.count and word == str(len(sentence.words) + 1):
            sentence.words.append(fields)
            sentence.lines.append(number)
        elif fields == [""]:
            if sentence.words:
                yield sentence
                sentence = _Sentence(columns)
        elif fields[0].startswith("#"):
            if found := _SENTENCE_ID.match(line.strip()):
                sentence.id = found[1]
            elif (found := _DECLARED_COLUMNS.match(line.strip())) and not sentence.words:
                columns = sentence.columns = _Columns(document, found[1].upper().split(), number)
        elif _RANGE_OR_EMPTY_NODE.fullmatch(word):
            left_out += 1
        else:
            raise document.error(_misfit(fields, columns, len(sentence.words) + 1), number)
    if left_out:
        document.note("ranges such as 3-4 and empty nodes such as 8.1 are not part of the trees")


def _misfit(fields: list[str], columns: _Columns, expected: int) -> str:
    if len(fields) != columns.count:
        return f"expected {columns.count} columns with tabs between them, but found {len(fields)}"
    hint = " (a blank line must end each sentence)" if fields[columns.id] == "1" else ""
    return f"expected word {expected}, but the id is {excerpt(fields[columns.id])}{hint}"


def _preorder(document: Document, sentence: _Sentence) -> list[tuple[int, int]]:
    """Each word's id and depth. Several roots become the children of a node 0, as HEAD says.

    The mark of a head among its dependents has the head's id, negated.
    """
    dependents = _dependents(document, sentence)
    roots = dependents[0]
    if len(roots) > 1:
        document.note("where several words have HEAD 0, they share a root with the empty label")
        roots = [0]
    order, pending = [], [(root, 0) for root in roots]
    while pending:
        word, depth = visit = pending.pop()
        order.append(visit)
        for dependent in reversed(dependents[word]):
            pending.append((dependent, depth + 1))
    if len(order) - (roots == [0]) < len(sentence.words):
        lost = min(set(range(1, len(sentence.words) + 1)) - {word for word, _ in order})
        cause = f"the HEADs from word {lost} go round in a circle and never reach 0"
        raise document.error(cause, sentence.lines[lost - 1])
    return _with_heads(dependents, roots[0]) if document.options.head_position else order


def _with_heads(dependents: list[list[int]], root: int) -> list[tuple[int, int]]:
    order, pending = [], [(root, 0)]
    while pending:
        word, depth = visit = pending.pop()
        order.append(visit)
        if word >= 0 and dependents[word]:
            below = sorted(dependents[word] + [-word] * (word > 0), key=abs, reverse=True)
            pending += [(dependent, depth + 1) for dependent in below]
    return order


def _dependents(document: Document, sentence: _Sentence) -> list[list[int]]:
    """Those of the head 0, and then those of each word."""
    columns = sentence.columns
    dependents: dict[str, list[int]] = {"0": []}
    dependents |= {fields[columns.id]: [] for fields in sentence.words}
    for word, fields in enumerate(sentence.words, 1):
        if (head := fields[columns.head]) not in dependents:
            cause = f"HEAD is {excerpt(head)}, which is neither 0 nor a word of this sentence"
            raise document.error(cause, sentence.lines[word - 1])
        dependents[head].append(word)
    return list(dependents.values())
