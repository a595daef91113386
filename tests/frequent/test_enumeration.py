import random
from functools import cache

import pytest

from subdue_dist import frequent_subgraphs
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import run
from subdue_dist.frequent import embeddings, search
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.code import pattern_of
from subdue_dist.frequent.query import KEEP, Query
from subdue_dist.frequent.records import unpack
from subdue_dist.frequent.result import FrequentSubgraph
from subdue_dist.isomorphism import examples as matcher
from tests.frequent.brute_force import BruteForce, graph_of, random_examples
from tests.frequent.programs import mine_each

SEEDS = range(60)


@cache
def case(seed):
    examples = random_examples(seed)
    return graph_of(examples), BruteForce(examples)


def queries(seed):
    rng = random.Random(seed)
    for keep in KEEP:
        bounds = rng.choice([{}, {}, {"minsize": 3}, {"maxsize": rng.randint(1, 4)}])
        bounds |= rng.choice([{}, {}, {"max_edges": rng.randint(2, 4)}])
        yield {"min_support": rng.randint(1, case(seed)[0].example_count), "keep": keep, **bounds}


@pytest.mark.parametrize("seed", SEEDS)
def test_equals_brute_force(seed):
    graph, expected = case(seed)
    for query in queries(seed):
        expected.check(list(frequent_subgraphs(graph, occurrences=True, top=0, **query)), **query)


@pytest.mark.ranks
def test_equals_brute_force_on_three_ranks():
    cases = [(seed, query) for seed in SEEDS[:20] for query in queries(seed)]
    work = [(case(seed)[0], Query(occurrences=True, **query)) for seed, query in cases]
    for (seed, query), found in zip(cases, run(mine_each, [work], Execution(ranks=3)), strict=True):
        case(seed)[1].check(found, **query)


@pytest.mark.parametrize("allowance", [0, 40, 10**6])
def test_any_shortage_of_room_and_any_interruption_gives_the_same(monkeypatch, allowance):
    """Examples go unlisted, tables overflow, and tasks are split or dropped at any moment."""
    monkeypatch.setattr(embeddings, "BASE_ALLOWANCE", allowance)
    monkeypatch.setattr(embeddings, "BASE_ENTRIES", allowance)
    monkeypatch.setattr(embeddings, "ALLOWANCE_PER_ARC", 0)
    monkeypatch.setattr(embeddings, "ENTRIES_PER_ARC", allowance // 4)
    monkeypatch.setattr(embeddings, "FIRST_LEGS", 1)
    monkeypatch.setattr(search, "SLICE", 100)
    monkeypatch.setattr(matcher, "_SLICE", 300)
    for seed in SEEDS if allowance else SEEDS[:20]:
        graph, expected = case(seed)
        for query in queries(seed):
            expected.check(list(mine_fitfully(graph, Query(**query), random.Random(seed))), **query)


def mine_fitfully(graph, query, rng):
    arcs = Arcs(graph)
    miner = search.SubgraphSearch(arcs, query)
    tasks = miner.roots()
    while tasks:
        miner.start(tasks.pop(rng.randrange(len(tasks))))
        while miner.busy():
            found = miner.advance()
            for head in found.heads:
                steps, examples = unpack(head, found.cells)
                pattern = pattern_of(steps, arcs.arc_types, graph.labels)
                yield FrequentSubgraph(pattern, tuple(examples.tolist()))
            if miner.busy() and rng.random() < 0.2:
                tasks += miner.split()
            if miner.busy() and rng.random() < 0.01:
                tasks += miner.remaining()
                miner = search.SubgraphSearch(arcs, query)
