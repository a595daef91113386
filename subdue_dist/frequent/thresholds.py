"""Trial searches, to choose a threshold when none is given and to explain an empty answer.

A trial runs under a budget of counted work. So the choice is the same on every machine, and the
search that follows it is known to finish.
"""

from dataclasses import replace

from subdue_dist.common.mpi.job import Job
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.search import SubgraphSearch

ENOUGH = 100
_BUDGET, _BUDGET_PER_EDGE = 100_000_000, 1000
_WORK_OF_A_SUBGRAPH = 2000


def with_chosen_threshold(job: Job, arcs: Arcs, query: Query) -> tuple[Query, str]:
    """Start from half of the examples, and halve until there are enough subgraphs."""
    examples = arcs.graph.example_count
    lowest = 2 if examples > 1 else 1
    if examples == 1:
        job.note("Support counts examples, and there is one. `subdue discover` finds what repeats.")
    query = replace(query, min_support=(support := max(_half(examples), lowest)))
    if (found := _count(job, arcs, query)) is None:
        query = _with_edge_bound(job, arcs, query)
        return query, (
            f"--min-support {support} and --max-edges {query.max_edges} were chosen, as larger "
            "subgraphs make a long search. Give --min-support to mine without that bound."
        )
    reason = f"the first to give {ENOUGH} subgraphs, halving from {examples:,}"
    while found < ENOUGH and support > lowest:
        if (found := _count(job, arcs, replace(query, min_support=_half(support)))) is None:
            reason = f"{_half(support):,} makes a long search"
            break
        support = _half(support)
    if support == lowest:
        reason = "the lowest that is tried"
    return replace(query, min_support=support), f"--min-support {support} was chosen: {reason}."


def why_empty(job: Job, arcs: Arcs, query: Query) -> str:
    examples, commonest = arcs.graph.example_count, int(arcs.pair_support.max(initial=0))
    support = query.support_among(examples)
    if commonest == 0:
        return "The input has no edges, and a subgraph has at least one."
    if support > examples:
        cause = f"The input has only {examples:,} example{'s' * (examples != 1)}"
    elif support > commonest:
        cause = f"No edge is in {support:,} examples with the same labels"
    else:
        cause = f"There are {query.keep} subgraphs, but none within the bounds on size"
    trial = min(support - 1, commonest)
    while trial >= 1:
        found = _count(job, arcs, replace(query, min_support=trial), enough=1)
        if found:
            return f"{cause}. --min-support {trial} would give some."
        if found is None:
            return f"{cause}. Try a lower --min-support, or wider bounds."
        trial //= 2
    return f"{cause}. Even --min-support 1 gives none: widen the bounds."


def _half(count: int) -> int:
    return (count + 1) // 2


def _with_edge_bound(job: Job, arcs: Arcs, query: Query) -> Query:
    """The loosest bound that is tried and keeps the search within the budget."""
    edges = max(1, query.minsize - 1)
    while (looser := edges + 1 + edges // 4) < (query.max_edges or arcs.graph.edge_count):
        if _count(job, arcs, replace(query, max_edges=looser)) is None:
            break
        edges = looser
    return replace(query, max_edges=edges)


def _count(job: Job, arcs: Arcs, query: Query, enough: int | None = None) -> int | None:
    """The number of subgraphs, or at least `enough`; None if the budget or the run ends first."""
    job.progress(f"Trying --min-support {query.min_support}")
    search, found = SubgraphSearch(arcs, replace(query, occurrences=False)), 0
    budget = _BUDGET + _BUDGET_PER_EDGE * arcs.graph.edge_count
    for task in search.roots():
        search.start(task)
        while search.busy():
            if search.work + _WORK_OF_A_SUBGRAPH * found > budget or job.stop_reason():
                return None
            found += len(search.advance().heads)
            if enough and found >= enough:
                return found
    return found
