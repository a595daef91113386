import networkx as nx
import numpy as np
import pytest

from subdue_dist import GraphArrays
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.partition import partition
from subdue_dist.distribution.slices import Slice
from subdue_dist.formats import load_graph


def owners_and_cut(source, parts):
    """The part of each vertex, and whether each edge is cut."""
    graph = load_graph(source)
    vertices = partition(Ranks(), Slice.scattered(Ranks(), graph), parts, parts, 0).piece.vertices
    owner = vertices.owner[np.argsort(vertices.position)]
    sizes = np.bincount(np.r_[owner, owner[graph.source], owner[graph.target]], minlength=parts)
    assert sizes.max() <= 1.25 * sizes.mean()
    return owner, owner[graph.source] != owner[graph.target]


def shuffled(network):
    ends = np.random.default_rng(0).permutation(len(network))[np.array(network.edges)]
    return GraphArrays(["v"] * len(network), *ends.T)


@pytest.mark.parametrize(
    ("source", "most_cut"),
    [
        ([nx.cycle_graph(5 + size % 7) for size in range(60)], 0),
        (nx.path_graph(2000), 0.002),
        (nx.ring_of_cliques(4, 30), 0.02),
        (shuffled(nx.convert_node_labels_to_integers(nx.grid_2d_graph(150, 150))), 0.06),
        (shuffled(nx.convert_node_labels_to_integers(nx.grid_2d_graph(12, 12))), 0.16),
        (shuffled(nx.balanced_tree(3, 8)), 0.02),
    ],
)
def test_parts_are_balanced_and_cut_little(source, most_cut):
    assert owners_and_cut(source, 4)[1].mean() <= most_cut


def test_common_edges_are_not_cut_where_hubs_allow_no_small_cut():
    random, count = np.random.default_rng(1), 30_000
    triangles = random.permutation(count).reshape(-1, 3)
    hubs = (count ** random.random(count)).astype(int) - 1
    sources = np.r_[triangles.ravel(), random.integers(count, size=count)]
    targets = np.r_[np.roll(triangles, 1, axis=1).ravel(), hubs]
    labels = ["side"] * count + [*map(str, random.integers(200, size=count))]
    _, is_cut = owners_and_cut(GraphArrays(["v"] * count, sources, targets, labels), 8)
    assert is_cut[:count].mean() < 0.01 < 0.5 < is_cut[count:].mean()


def test_more_parts_than_vertices():
    own = Slice.scattered(Ranks(), load_graph(nx.path_graph(3)))
    assert partition(Ranks(), own, 8, 8, 0).piece.owned == 3
