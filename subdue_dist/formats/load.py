"""From whatever the user has to a Graph."""

import os
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from subdue_dist.common.classes import Group
from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.collector import collector_paused
from subdue_dist.common.io.files import PathName, is_path
from subdue_dist.common.io.notes import Note, excerpt, excerpts, unasked
from subdue_dist.common.options import refuse_unknown
from subdue_dist.formats.alike import options_for, options_for_file, with_direction, with_reading
from subdue_dist.formats.arrays import from_arrays, is_arrays
from subdue_dist.formats.assemble import as_patterns, concatenate, pattern_graph
from subdue_dist.formats.attributed.results import LISTING_TABLE, RESULTS
from subdue_dist.formats.catalog import FOLDER_FORMATS, FORMATS, LABELS
from subdue_dist.formats.detect import file_format, folder_format, partition_files
from subdue_dist.formats.groups import joined_groups
from subdue_dist.formats.options import (
    GraphSource,
    HeldFrame,
    KeptPath,
    ReadAlike,
    ReadOptions,
    is_frame,
)
from subdue_dist.formats.source import Source, open_source
from subdue_dist.model.graph import Graph
from subdue_dist.model.molecules import atom_of
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.reading import Reading

MAX_VERTICES = 2**30 - 1
"""The search packs a vertex into 30 bits of a key."""

_DEFAULTS = ReadOptions()


def load_graph(
    source: GraphSource, options: ReadOptions = _DEFAULTS, note: Note = unasked, **keywords: Any
) -> Graph:
    """Read a file or folder, a networkx graph, arrays, or a list of these as examples.

    The fields of `ReadOptions` may also be given as keywords, such as `directed=True`.
    `note` is called with a line of text for each choice that was made, and for what was left out.
    """
    options = _with_keywords(options, keywords)
    if isinstance(source, KeptPath):
        source.graph = source.graph or load_graph(source.path, options, note)
        return source.graph
    with collector_paused():
        graph = with_reading(_load(source, options, note), options)
    path = source if is_path(source) else None
    if not graph.vertex_count:
        raise InputError("the input holds no vertex", path)
    if graph.vertex_count > MAX_VERTICES:
        raise InputError(f"a graph may have {MAX_VERTICES:,} vertices at most", path)
    note_lookalikes(graph.labels, "labels", note)
    return graph if options.positive is None else _with_positive(graph, str(options.positive))


def read_patterns(
    source: GraphSource, options: ReadOptions = _DEFAULTS, **keywords: Any
) -> list[Pattern]:
    """Read each example of the source as a pattern.

    To read them as a graph was read, give `ReadOptions().like(graph.reading, graph.labels)`.
    """
    options = _with_keywords(options, keywords)
    if not isinstance(options, ReadAlike):
        options = options.like(Reading(), ())
    if isinstance(source, list | tuple) and not is_arrays(source):
        return [pattern for part in source for pattern in read_patterns(part, options)]
    if _is_smarts(source, options):
        from subdue_dist.formats.molecules.smarts import pattern_of

        source = pattern_of(source, unasked)
    if isinstance(source, Pattern):
        options = replace(options, directed=None)
    return as_patterns(load_graph(source, options))


def _is_smarts(source: GraphSource, options: ReadOptions) -> bool:
    """Text that names no file, where the graph is of molecules."""
    if not isinstance(source, str) or source == "-" or os.path.lexists(source):
        return False
    return isinstance(options, ReadAlike) and any(map(atom_of, options.labels))


def _with_keywords(options: ReadOptions, keywords: dict[str, Any]) -> ReadOptions:
    refuse_unknown(keywords, vars(_DEFAULTS))
    return replace(options, **keywords) if keywords else options


def _is_networkx(source: GraphSource) -> bool:
    return "networkx" in sys.modules and isinstance(source, sys.modules["networkx"].Graph)


def _are_molecules(parts: list[GraphSource]) -> bool:
    chem = sys.modules.get("rdkit.Chem")
    given = [part for part in parts if part is not None]
    return bool(chem and given and all(isinstance(part, chem.Mol) for part in given))


