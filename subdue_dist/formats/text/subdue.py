"""Reads SUBDUE's .g files, GBAD's dialect included."""

from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.tokens import Offsets
from subdue_dist.formats.assemble import Examples, assemble
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.text.record_graph import Dialect, Header, example_names, read_records
from subdue_dist.formats.text.records import kind
from subdue_dist.formats.text.spelling import read_label
from subdue_dist.model.graph import Graph


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    vertices, edges, example_start, headers = read_records(source, dialect(options))
    return assemble(vertices, edges, examples(headers, example_start))


def dialect(options: ReadOptions) -> Dialect:
    return Dialect(
        headers=("XP", "XN", "S", "PS"),
        read_label=read_label,
        needs_edge_labels=True,
        e_is_directed=options.directed is not False,
    )


def examples(headers: list[Header], start: Offsets) -> Examples:
    negative = kind("XN")
    positive = [header.kind != negative for header in headers]
    return Examples(start, positive, names=example_names(headers))
