"""The costs of inexact matching, written plainly."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import networkx as nx

from subdue_dist.model.embeddings import Variant
from subdue_dist.model.pattern import Edge
from tests import definitions as plain


def bundles(edges, image):
    """The label and direction of the edges between each two vertices, once they are mapped."""
    result = {}
    for source, target, label, directed in edges:
        ends = frozenset((image[source], image[target]))
        result[ends] = (*result.get(ends, ()), (label, image[source] if directed else None))
    return result


def edge_cost(one, other):
    return (one[0] != other[0]) + (one[1] != other[1])


@cache
def bundle_cost(ours, theirs):
    if not ours:
        return len(theirs)
    paired = (
        edge_cost(ours[0], other) + bundle_cost(ours[1:], theirs[:index] + theirs[index + 1 :])
        for index, other in enumerate(theirs)
    )
    return min([1 + bundle_cost(ours[1:], theirs), *paired])


def is_connected(vertices, edges):
    graph = nx.Graph([edge[:2] for edge in edges])
    graph.add_nodes_from(vertices)
    return nx.is_connected(graph)


def _edge_images(pattern, whole, image):
    """Every way for each of the pattern's edges to be one of the graph's, or to be removed."""
    options = [
        [None, *(i for i, edge in enumerate(whole.edges) if {*edge[:2]} == {image[s], image[t]})]
        for s, t, _, _ in pattern.edges
    ]
    for choice in product(*options):
        kept = [index for index in choice if index is not None]
        if len(set(kept)) == len(kept):
            yield [None if index is None else whole.edges[index] for index in choice]


def _cost(pattern, whole, image, edges):
    labels = [None if vertex is None else whole.vertices[vertex] for vertex in image]
    cost = sum(ours != theirs for ours, theirs in zip(pattern.vertices, labels, strict=True))
    for (source, _, label, directed), edge in zip(pattern.edges, edges, strict=True):
        ours = label, image[source] if directed else None
        cost += edge_cost(ours, (edge.label, edge.source if edge.directed else None)) if edge else 1
    return cost


def all_instances(pattern, whole, threshold):
    """The cost and the vertices of every connected subgraph that is near enough."""
    for image in product([None, *range(len(whole.vertices))], repeat=len(pattern.vertices)):
        vertices = [vertex for vertex in image if vertex is not None]
        if vertices and len(set(vertices)) == len(vertices):
            for edges in _edge_images(pattern, whole, image):
                kept, cost = [*filter(None, edges)], _cost(pattern, whole, image, edges)
                is_near = cost <= Fraction(str(threshold)) * (len(vertices) + len(kept))
                if is_near and is_connected(vertices, kept):
                    yield cost, {*vertices}


def checked_instances(graph, substructure, threshold):
    """The cost, vertices and edges of each. All are real, connected, near enough and disjoint."""
    whole, pattern, result = plain.as_pattern(graph), substructure.pattern, []
    stock = plain.mapped_edges(whole.edges, range(graph.vertex_count))
    for instance in substructure.details():
        image, cost = instance["vertices"], instance["cost"]
        labels, edges = Variant.edited(pattern, instance["edits"])
        assert labels == tuple(None if v is None else whole.vertices[v] for v in image)
        real = [edge and Edge(image[edge[0]], image[edge[1]], *edge[2:]) for edge in edges]
        assert cost == len(instance["edits"]) == _cost(pattern, whole, image, real)
        vertices, kept = {*image} - {None}, plain.mapped_edges(filter(None, edges), image)
        assert kept <= stock
        assert is_connected(vertices, kept)
        assert cost <= Fraction(str(threshold)) * (len(vertices) + kept.total())
        assert not any(vertices & earlier for _, earlier, _ in result)
        result.append((cost, vertices, kept))
    return result


def _lengths(graph, pattern, instances, positive, measure):
    """Of the examples of one sign, before and after compression."""
    labels, everyone = len(graph.labels), range(graph.vertex_count)
    kept = [vertex for vertex in everyone if graph.positive[graph.example_of(vertex)] == positive]
    edges = plain.mapped_edges([e for e in plain.as_pattern(graph).edges if e[0] in kept], everyone)
    instances = [instance for instance in instances if min(instance[1]) in kept]
    rest = edges - sum((own for _, _, own in instances), Counter())
    image = {v: number for number, (_, vertices, _) in enumerate(instances) for v in vertices}
    outside = [vertex for vertex in kept if vertex not in image]
    image |= {vertex: number for number, vertex in enumerate(outside, len(instances))}
    after = list(plain.mapped_edges(rest.elements(), image).elements())
    vertices, edits = len(instances) + len(outside), sum(cost for cost, _, _ in instances)
    if measure == "size":
        return len(kept) + edges.total(), vertices + len(after) + edits
    ends = sum(end < len(instances) for edge in after for end in edge[:2])
    return (
        plain.description_length(len(kept), list(edges.elements()), labels),
        plain.description_length(vertices, after, labels + 1)
        + ends * plain.lg(len(pattern.vertices))
        + len(instances)
        + edits * (plain.lg(pattern.size) + plain.lg(labels) + 2),
    )


def value(graph, pattern, instances, measure):
    if measure == "setcover":
        return plain.value(graph, pattern, [[*vertices] for _, vertices, _ in instances], measure)
    edges = list(plain.mapped_edges(pattern.edges, range(len(pattern.vertices))).elements())
    own = plain.description_length(len(pattern.vertices), edges, len(graph.labels))
    own = pattern.size if measure == "size" else own
    positive, positive_after = _lengths(graph, pattern, instances, True, measure)
    negative, negative_after = _lengths(graph, pattern, instances, False, measure)
    return (positive + negative) / (own + positive_after + negative - min(negative_after, negative))
