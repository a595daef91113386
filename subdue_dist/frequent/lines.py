"""Subgraphs as JSON Lines, as CSV or in gSpan's format, written by kernels.

A row of CSV has the fields of the JSON line as its cells, so one kernel writes both.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import lowest_one
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, Table
from subdue_dist.common.jit.string_table import (
    OutputBuffer,
    StringTable,
    output_buffer,
    put,
    put_number,
    string_table,
)
from subdue_dist.common.mining.output import inside_cell, json_text
from subdue_dist.formats.text.spelling import spell_text
from subdue_dist.frequent.arcs import INWARD, UNDIRECTED
from subdue_dist.frequent.query import Query, Style
from subdue_dist.frequent.smarts_lines import lists_smarts, with_smarts
from subdue_dist.model.graph import Graph

# The strings are these first, then each label as a vertex's, an undirected edge's and a directed
# edge's, then the examples' positions, and then any names. Numba would compile `put` anew for each
# Python integer.
_NUMBERS: Any = np.arange(10)
_OPEN, _VERTEX, _EDGE, _BETWEEN, _EDGES, _SUPPORT, _EXAMPLES, _NAMES, _CLOSE, _LABELS = _NUMBERS
# An occurrence has strings of its own, then each vertex's id, then each example's name.
_EXAMPLE, _IMAGES, _END, _IDS = _NUMBERS[:4]
_UNNUMBERED = "t # * "
_RECORD_START = np.uint64(int.from_bytes(f"\n{_UNNUMBERED}".encode(), "little"))
_SEVEN_BYTES, _LOW_BITS = np.uint64(2**56 - 1), np.uint64(0x0101010101010101)
_STARS, _HIGH_BITS = _LOW_BITS * np.uint64(ord("*")), _LOW_BITS * np.uint64(0x80)
_FIXED = {
    "jsonl": [
        *('{"vertices": [', " ", '{"source": ', ', "target": ', '], "edges": ['),
        *('], "support": ', ', "examples": [', '], "example_names": [', "]}\n"),
    ],
    "csv": [
        *('"[', " ", '{""source"": ', ', ""target"": ', ']","['),
        *(']",', ',"[', ']","[', ']"\n'),
    ],
    "gspan": [_UNNUMBERED, "v ", "e ", " ", "\n", " ", "x: ", " ", "\n\n"],
}
_FIXED_BYTES = 128  # more than a line, or an edge and its new vertex, needs besides labels


def names_in_lines(graph: Graph) -> tuple[str, ...] | None:
    """The examples' names, unless they only repeat the positions, as in most gSpan files."""
    positions = tuple(map(str, range(len(graph.example_names or ()))))
    return None if graph.example_names == positions else graph.example_names


def csv_columns(graph: Graph, query: Query) -> list[str]:
    exact = ["exact"] * (query.support == "images")
    names = ["example_names"] * bool(names_in_lines(graph))
    names += ["smarts"] * lists_smarts(graph, "csv")
    places = ["count", "complete", "occurrences"] * query.occurrences
    return ["vertices", "edges", "support", *exact, "examples", *names, *places]


class _Firsts(NamedTuple):
    """The strings of the first example. They are the same one if examples have no names."""

    position: int
    name: int


class LineWriter:
    def __init__(self, graph: Graph, arc_types: Table, style: Style) -> None:
        self._write = _write_gspan if style == "gspan" else _write_json
        texts = [*_FIXED[style], *(t for label in graph.labels for t in _spellings(label, style))]
        separator = " " if style == "gspan" else ", "
        positions = [f"{example}{separator}" for example in range(graph.example_count)]
        names = [_name(name, style) + separator for name in names_in_lines(graph) or ()]
        self._strings = string_table(texts + positions + names)
        self._firsts = _Firsts(len(texts), len(texts) + len(positions) * bool(names))
        self._style, self._has_smarts = style, lists_smarts(graph, style)
        self._arc_types, self._buffer = arc_types, output_buffer(1 << 20)
        label_lengths, example_lengths = np.split(self._strings.length, [len(texts)])
        self._edge_bytes = _FIXED_BYTES + 2 * int(label_lengths.max())
        self._example_bytes = 2 * int(example_lengths.max(initial=0))

    def __call__(self, heads: Table, cells: Ints) -> bytes:
        most = (heads["edges"] + 1) * self._edge_bytes + self._example_bytes * heads["support"]
        self._buffer = _with_room(self._buffer, int(most.sum()))
        end = self._write(heads, cells, self._arc_types, self._strings, self._firsts, self._buffer)
        lines = self._buffer.bytes[:end].tobytes()
        return with_smarts(lines, self._style) if self._has_smarts else lines


