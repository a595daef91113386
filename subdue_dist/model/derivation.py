"""The record of how a graph was compressed, level by level: all that is needed to undo it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.rows import rows
from subdue_dist.model.graph import Graph
from subdue_dist.model.substructure import Lists, Substructure


class Stage(NamedTuple):
    """A graph that was made from the input."""

    graph: Graph
    examples: NDArray[np.intp]
    """The input's number for each of its examples."""

    def edges(self) -> "NamedEdges":
        graph = self.graph
        return NamedEdges(
            self.examples[graph.example_of(graph.source)],
            graph.ids[graph.source],
            graph.ids[graph.target],
            np.array(graph.labels, object)[graph.edge_label],
            graph.directed,
        )

    def to_fields(self) -> dict[str, Any]:
        graph = self.graph
        example = np.repeat(self.examples, np.diff(graph.example_start))
        vertices = (
            {"example": example, "id": id_, "label": graph.labels[label]}
            for example, id_, label in rows(example, graph.ids, graph.vertex_label)
        )
        return {"vertices": vertices, "edges": self.edges().to_fields()}


class NamedEdges(NamedTuple):
    example: NDArray[np.intp]
    source: NDArray[Any]
    target: NDArray[Any]
    label: NDArray[np.object_]
    directed: NDArray[np.bool_]

    def to_fields(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self._fields, row, strict=True)) for row in rows(*self))


@dataclass(frozen=True, eq=False)
class Level:
    """One compression."""

    label: str
    """That of the vertices that stand for the instances."""
    overlap_label: str | None
    predefined: int | None
    """The substructure's place among those that were given, from 1, if it was not discovered."""
    substructure: Substructure
    new_ids: NDArray[np.object_]
    """For each instance, the vertex that stands for it."""
    outside: NamedEdges
    """The edges that touch an instance without being its own, as they were."""
    links: NamedEdges

    def to_fields(self) -> dict[str, Any]:
        fields = self.substructure.to_fields()
        instances = zip(self.new_ids.tolist(), fields["instances"], strict=True)
        return {
            "label": self.label,
            "overlap_label": self.overlap_label,
            "predefined": self.predefined,
            **fields,
            "instances": ({"id": id_, **instance} for id_, instance in instances),
            "outside": self.outside.to_fields(),
            "links": self.links.to_fields(),
        }


@dataclass(frozen=True, eq=False)
class Derivation:
    ids: Lists
    """Those of each of the input's examples, in order."""
    positive: NDArray[np.bool_]
    classes: tuple[str, ...] | None
    levels: tuple[Level, ...]
    covered: tuple[Stage, ...]
    """The positive examples that each iteration removed under set cover."""
    last: Stage

    @property
    def graph(self) -> Graph:
        return self.last.graph

    def __repr__(self) -> str:
        left = f"{self.graph.vertex_count} vertices and {self.graph.edge_count} edges left"
        return f"<Derivation: {len(self.levels)} levels, {left}>"

    def to_fields(self) -> dict[str, Any]:
        classes = self.classes or [None] * len(self.positive)
        examples = zip(self.positive.tolist(), classes, self.ids.each(), strict=True)
        return {
            "examples": (
                {"positive": positive, "class": name, "ids": ids}
                for positive, name, ids in examples
            ),
            "levels": [level.to_fields() for level in self.levels],
            "covered": [stage.to_fields() for stage in self.covered],
            "graph": self.last.to_fields(),
        }
