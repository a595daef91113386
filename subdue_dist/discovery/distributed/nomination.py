"""Each rank runs the beam search on its own part, and the parts vote for the finalists."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from subdue_dist.discovery.distributed.checkpoint import Outcome, SearchCheckpoint
from subdue_dist.discovery.distributed.evaluation import DistributedScorer
from subdue_dist.discovery.distributed.overlooked import overlooked_edges
from subdue_dist.discovery.scoring.measure import Separation
from subdue_dist.discovery.search.beam import Beam
from subdue_dist.discovery.search.racing import spares
from subdue_dist.discovery.search.state import Candidate, State
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import Settings

_SECONDS_BETWEEN_SYNCS = 0.25
_SPARE_FINALISTS = 2
_FEW_EDGES = 1000
"""In a cut part with fewer, the shape of the part decides which substructure is best there."""
_MOST_RETRIED = 64
_MANY_EDGES = 250_000
"""With more, evaluating a spare finalist costs as much as the search."""
MOST_REFINED = 24
"""How many of the substructures that were extended are tried as chains or with variables."""


class Nomination:
    """Every method is collective."""

    def __init__(
        self,
        scorer: DistributedScorer,
        settings: Settings,
        checkpoint: SearchCheckpoint,
        refined: int = MOST_REFINED,
    ) -> None:
        self._refined = refined
        self._scorer, self._settings, self._checkpoint = scorer, settings, checkpoint
        self._job, self._ranks = scorer.job, scorer.job.ranks
        self.trail: list[Candidate] = []
        """Every level's beam in this rank's last search."""

    def run(self, primers: Sequence[Pattern]) -> Outcome:
        scorer, checkpoint = self._scorer, self._checkpoint
        outcome = checkpoint.next_outcome() or self._search(primers)
        if scorer.part_count == 1 or scorer.measure.counts_examples:
            return outcome
        seeds = overlooked_edges(self._ranks, scorer.part, self._settings.beam)
        if not seeds or self._job.agreed_stop():
            return outcome
        start = State(queue=[*map(Candidate, seeds)], level=1)
        return outcome.joined(checkpoint.next_outcome() or self._search((), start))

    def _search(self, primers: Sequence[Pattern], start: State | None = None) -> Outcome:
        """The search begins with the primers and every edge, unless it has another `start`."""
        scorer, settings = self._scorer, self._settings
        kept = settings.nsubs + _SPARE_FINALISTS * (scorer.part_count > 1)
        state = self._checkpoint.resumed_state() or start
        beam = self._beam(kept, state or State())
        if state is None:
            beam.start(primers)
        stopped = self._advance(beam)
        reports = self._ranks.allgather(
            (beam.finalists(), beam.state.ended, scorer.part.piece.owned)
        )
        best_lists = [best for best, _, owned in reports if owned]
        finalists = _by_votes(best_lists)[: 3 * kept]
        if scorer.part.catalogue.edge_count >= _MANY_EDGES:
            finalists = _fewer(finalists, best_lists, settings.nsubs)
        endings = dict.fromkeys(str(ended) for _, ended, owned in reports if owned)
        self.trail = beam.state.trail
        if settings.refines:
            finalists = self._with_parents(finalists, self._refined)
        elif scorer.is_cut and scorer.part.catalogue.edge_count < _FEW_EDGES * scorer.part_count:
            finalists = self._with_parents(finalists, _MOST_RETRIED)
        outcome = Outcome(finalists, stopped or "; ".join(endings))
        if not stopped:
            self._checkpoint.record(outcome)
        return outcome

    def _beam(self, kept: int, state: State) -> Beam:
        scorer = self._scorer.local
        if not isinstance(scorer.measure, Separation):
            return Beam(scorer, self._settings, kept, state, self._scorer.part_count)
        from subdue_dist.discovery.search.discriminative import ContrastBeam
        from subdue_dist.discovery.search.occurrence_cache import OccurrenceCache

        return ContrastBeam(OccurrenceCache(scorer), scorer.measure, self._settings, kept, state)

    def _with_parents(self, finalists: list[Pattern], most: int) -> list[Pattern]:
        """Add the best that were extended: one may win uncut, as a chain or with a variable."""
        trail = [each for trail in self._ranks.allgather(self.trail) for each in trail]
        patterns = dict.fromkeys(finalists)
        for each in sorted(trail, key=lambda each: -each.value):
            if (
                len(patterns) < len(finalists) + most
                and len(each.pattern.vertices) >= self._settings.minsize
            ):
                patterns.setdefault(each.pattern)
        return list(patterns)

    def _advance(self, beam: Beam) -> str | None:
        """Search until every rank has ended; or return why they stopped."""
        job, state, checkpoint = self._job, beam.state, self._checkpoint
        while True:
            # Before the end, ranks synchronise only to save their states together.
            sync = time.monotonic() + (_SECONDS_BETWEEN_SYNCS if checkpoint.enabled else np.inf)
            while not state.ended and time.monotonic() < sync and not job.stop_reason():
                beam.advance()
                if state.best:
                    job.progress(f"level {state.level}, best value {state.best[0].value:.5f}")
            ended, due = zip(*self._ranks.allgather((state.ended, checkpoint.due())), strict=True)
            if all(ended):
                return None
            stopped = job.agreed_stop()
            if stopped or any(due):
                checkpoint.save(state)
            if stopped:
                return stopped


def _fewer(finalists: list[Pattern], best_lists: list[list[Candidate]], kept: int) -> list[Pattern]:
    """If all parts have the same best, the only spares are those that came close to it."""
    if not all(best_lists) or len({best[0].pattern for best in best_lists}) > 1:
        return finalists
    pooled = _pooled(best_lists)
    best = pooled.pop(best_lists[0][0].pattern)
    close = {each.pattern for each in spares(best, sorted(pooled.values(), key=lambda c: -c.value))}
    return finalists[:kept] + [each for each in finalists[kept:] if each in close]


def _pooled(best_lists: list[list[Candidate]]) -> dict[Pattern, Candidate]:
    """Each pattern's mean value in the parts that list it, if half do. Their errors average out."""
    estimates = defaultdict(list)
    for candidate in chain.from_iterable(best_lists):
        estimates[candidate.pattern].append(candidate)
    return {
        pattern: Candidate(
            pattern,
            sum(each.value for each in listed) / len(listed),
            error=math.hypot(*(each.error for each in listed)) / len(listed),
        )
        for pattern, listed in estimates.items()
        if 2 * len(listed) >= len(best_lists)
    }


def _by_votes(best_lists: list[list[Candidate]]) -> list[Pattern]:
    """A part gives its nth best 1/n of a vote. So more parts need no more finalists."""
    votes: dict[Pattern, float] = {}
    for best in best_lists:
        for place, candidate in enumerate(best, 1):
            votes[candidate.pattern] = votes.get(candidate.pattern, 0) + 1 / place
    return sorted(votes, key=lambda pattern: -votes[pattern])
