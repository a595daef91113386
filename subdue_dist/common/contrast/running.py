"""One run of `contrast`: choose how far to search, list the patterns on all ranks, test them."""

import heapq
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from subdue_dist.common.classes import Classes
from subdue_dist.common.contrast.candidates import Candidates, Significant
from subdue_dist.common.contrast.choosing import short_list, size_costs
from subdue_dist.common.contrast.grouping import Sample, class_code
from subdue_dist.common.contrast.options import ContrastOptions
from subdue_dist.common.contrast.result import Contrast, ContrastPattern, Search
from subdue_dist.common.contrast.space import Extent, PatternSpace, choose_extent
from subdue_dist.common.contrast.statistics import Tarone, odds_ratio
from subdue_dist.common.mining.collectors import TopList
from subdue_dist.common.mining.driver import Listing
from subdue_dist.common.mining.protocol import Miner
from subdue_dist.common.mining.stages import Stages
from subdue_dist.common.mining.thresholds import chosen_on_master
from subdue_dist.common.mpi.checkpoint import Checkpoint, fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import SliceResult

Outcome = TypeVar("Outcome", bound=Contrast)


def run_contrast(
    job: Job,
    space: PatternSpace,
    sample: Sample,
    options: ContrastOptions,
    result_type: type[Outcome],
    rule: Mapping[str, Any],
) -> Outcome | None:
    """Every rank calls this, and the master gets the result. It records `rule` as options."""
    classes, alpha = sample.classes, float(options.alpha)
    marked = list(range(len(classes.names)))
    if options.positive is not None:
        marked = [class_code(classes.names, options.positive, "--positive")]
    # Of two classes, the test of one against the other is that of both.
    tested = marked[:1] if len(classes.names) == 2 else marked
    tarone = Tarone(classes.sizes[tested].tolist(), len(classes.codes), alpha)
    stages = _stages(job, space, classes, {"alpha": alpha, "positive": marked})
    with job.phase("searching"):
        extent = chosen_on_master(job, lambda: _extent(job, space, tarone, stages["extent"]))
    candidates = Candidates(space, classes, marked, tarone.fisher, tarone.level(extent.factor))
    engine = _Engine(job, space, tarone.threshold(extent.factor), extent.edges, stages)
    listing = Listing(job, engine, TopList(0), candidates=candidates)
    for _ in listing.output():
        pass
    if not job.ranks.is_master:
        return None
    with job.phase("evaluating"):
        factor = tarone.factor(candidates.supports, extent.factor)
        by_edges = listing.sizes.by_edges()
        found = {code: candidates.significant(code, tarone.level(factor)) for code in marked}
        report = _Patterns(space, sample, tarone, factor, job.writing_limit())
        lists = (
            report.every(code, each) if options.all else report.chosen(code, each, by_edges)
            for code, each in found.items()
        )
        patterns = tuple(pattern for _, pattern in heapq.merge(*lists, key=lambda pair: pair[0]))
    support = tarone.threshold(factor)
    search = Search(
        patterns=sum(count for held, count in candidates.supports.items() if held >= support),
        min_support=support,
        max_edges=extent.edges if job.stopped or extent.edges in by_edges else None,
        is_bound_chosen=space.max_edges is None,
        factor=factor,
        significant=sum(len(each.patterns) for each in found.values()),
    )
    positive = None if options.positive is None else str(options.positive)
    settings = {
        "positive": positive,
        "alpha": alpha,
        "all": options.all,
        "top": options.top,
        **rule,
    }
    sizes = dict(zip(classes.names, classes.sizes.tolist(), strict=True))
    return result_type(
        sizes, sample.mean_sizes, patterns, search, settings, job.stopped, sample.names
    )


def _stages(job: Job, space: PatternSpace, classes: Classes, settings: dict[str, Any]) -> Stages:
    if not job.saves_checkpoint:
        return Stages(job.checkpoint({}))
    settings = settings | {"command": "contrast", "classes": fingerprint(*classes)}
    return Stages(job.checkpoint(space.identity() | settings))


def _extent(job: Job, space: PatternSpace, tarone: Tarone, saved: Checkpoint) -> Extent:
    extent = Extent(*(saved.load() or choose_extent(job, space, tarone)))
    if not job.stopped:
        saved.save(extent)
    return extent


class _Engine:
    """A listing that writes no lines: all that it finds goes to its collectors."""

    def __init__(
        self, job: Job, space: PatternSpace, support: int, edges: int, stages: Stages
    ) -> None:
        self._job, self._space, self._bounds, self._stages = job, space, (support, edges), stages

    def prepare(self) -> tuple[Miner[Any], Checkpoint] | None:
        if self._job.stopped:
            return None
        miner = self._space.miner(*self._bounds, self._stages["prepared"])
        return None if miner is None else (miner, self._stages["tasks"])

    def encode(self, batch: Any) -> bytes:
        return b""

    def upgraded(self, piece: SliceResult) -> SliceResult:
        return piece


class _Patterns:
    """Each list gives pairs of a score, by which lists are merged, and a pattern."""

    def __init__(
        self,
        space: PatternSpace,
        sample: Sample,
        tarone: Tarone,
        factor: int,
        is_late: Callable[[], object],
    ) -> None:
        self._space, self._sample, self._tarone = space, sample, tarone
        self._factor, self._is_late = factor, is_late
        self._sizes = sample.classes.sizes.tolist()

    def every(self, code: int, found: Significant) -> Iterator[tuple[float, ContrastPattern]]:
        for row in np.argsort(found.log_p, kind="stable").tolist():
            yield found.log_p[row], self._pattern(code, found, row)
            if self._is_late():
                return

    def chosen(
        self, code: int, found: Significant, by_edges: Mapping[int, int]
    ) -> Iterator[tuple[float, ContrastPattern]]:
        classes, tarone = self._sample.classes, self._tarone
        rules = size_costs(by_edges), tarone.fisher, tarone.level(self._factor)
        for score, row, new in short_list(found, classes.codes == code, *rules):
            yield score, self._pattern(code, found, row, classes.counts(new))
            if self._is_late():
                return

    def _pattern(
        self, code: int, found: Significant, row: int, new_counts: dict[str, int] | None = None
    ) -> ContrastPattern:
        classes, (_, _, record, examples) = self._sample.classes, found.patterns[row]
        inside = examples[classes.codes[examples] == code]
        return ContrastPattern(
            self._space.pattern(record),
            classes.names[code],
            classes.counts(examples),
            odds_ratio(len(inside), len(examples), self._sizes[code], len(classes.codes)),
            (float(found.log_p[row]) + math.log(self._factor)) / math.log(10),
            tuple(self._sample.positions[inside].tolist()),
            new_counts,
        )
