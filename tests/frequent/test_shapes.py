"""Graphs with a factorial number of embeddings, and those that mislead closed mining."""

from collections import Counter
from math import perm

import networkx as nx
import pytest

from subdue_dist import frequent_subgraphs
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.search import SubgraphSearch
from subdue_dist.model.pattern import Edge, Pattern
from tests.frequent.brute_force import BruteForce, graph_of


def plain(labels, pairs):
    return Pattern(tuple(labels), tuple(Edge(*pair, "-", False) for pair in pairs))


def spider(*legs):
    """A hub with legs of these lengths. A leg's labels are those of its depths."""
    labels, pairs = ["0"], []
    for length in legs:
        for depth in range(1, length + 1):
            pairs.append((0 if depth == 1 else len(labels) - 1, len(labels)))
            labels.append(str(depth))
    return plain(labels, pairs)


def edge_counts(examples, support, **options):
    found = frequent_subgraphs(graph_of(examples), support, top=0, **options)
    return sorted(len(each.pattern.edges) for each in found)


def test_stars_of_one_label():
    stars = [nx.star_graph(150), nx.star_graph(10_000)]
    assert [len(each.pattern.edges) for each in frequent_subgraphs(stars, 2)] == [*range(1, 151)]
    [closed] = frequent_subgraphs(stars, 2, keep="closed", occurrences=True, max_occurrences=5)
    assert Counter(at.example for at in closed.occurrences.instances) == {0: 1, 1: 5}
    assert not closed.occurrences.complete


def test_hubs_whose_neighbours_are_not_leaves():
    examples = [spider(*[2] * 12, *[1] * 12), spider(*[2] * 20), spider(*[2] * 3000)]
    stars = [2 * long + short for long in range(13) for short in range(21 - long) if long + short]
    assert edge_counts(examples, 3) == sorted([1, *stars])
    assert edge_counts(examples, 3, keep="maximal") == [2 * 12 + 8]


def test_hubs_that_share_their_neighbours():
    def two_hubs(count):
        return plain("ab" + "c" * count, [(hub, 2 + at) for hub in (0, 1) for at in range(count)])

    assert edge_counts([two_hubs(10), two_hubs(14)], 2, keep="closed") == [20]


def test_a_clique_holds_every_connected_graph():
    found = frequent_subgraphs([nx.complete_graph(12), nx.complete_graph(30)], 2, maxsize=6)
    assert Counter(len(each.pattern.vertices) for each in found) == {
        2: 1,
        3: 2,
        4: 6,
        5: 21,
        6: 112,
    }


def test_occurrences_of_symmetric_subgraphs_are_listed_once():
    for each in frequent_subgraphs(nx.complete_graph(6), 1, occurrences=True, max_occurrences=720):
        shape = nx.Graph(edge[:2] for edge in each.pattern.edges)
        symmetries = sum(1 for _ in nx.isomorphism.GraphMatcher(shape, shape).isomorphisms_iter())
        mappings = perm(6, len(shape))
        assert len(each.occurrences.instances) * symmetries == mappings


@pytest.mark.parametrize("keep", ["closed", "maximal"])
@pytest.mark.parametrize("labels", ["abcd", "dcba", "badc", "cdab", "acbd", "dbca"])
def test_an_edge_beside_every_embedding_may_close_a_ring_in_one_example_only(labels, keep):
    ring = plain(labels, [(0, 1), (1, 2), (2, 3), (3, 0)])
    open_ring = plain(labels + labels[0], [(0, 1), (1, 2), (2, 3), (3, 4)])
    found = list(frequent_subgraphs(graph_of([ring, open_ring]), 2, keep=keep))
    BruteForce([ring, open_ring]).check(found, min_support=2, keep=keep)


def test_closed_mining_prunes_the_search():
    """This tree has over a billion subtrees."""
    tree = plain(map(str, range(61)), [((child - 1) // 3, child) for child in range(1, 61)])
    search = SubgraphSearch(Arcs(graph_of([tree, tree])), Query(min_support=2, keep="closed"))
    sizes = []
    for task in search.roots():
        search.start(task)
        while search.busy():
            sizes += search.advance().heads["edges"].tolist()
            assert search.work < 10**7
    assert sizes == [60]
