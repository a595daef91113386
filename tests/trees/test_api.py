import json
import pickle
import random
import sys
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import treemine
from tests.common.processes import mpiexec, succeed
from tests.trees.combinations import cases, rows
from tests.trees.definitions import answer, forest_of, random_trees, tabulated

TREES = [("A", ("B",), ("C",)), ("A", ("B",), ("D",)), ("X", ("A", ("B",), ("C",)))]


@pytest.fixture(scope="module")
def mined_alone():
    return [rows(forest_of(trees), query) for trees, query in cases()]


def test_every_combination_equals_the_definitions(mined_alone):
    for (trees, query), mined in zip(cases(), mined_alone, strict=True):
        assert tabulated(mined, query) == answer(trees, query), query
    assert sum(map(len, mined_alone)) > 300


@pytest.mark.ranks
def test_every_combination_is_the_same_on_three_ranks(mined_alone):
    result = succeed(*mpiexec(3), sys.executable, "-m", "tests.trees.combinations")
    assert list(map(sorted, json.loads(result.stdout))) == list(map(sorted, mined_alone))


@pytest.mark.parametrize("parents", [(-1, 2, 0), (-1, 0, -1), (0, 0, 0), (-1, 0), ()])
def test_a_pattern_made_by_hand_must_be_one_tree_in_preorder(parents):
    with pytest.raises(ValueError, match=r"preorder|one tree|one parent"):
        treemine.find(treemine.Pattern(("A", "B", "C"), parents, 0, 0), TREES)


def test_nothing_is_printed(capfd):
    assert treemine.mine(TREES).summary.count == 2
    assert capfd.readouterr() == ("", "")


def test_an_endless_search_is_lazy():
    star = ("r", *((str(number),) for number in range(60)))
    with treemine.mine([star, star], keep="frequent", min_support=2) as patterns:
        assert next(patterns).support == 2
    with pytest.raises(treemine.UsageError, match="closed"):
        _ = patterns.summary


@pytest.mark.parametrize("ranks", [1, pytest.param(2, marks=pytest.mark.ranks)])
def test_occurrences_are_the_callers_own_elements(ranks):
    root = ElementTree.fromstring("<r><a><b/></a><c><a><b/></a></c></r>")
    mining = treemine.mine(root, min_root_support=2, ranks=ranks)
    [pattern] = mining
    assert [each.nodes for each in pattern.occurrences] == [(a, a[0]) for a in root.iter("a")]
    assert mining.summary.top == (pattern,)
    assert mining.summary.complete


def test_networkx_in_and_out():
    tree = nx.DiGraph([("top", 1), ("top", 2), (1, (0, 0)), (2, (0, 1))])
    labels = {"top": "r", 1: "a", 2: "a", (0, 0): "b", (0, 1): "b"}
    nx.set_node_attributes(tree, labels, "label")
    [pattern] = treemine.mine(tree, min_root_support=2)
    assert [each.nodes for each in pattern.occurrences] == [(1, (0, 0)), (2, (0, 1))]
    graph = pattern.to_networkx()
    assert (dict(graph.nodes(data="label")), list(graph.edges)) == ({0: "a", 1: "b"}, [(0, 1)])
    assert treemine.find(pattern, tree) == pattern


def test_rows_for_pandas():
    patterns = treemine.mine(TREES, min_support="50%", mark=True, occurrences=True)
    table = pd.DataFrame(pattern.to_row() for pattern in patterns).set_index("pattern")
    assert table["support"].to_dict() == {"A,B,^,^": 3, "A,B,^,C,^,^": 2}
    assert table["maximal"].to_dict() == {"A,B,^,^": False, "A,B,^,C,^,^": True}
    assert [each.tree for each in table["occurrences"]["A,B,^,C,^,^"]] == [0, 2]


def test_a_pickled_pattern_keeps_the_occurrences_that_it_has():
    [pattern] = treemine.mine(TREES, min_support=3, occurrences=True)
    copy = pickle.loads(pickle.dumps(pattern))
    assert (copy, copy.occurrences) == (pattern, pattern.occurrences)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 0.1}, "write 10%"),
        ({"min_root_support": "0"}, "count from 1"),
        ({"min_support": "101%"}, "up to 100%"),
        ({"match": "homomorphic", "ordered": True}, "always unordered"),
        ({"min_size": 4, "max_size": 3}, "above max-size"),
        ({"keep": "all"}, "one of frequent"),
        ({"support": 3}, "unknown option"),
    ],
)
def test_bad_options_are_refused_at_the_call(options, message):
    with pytest.raises(treemine.UsageError, match=message):
        treemine.mine(TREES, **options)


def test_percentages_round_up_exactly():
    forest = forest_of([("a", (("a", ()),) * 2)] * 100)
    query = treemine.mine(forest, min_support="7%", min_root_support="10.1%").summary.query
    assert (query.min_support, query.min_root_support) == (7, 31)


def test_the_threshold_halves_until_there_are_enough_patterns():
    rng = random.Random(0)
    forest = forest_of([tree for _ in range(100) for tree in random_trees(rng, nodes=9)])
    summary, threshold = treemine.mine(forest).summary, -(-forest.n_trees // 2)
    while len(list(treemine.mine(forest, min_support=threshold))) < 100:
        threshold = -(-threshold // 2)
    assert 2 < summary.query.min_support == threshold < forest.n_trees // 4
    assert "100 patterns" in summary.choice


def test_a_single_tree_is_mined_by_root_support_down_to_two():
    query = treemine.mine(("r", *TREES * 4)).summary.query
    assert (query.min_support, query.min_root_support) == (0, 2)
