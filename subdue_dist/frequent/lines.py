"""Subgraphs as JSON Lines, as CSV or in gSpan's format, written by kernels.

A row of CSV has the fields of the JSON line as its cells, so one kernel writes both.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.classes import listed_classes
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, Table
from subdue_dist.common.jit.string_table import (
    OutputBuffer,
    StringTable,
    output_buffer,
    put,
    put_number,
    string_table,
    with_room,
)
from subdue_dist.common.mining.output import inside_cell, json_text
from subdue_dist.formats.text.spelling import spell_text
from subdue_dist.frequent.arcs import INWARD, UNDIRECTED
from subdue_dist.frequent.numbering import UNNUMBERED
from subdue_dist.frequent.query import Query, Style
from subdue_dist.frequent.smarts_lines import lists_smarts, with_smarts
from subdue_dist.model.graph import Graph

# The strings are these first, then each label as a vertex's, an undirected edge's and a directed
# edge's, and then the `_ExampleStrings`. Numba would compile `put` anew for each Python integer.
_NUMBERS: Any = np.arange(10)
_OPEN, _VERTEX, _EDGE, _BETWEEN, _EDGES, _SUPPORT, _EXAMPLES, _NAMES, _CLOSE, _LABELS = _NUMBERS
# An occurrence has strings of its own, then each vertex's id, then each example's name.
_EXAMPLE, _IMAGES, _END, _IDS = _NUMBERS[:4]
_FIXED = {
    "jsonl": [
        *('{"vertices": [', " ", '{"source": ', ', "target": ', '], "edges": ['),
        *('], "support": ', ', "examples": [', '], "example_names": [', "]}\n"),
    ],
    "csv": [
        *('"[', " ", '{""source"": ', ', ""target"": ', ']","['),
        *(']",', ',"[', ']","[', ']"\n'),
    ],
    "gspan": [UNNUMBERED, "v ", "e ", " ", "\n", " ", "x: ", " ", "\n\n"],
}
_FIXED_BYTES = 128  # more than a line, or an edge and its new vertex, needs besides labels
_DIGITS = 10


def names_in_lines(graph: Graph) -> tuple[str, ...] | None:
    """The examples' names, unless they only repeat the positions, as in most gSpan files."""
    positions = tuple(map(str, range(len(graph.example_names or ()))))
    return None if graph.example_names == positions else graph.example_names


def csv_columns(graph: Graph, query: Query) -> list[str]:
    exact = ["exact"] * (query.support == "images")
    names = ["example_names"] * bool(names_in_lines(graph))
    names += ["counts"] * bool(query.support != "images" and listed_classes(graph.example_classes))
    names += ["smarts"] * lists_smarts(graph, "csv")
    places = ["count", "complete", "occurrences"] * query.occurrences
    return ["vertices", "edges", "support", *exact, "examples", *names, *places]


class _ExampleStrings(NamedTuple):
    """Where the strings begin for the examples' positions, for their names and for the classes."""

    positions: int
    names: int
    """The same as `positions` if the examples have no names."""
    classes: int
    class_of: Ints
    counts: NDArray[np.int64]
    """Room for one number for each class. It is empty if lines have no counts."""


