import networkx as nx
import numpy as np
import pytest

from subdue_dist.distribution.partition import assign, split
from subdue_dist.formats import load_graph
from subdue_dist.model.part import Part


def pieces(source, parts):
    whole = Part.whole(load_graph(source))
    return list(split(whole, assign(whole, parts, parts, seed=0), parts))


@pytest.mark.parametrize(
    ("source", "most_ghosts"),
    [
        ([nx.cycle_graph(5 + size % 7) for size in range(60)], 0),
        (nx.path_graph(2000), 6),
        (nx.ring_of_cliques(4, 30), 8),
        (nx.balanced_tree(4, 4), 20),
    ],
)
def test_parts_are_balanced_and_cut_little(source, most_ghosts):
    found = pieces(source, 4)
    sizes = [piece.owned for piece in found]
    assert max(sizes) <= 1.25 * np.mean(sizes)
    assert sum(piece.size - piece.owned for piece in found) <= most_ghosts


def test_more_parts_than_vertices():
    assert sum(piece.owned for piece in pieces(nx.path_graph(3), 8)) == 3
