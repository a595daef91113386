"""SUBDUE's beam search (Cook and Holder, 1994) over one part.

Each level extends the beam's patterns by one edge, matches and values the children with the best
estimates, and keeps the best as the next beam. All that the search knows between two steps is plain
data, so it can be saved and continued.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from subdue_dist.discovery.scoring.measure import Counts, Scores
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.discovery.search.double import doubled
from subdue_dist.discovery.search.extend import Extender, Keys, extended
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.settings import LARGEST_PATTERN, Settings
from subdue_dist.model.symmetry import identity

_PATIENCE = 5
"""Levels in a row that may add nothing to the best list."""
_STEPS_OF_OVERHEAD = 500
"""The cost of planning a pattern, for each of its vertices and edges."""
_CHEAP_LEVEL_STEPS = 600_000
_CHEAP_LEVEL_CHILDREN = 32

EXHAUSTED = "nothing was left to extend"
STALE = f"{_PATIENCE} levels in a row added nothing to the best list"
OUT_OF_WORK = "the budget of work was spent"
AT_LIMIT = "the limit was reached"


class Candidate(NamedTuple):
    pattern: Pattern
    value: float = -np.inf
    priority: float = -np.inf
    """What the beam is ranked by."""
    upper_bound: float = np.inf
    """On the value of any extension."""
    instances: int = 0

    def to_data(self) -> tuple:
        return self.pattern.vertices, self.pattern.edges, *self[1:]

    @classmethod
    def from_data(cls, data: tuple) -> Self:
        vertices, edges, *scores = data
        return cls(Pattern(tuple(vertices), tuple(Edge(*edge) for edge in edges)), *scores)


@dataclass
class State:
    parents: list[Candidate] = field(default_factory=list)
    offers: list[tuple[Keys, Scores]] = field(default_factory=list)
    """The extensions of each parent extended so far, and their estimates."""
    queue: list[Candidate] = field(default_factory=list)
    """Children yet to be matched, the next one last. Each has its parent's value."""
    children: list[Candidate] = field(default_factory=list)
    best: list[Candidate] = field(default_factory=list)
    trail: list[Candidate] = field(default_factory=list)
    """Every level's beam so far."""
    seen: dict[str, None] = field(default_factory=dict)
    """The identity of every pattern that was valued."""
    primers: int = 0
    level: int = 0
    last_gain: int = 0
    extended: int = 0
    steps: int = 0
    level_began: int = 0
    best_bound: float = -np.inf
    """The highest upper bound among the last level's children, where examples are counted."""
    ended: str | None = None

    _CANDIDATES = ("parents", "queue", "children", "best", "trail")

    def to_data(self) -> dict[str, Any]:
        lists = {name: [each.to_data() for each in vars(self)[name]] for name in self._CANDIDATES}
        return vars(self) | lists

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        lists = {name: [*map(Candidate.from_data, data[name])] for name in cls._CANDIDATES}
        data = data | lists
        if "hope" in data:
            # An earlier version saved this, with another name for the bound and for each pattern.
            data["best_bound"] = data.pop("hope")
            valued = (*lists["children"], *lists["best"], *lists["trail"])
            data["seen"] = dict.fromkeys(identity(each.pattern) for each in valued)
        return cls(**data)


