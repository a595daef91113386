import json
import random
from itertools import combinations

import networkx
import networkx as nx
import numpy as np
import pytest

from subdue_dist import Edge, Pattern, UsageError, discover, find
from subdue_dist.discovery.distributed import evaluation
from subdue_dist.discovery.search import stopping
from subdue_dist.isomorphism import match
from tests import definitions as plain

MOTIF = Pattern(
    tuple("pqrqs"),
    tuple(Edge(*ends, "bond", True) for ends in [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)]),
)


def planted(copies=40, seed=0):
    rng, size = random.Random(seed), len(MOTIF.vertices)
    vertices = (*MOTIF.vertices * copies, *rng.choices("pqrstuv", k=size * copies))
    edges = [
        Edge(s + size * c, t + size * c, *rest)
        for c in range(copies)
        for s, t, *rest in MOTIF.edges
    ]
    edges += [
        Edge(*rng.sample(range(len(vertices)), 2), rng.choice(["bond", "near", "far"]), True)
        for _ in range(size * copies)
    ]
    return plain.make_graph([Pattern(vertices, tuple(edges))])


@pytest.mark.parametrize(
    ("measure", "negatives"),
    [("mdl", False), ("size", False), ("mdl", True), ("size", True), ("setcover", True)],
)
def test_every_result_keeps_its_promises(measure, negatives):
    for seed in range(25):
        graph = plain.random_graph(seed, negatives)
        found = discover(graph, eval=measure, nsubs=5, maxsize=6, limit=12).substructures
        assert found
        for substructure in found:
            plain.check_substructure(graph, substructure, measure)
        assert [each.value for each in found] == sorted(
            (each.value for each in found), reverse=True
        )
        assert not any(plain.isomorphic(a.pattern, b.pattern) for a, b in combinations(found, 2))


def test_finds_every_copy_of_a_planted_motif():
    result = discover(planted())
    assert plain.isomorphic(result.substructures[0].pattern, MOTIF)
    assert len(result.substructures[0].instances) == 40
    assert result.iterations[0].ended in (stopping.STALE, stopping.EXHAUSTED, stopping.TOO_RARE)


def test_a_shuffled_lattice_is_tiled():
    lattice = nx.grid_2d_graph(32, 32)
    shuffled = nx.Graph()
    shuffled.add_nodes_from(random.Random(0).sample(list(lattice), len(lattice)))
    shuffled.add_edges_from(lattice.edges)
    best = discover(shuffled).substructures[0]
    assert len(best.pattern.vertices) >= 16 and best.ids.size == 32 * 32


def test_a_star_of_like_leaves_does_not_explode():
    result = discover([nx.star_graph(3000), nx.star_graph(3000)], maxsize=12)
    assert len(result.substructures[0].instances) == 2


def test_set_cover_finds_what_only_the_positives_hold():
    lacking = [
        Pattern(MOTIF.vertices, MOTIF.edges[:cut] + MOTIF.edges[cut + 1 :]) for cut in range(5)
    ]
    result = discover(plain.make_graph([MOTIF] * 3 + lacking, [True] * 3 + [False] * 5))
    assert result.settings.eval == "setcover"
    assert result.substructures[0].value == 1
    assert plain.isomorphic(result.substructures[0].pattern, MOTIF)


def test_set_cover_may_report_a_lone_vertex():
    graph = plain.make_graph([Pattern(("a", "b"), ()), Pattern(("a",), ())], [True, False])
    assert discover(graph).substructures[0].pattern == Pattern(("b",), ())


@pytest.mark.parametrize("bounds", [{"maxsize": 3}, {"minsize": 7}, {"minsize": 4, "maxsize": 4}])
def test_size_bounds(bounds):
    sizes = [len(each.pattern.vertices) for each in discover(planted(), **bounds).substructures]
    assert len(sizes) == 3
    assert bounds.get("minsize", 1) <= min(sizes) <= max(sizes) <= bounds.get("maxsize", 99)


