"""Choosing a threshold on minimum image support, and explaining an empty answer."""

from dataclasses import replace
from functools import partial

from subdue_dist.common.mining.thresholds import ENOUGH_PATTERNS, choose_by_halving, count_patterns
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
    best = replace(query, min_support=_LOWEST, max_edges=least), "no trial came to an end", -1
    for bound in (query.max_edges, *bounds):
        chosen, reason, found, is_final = _halved(job, whole, replace(query, max_edges=bound))
        if chosen.min_support is not None and found > best[2]:
            best = chosen, reason, found
        if is_final or found >= _TOO_FEW or job.stopped:
            break
    chosen, reason, _ = best
    remark = f"--min-support {chosen.min_support} was chosen: {reason}."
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


def _halved(job: Job, whole: Part, query: Query) -> tuple[Query, str, int, bool]:
    """The query with the threshold, why, its patterns, and whether the halving came to its end."""
    counts: list[int | None] = []

    def trial(threshold: int) -> int | None:
        counts.append(_count(job, whole, replace(query, min_support=threshold)))
        return counts[-1]

    choice = choose_by_halving(job, whole.catalogue.vertex_count, _LOWEST, trial)
    if choice is None:
        return query, "", 0, False
    found = max((count for count in counts if count is not None), default=0)
    return replace(query, min_support=choice.threshold), choice.reason, found, None not in counts


def _count(job: Job, whole: Part, query: Query, enough: int | None = None) -> int | None:
    budget = _BUDGET + _BUDGET_PER_EDGE * whole.catalogue.edge_count
    return count_patterns(
        job, ImageMiner(frequent_index(whole, query.support_among(1)), query), budget, enough
    )
