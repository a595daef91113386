"""What is chosen where the usual halving of a threshold takes too much work."""

import random

import pytest

import treemine
from tests.trees.definitions import forest_of, nested
from treemine.frequent import thresholds
from treemine.model.query import NO_SIZE_LIMIT


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(thresholds, "_BUDGET", 4_000_000)


def star(leaves):
    return "r", *((str(number),) for number in range(leaves))


def large_trees():
    """Like source files: few, with many nodes and skewed labels."""
    rng, size = random.Random(0), 400
    return [
        nested(
            rng.choices("abcdefgh", [8, 6, 5, 4, 3, 2, 1, 1], k=size),
            [-1, *(rng.randrange(node) for node in range(1, size))],
        )
        for _ in range(4)
    ]


def patterns(forest, **options):
    return {(each.labels, each.parents) for each in treemine.mine(forest, **options)}


@pytest.mark.parametrize(("others", "expected"), [(14, 4), (1, 3)])
def test_a_threshold_that_explodes_is_not_chosen(others, expected):
    summary = treemine.mine([star(60)] * 2 + [star(4)] * others, keep="frequent").summary
    assert (summary.query.min_support, summary.count) == (expected, 16 + 4)
    assert "budget" in summary.choice


@pytest.mark.parametrize("tiny_trees", [0, 1, 6])
def test_a_few_large_trees_are_mined_by_root_support(tiny_trees):
    forest = forest_of(large_trees() + [("a", ())] * tiny_trees)
    summary = treemine.mine(forest, match="embedded").summary
    query = summary.query
    assert (query.min_support, query.keep, query.max_size) == (0, "closed", NO_SIZE_LIMIT)
    assert "Nodes are counted" in summary.choice
    given = patterns(forest, match="embedded", min_root_support=query.min_root_support)
    assert summary.count == len(given) >= 10


def test_the_size_is_bounded_where_every_threshold_explodes():
    summary = treemine.mine([star(60)] * 2, keep="frequent").summary
    assert (summary.query.min_support, summary.query.max_size) == (2, 3)
    assert summary.by_size == {1: 61, 2: 60, 3: 60 * 59 // 2}
    assert "--max-size 3 was chosen" in summary.choice


def test_a_least_size_that_explodes_is_refused():
    with pytest.raises(treemine.UsageError, match="no threshold could be chosen"):
        next(treemine.mine([star(60)] * 2, keep="frequent", min_size=20))
