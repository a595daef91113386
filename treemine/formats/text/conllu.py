"""CoNLL-U: a dependency tree a sentence, a word a line. Children are in the words' order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.notes import excerpt
from treemine.formats.document import Document
from treemine.model.forest import Forest, Name, number_labels
from treemine.model.origins import Listed

_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_HEAD = _COLUMNS.index("HEAD")
_DEFAULT_LABEL = "DEPREL,UPOS"
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S.*)")
_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")


@dataclass
class _Sentence:
    id: str | None = None
    words: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def read(document: Document) -> Forest:
    columns = _label_columns(document.options.label or _DEFAULT_LABEL)
    pick = itemgetter(*columns)
    document.note("labels are " + "/".join(_COLUMNS[column] for column in columns))
    labels: list[str] = []
    depths, word_ids = [], []
    sentence_ids: list[Name | None] = []
    for sentence in _sentences(document):
        sentence_ids.append(sentence.id)
        for word, depth in _preorder(document, sentence):
            picked = pick(sentence.words[word - 1])
            labels.append(picked if len(columns) == 1 else "/".join(picked))
            depths.append(depth)
            word_ids.append(word)
    return Forest.from_depths(*number_labels(labels), depths).named(Listed(sentence_ids, word_ids))


def _label_columns(label: str) -> list[int]:
    names = [name.strip().upper() for name in re.split("[,/+]", label)]
    if unknown := [name for name in names if name not in _COLUMNS]:
        choices = ", ".join(_COLUMNS)
        raise UsageError(f"--label: CoNLL-U has no column {unknown[0]!r}; it has {choices}")
    return [_COLUMNS.index(name) for name in names]


def _sentences(document: Document) -> Iterator[_Sentence]:
    sentence = _Sentence()
    left_out = 0
    lines = document.text().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate([*lines, ""], 1):
        fields = line.strip().split("\t")
        if len(fields) == len(_COLUMNS) and fields[0] == str(len(sentence.words) + 1):
            sentence.words.append(fields)
            sentence.lines.append(number)
        elif fields == [""]:
            if sentence.words:
                yield sentence
                sentence = _Sentence()
        elif fields[0].startswith("#"):
            if found := _SENTENCE_ID.match(line.strip()):
                sentence.id = found[1]
        elif _RANGE_OR_EMPTY_NODE.fullmatch(fields[0]):
            left_out += 1
        else:
            raise document.error(_misfit(fields, len(sentence.words) + 1), number)
    if left_out:
        document.note("ranges such as 3-4 and empty nodes such as 8.1 are not part of the trees")


def _misfit(fields: list[str], expected: int) -> str:
    if len(fields) != len(_COLUMNS):
        return f"expected {len(_COLUMNS)} columns with tabs between them, but found {len(fields)}"
    hint = " (a blank line must end each sentence)" if fields[0] == "1" else ""
    return f"expected word {expected}, but the id is {excerpt(fields[0])}{hint}"


def _preorder(document: Document, sentence: _Sentence) -> list[tuple[int, int]]:
    """Each word's id and depth."""
    dependents = _dependents(document, sentence)
    if len(roots := dependents["0"]) > 1:
        cause = f"words {roots[0]} and {roots[1]} both have HEAD 0, but a sentence has one root"
        raise document.error(cause, sentence.lines[roots[1] - 1])
    order, pending = [], [(root, 0) for root in roots]
    while pending:
        word, depth = visit = pending.pop()
        order.append(visit)
        for dependent in reversed(dependents[sentence.words[word - 1][0]]):
            pending.append((dependent, depth + 1))
    if len(order) < len(sentence.words):
        lost = min(set(range(1, len(sentence.words) + 1)) - {word for word, _ in order})
        cause = f"the HEADs from word {lost} go round in a circle and never reach 0"
        raise document.error(cause, sentence.lines[lost - 1])
    return order


def _dependents(document: Document, sentence: _Sentence) -> dict[str, list[int]]:
    dependents: dict[str, list[int]] = {fields[0]: [] for fields in sentence.words}
    dependents["0"] = []
    for word, fields in enumerate(sentence.words, 1):
        if (head := fields[_HEAD]) not in dependents:
            cause = f"HEAD is {excerpt(head)}, which is neither 0 nor a word of this sentence"
            raise document.error(cause, sentence.lines[word - 1])
        dependents[head].append(word)
    return dependents
