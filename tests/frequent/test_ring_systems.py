"""Examples like molecules, large enough for inherited legs, skipped tests and cut branches."""

import random
from collections import defaultdict

import pytest

from subdue_dist import frequent_subgraphs
from subdue_dist.model.pattern import Edge, Pattern
from tests.frequent.brute_force import graph_of


def molecules(rng):
    """Variants of one ring with a chord and substituents."""
    ring, labels = rng.randint(4, 6), rng.choice(["a", "aab", "abc"])
    pairs = [(at, (at + 1) % ring) for at in range(ring)] + [tuple(rng.sample(range(ring), 2))]
    pairs += [(rng.randrange(new), new) for new in range(ring, 9)]
    vertices, directed = tuple(rng.choices(labels, k=9)), rng.choice([0, 0, 0.4])
    edges = [Edge(*pair, rng.choice("xxxy"), rng.random() < directed) for pair in pairs]
    for _ in range(3):
        moved, at = list(edges), rng.randrange(len(edges))
        moved[at] = moved[at]._replace(source=rng.randrange(9))
        yield Pattern(vertices, tuple(moved))


def by_definition(examples):
    """Each connected subgraph's examples, and its supergraphs with one more edge."""
    holders, larger = defaultdict(set), defaultdict(set)
    for number, example in enumerate(examples):
        pending = [frozenset([at]) for at in range(len(example.edges))]
        patterns = {chosen: subgraph(example, chosen) for chosen in pending}
        for chosen in pending:
            holders[patterns[chosen]].add(number)
            ends = {end for at in chosen for end in example.edges[at][:2]}
            for at, edge in enumerate(example.edges):
                if at not in chosen and ends & set(edge[:2]):
                    if (more := chosen | {at}) not in patterns:
                        patterns[more] = subgraph(example, more)
                        pending.append(more)
                    larger[patterns[chosen]].add(patterns[more])
    return holders, larger


def subgraph(example, chosen):
    edges = [example.edges[at] for at in chosen]
    ends = sorted({end for edge in edges for end in edge[:2]})
    moved = (Edge(ends.index(source), ends.index(target), *rest) for source, target, *rest in edges)
    return Pattern(tuple(example.vertices[end] for end in ends), tuple(moved))


@pytest.mark.parametrize("seed", range(20))
def test_equals_the_definition(seed):
    examples, support = list(molecules(random.Random(seed))), 1 + seed % 2
    holders, larger = by_definition(examples)
    for keep in ("frequent", "closed", "maximal"):
        expected = {}
        for pattern, held in holders.items():
            displacing = {"frequent": 4, "closed": len(held), "maximal": support}[keep]
            if len(held) >= support and all(len(holders[p]) < displacing for p in larger[pattern]):
                expected[pattern] = tuple(sorted(held))
        found = list(frequent_subgraphs(graph_of(examples), support, keep=keep, top=0))
        assert {each.pattern: each.examples for each in found} == expected
        assert len(found) == len(expected)


def test_a_ring_with_more_vertices_than_a_signature_has_bits():
    def ring(size):
        edges = (Edge(at, (at + 1) % size, "-", False) for at in range(size))
        return Pattern(("a",) * size, tuple(edges))

    found = frequent_subgraphs(graph_of([ring(70), ring(80), ring(80)]), 2, top=0)
    supports = sorted((len(each.pattern.edges), each.support) for each in found)
    assert supports == [(edges, 3 if edges < 70 else 2) for edges in range(1, 81)]
