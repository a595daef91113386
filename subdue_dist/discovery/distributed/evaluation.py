"""Values patterns on the whole graph: each rank matches in its part, and the counts are added up.

Every method and function here is collective. Only the master's results hold all the instances.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import add, and_, or_
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.scoring.incremental import least_in_rows
from subdue_dist.discovery.scoring.measure import Evidence, Measure
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.isomorphism.match import Instances
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.substructure import Substructure

_SECONDS_OF_GRACE = 0.7
"""After a stop, the finalists get this long to be evaluated."""
_FINALIST_EFFORT = 4
"""How many times the search's limit on steps a finalist's matching may take."""

MakeScorer = Callable[[Part, Measure, Callable[[], object]], Scorer]


class StopCheck:
    """Tells a scorer when to stop: at once in a search, and after a grace period in evaluating."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._deadline: float | None = 0.0

    def allow_grace(self) -> None:
        """The period begins when the stop is next noticed."""
        self._deadline = None

    def __call__(self) -> bool:
        if not self._job.stop_reason():
            return False
        if self._deadline is None:
            self._deadline = time.monotonic() + _SECONDS_OF_GRACE
        return time.monotonic() > self._deadline


class DistributedScorer:
    """This rank's scorer, with what the ranks know together of the whole graph."""

    def __init__(self, job: Job, part: Part, measure: Measure, make: MakeScorer = Scorer) -> None:
        self.job, self.part, self.measure = job, part, measure
        self.should_stop = StopCheck(job)
        self.local = make(part, measure, self.should_stop)
        self.finalist_steps = _FINALIST_EFFORT * self.local.matcher.most_steps
        piece = part.piece
        self.baseline: Evidence = job.ranks.allreduce(self.local.baseline, add)
        counts = job.ranks.allreduce(np.array([piece.owned > 0, piece.size - piece.owned]), add)
        self.part_count, self.is_cut = int(counts[0]), bool(counts[1])

    def agreed_stop(self) -> bool:
        """Whether any rank has stopped, and used up its grace period."""
        return self.job.ranks.allreduce(self.should_stop(), or_)


class Finalist(NamedTuple):
    plan: Plan
    """Of the pattern that it came from."""
    value: float
    evidence: Evidence
    collect: Callable[[], Substructure]
    """Gathers the instances on the master, which is worth doing for the best only."""


class Evaluator(Protocol):
    scorer: DistributedScorer
    given_up: int
    """How many patterns had too many matches to be evaluated."""

    def evaluate(self, pattern: Pattern) -> Iterable[Finalist]:
        """The pattern as it is, then any refinements of it. Nothing if it cannot be valued."""


def best_finalists(
    evaluator: Evaluator, patterns: Sequence[Pattern], kept: int
) -> list[tuple[int, Finalist]]:
    """The best first, each with the index of the pattern that it came from."""
    scorer = evaluator.scorer
    scorer.should_stop.allow_grace()
    best: list[tuple[int, Finalist]] = []
    for done, pattern in enumerate(patterns):
        if best and scorer.agreed_stop():
            break
        scorer.job.progress("evaluating the finalists", done, len(patterns))
        best += [(done, finalist) for finalist in evaluator.evaluate(pattern)]
        best = sorted(best, key=lambda each: -each[1].value)[:kept]
    return best


class PlainEvaluator:
    """For exact instances that share no vertex. The parts may cut examples."""

    def __init__(
        self, scorer: DistributedScorer, most_steps: int | None = None, counts_only: bool = False
    ) -> None:
        """With `counts_only`, the instances are collected with their examples, but no vertices."""
        self.scorer, self.given_up, self._counts_only = scorer, 0, counts_only
        self._most_steps = most_steps or scorer.finalist_steps
        self._ranks, self._boundary = scorer.job.ranks, None
        if scorer.is_cut:
            from subdue_dist.discovery.distributed.boundary import Boundary

            self._boundary = Boundary(self._ranks, scorer.local, scorer.should_stop)

    def evaluate(self, pattern: Pattern) -> Iterator[Finalist]:
        scorer = self.scorer
        plan = scorer.local.plan(pattern)
        if plan is None:
            return
        crossing = None
        if self._boundary:
            cover, crossing = self._boundary.cover(plan, self._most_steps)
        else:
            cover = scorer.local.cover(plan, self._most_steps)
        complete = self._ranks.allreduce(cover.complete, and_)
        if not complete and not scorer.job.agreed_stop():
            self.given_up += 1
            return
        evidence = self._ranks.allreduce(cover.evidence, add)
        value = scorer.measure.value(plan.pattern, evidence, scorer.baseline)
        collect = partial(self._collect, plan.pattern, value, cover.instances, crossing, complete)
        yield Finalist(plan, value, evidence, collect)

    def _collect(
        self,
        pattern: Pattern,
        value: float,
        inside: Instances,
        crossing: Instances | None,
        complete: bool,
    ) -> Substructure:
        ranks, part = self._ranks, self.scorer.part
        if self._boundary:
            self._boundary.directory.release()  # to make room on the master

        def column(name: str, width: int | None = None) -> NDArray:
            values = getattr(part.piece.vertices, name)
            own = values.take(inside[:, :width])
            if self._boundary and crossing is not None:
                parted = self._boundary.directory.values_at(crossing[:, :width], values)
                return np.concatenate([own, parted])
            return own

        def gathered(own: NDArray) -> NDArray:
            return np.concatenate(shares) if len(shares := ranks.gather(own)) > 1 else own

        examples = column("example", width=1)[:, 0]
        if self._counts_only:
            examples = gathered(examples)
            positions = ids = np.empty((len(examples), 0), np.int32)
        else:
            positions = column("position")
            in_order = self._sorting_by(least_in_rows(positions))
            positions = gathered(in_order(positions))
            ids, examples = gathered(in_order(column("id"))), gathered(in_order(examples))
        positive = part.catalogue.positive[examples]
        return Substructure(pattern, value, ids, positions, examples, positive, complete=complete)

    def _sorting_by(self, keys: NDArray) -> Callable[[NDArray], NDArray]:
        """Each rank sorts a range of a column's rows, so that the master only joins them."""
        send: Callable[[NDArray], NDArray] = np.asarray
        if self.scorer.part_count > 1:
            from subdue_dist.distribution.routing import route_to_ranges

            send = route_to_ranges(self._ranks, keys).send
        order = np.argsort(send(keys))
        return lambda rows: send(rows).take(order, axis=0)
