import random
from itertools import permutations

import networkx as nx
import pytest

from subdue_dist.isomorphism.inexact import edit_distance as module
from subdue_dist.isomorphism.inexact.edit_distance import edit_distance
from subdue_dist.model.embeddings import Variant
from subdue_dist.model.pattern import Edge, Pattern
from tests.definitions import mapped_edges, random_pattern
from tests.isomorphism.plain_edits import bundle_cost, bundles


def never():
    return False


def checked_distance(first, second, should_stop=never):
    """The distance, whose edits must turn the first graph into the second."""
    distance = edit_distance(first, second, should_stop)
    labels, edges = Variant.edited(first, distance.edits)
    kept = {other: label for other, label in zip(distance.image, labels, strict=True) if label}
    assert kept == dict(enumerate(second.vertices))
    same = range(len(second.vertices))
    assert mapped_edges(filter(None, edges), distance.image) == mapped_edges(second.edges, same)
    assert distance.lower_bound <= len(distance.edits)
    return distance


def brute_force(first, second):
    size = max(len(first.vertices), len(second.vertices)) + 1
    ours, theirs = ([*each.vertices, *[None] * size][:size] for each in (first, second))
    their_bundles = bundles(second.edges, range(size))

    def cost(image):
        our_bundles = bundles(first.edges, image)
        return sum(ours[vertex] != theirs[other] for vertex, other in enumerate(image)) + sum(
            bundle_cost(our_bundles.get(ends, ()), their_bundles.get(ends, ()))
            for ends in {*our_bundles, *their_bundles}
        )

    return min(map(cost, permutations(range(size))))


def simple_graph(rng, vertices, density, labels):
    pairs = nx.gnp_random_graph(vertices, density, rng).edges
    edges = tuple(Edge(*ends, rng.choice("xyz"[:labels]), False) for ends in pairs)
    return Pattern(tuple(rng.choices("abc"[:labels], k=vertices)), edges)


def shuffled(rng, pattern):
    order = rng.sample(range(len(pattern.vertices)), len(pattern.vertices))
    edges = (Edge(order.index(s), order.index(t), *rest) for s, t, *rest in pattern.edges)
    return Pattern(tuple(pattern.vertices[vertex] for vertex in order), tuple(edges))


def test_equals_networkx_on_undirected_graphs():
    for seed in range(40):
        rng = random.Random(seed)
        pair = [simple_graph(rng, rng.randint(1, 6), rng.random(), 1 + seed % 3) for _ in "ab"]
        graphs = [nx.Graph(each.to_networkx()) for each in pair]
        expected = nx.graph_edit_distance(*graphs, dict.__eq__, dict.__eq__)
        distance = checked_distance(*pair)
        assert len(distance.edits) == distance.lower_bound == expected


def test_equals_brute_force_with_directions_loops_and_parallel_edges():
    for seed in range(300):
        rng = random.Random(seed)
        pair = [random_pattern(rng, rng.randint(1, 4), rng.randint(0, 7), labels=3) for _ in "ab"]
        distance = checked_distance(*pair)
        assert len(distance.edits) == distance.lower_bound == brute_force(*pair)


def test_parallel_edges_are_not_paired_greedily():
    first = Pattern(("a", "b"), (Edge(0, 1, "x", False), Edge(0, 1, "y", True)))
    second = Pattern(("a", "b"), (Edge(0, 1, "x", True), Edge(0, 1, "z", False)))
    assert len(checked_distance(first, second).edits) == 2


@pytest.mark.parametrize("vertices", [30, 150])
def test_graphs_that_are_alike_get_a_proof(vertices):
    rng = random.Random(vertices)
    first = random_pattern(rng, vertices, 2 * vertices, connected=True)
    second = shuffled(rng, Pattern(("other", *first.vertices[1:]), first.edges[:-2]))
    distance = checked_distance(first, second)
    assert len(distance.edits) == distance.lower_bound == 3


def test_turns_greedy_and_says_so(monkeypatch):
    rng = random.Random(0)
    pair = [simple_graph(rng, 10, 0.5, 1) for _ in "ab"]
    least = len(checked_distance(*pair).edits)
    monkeypatch.setattr(module, "_MOST_STEPS", 1)
    greedy = checked_distance(*pair)
    assert greedy.lower_bound < least <= len(greedy.edits) <= least + 2


def test_a_stop_leaves_a_true_mapping():
    rng = random.Random(0)
    distance = checked_distance(*(simple_graph(rng, 40, 0.2, 1) for _ in "ab"), lambda: True)
    assert distance.lower_bound < len(distance.edits)
