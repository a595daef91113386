"""The induced and embedded miner against plain definitions, in any slices, and on large inputs."""

import random
import threading
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from subdue_dist.common.errors import MiningError
from tests.trees.definitions import (
    RULES,
    answer,
    decoded,
    forest_of,
    nested,
    random_trees,
    unordered,
)
from treemine.miners.injective import allocation, slices, subpatterns, worker
from treemine.miners.injective.worker import InjectiveMiner
from treemine.model.forest import Forest
from treemine.model.query import Query

KEEPS = ["frequent", "closed", "maximal"]


@pytest.fixture(
    params=[(*rule, False) for rule in RULES[:4]] + [("induced", True, True)],
    ids=lambda case: "-".join(map(str, case)),
)
def rule(request, monkeypatch):
    """Each match and order; ordered induced also as it is searched in large trees."""
    match, ordered, as_large = request.param
    monkeypatch.setattr(subpatterns, "LEAST_THRESHOLD", 1)
    monkeypatch.setattr(subpatterns, "ENTRIES", 31)
    if as_large:
        monkeypatch.setattr(allocation, "LARGEST_TREE", 0)
    return Query(match, ordered)


def finish(search, tasks):
    records = []
    for task in tasks:
        search.start(task)
        while search.busy():
            records += search.advance().tolist()
            assert search.work < 10**9, "the search is exploding"
    return records


def mine(forest, query):
    search = InjectiveMiner(forest, query)
    return decoded(finish(search, search.tasks()), forest, query)


def with_thresholds(rng, query):
    """The query by trees, by roots, and by both."""
    pairs = [(rng.randint(1, 3), 0), (0, rng.randint(1, 4)), (rng.randint(1, 2), rng.randint(2, 4))]
    return [replace(query, min_support=trees, min_root_support=roots) for trees, roots in pairs]


def kept(marked, query):
    """What a query keeps of all the frequent patterns, given with their marks."""
    return {
        pattern: (*counts, closed, maximal) if query.mark else (*counts, None, None)
        for pattern, (*counts, closed, maximal) in marked.items()
        if {"frequent": True, "closed": closed, "maximal": maximal}[query.keep]
        and query.min_size <= forest_of([pattern]).n_nodes <= query.max_size
    }


def test_every_combination_equals_the_definitions(rule):
    for seed in range(50):
        rng = random.Random(seed)
        trees = random_trees(rng, rng.choice([1, 3, 5]), 8, rng.choice(["a", "ab", "abc", "abcde"]))
        for query in with_thresholds(rng, rule):
            marked = answer(trees, replace(query, keep="frequent", mark=True))
            for keep in KEEPS:
                sizes = {"min_size": rng.randint(1, 3), "max_size": rng.randint(3, 5)}
                case = replace(query, keep=keep, mark=rng.random() < 0.5, **rng.choice([sizes, {}]))
                assert mine(forest_of(trees), case) == kept(marked, case), (trees, case)


def without_one_node(pattern, match):
    """The patterns left when one node other than the root is taken out."""
    label, children = pattern
    for index, child in enumerate(children):
        rows = [(smaller,) for smaller in without_one_node(child, match)]
        if match == "embedded" or not child[1]:
            rows.append(child[1])
        for row in rows:
            yield label, (*children[:index], *row, *children[index + 1 :])


def marked_by_neighbours(frequent, query):
    """Mark each of a complete list of patterns by comparing it with those one node larger."""
    larger = defaultdict(list)
    for pattern, counts in frequent.items():
        for smaller in without_one_node(pattern, query.match):
            larger[smaller if query.ordered else unordered(smaller)].append((counts, True))
        if len(pattern[1]) == 1:
            absorbs = query.min_support or query.match == "induced"
            larger[pattern[1][0]].append((counts, absorbs))
    used = 0 if query.min_support else 1
    return {
        pattern: (
            *counts[:2],
            not any(absorbs and other[used] == counts[used] for other, absorbs in larger[pattern]),
            not larger[pattern],
        )
        for pattern, counts in frequent.items()
    }


def random_tree(rng, labels):
    parents = [-1] + [rng.randrange(max(0, node - 6), node) for node in range(1, len(labels))]
    return labels, parents


def similar_trees(rng, count, size, alphabet):
    """Copies of one tree, each with a few labels changed: most patterns are not closed."""
    labels, parents = random_tree(rng, rng.choices(alphabet, k=size))
    return [
        nested([rng.choice(alphabet) if rng.random() < 0.2 else old for old in labels], parents)
        for _ in range(count)
    ]


