"""Top lists that do not repeat themselves."""

import random

import networkx as nx
import numpy as np
import pytest

import treemine
from subdue_dist import frequent_subgraphs
from subdue_dist.common.mining import pool
from subdue_dist.common.mining.choosing import Places, choose
from subdue_dist.common.mining.collectors import Entry
from treemine.frequent.miner import SubtreeBatch
from treemine.model.query import Query


def plain_choice(patterns):
    """A pattern is its score and a set of places for each unit."""
    covered, waiting = set(), list(range(len(patterns)))

    def share(at):
        return sum(not unit & covered for unit in patterns[at][1]) / len(patterns[at][1])

    while waiting:
        chosen = max(waiting, key=lambda at: patterns[at][0] * share(at))
        covered.update(*patterns[chosen][1])
        waiting.remove(chosen)
        yield chosen, [at for at in waiting if share(at) <= 0.5]
        waiting = [at for at in waiting if share(at) > 0.5]


@pytest.mark.parametrize("seed", range(20))
def test_each_next_pattern_adds_most(seed):
    rng = random.Random(seed)
    patterns = [
        (score, [set(rng.sample(range(150), rng.randint(1, 3))) for _ in range(rng.randint(1, 9))])
        for score in sorted(rng.choices(range(20), k=40), reverse=True)
    ]

    def locate(at):
        pairs = [(unit, place) for unit, places in enumerate(patterns[at][1]) for place in places]
        units, places = np.array(pairs).T
        return Places(units, places, lambda: places)

    entries = [Entry(score, b"", at) for at, (score, _) in enumerate(patterns)]
    expected = list(plain_choice(patterns))
    assert list(choose(entries, locate, 100)) == expected
    assert list(choose(entries, locate, 3)) == expected[:3]


@pytest.mark.parametrize(("ranks", "slices"), [(1, 1), (1, 30), (4, 60)])
def test_the_pool_has_the_best_of_each_stratum_however_the_work_was_shared(ranks, slices):
    rng, query, records = random.Random(0), Query(min_support=1), set()
    for _ in range(3000):
        size, support = rng.randint(2, 5), rng.randint(1, 9)
        records.add((size, support, 9, 0, *rng.choices(range(60), k=size), *range(-1, size - 1)))
    records = sorted(records, key=lambda r: (-(r[0] - 1) * r[1], -r[1], r[0], r[4:]))

    def batch(some):
        return SubtreeBatch(np.concatenate(some).astype(np.int32), query)

    expected = set(records[:100])
    for strata in pool._strata(*batch(records).traits()):
        leaders = {}
        for stratum, record in zip(strata, records, strict=True):
            leaders.setdefault(stratum, record)
        expected.update(list(leaders.values())[:40])
    master, pools = pool.Pool(10), [pool.Pool(10) for _ in range(ranks)]
    shuffled = rng.sample(records, len(records))
    for first in range(slices):
        master.add(rng.choice(pools).digest(batch(shuffled[first::slices])))
    assert [tuple(each) for each in master.records()] == [r for r in records if r in expected]


def star(name, leaves):
    return name, *((f"{name}{leaf}",) for leaf in range(leaves))


@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=pytest.mark.ranks)])
@pytest.mark.parametrize("threshold", ["min_support", "min_root_support"])
def test_thousands_of_fragments_do_not_hide_a_rarer_subtree(threshold, ranks):
    trees = [star("a", 12)] * 300 + [star("b", 3)] * 20 + [star("c", 2)] * 5
    top = treemine.mine(trees, keep="frequent", ranks=ranks, **{threshold: 5}).summary.top
    assert [(each.labels[0], each.size) for each in top] == [("a", 13), ("b", 4), ("c", 3)]
    assert all(each.labels[0][0] == first.labels[0] for first in top for each in first.folded)
    assert len(top[0].folded) >= 99


def labelled(graph, name):
    nx.set_node_attributes(graph, {node: f"{name}{node}" for node in graph}, "label")
    return graph


@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=pytest.mark.ranks)])
@pytest.mark.parametrize(("support", "leaves"), [("examples", 10), ("images", 7)])
def test_fragments_do_not_hide_a_rarer_subgraph(support, leaves, ranks):
    graphs = [labelled(nx.star_graph(leaves), "a")] * 80 + [labelled(nx.cycle_graph(3), "b")] * 4
    top = frequent_subgraphs(graphs, 4, support=support, ranks=ranks).summary.top
    assert [(len(each.pattern.edges), each.support) for each in top] == [(leaves, 80), (3, 4)]
    assert len(top[0].to_fields()["folded"]) >= 99


@pytest.mark.parametrize("support", ["examples", "images"])
def test_a_ring_is_not_folded_under_a_path(support):
    graphs = [nx.cycle_graph(3)] * 2 + [nx.path_graph(3)] * 20
    path, ring = frequent_subgraphs(graphs, 2, support=support).summary.top
    assert len(path.pattern.edges) < 3 and len(ring.pattern.edges) == 3
