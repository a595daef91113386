"""The anomalies of a graph: places that nearly match a normal pattern."""

from dataclasses import dataclass
from typing import Any

from subdue_dist.analysis.anomalies.result import (
    Anomalies,
    Anomaly,
    Branch,
    Deviation,
    NormalPattern,
    Shape,
)
from subdue_dist.analysis.anomalies.running import find_anomalies
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.labels import shown
from subdue_dist.common.results.wording import LONGEST_LABEL, label_word
from subdue_dist.distribution.loading import load_input
from subdue_dist.formats.assemble import UNLABELLED_EDGE
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.model.embeddings import Edit, Variant
from subdue_dist.model.examples import example_name
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.typed_graph import LabelledGraph

_PREPOSITIONS = {"out": "to", "in": "from", "none": "with"}


@dataclass(frozen=True, eq=False, repr=False)
class NormalGraph(NormalPattern):
    @property
    def pattern(self) -> Pattern:
        return _pattern(self.shape)

    def __str__(self) -> str:
        return str(self.pattern)

    def shape_fields(self) -> dict[str, Any]:
        return self.pattern.to_fields()


@dataclass(frozen=True, eq=False, repr=False)
class GraphAnomaly(Anomaly):
    """A place in a graph that nearly matches a normal pattern."""

    edges_word = "edges"

    graph: Graph

    @property
    def example(self) -> int:
        return int(self.graph.example_of(self.positions[self.deviations[0].near]))  # type: ignore[arg-type]

    @property
    def vertices(self) -> list[Any]:
        """The input's ids, in the pattern's order. None is absent, and added ones come last."""
        return [None if at is None else self.graph.ids.item(at) for at in self.positions]

    @property
    def edits(self) -> list[Edit]:
        edges = tuple(edge and Edge(*edge) for edge in self.shape.edges)
        return Variant(self.shape.labels, edges).edits(_pattern(self.normal))

    def place_fields(self) -> dict[str, Any]:
        return {"example": self.example, "vertices": self.vertices}

    def place_cells(self) -> tuple[Any, Any]:
        example = example_name(self.graph.example_names, self.example)
        return example, self.vertices[self.deviations[0].near]

    def name(self, deviation: Deviation) -> str:
        graph, id_ = self.graph, str(self.vertices[deviation.near])
        name = shown(id_, LONGEST_LABEL)
        if not id_.startswith(f"{self.shape.labels[deviation.near]}:"):
            name = f"vertex {name}"
        example = shown(example_name(graph.example_names, self.example), LONGEST_LABEL)
        return name + f" of example {example}" * (graph.example_count > 1)

    def subject(self, deviation: Deviation) -> str:
        return f"{label_word(self.normal.labels[deviation.near])} vertices"

    def spelled(self, branch: Branch, determiner: str = "") -> str:
        label, direction, far = branch
        name = f" “{shown(label, LONGEST_LABEL)}”" * (label not in ("", UNLABELLED_EDGE))
        return f"{determiner or 'an'} edge{name} {_PREPOSITIONS[direction]} {label_word(far)}"


@dataclass(frozen=True, eq=False, repr=False)
class GraphAnomalies(Anomalies[GraphAnomaly]):
    """The normal patterns of a graph, and the places that deviate from them."""

    place_columns = ("example", "vertex")

    graph: Graph
    example_names: tuple[str, ...] | None


def run_anomalies(
    job: Job, source: GraphSource | None, normal_source: GraphSource | None, reading: ReadOptions
) -> GraphAnomalies:
    """Collective. Only the master needs the sources, and only it gets the anomalies."""
    normal = None
    if job.ranks.broadcast(normal_source is not None):
        normal = load_input(job, normal_source, reading).replicated()
        reading = reading.like(normal.reading, normal.labels, "classified")
    graph = load_input(job, source, reading).replicated()
    arrays = LabelledGraph.of_graph
    patterns, found = find_anomalies(job, arrays(graph), arrays(normal) if normal else None)
    return GraphAnomalies(
        [NormalGraph(**vars(each)) for each in patterns],
        [GraphAnomaly(**vars(each), graph=graph) for each in found],
        normal is not None,
        job.stopped,
        graph,
        graph.example_names,
    )


def _pattern(shape: Shape) -> Pattern:
    labels = tuple(label or "" for label in shape.labels)
    return Pattern(labels, tuple(Edge(*edge) for edge in shape.edges if edge))
