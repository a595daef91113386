"""Writes the one-record-a-line files that C SUBDUE and gSpan read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName, output_file
from subdue_dist.common.io.notes import Note, excerpt, unasked
from subdue_dist.common.io.rows import rows
from subdue_dist.formats.assemble import (
    Edges,
    concatenate,
    edge_labels,
    edges_by_example,
    pattern_graph,
)
from subdue_dist.formats.mirrored import without_mirror_images
from subdue_dist.formats.text.spelling import spell_label, spell_text
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern

__all__ = ["spell_label", "write_graph", "write_gspan", "write_patterns"]

_LONGEST_TOKEN_IN_C = 1023
_LINES_AT_ONCE = 1 << 16


class _Style(NamedTuple):
    headers: Sequence[str]
    """The text before each example."""
    spell: Callable[[str], str]
    first_id: int
    edge_keywords: str
    """For an undirected and a directed edge."""


def write_graph(graph: Graph, path: PathName, note: Note = unasked) -> None:
    """Write a .g file. Vertices are numbered from 1 in each example, as C SUBDUE requires."""
    headers = ["XP\n" if positive else "XN\n" for positive in graph.positive.tolist()]
    if graph.classes:
        note("a .g file has no classes, only the XP and XN that --positive CLASS chooses")
    for token in map(spell_label, graph.labels):
        if len(token.encode()) > _LONGEST_TOKEN_IN_C or (token[0] == '"' and '"' in token[1:-1]):
            note(f"C SUBDUE cannot read labels such as {excerpt(token)}, though subdue can")
            break
    # C's gm, sgiso and graph2dot refuse XP.
    style = _Style([""] if headers == ["XP\n"] else headers, spell_label, 1, "ud")
    _note_renumbering(graph, style, note)
    write_lines(_lines(graph, style), path)


def write_patterns(patterns: Iterable[Pattern], path: PathName) -> None:
    """Write substructures as C SUBDUE's -out does."""
    graphs = [pattern_graph(pattern) for pattern in patterns]
    style = _Style(["S\n"] * len(graphs), spell_label, 1, "ud")
    write_lines(_lines(concatenate(graphs), style) if graphs else (), path)


def write_gspan(graph: Graph, path: PathName, note: Note = unasked) -> None:
    classes = graph.classes
    if not graph.positive.all():
        note("a gSpan file has no negative examples; read it with --positive CLASS")
        classes = classes or tuple("1" if positive else "-1" for positive in graph.positive)
    if graph.directed.all() and graph.edge_count:
        note("a gSpan file does not say that its edges are directed; read it with --directed")
    elif graph.directed.any():
        note("a gSpan file cannot mix directed and undirected edges: the difference is lost")
    suffixes = [f" {spell_text(name)}" for name in classes or ()] or [""] * graph.example_count
    names = graph.example_names or ()
    if not names or not all(name.isascii() and name.isdigit() for name in names):
        names = tuple(map(str, range(graph.example_count)))
    headers = [f"t # {name}{suffix}\n" for name, suffix in zip(names, suffixes, strict=True)]
    # Parallel edges that ran both ways could be read as one.
    edges = Edges(graph.source, graph.target, edge_labels(graph), graph.directed)
    kept = without_mirror_images(edges, graph.example_start)
    if not graph.directed.all() and len(kept.labels.codes) < graph.edge_count:
        source, target = np.sort([graph.source, graph.target], axis=0)
        graph = replace(graph, source=source, target=target)
    style = _Style(headers, spell_text, 0, "ee")
    _note_renumbering(graph, style, note)
    write_lines(_lines(graph, style), path)


def write_lines(lines: Iterable[str], path: PathName) -> None:
    remaining = iter(lines)
    with output_file(path) as file:
        while batch := list(islice(remaining, _LINES_AT_ONCE)):
            file.write("".join(batch).encode())


def _numbers(graph: Graph, style: _Style) -> NDArray[np.int64]:
    firsts = np.repeat(graph.example_start[:-1], np.diff(graph.example_start))
    return np.arange(graph.vertex_count) - firsts + style.first_id


def _note_renumbering(graph: Graph, style: _Style, note: Note) -> None:
    if not np.array_equal(graph.ids, _numbers(graph, style)):
        note(
            f"the format numbers vertices from {style.first_id}: their order is kept, not their ids"
        )


def _lines(graph: Graph, style: _Style) -> Iterator[str]:
    for label in graph.labels:
        if "\n" in label or "\r" in label:
            raise UsageError(f"this format cannot hold the line break in label {excerpt(label)}")
    labels, keywords = list(map(style.spell, graph.labels)), style.edge_keywords
    numbers = _numbers(graph, style)
    order, edge_start = edges_by_example(graph)
    vertices = rows(numbers, graph.vertex_label)
    ends = numbers[graph.source[order]], numbers[graph.target[order]]
    edges = rows(graph.directed[order], *ends, graph.edge_label[order])
    counts = rows(np.diff(graph.example_start), np.diff(edge_start))
    for header, (vertex_count, edge_count) in zip(style.headers, counts, strict=True):
        yield header
        for number, label in islice(vertices, vertex_count):
            yield f"v {number} {labels[label]}\n"
        for directed, source, target, label in islice(edges, edge_count):
            yield f"{keywords[directed]} {source} {target} {labels[label]}\n"
