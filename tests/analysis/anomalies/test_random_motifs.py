"""In copies of a random motif, the anomalies are the copies that are not isomorphic to it."""

import random

import networkx
import pytest

import subdue_dist
from subdue_dist.model.embeddings import Variant


def random_motif(rng):
    motif = networkx.DiGraph()
    motif.add_nodes_from((v, {"label": f"v{v}"}) for v in range(rng.randint(5, 7)))
    pairs = {(rng.randrange(v), v) for v in range(1, len(motif))}
    while len(pairs) < len(motif) + 1:
        pairs.add(tuple(sorted(rng.sample(range(len(motif)), 2))))
    for pair in sorted(pairs):
        motif.add_edge(*rng.sample(pair, 2), label=rng.choice("abc"))
    return motif


def edit(graph, rng):
    vertex, edge = rng.choice([*graph]), rng.choice([*graph.edges])
    match rng.randrange(4):
        case 0:
            graph.nodes[vertex]["label"] = "odd"
        case 1:
            graph.edges[edge]["label"] = "odd"
        case 2:
            graph.remove_edge(*edge)
        case 3:
            graph.add_node(len(graph), label="odd")
            graph.add_edge(vertex, len(graph) - 1, label="a")


@pytest.mark.parametrize("seed", range(10))
def test_the_anomalies_are_the_copies_that_differ(seed):
    rng = random.Random(seed)
    motif = random_motif(rng)
    copies = [motif.copy() for _ in range(300)]
    for copy in rng.sample(copies, 3):
        edit(copy, rng)
    result = subdue_dist.anomalies(copies)
    differing = {
        at for at, copy in enumerate(copies) if not networkx.utils.graphs_equal(copy, motif)
    }
    assert {each.example for each in result.anomalies} == differing
    for each in result.anomalies:
        copy, ids = copies[each.example], each.vertices
        form = Variant.edited(result.patterns[each.pattern].pattern, each.edits)
        found = {(ids[e.source], ids[e.target], e.label) for e in form.edges if e}
        assert found <= set(copy.edges(data="label"))


def test_patterns_whose_vertices_have_the_same_edges_are_told_apart():
    def path(labels):
        graph = networkx.path_graph(len(labels), networkx.DiGraph)
        networkx.set_node_attributes(graph, dict(enumerate(labels)), "label")
        return graph

    result = subdue_dist.anomalies([path("xaabaacaay"), path("xaacaabaay")] * 40)
    assert [each.count for each in result.patterns if len(each.pattern.edges) == 9] == [40, 40]
