"""Hierarchies at several ranks. One launch checks many graphs, as launches are slow."""

import pytest

from subdue_dist import discover, grammar
from subdue_dist.discovery.hierarchy import levels
from tests.discovery.hierarchy.hierarchies import check_result
from tests.discovery.hierarchy.test_hierarchy import BOND, SMALL, graph_for
from tests.discovery.hierarchy.test_sweep import repetitive, swept
from tests.launching import on_ranks

pytestmark = pytest.mark.ranks


def check_hierarchies(comm):
    seen = set()
    cases = [
        (discover, {"eval": "mdl"}),
        (discover, {"eval": "mdl", "overlap": True, "ps": BOND}),
        (discover, {"eval": "setcover", "overlap": True}),
        (grammar, {}),
        (discover, {"eval": "mdl", "threshold": 0.3, "minsize": 3, "recursion": True}),
    ]
    for seed in range(4):
        for find, options in cases:
            graph = graph_for(seed)
            result = find(graph, comm=comm, parts=3 - seed % 2, iterations=3, **SMALL, **options)
            if comm.rank == 0:
                seen |= check_result(graph, result)
    levels._FEW_EDGES, levels._LARGE_VALUE = 0, float("inf")
    for parts in (None, 3):
        graph = repetitive(0)
        result = discover(graph, comm=comm, parts=parts, iterations=0, recursion=True, **SMALL)
        if comm.rank == 0:
            check_result(graph, result)
            assert swept(result) and result.iterations[0].parts == (parts or 1)
    if comm.rank == 0:
        print(*sorted(seen))


def test_values_are_exact_and_nothing_is_lost():
    seen = on_ranks(3, check_hierarchies).split()
    assert seen == ["edits", "links", "overlap_label", "predefined", "variables"]
