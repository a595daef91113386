"""Patterns as lines of text, JSON or CSV, written by a kernel eight bytes at a time."""

from collections.abc import Iterable

import numpy as np

from subdue_dist.common.io.csv_file import csv_cell, csv_line
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.string_table import (
    OutputBuffer,
    StringTable,
    output_buffer,
    put,
    put_number,
    string_table,
)
from subdue_dist.common.mining.output import inside_cell, json_text
from treemine.model.options import Style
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

# The strings are these first, then a line's ending for each value of the flags, then the labels.
_OPEN, _PARENTS, _SUPPORT, _ROOT_SUPPORT, _UP, _SEPARATOR, _ENDINGS = range(7)
_ALL_FLAGS = CLOSED | MAXIMAL
_LABELS = _ENDINGS + _ALL_FLAGS + 1
_LINE_SLACK = 192  # more than a line holds besides its nodes, with a word's overshoot
_PARENT_BYTES = 12
_SPACE, _COMMA = b" ,"


def csv_header(style: Style, mark: bool, occurrences: bool) -> str:
    if style != "csv":
        return ""
    more = ["closed", "maximal"] * mark + ["occurrences"] * occurrences
    return csv_line(["support", "root_support", "pattern", *more])


class LineWriter:
    """Turns records into whole lines. Text and CSV differ in their strings alone."""

    def __init__(self, labels: Iterable[str], style: Style, mark: bool) -> None:
        self._write = _write_json if style == "jsonl" else _write_text
        fixed = ['{"labels": [', '], "parents": [-1', '], "support": ', ', "root_support": ']
        fixed += ["^," * 4, "," if style == "csv" else "\t"]
        endings = [_ending(flags, style, mark) for flags in range(_ALL_FLAGS + 1)]
        if style == "jsonl":
            names = [json_text(label) + ", " for label in labels]
        else:
            names = [quote_label(label) + "," for label in labels]
        self._first_root = _LABELS
        if style == "csv":
            # A root's label opens the cell, so it alone could make the cell a formula.
            roots = [csv_cell(name).removesuffix('"') for name in names]
            names = [inside_cell(name, style) for name in names] + roots
            self._first_root += len(roots)
        self._strings = string_table([*fixed, *endings, *names])
        self._buffer = output_buffer(1 << 16)

    def __call__(self, records: Records) -> bytes:
        given = records, np.empty(len(records) // 2, np.int32), self._strings, self._first_root
        while (length := self._write(*given, self._buffer)) < 0:
            self._buffer = output_buffer(4 * len(self._buffer.bytes))
        return self._buffer.bytes[:length].tobytes()


def _ending(flags: int, style: Style, mark: bool) -> str:
    marks = {"closed": bool(flags & CLOSED), "maximal": bool(flags & MAXIMAL)}
    if style == "jsonl":
        return f", {json_text(marks)[1:]}\n" if mark else "}\n"
    if style == "csv":
        return f'",{csv_line(map(json_text, marks.values()))}' if mark else '"\n'
    return "\n"


@kernel
def _write_text(
    records: Records, depths: Records, strings: StringTable, first_root: int, buffer: OutputBuffer
) -> int:
    """Return the number of bytes written, or -1 if the buffer is too small."""
    start = at = 0
    while start < len(records):
        record, size = records[start:], records[start + SIZE]
        limit = len(buffer.bytes) - _LINE_SLACK - _PARENT_BYTES * size
        if at > limit:
            return -1
        for field in (SUPPORT, ROOT_SUPPORT):
            at = put(buffer, put_number(buffer, at, record[field]), strings, _SEPARATOR)
        open_nodes = 0
        for node in range(size):
            depth = depths[np.uint32(record[HEADER + size + node])] + 1 if node else 0
            depths[node] = depth
            at = _put_ups(buffer, at, strings, open_nodes - depth)
            open_nodes = depth + 1
            string = (_LABELS if node else first_root) + record[HEADER + node]
            if at + strings.length[np.uint64(string)] > limit:
                return -1
            at = put(buffer, at, strings, string)
        at = _put_ups(buffer, at, strings, open_nodes)
        at = put(buffer, at - 1, strings, _ENDINGS + (record[FLAGS] & _ALL_FLAGS))
        start += HEADER + 2 * size
    return at


@kernel
def _write_json(
    records: Records, _depths: Records, strings: StringTable, _first_root: int, buffer: OutputBuffer
) -> int:
    """Return the number of bytes written, or -1 if the buffer is too small."""
    start = at = 0
    while start < len(records):
        record, size = records[start:], records[start + SIZE]
        limit = len(buffer.bytes) - _LINE_SLACK - _PARENT_BYTES * size
        if at > limit:
            return -1
        at = put(buffer, at, strings, _OPEN)
        for node in range(size):
            string = _LABELS + record[HEADER + node]
            if at + strings.length[np.uint64(string)] > limit:
                return -1
            at = put(buffer, at, strings, string)
        at = put(buffer, at - 2, strings, _PARENTS)
        for node in range(1, size):
            buffer.bytes[np.uint64(at)] = _COMMA
            buffer.bytes[np.uint64(at + 1)] = _SPACE
            at = put_number(buffer, at + 2, record[HEADER + size + node])
        at = put_number(buffer, put(buffer, at, strings, _SUPPORT), record[SUPPORT])
        at = put_number(buffer, put(buffer, at, strings, _ROOT_SUPPORT), record[ROOT_SUPPORT])
        at = put(buffer, at, strings, _ENDINGS + (record[FLAGS] & _ALL_FLAGS))
        start += HEADER + 2 * size
    return at


@inner
def _put_ups(buffer: OutputBuffer, at: int, strings: StringTable, count: int) -> int:
    ups, end = strings.words[np.uint64(strings.first_word[_UP])], at + 2 * count
    buffer.words[np.uint64(at)] = ups
    while at + 8 < end:
        at += 8
        buffer.words[np.uint64(at)] = ups
    return end
