"""Graphs whose vertices and edges carry dictionaries: which attributes become the label."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, cast

import numpy as np

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.assemble import (
    UNLABELLED_EDGE,
    UNLABELLED_VERTEX,
    Edges,
    Examples,
    Labels,
    Vertices,
    assemble,
    id_array,
    text_id_array,
)
from subdue_dist.formats.flat import EXAMPLE, MARKS, unflatten
from subdue_dist.formats.options import FilePath, ReadOptions
from subdue_dist.formats.values import is_absent, label_text
from subdue_dist.model.graph import Graph

Attributes = Mapping[Any, Any]
LineOf = Callable[[int], int | None]
"""The line of the file on which the n-th vertex or edge stands."""

_USUAL_LABELS = ("label", "labels", "type", "kind", "relation")
_NEVER_LABELS = frozenset(
    {"id", "key", "directed", "weight", "x", "y", "z", "pos", "graphics", "labelgraphics", *MARKS}
)


class EdgeColumns(NamedTuple):
    sources: Sequence[Any]
    targets: Sequence[Any]
    attributes: Sequence[Attributes]


def _no_line(row: int) -> None:
    return None


@dataclass
class Attributed:
    """Examples are collected one after another; `path` is None for the caller's own objects."""

    path: FilePath | None = None
    ids: list[Any] = field(default_factory=list)
    vertices: list[Attributes] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)
    edges: list[Attributes] = field(default_factory=list)
    directed: list[bool] = field(default_factory=list)
    example_start: list[int] = field(default_factory=list)
    positive: list[bool] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    _position: dict[Any, int] = field(default_factory=dict)

    def start_example(self, attributes: Attributes) -> None:
        self.example_start.append(len(self.ids))
        self.positive.append(self.truth(attributes.get("positive", True), "positive"))
        if "class" in attributes:
            self.classes.append(str(attributes["class"]))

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
        vertex_labels, edge_labels = (
            _Labeller(kind, things, self.path).labels(option, note, every_attribute)
            for kind, things, option in (
                (UNLABELLED_VERTEX, self.vertices, options.vertex_label),
                (UNLABELLED_EDGE, self.edges, options.edge_label),
            )
        )
        classes = tuple(self.classes) if len(self.classes) == len(self.positive) else None
        as_ids = id_array if self.path is None else text_id_array
        graph = assemble(
            Vertices(as_ids(self.ids), vertex_labels),
            Edges(self.sources, self.targets, edge_labels, self.directed),
            Examples([*self.example_start, len(self.ids)], self.positive, classes),
        )
        if self.path is not None:
            self._check_unicode([*graph.labels, *self.classes, *map(str, self.ids)])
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


def descriptive_attributes(things: Sequence[Attributes]) -> list[Any]:
    """The attributes that sort things into kinds: not layout, measurements or unique names."""
    values: dict[Any, list[Any]] = {}
    for thing in things:
        for name, value in thing.items():
            values.setdefault(name, []).append(value)
    return [
        name
        for name, found in values.items()
        if str(name).lower() not in _NEVER_LABELS
        and not any(isinstance(value, float | np.floating) for value in found)
        and (len(values) == 1 or len(set(map(str, found))) < max(len(things), 2))
    ]


class _Labeller(NamedTuple):
    kind: str
    """`vertex` or `edge`, which is also the label of one that has none."""
    things: Sequence[Attributes]
    path: FilePath | None

    def labels(self, option: str | None, note: Note, every_attribute: bool) -> Labels:
        present = sorted(set().union(*self.things) - {"directed", *MARKS}, key=str)
        if option is not None:
            names = self._asked(option, present)
        else:
            names = present if every_attribute else self._usual(present)
            self._describe(names, present, note)
        if not names:
            return Labels.same(self.kind, len(self.things))
        if len(names) == 1:
            name = names[0]
            texts = [thing.get(name) for thing in self.things]
            if set(map(type, texts)) != {str}:
                texts = list(map(label_text, texts))
        else:
            wanted = set(names)
            texts = [_joined(thing, wanted) for thing in self.things]
        if missing := texts.count(None):
            note(
                f"{self.kind} label: {missing:,} of {len(texts):,} have none and get {self.kind!r}"
            )
            texts = [self.kind if text is None else text for text in texts]
        return Labels.of(cast(list[str], texts))

    def _asked(self, option: str, present: list[Any]) -> list[Any]:
        names = [option] if option in present else [name for name in option.split(",") if name]
        for name in names:
            if name not in present and self.things:
                known = ", ".join(map(excerpt, present[:20])) or "none"
                cause = f"no {self.kind} has the attribute {name!r}; those present are: {known}"
                raise InputError(cause, self.path)
        return names

    def _usual(self, present: list[Any]) -> list[Any]:
        by_lower_case = {str(name).lower(): name for name in present}
        for name in _USUAL_LABELS:
            if name in by_lower_case:
                return [by_lower_case[name]]
        return sorted(descriptive_attributes(self.things), key=str)

    def _describe(self, names: list[Any], present: list[Any], note: Note) -> None:
        taken = set(names)
        unused = ", ".join([excerpt(name) for name in present if name not in taken][:20])
        if present and present != ["label"]:
            line = f"{self.kind} label: {', '.join(map(excerpt, names[:20])) or 'none'}"
            note(line + (f"; not used: {unused} (see --{self.kind}-label)" if unused else ""))


def _joined(thing: Attributes, names: set[Any]) -> str | None:
    """`colour=red, size=3`, quoted where two different dictionaries could look the same."""

    def word(value: Any) -> str:
        text = label_text(value) or ""
        return json.dumps(text, ensure_ascii=False) if set(text) & set(',="') else text

    pairs = (pair for pair in thing.items() if pair[0] in names and not is_absent(pair[1]))
    return ", ".join(sorted(f"{word(name)}={word(value)}" for name, value in pairs)) or None
