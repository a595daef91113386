"""From whatever the user has to a Graph."""

import os
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.collector import collector_paused
from subdue_dist.common.io.notes import Note, excerpt, unasked
from subdue_dist.formats.arrays import from_arrays, is_arrays
from subdue_dist.formats.assemble import as_patterns, concatenate, pattern_graph
from subdue_dist.formats.catalog import FOLDER_FORMATS, FORMATS, LABELS, SPECIAL_OPTIONS
from subdue_dist.formats.detect import file_format, folder_format, partition_files
from subdue_dist.formats.options import FilePath, GraphSource, KeptPath, ReadOptions
from subdue_dist.formats.source import open_source
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern

MAX_VERTICES = 2**30 - 1
"""The search packs a vertex into 30 bits of a key."""

_DEFAULTS = ReadOptions()


def load_graph(
    source: GraphSource, options: ReadOptions = _DEFAULTS, note: Note = unasked
) -> Graph:
    """Read a file or folder, a networkx graph, arrays, or a list of these as examples.

    `note` is given each choice that was made for the user, and all that was left out.
    """
    if isinstance(source, KeptPath):
        source.graph = source.graph or load_graph(source.path, options, note)
        return source.graph
    with collector_paused():
        graph = _load(source, options, note)
    path = source if _is_path(source) else None
    if not graph.vertex_count:
        raise InputError("the input holds no vertex", path)
    if graph.vertex_count > MAX_VERTICES:
        raise InputError(f"a graph may have {MAX_VERTICES:,} vertices at most", path)
    _note_lookalikes(graph.labels, "labels", note)
    return graph if options.positive is None else _with_positive(graph, str(options.positive))


def read_patterns(source: GraphSource, options: ReadOptions = _DEFAULTS) -> list[Pattern]:
    """Each example of the source as a pattern.

    `options` are those of the graph that the patterns go with, so only the direction carries
    over, and for networkx graphs the attributes that are labels.
    """
    if _is_path(source):
        return as_patterns(load_graph(source, ReadOptions(directed=options.directed)))
    if isinstance(source, list | tuple) and not is_arrays(source):
        return [pattern for part in source for pattern in read_patterns(part, options)]
    labels = {name: getattr(options, name) for name in LABELS if _is_networkx(source)}
    return as_patterns(load_graph(source, ReadOptions(directed=options.directed, **labels)))


def _is_path(source: GraphSource) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_networkx(source: GraphSource) -> bool:
    return "networkx" in sys.modules and isinstance(source, sys.modules["networkx"].Graph)


def _load(source: GraphSource, options: ReadOptions, note: Note) -> Graph:
    if _is_path(source):
        return _read(source, options, note)
    if isinstance(source, Pattern):
        source = pattern_graph(source)
    if isinstance(source, Graph) or is_arrays(source):
        _check_options(options, (), "a graph held in arrays")
        graph = source if isinstance(source, Graph) else from_arrays(source)
        return _with_direction(graph, options, note)
    parts = list(source) if isinstance(source, list | tuple) else [source]
    if parts and all(map(_is_networkx, parts)):
        from subdue_dist.formats.attributed.networkx_graphs import from_networkx

        _check_options(options, LABELS, "a networkx graph")
        return _with_direction(from_networkx(parts, options, note), options, note)
    is_edges = any(isinstance(part, list | tuple) and not is_arrays(part) for part in parts)
    if not parts or parts[0] is source or is_edges:
        raise UsageError(
            "a graph is a path, a networkx graph, GraphArrays or a list of these, "
            f"not {excerpt(source)}; give a table of edges as GraphArrays(None, sources, targets)"
        )
    return concatenate([_load(part, options, note) for part in parts])


def _read(path: FilePath, options: ReadOptions, note: Note) -> Graph:
    def read_as(format: str, opened: object) -> Graph:
        reader, special = FORMATS[format].reader(), FORMATS[format].options
        _check_options(options, special, f"{path}, which is read as {format}")
        try:
            graph = reader(opened, options, note)
        except RecursionError:
            cause = "the file is nested too deeply; up to 100 levels can always be read"
            raise InputError(cause, path) from None
        # A database's ids are of our own making, and those of shards were checked before.
        if graph.ids.dtype == object and format not in ("sqlite", "shards"):
            _note_lookalikes(graph.ids.tolist(), "ids", note)
        # In these two the options say what an `e` line means, and leave `d` and `u` alone.
        return graph if format in ("subdue", "gspan") else _with_direction(graph, options, note)

    if options.format in FOLDER_FORMATS:
        return read_as(options.format, Path(path))
    if options.format is None and path != "-" and os.path.isdir(path):  # noqa: PTH112
        return read_as(folder_format(Path(path)), Path(path))
    if parts := partition_files(path):
        note(f"{path} is read from {len(parts)} partition files, whose examples follow each other")
        options = replace(options, format=options.format or "subdue")
        return concatenate([_read(part, options, note) for part in parts])
    with open_source(path) as source:
        return read_as(options.format or file_format(source), source)


def _check_options(options: ReadOptions, taken: tuple[str, ...], subject: str) -> None:
    for name in SPECIAL_OPTIONS:
        if name not in taken and getattr(options, name) is not None:
            raise UsageError(f"--{name.replace('_', '-')} does not apply to {subject}")


def _note_lookalikes(texts: Sequence[str], kind: str, note: Note) -> None:
    """Accents can be stored in two ways, and a no-break space looks like any other."""
    if unicodedata.is_normalized("NFKC", "\n".join(texts)):
        return
    spelling: dict[str, str] = {}
    for text in texts:
        if (twin := spelling.setdefault(unicodedata.normalize("NFKC", text), text)) != text:
            note(f"the {kind} {twin[:60]!a} and {text[:60]!a} look the same, but are different")
            return


def _with_direction(graph: Graph, options: ReadOptions, note: Note) -> Graph:
    if options.directed is False:
        return replace(graph, directed=np.zeros(graph.edge_count, bool))
    if options.directed and not graph.directed.all():
        note("edges that the input calls undirected have no direction for --directed to keep")
    return graph


def _with_positive(graph: Graph, name: str) -> Graph:
    if graph.classes is None:
        raise UsageError("--positive names a class, and the input gives its examples none")
    if name not in graph.classes:
        known = ", ".join(map(excerpt, sorted(set(graph.classes))[:20]))
        raise UsageError(f"--positive: no example has the class {name!r}; the classes are {known}")
    return replace(graph, positive=np.array([found == name for found in graph.classes]))
