import random
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import treemine
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.ranks import Ranks
from tests.trees.definitions import answer, decoded, forest_of, random_trees
from treemine.miners.homomorphic import closed, closure, frequent
from treemine.miners.homomorphic.layout import laid_out
from treemine.miners.homomorphic.miner import homomorphic_miner
from treemine.model.forest import Forest
from treemine.model.query import Query

THRESHOLDS = [(1, 0), (2, 0), (0, 2), (0, 3), (2, 3)]
KEEPS = ["frequent", "closed", "maximal"]


def prepared(forest, query, saved=None, go_on=lambda work: True):
    return homomorphic_miner(forest, query, Ranks(), go_on, saved or Checkpoint())


def mined(forest, query, miner=None):
    miner, records = miner or prepared(forest, query), []
    for task in miner.tasks():
        miner.start(task)
        while miner.busy():
            records += miner.advance().tolist()
    return decoded(records, forest, query)


def larger_forest(seed, labels="abcd"):
    """Labels have more than a word of nodes each, and trees straddle the words."""
    rng = random.Random(seed)
    return [tree for _ in range(40) for tree in random_trees(rng, nodes=9, labels=labels)]


@pytest.mark.parametrize("seed", range(30))
def test_equals_the_definitions(seed):
    rng = random.Random(seed)
    trees = random_trees(rng, nodes=6, labels=rng.choice(["a", "ab", "abc", "aaabcd"]))
    forest = forest_of(trees)
    for thresholds in THRESHOLDS:
        everything = Query("homomorphic", False, "frequent", *thresholds, mark=True)
        expected = answer(trees, everything)
        for keep, mark, sizes in product(KEEPS, [False, True], [(1, 99), (1, 1), (2, 3), (1, 4)]):
            query = Query("homomorphic", False, keep, *thresholds, *sizes, mark)
            assert mined(forest, query) == _narrowed(expected, query)


def _narrowed(everything, query):
    column = KEEPS.index(query.keep)
    return {
        pattern: values if query.mark else (*values[:2], None, None)
        for pattern, values in everything.items()
        if (not column or values[1 + column])
        and query.min_size <= forest_of([pattern]).n_nodes <= query.max_size
    }


@pytest.mark.parametrize("thresholds", [(16, 0), (0, 20), (12, 22)])
def test_sets_of_several_words(thresholds):
    trees = larger_forest(1)
    query = Query("homomorphic", False, "frequent", *thresholds, mark=True)
    expected = answer(trees, query)
    assert len(expected) > 20
    for keep in KEEPS:
        kept = replace(query, keep=keep)
        assert mined(forest_of(trees), kept) == _narrowed(expected, kept)


def test_the_table_holds_the_root_set_of_every_frequent_pattern():
    forest = forest_of(larger_forest(2, "abc"))
    options = {"match": "homomorphic", "min_root_support": 7}

    def root_sets(keep):
        patterns = treemine.mine(forest, keep=keep, **options)
        return [tuple((each.tree, each.root) for each in p.occurrences) for p in patterns]

    distinct = root_sets("closed")
    assert len(distinct) == len(set(distinct)) > 100
    assert set(distinct) == set(root_sets("frequent"))


def test_a_rare_label_under_nested_ancestors_is_not_lost():
    chain = Forest.from_parents("aaaaab", range(-1, 5))
    found = mined(chain, Query("homomorphic", False, "frequent", min_root_support=5))
    assert set(found) == {("a", ()), ("a", (("b", ()),))}


@pytest.mark.parametrize("keep", KEEPS)
def test_splitting_and_handing_over_lose_nothing(keep, monkeypatch):
    monkeypatch.setattr(frequent, "_CACHED_WORDS", 0)
    forest = forest_of(larger_forest(3))
    query = Query("homomorphic", False, keep, min_root_support=6, mark=True)
    miners = [prepared(forest, query) for _ in range(2)]
    tasks, records, turns = miners[0].tasks(), [], 0
    while tasks:
        miner = prepared(forest, query) if turns == 3 else miners[turns % 2]
        miner._out = np.empty(100, np.int32)
        miner.start(tasks.pop())
        while miner.busy():
            records += miner.advance().tolist()
            tasks += miner.split() if miner.busy() else []
            if turns == 3 and miner.busy():
                tasks += miner.remaining()
                break
        turns += 1
    assert turns > 4
    assert decoded(records, forest, query) == mined(forest, query)


class Memory(Checkpoint):
    state = None

    def load(self):
        return self.state

    def save(self, state):
        self.state = state


def test_collecting_the_sets_resumes_after_every_batch(monkeypatch):
    forest = forest_of(larger_forest(4))
    query = Query("homomorphic", False, "closed", min_root_support=4)
    expected = mined(forest, query)
    monkeypatch.setattr(closure, "_BATCH_WORK", 40_000)
    saved, runs, miner = Memory(enabled=True), 0, None
    while miner is None:
        answers = iter([True, False])
        miner = prepared(forest, query, saved, lambda work, answers=answers: next(answers))
        runs += 1
    assert runs > 10
    assert mined(forest, query, miner) == expected


