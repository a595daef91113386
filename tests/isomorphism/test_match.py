import random
from collections import Counter

import pytest

from subdue_dist.isomorphism import match
from subdue_dist.isomorphism.match import Matcher
from subdue_dist.isomorphism.plan import plan_match
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.symmetry import identity
from tests import definitions as plain


def undirected(labels, pairs):
    return Pattern(tuple(labels), tuple(Edge(*pair, "x", False) for pair in pairs))


def star(*leaves):
    return undirected(["hub", *leaves], [(0, leaf + 1) for leaf in range(len(leaves))])


def cases(count):
    for seed in range(count):
        rng = random.Random(seed)
        labels, size = rng.choice([1, 1, 2]), rng.randint(1, 5)
        pattern = plain.random_pattern(rng, size, size - 1 + rng.randrange(3), True, labels)
        noise = plain.random_pattern(rng, 9, rng.randint(4, 14), labels=labels)
        # Planted twice, so that there is something to find.
        image = [rng.sample(range(9), size) for _ in range(2)]
        vertices = list(noise.vertices)
        for copy in image:
            for vertex, label in zip(copy, pattern.vertices, strict=True):
                vertices[vertex] = label
        edges = [Edge(copy[s], copy[t], *rest) for copy in image for s, t, *rest in pattern.edges]
        graph = plain.make_graph([Pattern(tuple(vertices), (*noise.edges, *edges))])
        part = Part.whole(graph)
        yield graph, part, plan_match(pattern, part.catalogue), pattern


@pytest.mark.parametrize("steps_in_a_slice", [3, 10_000])
def test_disjoint_instances_are_real_and_maximal(monkeypatch, steps_in_a_slice):
    monkeypatch.setattr(match, "_SLICE", steps_in_a_slice)
    for graph, part, plan, pattern in cases(150):
        assert plain.isomorphic(plan.pattern, pattern)
        found = Matcher(part, lambda: False).disjoint(plan)
        instances = part.piece.vertices.position[found.instances].tolist()
        assert found.complete
        plain.check_instances(graph, plan.pattern, instances)


def test_overlapping_lists_each_instance_once():
    for graph, part, plan, _ in cases(300):

        def subgraph(image, plan=plan):
            return frozenset(image), frozenset(
                plain.mapped_edges(plan.pattern.edges, image).items()
            )

        matcher = Matcher(part, lambda: False)
        found = part.piece.vertices.position[
            matcher.overlapping(plan, matcher.roots(plan)).instances
        ]
        expected = {
            subgraph(image) for image in plain.embeddings(plan.pattern, plain.as_pattern(graph))
        }
        assert Counter(map(subgraph, found.tolist())) == Counter(expected)


def test_a_hub_that_lacks_a_leaf_costs_no_more_than_its_edges():
    hub = star(*"a" * 5000)
    part = Part.whole(plain.make_graph([hub, star("z", "a")]))
    found = Matcher(part, lambda: False).disjoint(plan_match(star(*"aaaaaz"), part.catalogue))
    assert found.complete and not len(found.instances) and found.steps < 5000


def test_a_pattern_deeper_than_the_conflict_bits():
    def path(length):
        return undirected("a" * length, [(v, v + 1) for v in range(length - 1)])

    part = Part.whole(plain.make_graph([path(99), path(250)]))
    found = Matcher(part, lambda: False).disjoint(plan_match(path(100), part.catalogue))
    assert found.instances.shape == (2, 100)


def test_a_stop_leaves_the_matcher_usable(monkeypatch):
    monkeypatch.setattr(match, "_SLICE", 2)
    part = Part.whole(plain.make_graph([star(*"aaa")] * 4))
    plan, answers = plan_match(star(*"aaa"), part.catalogue), iter([False, True])
    matcher = Matcher(part, lambda: next(answers, False))
    assert not matcher.disjoint(plan).complete and matcher.interrupted
    assert len(matcher.disjoint(plan).instances) == 4


def test_identity_agrees_with_isomorphism():
    rng = random.Random(0)
    patterns = [plain.random_pattern(rng, 4, rng.randint(3, 5), True, 1) for _ in range(400)]
    by_identity = {}
    for pattern in patterns:
        assert plain.isomorphic(by_identity.setdefault(identity(pattern), pattern), pattern)
        image = rng.sample(range(4), 4)
        edges = tuple(Edge(image[s], image[t], *rest) for s, t, *rest in pattern.edges)
        assert identity(Pattern(pattern.vertices, edges)) == identity(pattern)


def test_identity_tells_apart_what_refinement_alone_does_not():
    def ring(*vertices):
        return list(zip(vertices, (*vertices[1:], vertices[0]), strict=True))

    decalin = undirected("c" * 10, [*ring(*range(10)), (0, 5)])
    bicyclopentyl = undirected("c" * 10, [*ring(*range(5)), *ring(*range(5, 10)), (0, 5)])
    assert identity(decalin) != identity(bicyclopentyl)
