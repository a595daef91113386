"""Discovery's definitions, written plainly, and random graphs to check the fast code on."""

import random
from collections import Counter
from math import comb, isclose, log2

import networkx as nx
import numpy as np

from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Edge, Pattern


def make_graph(examples, positive=None):
    """A Graph of patterns, whose vertex ids are their positions."""
    labels = sorted(
        {label for each in examples for label in (*each.vertices, *(e.label for e in each.edges))}
    )
    number = {label: index for index, label in enumerate(labels)}
    starts = np.cumsum([0, *(len(each.vertices) for each in examples)])
    edges = [
        (start + source, start + target, number[label], directed)
        for start, each in zip(starts, examples, strict=False)
        for source, target, label, directed in each.edges
    ]
    source, target, edge_label, directed = np.array(edges, np.int32).reshape(-1, 4).T.copy()
    return Graph(
        labels=tuple(labels),
        vertex_label=np.array([number[v] for each in examples for v in each.vertices], np.int32),
        source=source,
        target=target,
        edge_label=edge_label,
        directed=directed.astype(bool),
        example_start=starts,
        positive=np.array(positive or [True] * len(examples)),
        ids=np.arange(starts[-1]),
    )


def random_pattern(rng, vertices, edges, connected=False, labels=2):
    """With edges of both kinds, parallel edges and self-loops."""
    directedness = rng.choice([0, 0.5, 1])
    ends = [(rng.randrange(v), v) for v in range(1, vertices)] if connected else []
    while len(ends) < edges:
        repeat = ends and rng.random() < 0.15
        ends.append(
            rng.choice(ends) if repeat else (rng.randrange(vertices), rng.randrange(vertices))
        )
    return Pattern(
        tuple(rng.choices("abc"[:labels], k=vertices)),
        tuple(
            Edge(*rng.sample(pair, 2), rng.choice("xyz"[:labels]), rng.random() < directedness)
            for pair in ends
        ),
    )


def random_graph(seed, negatives=False):
    rng = random.Random(seed)
    labels = rng.choice([1, 2, 2, 3])
    sizes = [rng.randint(1, 24) for _ in range(rng.choice([1, 1, 2, 4]) + negatives)]
    examples = [random_pattern(rng, n, rng.randint(1, n + n // 2), labels=labels) for n in sizes]
    return make_graph(examples, [not (negatives and index % 2) for index in range(len(sizes))])


def as_pattern(graph):
    """The whole graph, as plain lists."""
    columns = graph.source, graph.target, graph.edge_label, graph.directed
    edges = zip(*(column.tolist() for column in columns), strict=True)
    return Pattern(
        tuple(graph.labels[label] for label in graph.vertex_label),
        tuple(Edge(s, t, graph.labels[label], directed) for s, t, label, directed in edges),
    )


def mapped_edges(edges, image):
    def normal(source, target, label, directed):
        return (*((source, target) if directed else sorted((source, target))), label, directed)

    return Counter(normal(image[s], image[t], *rest) for s, t, *rest in edges)


def _for_networkx(pattern):
    result = nx.DiGraph()
    result.add_nodes_from((v, {"label": label}) for v, label in enumerate(pattern.vertices))
    for source, target, label, directed in pattern.edges:
        for ends in {(source, target)} if directed else {(source, target), (target, source)}:
            if not result.has_edge(*ends):
                result.add_edge(*ends, kinds=Counter())
            result.edges[ends]["kinds"][label, directed] += 1
    return result


def _matcher(host, pattern, edge_match):
    return nx.isomorphism.DiGraphMatcher(
        host,
        _for_networkx(pattern),
        lambda a, b: a == b,
        lambda a, b: edge_match(a["kinds"], b["kinds"]),
    )


def isomorphic(one, other):
    return _matcher(_for_networkx(one), other, Counter.__eq__).is_isomorphic()


def embeddings(pattern, whole, avoided=()):
    """Every mapping of the pattern into `whole`, as the images of its vertices."""
    host = _for_networkx(whole)
    host.remove_nodes_from(avoided)
    for mapping in _matcher(host, pattern, Counter.__ge__).subgraph_monomorphisms_iter():
        yield tuple(sorted(mapping, key=mapping.get))


def lg(number):
    return log2(number) if number else 0


def description_length(vertices, edges, labels):
    cells = Counter(edge[:2] for edge in edges)
    widths = Counter(row for row, _ in cells).values()
    return (
        lg(vertices)
        + vertices * lg(labels)
        + (vertices + 1) * lg(max(widths, default=0) + 1)
        + sum(lg(comb(vertices, width)) for width in widths)
        + len(edges) * (1 + lg(labels))
        + (len(cells) + 1) * lg(max(cells.values(), default=0))
    )


def _lengths(graph, pattern, instances, positive, measure):
    """Of the examples of one sign, before and after compression."""
    whole, labels = as_pattern(graph), len(graph.labels)
    kept = np.flatnonzero(
        graph.positive[graph.example_of(np.arange(graph.vertex_count))] == positive
    ).tolist()
    same = range(graph.vertex_count)
    edges = mapped_edges([edge for edge in whole.edges if edge.source in kept], same)
    instances = [instance for instance in instances if instance[0] in kept]
    rest = edges - sum((mapped_edges(pattern.edges, instance) for instance in instances), Counter())
    image = {vertex: number for number, instance in enumerate(instances) for vertex in instance}
    outside = [vertex for vertex in kept if vertex not in image]
    image |= {vertex: number for number, vertex in enumerate(outside, len(instances))}
    after = list(mapped_edges(rest.elements(), image).elements())
    vertices_after = len(instances) + len(outside)
    if measure == "size":
        return len(kept) + edges.total(), vertices_after + len(after)
    ends = sum(end < len(instances) for edge in after for end in edge[:2])
    return (
        description_length(len(kept), list(edges.elements()), labels),
        description_length(vertices_after, after, labels + 1) + ends * lg(len(pattern.vertices)),
    )


def value(graph, pattern, instances, measure):
    if measure == "setcover":
        holders = {int(graph.example_of(instance[0])) for instance in instances}
        right = sum((example in holders) == sign for example, sign in enumerate(graph.positive))
        return right / graph.example_count
    own_edges = list(mapped_edges(pattern.edges, range(len(pattern.vertices))).elements())
    own = description_length(len(pattern.vertices), own_edges, len(graph.labels))
    own = pattern.size if measure == "size" else own
    positive, positive_after = _lengths(graph, pattern, instances, True, measure)
    negative, negative_after = _lengths(graph, pattern, instances, False, measure)
    return (positive + negative) / (own + positive_after + negative - min(negative_after, negative))


def check_instances(graph, pattern, instances):
    """Each is real, no two share a vertex, and no other fits."""
    whole = as_pattern(graph)
    stock = mapped_edges(whole.edges, range(graph.vertex_count))
    for instance in instances:
        assert tuple(whole.vertices[vertex] for vertex in instance) == pattern.vertices
        assert mapped_edges(pattern.edges, instance) <= stock
    covered = [vertex for instance in instances for vertex in instance]
    assert len(set(covered)) == len(covered)
    assert next(embeddings(pattern, whole, covered), None) is None


def check_substructure(graph, substructure, measure):
    instances = substructure.positions.tolist()
    assert nx.is_weakly_connected(_for_networkx(substructure.pattern))
    assert substructure.ids.tolist() == graph.ids[substructure.positions].tolist()
    assert substructure.examples.tolist() == graph.example_of(substructure.positions[:, 0]).tolist()
    check_instances(graph, substructure.pattern, instances)
    assert isclose(substructure.value, value(graph, substructure.pattern, instances, measure))
