"""Patterns as lines of text or of JSON, written by a kernel eight bytes at a time."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.runtime.compile import inner, kernel
from treemine.formats.quoting import quote_label
from treemine.records import CLOSED, FLAGS, HEADER, MAXIMAL, ROOT_SUPPORT, SIZE, SUPPORT, Records

Style = Literal["text", "jsonl"]

# Phrases are numbered: these first, then the four combinations of marks, then the labels.
_OPEN, _PARENTS, _SUPPORT, _ROOT_SUPPORT, _UP, _ENDINGS = range(6)
_LABELS = _ENDINGS + 4
_LINE_SLACK = 192  # more than a line holds besides its nodes, with a word's overshoot
_PARENT_BYTES = 12
_TAB, _NEWLINE, _SPACE, _COMMA, _ZERO = b"\t\n ,0"


class _Phrases(NamedTuple):
    """Byte strings, each padded to whole words."""

    words: NDArray[np.uint64]
    first_word: NDArray[np.int64]
    length: NDArray[np.int64]


class _Page(NamedTuple):
    bytes: NDArray[np.uint8]
    words: NDArray[np.uint64]
    """The same memory, with a word starting at every byte."""
    depth: NDArray[np.int32]


class LineWriter:
    """Turns records into whole lines."""

    def __init__(self, labels: Iterable[str], style: Style, mark: bool) -> None:
        self._write = _write_json if style == "jsonl" else _write_text
        fixed = ['{"labels": [', '], "parents": [-1', '], "support": ', ', "root_support": ']
        endings = [_json_ending(flags, mark) for flags in range(4)]
        if style == "jsonl":
            names = [json.dumps(label, ensure_ascii=False) + ", " for label in labels]
        else:
            names = [quote_label(label) + "," for label in labels]
        self._phrases = _phrases([*fixed, "^," * 4, *endings, *names])
        self._page = _page(1 << 16)

    def __call__(self, records: Records) -> bytes:
        while (length := self._write(records, self._phrases, self._page)) < 0:
            self._page = _page(4 * len(self._page.bytes))
        return self._page.bytes[:length].tobytes()


def utf8(text: str) -> bytes:
    """JSON input can hold half of a surrogate pair, which has no encoding but its escape."""
    return text.encode(errors="backslashreplace")


def _json_ending(flags: int, mark: bool) -> str:
    marks = {"closed": bool(flags & CLOSED), "maximal": bool(flags & MAXIMAL)}
    return f", {json.dumps(marks)[1:]}\n" if mark else "}\n"


def _phrases(texts: list[str]) -> _Phrases:
    encoded = list(map(utf8, texts))
    length = np.array(list(map(len, encoded)), np.int64)
    n_words = (length + 7) // 8
    padded = b"".join(text + bytes(-len(text) % 8) for text in encoded)
    return _Phrases(np.frombuffer(padded, np.uint64), np.cumsum(n_words) - n_words, length)


def _page(size: int) -> _Page:
    memory = np.empty(size, np.uint8)
    words: NDArray[np.uint64] = np.ndarray(size - 7, np.uint64, memory, strides=(1,))
    return _Page(memory, words, np.empty(size // _PARENT_BYTES, np.int32))


@kernel
def _write_text(records: Records, phrases: _Phrases, page: _Page) -> int:
    """Return the number of bytes written, or -1 if the page is too small."""
    start = at = 0
    while start < len(records):
        record, size = records[start:], records[start + SIZE]
        limit = len(page.bytes) - _LINE_SLACK - _PARENT_BYTES * size
        if at > limit:
            return -1
        for field in (SUPPORT, ROOT_SUPPORT):
            at = _put_number(page, at, record[field]) + 1
            page.bytes[at - 1] = _TAB
        open_nodes = 0
        for node in range(size):
            depth = page.depth[np.uint32(record[HEADER + size + node])] + 1 if node else 0
            page.depth[node] = depth
            at = _put_ups(page, at, phrases, open_nodes - depth)
            open_nodes = depth + 1
            phrase = _LABELS + record[HEADER + node]
            if at + phrases.length[np.uint64(phrase)] > limit:
                return -1
            at = _put(page, at, phrases, phrase)
        at = _put_ups(page, at, phrases, open_nodes)
        page.bytes[at - 1] = _NEWLINE
        start += HEADER + 2 * size
    return at


@kernel
def _write_json(records: Records, phrases: _Phrases, page: _Page) -> int:
    """Return the number of bytes written, or -1 if the page is too small."""
    start = at = 0
    while start < len(records):
        record, size = records[start:], records[start + SIZE]
        limit = len(page.bytes) - _LINE_SLACK - _PARENT_BYTES * size
        if at > limit:
            return -1
        at = _put(page, at, phrases, _OPEN)
        for node in range(size):
            phrase = _LABELS + record[HEADER + node]
            if at + phrases.length[np.uint64(phrase)] > limit:
                return -1
            at = _put(page, at, phrases, phrase)
        at = _put(page, at - 2, phrases, _PARENTS)
        for node in range(1, size):
            page.bytes[np.uint64(at)] = _COMMA
            page.bytes[np.uint64(at + 1)] = _SPACE
            at = _put_number(page, at + 2, record[HEADER + size + node])
        at = _put_number(page, _put(page, at, phrases, _SUPPORT), record[SUPPORT])
        at = _put_number(page, _put(page, at, phrases, _ROOT_SUPPORT), record[ROOT_SUPPORT])
        at = _put(page, at, phrases, _ENDINGS + (record[FLAGS] & (CLOSED | MAXIMAL)))
        start += HEADER + 2 * size
    return at


# Unsigned indices spare the test for a negative index, which would double the cost of these.


@inner
def _put(page: _Page, at: int, phrases: _Phrases, phrase: int) -> int:
    word, end = phrases.first_word[np.uint64(phrase)], at + phrases.length[np.uint64(phrase)]
    page.words[np.uint64(at)] = phrases.words[np.uint64(word)]
    while at + 8 < end:
        at, word = at + 8, word + 1
        page.words[np.uint64(at)] = phrases.words[np.uint64(word)]
    return end


@inner
def _put_ups(page: _Page, at: int, phrases: _Phrases, count: int) -> int:
    ups, end = phrases.words[np.uint64(phrases.first_word[_UP])], at + 2 * count
    page.words[np.uint64(at)] = ups
    while at + 8 < end:
        at += 8
        page.words[np.uint64(at)] = ups
    return end


@inner
def _put_number(page: _Page, at: int, number: int) -> int:
    end, bound = at + 1, 10
    while number >= bound:
        end, bound = end + 1, bound * 10
    rest = np.uint32(number)
    for place in range(end - 1, at - 1, -1):
        page.bytes[np.uint64(place)] = _ZERO + rest % np.uint32(10)
        rest //= np.uint32(10)
    return end
