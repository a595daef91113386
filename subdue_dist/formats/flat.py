"""Many examples in a format that holds one graph: marks on each vertex say where it belongs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note
from subdue_dist.formats.assemble import Labels, id_array, text_id_array, vertex_labels
from subdue_dist.model.graph import Graph

EXAMPLE, ID, SIGN = "subdue_example", "subdue_id", "subdue_sign"
CLASS, NAME = "subdue_class", "subdue_name"
MARKS = EXAMPLE, ID, SIGN, CLASS, NAME


class Flat(NamedTuple):
    """A graph ready to be written as one."""

    names: list[Any]
    """An id for each vertex that is unique among all examples."""
    columns: dict[str, list[Any]]
    """`label`, and the marks if the graph needs them."""

    def vertices(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        for name, *values in zip(self.names, *self.columns.values(), strict=True):
            yield name, dict(zip(self.columns, values, strict=True))

    def edges(self, graph: Graph) -> Iterator[tuple[Any, Any, str, bool]]:
        columns = (graph.source, graph.target, graph.edge_label, graph.directed)
        for source, target, label, directed in zip(*(c.tolist() for c in columns), strict=True):
            yield self.names[source], self.names[target], graph.labels[label], directed


def flatten(graph: Graph) -> Flat:
    ids, columns = graph.ids.tolist(), {"label": vertex_labels(graph).texts()}
    if graph.positive.tolist() == [True] and not graph.classes:
        return Flat(ids, columns)
    examples = graph.example_of(np.arange(graph.vertex_count)).tolist()
    columns |= {EXAMPLE: examples, ID: ids}
    if not graph.positive.all():
        columns[SIGN] = np.where(graph.positive[examples], "XP", "XN").tolist()
    if graph.classes:
        columns[CLASS] = [graph.classes[example] for example in examples]
    if graph.example_names:
        columns[NAME] = [graph.example_names[example] for example in examples]
    return Flat(list(range(graph.vertex_count)), columns)


def graph_attributes(graph: Graph) -> dict[str, str]:
    """The name of a graph that is one example."""
    names = graph.example_names or ()
    return {"name": names[0]} if len(names) == 1 else {}


def flatten_for_file(graph: Graph, note: Note) -> Flat:
    """The same, with ids that are integers or text."""
    if empty := np.count_nonzero(np.diff(graph.example_start) == 0):
        raise UsageError(
            f"this format cannot hold examples without a vertex, and there are {empty:,}; "
            "write a .g or gSpan file"
        )
    if graph.ids.dtype == object:
        graph = replace(graph, ids=id_array(list(map(str, graph.ids))))
    flat = flatten(graph)
    if len(set(flat.names)) < len(flat.names):
        note("vertices are renumbered from 0, since some of their ids look the same as text")
        return flat._replace(names=list(range(graph.vertex_count)))
    if graph.example_count > 1:
        note(f"the examples are written as one graph; {EXAMPLE} on each vertex tells them apart")
    return flat


def unflatten(graph: Graph, marks: Mapping[str, Sequence[Any]], path: PathName | None) -> Graph:
    """Undo `flatten`. A mark that is absent is None."""
    example = Labels.of(map(str, marks[EXAMPLE])).codes
    if (example[graph.source] != example[graph.target]).any():
        raise InputError(f"an edge joins vertices that differ in {EXAMPLE}", path)
    order = np.argsort(example, kind="stable")
    position = np.argsort(order).astype(np.int32)
    start = np.append(0, np.cumsum(np.bincount(example)))
    firsts = order[start[:-1]].tolist()
    ids = graph.ids
    if all(name is not None for name in marks[ID]):
        ids = id_array(marks[ID]) if path is None else text_id_array(marks[ID])
    classes, names = ([marks[mark][first] for first in firsts] for mark in (CLASS, NAME))
    return replace(
        graph,
        vertex_label=graph.vertex_label[order],
        source=position[graph.source],
        target=position[graph.target],
        example_start=start,
        positive=np.array([marks[SIGN][first] != "XN" for first in firsts]),
        ids=ids[order],
        classes=None if None in classes else tuple(map(str, classes)),
        example_names=None if None in names else tuple(map(str, names)),
    )


def vertices_path(edges: PathName) -> Path:
    """Where the vertices of an edge list go: `a.vertices.csv.gz` for `a.csv.gz`."""
    path = Path(edges)
    stem = Path(path.name.removesuffix(".gz")).stem
    return path.parent / f"{stem}.vertices{path.name.removeprefix(stem)}"