def _load(source: GraphSource, options: ReadOptions, note: Note) -> Graph:
    if is_frame(source):
        with open_source(held := HeldFrame(source)) as table:
            return _read_as(
                options.format or detected_format(table, options), table, held, options, note
            )
    if is_path(source):
        return _read(source, options, note)
    if isinstance(source, Pattern):
        source = pattern_graph(source)
    if isinstance(source, Graph) or is_arrays(source):
        options = options_for(options, (), "a graph held in arrays")
        graph = source if isinstance(source, Graph) else from_arrays(source)
        return with_direction(graph, options, note)
    parts = list(source) if isinstance(source, list | tuple) else [source]
    if parts and all(isinstance(part, Group) for part in parts):
        return joined_groups(parts, _load_list([part.source for part in parts], options, note))
    if parts and all(map(_is_networkx, parts)):
        from subdue_dist.formats.attributed.networkx_graphs import from_networkx

        options = options_for(options, LABELS, "a networkx graph")
        graph = with_direction(from_networkx(parts, options, note), options, note)
        return replace(graph, reading=graph.reading._replace(format="networkx"))
    if _are_molecules(parts):
        from subdue_dist.formats.molecules.graphs import from_rdkit

        return with_direction(from_rdkit(parts, note), options_for(options, (), "molecules"), note)
    is_edges = any(isinstance(part, list | tuple) and not is_arrays(part) for part in parts)
    if not parts or parts[0] is source or is_edges:
        raise UsageError(
            "a graph is a path, a networkx graph, a DataFrame, an RDKit molecule, GraphArrays "
            "or a list of these, "
            f"not {excerpt(source)}; give a table of edges as GraphArrays(None, sources, targets)"
        )
    return concatenate(_load_list(parts, options, note))


def _load_list(parts: list[GraphSource], options: ReadOptions, note: Note) -> list[Graph]:
    """The inputs of a list are one set of examples, and get one reading."""
    if isinstance(options, ReadAlike) and options.role != "example":
        return [_load(part, options, note) for part in parts]
    graphs = [_load(parts[0], options, note)]
    reading, labels = graphs[0].reading, graphs[0].labels
    for part in parts[1:]:
        graphs.append(_load(part, options.like(reading, labels, "example"), note))
        reading = reading.completed(graphs[-1].reading)
    # A later input may have brought a further attribute into the labels.
    alike = options.like(reading, labels, "example")
    return [
        _load(part, alike, unasked) if reading.extends(graph.reading) else graph
        for part, graph in zip(parts, graphs, strict=True)
    ]


def _read_as(
    format: str, opened: object, path: PathName, options: ReadOptions, note: Note
) -> Graph:
    own = options_for_file(options, format, path)
    try:
        graph = FORMATS[format].reader()(opened, own, note)
    except RecursionError:
        cause = "the file is nested too deeply; up to 100 levels can always be read"
        raise InputError(cause, path) from None
    # A database's ids are of our own making, and those of shards were checked before.
    if graph.ids.dtype == object and format not in ("sqlite", "shards"):
        note_lookalikes(graph.ids.tolist(), "ids", note)
    # In the first two the options say what an `e` line means, and leave `d` and `u` alone.
    if format not in ("subdue", "gspan") and graph.reading.format != RESULTS:
        graph = with_direction(graph, own, note)
    return replace(graph, reading=graph.reading._replace(format=graph.reading.format or format))


def _read(path: PathName, options: ReadOptions, note: Note) -> Graph:
    if options.format in FOLDER_FORMATS:
        return _read_as(options.format, Path(path), path, options, note)
    if options.format is None and path != "-" and os.path.isdir(path):  # noqa: PTH112
        return _read_as(folder_format(Path(path)), Path(path), path, options, note)
    if parts := partition_files(path):
        note(f"{path} is read from {len(parts)} partition files, whose examples follow each other")
        options = replace(options, format=options.format or "subdue")
        return concatenate([_read(part, options, note) for part in parts])
    with open_source(path) as source:
        return _read_as(
            options.format or detected_format(source, options), source, path, options, note
        )


def detected_format(source: Source, options: ReadOptions) -> str:
    """A file that does not tell its format has that of the input that it goes with."""
    if LISTING_TABLE.match(source.head):
        return "listing"
    try:
        format = file_format(source)
    except InputError:
        if options.earlier.format in FORMATS.writable:
            return str(options.earlier.format)
        raise
    if format in ("csv", "tsv", "parquet") and options.columns is None:
        from subdue_dist.formats.molecules.smiles import holds_smiles

        if options.class_column or (options.vertices is None and holds_smiles(source.head)):
            return "smiles"
    return format


def note_lookalikes(texts: Sequence[str], kind: str, note: Note) -> None:
    """Accents can be stored in two ways, and a no-break space looks like any other."""
    if unicodedata.is_normalized("NFKC", "\n".join(texts)):
        return
    spelling: dict[str, str] = {}
    for text in texts:
        if (twin := spelling.setdefault(unicodedata.normalize("NFKC", text), text)) != text:
            note(f"the {kind} {twin[:60]!a} and {text[:60]!a} look the same, but are different")
            return


def _with_positive(graph: Graph, name: str) -> Graph:
    if graph.classes is None:
        raise UsageError("--positive names a class, and the input gives its examples none")
    if name not in graph.classes:
        known = excerpts(sorted(set(graph.classes)))
        raise UsageError(f"--positive: no example has the class {name!r}; the classes are {known}")
    return replace(graph, positive=np.array([found == name for found in graph.classes]))
