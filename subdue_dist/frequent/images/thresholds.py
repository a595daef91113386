"""Choosing a threshold on minimum image support, and explaining an empty answer."""

from dataclasses import replace
from functools import partial

from subdue_dist.common.mining.thresholds import (
    ENOUGH_PATTERNS,
    Choice,
    choose_by_halving,
    count_patterns,
    first_with_enough,
)
from subdue_dist.common.mpi.job import Job
from subdue_dist.frequent.images.growth import edge_supports, frequent_index
from subdue_dist.frequent.images.miner import ImageMiner
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.thresholds import advice
from subdue_dist.model.part import Part

_BUDGET, _BUDGET_PER_EDGE = 30_000_000, 400
_LOWEST = 2
_TOO_FEW = ENOUGH_PATTERNS // 2
_BOUNDS = 4, 3, 2, 1
"""On the edges, where the search must have one. The first that allows enough patterns is taken."""


def with_threshold(job: Job, whole: Part, query: Query) -> tuple[Query, tuple[str, ...]]:
    """The query with its threshold as a count, and a remark if that had to be chosen."""
    if query.min_support is not None:
        count = query.support_among(whole.catalogue.vertex_count)
        return replace(query, min_support=max(1, count)), ()
    # In a graph with a large component of like edges, paths of any length become frequent at
    # once. Only a bound on the size lets the threshold fall further than that.
    least = max(1, query.minsize - 1)
    bounds = {max(edges, least): None for edges in _BOUNDS if edges < (query.max_edges or 1 << 62)}
    queries = (replace(query, max_edges=bound) for bound in (query.max_edges, *bounds))
    best = first_with_enough(job, ((each, _halved(job, whole, each)) for each in queries), _TOO_FEW)
    chosen, choice = best or (
        replace(query, max_edges=least),
        Choice(_LOWEST, "no trial came to an end", 0),
    )
    chosen = replace(chosen, min_support=choice.threshold)
    remark = f"--min-support {choice.threshold} was chosen: {choice.reason}."
    if chosen.max_edges != query.max_edges:
        remark += (
            f" --max-edges {chosen.max_edges} was chosen too, as larger subgraphs make a long "
            "search. Give --min-support to mine without that bound."
        )
    return chosen, () if job.stopped else (remark,)


def why_empty(job: Job, whole: Part, query: Query) -> str:
    commonest, support = int(edge_supports(whole.catalogue).max(initial=0)), query.support_among(1)
    cause = f"No edge has {support:,} images at each end; the best has {commonest:,}"
    return advice(query, commonest, cause, partial(_count, job, whole, enough=1))


def _halved(job: Job, whole: Part, query: Query) -> Choice | None:
    def trial(threshold: int) -> int | None:
        return _count(job, whole, replace(query, min_support=threshold))

    return choose_by_halving(job, whole.catalogue.vertex_count, _LOWEST, trial)


def _count(job: Job, whole: Part, query: Query, enough: int | None = None) -> int | None:
    budget = _BUDGET + _BUDGET_PER_EDGE * whole.catalogue.edge_count
    return count_patterns(
        job, ImageMiner(frequent_index(whole, query.support_among(1)), query), budget, enough
    )
