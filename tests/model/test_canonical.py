"""Equality of patterns against networkx's isomorphism test."""

import pickle
import random
from itertools import combinations, product

import networkx as nx
import pytest

from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.symmetry import identity
from tests import definitions as plain


def pattern_of(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return Pattern(("a",) * len(graph), tuple(Edge(*ends, "x", False) for ends in graph.edges()))


def shuffled(pattern, rng):
    order = rng.sample(range(len(pattern.vertices)), len(pattern.vertices))
    number = {vertex: place for place, vertex in enumerate(order)}
    edges = []
    for source, target, label, directed in rng.sample(pattern.edges, len(pattern.edges)):
        ends = [number[source], number[target]]
        edges.append(Edge(*(ends if directed else rng.sample(ends, 2)), label, directed))
    return Pattern(tuple(pattern.vertices[vertex] for vertex in order), tuple(edges))


def torus(*moves):
    cells = product(range(4), repeat=2)
    return nx.Graph(((x, y), ((x + a) % 4, (y + b) % 4)) for x, y in cells for a, b in moves)


SHRIKHANDE = torus((0, 1), (1, 0), (1, 1))
ROOK = torus((0, 1), (0, 2), (1, 0), (2, 0))


def under_a_hub(*graphs):
    graph = nx.disjoint_union_all(graphs)
    graph.add_edges_from([(-1, vertex) for vertex in graph])
    return graph


def test_patterns_are_equal_just_if_isomorphic():
    rng = random.Random(0)
    patterns = [plain.random_pattern(rng, 4, rng.randint(1, 5), labels=1) for _ in range(600)]
    classes = {}
    for pattern in patterns:
        assert plain.isomorphic(classes.setdefault(pattern, pattern), pattern)
        assert shuffled(pattern, rng) in classes
    assert not any(plain.isomorphic(*pair) for pair in combinations(list(classes)[:60], 2))


def test_every_graph_of_up_to_seven_vertices_has_its_own_form():
    rng, patterns = random.Random(1), [*map(pattern_of, nx.graph_atlas_g())]
    assert len({*map(identity, patterns)}) == len(patterns)
    assert all(shuffled(pattern, rng) == pattern for pattern in patterns)


def test_regular_multigraphs_with_loops():
    """Unions of permutations, in which refinement tells no two vertices apart."""
    rng, classes = random.Random(2), {}
    for _ in range(300):
        size, directed = rng.randint(2, 7), rng.random() < 0.5
        pairs = [pair for _ in range(2) for pair in enumerate(rng.sample(range(size), size))]
        pattern = Pattern(("a",) * size, tuple(Edge(*pair, "x", directed) for pair in pairs))
        assert plain.isomorphic(classes.setdefault(pattern, pattern), pattern)
        assert shuffled(pattern, rng) == pattern


def test_strongly_regular_graphs_differ():
    assert pattern_of(SHRIKHANDE) != pattern_of(ROOK)
    mixtures = [under_a_hub(*[ROOK] * rooks, *[SHRIKHANDE] * (4 - rooks)) for rooks in range(5)]
    assert len({*map(pattern_of, mixtures)}) == 5


@pytest.mark.parametrize(
    "make",
    [
        lambda: nx.star_graph(999),
        lambda: nx.cycle_graph(1000),
        lambda: nx.balanced_tree(3, 5),
        lambda: nx.complete_bipartite_graph(2, 998),
        lambda: nx.complete_graph(60),
        lambda: nx.complete_multipartite_graph(*[2] * 15),
        lambda: nx.hypercube_graph(7),
        lambda: nx.grid_2d_graph(30, 30, periodic=True),
        lambda: nx.windmill_graph(300, 4),
        lambda: nx.ring_of_cliques(50, 6),
        lambda: nx.random_regular_graph(3, 200, seed=0),
        lambda: nx.paley_graph(61).to_undirected(),
        lambda: nx.disjoint_union_all(nx.cycle_graph(3 + n % 9) for n in range(100)),
        lambda: under_a_hub(*[ROOK, SHRIKHANDE] * 10),
    ],
)
def test_large_symmetric_patterns(make):
    pattern = pattern_of(make())
    assert shuffled(pattern, random.Random(3)) == pattern


def test_order_and_pickles_agree_with_equality():
    one = Pattern(("a", "b"), (Edge(0, 1, "x", True),))
    same = Pattern(("b", "a"), (Edge(1, 0, "x", True),))
    reverse = Pattern(("a", "b"), (Edge(1, 0, "x", True),))
    assert one == same and one.numbered != same.numbered and one != reverse
    assert one <= same <= one and (one < reverse) != (reverse < same)
    assert pickle.loads(pickle.dumps(one)) in {same}