class LineWriter:
    def __init__(self, graph: Graph, arc_types: Table, style: Style) -> None:
        self._write = _write_gspan if style == "gspan" else _write_json
        texts = [*_FIXED[style], *(t for label in graph.labels for t in _spellings(label, style))]
        classes = None if style == "gspan" else listed_classes(graph.example_classes)
        keys = _class_keys(classes.names, style) if classes else []
        if classes:
            texts[_CLOSE] = "}" + texts[_CLOSE].removeprefix("]")
        separator = " " if style == "gspan" else ", "
        positions = [f"{example}{separator}" for example in range(graph.example_count)]
        names = [_name(name, style) + separator for name in names_in_lines(graph) or ()]
        self._strings = string_table(texts + keys + positions + names)
        first = len(texts) + len(keys)
        self._examples = _ExampleStrings(
            positions=first,
            names=first + len(positions) * bool(names),
            classes=len(texts),
            class_of=classes.codes if classes else np.empty(0, np.int32),
            counts=np.zeros(len(keys), np.int64),
        )
        self._style, self._has_smarts = style, lists_smarts(graph, style)
        self._arc_types, self._buffer = arc_types, output_buffer(1 << 20)
        of_labels, of_keys, of_examples = np.split(self._strings.length, [len(texts), first])
        self._edge_bytes = _FIXED_BYTES + 2 * int(of_labels.max())
        self._count_bytes = int((of_keys + _DIGITS).sum())
        self._example_bytes = 2 * int(of_examples.max(initial=0))

    def __call__(self, heads: Table, cells: Ints) -> bytes:
        most = (heads["edges"] + 1) * self._edge_bytes + self._example_bytes * heads["support"]
        self._buffer = with_room(self._buffer, int(most.sum()) + len(heads) * self._count_bytes)
        end = self._write(
            heads, cells, self._arc_types, self._strings, self._examples, self._buffer
        )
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


def _name(name: str, style: Style) -> str:
    return spell_text(name) if style == "gspan" else inside_cell(json_text(name), style)


def _class_keys(names: Sequence[str], style: Style) -> list[str]:
    """What comes before each count. The first also ends the list of examples."""
    opening = ']","{' if style == "csv" else '], "counts": {'
    keys = [inside_cell(json_text(name), style) + ": " for name in names]
    return [opening + keys[0], *(", " + key for key in keys[1:])]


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
    heads: Table,
    cells: Ints,
    types: Table,
    strings: StringTable,
    firsts: _ExampleStrings,
    out: OutputBuffer,
) -> int:
    at = 0
    for head in heads:
        steps, size = cells[head.start :], 1
        examples = steps[3 * head.edges :][: head.support]
        at = put(out, at, strings, _OPEN)
        at = put(out, at, strings, _LABELS + 3 * types[steps[2]].source_label)
        for step in range(0, 3 * head.edges, 3):
            if steps[step + 1] == size:
                at = put(out, at, strings, _LABELS + 3 * types[steps[step + 2]].target_label)
                size += 1
        at = _put_edges(out, put(out, at - 2, strings, _EDGES), strings, head, steps, types)
        at = put_number(out, put(out, at - 2, strings, _SUPPORT), head.support)
        at = put(out, at, strings, _EXAMPLES)
        at = _put_examples(out, at, strings, examples, firsts.positions)
        if firsts.names != firsts.positions:
            at = put(out, at - 2, strings, _NAMES)
            at = _put_examples(out, at, strings, examples, firsts.names)
        at = _put_counts(out, at - 2, strings, examples, firsts)
        at = put(out, at, strings, _CLOSE)
    return at


@kernel
def _write_gspan(
    heads: Table,
    cells: Ints,
    types: Table,
    strings: StringTable,
    firsts: _ExampleStrings,
    out: OutputBuffer,
) -> int:
    at = 0
    for head in heads:
        steps, size = cells[head.start :], 0
        examples = steps[3 * head.edges :][: head.support]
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
        at = _put_examples(out, put(out, at, strings, _EXAMPLES), strings, examples, firsts.names)
        at = put(out, at - 1, strings, _CLOSE)
    return at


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
    out: OutputBuffer, at: int, strings: StringTable, examples: Ints, first: int
) -> int:
    for example in examples:
        at = put(out, at, strings, first + example)
    return at


@inner
def _put_counts(
    out: OutputBuffer, at: int, strings: StringTable, examples: Ints, firsts: _ExampleStrings
) -> int:
    counts = firsts.counts
    if len(counts):
        for example in examples:
            counts[firsts.class_of[example]] += 1
    for index in range(len(counts)):
        at = put_number(out, put(out, at, strings, firsts.classes + index), counts[index])
        counts[index] = 0
    return at
