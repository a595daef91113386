"""The trials that choose a threshold for subgraphs, and that explain an empty answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from subdue_dist.common.mining.thresholds import choose_by_halving, count_patterns, first_threshold
from subdue_dist.common.mpi.job import Job
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.miner import SubgraphMiner
from subdue_dist.frequent.query import Query

_BUDGET, _BUDGET_PER_EDGE = 100_000_000, 1000


def with_threshold(job: Job, arcs: Arcs, query: Query) -> tuple[Query, tuple[str, ...]]:
    """The query with its threshold as a count, and a remark if that had to be chosen."""
    examples = arcs.graph.example_count
    if query.min_support is not None:
        return replace(query, min_support=max(1, query.support_among(examples))), ()
    if examples == 1:
        job.note("There is one example to count. --support images finds what repeats in it.")
    lowest = 2 if examples > 1 else 1
    choice = choose_by_halving(
        job, examples, lowest, lambda trial: _count(job, arcs, replace(query, min_support=trial))
    )
    if choice:
        query = replace(query, min_support=choice.threshold)
        remark = f"--min-support {choice.threshold} was chosen: {choice.reason}."
    else:
        query = replace(query, min_support=first_threshold(examples, lowest))
        query = _with_edge_bound(job, arcs, query)
        remark = (
            f"--min-support {query.min_support} and --max-edges {query.max_edges} were chosen, as "
            "larger subgraphs make a long search. Give --min-support to mine without that bound."
        )
    return query, () if job.stopped else (remark,)


def why_empty(job: Job, arcs: Arcs, query: Query) -> str:
    examples, commonest = arcs.graph.example_count, int(arcs.pair_support.max(initial=0))
    support = query.support_among(examples)
    cause = f"No edge is in {support:,} examples with the same labels"
    if support > examples:
        cause = f"The input has only {examples:,} example{'s' * (examples != 1)}"
    return advice(query, commonest, cause, partial(_count, job, arcs, enough=1))


def advice(query: Query, commonest: int, cause: str, count: Callable[[Query], int | None]) -> str:
    """For an empty answer. The `cause` holds if even the `commonest` edge is too rare."""
    support = query.support_among(1)
    if commonest == 0:
        return "The input has no edges, and a subgraph has at least one."
    if support <= commonest:
        cause = f"There are {query.keep} subgraphs, but none within the bounds on size"
    trial = min(support - 1, commonest)
    while trial >= 1:
        found = count(replace(query, min_support=trial))
        if found:
            return f"{cause}. --min-support {trial} would give some."
        if found is None:
            return f"{cause}. Try a lower --min-support, or wider bounds."
        trial //= 2
    return f"{cause}. Even --min-support 1 gives none: widen the bounds."


def _with_edge_bound(job: Job, arcs: Arcs, query: Query) -> Query:
    """The loosest bound that is tried and keeps the search within the budget."""
    edges = max(1, query.minsize - 1)
    while (looser := edges + 1 + edges // 4) < (query.max_edges or arcs.graph.edge_count):
        if _count(job, arcs, replace(query, max_edges=looser)) is None:
            break
        edges = looser
    return replace(query, max_edges=edges)


def _count(job: Job, arcs: Arcs, query: Query, enough: int | None = None) -> int | None:
    miner = SubgraphMiner(arcs, replace(query, occurrences=False))
    return count_patterns(job, miner, _BUDGET + _BUDGET_PER_EDGE * arcs.graph.edge_count, enough)
