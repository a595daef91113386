"""The options that a format is given, and what a reading does to any format's graph."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note
from subdue_dist.formats.assemble import UNLABELLED_EDGE, UNLABELLED_VERTEX, unlabelled
from subdue_dist.formats.catalog import FORMATS, LABELS, SPECIAL_OPTIONS
from subdue_dist.formats.flat import vertices_path
from subdue_dist.formats.options import ReadAlike, ReadOptions
from subdue_dist.model.graph import Graph

_Options = TypeVar("_Options", bound=ReadOptions)
_EDGE_LISTS = ("csv", "tsv", "parquet", "edgelist")


def options_for(options: _Options, taken: tuple[str, ...], subject: str) -> _Options:
    """Less the options that the input does not take. One that was meant for it is refused."""
    is_second = isinstance(options, ReadAlike) and options.role in ("pattern", "compared")
    cleared: dict[str, Any] = {}
    for name in SPECIAL_OPTIONS:
        value = getattr(options, name)
        if name not in taken and value is not None:
            if not is_second and not (name in LABELS and value == ""):
                raise UsageError(f"--{name.replace('_', '-')} does not apply to {subject}")
            cleared[name] = None
    return replace(options, **cleared)


def options_for_file(options: ReadOptions, format: str, path: PathName) -> ReadOptions:
    taken = FORMATS[format].options
    options = options_for(options, taken, f"{path}, which is read as {format}")
    if isinstance(options, ReadAlike):
        if options.role == "pattern" and not set(taken) <= set(LABELS):
            # What these options settled for the graph's tables is in its reading.
            options = options_for(options, ("quotes",), "")
        if options.directed is None and options.role != "example":
            options = replace(options, directed=_implied_direction(options, format))
        if "vertices" in taken and options.vertices is None and _has_vertex_table(options, path):
            options = replace(options, vertices=vertices_path(path))
    if "vertices" in taken and options.vertices is None and options.vertex_label == "":
        options = replace(options, vertex_label=None)
    return options


def _has_vertex_table(options: ReadAlike, path: PathName) -> bool:
    tables = options.earlier.tables
    has_labels = tables is None or "vertices" in tables or bool(tables.get("sides"))
    return has_labels and vertices_path(path).is_file()


def _implied_direction(options: ReadAlike, format: str) -> bool | None:
    """A format that cannot say whether its edges are directed follows the earlier input."""
    earlier = options.earlier
    if format in ("gspan", "tu"):
        return earlier.edges_directed or None
    is_open = format in _EDGE_LISTS or (format == "subdue" and earlier.format != "subdue")
    is_undirected = is_open and options.role == "pattern" and earlier.edges_directed is False
    return False if is_undirected else None


def with_direction(graph: Graph, options: ReadOptions, note: Note) -> Graph:
    if options.directed is False:
        return replace(graph, directed=np.zeros(graph.edge_count, bool))
    if options.directed and not graph.directed.all():
        note("edges that the input calls undirected have no direction for --directed to keep")
    return graph


def with_reading(graph: Graph, options: ReadOptions) -> Graph:
    """Drops the labels that the user asked to be rid of, and completes the graph's reading."""
    reading = graph.reading
    asked = {UNLABELLED_VERTEX: options.vertex_label, UNLABELLED_EDGE: options.edge_label}
    if kinds := [kind for kind, option in asked.items() if option == ""]:
        graph = unlabelled(graph, kinds)
    directed_count = np.count_nonzero(graph.directed)
    is_uniform = graph.edge_count and directed_count in (0, graph.edge_count)
    reading = reading._replace(
        directed=reading.directed if options.directed is None else options.directed,
        unlabelled=tuple(sorted({*reading.unlabelled, *kinds})),
        edges_directed=bool(directed_count) if is_uniform else None,
    )
    return graph if reading == graph.reading else replace(graph, reading=reading)
