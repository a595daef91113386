"""The instances of given patterns and what they compress, as every rank runs it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from subdue_dist.analysis.matching.finding import Finding, Lengths
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Job
from subdue_dist.discovery.distributed.evaluator import Judge
from subdue_dist.discovery.distributed.protocol import Finalist, Search
from subdue_dist.discovery.scoring.counts import tally_pattern
from subdue_dist.discovery.scoring.detailed import without_repeats
from subdue_dist.discovery.scoring.measure import Compression, Evidence, Measure, named_measure
from subdue_dist.distribution.loading import load_input
from subdue_dist.formats import GraphSource, ReadOptions
from subdue_dist.formats.background import PatternSource, read_substructures
from subdue_dist.isomorphism.match import UNLIMITED
from subdue_dist.isomorphism.plan import plan_match
from subdue_dist.model.embeddings import Copies
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import Settings
from subdue_dist.model.substructure import Substructure

MOST_LISTED = 20_000_000
"""Vertices in all the overlapping instances that one rank lists."""


def run_matching(
    job: Job,
    pattern: PatternSource | None,
    source: GraphSource | None,
    reading: ReadOptions,
    settings: Settings,
) -> Finding:
    """Only the master needs the sources, and only its result holds the instances."""
    ranks = job.ranks
    with job.phase("reading"):
        keep_shards = not settings.extended and settings.parts is None
        loaded = load_input(job, source, reading, keep_shards)
        patterns = ranks.broadcast(ranks.is_master and read_substructures(pattern, reading))
        if not patterns:
            raise UsageError("no pattern was given")
        # Cutting an example takes longer than matching a few patterns in it.
        part = loaded.part(settings, may_cut=bool(settings.parts) and not settings.extended)
        del loaded
        measure = named_measure(settings.eval, part.catalogue)
        search = _search(job, part, measure, settings)
    substructures: list[Substructure] = []
    lengths = []
    with job.phase("searching"):
        for done, given in enumerate(patterns):
            if done and job.agreed_stop():
                break
            job.progress("matching", done, len(patterns))
            found, evidence = _occurrences(search, part, given)
            # The description length of a pattern depends on the order of its vertices.
            value = measure.value(given, evidence, search.baseline)
            substructures.append(replace(found, value=value))
            if isinstance(measure, Compression):
                lengths.append(_lengths(measure, given, evidence, search.baseline))
    return Finding(tuple(substructures), tuple(lengths), str(settings.eval), job.share_stop())


def _search(job: Job, part: Part, measure: Measure, settings: Settings) -> Search:
    search: Search
    if settings.overlap and measure.counts_examples:
        search = _Lister(job, part, measure, settings)
    elif settings.extended:
        search = Judge(job, part, measure, settings)
    else:
        search = Search(job, part, measure)
    search.most_steps = UNLIMITED
    return search


class _Lister(Judge):
    """Lists overlapping instances even where they are too many to compress."""

    def _evaluate(self, pattern: Pattern) -> Iterator[Finalist]:
        scorer = self._scorer
        if plan := scorer.plan(pattern):
            roots, room = scorer.matcher.roots(plan), MOST_LISTED // len(pattern.vertices)
            rows, complete, _ = scorer.matcher.overlapping(plan, roots, most_instances=room)
            copies = Copies(plan.pattern, without_repeats(plan, rows), maximal=complete)
            yield from filter(None, [self._valued(scorer.in_order(copies))])


def _occurrences(search: Search, part: Part, given: Pattern) -> tuple[Substructure, Evidence]:
    assessed, plan = search.assess(given), plan_match(given, part.catalogue)
    if assessed is None and plan is not None:
        raise UsageError(
            "the instances overlap too much to be compressed, and the graph could only grow; "
            "`find` with overlap lists them"
        )
    if assessed is None:
        rows, examples = np.empty((0, len(given.vertices)), np.int32), np.empty(0, np.int32)
        none = Substructure(given, 0.0, rows, rows, examples, np.empty(0, bool))
        return none, Evidence(examples)
    found, evidence = assessed
    if plan is None or found.pattern.numbered == given.numbered:
        return found, evidence
    columns = np.argsort(plan.order)
    ids, positions, copies = found.ids[:, columns], found.positions[:, columns], found.copies
    if copies is not None:
        copies = replace(copies, pattern=given, members=positions)
    return replace(found, pattern=given, ids=ids, positions=positions, copies=copies), evidence


def _lengths(
    measure: Compression, pattern: Pattern, evidence: Evidence, baseline: Evidence
) -> Lengths:
    lengths = [measure.length(tally_pattern(pattern))]
    for before, change in zip(baseline.tallies, evidence.tallies, strict=True):
        after = measure.compressed_length(before + change, pattern, evidence.new_labels)
        lengths += [measure.length(before), after]
    return Lengths(*lengths)
