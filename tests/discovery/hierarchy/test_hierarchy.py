import random

import networkx as nx
import pytest

from subdue_dist import Edge, InputError, Pattern, UsageError, cluster, discover, expand, grammar
from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.hierarchy import levels as hierarchy
from subdue_dist.formats import load_graph
from tests import definitions as plain
from tests.discovery.hierarchy.hierarchies import as_json, check_result, check_same, disguised
from tests.discovery.test_discover import MOTIF, planted

SMALL = {"maxsize": 4, "limit": 4}
BOND = Pattern(("a", "a"), (Edge(0, 1, "x", False),))


def graph_for(seed):
    graph = plain.random_graph(seed, negatives=seed % 3 == 0)
    return disguised(graph) if seed % 2 else graph


@pytest.mark.parametrize(
    ("find", "options", "details"),
    [
        (discover, {}, set()),
        (discover, {"overlap": True, "minsize": 4}, {"overlap_label"}),
        (discover, {"recursion": True}, {"links"}),
        (discover, {"overlap": True, "ps": BOND}, {"overlap_label", "predefined"}),
        (discover, {"threshold": 0.3, "minsize": 3}, {"edits"}),
        (discover, {"threshold": 0.3, "minsize": 3, "overlap": True}, {"edits", "overlap_label"}),
        (grammar, {"threshold": 0.3, "minsize": 3}, {"edits", "links"}),
        (grammar, {}, {"links", "variables"}),
        (grammar, {"overlap": True}, {"overlap_label", "links", "variables"}),
    ],
)
def test_values_are_as_defined_and_nothing_is_lost(find, options, details):
    seen = set()
    for seed in range(20):
        graph, measure = graph_for(seed), "size" if seed % 5 == 4 else "mdl"
        seen |= check_result(graph, find(graph, iterations=3, eval=measure, **SMALL, **options))
    assert seen == details


@pytest.mark.parametrize("options", [{}, {"overlap": True, "recursion": True, "ps": BOND}])
def test_set_cover_removes_the_covered_positives(options):
    rng, rounds = random.Random(0), 0
    for _ in range(8):
        examples = [plain.random_pattern(rng, 4, 3, labels=3) for _ in range(12)]
        graph = plain.make_graph(examples, [index % 2 == 0 for index in range(12)])
        result = discover(graph, iterations=0, **SMALL, **options)
        check_result(graph, result)
        assert (result.ended == hierarchy.ALL_COVERED) == (not result.compressed.positive.any())
        rounds = max(rounds, len(result.iterations))
    assert rounds >= 3


def test_overlap_counts_every_instance_once():
    for seed in range(15):
        graph = plain.random_graph(seed)
        for found in discover(graph, overlap=True, nsubs=8, **SMALL).substructures:
            every = plain.embeddings(found.pattern, plain.as_pattern(graph))
            ours, theirs = (
                [frozenset(plain.mapped_edges(found.pattern.edges, row).items()) for row in rows]
                for rows in (found.positions.tolist(), every)
            )
            assert len(ours) == len(set(ours)) and set(ours) == set(theirs)


def test_the_squares_of_a_ladder_overlap():
    best = discover(nx.ladder_graph(5), overlap=True).substructures[0]
    assert (len(best.instances), best.value) == (4, pytest.approx(1.35206, abs=1e-5))


def test_overlap_gives_up_on_a_hub():
    hub = Pattern(("h", *"l" * 20_000), tuple(Edge(0, v, "to", True) for v in range(1, 20_001)))
    best = discover(plain.make_graph([hub, *[MOTIF] * 2000]), overlap=True).substructures[0]
    assert plain.isomorphic(best.pattern, MOTIF)


def test_overlap_finds_a_motif_whose_fragments_are_crowded():
    ends = [(0, 1), (1, 2), (2, 0)]
    triangle = Pattern(tuple("abc"), tuple(Edge(*pair, "x", True) for pair in ends))
    edges = tuple(Edge(s, t, "x", True) for s in range(3) for t in range(3, 40))
    blocks = [Pattern((*tail * 3, *head * 37), edges) for tail, head in ("ab", "bc", "ca")]
    decoys = [Pattern((f"p{n}", f"q{n}"), (Edge(0, 1, "x", True),)) for n in range(4)]
    graph = plain.make_graph([*blocks, *[triangle] * 60, *decoys * 40])
    assert plain.isomorphic(discover(graph, overlap=True).substructures[0].pattern, triangle)


def test_a_chain_is_every_copy_that_links_reach():
    for seed in range(15):
        graph = plain.random_graph(seed)
        for found in discover(graph, recursion=True, nsubs=8, **SMALL).substructures:
            plain.check_instances(graph, found.pattern, found.positions.tolist())
            joined = nx.Graph()
            for copy in found.positions.tolist():
                nx.add_path(joined, copy)
            joined.add_edges_from(
                edge[:2]
                for edge in plain.as_pattern(graph).edges
                if edge.label == found.link and edge.source in joined and edge.target in joined
            )
            chains = {frozenset(instance.vertices) for instance in found.instances}
            assert chains == set(map(frozenset, nx.connected_components(joined)))


