"""Zaki's format: a tree a line, as labels in preorder with -1 for each step back up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.common.io.tokens import line_at
from treemine.formats.document import Document
from treemine.formats.text.words import SPACE, Words, among, split_words
from treemine.formats.walks import by_node, depths_after, first_overrun, walks
from treemine.formats.writing import note_lost_ids, refuse_labels, tree_ids
from treemine.model.forest import Forest, Name, Origin

# What stands before the labels, by its number of words. Earlier entries win a tie.
_PREFIXES = {0: "", 4: "class id id length", 3: "id id length", 2: "id length"}
_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")


class _Lines(NamedTuple):
    """The lines that are not blank."""

    data: bytes
    words: Words
    is_back: NDArray[np.bool_]
    first: NDArray[np.intp]
    """Each line's first word."""
    length: NDArray[np.intp]
    left_open: NDArray[np.intp]
    """How many more of each line's words are not -1 than are."""

    def number(self, line: int) -> int:
        return line_at(self.data, int(self.words.starts[self.first[line]]))

    def column(self, index: int) -> NDArray[np.int32]:
        """The word at this place on each line, or the last word of a shorter line."""
        return self.words.codes[self.first + np.minimum(index, self.length - 1)]


def read(document: Document) -> Forest:
    lines = _split_lines(document.text().encode())
    if not len(lines.first):
        return Forest.from_parents([], [])
    prefix = _choose_prefix(document, lines)
    # Any table with a constant column has lines that seem to state their length.
    if document.is_guessed and prefix and not _is_marked(lines, prefix):
        raise document.error("the lines neither repeat an id nor close their nodes with -1", 1)
    in_tree = np.ones(len(lines.is_back), bool)
    in_tree[lines.first[:, None] + np.arange(prefix)] = False
    is_back, starts = lines.is_back[in_tree], lines.first - prefix * np.arange(len(lines.first))
    depth = depths_after(is_back, starts)
    if (line := first_overrun(is_back, depth, starts)) is not None:
        raise document.error("too many -1: the line goes back past its root", lines.number(line))
    is_node = ~is_back
    codes = lines.words.codes[in_tree][is_node]
    forest = Forest.from_depths(lines.words.names, codes, depth[is_node] - 1)
    if not prefix:
        return forest
    classes = lines.column(0) if prefix == 4 else None
    return forest.named(_LineIds(lines.words.names, lines.column(prefix - 2), classes))


def write(forest: Forest, note: Note) -> Iterator[str]:
    refuse_labels(forest, r"[ \t\n\r\f\v\0]|\A(-1)?\Z", "Zaki's format")
    if not all(map(_NUMBER.fullmatch, forest.labels)):
        note("other programs need numbers for labels in Zaki's format: see --label-table")
    ids = tree_ids(forest)
    if not all(re.fullmatch("[0-9]+", str(name)) for name in ids):
        note_lost_ids(forest, note)
        ids = list(range(forest.n_trees))
    for name, walk in zip(ids, walks(forest, by_node(forest, forest.labels), "-1"), strict=True):
        yield f"{name} {name} {len(walk) - 1} {' '.join(walk[:-1])}\n"


class _LineIds(Origin):
    def __init__(
        self, names: list[str], codes: NDArray[np.int32], classes: NDArray[np.int32] | None
    ) -> None:
        self.names, self.codes, self.class_codes = names, codes, classes

    def classes(self, forest: Forest) -> tuple[str, ...] | None:
        codes = self.class_codes
        return None if codes is None else tuple(self.names[code] for code in codes.tolist())

    def tree_id(self, forest: Forest, tree: int) -> Name:
        name = self.names[self.codes[tree]]
        return int(name) if _NUMBER.fullmatch(name) else name


def _split_lines(data: bytes) -> _Lines:
    words = split_words(data, SPACE)
    is_back = words.codes == (words.names.index("-1") if "-1" in words.names else -1)
    starts_line = np.zeros(len(is_back) + 1, bool)
    starts_line[np.searchsorted(words.starts, np.flatnonzero(among(data, b"\r\n")))] = True
    starts_line[0] = True
    first = np.flatnonzero(starts_line[:-1])
    length = np.diff(first, append=len(is_back))
    backs = np.add.reduceat(is_back, first, dtype=np.intp)
    return _Lines(data, words, is_back, first, length, length - 2 * backs)


def _choose_prefix(document: Document, lines: _Lines) -> int:
    """The number of words before the labels: the one that fits the most lines must fit all."""
    fits = {}
    for prefix in _PREFIXES:
        fits[prefix] = _fits(lines, prefix)
        if fits[prefix].all():
            return prefix
    prefix = max(fits, key=lambda prefix: fits[prefix].sum())
    if not fits[prefix].any():
        repeats = [size for size in (3, 4) if _repeats_id(lines, size).all()]
        prefix = repeats[0] if repeats else 0
    line = int(fits[prefix].argmin())
    raise document.error(_misfit(lines, line, prefix), lines.number(line))


def _fits(lines: _Lines, prefix: int) -> NDArray[np.bool_]:
    """Words before the labels would read as nodes left open, so the layouts cannot be confused."""
    if not prefix:
        return lines.left_open <= 1
    spellings, which = np.unique(lines.column(prefix - 1), return_inverse=True)
    names = [lines.words.names[code] for code in spellings.tolist()]
    stated = np.array([int(name) if re.fullmatch("[0-9]{1,18}", name) else 0 for name in names])
    fits = (stated[which] == lines.length - prefix) & (lines.length > prefix)
    return fits & _repeats_id(lines, prefix) if prefix == 4 else fits


def _is_marked(lines: _Lines, prefix: int) -> bool:
    closes = lines.is_back.any() and (lines.left_open - prefix <= 1).all()
    return bool(closes or (prefix > 2 and _repeats_id(lines, prefix).all()))


def _repeats_id(lines: _Lines, prefix: int) -> NDArray[np.bool_]:
    return (lines.column(prefix - 3) == lines.column(prefix - 2)) & (lines.length >= prefix - 1)


def _misfit(lines: _Lines, line: int, prefix: int) -> str:
    if not prefix:
        return (
            "the line neither starts with 'id id length' nor closes its nodes with -1 "
            f"({lines.left_open[line]} are left open)"
        )
    expected, following = f"expected '{_PREFIXES[prefix]}' and a tree", lines.length[line] - prefix
    if following < 1:
        return f"{expected}, but the line is too short"
    stated = lines.words.names[lines.column(prefix - 1)[line]]
    if stated == str(following):
        return f"{expected}, but the two ids differ"
    return f"{expected}, but the length is {excerpt(stated)} and {following} items follow"
