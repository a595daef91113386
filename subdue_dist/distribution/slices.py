"""A graph before it is partitioned, of which each rank holds some of the edges and ids."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_rows
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.model.adjacency import TypedEdges
from subdue_dist.model.edge_types import EdgeColumns, renumber_types, type_edges
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import narrowed
from subdue_dist.model.reading import Reading


class Outline(NamedTuple):
    """What every rank knows of the whole graph. The fields are those of a `Graph`."""

    labels: tuple[str, ...]
    vertex_label: NDArray[np.unsignedinteger]
    """As narrow as the labels allow."""
    example_start: NDArray[np.int64]
    positive: NDArray[np.bool_]
    classes: tuple[str, ...] | None
    example_names: tuple[str, ...] | None
    reading: Reading


@dataclass
class Slice:
    """Joined in the order of the ranks, the ids and the edges are those of the whole graph."""

    outline: Outline
    ids: NDArray[Any]
    edges: EdgeColumns

    @classmethod
    def scattered(cls, ranks: Ranks, graph: Graph | None) -> "Slice":
        """Collective: a slice of the master's graph."""
        if graph is None:
            return cls(ranks.broadcast(None), *ranks.scatter(None))
        facts = {name: getattr(graph, name) for name in Outline._fields}
        facts["vertex_label"] = graph.vertex_label.astype(np.min_scalar_type(len(graph.labels)))
        ids = np.array_split(narrowed(graph.ids), ranks.size)
        columns = EdgeColumns(graph.source, graph.target, graph.edge_label, graph.directed)
        bounds = np.arange(ranks.size + 1) * graph.edge_count // ranks.size
        edges = (columns.take(slice(*pair)) for pair in pairwise(bounds))
        return cls(ranks.broadcast(Outline(**facts)), *ranks.scatter(zip(ids, edges, strict=True)))

    def gathered(self, ranks: Ranks) -> Graph | None:
        """Collective: the whole graph, on the master."""
        shares: list[list[Any]] = [ranks.gather(column) for column in (self.ids, *self.edges)]
        if not ranks.is_master:
            return None
        ids, source, target, label, directed = map(np.concatenate, shares)
        graph = Graph(
            **self.outline._asdict(),
            source=source,
            target=target,
            edge_label=label,
            directed=directed,
            ids=ids,
        )
        return graph if ids.dtype.hasobject else replace(graph, ids=ids.astype(np.int64))

    def take_typed_edges(self, ranks: Ranks) -> tuple[Ints, TypedEdges]:
        """Collective: the whole graph's table of edge types, and the edges, which this forgets."""
        edges, self.edges = self.edges, self.edges.take(np.empty(0, int))
        own_types, half_type = type_edges(self.outline.vertex_label, edges)
        edge_types = ranks.allreduce(own_types, _union)
        number, _ = number_rows(np.concatenate([edge_types, own_types]).T)
        renumber_types(half_type, number[len(edge_types) :])
        return edge_types, TypedEdges(edges.source, edges.target, half_type)


def _union(some: Ints, others: Ints) -> Ints:
    rows = np.concatenate([some, others])
    return rows[number_rows(rows.T)[1]]
