"""networkx graphs, in and out."""

from collections.abc import Iterable

import networkx as nx

from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note
from subdue_dist.formats.attributed.labelling import Attributed, EdgeColumns
from subdue_dist.formats.flat import Flat, flatten, graph_attributes
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern, networkx_graph


def from_networkx(graphs: Iterable[nx.Graph], options: ReadOptions, note: Note) -> Graph:
    """One example for each graph, whose attributes `positive` and `class` are the example's."""
    return collect(graphs, None).graph(options, note)


def collect(graphs: Iterable[nx.Graph], path: PathName | None) -> Attributed:
    collected = Attributed(path)
    for graph in graphs:
        collected.start_example(graph.graph)
        collected.add_vertices(
            list(graph), (attributes for _, attributes in graph.nodes(data=True))
        )
        edges = list(graph.edges(data=True))
        columns = ([edge[part] for edge in edges] for part in range(3))
        collected.add_edges(EdgeColumns(*columns), graph.is_directed())
    return collected


def to_networkx(graph: Graph | Pattern) -> nx.MultiGraph:
    """A MultiDiGraph if any edge is directed, else a MultiGraph, with `label` attributes.

    Where directions are mixed, each undirected edge has `directed=False`. The nodes of a pattern
    are its positions, and those of a graph its ids. With several examples they are numbered
    instead, and carry `subdue_example` and `subdue_id`.
    """
    return graph.to_networkx() if isinstance(graph, Pattern) else build(graph, flatten(graph))


def build(graph: Graph, flat: Flat) -> nx.MultiGraph:
    result = networkx_graph(flat.vertices(), flat.edges(graph), bool(graph.directed.any()))
    result.graph.update(graph_attributes(graph))
    return result
