"""The instances of given patterns and what they compress, as every rank runs it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from subdue_dist.analysis.matching.finding import Finding, Lengths
from subdue_dist.analysis.matching.images import image_supports
from subdue_dist.analysis.matching.impossible import why_impossible
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.distributed.detailed_evaluation import DetailedEvaluator, detailed_scorer
from subdue_dist.discovery.distributed.evaluation import (
    DistributedScorer,
    Evaluator,
    PlainEvaluator,
)
from subdue_dist.discovery.scoring.detailed import DetailedScorer, FoundEmbeddings
from subdue_dist.discovery.scoring.measure import Compression, Evidence, Measure, named_measure
from subdue_dist.distribution.loading import load_input
from subdue_dist.formats import GraphSource, ReadOptions
from subdue_dist.formats.background import PatternSource, read_substructures
from subdue_dist.isomorphism.backjumping import UNLIMITED
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.description_length import pattern_counts
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import Settings
from subdue_dist.model.substructure import Substructure

MOST_LISTED = 20_000_000
"""Vertices in the overlapping instances of one pattern that one rank lists."""
MOST_LISTED_IN_ALL = 100_000_000
"""The same for all patterns together. Beyond it, each gets an equal share of `MOST_LISTED`."""


def run_matching(
    job: Job,
    pattern: PatternSource | None,
    source: GraphSource | None,
    reading: ReadOptions,
    settings: Settings,
    invert: bool = False,
) -> Finding:
    """Only the master needs the sources, and only its result holds the instances."""
    ranks = job.ranks
    if invert:  # overlap adds no example
        settings = replace(settings, overlap=False)
    with job.phase("reading"):
        keep_shards = not settings.extended and settings.parts is None
        loaded = load_input(job, source, reading, keep_shards, in_slices=True)
        patterns = ranks.broadcast(
            ranks.is_master and read_substructures(pattern, loaded.pattern_reading(reading))
        )
        if not patterns:
            raise UsageError("no pattern was given")
        part = loaded.part(settings, may_cut=not settings.extended)
        names = loaded.example_names
        del loaded
        measure = named_measure(settings.eval, part.catalogue)
        evaluator = _evaluator(job, part, measure, settings, len(patterns))
        baseline = evaluator.scorer.baseline
    if not settings.threshold and (cause := why_impossible(patterns, part.catalogue)):
        job.note(cause)
    substructures: list[Substructure] = []
    lengths = []
    with job.phase("searching"):
        for done, given in enumerate(patterns):
            if done and job.agreed_stop():
                break
            job.progress("matching", done, len(patterns))
            found, evidence = _occurrences(evaluator, given)
            # The description length of a pattern depends on the order of its vertices.
            value = measure.value(given, evidence, baseline)
            substructures.append(replace(found, value=value))
            if isinstance(measure, Compression):
                lengths.append(_lengths(measure, given, evidence, baseline))
        supports: tuple[tuple[int, bool], ...] = ()
        examples = len(part.catalogue.positive)
        if examples == 1 and not (lengths or settings.threshold or invert):
            supports = image_supports(job, part, patterns[: len(substructures)])
    finding = Finding(
        tuple(substructures), tuple(lengths), str(settings.eval), job.share_stop(), names, supports
    )
    return finding.inverted(examples) if invert else finding


def _evaluator(
    job: Job, part: Part, measure: Measure, settings: Settings, pattern_count: int
) -> Evaluator:
    if not settings.extended:
        return PlainEvaluator(DistributedScorer(job, part, measure), UNLIMITED)
    make = detailed_scorer(settings)
    if settings.overlap and measure.counts_examples:
        scorer = _inexact_listing_scorer() if settings.threshold else _ListingScorer
        make = partial(scorer, settings=settings, pattern_count=pattern_count)
    return DetailedEvaluator(DistributedScorer(job, part, measure, make), UNLIMITED)


class _ListingScorer(DetailedScorer):
    """Lists overlapping instances even where they are too many to compress."""

    def __init__(
        self,
        part: Part,
        measure: Measure,
        should_stop: Callable[[], object],
        settings: Settings,
        pattern_count: int,
    ) -> None:
        super().__init__(part, measure, should_stop, settings)
        self._room, self._least_room = MOST_LISTED_IN_ALL, MOST_LISTED // pattern_count

    def find(self, plan: Plan, most_steps: int) -> FoundEmbeddings:
        """A list that is cut short is marked, and counts as it is."""
        room = max(min(self._room, MOST_LISTED), self._least_room)
        embeddings, complete, steps = self.overlapping(plan, room // len(plan.order), most_steps)
        self._room -= embeddings.members.size
        return FoundEmbeddings(replace(embeddings, maximal=complete), True, steps)


def _inexact_listing_scorer() -> type[_ListingScorer]:
    from subdue_dist.discovery.scoring.inexact import InexactScorer

    class InexactListingScorer(InexactScorer, _ListingScorer):
        """Adds the inexact instances to the list of exact ones."""

    return InexactListingScorer


def _occurrences(evaluator: Evaluator, given: Pattern) -> tuple[Substructure, Evidence]:
    """The instances, with their columns in the order of the `given` pattern's vertices."""
    finalist = next(iter(evaluator.evaluate(given)), None)
    if evaluator.given_up:
        raise UsageError(
            "the instances overlap too much to be compressed, and the graph could only grow; "
            "`find` with overlap lists them"
        )
    if finalist is None:
        rows, examples = np.empty((0, len(given.vertices)), np.int32), np.empty(0, np.int32)
        none = Substructure(given, 0.0, rows, rows, examples, np.empty(0, bool))
        return none, Evidence(examples)
    found, evidence = finalist.collect(), finalist.evidence
    if found.pattern.numbered == given.numbered:
        return found, evidence
    columns = np.argsort(finalist.plan.order)
    ids, positions, embeddings = (
        found.ids[:, columns],
        found.positions[:, columns],
        found.embeddings,
    )
    if embeddings is not None:
        embeddings = replace(embeddings, pattern=given, members=positions)
    return replace(
        found, pattern=given, ids=ids, positions=positions, embeddings=embeddings
    ), evidence


def _lengths(
    measure: Compression, pattern: Pattern, evidence: Evidence, baseline: Evidence
) -> Lengths:
    lengths = [measure.length(pattern_counts(pattern))]
    for before, change in zip(baseline.graph_counts, evidence.graph_counts, strict=True):
        after = measure.compressed_length(before + change, pattern, evidence.new_labels)
        lengths += [measure.length(before), after]
    return Lengths(*lengths)
