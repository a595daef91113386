"""Steps from a reader's arrays to a Graph, and from graphs to other graphs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from subdue_dist.common.arrays import number_labels
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.reading import Reading

UNLABELLED_VERTEX = "vertex"
UNLABELLED_EDGE = "edge"


class Labels(NamedTuple):
    """A label for each of many things: `names[codes[i]]`. Names may repeat or go unused."""

    names: Sequence[str]
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, labels: Iterable[str]) -> "Labels":
        return cls(*number_labels(labels))

    @classmethod
    def same(cls, name: str, length: int) -> "Labels":
        return cls([name], np.zeros(length, np.int32))

    @classmethod
    def joined(cls, parts: Iterable["Labels"]) -> "Labels":
        names: list[str] = []
        codes = [np.empty(0, np.int32)]
        for part in parts:
            codes.append(part.codes + len(names))
            names += part.names
        return cls(names, np.concatenate(codes))

    def used(self) -> list[str]:
        seen = np.zeros(len(self.names), bool)
        seen[self.codes] = True
        return [self.names[code] for code in np.flatnonzero(seen).tolist()]

    def texts(self) -> list[str]:
        return np.fromiter(self.names, object, len(self.names))[self.codes].tolist()


class Vertices(NamedTuple):
    ids: NDArray[Any]
    labels: Labels


class Edges(NamedTuple):
    source: ArrayLike
    target: ArrayLike
    labels: Labels
    directed: ArrayLike
    """For each edge, or one value for all."""


class Examples(NamedTuple):
    start: ArrayLike
    positive: ArrayLike
    classes: tuple[str, ...] | None = None
    names: tuple[str, ...] | None = None


def assemble(vertices: Vertices, edges: Edges, examples: Examples | None = None) -> Graph:
    """The graph, with one sorted table of the labels in use. By default it is one example."""
    labels = tuple(sorted({*vertices.labels.used(), *edges.labels.used()}))
    code_of = {label: code for code, label in enumerate(labels)}

    def recoded(column: Labels) -> NDArray[np.int32]:
        return np.array([code_of.get(name, -1) for name in column.names], np.int32)[column.codes]

    examples = examples or Examples([0, len(vertices.ids)], [True])
    return Graph(
        labels=labels,
        vertex_label=recoded(vertices.labels),
        source=np.require(edges.source, np.int32, ["C", "W"]),
        target=np.require(edges.target, np.int32, ["C", "W"]),
        edge_label=recoded(edges.labels),
        directed=np.full(len(edges.labels.codes), edges.directed, bool),
        example_start=np.array(examples.start, np.int64),
        positive=np.array(examples.positive, bool),
        ids=vertices.ids,
        classes=examples.classes,
        example_names=examples.names,
    )


def vertex_labels(graph: Graph) -> Labels:
    return Labels(graph.labels, graph.vertex_label)


def edge_labels(graph: Graph) -> Labels:
    return Labels(graph.labels, graph.edge_label)


def id_array(ids: Sequence[Any]) -> NDArray[Any]:
    """The caller's own names for vertices, as Graph.ids holds them."""
    if set(map(type, ids)) <= {int} and max(map(abs, ids), default=0) < 2**63:
        return np.array(ids, np.int64)
    return np.fromiter(ids, object, len(ids))


def text_id_array(ids: Sequence[Any]) -> NDArray[Any]:
    """The same for a file, where "7" and 7 are the same name."""
    texts = list(map(str, ids))
    try:
        numbers = np.array(list(map(int, texts)), np.int64)
    except (ValueError, OverflowError):
        return id_array(texts)
    return numbers if list(map(str, numbers.tolist())) == texts else id_array(texts)


def concatenate(graphs: Sequence[Graph]) -> Graph:
    """One graph with the examples of all, in order."""
    offsets = np.cumsum([0] + [graph.vertex_count for graph in graphs])
    placed = list(zip(graphs, offsets.tolist(), strict=False))
    vertices = Vertices(
        np.concatenate([graph.ids for graph in graphs]), Labels.joined(map(vertex_labels, graphs))
    )
    edges = Edges(
        np.concatenate([graph.source + offset for graph, offset in placed]),
        np.concatenate([graph.target + offset for graph, offset in placed]),
        Labels.joined(map(edge_labels, graphs)),
        np.concatenate([graph.directed for graph in graphs]),
    )
    starts = [graph.example_start[:-1] + offset for graph, offset in placed]
    positive = np.concatenate([graph.positive for graph in graphs])
    classes = tuple(name for graph in graphs for name in graph.classes or ())
    names = tuple(name for graph in graphs for name in graph.example_names or ())
    examples = Examples(
        np.concatenate([*starts, offsets[-1:]]),
        positive,
        classes if len(classes) == len(positive) else None,
        names if len(names) == len(positive) else None,
    )
    reading = reduce(Reading.completed, (graph.reading for graph in graphs))
    return replace(assemble(vertices, edges, examples), reading=reading)


