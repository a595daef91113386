"""Turns a hierarchy, a clustering or a grammar back into the graph that it was made from.

A vertex keeps its id until an instance takes it, and an edge is recorded, as it was, by the first
level that touches it. So the input is all that the levels and the last graph say of its own ids.
"""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName, is_path, read_bytes
from subdue_dist.common.jit.lists import starts
from subdue_dist.common.results.result import FORMAT, Fields, Result
from subdue_dist.formats.assemble import Edges, Examples, Labels, Vertices, assemble, id_array
from subdue_dist.model.embeddings import Variable, Variant, upright
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Edge, Pattern


def expand(result: Result | Fields | PathName) -> Graph:
    """The input graph again, from a result, from its JSON, or from the path of that.

    The examples, and the vertices with their ids, are in the input's order. The edges are not.

    >>> import networkx, subdue_dist
    >>> result = subdue_dist.discover([networkx.cycle_graph(3)] * 5, iterations=0)
    >>> result.compressed.edge_count, expand(result).edge_count
    (0, 15)
    """
    path = result if is_path(result) else None
    try:
        document = _document(result)
        if document["format"] != FORMAT:
            raise InputError(f"the result has format {document['format']}, not {FORMAT}", path)
        if "derivation" not in document:
            raise InputError("the result has no derivation: the graph was not compressed", path)
        return _Expansion(document["derivation"]).graph(document.get("example_names"))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"not a complete result of subdue ({error!r})", path) from error


def _document(result: Result | Fields | PathName) -> Fields:
    if isinstance(result, Result):
        return result.to_fields()
    return result if isinstance(result, Mapping) else json.loads(read_bytes(result))


class _Expansion:
    def __init__(self, derivation: Fields) -> None:
        self._examples = list(derivation["examples"])
        names = [
            (number, _hashable(id_))
            for number, example in enumerate(self._examples)
            for id_ in example["ids"]
        ]
        self._position = {name: position for position, name in enumerate(names)}
        self._ids = id_array([id_ for _, id_ in names])
        self._labels: dict[int, str] = {}
        self._edges: list[Edge] = []
        for graph in (*derivation["covered"], derivation["graph"]):
            for vertex in graph["vertices"]:
                self._label(self._find(vertex["example"], vertex["id"]), vertex["label"])
            self._add_edges(graph["edges"])
        for level in derivation["levels"]:
            self._add_instances(level)
            self._add_edges(level["outside"])
            self._add_edges(level["links"])

    def graph(self, example_names: list[str] | None) -> Graph:
        labels = Labels.of(self._labels[position] for position in range(len(self._ids)))
        source, target, names, directed = (
            zip(*self._edges, strict=True) if self._edges else [()] * 4
        )
        edges = Edges(np.array(source), np.array(target), Labels.of(names), np.array(directed))
        classes = tuple(example["class"] for example in self._examples)
        examples = Examples(
            starts([len(example["ids"]) for example in self._examples]),
            [example["positive"] for example in self._examples],
            None if None in classes else classes,
            tuple(example_names) if example_names else None,
        )
        return assemble(Vertices(self._ids, labels), edges, examples)

    def _find(self, example: int, id_: Any) -> int:
        """-1 for a vertex that stands for an instance."""
        return self._position.get((example, _hashable(id_)), -1)

    def _label(self, position: int, label: str | None) -> None:
        if position >= 0 and label is not None:
            self._labels[position] = label

    def _add_edges(self, edges: Iterable[Fields]) -> None:
        for edge in edges:
            source, target = (
                self._find(edge["example"], edge[end]) for end in ("source", "target")
            )
            if min(source, target) >= 0:
                self._edges.append(Edge(source, target, edge["label"], edge["directed"]))

    def _add_instances(self, level: Fields) -> None:
        pattern = Pattern.from_fields(dict(level))
        variables = [Variable(**variable) for variable in level.get("variables", ())]
        own: dict[Edge, int] = {}
        for instance in level["instances"]:
            for embedding in instance.get("copies", [instance]):
                form = Variant.of_embedding(pattern, variables, embedding)
                at = [self._find(instance["example"], id_) for id_ in embedding["vertices"]]
                for position, label in zip(at, form.vertices, strict=True):
                    self._label(position, label)
                edges = Counter(
                    upright(Edge(at[source], at[target], label, directed))
                    for source, target, label, directed in filter(None, form.edges)
                    if min(at[source], at[target]) >= 0
                )
                # Embeddings that overlap share the edges that they have in common.
                own.update((edge, max(times, own.get(edge, 0))) for edge, times in edges.items())
        self._edges += Counter(own).elements()


def _hashable(id_: Any) -> Hashable:
    """JSON turns a tuple, as networkx has for the vertices of a grid, into a list."""
    return tuple(map(_hashable, id_)) if isinstance(id_, list) else id_
