"""Writes an edge list, and beside it the table of vertices."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.csv_file import csv_cell, csv_line
from subdue_dist.common.io.files import PathName, read_bytes
from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.rows import rows
from subdue_dist.formats.assemble import UNLABELLED_VERTEX
from subdue_dist.formats.flat import Flat, flatten_for_file, vertices_path
from subdue_dist.formats.text.subdue_writer import write_lines
from subdue_dist.model.graph import Graph


def write_csv(graph: Graph, path: PathName, note: Note) -> None:
    _write(graph, path, ",", note)


def write_tsv(graph: Graph, path: PathName, note: Note) -> None:
    _write(graph, path, "\t", note)


def _write(graph: Graph, path: PathName, delimiter: str, note: Note) -> None:
    flat = flatten_for_file(graph, note)
    if "" in flat.names:
        raise UsageError("an edge list cannot hold a vertex whose id is empty")
    if any(not label or "\r" in label for label in graph.labels):
        note("labels that are empty or hold a carriage return will not read back the same")
    names = np.array(list(map(csv_cell, flat.names)), object)
    if _needs_vertices(graph, flat):
        if path == "-":
            raise UsageError("this graph needs a second file for its vertices, so name a file")
        header = ["id", *flat.columns]
        columns = (map(csv_cell, column) for column in flat.columns.values())
        beside = vertices_path(path)
        _write_unnamed(_lines(header, zip(names, *columns, strict=True), delimiter), beside)
        note(f"the vertices are in a second file; read the graph with --vertices {beside}")
    labels = np.array(list(map(csv_cell, graph.labels)), object)
    edges = {
        "source": names[graph.source],
        "target": names[graph.target],
        "label": labels[graph.edge_label],
    }
    if not graph.directed.all():
        edges["directed"] = np.array(["false", "true"], object)[graph.directed.astype(np.intp)]
    write_lines(_lines(edges, rows(*edges.values()), delimiter), path)


def _write_unnamed(lines: Iterable[str], path: Path) -> None:
    """The user did not name this file, so one that holds anything else is not replaced."""
    if not os.path.lexists(path):
        write_lines(lines, path)
    elif read_bytes(path) != "".join(lines).encode():
        raise UsageError(
            f"the vertices would replace {path}; remove that file, or give the output another name"
        )


def _needs_vertices(graph: Graph, flat: Flat) -> bool:
    """Whether the edges alone would lose a label, a lone vertex, an example or the order."""
    degrees = np.bincount(np.append(graph.source, graph.target), minlength=graph.vertex_count)
    ascending = graph.ids.dtype != object and bool((np.diff(graph.ids) > 0).all())
    plain = list(flat.columns) == ["label"] and set(flat.columns["label"]) == {UNLABELLED_VERTEX}
    return not (plain and ascending and degrees.all())


def _lines(header: Iterable[str], body: Iterable[Iterable[str]], delimiter: str) -> Iterator[str]:
    """The body's cells are spelled already, once for each vertex and label."""
    yield csv_line(header, delimiter)
    for row in body:
        yield delimiter.join(row) + "\n"
