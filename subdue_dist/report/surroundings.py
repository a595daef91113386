"""Instances in their surroundings, and whole examples, as diagrams to draw."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import in_turn
from subdue_dist.common.errors import UsageError
from subdue_dist.common.pictures.diagram import Diagram, Figure, Link, Node, Panel, Panels, Role
from subdue_dist.common.pictures.labels import counted, id_text
from subdue_dist.common.pictures.limits import MOST_LINKS, MOST_NODES
from subdue_dist.common.pictures.report import NO_INPUT, Occurrence, first_of
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.assemble import UNLABELLED_EDGE
from subdue_dist.model.embeddings import upright
from subdue_dist.model.examples import ExampleNames, example_name
from subdue_dist.model.graph import Graph
from subdue_dist.model.molecules import are_molecular
from subdue_dist.model.pattern import Edge
from subdue_dist.report.diagrams import (
    STUBS,
    Definition,
    NamedEdge,
    conventional,
    sample_note,
)

_SMALL_EXAMPLE = 36
"""An example with no more vertices or edges than this is drawn whole."""
_SMALL_COMPACT_EXAMPLE = 80
"""The same, where the labels are as short as those of atoms."""
_VERTICES_TO_OPEN = 80
_VERTICES_AROUND, _EDGES_AROUND, _NEIGHBOURS, _DEPTH = 10, 14, 3, 2

Locate = Callable[[Definition, Fields], Occurrence]
"""Draws one instance of a definition."""


def locator(document: Fields | None = None, graph: Graph | None = None) -> Locate:
    """Given the graph that a result is of, its instances are drawn in their surroundings."""
    names = (document or {}).get("example_names")
    return Surroundings(graph, names).place if graph else partial(_lone_place, names)


def graph_figure(graph: Graph, top: int) -> Figure:
    around, count = Surroundings(graph), graph.example_count
    if count == 1:
        return around.example_diagram(0)
    panels = [Panel([around.title(i)], around.example_diagram(i)) for i in range(min(top, count))]
    return Panels(panels, note=first_of(top, count, "examples"))


def _lone_place(names: ExampleNames, definition: Definition, instance: Fields) -> Occurrence:
    """An instance without its surroundings, for when the graph is not at hand."""
    labels, edges = definition.own(instance)
    members = [(label, id_) for id_, label in islice(labels.items(), MOST_NODES)]
    at = {id_: index for index, (_, id_) in enumerate(members)}
    nodes = [Node(label, id_text(id_), "hit") for label, id_ in members]
    links = [Link(*edge, "hit") for edge in _numbered(edges, at)]
    diagram = conventional(Diagram(nodes, links[:MOST_LINKS], note=NO_INPUT))
    return Occurrence(f"example {example_name(names, instance['example'])}", diagram, members)


def _numbered(edges: list[NamedEdge], at: dict[Any, int]) -> list[Edge]:
    """Those whose ends are both drawn."""
    return [
        Edge(at[source], at[target], label, directed)
        for source, target, label, directed in edges
        if source in at and target in at
    ]


def _most_drawn_whole(graph: Graph) -> int:
    if are_molecular(graph.labels):
        return MOST_NODES
    is_terse = all(len(label) <= 2 or label == UNLABELLED_EDGE for label in graph.labels)
    return _SMALL_COMPACT_EXAMPLE if is_terse and not graph.directed.any() else _SMALL_EXAMPLE


class Surroundings:
    """Cuts small diagrams out of a graph of any size."""

    def __init__(self, graph: Graph, names: ExampleNames = None) -> None:
        self.graph, self._names = graph, names or graph.example_names
        self._most_drawn_whole = _most_drawn_whole(graph)
        self._is_chosen = np.zeros(graph.vertex_count, bool)
        self._by_name: dict[int, dict[Any, int]] = {}

    def title(self, example: int) -> str:
        graph, title = self.graph, f"example {example_name(self._names, example)}"
        if graph.classes:
            return f"{title} (class {graph.classes[example]})"
        sign = "positive" if graph.positive[example] else "negative"
        return title + ("" if graph.positive.all() else f" ({sign})")

    def example_diagram(self, example: int) -> Diagram:
        """The whole example, or else its first vertices in breadth-first order."""
        chosen: dict[int, None] = {}
        starts = (vertex for vertex in self._extent(example)[0] if vertex not in chosen)
        while len(chosen) < MOST_NODES and (start := next(starts, None)) is not None:
            chosen[start] = None
            self._grow(chosen, [start], MOST_NODES, MOST_NODES)
        vertices = sorted(chosen)
        links = [Link(*edge) for edge in islice(self._edges_among(vertices), MOST_LINKS)]
        note = self._extent_note(example, vertices, links)
        nodes = self._nodes(vertices, links, ["plain"] * len(vertices))
        return conventional(Diagram(nodes, links, note=note))

    def place(self, definition: Definition, instance: Fields) -> Occurrence:
        """An instance with no vertices stands for its whole example."""
        if not instance["vertices"]:
            example = instance["example"]
            return Occurrence(self.title(example), self.example_diagram(example), [])
        shown = self.cut_out(definition, instance).mapped(conventional)
        return shown._replace(remarks=definition.remarks(instance))

    def cut_out(
        self, definition: Definition, instance: Fields, focus: Collection[Any] = ()
    ) -> Occurrence:
        """The keys of the instance's vertices count from 0, in its order.

        With the ids of some of them as the `focus`, only their neighbours are added.
        """
        graph, example = self.graph, instance["example"]
        labels, edges = definition.own(instance)
        ids = [*dict.fromkeys(instance.get("input_vertices", instance["vertices"]))]
        ids = [id_ for id_ in ids if id_ is not None]
        members = self._positions(example, ids[:MOST_NODES])
        centres = [at for at, id_ in zip(members, ids, strict=False) if id_ in focus]
        vertices, most = self._around(example, members, centres or members)
        at = {id_: index for index, id_ in enumerate(ids[:MOST_NODES])}
        is_nested = not labels.keys() <= set(ids)
        own = None if is_nested else _numbered(edges, at)

        def marked(vertices: list[int], most: int) -> tuple[list[Node], list[Link]]:
            hits, others = self._links(vertices, len(members), own, definition.link)
            links = hits[:MOST_LINKS] + others[:most]
            roles: list[Role] = ["hit" if i < len(at) else "around" for i in range(len(vertices))]
            return self._nodes(vertices, links, roles), links

        def wider() -> Diagram:
            chosen = dict.fromkeys(vertices)
            self._grow(chosen, vertices, len(vertices) + _VERTICES_TO_OPEN, _DEPTH + 1)
            return Diagram(*marked(list(chosen), len(chosen) + _EDGES_AROUND))

        nodes, links = marked(vertices, most)
        notes = [
            "It is made of other patterns, so all the edges among its vertices are marked."
            * is_nested,
            f"Only {len(members)} of its {len(ids):,} vertices are drawn." * (len(ids) > len(at)),
            self._extent_note(example, vertices, links),
        ]
        title = f"{self.title(example)}, " * (graph.example_count > 1) + f"at vertex {ids[0]}"
        if instance.get("cost"):
            title += f", with {counted(instance['cost'], 'edit')}"
        listed = [(node.label, id_) for node, id_ in zip(nodes, at, strict=False)]
        has_stubs = any(node.hidden for node in nodes)
        diagram = Diagram(nodes, links, note=" ".join(filter(None, notes)))
        return Occurrence(title, diagram, listed, wider=wider if has_stubs else None)

    def _extent(self, example: int) -> tuple[range, int]:
        """An example's vertices, and the number of its edges."""
        first, end = self.graph.example_start[example : example + 2].tolist()
        return range(first, end), int(self._start[end] - self._start[first]) // 2

    def _extent_note(self, example: int, drawn: list[int], links: list[Link]) -> str:
        vertices, edges = self._extent(example)
        sample = sample_note(len(drawn), len(links), len(vertices), edges)
        return sample and f"{sample} {STUBS}"

    def _positions(self, example: int, ids: list[Any]) -> list[int]:
        graph = self.graph
        try:
            first, end = graph.example_start[example : example + 2].tolist()
            names = graph.ids[first:end]
            if not names.dtype.hasobject:
                found = np.flatnonzero(np.isin(names, ids))
                position = dict(zip(names[found].tolist(), found.tolist(), strict=True))
            elif (position := self._by_name.get(example, {})) == {}:
                position = self._by_name[example] = {name: i for i, name in enumerate(names)}
            return [first + position[id_] for id_ in ids]
        except (KeyError, ValueError):
            cause = f"example {example + 1} (from 1) lacks one of the vertices {ids[:5]}"
            raise UsageError(f"this is not the graph that the result is of: {cause}") from None

    def _around(
        self, example: int, members: list[int], centres: list[int]
    ) -> tuple[list[int], int]:
        """The vertices to draw, the members first; and how many other edges there is room for."""
        vertices, edges = self._extent(example)
        chosen = dict.fromkeys(members)
        if max(len(vertices), edges) <= self._most_drawn_whole:
            return list(chosen | dict.fromkeys(vertices)), edges
        self._grow(chosen, centres, len(members) + _VERTICES_AROUND, _DEPTH, _NEIGHBOURS)
        return list(chosen), _EDGES_AROUND

    def _grow(
        self, chosen: dict[int, None], frontier: list[int], most: int, depth: int, each: int = 0
    ) -> None:
        """Add neighbours breadth first, one of each vertex in turn, so no hub uses up `most`."""
        for _ in range(depth):
            unvisited = []
            for vertex in frontier:
                neighbours = self._incident(vertex, 4 * most)[1].tolist()
                unvisited.append(
                    [other for other in neighbours if other not in chosen][: each or most]
                )
            frontier = [*dict.fromkeys(in_turn(unvisited))][: most - len(chosen)]
            chosen |= dict.fromkeys(frontier)

    def _links(
        self, vertices: list[int], members: int, own: list[Edge] | None, chain: str | None
    ) -> tuple[list[Link], list[Link]]:
        """The instance's edges and the others. Without `own`, it has all among its members."""
        hits, others = list(own or ()), []
        unseen = Counter(map(upright, hits))
        for edge in self._edges_among(vertices):
            if unseen[upright(edge)]:
                unseen[upright(edge)] -= 1
            elif max(edge[:2]) < members and (own is None or edge.label == chain):
                hits.append(edge)
            else:
                others.append(edge)
        # Each vertex's first edge toward the instance comes first, so a cut list still joins all.
        others.sort(key=lambda edge: min(edge[:2]))
        joining = {max(edge[:2]): index for index, edge in reversed([*enumerate(others)])}
        order = dict.fromkeys([*joining.values(), *range(len(others))])
        return [Link(*edge, "hit") for edge in hits], [Link(*others[i], "around") for i in order]

    def _nodes(self, vertices: list[int], links: list[Link], roles: list[Role]) -> list[Node]:
        graph, drawn = self.graph, Counter(end for link in links for end in link[:2])
        at = np.array(vertices, np.intp)
        degrees = (self._start[at + 1] - self._start[at]).tolist()
        hidden = (max(0, degree - drawn[index]) for index, degree in enumerate(degrees))
        rows = zip(graph.vertex_label[at], graph.ids[at].tolist(), roles, hidden, strict=True)
        return [
            Node(graph.labels[label], id_text(id_), role, key=index, hidden=count)
            for index, (label, id_, role, count) in enumerate(rows)
        ]

    def _edges_among(self, vertices: list[int]) -> Iterator[Edge]:
        """Their ends index `vertices`. Each vertex gives at most MOST_LINKS."""
        graph, index = self.graph, {vertex: index for index, vertex in enumerate(vertices)}
        self._is_chosen[vertices] = True
        found: dict[int, None] = {}
        for vertex in vertices:
            edges, others = self._incident(vertex)
            found |= dict.fromkeys(edges[self._is_chosen[others]][:MOST_LINKS].tolist())
        self._is_chosen[vertices] = False
        for edge in found:
            ends = index[int(graph.source[edge])], index[int(graph.target[edge])]
            yield Edge(*ends, graph.labels[graph.edge_label[edge]], bool(graph.directed[edge]))

    def _incident(self, vertex: int, most: int | None = None) -> tuple[NDArray[Any], NDArray[Any]]:
        """A vertex's edges, and their other ends."""
        edges = self._edges[self._start[vertex] : self._start[vertex + 1]][:most]
        return edges, self.graph.source[edges] ^ self.graph.target[edges] ^ vertex

    @cached_property
    def _edges(self) -> NDArray[np.int32]:
        """Each edge once for each of its ends, in the order of those ends."""
        graph = self.graph
        keys = np.stack([graph.source, graph.target], dtype=np.int64)
        keys <<= 32
        keys |= np.arange(graph.edge_count)
        keys.ravel().sort()
        return keys.ravel().astype(np.int32)

    @cached_property
    def _start(self) -> NDArray[np.intp]:
        graph = self.graph
        sides = (
            np.bincount(ends, minlength=graph.vertex_count) for ends in (graph.source, graph.target)
        )
        return np.append(0, np.cumsum(sum(sides)))
