"""Penn Treebank brackets: `(S (NP (DT the) (NN cat)) (VP (VBD sat)))`."""

import re
from collections.abc import Iterator
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.common.io.tokens import as_text, line_at
from treemine.formats.document import Document
from treemine.formats.text.words import SPACE, Offsets, among, split_words
from treemine.formats.walks import by_node, walks
from treemine.formats.writing import note_lost_ids, refuse_labels
from treemine.model.excerpts import Phrases
from treemine.model.forest import Forest

# Comment lines, and the copyright banner of the Penn Treebank's own files.
_HEADER = re.compile(rb"(?:\s*+(?:#|\*x\*)[^\r\n]*+)*")


def read(document: Document) -> Forest:
    data = document.text().encode()
    if (header := _HEADER.match(data)) and header.end():
        document.note("the comment lines before the first tree are not used")
        data = re.sub(rb"[^\r\n]", b" ", header[0]) + data[header.end() :]
    data = _hide_escapes(data)
    words = split_words(data, SPACE + b"()")
    names = [name.replace("\0<", "(").replace("\0>", ")") for name in words.names]
    brackets = _Brackets(document, data, words.starts)
    if (outside := brackets.depth_at_word == 0).any():
        word = names[words.codes[outside.argmax()]]
        brackets.fail(f"{excerpt(word)} is outside any bracket", words.starts[outside.argmax()])
    depth = brackets.depth_at_word - brackets.is_label
    codes = words.codes
    if len(unlabelled := brackets.unlabelled_roots()):
        codes, depth = _resolve_outer_brackets(codes, depth, unlabelled, blank=len(names))
    return Forest.from_depths([*names, ""], codes, depth).named(Phrases())


def write(forest: Forest, note: Note) -> Iterator[str]:
    refuse_labels(forest, r"[() \t\n\r\f\v\0]|\A\Z", "brackets")
    note_lost_ids(forest, note)
    # A space keeps a last backslash from escaping the bracket after it.
    openings = [f" ({label}" + " " * label.endswith("\\") for label in forest.labels]
    for walk in walks(forest, by_node(forest, openings), ")"):
        yield "".join(walk)[1:] + "\n"


def _hide_escapes(data: bytes) -> bytes:
    """Respell each bracket that follows a backslash with a zero byte, which no text holds.

    Treebanks that escape nothing have the backslash as a word, and balance only if it is one.
    """
    if b"\\" not in data:
        return data
    hidden = data.replace(b"\\(", b"\0<").replace(b"\\)", b"\0>")
    is_word = _balances(data) and not _balances(hidden)
    return data if is_word else hidden


def _balances(data: bytes) -> bool:
    return data.count(b"(") == data.count(b")")


class _Brackets:
    """The brackets of a text, known to balance, and where its words lie among them."""

    def __init__(self, document: Document, data: bytes, word_starts: Offsets) -> None:
        self.document, self.data = document, data
        self.offsets = np.flatnonzero(among(data, b"()"))
        # Entry 0 of these stands for the start of the text, and entry i for the i-th bracket.
        self.opens = np.append(False, as_text(data)[self.offsets] == ord("("))
        self.depth = np.cumsum(2 * self.opens.astype(np.int32) - 1, dtype=np.int32) + 1
        self._check_balance()
        self.before_word = np.searchsorted(self.offsets, word_starts)
        self.depth_at_word = self.depth[self.before_word]
        self.is_label = self.opens[self.before_word] & (np.diff(self.before_word, prepend=0) > 0)

    def fail(self, cause: str, offset: int) -> NoReturn:
        raise self.document.error(cause, line_at(self.data, offset))

    def unlabelled_roots(self) -> NDArray[np.intp]:
        """The first word after each outermost bracket that has no label. No other may lack one."""
        is_bare = self.opens.copy()
        is_bare[self.before_word] = False
        bare = np.flatnonzero(is_bare)
        if (wrong := (self.depth[bare] > 1) | ~self.opens[bare + 1]).any():
            cause = "a bracket has no label (write a bracket that is a word as -LRB- or -RRB-)"
            self.fail(cause, self.offsets[bare[wrong.argmax()] - 1])
        return np.searchsorted(self.before_word, bare)

    def _check_balance(self) -> None:
        if self.depth.min() < 0:
            self.fail("a ')' closes nothing", self.offsets[(self.depth < 0).argmax() - 1])
        if self.depth[-1]:
            cause = f"the tree that starts here is never closed: it lacks {self.depth[-1]} ')'"
            self.fail(cause, self.offsets[np.flatnonzero(self.depth == 0)[-1]])


def _resolve_outer_brackets(
    codes: NDArray[np.int32], depth: NDArray[np.int32], places: NDArray[np.intp], blank: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Drop an unlabelled bracket around one tree. Around several, it is a root labelled ''."""
    codes, depth = np.insert(codes, places, blank), np.insert(depth, places, 0)
    roots = np.flatnonzero(depth == 0)
    is_wrapper = (codes[roots] == blank) & (np.add.reduceat(depth == 1, roots, dtype=int) == 1)
    depth -= np.repeat(is_wrapper, np.diff(roots, append=len(depth)))
    return codes[depth >= 0], depth[depth >= 0]