@pytest.mark.parametrize(("keep", "count"), [("frequent", 3), ("closed", 3), ("maximal", 0)])
def test_a_very_deep_chain(keep, count):
    chain = Forest.from_parents("a" * 100_000, range(-1, 99_999))
    found = mined(chain, Query("homomorphic", False, keep, min_root_support=2, max_size=3))
    assert sorted(values[1] for values in found.values()) == [99_998, 99_999, 100_000][:count]


def test_the_counted_work_on_a_deep_chain_is_linear():
    chain = Forest.from_parents("a" * 50_000, range(-1, 49_999))
    query = Query("homomorphic", False, "maximal", min_root_support=50_000)
    assert prepared(chain, query).work < 100 * chain.n_nodes


def test_a_budget_of_work_also_bounds_the_table():
    rng = random.Random(5)
    forest = forest_of([tree for _ in range(20) for tree in random_trees(rng, 2, 400, "abcdef")])
    table = closure.Closure(*laid_out(forest, Query("homomorphic", False, min_support=2)), 99)
    while table.work < 30_000_000:
        table.advance(Ranks())
    assert 1_000_000 < table.n_bytes < table.work // 3


def test_a_deep_chain_of_distinct_labels_is_lifted_in_short_batches():
    chain = Forest.from_parents(list(map(str, range(3000))), range(-1, 2999))
    table = closure.Closure(*laid_out(chain, Query("homomorphic", False, min_support=1)), 99)
    for _ in range(10):
        table.advance(Ranks())
    assert 0 < table.links().nbytes < table.n_bytes < 20_000_000


def test_a_table_that_outgrows_the_memory_ends_with_advice(monkeypatch):
    monkeypatch.setattr("os.sysconf", lambda name: 100)
    with pytest.raises(treemine.MiningError, match=r"memory\. Raise the threshold"):
        prepared(forest_of(larger_forest(4)), Query("homomorphic", False, min_root_support=4))


def test_patterns_deeper_than_the_first_stack():
    chain = Forest.from_parents("a" * 150, range(-1, 149))
    for keep in ("frequent", "closed"):
        patterns = treemine.mine(chain, match="homomorphic", keep=keep, min_root_support=1)
        assert sorted((p.size, p.root_support) for p in patterns) == [
            (size, 151 - size) for size in range(1, 151)
        ]


def test_redundant_branches_are_seen_past_the_first_word_of_a_pattern():
    tree = Forest.from_parents("r" + "a" * 70 + "bc", [*range(-1, 70), 0, 71])
    patterns = treemine.mine(tree, match="homomorphic", keep="frequent", min_support=1)
    besides_the_chain = Counter("".join(p.labels).replace("a", "") for p in patterns)
    rootless = {"": 70, "b": 1, "c": 1, "bc": 1}
    assert besides_the_chain == rootless | {"r": 71, "rb": 71, "rc": 71, "rbc": 2 * 71}


def test_a_very_wide_node():
    labels = ["root", *map(str, range(100_000))]
    star = Forest.from_parents(labels, [-1] + [0] * 100_000)
    [pattern] = treemine.mine(star, match="homomorphic", min_support=1)
    assert sorted(pattern.labels) == sorted(labels)


def test_a_pattern_too_large_to_write_is_refused(monkeypatch):
    monkeypatch.setattr(closed, "LARGEST_PATTERN", 10)
    star = Forest.from_parents(list(map(str, range(12))), [-1] + [0] * 11)
    query = Query("homomorphic", False, "maximal", min_support=1)
    miner = prepared(star, query)
    miner._out = np.empty(8, np.int32)
    with pytest.raises(treemine.UsageError, match="--max-size"):
        mined(star, query, miner)


def test_a_long_chain_of_distinct_labels_is_refused(monkeypatch):
    monkeypatch.setattr(closure, "MOST_LABEL_PAIRS", 45)
    short, long = (Forest.from_parents("abcdefghijk"[:n], range(-1, n - 1)) for n in (10, 11))
    query = Query("homomorphic", False, "maximal", min_support=1)
    assert len(mined(short, query)) == 1
    with pytest.raises(treemine.UsageError, match="more than 45 pairs of labels"):
        prepared(long, query)


@pytest.mark.ranks
def test_local_ranks_keep_to_the_memory_that_slurm_grants(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1")
    chain = Forest.from_parents(list(map(str, range(1000))), range(-1, 999))
    with pytest.raises(treemine.MiningError, match=r"memory\. Raise the threshold"):
        list(treemine.mine(chain, match="homomorphic", min_support=1, ranks=2))
