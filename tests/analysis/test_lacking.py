import networkx as nx

import treemine
from subdue_dist import find


def test_examples_that_lack_a_pattern():
    graphs = [nx.wheel_graph(5), nx.path_graph(4), nx.cycle_graph(3), nx.path_graph(2)]
    patterns = [nx.cycle_graph(3), nx.path_graph(3), nx.complete_graph(6)]
    for overlap in (False, True):
        found = find(patterns, graphs, invert=True, overlap=overlap)
        assert found.lacking == ((1, 3), (3,), (0, 1, 2, 3))
    assert [row["example"] for row in found.rows()] == [1, 3, 3, 0, 1, 2, 3]
    assert find(patterns[0], graphs, invert=True, threshold=0.2).lacking == ((3,),)


def test_trees_that_lack_a_pattern():
    trees = [("A", ("B",)), ("A", ("C", ("B",))), ("B",)]
    assert treemine.find("A(B)", trees, invert=True) == [1, 2]
    assert treemine.find("A(B)", trees, invert=True, match="embedded") == [2]