def test_pruning_loses_nothing_in_larger_trees(rule):
    for seed in range(12):
        rng = random.Random(seed)
        size = 11 if rule.match == "embedded" else 15
        forest = forest_of(similar_trees(rng, 4, size, rng.choice(["ab", "abc", "abcdefgh"])))
        for trees, roots in [(2, 0), (0, 3), (2, 3)]:
            query = replace(rule, keep="frequent", min_support=trees, min_root_support=roots)
            marked = marked_by_neighbours(mine(forest, query), query)
            for keep in KEEPS:
                case = replace(query, keep=keep, mark=True)
                assert mine(forest, case) == kept(marked, case), (seed, case)


@pytest.mark.parametrize(("trees", "roots"), [(160, 0), (0, 400), (130, 250)])
def test_extensions_that_lead_in_a_sample_of_the_roots_do_not_decide_alone(rule, trees, roots):
    rng = random.Random(1)
    # The small trees, which are counted first, favour another label than the large ones.
    forest = forest_of(
        [
            nested(*random_tree(rng, ["r", *rng.choices(alphabet, k=size)]))
            for alphabet, size in [("aaabbcd", 7), ("abbcccdd", 11)] * 200
        ]
    )
    query = replace(rule, keep="frequent", min_support=trees, min_root_support=roots)
    marked = marked_by_neighbours(mine(forest, query), query)
    for keep in KEEPS:
        case = replace(query, keep=keep, mark=True)
        assert mine(forest, case) == kept(marked, case) != {}


def test_the_cache_of_subpatterns_saves_work_and_changes_no_pattern(monkeypatch):
    forest = forest_of(similar_trees(random.Random(0), 100, 10, "abc"))
    query, results = Query("embedded", True, "maximal", 50), []
    for least in (51, 50):
        monkeypatch.setattr(subpatterns, "LEAST_THRESHOLD", least)
        search = InjectiveMiner(forest, query)
        results.append((finish(search, search.tasks()), search.work))
    (plain, plain_work), (cached, cached_work) = results
    assert cached == plain and cached_work < plain_work


def test_slices_splits_and_restarts_give_each_pattern_once(rule, monkeypatch):
    for seed, keep in product(range(4), KEEPS):
        rng = random.Random(seed)
        forest = forest_of(similar_trees(rng, 3, 8, "abc"))
        query = replace(rng.choice(with_thresholds(rng, rule)), keep=keep, mark=True)
        expected = mine(forest, query)
        with monkeypatch.context() as patch:
            patch.setattr(worker, "SLICE_WORK", 60)
            patch.setattr(slices, "OVERRUN", rng.choice([30, 10**6]))
            patch.setattr(allocation, "SPARE_ROOM", 1)
            patch.setattr(allocation, "ROOM_PER_NODE", 0)
            search, records = InjectiveMiner(forest, query), []
            tasks = search.tasks()
            while tasks or search.busy():
                if not search.busy():
                    search.start(tasks.pop(rng.randrange(len(tasks))))
                records += search.advance().tolist()
                if rng.random() < 0.2:
                    tasks += search.split()
                if rng.random() < 0.05:
                    tasks, search = tasks + search.remaining(), InjectiveMiner(forest, query)
        assert decoded(records, forest, query) == expected, (seed, query)


def test_a_pattern_that_is_hard_to_match_holds_up_no_slice_and_leaves_no_thread(monkeypatch):
    monkeypatch.setattr(slices, "OVERRUN", 100_000)
    monkeypatch.setattr(slices, "WAIT_SECONDS", 0)
    rng = random.Random(0)
    forest = forest_of([nested(*random_tree(rng, "a" * 300)) for _ in range(2)])
    search = InjectiveMiner(forest, Query("embedded", False, "closed", min_support=2))
    threads = threading.active_count()
    search.start(search.tasks()[0])
    while threading.active_count() == threads:
        search.advance()
        assert search.work < 10**9
    assert search.remaining()
    del search
    assert threading.active_count() == threads


@pytest.mark.parametrize("keep", ["closed", "maximal"])
@pytest.mark.parametrize("alphabet", ["a", "abc", [f"{number:02}" for number in range(60)]])
def test_two_copies_of_a_large_tree_give_that_tree(rule, keep, alphabet):
    rng = random.Random(1)
    tree = nested(*random_tree(rng, rng.choices(alphabet, k=60)))
    expected = {tree if rule.ordered else unordered(tree): (2, 2, None, None)}
    for trees in ([tree, tree], [("x", (tree,)), ("y", (("z", ()), tree))]):
        assert mine(forest_of(trees), replace(rule, keep=keep, min_support=2)) == expected