def select_examples(graph: Graph, indices: ArrayLike) -> Graph:
    """The given examples alone, in the graph's own order."""
    chosen = np.zeros(graph.example_count, bool)
    chosen[np.asarray(indices, np.intp)] = True
    sizes = np.diff(graph.example_start)
    kept = _subgraph(graph, np.repeat(chosen, sizes), np.ones(graph.edge_count, bool))
    return replace(
        kept,
        example_start=np.append(0, np.cumsum(sizes[chosen])),
        positive=graph.positive[chosen],
        classes=graph.classes and tuple(compress(graph.classes, chosen)),
        example_names=graph.example_names and tuple(compress(graph.example_names, chosen)),
    )


def without_labels(graph: Graph, labels: Iterable[str]) -> Graph:
    """The graph less the vertices and edges with these labels, and the edges at such vertices."""
    dropped = set(labels)
    kept = np.array([label not in dropped for label in graph.labels])
    return _subgraph(graph, kept[graph.vertex_label], kept[graph.edge_label])


def unlabelled(graph: Graph, kinds: Sequence[str]) -> Graph:
    """The graph without the labels of each `vertex`, each `edge`, or both."""
    of_vertices, of_edges = (
        Labels.same(kind, len(labels.codes)) if kind in kinds else labels
        for kind, labels in (
            (UNLABELLED_VERTEX, vertex_labels(graph)),
            (UNLABELLED_EDGE, edge_labels(graph)),
        )
    )
    plain = assemble(
        Vertices(graph.ids, of_vertices),
        Edges(graph.source, graph.target, of_edges, graph.directed),
        Examples(graph.example_start, graph.positive, graph.classes, graph.example_names),
    )
    return replace(plain, reading=graph.reading)


def _subgraph(graph: Graph, vertices: NDArray[np.bool_], edges: NDArray[np.bool_]) -> Graph:
    edges = edges & vertices[graph.source] & vertices[graph.target]
    position = np.append(0, np.cumsum(vertices))
    kept = assemble(
        Vertices(graph.ids[vertices], Labels(graph.labels, graph.vertex_label[vertices])),
        Edges(
            position[graph.source[edges]],
            position[graph.target[edges]],
            Labels(graph.labels, graph.edge_label[edges]),
            graph.directed[edges],
        ),
        Examples(position[graph.example_start], graph.positive, graph.classes, graph.example_names),
    )
    return replace(kept, reading=graph.reading)


def edges_by_example(graph: Graph) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The edges in order of their example, and where each example starts in that order."""
    example = graph.example_of(graph.source)
    counts = np.bincount(example, minlength=graph.example_count)
    return np.argsort(example, kind="stable"), np.append(0, np.cumsum(counts))


def as_patterns(graph: Graph) -> list[Pattern]:
    """Each example as a pattern."""
    order, edge_start = edges_by_example(graph)
    labels = vertex_labels(graph).texts()
    columns = (graph.source, graph.target, graph.edge_label, graph.directed)
    rows = list(zip(*(column[order].tolist() for column in columns), strict=True))
    patterns = []
    for example, (first, last) in enumerate(pairwise(graph.example_start.tolist())):
        edges = tuple(
            Edge(source - first, target - first, graph.labels[label], directed)
            for source, target, label, directed in rows[slice(*edge_start[example : example + 2])]
        )
        patterns.append(Pattern(tuple(labels[first:last]), edges))
    return patterns


def pattern_graph(pattern: Pattern) -> Graph:
    """The pattern as a graph of one example, whose ids count from 0."""
    return patterns_graph([pattern])


def patterns_graph(patterns: Sequence[Pattern]) -> Graph:
    """Each pattern as an example."""
    sizes = [len(pattern.vertices) for pattern in patterns]
    start = np.cumsum([0, *sizes])
    edges = [edge for pattern in patterns for edge in pattern.edges]
    first = np.repeat(start[:-1], [len(pattern.edges) for pattern in patterns])
    return assemble(
        Vertices(
            np.arange(start[-1]) - np.repeat(start[:-1], sizes),
            Labels.of(label for pattern in patterns for label in pattern.vertices),
        ),
        Edges(
            first + np.array([edge.source for edge in edges]),
            first + np.array([edge.target for edge in edges]),
            Labels.of(str(edge.label) for edge in edges),
            np.array([edge.directed for edge in edges]),
        ),
        Examples(start, np.ones(len(patterns), bool)),
    )
