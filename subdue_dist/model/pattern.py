"""A small labelled graph: the shape of a substructure."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, total_ordering
from itertools import starmap
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from subdue_dist.common.notebook import Drawn
from subdue_dist.model import molecules

if TYPE_CHECKING:
    import networkx


class Edge(NamedTuple):
    """An edge of a pattern. Its ends are indices into the pattern's vertices."""

    source: int
    target: int
    label: str
    directed: bool


_EDGE_FIELDS = itemgetter(*Edge._fields)
_shared_edge = lru_cache(1 << 16)(Edge)
"""The millions of subgraphs of a listing are made of a few distinct edges."""


Numbered = tuple[tuple[str, ...], tuple[Edge, ...]]


@total_ordering
@dataclass(frozen=True, eq=False)
class Pattern(Drawn):
    """A small labelled graph.

    Patterns are equal if they are isomorphic, however their vertices and edges are ordered.
    """

    vertices: tuple[str, ...]
    """The label of each vertex. An edge's ends index this tuple."""
    edges: tuple[Edge, ...]

    @property
    def numbered(self) -> Numbered:
        """What to compare, or to use as a key, where the order of the vertices matters."""
        return self.vertices, self.edges

    @cached_property
    def canonical_form(self) -> str:
        """A text that isomorphic patterns share, and no others."""
        # Imported late, as it loads Numba.
        from subdue_dist.model.canonical import certificate, coded

        labels, colours, arcs = coded(*self.numbered)
        colours, arcs = certificate(colours, arcs)
        return json.dumps([labels, colours, [arc for arc in arcs if arc[0] <= arc[1]]])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        if self.size != other.size:
            return False
        return self.numbered == other.numbered or self.canonical_form == other.canonical_form

    def __hash__(self) -> int:
        return hash(self.canonical_form)

    def __lt__(self, other: "Pattern") -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return (self.size, self.canonical_form) < (other.size, other.canonical_form)

    @property
    def size(self) -> int:
        """The number of vertices and edges together."""
        return len(self.vertices) + len(self.edges)

    def is_connected(self) -> bool:
        neighbours: list[set[int]] = [set() for _ in self.vertices]
        for source, target, _, _ in self.edges:
            neighbours[source].add(target)
            neighbours[target].add(source)
        reached, frontier = {0}, {0}
        while frontier := {far for near in frontier for far in neighbours[near]} - reached:
            reached |= frontier
        return len(reached) == len(neighbours)

    @cached_property
    def smarts(self) -> str | None:
        """The pattern as SMARTS, if it is part of a molecule."""
        return molecules.smarts(self.vertices, self.edges)

    def __str__(self) -> str:
        """Such as `a#0 -on-> b#1, b#1 -near- b#2`, or else its SMARTS."""
        if self.smarts:
            return self.smarts
        names = [f"{label}#{index}" for index, label in enumerate(self.vertices)]
        edges = (
            f"{names[source]} -{label}-{'>' * directed} {names[target]}"
            for source, target, label, directed in self.edges
        )
        return ", ".join(edges) or ", ".join(names)

    def to_networkx(self) -> "networkx.MultiGraph":
        """A MultiDiGraph if any edge is directed, else a MultiGraph, with `label` attributes."""
        nodes = ((vertex, {"label": label}) for vertex, label in enumerate(self.vertices))
        return networkx_graph(nodes, self.edges, any(edge.directed for edge in self.edges))

    def to_fields(self) -> dict[str, Any]:
        fields = {"vertices": list(self.vertices), "edges": [edge._asdict() for edge in self.edges]}
        return fields | self.smarts_field()

    def cells(self) -> dict[str, Any]:
        """What a row of a result says of its pattern."""
        sizes = {"vertices": len(self.vertices), "edges": len(self.edges)}
        return sizes | {"pattern": str(self)} | self.smarts_field()

    def smarts_field(self) -> dict[str, Any]:
        """For a row or a JSON object. It is empty unless the pattern is part of a molecule."""
        return {"smarts": self.smarts} if self.smarts else {}

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        edges = starmap(_shared_edge, map(_EDGE_FIELDS, fields["edges"]))
        return cls(tuple(fields["vertices"]), tuple(edges))


def networkx_graph(
    nodes: Iterable[tuple[Any, dict[str, Any]]],
    edges: Iterable[tuple[Any, Any, str, bool]],
    any_directed: bool,
) -> "networkx.MultiGraph":
    """Where directions are mixed, each undirected edge has `directed=False`."""
    import networkx

    graph = networkx.MultiDiGraph() if any_directed else networkx.MultiGraph()
    graph.add_nodes_from(nodes)
    for source, target, label, directed in edges:
        exception = {} if directed == any_directed else {"directed": False}
        graph.add_edge(source, target, label=label, **exception)
    return graph


def without_edge(pattern: Pattern, removed: int) -> Pattern:
    """Without that edge, and without a vertex that has no other."""
    edges = pattern.edges[:removed] + pattern.edges[removed + 1 :]
    kept = sorted({end for edge in edges for end in edge[:2]})
    number = {vertex: at for at, vertex in enumerate(kept)}
    return Pattern(
        tuple(pattern.vertices[vertex] for vertex in kept),
        tuple(Edge(number[edge.source], number[edge.target], *edge[2:]) for edge in edges),
    )