class OccurrenceWriter:
    """Adds the matcher's rows to a line of JSON or of CSV."""

    def __init__(self, graph: Graph, style: Style) -> None:
        texts = ['{"example": ', ', "vertices": [', "]}, "]
        texts += (json_text(vertex) + ", " for vertex in graph.ids.tolist())
        names = [f', "example_name": {json_text(name)}' for name in names_in_lines(graph) or ()]
        self._strings = string_table(inside_cell(text, style) for text in texts + names)
        self._first_name, self._style = len(texts) if names else 0, style

    def extended(self, line: bytes, rows: Ints, complete: bool) -> bytes:
        lengths = self._strings.length
        size = _FIXED_BYTES * len(rows) + lengths[_IDS + rows[:, 1:]].sum()
        if self._first_name:
            size += lengths[self._first_name + rows[:, 0]].sum()
        buffer = output_buffer(size)
        end = _write_occurrences(rows, self._strings, self._first_name, buffer)
        listed, values = buffer.bytes[: end - 2].tobytes(), (len(rows), str(complete).lower())
        if self._style == "csv":
            return b"".join([line[:-1], ',{},{},"['.format(*values).encode(), listed, b']"\n'])
        fields = ', "count": {}, "complete": {}, "occurrences": ['.format(*values)
        return b"".join([line[:-2], fields.encode(), listed, b"]}\n"])


class RecordNumbers:
    """Gives gSpan's records their numbers, which the rank that writes them learns only later."""

    def __init__(self) -> None:
        self._buffer = output_buffer(1 << 20)

    def __call__(self, records: bytes, first: int) -> tuple[memoryview, int]:
        # A record is longer than its number, and words are read up to the padded end.
        self._buffer = _with_room(self._buffer, 2 * len(records) + 16)
        words = np.ndarray(len(records), np.uint64, records + bytes(8), strides=(1,))
        end, following = _write_numbers(words, first, self._buffer)
        return self._buffer.bytes[:end].data, following


def _with_room(buffer: OutputBuffer, size: int) -> OutputBuffer:
    """The bounds on size are loose, but room that is never touched costs nothing."""
    return buffer if size <= len(buffer.bytes) else output_buffer(2 * size)


def _name(name: str, style: Style) -> str:
    return spell_text(name) if style == "gspan" else inside_cell(json_text(name), style)


def _spellings(label: str, style: Style) -> list[str]:
    if style == "gspan":
        return [f" {spell_text(label)}\n"] * 3
    text = json_text(label)
    edges = [f', "label": {text}, "directed": {flag}}}, ' for flag in ("false", "true")]
    return [inside_cell(each, style) for each in (f"{text}, ", *edges)]


# A step of a DFS code is three cells: its source, its target and its arc type. The strings of
# a list's items end in ", ", so `at - 2` drops the last separator.


