"""What SUBDUE's and gSpan's files share: `v` lines and edge lines, under example headers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.notes import excerpt
from subdue_dist.common.io.tokens import Offsets, Text, Tokens
from subdue_dist.formats.assemble import UNLABELLED_EDGE, Edges, Labels, Vertices
from subdue_dist.formats.names import Keys, Names, VertexIndex
from subdue_dist.formats.source import Block, Column, Source
from subdue_dist.formats.text.records import RecordColumns, Scanner, kind

_BEGINS_NUMBER = np.isin(np.arange(256), list(b"#0123456789"))


class Dialect(NamedTuple):
    headers: tuple[str, ...]
    read_label: Callable[[str], str]
    needs_edge_labels: bool
    e_is_directed: bool
    without_remarks: Callable[[bytes], bytes] = bytes
    """Empties the lines that say nothing about the graph."""


class Header(NamedTuple):
    kind: int
    words: list[str]
    """Up to three words after the keyword."""


class RecordGraph(NamedTuple):
    vertices: Vertices
    edges: Edges
    example_start: NDArray[np.int64]
    headers: list[Header]
    """For each example; the first has the kind 0 if no line announces it."""


class _Lines:
    """The line of each record. Those of a block take no room if they follow each other."""

    def __init__(self) -> None:
        self._firsts, self.count = [0], 0
        self._blocks: list[Sequence[int]] = []

    def extend(self, lines: Offsets) -> None:
        if len(lines):
            run = range(lines[0], lines[-1] + 1)
            self._blocks.append(run if len(run) == len(lines) else lines.astype(np.int32).data)
            self.count += len(lines)
            self._firsts.append(self.count)

    def __getitem__(self, record: Any) -> int:
        block = bisect_right(self._firsts, record) - 1
        return self._blocks[block][record - self._firsts[block]]


@dataclass
class Records:
    """What some lines say, before the ends of their edges are looked up."""

    names: Names
    keys: dict[str, Keys]
    """Of each `vertex`, `source` and `target`. They are int32 where that holds them."""
    vertex_labels: Labels
    edge_labels: Labels
    directed: NDArray[np.bool_]
    headers: list[Header]
    vertices_before: Offsets
    edges_before: Offsets
    """For each header."""
    lines: dict[str, _Lines]


class RecordCounts(NamedTuple):
    vertices: int
    edges: int
    headers: int


def example_bounds(
    headers: list[Header], vertex_start: Offsets, edge_start: Offsets
) -> tuple[list[Header], Offsets, Offsets]:
    """With an example for what precedes the first header. Each start ends with the total."""
    if headers and not vertex_start[0] and not edge_start[0]:
        return headers, vertex_start, edge_start
    return [Header(0, []), *headers], np.append(0, vertex_start), np.append(0, edge_start)


def read_records(source: Source, dialect: Dialect) -> RecordGraph:
    reader = RecordReader(dialect)
    reader.read(source)
    records = reader.finish()
    names, keys = records.names, records.keys["vertex"].astype(np.int64)
    headers, vertex_start, edge_start = example_bounds(
        records.headers,
        np.append(records.vertices_before, len(keys)),
        np.append(records.edges_before, len(records.directed)),
    )
    index = VertexIndex(keys, vertex_start)
    if index.repeated is not None:
        cause = f"vertex {excerpt(names.spell(keys[index.repeated]))} is declared twice"
        raise source.error(cause, records.lines["vertex"][index.repeated])

    def positions(wanted: Keys) -> NDArray[np.int32]:
        found = index.positions(wanted, edge_start)
        if found.min(initial=0) < 0:
            edge = found.argmin()
            name = excerpt(names.spell(int(wanted[edge])))
            cause = f"the edge names vertex {name}, which its example does not declare"
            raise source.error(cause, records.lines["edge"][edge])
        return found

    tails, heads = (positions(records.keys.pop(end)) for end in ("source", "target"))
    vertices = Vertices(names.ids(keys), records.vertex_labels)
    edges = Edges(tails, heads, records.edge_labels, records.directed)
    return RecordGraph(vertices, edges, vertex_start, headers)


def example_names(headers: list[Header]) -> tuple[str, ...] | None:
    """The N of each `t # N`, `t N` or `XP # N`, if every example has one of its own."""
    names = [next((word.lstrip("#") for word in h.words if word != "#"), "") for h in headers]
    return tuple(names) if all(names) and len(set(names)) == len(names) else None


class RecordReader:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect, self._scanner = dialect, Scanner()
        self._names, self._labels = Names(), Tokens()
        self._keys: dict[str, Column] = defaultdict(lambda: Column(np.int32))
        self._lines = {"vertex": _Lines(), "edge": _Lines()}
        self._numbers: dict[str, Column] = defaultdict(lambda: Column(np.int32))
        self._directed = Column(np.bool_)
        self._headers: list[Header] = []

    def read(self, source: Source) -> RecordCounts:
        """Returns how many records it has added."""
        counts = np.zeros(len(RecordCounts._fields), int)
        for block in source.blocks():
            block = block._replace(data=self._dialect.without_remarks(block.data))
            records = self._scanner.scan(block.text, block.lines)
            self._check(source, block, *records)
            self._add(block, *records)
            counts += [len(each.lines) for each in records]
        return RecordCounts(*counts.tolist())

    def _add(
        self, block: Block, vertices: RecordColumns, edges: RecordColumns, headers: RecordColumns
    ) -> None:
        text = block.text
        self._add_keys("vertex", text, *vertices.field(0))
        self._add_keys("source", text, *edges.field(0))
        self._add_keys("target", text, *edges.field(1))
        self._numbers["vertex label"].extend(self._labels.intern(text, *vertices.field(1)))
        self._numbers["edge label"].extend(self._labels.intern(text, *edges.field(2)))
        for name, records in (("vertex", vertices), ("edge", edges)):
            before = self._lines[name].count + np.searchsorted(records.lines, headers.lines)
            self._numbers[f"{name} count"].extend(before)
            self._lines[name].extend(records.lines)
        is_directed = self._dialect.e_is_directed
        self._directed.extend(edges.kinds != kind("u") if is_directed else edges.kinds == kind("d"))
        data = block.data
        columns = [
            [data[span].decode() for span in map(slice, starts.tolist(), ends.tolist())]
            for starts, ends in map(headers.field, range(3))
        ]
        words = (list(filter(None, row)) for row in zip(*columns, strict=True))
        self._headers += map(Header, headers.kinds.tolist(), words)

    def finish(self) -> Records:
        read_label, numbers = self._dialect.read_label, self._numbers
        labels = [read_label(word) if word else UNLABELLED_EDGE for word in self._labels.texts()]
        return Records(
            self._names,
            {name: self._keys[name].take() for name in ("vertex", "source", "target")},
            Labels(labels, numbers["vertex label"].take()),
            Labels(labels, numbers["edge label"].take()),
            self._directed.take(),
            self._headers,
            numbers["vertex count"].take().astype(np.int64),
            numbers["edge count"].take().astype(np.int64),
            self._lines,
        )

    def _add_keys(self, name: str, text: Text, starts: Offsets, ends: Offsets) -> None:
        if (quoted := text[starts] == ord('"')).any():
            starts, ends = starts + quoted, ends - quoted
        keys = self._names.keys(text, starts, ends)
        if max(keys.max(initial=0), -keys.min(initial=0)) >= 1 << 31:
            self._keys[name].widen(np.int64)
        self._keys[name].extend(keys)

    def _check(
        self,
        source: Source,
        block: Block,
        vertices: RecordColumns,
        edges: RecordColumns,
        headers: RecordColumns,
    ) -> None:
        keywords = self._dialect.headers
        fewest = 3 if self._dialect.needs_edge_labels else 2
        # A header may go on with a number, but `XP v 1 a` would hide a vertex.
        numbered = _BEGINS_NUMBER[block.text[headers.field(0)[0]]]
        is_header = np.equal.outer(headers.kinds, [*map(kind, keywords)]).any(axis=1)
        is_header &= (headers.field_counts == 0) | ((headers.field_counts > 0) & numbered)
        checks = (
            (vertices, vertices.field_counts != 2, "`v ID LABEL`"),
            (edges, (edges.field_counts < fewest) | (edges.field_counts > 3), "`e FROM TO LABEL`"),
            (headers, ~is_header, f"a vertex (v), an edge (d, u, e) or {', '.join(keywords)}"),
        )
        faults = [
            (int(records.lines[wrong][0]), int(records.field_counts[wrong][0]), form, records)
            for records, wrong, form in checks
            if wrong.any()
        ]
        if faults:
            line, field_count, form, records = min(faults)
            cause = f"expected {form}, not {excerpt(block.line(line))}"
            if field_count < 0:
                cause += "; a quotation mark is left open"
            elif field_count > 2 and records is not headers:
                cause += "; a label with spaces needs quotation marks"
            raise source.error(cause, line)
