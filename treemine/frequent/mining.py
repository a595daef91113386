"""One search, from the options to a stream of output and a summary, on any number of ranks."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.mpi.checkpoint import Checkpoint, fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import Piece, Task, distribute
from treemine.frequent.summary import Summary
from treemine.frequent.tally import Tally, patterns_in
from treemine.frequent.thresholds import choose_threshold, with_threshold
from treemine.miners.protocol import Miner, prepared_miner
from treemine.model.forest import Forest
from treemine.model.options import MineOptions
from treemine.model.pattern import Locate
from treemine.model.query import Query
from treemine.model.records import Records, record_at, record_starts

_SLICE_SECONDS = 0.02


class Encoding(NamedTuple):
    """How each rank turns its records into output."""

    identity: Any
    """All that the output depends on besides the patterns, for the checkpoint."""
    encode: Callable[[Records], bytes]
    is_slow: bool = False
    """A slow encoding gets one record at a time, so that a run can stop between them."""


class Outcome(NamedTuple):
    """All of a summary that can pass between processes."""

    query: Query
    choice: str | None
    tally: Tally
    stopped: str | None

    def summary(self, forest: Forest, locate: Locate) -> Summary:
        query, tally = self.query, self.tally
        top = (next(patterns_in(record, forest, query.mark, locate)) for record in tally.best())
        by_size, marked = dict(sorted(tally.by_size.items())), tally.marked if query.mark else None
        return Summary(forest, query, self.choice, by_size, marked, tuple(top), self.stopped)


class Search:
    """Every rank builds one, and goes through `output()`. Then the master has the `outcome`."""

    outcome: Outcome

    def __init__(self, job: Job, forest: Forest, options: MineOptions, encoding: Encoding) -> None:
        self._job, self._forest, self._options, self._encoding = job, forest, options, encoding
        self._query = options.query(forest.n_trees, forest.n_nodes)
        identity = asdict(self._query) | {"top": options.top, "output": encoding.identity}
        if job.execution.checkpoint is not None and job.ranks.is_master:
            identity["input"] = fingerprint(forest.labels, forest.label, forest.parent)
        self._checkpoint = job.checkpoint(identity)
        self._stages: dict[str, Any] = self._checkpoint.load() or {}

    def output(self) -> Generator[bytes, None, None]:
        job = self._job
        with job.phase("searching"):
            query, choice, job.stopped = job.ranks.broadcast(self._settled_query())
            miner = None if job.stopped else self._miner(query)
        tally = Tally(query, self._options.top)
        if miner is not None:
            worker = _Worker(miner, Tally(query, self._options.top), self._encoding)
            tasks = [(task, None) for task in miner.tasks()] if job.ranks.is_master else []
            with closing(distribute(job, worker, tasks, self._stage("tasks"))) as pieces:
                for piece in pieces:
                    if piece.summary is not None:
                        tally.add(piece.summary)
                        yield piece.output
                    job.progress(f"{tally.total:,} patterns")
        self.outcome = Outcome(query, choice, tally, job.stopped)

    def _settled_query(self) -> tuple[Query, str | None, str | None]:
        job, stage = self._job, self._stage("threshold")
        if self._options.has_threshold or not job.ranks.is_master:
            return self._query, None, None
        threshold, choice = stage.load() or choose_threshold(job, self._forest, self._query)
        if not job.stopped:
            stage.save((threshold, choice))
        return with_threshold(self._query, self._forest, threshold), choice, job.stopped

    def _miner(self, query: Query) -> Miner | None:
        def go_on(work: int) -> bool:
            self._job.progress(f"Collecting the sets of roots: {work:,} steps")
            return not self._job.agreed_stop()

        miner = prepared_miner(self._forest, query, self._job.ranks, go_on, self._stage("prepared"))
        if miner is None:
            self._job.note(
                "No homomorphic pattern is final until all the sets of roots are collected. "
                "--checkpoint keeps that work; a higher threshold or --max-size shortens it"
            )
        return miner

    def _stage(self, name: str) -> Checkpoint:
        return _Stage(self._checkpoint, self._stages, name)


class _Stage(Checkpoint):
    """One named part of a checkpoint's state. Saving it keeps the other parts."""

    def __init__(self, whole: Checkpoint, stages: dict[str, Any], name: str) -> None:
        super().__init__(whole.enabled)
        self._whole, self._stages, self._name = whole, stages, name

    def load(self) -> Any:
        return self._stages.get(self._name)

    def due(self) -> bool:
        return self._whole.due()

    def save(self, state: Any) -> None:
        self._stages[self._name] = state
        self._whole.save(self._stages)

    def append(self, result: Any) -> None:
        self._whole.append(result)

    def replay(self) -> Iterator[Any]:
        return self._whole.replay()


class _Worker:
    """Encodes and tallies what a miner finds, on the miner's own rank.

    A task is a pair: a task of the miner, or else records that still wait to be encoded.
    """

    def __init__(self, miner: Miner, tally: Tally, encoding: Encoding) -> None:
        self._miner, self._tally, self._encoding = miner, tally, encoding
        self._waiting: Records = np.empty(0, np.int32)

    def start(self, task: Task) -> None:
        search, records = task
        if records is None:
            self._miner.start(search)
        else:
            self._waiting = np.array(records)

    def busy(self) -> bool:
        return len(self._waiting) > 0 or self._miner.busy()

    def advance(self) -> Piece:
        records = self._waiting if len(self._waiting) else self._miner.advance()
        if not len(records):
            return Piece(b"")
        output, used = self._encode_some(records)
        self._waiting = records[used:]
        return Piece(output, self._tally.digest(records[:used]))

    def split(self) -> list[Task]:
        if self._miner.busy() and (tasks := self._miner.split()):
            return [(task, None) for task in tasks]
        starts = record_starts(self._waiting)
        if len(starts) < 2:
            return []
        self._waiting, given = np.split(self._waiting, [starts[len(starts) // 2]])
        return [(None, given.copy())]

    def remaining(self) -> list[Task]:
        waiting: list[Task] = [(None, self._waiting.copy())] if len(self._waiting) else []
        searches = self._miner.remaining() if self._miner.busy() else []
        return waiting + [(task, None) for task in searches]

    def _encode_some(self, records: Records) -> tuple[bytes, int]:
        if not self._encoding.is_slow:
            return self._encoding.encode(records), len(records)
        lines: list[bytes] = []
        used, end = 0, time.monotonic() + _SLICE_SECONDS
        while used < len(records) and (not lines or time.monotonic() < end):
            record = record_at(records, used)
            lines.append(self._encoding.encode(record))
            used += len(record)
        return b"".join(lines), used
