from itertools import permutations

import networkx
import numpy as np
import pytest

from subdue_dist.discovery.scoring import repeats
from subdue_dist.formats import load_graph
from subdue_dist.isomorphism.plan import plan_match
from subdue_dist.model.part import Part
from tests import definitions as plain


@pytest.fixture
def squares(monkeypatch):
    """A 4-cycle's plan, every map of it into 6 vertices, and the first row of each edge set."""
    monkeypatch.setattr(repeats, "_EDGES_AT_ONCE", 100)
    square = load_graph(networkx.cycle_graph(4))
    plan = plan_match(plain.as_pattern(square), Part.whole(square).catalogue)
    rows = np.random.default_rng(0).permutation(np.array([*permutations(range(6), 4)], np.int32))
    firsts = {}
    for row in rows.tolist():
        ends = (frozenset((row[edge.source], row[edge.target])) for edge in plan.pattern.edges)
        firsts.setdefault(frozenset(ends), row)
    return plan, rows, list(firsts.values())


@pytest.mark.parametrize("hashes_collide", [False, True])
def test_the_first_embedding_of_each_edge_set_is_kept(squares, monkeypatch, hashes_collide):
    plan, rows, firsts = squares
    if hashes_collide:
        monkeypatch.setattr(repeats, "scrambled", lambda codes: codes.astype(np.uint64) % 2)
    kept, checked_all = repeats.without_repeats(plan, rows, lambda: False)
    assert checked_all and kept.tolist() == firsts
    assert not len(repeats.without_repeats(plan, rows[:0], lambda: False)[0])


@pytest.mark.parametrize("calls", [0, 5, 16])
def test_a_stop_leaves_some_embeddings_and_no_repeat(squares, calls):
    plan, rows, firsts = squares
    answers = iter([False] * calls)
    kept, checked_all = repeats.without_repeats(plan, rows, lambda: next(answers, True))
    assert not checked_all and 0 < len(kept) < len(firsts)
    assert all(row in firsts for row in kept.tolist())
