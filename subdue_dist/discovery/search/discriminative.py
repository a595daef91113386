"""The beam search under a measure that counts examples.

Such a measure is flat at first: every example holds every small pattern. So the beam is not ranked
by value alone. It takes children in turn from three rankings:

- by how well their *number* of instances tells the classes apart, which shows the way to a
  substructure long before any example lacks it;
- by the sum of value and upper bound;
- by value.

A child comes after all the others if it is spread over the examples just as a better one is, or if
it is *uninformative*: it only adds a dead end that every instance has.
At the end, the best loses each edge that it does not need.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.discovery.scoring.measure import Counts, Scores, Separation, by_class
from subdue_dist.discovery.search.beam import Beam
from subdue_dist.discovery.search.extend import extended
from subdue_dist.discovery.search.occurrence_cache import (
    EMPTY,
    ExtensionCounts,
    OccurrenceCache,
    SupportSet,
)
from subdue_dist.discovery.search.state import Candidate, State
from subdue_dist.model.pattern import Pattern, without_edge
from subdue_dist.model.settings import Settings

_QUEUED_FOR_A_SLOT = 4
_SHARE_FOR_TRIMMING = 4


class _Profile(NamedTuple):
    """How each of some patterns is spread over the examples."""

    counts: Counts
    contrast: Scores
    """The highest correlation between the log of its instances and being of one class."""
    signature: Scores
    """A hash, equal for two patterns whose numbers of instances are in proportion everywhere."""


class ContrastBeam(Beam):
    def __init__(
        self,
        cache: OccurrenceCache,
        measure: Separation,
        settings: Settings,
        kept: int,
        state: State,
    ) -> None:
        super().__init__(cache.scorer, settings, kept, state)
        self._cache, self._measure = cache, measure
        self._totals = by_class(measure, cache.scorer.part.examples)
        counted = measure.classes < measure.class_count
        self._hash_weights = np.zeros(len(counted))
        self._hash_weights[counted] = np.random.default_rng(0).integers(1 << 20, size=counted.sum())
        # A class is sought if a pattern scores better in just its examples than in all.
        alone = measure.score(np.diag(self._totals), self._totals)
        self._sought = alone > measure.score(self._totals, self._totals) + 1e-9

    def start(self, primers: Sequence[Pattern]) -> None:
        counts = self._profile([self._cache.lone_vertices]).counts
        scores = np.where(counts.any(axis=1), self._measure.score(counts, self._totals), -np.inf)
        for label in np.argsort(-scores, kind="stable")[: self._kept].tolist():
            self._consider(Candidate(Pattern((self._catalogue.labels[label],), ()), scores[label]))
        self.state.parents = [Candidate(EMPTY)]
        self.state.queue = [Candidate(pattern, priority=np.inf) for pattern in primers]

    def advance(self) -> None:
        """Take one step: extend the beam, value a child, or close the level."""
        state = self.state
        if state.parents:
            self._extend_all()
        elif state.queue and self._wants_children():
            self._assess(state.queue[-1])
        else:
            self._close_level()

    def _extend_all(self) -> None:
        state, tables = self.state, []
        for parent in state.parents:
            may_grow = len(parent.pattern.vertices) < self._largest
            if not (table := self._cache.extensions(parent.pattern, may_grow)):
                return
            tables.append(table)
        state.queue = [*state.queue, *self._proposals(tables)][::-1]
        state.extended += len(tables) * (state.level > 0)
        state.steps += sum(table.steps for table in tables)
        state.parents, state.level = [], state.level + 1

    def _proposals(self, tables: list[ExtensionCounts]) -> Iterator[Candidate]:
        """The children to match, in order. Their priority is their rank, negated."""
        state, measure = self.state, self._measure
        keys = np.concatenate([table.keys for table in tables])
        parent = np.cumsum(keys < 0) - 1
        profile = self._profile(tables)
        edges = np.array([len(table.parent.edges) + 1 for table in tables])[parent]
        value = measure.estimate(profile.counts, edges, self._totals)
        upper_bound = measure.upper_bound(profile.counts, self._totals) - measure.edge_cost * edges
        implied = profile.signature == profile.signature[keys < 0][parent]
        uninformative = (
            implied & self._cache.dead_ends(np.maximum(keys, 0)) if state.level else implied
        )

        live = (keys >= 0) & profile.counts.any(axis=1) & (upper_bound > self._value_to_beat())
        items = np.flatnonzero(live)
        rankings = profile.contrast[items], (value + upper_bound)[items], value[items]
        items = items[_in_turn(rankings, profile.signature[items], uninformative[items])]
        # Those that may enter the best list are matched first, the lowest ranked first: once a
        # higher value is in the list, a lower one could no longer enter.
        by_value = np.argsort(-value[items], kind="stable")[: self._kept]
        contenders = by_value[value[items[by_value]] > self._value_to_beat()].tolist()
        width = self._most_children if self._settings.valuebased else self._settings.beam
        others = range(min(len(items), _QUEUED_FOR_A_SLOT * width))
        for rank in dict.fromkeys([*sorted(contenders, reverse=True), *others]):
            index, key = parent[items[rank]], int(keys[items[rank]])
            child = extended(tables[index].parent, key, self._catalogue)
            yield Candidate(child, state.parents[index].value, float(-rank))

    def _profile(self, tables: list[ExtensionCounts]) -> _Profile:
        starts = np.cumsum([0, *(len(table.keys) for table in tables)])
        item = np.concatenate([each.item + at for each, at in zip(tables, starts, strict=False)])
        example = np.concatenate([table.example for table in tables])
        hits = np.concatenate([table.hits for table in tables])
        width = self._measure.class_count + 1
        cell = item * width + self._measure.classes[example]

        def summed(weights: NDArray | None) -> NDArray:
            return np.bincount(cell, weights, starts[-1] * width).reshape(-1, width)[:, :-1]

        logs = np.log1p(hits)
        contrast = self._correlation(summed(logs), summed(logs * logs).sum(axis=1))
        hashed, total = (
            summed(each).sum(axis=1) for each in (hits * self._hash_weights[example], hits)
        )
        return _Profile(summed(None), contrast, hashed / np.maximum(total, 1))

    def _correlation(self, sums: Scores, squares: Scores) -> Scores:
        count, sizes = max(self._totals.sum(), 1), self._totals[self._sought]
        mean = sums.sum(axis=1) / count
        spread = np.maximum(squares - count * mean * mean, 1e-6)
        excess = sums[:, self._sought] - mean[:, None] * sizes
        scaled = excess / np.sqrt(np.maximum(sizes * (1 - sizes / count), 1e-6))
        return np.round(scaled.max(axis=1, initial=-count) / np.sqrt(spread), 6)

    def _wants_children(self) -> bool:
        state, to_beat = self.state, self._value_to_beat()
        rank = state.queue[-1].priority
        ahead = [
            each for each in state.children if each.priority > rank and each.upper_bound > to_beat
        ]
        slots = {each.value for each in ahead} if self._settings.valuebased else ahead
        return len(slots) < self._settings.beam + self._settings.valuebased

    def _assess(self, child: Candidate) -> None:
        state = self.state
        if not (support := self._cache.support_set(child.pattern)):
            return
        state.queue.pop()
        if support.name in state.seen or len(child.pattern.vertices) > self._largest:
            return
        state.seen[support.name] = None
        state.steps += support.steps
        candidate = self._valued(support)._replace(priority=child.priority)
        if candidate.instances and not (self._settings.prune and candidate.value < child.value):
            state.children.append(candidate)
            self._consider(candidate)

    def _valued(self, support: SupportSet) -> Candidate:
        measure, edges = self._measure, len(support.pattern.edges)
        counts = by_class(measure, support.examples)
        value = float(measure.estimate(counts, edges, self._totals))
        upper_bound = float(measure.upper_bound(counts, self._totals)) - measure.edge_cost * (
            edges + 1
        )
        return Candidate(
            support.pattern, value, upper_bound=upper_bound, instances=int(counts.sum())
        )

    def _close_level(self) -> None:
        state = self.state
        # A level counts as a gain while the best bound does not fall: a plateau may yet end.
        best_bound = max((child.upper_bound for child in state.children), default=-np.inf)
        if best_bound + self._measure.edge_cost + 1e-9 >= state.best_bound:
            state.last_gain = state.level
        if state.best and self._next_beam()[1]:
            trimmed = self._trimmed(state.best[0])
            if self._scorer.matcher.interrupted:
                return
            super()._close_level()
            if trimmed is not state.best[0]:
                others = [each for each in state.best if each.pattern != trimmed.pattern]
                state.best = [trimmed, *others][: self._kept]
        else:
            super()._close_level()
        state.best_bound = best_bound

    def _leaders(self, children: Iterable[Candidate]) -> list[Candidate]:
        ranked = sorted(children, key=lambda child: -child.priority)
        if not self._settings.valuebased:
            return ranked[: self._settings.beam]
        values = {*list(dict.fromkeys(child.value for child in ranked))[: self._settings.beam]}
        return [child for child in ranked if child.value in values]

    def _trimmed(self, best: Candidate) -> Candidate:
        """The same or a higher value, with no edge that could go."""
        steps, smaller = 0, _less_one_edge(best.pattern)
        while steps < self._budget // _SHARE_FOR_TRIMMING and (pattern := next(smaller, None)):
            if len(pattern.vertices) < self._settings.minsize:
                continue
            if not (support := self._cache.support_set(pattern)):
                break
            steps += support.steps
            candidate = self._valued(support)
            if candidate.instances and candidate.value >= best.value:
                best, smaller = candidate, _less_one_edge(candidate.pattern)
        return best


def _in_turn(
    rankings: Sequence[Scores], signature: Scores, uninformative: NDArray[np.bool_]
) -> NDArray:
    """An order that takes the best of each ranking in turn.

    Children whose signature came earlier follow the rest, and uninformative ones follow those.
    """
    orders = np.array([np.lexsort((-rankings[0], -scores, uninformative)) for scores in rankings])
    taken = orders.T.ravel()
    order = taken[np.sort(np.unique(taken, return_index=True)[1])]
    repeats = np.ones(len(order), np.int8)
    repeats[np.unique(signature[order], return_index=True)[1]] = 0
    return order[np.argsort(repeats + 2 * uninformative[order], kind="stable")]


def _less_one_edge(pattern: Pattern) -> Iterator[Pattern]:
    """The connected patterns, with an edge or more, that lack one edge of this."""
    for index in range(len(pattern.edges)):
        smaller = without_edge(pattern, index)
        if smaller.edges and smaller.is_connected():
            yield smaller
