"""A diagram shows only what is in the input, marks just the occurrence, and stays small."""

import random
from collections import Counter

import numpy as np
import pytest

from subdue_dist.common.pictures import formats
from subdue_dist.common.pictures.limits import MOST_LINKS, MOST_NODES
from subdue_dist.common.pictures.outline import outline
from subdue_dist.formats import GraphArrays, load_graph
from subdue_dist.model.embeddings import upright
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.report.cards import InstanceSample
from subdue_dist.report.diagrams import Definition
from subdue_dist.report.surroundings import Surroundings
from treemine.model.forest import Forest
from treemine.report.diagrams import place, tree_diagram


def graph_of(labels, edges):
    sources, targets, names, directed = map(np.array, zip(*edges, strict=True))
    return load_graph(GraphArrays(labels, sources, targets, names, directed))


def read_captions(diagram):
    """Each node's id, and how many it says are hidden."""
    return [(int(node.caption.strip("#") or -1), node.hidden) for node in diagram.nodes]


@pytest.mark.parametrize("seed", range(40))
def test_a_graph_diagram_is_a_part_of_the_graph_with_the_instance_marked(seed):
    rng = random.Random(seed)
    labels = rng.choices("ab", k=rng.choice([4, 20, 90]))
    ends = [rng.choices(range(len(labels)), k=2) for _ in range(2 * len(labels))]
    edges = [Edge(*pair, rng.choice("xy"), rng.random() < 0.5) for pair in ends]
    own = edges[:3]
    members = list(dict.fromkeys(end for edge in own for end in edge[:2]))
    inner = (Edge(members.index(a), members.index(b), *rest) for a, b, *rest in own)
    pattern = Pattern(tuple(labels[member] for member in members), tuple(inner))

    instance = {"example": 0, "vertices": members}
    found = Surroundings(graph_of(labels, edges)).place(Definition(pattern), instance)
    diagram = found.diagram

    ids, hidden = zip(*read_captions(diagram), strict=True)
    assert [node.label for node in diagram.nodes] == [labels[id_] for id_ in ids]
    assert [
        id_ for id_, node in zip(ids, diagram.nodes, strict=True) if node.role == "hit"
    ] == members
    drawn = [upright(Edge(ids[link[0]], ids[link[1]], *link[2:4])) for link in diagram.links]
    marked = [edge for edge, link in zip(drawn, diagram.links, strict=True) if link.role == "hit"]
    assert Counter(marked) == Counter(map(upright, own))
    left = Counter(map(upright, edges))
    assert Counter(drawn) <= left
    degrees = Counter(end for edge in (left - Counter(drawn)).elements() for end in edge[:2])
    assert list(hidden) == [degrees[id_] for id_ in ids]

    wider = found.wider() if found.wider else diagram
    assert [node[:3] for node in wider.nodes[: len(ids)]] == [node[:3] for node in diagram.nodes]
    assert_outlines(wider)


def assert_outlines(diagram):
    """An outline has each node once, and each link once, with its direction."""
    rows, names = outline(diagram), [node.caption or node.label for node in diagram.nodes]
    assert sorted(row.caption or row.label for row in rows if row.colour) == sorted(names)
    told = []
    for row in rows:
        if row.parent >= 0:
            ends = [each.caption or each.label for each in (rows[row.parent], row)]
            ends = ends if "→" in row.link else ends[::-1] if "←" in row.link else sorted(ends)
            told.append((*ends, row.link.strip("←→ ")))
    ends = ([names[link.source], names[link.target]] for link in diagram.links)
    assert Counter(told) == Counter(
        (*(pair if link.directed else sorted(pair)), link.label)
        for pair, link in zip(ends, diagram.links, strict=True)
    )


@pytest.mark.parametrize("shape", ["hub", "parallel", "clique"])
def test_a_crowded_graph_gives_a_stated_sample(shape):
    pairs = {
        "hub": [(0, leaf) for leaf in range(1, 20_000)],
        "parallel": [(0, 1)] * 20_000,
        "clique": [(a, b) for a in range(200) for b in range(a + 1, 200)],
    }[shape]
    graph = graph_of(["v"] * (pairs[-1][1] + 1), [(*pair, "knows", True) for pair in pairs])
    shape = Definition(Pattern(("v", "v"), (Edge(0, 1, "knows", True),)))
    around = Surroundings(graph)
    found = around.place(shape, {"example": 0, "vertices": list(pairs[-1])})
    assert [link.role for link in found.diagram.links].count("hit") == 1
    for diagram in (found.diagram, around.example_diagram(0)):
        assert len(diagram.nodes) <= MOST_NODES and len(diagram.links) <= MOST_LINKS
        assert f"{len(diagram.links)} of {len(pairs):,} edges" in formats.svg(diagram)


def test_a_sample_is_spread_over_all_the_instances():
    sample = InstanceSample({"example": number} for number in range(10_000))
    assert sample.count == 10_000
    assert [each["example"] for each in sample.kept] == list(range(0, 10_000, 256))


def random_tree(rng, size):
    depths = [0]
    while len(depths) < size:
        depths.append(rng.randint(max(1, depths[-1] - 1), depths[-1] + 1))
    return Forest.from_depths([f"{node:04}" for node in range(size)], range(size), depths)


@pytest.mark.parametrize("seed", range(40))
def test_a_tree_diagram_keeps_ancestry_and_accounts_for_every_node(seed):
    rng = random.Random(seed)
    tree = random_tree(rng, rng.choice([5, 40, 400]))
    root = rng.choice(tree.parent[1:].tolist())
    images = [root, *rng.choices(range(root + 1, tree.end[root]), k=2)]
    found = place(tree, [-1, 0, 0], images)
    marked = found.diagram
    assert_outlines(found.wider())
    assert {int(node.label) for node in marked.nodes if node.role == "hit"} == set(images)
    for diagram in (marked, found.wider(), tree_diagram(tree, 0)):
        numbers = [int(node.label) for node in diagram.nodes]
        for link in diagram.links:
            upper, lower = numbers[link.source], numbers[link.target]
            assert upper < lower < tree.end[upper]
            assert link.dashed == (tree.parent[lower] != upper)
        hidden = sum(count for _, count in read_captions(diagram))
        assert len(numbers) + hidden == tree.end[numbers[0]] - numbers[0]


@pytest.mark.parametrize("parents", [[-1] + [0] * 49_999, range(-1, 49_999)], ids=["wide", "deep"])
def test_a_huge_tree_gives_a_stated_sample(parents):
    tree = Forest.from_parents(["a"] * 50_000, list(parents))
    for diagram in (tree_diagram(tree, 0), place(tree, [-1, 0], [0, 49_999]).diagram):
        assert len(diagram.nodes) <= MOST_NODES
        assert f"Shows {len(diagram.nodes)} of 50,000 nodes" in formats.svg(diagram)
