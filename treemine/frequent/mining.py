"""A listing of subtrees, from the forest to a stream of output and a summary."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.classes import listed_classes
from subdue_dist.common.mining.choosing import Listed, choose
from subdue_dist.common.mining.driver import Listing, locating_limit
from subdue_dist.common.mining.pool import Pool
from subdue_dist.common.mining.stages import Stages
from subdue_dist.common.mining.thresholds import chosen_on_master
from subdue_dist.common.mpi.checkpoint import Checkpoint, fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import SliceResult
from treemine.frequent.miner import MarkCounts, SubtreeBatch, SubtreeMiner, patterns_in
from treemine.frequent.places import SubtreePlaces
from treemine.frequent.summary import Summary
from treemine.frequent.thresholds import Changes, choose_threshold, usual_support
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.miners.protocol import prepared_miner
from treemine.model.forest import Forest
from treemine.model.options import MineOptions
from treemine.model.pattern import Locate
from treemine.model.query import Query
from treemine.model.records import Records


class Encoding(NamedTuple):
    """How each rank turns its patterns into output."""

    identity: Any
    """All that the output depends on besides the patterns, for the checkpoint."""
    encode: Callable[[SubtreeBatch], bytes]
    locate: Callable[[Records], bytes] | None = None
    """Gives a batch its `occurrences`, one record at a time."""


class Outcome(NamedTuple):
    """All of a summary that can pass between processes."""

    query: Query
    choice: str | None
    by_size: dict[int, int]
    marked: dict[str, int] | None
    top: list[Listed]
    stopped: str | None

    def summary(
        self, forest: Forest, locate: Locate, should_stop: Callable[[], Any] = bool
    ) -> Summary:
        """After `should_stop` says so, the top patterns get no more counts by class."""
        query = self.query
        top = []
        for record, folded in self.top:
            first, *rest = patterns_in(
                np.concatenate([record, *folded]), forest, query.mark, locate
            )
            top.append(replace(first, folded=tuple(rest)))
        if classes := listed_classes(forest.classes):
            matcher = SubtreeMatcher(forest, query.match, query.ordered, should_stop)
            with suppress(Interrupted):
                for rank, pattern in enumerate(top):
                    trees = matcher.trees(pattern.labels, pattern.parents)
                    top[rank] = replace(pattern, counts=classes.counts(trees))
        return Summary(
            forest, self.query, self.choice, self.by_size, self.marked, tuple(top), self.stopped
        )


class SubtreeListing:
    """Every rank builds one and goes through its output. Then the master has the `outcome()`."""

    def __init__(self, job: Job, forest: Forest, options: MineOptions, encoding: Encoding) -> None:
        self._job, self._engine = job, _Engine(job, forest, options, encoding)
        self._forest, self._length, self._marks = forest, options.top, MarkCounts()
        more = {"marks": self._marks} if options.mark else {}
        self._listing = Listing(job, self._engine, Pool(options.top), **more)
        self.output, self.write = self._listing.output, self._listing.write

    def outcome(self) -> Outcome:
        query, listing = self._engine.query, self._listing
        by_size = {edges + 1: count for edges, count in listing.sizes.by_edges().items()}
        marked = dict(self._marks.counts) if query.mark else None
        with self._job.phase("evaluating"):
            places = SubtreePlaces(self._forest, query, locating_limit(self._job))
            top = list(choose(listing.top.entries(), places, self._length))
        return Outcome(query, self._engine.choice, by_size, marked, top, self._job.stopped)


class _Engine:
    """The miner that the rule calls for. `prepare` settles the query's threshold."""

    def __init__(self, job: Job, forest: Forest, options: MineOptions, encoding: Encoding) -> None:
        self._job, self._forest, self._options, self._encoding = job, forest, options, encoding
        self.query = options.query(forest.n_trees, forest.n_nodes, forest.origin.is_keyed)
        self.choice: str | None = None
        self.encode = encoding.encode
        identity = asdict(self.query) | {"top": options.top, "output": encoding.identity}
        if job.saves_checkpoint:
            identity["input"] = fingerprint(forest.labels, forest.label, forest.parent)
        self._stages = Stages(job.checkpoint(identity))

    def prepare(self) -> tuple[SubtreeMiner, Checkpoint] | None:
        job, forest = self._job, self._forest
        if not self._options.has_threshold:
            changes, self.choice = chosen_on_master(job, self._saved_choice)
            self.query = replace(self.query, **changes)
            if job.stopped:
                return None
        miner = prepared_miner(forest, self.query, job.ranks, self._go_on, self._stages["prepared"])
        if miner is None:
            job.note(
                "No homomorphic pattern is final until all the sets of roots are collected. "
                "--checkpoint keeps that work; a higher threshold or --max-size shortens it"
            )
            return None
        return SubtreeMiner(miner, self.query, self._encoding.locate), self._stages["tasks"]

    def upgraded(self, piece: SliceResult) -> SliceResult:
        sizes, counts, (closed, maximal), candidates = piece.summary
        batch = SubtreeBatch(np.concatenate([np.empty(0, np.int32), *candidates]), self.query)
        digests = {
            "sizes": {size - 1: count for size, count in zip(sizes, counts, strict=True)},
            "top": Pool(self._options.top).digest(batch),
            "marks": {"closed": closed, "maximal": maximal},
        }
        return SliceResult(piece.output, digests)

    def _saved_choice(self) -> tuple[Changes, str]:
        stage, forest = self._stages["threshold"], self._forest
        changes, reason = stage.load() or choose_threshold(
            self._job, forest, self.query, self._options.keep is not None
        )
        if not isinstance(changes, dict):  # the first release saved the threshold alone
            changes = {usual_support(forest): changes}
        if not self._job.stopped:
            stage.save((changes, reason))
        return changes, reason

    def _go_on(self, work: int) -> bool:
        self._job.progress(f"Collecting the sets of roots: {work:,} steps")
        return not self._job.agreed_stop()
