"""When a beam search without `--limit` ends.

Values do not always rise on the way to the best. In copies of one large graph, a small pattern fits
into each several times, and a larger one only once: it is worth less until it has grown much
further. On such a *plateau* a pattern keeps its instances and gains value as it grows, which a
chance pattern does not. So a search that would end first narrows its beam to one, and goes on
while that holds. It also tries the proposals of `alignment.py`.
"""

from collections.abc import Sequence

from subdue_dist.discovery.search.state import Candidate, State

_PATIENCE = 5
"""Levels in a row that may add nothing to the best list."""
_MOST_LOSSES = 2
"""A level's best falls behind if it loses instances, or gains too little to catch up."""
_KEPT_SHARE = 0.9
"""A child with fewer of its parent's instances has lost some."""
_MOST_GROWTH = 16
"""A pattern that must grow more times than this to enter the best list is given up."""
_BUDGETS_IF_NARROWED = 1.25
_HIDDEN_BY_NOISE = 12

EXHAUSTED = "nothing was left to extend"
STALE = f"{_PATIENCE} levels in a row added nothing to the best list"
TOO_RARE = "what was left to extend was too rare to enter the best list"
OUT_OF_WORK = "the budget of work was spent"
AT_LIMIT = "the limit was reached"


def reason_to_end(state: State, budget: int) -> str | None:
    """For the beam at its present width."""
    if state.best and state.level - state.last_gain >= _PATIENCE:
        return STALE
    return OUT_OF_WORK if state.steps > budget else None


def losses(state: State, leader: Candidate) -> int:
    """What `state.losses` becomes when this is the level's best."""
    if state.last_gain == state.level or not state.leaders:
        return 0
    parent = state.leaders[-1]
    lacking = state.best[-1].value - leader.value if state.best else 0.0
    reach = _MOST_GROWTH * len(leader.pattern.edges) * (leader.value - parent.value)
    falls_behind = leader.instances < _KEPT_SHARE * parent.instances or reach < lacking
    return state.losses + 1 if falls_behind else max(state.losses - 1, 0)


def may_cross_plateau(state: State, leader: Candidate, budget: int) -> bool:
    return (
        state.steps <= _BUDGETS_IF_NARROWED * budget
        and losses(state, leader) < _MOST_LOSSES
        and not are_too_rare([leader], state.best)
    )


def are_too_rare(beam: Sequence[Candidate], best: Sequence[Candidate]) -> bool:
    needed = min(map(_edges_saved, best), default=0)
    return all(_MOST_GROWTH * _edges_saved(each) < needed for each in beam)


def is_promising(proposal: Candidate, best: Sequence[Candidate]) -> bool:
    """Whether an aligned pattern is worth matching. Noise may hide most of its instances."""
    return all(
        len(proposal.pattern.edges) > len(each.pattern.edges)
        and _HIDDEN_BY_NOISE * _edges_saved(proposal) >= _edges_saved(each)
        for each in best[:1]
    )


def _edges_saved(candidate: Candidate) -> int:
    return (candidate.instances - 1) * len(candidate.pattern.edges)
