"""Both programs against a plain enumeration with scipy's Fisher test."""

import gc
import random
from collections import defaultdict
from itertools import combinations

import pytest

import subdue_dist
import treemine
from subdue_dist import Edge, Pattern
from subdue_dist.common.contrast import space
from subdue_dist.common.io.collector import collector_paused
from subdue_dist.frequent.search import SubgraphSearch
from tests.contrast.definitions import check_result, related_classes
from tests.definitions import make_graph, random_pattern
from tests.trees import definitions as trees
from treemine.model.query import Query


def subgraphs(example, most):
    for size in range(1, (most or len(example.edges)) + 1):
        for edges in combinations(example.edges, size):
            ends = sorted({end for edge in edges for end in edge[:2]})
            renumbered = (Edge(ends.index(s), ends.index(t), *rest) for s, t, *rest in edges)
            pattern = Pattern(tuple(example.vertices[end] for end in ends), tuple(renumbered))
            if pattern.is_connected():
                yield pattern


def graph_case(seed):
    rng = random.Random(seed)
    shapes = [random_pattern(rng, rng.randint(2, 5), rng.randint(2, 5)) for _ in range(7)]
    kinds = rng.choices(range(len(shapes)), k=rng.randint(20, 60))
    return shapes, kinds, related_classes(rng, kinds)


def holders_of(patterns_by_kind, kinds):
    holders = defaultdict(set)
    for at, kind in enumerate(kinds):
        for pattern in patterns_by_kind[kind]:
            holders[pattern].add(at)
    return holders


def check_graphs(seed, most, **running):
    shapes, kinds, classes = graph_case(seed)
    graph, alpha = make_graph([shapes[kind] for kind in kinds]), [0.05, 0.3][seed % 2]
    options = {"classes": classes, "alpha": alpha, "max_edges": most} | running
    every, short = (subdue_dist.contrast(graph, all=flag, **options) for flag in (True, False))
    bound = most or every.search.max_edges
    holders = holders_of([set(subgraphs(shape, bound)) for shape in shapes], kinds)
    return check_result(every, short, holders, classes, alpha, lambda pattern: pattern)


def test_subgraphs():
    assert sum(check_graphs(seed, [None, 2, 3][seed % 3]) for seed in range(12)) > 50


def test_a_budget_that_ends_early_bounds_the_size_or_else_changes_nothing(monkeypatch):
    monkeypatch.setattr("subdue_dist.analysis.contrast.running._BUDGET", 0)
    monkeypatch.setattr("subdue_dist.analysis.contrast.running._BUDGET_PER_EDGE", 0)
    assert sum(check_graphs(seed, most) for seed in range(3) for most in (None, 4)) > 10
    shapes, kinds, classes = graph_case(0)
    graph = make_graph([shapes[kind] for kind in kinds])
    assert subdue_dist.contrast(graph, classes=classes).search.max_edges == 1


def test_a_trial_may_start_again_at_any_moment(monkeypatch):
    monkeypatch.setattr(space, "_RESTART_RATIO", 0)
    assert sum(check_graphs(seed, None) for seed in range(4)) > 10


@pytest.mark.parametrize(
    ("match", "ordered"),
    [("induced", True), ("induced", False), ("embedded", True), ("homomorphic", False)],
)
def test_subtrees(match, ordered):
    found = 0
    for seed in range(6):
        rng = random.Random(seed)
        shapes = [trees.random_trees(rng, trees=1, nodes=5)[0] for _ in range(7)]
        kinds = rng.choices(range(len(shapes)), k=rng.randint(20, 60))
        classes, most = related_classes(rng, kinds), [None, 1, 3][seed % 3]
        query = Query(match, ordered, "frequent", min_support=1, max_size=most or 99)
        holders = holders_of([trees.answer([shape], query) for shape in shapes], kinds)
        forest = trees.forest_of([shapes[kind] for kind in kinds])
        options = {"classes": classes, "match": match, "ordered": ordered, "max_size": most}
        every, short = (treemine.contrast(forest, all=flag, **options) for flag in (True, False))

        def key(pattern):
            tree = trees.nested(pattern.labels, pattern.parents)
            return tree if ordered else trees.unordered(tree)

        found += check_result(every, short, holders, classes, 0.05, key)
    assert found > 10


def test_shuffled_classes_seldom_give_anything():
    shapes, kinds, classes = graph_case(1)
    graph, rng = make_graph([shapes[kind] for kind in kinds]), random.Random(0)
    assert subdue_dist.contrast(graph, classes=classes).patterns
    shuffles = (rng.sample(classes, len(classes)) for _ in range(40))
    assert sum(bool(subdue_dist.contrast(graph, classes=y).patterns) for y in shuffles) <= 2


@pytest.mark.ranks
def test_ranks_change_nothing():
    shapes, kinds, classes = graph_case(1)
    graph = make_graph([shapes[kind] for kind in kinds])
    serial, spread = (
        subdue_dist.contrast(graph, classes=classes, all=True, ranks=n) for n in (1, 3)
    )
    assert serial.patterns and serial.rows() == spread.rows() and serial.search == spread.search
    forest = [[("A", ("B",), ("C",)), ("A", ("C", ("B",)))][kind % 2] for kind in kinds]
    serial, spread = (treemine.contrast(forest, classes=classes, ranks=n) for n in (1, 2))
    assert serial.patterns and serial == spread


def test_a_trial_frees_its_tables_without_the_garbage_collector():
    shapes, kinds, classes = graph_case(1)
    graph = make_graph([shapes[kind] for kind in kinds])
    gc.collect()
    with collector_paused():
        subdue_dist.contrast(graph, classes=classes)
        assert not any(type(each) is SubgraphSearch for each in gc.get_objects())
