"""Both kernels, example by example, against a plain enumeration of mappings."""

import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from subdue_dist.isomorphism import examples as searching
from subdue_dist.isomorphism.counts import count_matrix
from subdue_dist.isomorphism.examples import ExampleIndex, ExampleSearch
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern
from tests import definitions as plain
from tests.model.test_canonical import ROOK, SHRIKHANDE, pattern_of, shuffled, under_a_hub


def index_of(examples):
    return ExampleIndex(Part.whole(plain.make_graph(examples)))


def subgraph(pattern, image):
    return frozenset(image), frozenset(plain.mapped_edges(pattern.edges, image).items())


def finished(*arguments):
    search = ExampleSearch(*arguments)
    for _ in search.slices():
        pass
    return search


def holding(pattern, rng, labels):
    """A random example with two copies planted, of which the second may spoil the first."""
    noise = plain.random_pattern(rng, 7, rng.randint(0, 10), labels=labels)
    vertices, edges = list(noise.vertices), list(noise.edges)
    for _ in range(2):
        image = rng.sample(range(7), len(pattern.vertices))
        for vertex, label in zip(image, pattern.vertices, strict=True):
            vertices[vertex] = label
        edges += [Edge(image[s], image[t], *rest) for s, t, *rest in pattern.edges]
    return Pattern(tuple(vertices), tuple(edges))


@pytest.mark.parametrize(("allowance", "room"), [(0, 100), (2, 100), (2, 0), (500, 100)])
def test_each_instance_is_listed_once_and_counted(monkeypatch, allowance, room):
    """Without an allowance propagation does all the work, and without room none of it."""
    monkeypatch.setattr(searching, "MOST_DOMAIN_BYTES", room)
    monkeypatch.setattr(searching, "_ALLOWANCE", allowance)
    monkeypatch.setattr(searching, "_ALLOWANCE_PER_ENTRY", 0)
    monkeypatch.setattr(searching, "_SLICE", 20)
    monkeypatch.setattr(searching, "_FIRST_ROWS", 1)
    for seed in range(120):
        rng = random.Random(seed)
        labels, size = rng.choice([1, 1, 2]), rng.randint(1, 5)
        pattern = plain.random_pattern(rng, size, size - 1 + rng.randrange(3), True, labels)
        examples = [holding(pattern, rng, labels), Pattern((), ()), holding(pattern, rng, labels)]
        examples.append(plain.random_pattern(rng, 7, 12, labels=labels))
        index, order = index_of(examples), rng.sample(range(4), 4)
        expected = [
            {subgraph(pattern, image) for image in plain.embeddings(pattern, examples[each])}
            for each in order
        ]
        search = finished(index, pattern, np.array(order), 10**6)
        assert search.complete.all()
        parts = np.split(search.instances(), search.counts.cumsum()[:-1])
        for example, rows, wanted in zip(order, parts, expected, strict=True):
            images = (rows - index.start[example]).tolist()
            assert Counter(subgraph(pattern, image) for image in images) == Counter(wanted)
        counts, complete = count_matrix(index, [pattern], 3, lambda: False, np.array(order))
        assert complete.all() and counts.tolist() == [[min(len(each), 3) for each in expected]]


def test_a_strongly_regular_pattern_counts_once_in_itself():
    rng = random.Random(0)
    patterns = [*map(pattern_of, [ROOK, SHRIKHANDE, under_a_hub(ROOK, SHRIKHANDE)])]
    for _ in range(3):
        index = index_of([shuffled(pattern, rng) for pattern in patterns])
        patterns = [shuffled(pattern, rng) for pattern in patterns]
        counts, complete = count_matrix(index, patterns, 100, lambda: False)
        # The hub can stand in for any of the 16 vertices.
        assert complete.all() and counts.tolist() == [[1, 0, 17], [0, 1, 17], [0, 0, 1]]


def spider(*legs):
    graph = nx.Graph()
    for leg, length in enumerate(legs):
        nx.add_path(graph, ["hub", *((leg, depth) for depth in range(length))])
    return pattern_of(graph)


def test_a_hub_with_one_long_leg_too_few_is_decided():
    """Backjumping alone would try every subset of the long legs."""
    index = index_of([spider(*[3] * 39, *[2] * 40), spider(*[3] * 40)])
    counts, complete = count_matrix(index, [spider(*[3] * 40)], 5, lambda: False)
    assert complete.all() and counts.tolist() == [[0, 1]]


def test_a_hard_example_spoils_no_other_and_a_stop_is_heard():
    hard, easy = nx.complete_multipartite_graph(*[6] * 11), nx.complete_graph(12)
    index, clique = index_of([*map(pattern_of, [hard, easy])]), pattern_of(easy)
    search = finished(index, clique, np.arange(2), 1, 100_000)
    assert search.complete.tolist() == [False, True] and search.counts.tolist() == [0, 1]

    answers = iter([False] * 3)
    _, complete = count_matrix(index, [clique, clique], 1, lambda: next(answers, True))
    assert not complete[0, 0] and not complete[1].any()
    _, complete = count_matrix(index, [clique, spider(1)], 1, lambda: False, None, 10**6)
    assert not complete[0, 0] and complete[1].all()
