"""Estimates against exact values, and searches on samples against searches without."""

import numpy as np
import pytest

from subdue_dist import Edge, Pattern, discover
from subdue_dist.discovery.scoring import sampling
from subdue_dist.discovery.scoring.measure import named_measure
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.discovery.search.state import Candidate, State
from subdue_dist.isomorphism import match
from subdue_dist.model.part import Part
from tests import definitions as plain

ENDS = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)]


def example(copies, stride, size=12_000, labels="pqrqs", hubs=False, directed=True, seed=0):
    """Copies of a motif, `stride` vertices apart, among random edges between near vertices."""
    rng = np.random.default_rng(seed)
    vertices = rng.choice([*"pqrstu"], size)
    firsts = np.arange(copies) * stride
    vertices[firsts[:, None] + np.arange(5)] = [*labels]
    edges = [Edge(at + s, at + t, "a", directed) for at in firsts.tolist() for s, t in ENDS]
    source = rng.integers(size, size=size // 2)
    target = (source + rng.integers(1, 50, len(source))) % size
    if hubs:
        target = rng.permutation(size)[(size ** rng.random(len(source))).astype(int) - 1]
    names = rng.choice([*"abc"], len(source)).tolist()
    edges += [Edge(*e, directed) for e in zip(source.tolist(), target.tolist(), names, strict=True)]
    return Pattern(tuple(vertices.tolist()), tuple(edges))


@pytest.fixture
def sample(monkeypatch):
    def begin():
        monkeypatch.setattr(sampling, "LEAST_ENTRIES", 0)
        monkeypatch.setattr(sampling, "FIRST_SAMPLE", 64)
        monkeypatch.setattr(sampling, "_LEAST_FIRST_SAMPLE", 64)
        monkeypatch.setattr(match, "_ENTRIES_IN_CACHE", 0)

    return begin


GRAPHS = {
    "common": lambda: [example(1000, 12)],
    "rare": lambda: [example(100, 120)],
    "clustered": lambda: [example(600, 5)],
    "hubs": lambda: [example(1000, 12, hubs=True)],
    "undirected hubs": lambda: [example(1000, 12, hubs=True, directed=False)],
    "negative": lambda: [example(700, 12), example(1000, 12, labels="pqrtu", seed=1)],
}


@pytest.mark.parametrize("name", GRAPHS)
def test_samples_lose_no_value(name, sample):
    examples = GRAPHS[name]()
    graph = plain.make_graph(examples, [True, False][: len(examples)])
    exact = discover(graph, eval="mdl").substructures[0]
    sample()
    found, again = (discover(graph, eval="mdl") for _ in range(2))
    assert found.substructures[0].value == exact.value
    assert np.array_equal(found.substructures[0].ids, exact.ids)
    assert found.iterations[0].trail == again.iterations[0].trail


@pytest.mark.parametrize("options", [{"overlap": True}, {"threshold": 0.1}])
def test_samples_lose_no_value_where_instances_have_details(options, sample):
    graph = plain.make_graph([example(520, 5, size=2600)])
    exact = discover(graph, maxsize=5, limit=8, **options).substructures[0]
    sample()
    assert discover(graph, maxsize=5, limit=8, **options).substructures[0].value == exact.value


def estimates(graph, pattern):
    part = Part.whole(graph)
    scorer = Scorer(part, named_measure("size", part.catalogue), lambda: False)
    sampler, plan = sampling.Sampler(scorer, 0), scorer.plan(pattern)
    return sampler.estimate(plan, sampler.first_size), sampler.estimate(plan, sampling.EXACT)


def test_an_estimate_is_within_its_error(sample):
    sample()
    path = Pattern(tuple("pqr"), (Edge(0, 1, "a", True), Edge(1, 2, "a", True)))
    estimate, exact = estimates(plain.make_graph(GRAPHS["clustered"]()), path)
    assert estimate.sample.scale > 8
    assert abs(estimate.value - exact.value) < 3 * estimate.error < (exact.value - 1) / 3


def test_instances_that_need_one_vertex_are_not_each_counted(sample):
    """Ten roots reach each centre, so a sample of lone roots would count ten times too many."""
    sample()
    star = [(0, leaf) for leaf in range(1, 11)]
    edges = [Edge(11 * n + s, 11 * n + t, "a", True) for n in range(1500) for s, t in star]
    vertices = ("c", *"l" * 10) * 1500
    fork = Pattern(tuple("lcl"), (Edge(1, 0, "a", True), Edge(1, 2, "a", True)))
    graph = plain.make_graph([Pattern(vertices, tuple(edges))])
    part = Part.whole(graph)
    # The rarer end is the root, so make the leaves seem rarer.
    part.catalogue.vertices_per_type[:] = part.catalogue.vertices_per_type[::-1].copy()
    scorer = Scorer(part, named_measure("size", part.catalogue), lambda: False)
    plan = scorer.plan(fork)
    assert plan.pattern.vertices[0] == "l"
    found = sampling.Sampler(scorer, 0).instances(plan, 256)
    assert found.scale > 8
    assert len(found.instances) * found.scale == pytest.approx(1500, rel=0.3)


def test_a_saved_state_of_another_version_is_begun_again():
    state = State(best=[Candidate(Pattern(("a",), ()), 2.0, sample_size=64, error=0.1)], level=3)
    assert State.from_data(state.to_data()) == state
    assert State.from_data(state.to_data() | {"hope": 0.5}) is None