class Beam:
    def __init__(self, scorer: Scorer, settings: Settings, kept: int, state: State) -> None:
        """`kept` is the length of the best list."""
        self._scorer, self._settings, self._kept, self.state = scorer, settings, kept, state
        self._catalogue = scorer.part.catalogue
        self._largest = min(settings.maxsize or LARGEST_PATTERN, LARGEST_PATTERN)
        self._least_children = max(2 * settings.beam, kept)
        self._most_children = max(
            self._least_children * (1 + settings.valuebased), _CHEAP_LEVEL_CHILDREN
        )
        entries = len(scorer.part.piece.adjacency.entry)
        self._budget = max(settings.beam, 4) * (25_000_000 + 75 * entries)

    @cached_property
    def _extender(self) -> Extender:
        return Extender(self._scorer, self._settings.seed)

    def start(self, primers: Sequence[Pattern]) -> None:
        """Fill the first level with the primers and single edges."""
        self.state.primers = len(primers)
        self.state.parents = [Candidate(Pattern((), ()))]
        self.state.queue = [Candidate(pattern) for pattern in primers]
        self._offer(*self._extender.single_edges(), edges=1)

    def advance(self) -> None:
        """Take one step: extend a parent, value a child, or close the level."""
        state = self.state
        if len(state.offers) < len(state.parents):
            self._extend(state.parents[len(state.offers)])
        elif state.parents:
            self._fill_queue()
        elif state.queue and self._wants_children():
            self._assess(state.queue[-1])
        else:
            self._close_level()

    def _extend(self, parent: Candidate) -> None:
        pattern, scorer = parent.pattern, self._scorer
        plan = scorer.plan(pattern)
        assert plan is not None
        instances, _, steps = scorer.matcher.disjoint(plan, scorer.matcher.most_steps)
        size = len(pattern.vertices)
        keys, counts = self._extender.extensions(plan, instances, size < self._largest)
        if scorer.matcher.interrupted:
            return
        self.state.parents[len(self.state.offers)] = parent._replace(pattern=plan.pattern)
        self._offer(keys, counts, len(pattern.edges) + 1)
        if 2 * size <= self._largest:
            doubles = doubled(scorer.part, instances)
            self.state.queue += [Candidate(double, parent.value) for double in doubles]
        self.state.extended += 1
        self.state.steps += steps + _STEPS_OF_OVERHEAD * pattern.size

    def _offer(self, keys: Keys, counts: Counts, edges: int) -> None:
        measure, totals = self._scorer.measure, self._scorer.totals
        useful = counts.any(axis=1)
        keys, estimate = keys[useful], measure.estimate(counts[useful], edges, totals)
        best = np.argsort(-estimate, kind="stable")[: 4 * self._most_children]
        self.state.offers.append((keys[best], estimate[best]))

    def _fill_queue(self) -> None:
        state = self.state
        keys, estimate = map(np.concatenate, zip(*state.offers, strict=True))
        parent = np.repeat(np.arange(len(state.offers)), [len(offer[0]) for offer in state.offers])
        best = np.argsort(-estimate, kind="stable")[: 4 * self._most_children]
        offered = [
            Candidate(
                extended(state.parents[index].pattern, key, self._catalogue),
                state.parents[index].value,
            )
            for index, key in zip(parent[best].tolist(), keys[best].tolist(), strict=True)
        ]
        state.parents, state.offers, state.queue = [], [], [*state.queue, *offered][::-1]
        state.level += 1
        state.level_began = state.steps

    def _wants_children(self) -> bool:
        """Estimates may be wrong, so value more children than the beam holds, and more if cheap."""
        count = len(self.state.children) - self.state.primers * (self.state.level == 1)
        cheap = self.state.steps - self.state.level_began < _CHEAP_LEVEL_STEPS
        generous = cheap or self._settings.valuebased
        return count < (self._most_children if generous else self._least_children)

    def _assess(self, child: Candidate) -> None:
        state, scorer, measure = self.state, self._scorer, self._scorer.measure
        name = _identity(child.pattern.vertices, child.pattern.edges)
        plan = None if name in state.seen else scorer.plan(child.pattern)
        if plan is None or len(child.pattern.vertices) > self._largest:
            state.queue.pop()
            return
        cover = scorer.cover(plan, scorer.matcher.most_steps)
        if scorer.matcher.interrupted:
            return
        state.queue.pop()
        state.seen[name] = None
        state.steps += cover.steps + _STEPS_OF_OVERHEAD * plan.pattern.size
        if not cover.complete or not len(cover.instances):
            return
        value = measure.value(plan.pattern, cover.evidence, scorer.baseline)
        if self._settings.prune and value < child.value:
            return
        upper_bound = float(measure.upper_bound(scorer.counts(cover), scorer.totals))
        candidate = Candidate(plan.pattern, value, value, upper_bound, len(cover.instances))
        state.children.append(candidate)
        self._consider(candidate)

    def _consider(self, candidate: Candidate) -> None:
        state, is_large = self.state, len(candidate.pattern.vertices) >= self._settings.minsize
        if is_large and candidate.value > self._value_to_beat():
            state.best = sorted([*state.best, candidate], key=lambda each: -each.value)[
                : self._kept
            ]
            state.last_gain = state.level

    def _value_to_beat(self) -> float:
        best = self.state.best
        return best[-1].value if len(best) == self._kept else -np.inf

    def _close_level(self) -> None:
        state = self.state
        state.parents, state.ended = self._next_beam()
        state.trail += state.parents
        state.queue, state.children = [], []

    def _next_beam(self) -> tuple[list[Candidate], str | None]:
        """With the reason to end, if there is one."""
        state, limit = self.state, self._settings.limit
        beam = self._leaders(
            child for child in state.children if child.upper_bound > self._value_to_beat()
        )
        if not beam:
            return beam, EXHAUSTED
        if limit is not None:
            beam = beam[: limit - state.extended]
            return beam, None if beam else AT_LIMIT
        if state.best and state.level - state.last_gain >= _PATIENCE:
            return beam, STALE
        return beam, OUT_OF_WORK if state.steps > self._budget else None

    def _leaders(self, children: Iterable[Candidate]) -> list[Candidate]:
        ranked = sorted(children, key=lambda child: (-child.priority, child.instances))
        width = self._settings.beam
        if not self._settings.valuebased:
            return ranked[:width]
        priorities = {*list(dict.fromkeys(child.priority for child in ranked))[:width]}
        return [child for child in ranked if child.priority in priorities]


@lru_cache(1 << 11)
def _identity(vertices: tuple[str, ...], edges: tuple[Edge, ...]) -> str:
    """Each level of a hierarchy proposes most of the last level's children again."""
    return identity(Pattern(vertices, edges))
