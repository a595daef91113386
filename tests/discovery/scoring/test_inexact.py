import random
from math import isclose

import pytest

from subdue_dist import UsageError, discover, expand, find, mdl
from subdue_dist.common.io.json_file import write_json
from subdue_dist.discovery.scoring import inexact
from subdue_dist.model.pattern import Edge, Pattern
from tests import definitions as plain
from tests.isomorphism import plain_edits
from tests.isomorphism.plain_edits import all_instances, checked_instances


def shape(labels, *edges, directed=True):
    return Pattern(
        tuple(labels), tuple(Edge(int(s), int(t), label, directed) for s, t, label in edges)
    )


MOTIFS = {
    "two triangles": shape("abcbde", "01x", "12y", "20z", "23x", "34y", "45w", "53z", "14w"),
    "ring": shape("aabacd", "01x", "12y", "23x", "34y", "45x", "50z", directed=False),
    "house": shape("abcde", "01x", "12x", "23y", "30y", "04z", "14z"),
    "tree": shape("abbcde", "01x", "02y", "03x", "34z", "35y"),
}


def damaged(rng, motif):
    """With one wrong label or one missing edge. It stays connected, but for a lost leaf."""
    vertices, edges = list(motif.vertices), list(motif.edges)
    vertex, edge, fault = rng.randrange(len(vertices)), rng.randrange(len(edges)), rng.randrange(3)
    if fault == 0:
        vertices[vertex] = rng.choice([label for label in "abcdefgh" if label != vertices[vertex]])
    elif fault == 1:
        others = [label for label in "uvwxyz" if label != edges[edge].label]
        edges[edge] = edges[edge]._replace(label=rng.choice(others))
    else:
        del edges[edge]
        ends = {end for each in edges for end in each[:2]}
        is_near = len(ends) == len(vertices) or 0.2 * (motif.size - 2) >= 2
        if not (is_near and plain_edits.is_connected(ends, edges)):
            return damaged(rng, motif)
    return Pattern(tuple(vertices), tuple(edges))


def planted(motif, copies, seed):
    """A third of the copies are damaged. Half of the vertices and of the edges are noise."""
    rng, vertices, edges = random.Random(seed), [], []
    for number in range(copies):
        copy, first = motif if number % 3 else damaged(rng, motif), len(vertices)
        edges += [Edge(first + s, first + t, *rest) for s, t, *rest in copy.edges]
        vertices += copy.vertices
    vertices += rng.choices("abcdefgh", k=len(vertices))
    for _ in range(len(edges)):
        ends = rng.sample(range(len(vertices)), 2)
        edges.append(Edge(*ends, rng.choice("uvwxyz"), motif.edges[0].directed))
    return plain.make_graph([Pattern(tuple(vertices), tuple(edges))])