def test_two_large_trees_that_differ_in_a_leaf_give_what_they_share(rule):
    labels, parents = random_tree(random.Random(2), [f"{number:02}" for number in range(60)])
    trees = [nested([*labels[:-1], leaf], parents) for leaf in ("x", "y")]
    # The leaves are frequent, so that the trees stay different whatever is left out.
    forest = forest_of([*trees, ("x", ()), ("y", ())])
    shared = nested(labels[:-1], parents[:-1])
    found = mine(forest, replace(rule, keep="closed", min_support=2, min_size=2))
    assert found == {shared if rule.ordered else unordered(shared): (2, 2, None, None)}


def test_a_chain_of_a_hundred_thousand(rule):
    size = 100_000
    forest = Forest(("a",), np.zeros(size, np.int32), np.arange(-1, size - 1, dtype=np.int32))
    found = mine(forest, replace(rule, min_root_support=2, max_size=3, mark=True))
    chains = [nested("a" * length, range(-1, length - 1)) for length in (1, 2, 3)]
    assert found == {chain: (1, size - edges, True, False) for edges, chain in enumerate(chains)}


def test_a_node_with_a_million_children(rule):
    label = np.append(0, 1 + np.arange(10**6) % 2).astype(np.int32)
    forest = Forest(("a", "b", "c"), label, np.append(-1, np.zeros(10**6)).astype(np.int32))
    found = mine(forest, replace(rule, keep="frequent", min_support=1, min_size=3, max_size=3))
    pairs = ["bb", "bc", "cc", "cb"][: 3 + rule.ordered]
    assert found == {nested("a" + pair, [-1, 0, 0]): (1, 1, None, None) for pair in pairs}


def test_more_unordered_siblings_than_a_word_has_bits():
    def star(leaves, forks):
        return "r", (("a", ()),) * leaves + (("a", (("b", ()),)),) * forks

    forest = forest_of([star(70, 2), star(67, 3)])
    found = mine(forest, Query("induced", False, "maximal", min_support=2))
    assert set(found) == {unordered(star(68, 2))}


def chain(size):
    return Forest.from_parents("a" * size, range(-1, size - 1))


def test_counting_extensions_under_nested_roots_holds_up_no_slice(monkeypatch):
    monkeypatch.setattr(slices, "OVERRUN", 100_000)
    monkeypatch.setattr(worker, "SLICE_WORK", 100_000)
    monkeypatch.setattr(slices, "Thread", lambda **_: threading.Thread())
    size = 3000
    forest = Forest.from_parents("a" * size + "ba", [*range(-1, size), -1])
    search = InjectiveMiner(
        forest, Query("embedded", True, "maximal", min_root_support=size, max_size=1)
    )
    search.start(search.tasks()[0])
    search.advance()
    search.advance()
    assert 200_000 < search.work < 250_000


def test_occurrences_that_outgrow_the_memory_end_with_advice():
    search = InjectiveMiner(chain(2000), Query(keep="frequent", min_root_support=2), memory=10**7)
    with pytest.raises(MiningError, match=r"memory\. Raise the threshold"):
        finish(search, search.tasks())


def test_a_pool_never_outgrows_its_indices(monkeypatch):
    monkeypatch.setattr(allocation, "LONGEST_POOL", 100_000)
    with pytest.raises(MiningError, match="more than 100,000 occurrences"):
        mine(chain(2000), Query(keep="frequent", min_root_support=2))


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("depth", [30, 60, 64])
def test_patterns_deeper_than_a_word_has_bits(ordered, depth, monkeypatch):
    def on_a_stem(tree):
        for level in range(depth):
            tree = f"{level:02}", (tree,)
        return tree

    monkeypatch.setattr(allocation, "LARGEST_TREE", 0)
    trees = [("r", (tree,)) for tree in similar_trees(random.Random(depth), 3, 9, "ab")]
    query = Query("induced", ordered, "frequent", min_support=2, mark=True)
    expected = {on_a_stem(p): row for p, row in answer(trees, query).items() if p[0] == "r"}
    found = mine(forest_of([on_a_stem(tree) for tree in trees]), replace(query, min_size=depth + 1))
    assert {p: row for p, row in found.items() if p[0] == f"{depth - 1:02}"} == expected
