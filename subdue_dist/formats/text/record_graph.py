"""What SUBDUE's and gSpan's files share: `v` lines and edge lines, under example headers."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.notes import excerpt
from subdue_dist.common.io.tokens import Text, Tokens
from subdue_dist.formats.assemble import UNLABELLED_EDGE, Edges, Labels, Vertices
from subdue_dist.formats.names import Keys, Names, VertexIndex
from subdue_dist.formats.source import Block, Column, Source
from subdue_dist.formats.text.records import RecordColumns, Scanner, kind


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


def read_records(source: Source, dialect: Dialect) -> RecordGraph:
    reader, scanner = _Reader(source, dialect), Scanner()
    for block in source.blocks():
        block = block._replace(data=dialect.without_remarks(block.data))
        reader.add(block, *scanner.scan(block.text, block.lines))
    return reader.finish()


def example_names(headers: list[Header]) -> tuple[str, ...] | None:
    """The N of each `t # N`, `t N` or `XP # N`, if every example has one of its own."""
    names = [next((word.lstrip("#") for word in h.words if word != "#"), "") for h in headers]
    return tuple(names) if all(names) and len(set(names)) == len(names) else None


class _Reader:
    def __init__(self, source: Source, dialect: Dialect) -> None:
        self._source, self._dialect = source, dialect
        self._names, self._labels = Names(), Tokens()
        self._keys: dict[str, Column] = defaultdict(lambda: Column(np.int64))
        self._numbers: dict[str, Column] = defaultdict(lambda: Column(np.int32))
        self._directed = Column(np.bool_)
        self._headers: list[Header] = []

    def add(
        self, block: Block, vertices: RecordColumns, edges: RecordColumns, headers: RecordColumns
    ) -> None:
        self._check(block, vertices, edges, headers)
        text = block.text
        self._keys["vertex"].extend(self._id_keys(text, vertices, 0))
        self._keys["source"].extend(self._id_keys(text, edges, 0))
        self._keys["target"].extend(self._id_keys(text, edges, 1))
        self._numbers["vertex label"].extend(self._labels.intern(text, *vertices.field(1)))
        self._numbers["edge label"].extend(self._labels.intern(text, *edges.field(2)))
        for name, records in (("vertex", vertices), ("edge", edges), ("header", headers)):
            self._numbers[f"{name} line"].extend(records.lines)
        is_directed = self._dialect.e_is_directed
        self._directed.extend(edges.kinds != kind("u") if is_directed else edges.kinds == kind("d"))
        data = block.data
        columns = [
            [data[span].decode() for span in map(slice, starts.tolist(), ends.tolist())]
            for starts, ends in map(headers.field, range(3))
        ]
        words = (list(filter(None, row)) for row in zip(*columns, strict=True))
        self._headers += map(Header, headers.kinds.tolist(), words)

    def finish(self) -> RecordGraph:
        vertex_lines, edge_lines, header_lines = (
            self._numbers[f"{name} line"].take() for name in ("vertex", "edge", "header")
        )
        first_lines = [*vertex_lines[:1], *edge_lines[:1]]
        if not self._headers or min(first_lines, default=header_lines[0]) < header_lines[0]:
            self._headers.insert(0, Header(0, []))
            header_lines = np.insert(header_lines, 0, 0)
        vertex_start = np.append(np.searchsorted(vertex_lines, header_lines), len(vertex_lines))
        edge_start = np.append(np.searchsorted(edge_lines, header_lines), len(edge_lines))

        keys = self._keys["vertex"].take()
        index = VertexIndex(keys, vertex_start)
        if index.repeated is not None:
            name = excerpt(self._names.spell(keys[index.repeated]))
            raise self._source.error(
                f"vertex {name} is declared twice", vertex_lines[index.repeated]
            )
        source, target = (
            self._positions(index, self._keys[end].take(), edge_start, edge_lines)
            for end in ("source", "target")
        )
        read_label = self._dialect.read_label
        labels = [read_label(word) if word else UNLABELLED_EDGE for word in self._labels.texts()]
        vertex_labels = Labels(labels, self._numbers["vertex label"].take())
        edge_labels = Labels(labels, self._numbers["edge label"].take())
        return RecordGraph(
            Vertices(self._names.ids(keys), vertex_labels),
            Edges(source, target, edge_labels, self._directed.take()),
            vertex_start,
            self._headers,
        )

    def _id_keys(self, text: Text, records: RecordColumns, field: int) -> Keys:
        starts, ends = records.field(field)
        if (quoted := text[starts] == ord('"')).any():
            starts, ends = starts + quoted, ends - quoted
        return self._names.keys(text, starts, ends)

    def _positions(
        self, index: VertexIndex, keys: Keys, edge_start: Any, lines: NDArray[np.int32]
    ) -> NDArray[np.int32]:
        positions = index.positions(keys, edge_start)
        if positions.min(initial=0) < 0:
            edge = positions.argmin()
            name = excerpt(self._names.spell(keys[edge]))
            cause = f"the edge names vertex {name}, which its example does not declare"
            raise self._source.error(cause, lines[edge])
        return positions

    def _check(
        self, block: Block, vertices: RecordColumns, edges: RecordColumns, headers: RecordColumns
    ) -> None:
        keywords = self._dialect.headers
        fewest = 3 if self._dialect.needs_edge_labels else 2
        # A header may go on with a number, but `XP v 1 a` would hide a vertex.
        numbered = np.isin(block.text[headers.field(0)[0]], list(b"#0123456789"))
        is_header = np.isin(headers.kinds, [kind(keyword) for keyword in keywords])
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
            raise self._source.error(cause, line)
