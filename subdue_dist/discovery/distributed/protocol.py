"""One search over all ranks. A serial run is the same code with one.

Each rank searches its own part and broadcasts its best substructures. Every rank then evaluates
those finalists on its part, the counts are added up, and the master collects the global best.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.distributed.boundary import Seam
from subdue_dist.discovery.distributed.checkpoint import Logbook, Outcome
from subdue_dist.discovery.distributed.overlooked import overlooked_edges
from subdue_dist.discovery.scoring.incremental import least_in_rows
from subdue_dist.discovery.scoring.measure import Evidence, Measure, measure_name
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.discovery.search.beam import Beam, Candidate, State
from subdue_dist.discovery.search.discriminative import beam_for
from subdue_dist.isomorphism.match import Instances
from subdue_dist.model.embeddings import Copies
from subdue_dist.model.part import Part, Vertices
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.result import Extent, Iteration
from subdue_dist.model.settings import Settings
from subdue_dist.model.substructure import Substructure
from subdue_dist.model.symmetry import identity

_SECONDS_BETWEEN_MEETINGS = 0.25
_SECONDS_OF_GRACE = 0.7
"""After a stop, the finalists get this long to be evaluated."""
_SPARE_FINALISTS = 2
_FINALIST_EFFORT = 4
"""How many times the search's limit on steps a finalist's matching may take."""


_MOST_REFINED = 24
"""How many of the substructures that were extended are tried as chains or with variables."""

MakeScorer = Callable[[Part, Measure, Callable[[], object]], Scorer]


class Finalist(NamedTuple):
    pattern: Pattern
    value: float
    instances: Instances
    crossing: list[Vertices]
    evidence: Evidence
    copies: Copies | None = None
    complete: bool = True


def with_measure(settings: Settings, positive: NDArray[np.bool_]) -> Settings:
    """The settings for a search of these examples."""
    if not positive.any():
        raise UsageError("every example is negative, and a search needs a positive one")
    return replace(settings, eval=measure_name(settings.eval, positive))


class Search:
    """Every method is collective. Results hold their instances on the master only."""

    def __init__(self, job: Job, part: Part, measure: Measure, scorer: MakeScorer = Scorer) -> None:
        self._job, self._ranks, self._part = job, job.ranks, part
        self._deadline: float | None = 0.0
        self._scorer = scorer(part, measure, self._should_stop)
        self.most_steps = _FINALIST_EFFORT * self._scorer.matcher.most_steps
        self._trail: list[Candidate] = []
        self.given_up = 0
        """How many patterns had too many matches to be evaluated."""
        shares = job.ranks.allgather((self._scorer.baseline, part.piece.owned, part.piece.size))
        self.baseline: Evidence = reduce(add, (baseline for baseline, _, _ in shares))
        self._parts = sum(owned > 0 for _, owned, _ in shares)
        self.is_cut = any(owned < size for _, owned, size in shares)
        self._seam = Seam(job.ranks, self._scorer, self._should_stop) if self.is_cut else None

    def run(
        self, settings: Settings, logbook: Logbook, primers: Sequence[Pattern] = ()
    ) -> Iteration:
        return self.conclude(self.nominate(settings, logbook, primers), settings, logbook, self)

    def nominate(self, settings: Settings, logbook: Logbook, primers: Sequence[Pattern]) -> Outcome:
        with self._job.phase("searching"):
            outcome = logbook.next_outcome() or self._nominate(settings, logbook, primers)
            if self._parts == 1 or self._scorer.measure.counts_examples:
                return outcome
            seeds = overlooked_edges(self._ranks, self._part, settings.beam)
            if not seeds or self._job.agreed_stop():
                return outcome
            start = State(queue=[*map(Candidate, seeds)], level=1)
            more = logbook.next_outcome() or self._nominate(settings, logbook, (), start)
            return outcome.joined(more)

    def conclude(
        self, outcome: Outcome, settings: Settings, logbook: Logbook, judge: "Search"
    ) -> Iteration:
        """The `judge` evaluates the finalists: this search, unless its own parts cannot."""
        with self._job.phase("evaluating"):
            winners = judge._winners(outcome.finalists, settings.nsubs)
            judge._scorer.release()  # to make room on the master for all the instances
            best = tuple(judge._collect(finalist) for _, finalist in winners)
        ended = outcome.ended
        if judge.given_up:
            ended += f"; {judge.given_up} of its finalists had too many matches to be evaluated"
        if not self._job.share_stop() and settings.refines and not judge.given_up:
            places = sorted({place for place, _ in winners})
            logbook.narrow(Outcome([outcome.finalists[place] for place in places], outcome.ended))
        labels = len(self._part.catalogue.labels)
        extents = self._extent(True), self._extent(False)
        trail = tuple((each.pattern, each.value) for each in self._trail)
        return Iteration(best, *extents, labels, self._parts, ended, trail)

    def _nominate(
        self,
        settings: Settings,
        logbook: Logbook,
        primers: Sequence[Pattern],
        start: State | None = None,
    ) -> Outcome:
        """The search begins with the primers and every edge, unless it has another `start`."""
        self._deadline = 0.0
        kept = settings.nsubs + _SPARE_FINALISTS * (self._parts > 1)
        state = logbook.resumed_state() or start
        beam = beam_for(self._scorer, settings, kept, state or State())
        if state is None:
            beam.start(primers)
        stopped = self._advance(beam, logbook)
        reports = self._ranks.allgather((beam.state.best, beam.state.ended, self._part.piece.owned))
        # The parts vote, so that the work of evaluating does not grow with their number.
        patterns: dict[str, Pattern] = {}
        votes: dict[str, float] = {}
        for best, _, _ in reports:
            for place, candidate in enumerate(best):
                patterns.setdefault(name := identity(candidate.pattern), candidate.pattern)
                votes[name] = votes.get(name, 0) + 1 / (1 + place)
        finalists = [patterns[name] for name in sorted(votes, key=lambda name: -votes[name])]
        endings = dict.fromkeys(str(ended) for _, ended, owned in reports if owned)
        finalists, self._trail = finalists[: 3 * kept], beam.state.trail
        if settings.refines:
            finalists = self._with_stepping_stones(finalists, settings.minsize)
        outcome = Outcome(finalists, stopped or "; ".join(endings))
        if not stopped:
            logbook.record(outcome)
        return outcome

    def _with_stepping_stones(self, finalists: list[Pattern], minsize: int) -> list[Pattern]:
        """What is best as a chain, or with a variable, need not be among the best as it is."""
        trail = [each for trail in self._ranks.allgather(self._trail) for each in trail]
        patterns = {identity(pattern): pattern for pattern in finalists}
        for each in sorted(trail, key=lambda each: -each.value):
            if (
                len(patterns) < len(finalists) + _MOST_REFINED
                and len(each.pattern.vertices) >= minsize
            ):
                patterns.setdefault(identity(each.pattern), each.pattern)
        return list(patterns.values())

    def _advance(self, beam: Beam, logbook: Logbook) -> str | None:
        """Search until every rank has ended; or return why they stopped."""
        job, state = self._job, beam.state
        while True:
            # Ranks need only meet on the way to save their states together.
            meeting = time.monotonic() + (_SECONDS_BETWEEN_MEETINGS if logbook.enabled else np.inf)
            while not state.ended and time.monotonic() < meeting and not job.stop_reason():
                beam.advance()
                if state.best:
                    job.progress(f"level {state.level}, best value {state.best[0].value:.5f}")
            ended, due = zip(*self._ranks.allgather((state.ended, logbook.due())), strict=True)
            if all(ended):
                return None
            stopped = job.agreed_stop()
            if stopped or any(due):
                logbook.save(state)
            if stopped:
                return stopped

    def evaluate(self, patterns: Sequence[Pattern], kept: int) -> tuple[Substructure, ...]:
        """The best of these patterns, each with its instances in the whole graph."""
        return tuple(self._collect(finalist) for _, finalist in self._winners(patterns, kept))

    def _winners(self, patterns: Sequence[Pattern], kept: int) -> list[tuple[int, Finalist]]:
        """Each with the place of the pattern that it came from."""
        self._deadline = None
        best: list[tuple[int, Finalist]] = []
        for done, pattern in enumerate(patterns):
            if best and any(self._ranks.allgather(self._should_stop())):
                break
            self._job.progress("evaluating the finalists", done, len(patterns))
            best += [(done, finalist) for finalist in self._evaluate(pattern)]
            best = sorted(best, key=lambda each: -each[1].value)[:kept]
        return best

    def assess(self, pattern: Pattern) -> tuple[Substructure, Evidence] | None:
        """One pattern as it is, with what its value was made from."""
        for finalist in self._evaluate(pattern):
            return self._collect(finalist), finalist.evidence
        return None

    def _evaluate(self, pattern: Pattern) -> Iterable[Finalist]:
        scorer = self._scorer
        plan = scorer.plan(pattern)
        if plan is None:
            return []
        most_steps, crossing = self.most_steps, []
        if self._seam:
            cover, instances = self._seam.cover(plan, most_steps)
            crossing.append(instances)
        else:
            cover = scorer.cover(plan, most_steps)
        shares, complete = zip(
            *self._ranks.allgather((cover.evidence, cover.complete)), strict=True
        )
        if not all(complete) and not self._job.agreed_stop():
            self.given_up += 1
            return []
        evidence = reduce(add, shares)
        value = scorer.measure.value(plan.pattern, evidence, self.baseline)
        return [
            Finalist(plan.pattern, value, cover.instances, crossing, evidence, None, all(complete))
        ]

    def _collect(self, finalist: Finalist) -> Substructure:
        def gathered(column: str, width: int | None = None) -> NDArray:
            """A column at a time, which keeps the master's peak memory down."""
            rows = [getattr(self._part.piece.vertices, column)[finalist.instances[:, :width]]]
            rows += [getattr(crossing, column)[:, :width] for crossing in finalist.crossing]
            own = np.concatenate(rows)
            return np.concatenate(self._ranks.gather(own) or [own])

        positions = gathered("position")
        order = np.argsort(least_in_rows(positions), kind="stable")
        positions, ids = positions[order], gathered("id")[order]
        examples = gathered("example", width=1)[order, 0]
        positive = self._part.catalogue.positive[examples]
        instances = ids, positions, examples, positive
        return Substructure(
            finalist.pattern, finalist.value, *instances, complete=finalist.complete
        )

    def _extent(self, positive: bool) -> Extent:
        catalogue, tally = self._part.catalogue, self.baseline.tallies[not positive]
        examples = int((catalogue.positive == positive).sum())
        return Extent(examples, tally.vertices, tally.edges, tally.bits(len(catalogue.labels)))

    def _should_stop(self) -> bool:
        if not self._job.stop_reason():
            return False
        if self._deadline is None:
            self._deadline = time.monotonic() + _SECONDS_OF_GRACE
        return time.monotonic() > self._deadline