def recovered(substructure, motif, copies):
    """The share of the copies that an instance holds, but for one vertex at most."""
    size = len(motif.vertices)
    owners = [
        [v // size for v in each.vertices if v is not None] for each in substructure.instances
    ]
    held = {copy for each in owners for copy in each if each.count(copy) >= size - 1}
    return len(held & {*range(copies)}) / copies


def lattice(side):
    edges = [(v, v + 1) for v in range(side * side) if (v + 1) % side]
    edges += [(v, v + side) for v in range(side * side - side)]
    return Pattern(("a",) * side * side, tuple(Edge(*ends, "x", False) for ends in edges))


def star(*leaves):
    labels = [label for label, count in leaves for _ in range(count)]
    edges = (Edge(0, leaf, "x", True) for leaf in range(1, len(labels) + 1))
    return Pattern(("hub", *labels), tuple(edges))


def test_with_overlap_each_vertex_gets_its_cheapest_instance():
    for seed in range(120):
        rng = random.Random(seed)
        labels, threshold = rng.choice([1, 2, 3]), rng.choice([0.15, 0.25, 0.4, 0.6, 1])
        whole = plain.random_pattern(rng, rng.randint(3, 7), rng.randint(3, 10), labels=labels)
        pattern = plain.random_pattern(rng, rng.randint(1, 4), rng.randint(1, 5), True, labels)
        graph = plain.make_graph([whole])
        (found,) = find(pattern, graph, threshold=threshold, overlap=True).substructures
        held = [{*row} - {-1} for row in found.positions.tolist()]
        costs = [each["cost"] for each in found.details()]
        assert costs.count(0) == len(find(pattern, graph, overlap=True).instances)
        ours = list(zip(costs, held, strict=True))
        assert cheapest(ours) == cheapest(all_instances(pattern, whole, threshold))


def cheapest(instances):
    dearest_first = sorted(instances, key=lambda each: -each[0])
    return {vertex: cost for cost, vertices in dearest_first for vertex in vertices}


def test_instances_are_maximal_and_cheapest_first():
    actions = set()
    for seed in range(250):
        rng = random.Random(seed)
        labels, threshold = rng.choice([1, 2, 3]), rng.choice([0.15, 0.25, 0.4, 0.6, 1])
        whole = plain.random_pattern(rng, rng.randint(3, 7), rng.randint(3, 10), labels=labels)
        pattern = plain.random_pattern(rng, rng.randint(1, 4), rng.randint(1, 5), True, labels)
        graph = plain.make_graph([whole])
        (found,) = mdl(pattern, graph, threshold=threshold).substructures
        assert found.pattern == pattern
        assert found.maximal
        instances = checked_instances(graph, found, threshold)
        for cost, vertices in all_instances(pattern, whole, threshold):
            assert any(ours <= cost and vertices & taken for ours, taken, _ in instances)
        assert isclose(found.value, plain_edits.value(graph, pattern, instances, "mdl"))
        actions |= {edit["edit"] for each in found.details() for edit in each["edits"]}
    assert len(actions) == 5


@pytest.mark.parametrize("measure", ["mdl", "size", "setcover"])
def test_discovered_values_are_exact(measure):
    edits = 0
    for seed in range(12):
        graph = plain.random_graph(seed, negatives=measure == "setcover" or seed % 2)
        result = discover(graph, threshold=0.34, eval=measure, maxsize=5, limit=8)
        for found in result.substructures:
            instances = checked_instances(graph, found, 0.34)
            assert isclose(found.value, plain_edits.value(graph, found.pattern, instances, measure))
            edits += sum(cost for cost, _, _ in instances)
    assert edits


@pytest.mark.parametrize("name", MOTIFS)
def test_a_damaged_motif_is_recovered(name):
    graph = planted(MOTIFS[name], 60, seed=0)
    best = discover(graph, threshold=0.2).substructures[0]
    assert plain.isomorphic(best.pattern, MOTIFS[name])
    assert recovered(best, MOTIFS[name], 60) >= 0.95


def test_compression_by_inexact_instances_loses_nothing(tmp_path):
    path, removals = tmp_path / "result.json", 0
    for seed in range(15):
        graph = plain.random_graph(seed, negatives=seed % 4 == 0)
        options = {"threshold": [0.25, 0.4, 1][seed % 3], "recursion": seed % 2 == 1}
        write_json(discover(graph, iterations=3, eval="mdl", limit=8, **options).to_fields(), path)
        before, after = plain.as_pattern(graph), plain.as_pattern(expand(path))
        same = range(graph.vertex_count)
        assert after.vertices == before.vertices
        assert plain.mapped_edges(after.edges, same) == plain.mapped_edges(before.edges, same)
        removals += path.read_text().count("remove vertex")
    assert removals


def test_a_primer_may_have_a_label_that_the_graph_lacks():
    primer, graph = (
        shape("abbcdq", "01x", "02y", "03x", "34z", "35y"),
        planted(MOTIFS["tree"], 30, 0),
    )
    best = discover(graph, threshold=0.2, prime=primer, limit=2).substructures[0]
    assert best.pattern == primer


def test_the_threshold_is_read_as_a_decimal():
    assert inexact.edit_budget(100, 0.29)[0] == 29


@pytest.mark.parametrize(
    ("pattern", "cost"),
    [(star(("a", 6), ("b", 2)), 2), (star(("a", 6), ("b", 4)), None), (star(("c", 20)), 5)],
)
def test_a_hub_is_settled(pattern, cost):
    graph = plain.make_graph([star(("a", 5000), ("z", 5000), ("c", 15))])
    (found,) = find(pattern, graph, threshold=0.15).substructures
    assert found.maximal
    assert [each["cost"] for each in found.details()] == ([cost] if cost else [])


def test_a_search_that_gives_up_says_so(monkeypatch):
    monkeypatch.setattr(inexact, "_MOST_EFFORT", 1)
    graph = plain.make_graph([lattice(23)])
    (found,) = find(lattice(6), graph, threshold=0.3).substructures
    assert len(checked_instances(graph, found, 0.3)) >= 9
    assert not found.maximal
    assert found.to_fields()["maximal"] is False


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 1.5}, "from 0 to 1"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"threshold": "0.2"}, "from 0 to 1"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        discover(MOTIFS["ring"], **options)
