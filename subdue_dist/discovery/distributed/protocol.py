"""One iteration of discovery over all ranks. A serial run is the same code with one.

Each rank searches its own part and broadcasts its best substructures. Every rank then evaluates
those finalists on its part, the counts are added up, and the master collects the global best.
"""

from collections.abc import Callable, Sequence

from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.distributed.checkpoint import Outcome, SearchCheckpoint
from subdue_dist.discovery.distributed.evaluation import (
    DistributedScorer,
    Evaluator,
    PlainEvaluator,
    best_finalists,
)
from subdue_dist.discovery.distributed.nomination import MOST_REFINED, Nomination
from subdue_dist.discovery.scoring.measure import Compression, named_measure
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.result import Extent, Iteration
from subdue_dist.model.settings import Settings
from subdue_dist.model.substructure import Substructure


def run_iteration(
    job: Job,
    part: Part,
    settings: Settings,
    checkpoint: SearchCheckpoint,
    primers: Sequence[Pattern],
    uncut_part: Callable[[], Part] | None = None,
    refined: int = MOST_REFINED,
    counts_only: bool = False,
) -> Iteration:
    """Collective. Instances with details are evaluated on `uncut_part()`, if `part` is cut."""
    with job.phase("searching"):
        measure = named_measure(settings.eval, part.catalogue)
        if settings.extended:
            from subdue_dist.discovery.distributed.detailed_evaluation import (
                DetailedEvaluator,
                detailed_scorer,
            )

            detailed = detailed_scorer(settings)
        scorer = DistributedScorer(job, part, measure, detailed if settings.threshold else Scorer)
        nomination = Nomination(scorer, settings, checkpoint, refined)
        outcome = nomination.run(primers)
        # A search with overlap alone can miss the best, whose fragments may overlap at every hub.
        # Where examples are counted it is not needed, as overlap adds no example.
        if settings.overlap and not measure.counts_examples and not job.agreed_stop():
            scorer = DistributedScorer(job, part, measure, detailed)
            nomination = Nomination(scorer, settings, checkpoint, refined)
            outcome = nomination.run(primers).joined(outcome)

    with job.phase("evaluating"):
        evaluator: Evaluator
        if settings.extended:
            uncut = uncut_part() if uncut_part and scorer.is_cut else part
            evaluator = DetailedEvaluator(DistributedScorer(job, uncut, measure, detailed))
        else:
            evaluator = PlainEvaluator(scorer, counts_only=counts_only)
        best, ended = _conclude(evaluator, outcome, settings, checkpoint)

    return Iteration(
        substructures=best,
        positive=_extent(scorer, True),
        negative=_extent(scorer, False),
        classes=part.catalogue.classes,
        label_count=len(part.catalogue.labels),
        parts=scorer.part_count,
        ended=ended,
        trail=tuple((each.pattern, each.value) for each in nomination.trail),
        break_even=(
            measure.break_even(scorer.baseline)
            if isinstance(measure, Compression)
            else float("-inf")
        ),
    )


def _conclude(
    evaluator: Evaluator, outcome: Outcome, settings: Settings, checkpoint: SearchCheckpoint
) -> tuple[tuple[Substructure, ...], str]:
    """The best finalists with their instances, and why the search ended."""
    winners = best_finalists(evaluator, outcome.finalists, settings.nsubs)
    evaluator.scorer.local.release()  # to make room on the master for all the instances
    best = tuple(finalist.collect() for _, finalist in winners)
    stopped, ended = evaluator.scorer.job.share_stop(), outcome.ended
    if evaluator.given_up:
        ended += f"; {evaluator.given_up} of its finalists had too many matches to be evaluated"
    elif settings.refines and not stopped:
        places = sorted({place for place, _ in winners})
        checkpoint.narrow(Outcome([outcome.finalists[place] for place in places], ended))
    return best, ended


def _extent(scorer: DistributedScorer, positive: bool) -> Extent:
    catalogue, counts = scorer.part.catalogue, scorer.baseline.graph_counts[not positive]
    examples = int((catalogue.positive == positive).sum())
    return Extent(examples, counts.vertices, counts.edges, counts.bits(len(catalogue.labels)))