@kernel
def _write_json(
    heads: Table, cells: Ints, types: Table, strings: StringTable, first: _Firsts, out: OutputBuffer
) -> int:
    at = 0
    for head in heads:
        steps, size = cells[head.start :], 1
        at = put(out, at, strings, _OPEN)
        at = put(out, at, strings, _LABELS + 3 * types[steps[2]].source_label)
        for step in range(0, 3 * head.edges, 3):
            if steps[step + 1] == size:
                at = put(out, at, strings, _LABELS + 3 * types[steps[step + 2]].target_label)
                size += 1
        at = _put_edges(out, put(out, at - 2, strings, _EDGES), strings, head, steps, types)
        at = put_number(out, put(out, at - 2, strings, _SUPPORT), head.support)
        at = put(out, at, strings, _EXAMPLES)
        at = _put_examples(out, at, strings, head, steps, first.position)
        if first.name != first.position:
            at = put(out, at - 2, strings, _NAMES)
            at = _put_examples(out, at, strings, head, steps, first.name)
        at = put(out, at - 2, strings, _CLOSE)
    return at


@kernel
def _write_gspan(
    heads: Table, cells: Ints, types: Table, strings: StringTable, first: _Firsts, out: OutputBuffer
) -> int:
    at = 0
    for head in heads:
        steps, size = cells[head.start :], 0
        at = put_number(out, put(out, at, strings, _OPEN), head.support)
        at = put(out, at, strings, _EDGES)
        for step in range(-3, 3 * head.edges, 3):  # the step before the first brings vertex 0
            if step < 0 or steps[step + 1] == size:
                arc_type = types[steps[max(step, 0) + 2]]
                label = arc_type.source_label if step < 0 else arc_type.target_label
                at = put_number(out, put(out, at, strings, _VERTEX), size)
                at = put(out, at, strings, _LABELS + 3 * label)
                size += 1
        at = _put_edges(out, at, strings, head, steps, types)
        at = _put_examples(out, put(out, at, strings, _EXAMPLES), strings, head, steps, first.name)
        at = put(out, at - 1, strings, _CLOSE)
    return at


@kernel
def _write_numbers(words: NDArray[np.uint64], count: int, out: OutputBuffer) -> tuple[int, int]:
    """Copy gSpan's records, with a word starting at every byte, and number them from `count`."""
    at, shift = 0, 0
    while at < len(words):
        word = out.words[np.uint64(at + shift)] = words[np.uint64(at)]
        unlike = word ^ _STARS
        stars = (unlike - _LOW_BITS) & ~unlike & _HIGH_BITS
        if not stars:
            at += 8
            continue
        at += lowest_one(stars) >> 3
        if at == 4 or words[at - 5] & _SEVEN_BYTES == _RECORD_START:
            end = put_number(out, at + shift, count)
            out.words[end] = words[at - 1]
            shift, count = end + 1 - at, count + 1
        at += 1
    return len(words) + shift, count


@kernel
def _write_occurrences(rows: Ints, strings: StringTable, names: int, out: OutputBuffer) -> int:
    at = 0
    for row in range(len(rows)):
        at = put_number(out, put(out, at, strings, _EXAMPLE), rows[row, 0])
        if names:
            at = put(out, at, strings, names + rows[row, 0])
        at = put(out, at, strings, _IMAGES)
        for column in range(1, rows.shape[1]):
            at = put(out, at, strings, _IDS + rows[row, column])
        at = put(out, at - 2, strings, _END)
    return at


@inner
def _put_edges(
    out: OutputBuffer, at: int, strings: StringTable, head: Row, steps: Ints, types: Table
) -> int:
    for step in range(0, 3 * head.edges, 3):
        arc_type = types[steps[step + 2]]
        turned, directed = arc_type.direction == INWARD, arc_type.direction != UNDIRECTED
        at = put_number(out, put(out, at, strings, _EDGE), steps[step + turned])
        at = put_number(out, put(out, at, strings, _BETWEEN), steps[step + 1 - turned])
        at = put(out, at, strings, _LABELS + 3 * arc_type.label + 1 + directed)
    return at


@inner
def _put_examples(
    out: OutputBuffer, at: int, strings: StringTable, head: Row, steps: Ints, first: int
) -> int:
    for example in steps[3 * head.edges :][: head.support]:
        at = put(out, at, strings, first + example)
    return at
