"""Patterns as lines of text or of JSON, written by a kernel eight bytes at a time."""

import json
from collections.abc import Iterable
from typing import Literal

import numpy as np

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.string_table import (
    Page,
    Phrases,
    empty_page,
    phrases_of,
    put,
    put_number,
)
from treemine.model.quoting import quote_label
from treemine.model.records import (
    CLOSED,
    FLAGS,
    HEADER,
    MAXIMAL,
    ROOT_SUPPORT,
    SIZE,
    SUPPORT,
    Records,
)

Style = Literal["text", "jsonl"]

# Phrases are numbered: these first, then the four combinations of marks, then the labels.
_OPEN, _PARENTS, _SUPPORT, _ROOT_SUPPORT, _UP, _ENDINGS = range(6)
_LABELS = _ENDINGS + 4
_LINE_SLACK = 192  # more than a line holds besides its nodes, with a word's overshoot
_PARENT_BYTES = 12
_TAB, _NEWLINE, _SPACE, _COMMA = b"\t\n ,"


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
        self._phrases = phrases_of([*fixed, "^," * 4, *endings, *names])
        self._page = empty_page(1 << 16)

    def __call__(self, records: Records) -> bytes:
        depths = np.empty(len(records) // 2, np.int32)
        while (length := self._write(records, self._phrases, self._page, depths)) < 0:
            self._page = empty_page(4 * len(self._page.bytes))
        return self._page.bytes[:length].tobytes()


def _json_ending(flags: int, mark: bool) -> str:
    marks = {"closed": bool(flags & CLOSED), "maximal": bool(flags & MAXIMAL)}
    return f", {json.dumps(marks)[1:]}\n" if mark else "}\n"


@kernel
def _write_text(records: Records, phrases: Phrases, page: Page, depths: Records) -> int:
    """Return the number of bytes written, or -1 if the page is too small."""
    start = at = 0
    while start < len(records):
        record, size = records[start:], records[start + SIZE]
        limit = len(page.bytes) - _LINE_SLACK - _PARENT_BYTES * size
        if at > limit:
            return -1
        for field in (SUPPORT, ROOT_SUPPORT):
            at = put_number(page, at, record[field]) + 1
            page.bytes[at - 1] = _TAB
        open_nodes = 0
        for node in range(size):
            depth = depths[np.uint32(record[HEADER + size + node])] + 1 if node else 0
            depths[node] = depth
            at = _put_ups(page, at, phrases, open_nodes - depth)
            open_nodes = depth + 1
            phrase = _LABELS + record[HEADER + node]
            if at + phrases.length[np.uint64(phrase)] > limit:
                return -1
            at = put(page, at, phrases, phrase)
        at = _put_ups(page, at, phrases, open_nodes)
        page.bytes[at - 1] = _NEWLINE
        start += HEADER + 2 * size
    return at


@kernel
def _write_json(records: Records, phrases: Phrases, page: Page, _: Records) -> int:
    """Return the number of bytes written, or -1 if the page is too small."""
    start = at = 0
    while start < len(records):
        record, size = records[start:], records[start + SIZE]
        limit = len(page.bytes) - _LINE_SLACK - _PARENT_BYTES * size
        if at > limit:
            return -1
        at = put(page, at, phrases, _OPEN)
        for node in range(size):
            phrase = _LABELS + record[HEADER + node]
            if at + phrases.length[np.uint64(phrase)] > limit:
                return -1
            at = put(page, at, phrases, phrase)
        at = put(page, at - 2, phrases, _PARENTS)
        for node in range(1, size):
            page.bytes[np.uint64(at)] = _COMMA
            page.bytes[np.uint64(at + 1)] = _SPACE
            at = put_number(page, at + 2, record[HEADER + size + node])
        at = put_number(page, put(page, at, phrases, _SUPPORT), record[SUPPORT])
        at = put_number(page, put(page, at, phrases, _ROOT_SUPPORT), record[ROOT_SUPPORT])
        at = put(page, at, phrases, _ENDINGS + (record[FLAGS] & (CLOSED | MAXIMAL)))
        start += HEADER + 2 * size
    return at


@inner
def _put_ups(page: Page, at: int, phrases: Phrases, count: int) -> int:
    ups, end = phrases.words[np.uint64(phrases.first_word[_UP])], at + 2 * count
    page.words[np.uint64(at)] = ups
    while at + 8 < end:
        at += 8
        page.words[np.uint64(at)] = ups
    return end
