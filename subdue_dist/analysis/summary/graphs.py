"""The summary of a graph: a few unlike patterns, whose instances share no edge."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.summary.choosing import Chosen, choose, leftovers
from subdue_dist.analysis.summary.result import Part, Summary
from subdue_dist.analysis.summary.variants import variants
from subdue_dist.common.classes import Classes, listed_classes
from subdue_dist.common.mpi.job import Job
from subdue_dist.distribution.loading import load_input
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.steps import arcs, vertex_labels
from subdue_dist.model.substructure import Instance
from subdue_dist.model.typed_graph import LabelledGraph, TypedGraph


@dataclass(frozen=True, eq=False, repr=False)
class GraphPart(Part):
    """One pattern of a summary, with its instances."""

    pattern: Pattern
    graph: Graph

    @property
    def instances(self) -> list[Instance]:
        """In the input's own ids."""
        return [Instance(at["example"], tuple(at["vertices"])) for at in self.instance_fields()]

    def __str__(self) -> str:
        return str(self.pattern)

    @property
    def labels(self) -> list[str]:
        return [*self.pattern.vertices, *(edge.label for edge in self.pattern.edges if edge.label)]

    def shape_fields(self) -> dict[str, Any]:
        return self.pattern.to_fields()

    def more_cells(self) -> dict[str, Any]:
        return self.pattern.smarts_field()

    def instance_fields(self) -> Iterator[dict[str, Any]]:
        examples = self.graph.example_of(self.vertices[:, 0]).tolist()
        for example, ids in zip(examples, self.graph.ids[self.vertices], strict=True):
            yield {"example": example, "vertices": ids.tolist()}


@dataclass(frozen=True, eq=False, repr=False)
class GraphSummary(Summary[GraphPart]):
    """The patterns that together describe a graph, and the edges that they leave."""

    graph: Graph
    example_names: tuple[str, ...] | None

    @property
    def left_edges(self) -> NDArray[np.intp]:
        """The positions in the graph of the edges that lie in no instance."""
        return self._without_instances(np.ones(self.edge_count, np.bool_))


def run_summary(job: Job, source: GraphSource | None, reading: ReadOptions) -> GraphSummary:
    """Collective. Only the master needs the `source`."""
    graph = load_input(job, source, reading).replicated()
    with job.phase("searching"):
        typed = TypedGraph(LabelledGraph.of_graph(graph))
        cover = choose(job, typed)
    heads = variants([chosen.steps for chosen in cover.patterns], typed)
    classes = listed_classes(graph.example_classes)
    parts = [
        _part(*each, typed, graph, classes) for each in zip(cover.patterns, heads, strict=True)
    ]
    left = leftovers(cover, typed)
    return GraphSummary(
        parts, graph.edge_count, left, cover.plain_bits, job.stopped, graph, graph.example_names
    )


def _part(
    chosen: Chosen, head: int | None, typed: TypedGraph, graph: Graph, classes: Classes | None
) -> GraphPart:
    pattern = Pattern(
        tuple(graph.labels[label] for label in vertex_labels(chosen.steps, typed)),
        tuple(typed.pattern_edge(*arc) for arc in arcs(chosen.steps)),
    )
    share = chosen.instances.edges.size / graph.edge_count
    counts = classes.counts(graph.example_of(chosen.instances.vertices[:, 0])) if classes else None
    return GraphPart(*chosen.instances, share, chosen.saving, head, counts, pattern, graph)