def test_limit_bounds_the_growth():
    result = discover(planted(), limit=1)
    assert result.iterations[0].ended == stopping.AT_LIMIT
    assert len(result.substructures[0].pattern.edges) == 2


def test_prune_keeps_no_child_worth_less_than_its_parent():
    def largest(**options):
        return max(
            each.pattern.size for each in discover(planted(), nsubs=200, **options).substructures
        )

    assert largest(prune=True) < largest()


def test_a_value_based_beam_keeps_ties():
    pairs = [
        Pattern((f"a{n}", f"b{n}", f"c{n}"), (Edge(0, 1, "x", True), Edge(1, 2, "x", True)))
        for n in range(3)
    ]
    graph = plain.make_graph(pairs * 5)

    def whole_paths(**options):
        return sum(
            each.pattern.size == 5 for each in discover(graph, beam=1, **options).substructures
        )

    assert (whole_paths(), whole_paths(valuebased=True)) == (1, 3)


def test_a_graph_without_edges_has_no_substructures():
    assert discover(nx.empty_graph(3)).substructures == ()


def test_instances_are_the_callers_own_nodes():
    graph = nx.DiGraph([((n, "from"), (n, "to")) for n in range(4)])
    best = discover(graph).substructures[0]
    (edge,) = best.pattern.edges
    ends = {(each.vertices[edge.source], each.vertices[edge.target]) for each in best.instances}
    assert ends == set(graph.edges)
    assert best.to_networkx().is_directed()
    assert len(best.rows()) == 4


@pytest.mark.parametrize(
    "options",
    [
        *({"beam": bad} for bad in (0, None, True, 2.0)),
        *({name: None} for name in ("seed", "iterations", "nsubs")),
        {"prune": "no"},
        {"prime": Pattern(("a",), (Edge(0, 3, "x", True),))},
        {"minsize": 5, "maxsize": 4},
        {"eval": "best"},
        {"bean": 4},
        {"parts": 2},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError):
        discover(planted(2), **options)


def test_numpy_scalars_are_options_like_any_other(tmp_path):
    options = {"beam": np.int8(100), "prune": np.True_, "threshold": np.float32(0)}
    result = discover(planted(5), checkpoint=tmp_path, **options)
    assert json.dumps(result.to_fields()["settings"]).startswith('{"beam": 100,')


@pytest.mark.parametrize("options", [{}, {"recursion": True}])
def test_a_finalist_that_cannot_be_evaluated_is_owned_up_to(monkeypatch, options):
    monkeypatch.setattr(evaluation, "_FINALIST_EFFORT", 0)
    (iteration,) = discover(planted(), **options).iterations
    assert not iteration.substructures
    assert "of its finalists had too many matches" in iteration.ended


@pytest.mark.parametrize("options", [{}, {"overlap": True}])
def test_instances_cut_short_by_a_stop_are_marked(monkeypatch, options):
    monkeypatch.setattr(evaluation, "_SECONDS_OF_GRACE", -1)
    monkeypatch.setattr(match, "_SLICE", 100)
    (found,) = find(MOTIF, planted(), time_limit=0, **options).substructures
    assert 0 < len(found.instances) < 40 and found.to_fields()["maximal"] is False


def test_a_predefined_substructure_is_matched_however_long_it_takes(monkeypatch):
    monkeypatch.setattr(evaluation, "_FINALIST_EFFORT", 0)
    assert len(discover(planted(), ps=MOTIF).derivation.levels[0].new_ids) == 40


def test_finalists_are_not_refined_after_a_stop(monkeypatch):
    chain = networkx.path_graph(60)
    assert discover(chain, recursion=True).substructures[0].link is not None
    monkeypatch.setattr(evaluation.DistributedScorer, "agreed_stop", lambda self: True)
    assert [each.link for each in discover(chain, recursion=True).substructures] == [None]
