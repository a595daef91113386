"""SUBDUE's beam search (Cook and Holder, 1994) over one part.

Each level extends the beam's patterns by one edge, matches and values the children with the best
estimates, and keeps the best as the next beam. In a large part the values are themselves estimated
from samples, which grow only for candidates that are too close to rank.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from subdue_dist.discovery.scoring.measure import Compression, Counts
from subdue_dist.discovery.scoring.sampling import (
    EXACT,
    FIRST_SAMPLE,
    MORE_EVIDENCE,
    Estimate,
    SampledInstances,
    Sampler,
)
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.discovery.search import racing, stopping
from subdue_dist.discovery.search.alignment import aligned_patterns
from subdue_dist.discovery.search.double import doubled, may_double
from subdue_dist.discovery.search.extend import MOST_COUNTED, Extender, Keys, extended
from subdue_dist.discovery.search.state import Candidate, State
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.settings import LARGEST_PATTERN, Settings
from subdue_dist.model.symmetry import identity

_STEPS_OF_OVERHEAD = 500
"""The cost of planning a pattern, for each of its vertices and edges."""
_CHEAP_LEVEL_STEPS = 600_000
_CHEAP_LEVEL_CHILDREN = 32
_CHILDREN_IF_NARROWED = 3
_SPARE_VERIFICATIONS = 9
_CLEAR_HITS = 64


class Beam:
    def __init__(
        self, scorer: Scorer, settings: Settings, kept: int, state: State, parts: int = 1
    ) -> None:
        """`kept` is the length of the best list, and `parts` how many are being searched."""
        self._scorer, self._settings, self._kept, self.state = scorer, settings, kept, state
        self._catalogue = scorer.part.catalogue
        self._largest = min(settings.maxsize or LARGEST_PATTERN, LARGEST_PATTERN)
        self._least_children = max(2 * settings.beam, kept)
        self._most_children = max(
            self._least_children * (1 + settings.valuebased), _CHEAP_LEVEL_CHILDREN
        )
        entries = len(scorer.part.piece.adjacency.entry)
        self._budget = max(settings.beam, 4) * (25_000_000 + 75 * entries)
        self._parts = parts
        self._crosses_plateaus = settings.limit is None and not scorer.measure.counts_examples

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(self._scorer, self._settings.seed, self._parts)

    @cached_property
    def _break_even(self) -> float:
        measure = self._scorer.measure
        assert isinstance(measure, Compression)
        return measure.break_even(self._scorer.baseline)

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
        """Take one step: extend a parent, value a child, improve an estimate or close the level."""
        state = self.state
        if len(state.offers) < len(state.parents):
            self._extend(state.parents[len(state.offers)])
        elif state.parents:
            self._fill_queue()
        elif state.queue and self._wants_children():
            self._assess(state.queue[-1])
        elif not self._improve_an_estimate():
            self._close_level()

    def finalists(self) -> list[Candidate]:
        """The best list, and any others that its estimates do not rule out as the best."""
        best = self.state.best
        if all(each.sample_size == EXACT for each in best):
            return best
        listed = {each.pattern for each in best}
        return best + racing.spares(best[0], [c for c in self._ranked() if c.pattern not in listed])

    def _extend(self, parent: Candidate) -> None:
        pattern, scorer = parent.pattern, self._scorer
        plan = scorer.plan(pattern)
        assert plan is not None
        size = len(pattern.vertices)
        doubles = 2 * size <= self._largest and may_double(scorer.part, parent.instances, size)
        sample, keys, counts = self._extensions(plan, parent, doubles)
        if scorer.matcher.interrupted:
            return
        self.state.parents[len(self.state.offers)] = parent._replace(pattern=plan.pattern)
        self._offer(keys, counts, len(pattern.edges) + 1)
        if doubles:
            patterns = doubled(scorer.part, sample.instances)
            self.state.queue += [Candidate(double, parent.value) for double in patterns]
        self.state.extended += 1
        self.state.steps += sample.steps + self._overhead(plan)

    def _extensions(
        self, plan: Plan, parent: Candidate, exact: bool
    ) -> tuple[SampledInstances, Keys, Counts]:
        """For a strong parent, the sample grows until some extension stands out from chance."""
        may_grow = len(plan.order) < self._largest
        sample_size = EXACT if exact else self._sampler.first_size
        top = max(each.value for each in (parent, *self.state.best))
        is_weak = top - parent.value > abs(top - self._break_even) / 2
        while True:
            sample = self._sampler.instances(plan, sample_size)
            keys, counts = self._extender.extensions(plan, sample.instances, may_grow, sample.scale)
            is_clear = counts.max(initial=0) >= _CLEAR_HITS * sample.scale
            is_large = 2 * len(sample.instances) > MOST_COUNTED
            if sample.size == EXACT or is_weak or is_clear or is_large:
                return sample, keys, counts
            sample_size = sample.size * MORE_EVIDENCE

    def _overhead(self, plan: Plan) -> int:
        """A narrow beam soon reaches large patterns, whose symmetries take long to plan."""
        symmetric = (len(plan.orbits) - len(set(plan.orbits))) * self.state.narrowed
        return _STEPS_OF_OVERHEAD * plan.pattern.size * (1 + symmetric // 2)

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
        if self.state.narrowed:
            return len(self.state.children) < _CHILDREN_IF_NARROWED
        count = len(self.state.children) - self.state.primers * (self.state.level == 1)
        cheap = self.state.steps - self.state.level_began < _CHEAP_LEVEL_STEPS
        generous = cheap or self._settings.valuebased
        return count < (self._most_children if generous else self._least_children)

    def _assess(self, child: Candidate) -> None:
        state, scorer = self.state, self._scorer
        name = _identity(child.pattern.vertices, child.pattern.edges)
        plan = None if name in state.seen else scorer.plan(child.pattern)
        if plan is None or len(child.pattern.vertices) > self._largest:
            state.queue.pop()
            return
        estimate = self._sampler.estimate(plan, self._sampler.first_size)
        if scorer.matcher.interrupted:
            return
        state.queue.pop()
        state.seen[name] = None
        state.steps += estimate.sample.steps + self._overhead(plan)
        pruned = self._settings.prune and estimate.value + estimate.error < child.value
        if estimate.value > -np.inf and not pruned:
            state.children.append(self._candidate(plan.pattern, estimate))
            self._consider(state.children[-1])

    def _candidate(self, pattern: Pattern, estimate: Estimate) -> Candidate:
        value, error, counts, sample = estimate
        upper_bound = float(self._scorer.measure.upper_bound(counts, self._scorer.totals))
        instances = round(float(counts.sum()))
        return Candidate(pattern, value, value, upper_bound, instances, sample.size, error)

    def _improve_an_estimate(self) -> bool:
        """False if none needs it."""
        state, width = self.state, 1 if self.state.narrowed else self._settings.beam
        if self._sampler.first_size == EXACT:
            return False
        sharers = FIRST_SAMPLE / self._sampler.first_size
        if close := racing.too_close(state.children, width, state.best, self._break_even, sharers):
            self._revalue(close, close.sample_size * MORE_EVIDENCE)
            return True
        # A small gain may be none at all. Its instances are few, so its exact value is cheap.
        estimated = [each for each in state.best if each.sample_size != EXACT]
        if (
            not estimated
            or racing.is_clear_gain(state.best[0].value, self._break_even)
            or not self._next_beam()[1]
        ):
            return False
        if state.verified == self._kept + _SPARE_VERIFICATIONS:
            state.best = [c for c in self._ranked() if c.sample_size == EXACT][: self._kept]
            return False
        self._revalue(estimated[0], EXACT)
        state.verified += not self._scorer.matcher.interrupted
        return True

    def _revalue(self, old: Candidate, sample_size: int) -> None:
        state, plan = self.state, self._scorer.plan(old.pattern)
        assert plan is not None
        new = self._candidate(old.pattern, self._sampler.estimate(plan, sample_size))
        if self._scorer.matcher.interrupted:
            return
        for candidates in (state.children, state.trail, state.best):
            candidates[:] = [new if each.pattern == old.pattern else each for each in candidates]
        state.best = self._ranked()[: self._kept]

    def _ranked(self) -> list[Candidate]:
        """All that are remembered and may be reported, the best first."""
        state = self.state
        known = {
            each.pattern: each
            for each in (*state.best, *state.trail, *state.children)
            if len(each.pattern.vertices) >= self._settings.minsize and each.value > -np.inf
        }
        return sorted(known.values(), key=lambda each: -each.value)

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
        state.queue, state.children = [], []
        if state.parents and self._crosses_plateaus:
            state.losses = stopping.losses(state, state.parents[0])
            state.leaders.append(state.parents[0])
            would_end = state.ended or stopping.reason_to_end(state, self._budget)
            if would_end and not state.narrowed:
                state.narrowed, state.queue = True, self._aligned()
                if state.queue:
                    state.parents, state.ended = state.parents[:1], None
        state.trail += state.parents

    def _aligned(self) -> list[Candidate]:
        best = self.state.best
        least = len(best[0].pattern.vertices) if best else 1
        proposals = (
            Candidate(pattern, instances=count)
            for pattern, count in aligned_patterns(self._scorer.part, least, self._largest)
        )
        return [each for each in proposals if stopping.is_promising(each, best)]

    def _next_beam(self) -> tuple[list[Candidate], str | None]:
        """With the reason to end, if there is one."""
        state, limit = self.state, self._settings.limit
        beam = self._leaders(
            child for child in state.children if child.upper_bound > self._value_to_beat()
        )
        if not beam:
            return beam, stopping.EXHAUSTED
        if limit is not None:
            beam = beam[: limit - state.extended]
            return beam, None if beam else stopping.AT_LIMIT
        reason = stopping.reason_to_end(state, self._budget)
        if not self._crosses_plateaus:
            return beam, reason
        if reason or state.narrowed:
            if stopping.may_cross_plateau(state, beam[0], self._budget):
                return beam[:1], None
            return beam, reason or stopping.TOO_RARE
        is_clear = racing.is_clear_gain(self._value_to_beat(), self._break_even)
        too_rare = is_clear and stopping.are_too_rare(beam, state.best)
        return beam, stopping.TOO_RARE if too_rare else None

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
