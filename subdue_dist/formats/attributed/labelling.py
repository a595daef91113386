"""Collects graphs whose vertices and edges carry dictionaries, and labels them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.assemble import (
    UNLABELLED_EDGE,
    UNLABELLED_VERTEX,
    Edges,
    Examples,
    Vertices,
    assemble,
    id_array,
    text_id_array,
)
from subdue_dist.formats.attributed.choosing import Attributes, Labeller
from subdue_dist.formats.flat import EXAMPLE, MARKS, unflatten
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.values import label_text
from subdue_dist.model.graph import Graph
from subdue_dist.model.reading import Reading

LineOf = Callable[[int], int | None]
"""The line of the file on which the n-th vertex or edge stands."""


class EdgeColumns(NamedTuple):
    sources: Sequence[Any]
    targets: Sequence[Any]
    attributes: Sequence[Attributes]


def _no_line(row: int) -> None:
    return None


@dataclass
class Attributed:
    """Examples are collected one after another; `path` is None for the caller's own objects."""

    path: PathName | None = None
    ids: list[Any] = field(default_factory=list)
    vertices: list[Attributes] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)
    edges: list[Attributes] = field(default_factory=list)
    directed: list[bool] = field(default_factory=list)
    example_start: list[int] = field(default_factory=list)
    positive: list[bool] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    _position: dict[Any, int] = field(default_factory=dict)

    def start_example(self, attributes: Attributes) -> None:
        self.example_start.append(len(self.ids))
        self.positive.append(self.truth(attributes.get("positive", True), "positive"))
        if "class" in attributes:
            self.classes.append(str(attributes["class"]))
        names = (label_text(attributes.get(key)) for key in ("name", "id"))
        if name := next(filter(None, names), None):
            self.names.append(name)

    def add_vertices(
        self, names: Sequence[Any], attributes: Iterable[Attributes], line_of: LineOf = _no_line
    ) -> None:
        """All the vertices of the example."""
        self._position = dict(zip(names, count(len(self.ids))))
        if len(self._position) < len(names):
            firsts: dict[Any, int] = {}
            row = next(i for i, name in enumerate(names) if firsts.setdefault(name, i) != i)
            cause = f"vertex {excerpt(names[row])} is declared twice"
            raise InputError(cause, self.path, line_of(row))
        self.ids += names
        self.vertices += attributes

    def add_edges(self, edges: EdgeColumns, directed: bool, line_of: LineOf = _no_line) -> None:
        """An edge's own attribute `directed` overrides the default."""
        for names, ends in ((edges.sources, self.sources), (edges.targets, self.targets)):
            try:
                ends.extend(map(self._position.__getitem__, names))
            except KeyError as error:
                cause = f"an edge names vertex {excerpt(error.args[0])}, which is not declared"
                raise InputError(cause, self.path, line_of(names.index(error.args[0]))) from None
        self.edges += edges.attributes
        self.directed += [
            self.truth(own["directed"], "directed") if "directed" in own else directed
            for own in edges.attributes
        ]

    def truth(self, value: object, name: str) -> bool:
        if (text := str(value).strip().lower()) not in ("true", "1", "false", "0"):
            raise InputError(f"{name} must be true or false, not {excerpt(value)}", self.path)
        return text in ("true", "1")

    def graph(self, options: ReadOptions, note: Note, every_attribute: bool = False) -> Graph:
        """With `every_attribute`, a label is by default the whole dictionary."""
        vertices, edges = (
            Labeller(kind, things, self.path, every_attribute).labelled(options, note)
            for kind, things in ((UNLABELLED_VERTEX, self.vertices), (UNLABELLED_EDGE, self.edges))
        )
        # Some programs give every graph the same name.
        is_named = len(self.names) == len(self.positive) and (
            len(self.names) == 1 or len(set(self.names)) > 1
        )
        names = tuple(self.names) if is_named else None
        classes = tuple(self.classes) if len(self.classes) == len(self.positive) else None
        as_ids = id_array if self.path is None else text_id_array
        graph = assemble(
            Vertices(as_ids(self.ids), vertices.labels),
            Edges(self.sources, self.targets, edges.labels, self.directed),
            Examples([*self.example_start, len(self.ids)], self.positive, classes, names),
        )
        reading = Reading(
            vertex_attributes=vertices.used,
            edge_attributes=edges.used,
            unused_vertex_attributes=vertices.unused,
            unused_edge_attributes=edges.unused,
        )
        graph = replace(graph, reading=reading)
        if self.path is not None:
            self._check_unicode([*graph.labels, *self.classes, *self.names, *map(str, self.ids)])
        if graph.example_count == 1 and self.vertices and EXAMPLE in self.vertices[0]:
            marks = {mark: [vertex.get(mark) for vertex in self.vertices] for mark in MARKS}
            return unflatten(graph, marks, self.path)
        return graph

    def _check_unicode(self, texts: Iterable[str]) -> None:
        """JSON and GML can spell code points that no output could."""
        try:
            "".join(texts).encode()
        except UnicodeEncodeError:
            cause = "a label or id holds half of a surrogate pair, which is no character"
            raise InputError(cause, self.path) from None