@pytest.mark.parametrize("positive", [[True], [True, False]])
def test_iterations_end_when_nothing_pays(positive):
    copies = plain.as_pattern(plain.make_graph([MOTIF] * 20))
    unique = Pattern(tuple("ABCDEF"), tuple(Edge(v, v + 1, "x", True) for v in range(5)))
    both = plain.as_pattern(plain.make_graph([copies, unique]))
    negative = Pattern(("n",) * 100, tuple(Edge(v, v + 1, "x", True) for v in range(99)))
    graph = plain.make_graph([both, negative][: len(positive)], positive)
    result = discover(graph, iterations=0, eval="mdl")
    assert (len(result.iterations), result.ended) == (1, hierarchy.NO_GAIN)
    assert len(discover(graph, iterations=3, eval="mdl").iterations) == 3


def test_a_primer_starts_the_search_ahead():
    others = [Pattern(("p", "q"), (Edge(0, 1, "bond", True),))]
    found = discover(planted(), limit=1, prime=[*others, MOTIF]).substructures
    assert plain.isomorphic(found[0].pattern, MOTIF)


def test_a_predefined_substructure_may_use_an_earlier_one():
    ring = Pattern(("vertex",) * 3, tuple(Edge(v, (v + 1) % 3, "edge", False) for v in range(3)))
    absent = Pattern(("no", "such"), (Edge(0, 1, "edge", False),))
    pair = Pattern(("PS_SUB_1",) * 2, (Edge(0, 1, "edge", False),))
    result = discover([nx.barbell_graph(3, 0)] * 3, ps=[ring, absent, pair])
    levels = [(level.label, len(level.new_ids)) for level in result.derivation.levels]
    assert levels == [("PS_SUB_1", 6), ("PS_SUB_3", 3)]


def test_concepts_lie_below_those_that_they_use():
    rings = nx.disjoint_union_all([nx.cycle_graph(4)] * 3)
    nx.set_node_attributes(rings, {v: "abcd"[v % 4] for v in rings}, "label")
    lone, pairs = rings.subgraph(range(4)).copy(), rings.subgraph(range(8)).copy()
    pairs.add_edges_from([(0, 4), (1, 5)], label="bridge")
    ring, pair = cluster([lone] * 40 + [pairs] * 10).concepts
    assert (ring.parents, len(ring.members), pair.parents) == ((), 60, (ring.name,))
    assert pair.members == [(example, tuple(range(8))) for example in range(40, 50)]


def test_a_grammar_has_a_recursive_production_with_a_variable():
    corners = "cdecfdcg"
    edges = [
        Edge(3 * n + v, 3 * n + (v + 1) % 3, "side", False) for n in range(8) for v in range(3)
    ]
    edges += [Edge(3 * n, 3 * n + 3, "next", True) for n in range(7) if n != 4]
    graph = plain.make_graph([Pattern(tuple("".join(f"ab{c}" for c in corners)), tuple(edges))])
    production = grammar(graph).productions[0]
    assert sorted(production.pattern.vertices) == ["VAR_1", "a", "b"]
    assert (len(production.pattern.edges), production.link) == (3, "next")
    assert production.variables == {"VAR_1": tuple("cdefg")}
    assert [len(each.vertices) for each in production.substructure.instances] == [15, 9]
    for each in grammar(graph, recursion=False, variables=False).productions:
        assert each.link is None and not each.variables


def test_the_callers_own_nodes_come_back():
    lattice = nx.grid_2d_graph(6, 6)
    result = discover(lattice, iterations=2)
    for form in (result, as_json(result)):
        check_same(expand(form), load_graph(lattice))


def test_a_stopped_run_still_expands():
    result = grammar(planted(), time_limit=0)
    assert result.stopped == "time limit"
    check_same(expand(result), planted())


def test_a_run_resumes_from_its_checkpoint(tmp_path, monkeypatch):
    graph, options = planted(), {"iterations": 3, "checkpoint": tmp_path, **SMALL}
    expected = as_json(grammar(graph, iterations=3, **SMALL))
    descend = hierarchy._Hierarchy._descend

    def descend_and_stop(self, *arguments):
        monkeypatch.setattr(Job, "agreed_stop", lambda job: setattr(job, "stopped", "x") or "x")
        return descend(self, *arguments)

    monkeypatch.setattr(hierarchy._Hierarchy, "_descend", descend_and_stop)
    assert len(grammar(graph, **options).productions) == 1
    monkeypatch.undo()
    assert as_json(grammar(graph, **options)) == expected
    with pytest.raises(InputError, match="prime"):
        grammar(graph, prime=MOTIF, **options)


@pytest.mark.parametrize(
    ("find", "options", "cause"),
    [
        (discover, {"iterations": -1}, "iterations"),
        (discover, {"ps": Pattern(("a", "b"), ())}, "not connected"),
        (discover, {"prime": Pattern(("a",), ())}, "at least one edge"),
        (cluster, {"eval": "setcover"}, "mdl or size"),
    ],
)
def test_bad_options_are_refused(find, options, cause):
    with pytest.raises(UsageError, match=cause):
        find(planted(2), **options)


def test_only_a_whole_hierarchy_expands():
    with pytest.raises(InputError, match="no derivation"):
        expand(discover(planted(2)))
    document = as_json(discover(planted(2), compress=True))
    del document["derivation"]["levels"][0]
    with pytest.raises(InputError, match="not a complete result"):
        expand(document)
