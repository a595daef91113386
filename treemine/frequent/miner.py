"""The searches for subtrees, in the form that the driver of a listing takes."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from subdue_dist.common.mining.protocol import PAST_THE_END, Numbers
from subdue_dist.common.mpi.tasks import Task
from treemine.isomorphism.matcher import Interrupted
from treemine.miners.protocol import SubtreeSearch
from treemine.model.forest import Forest
from treemine.model.pattern import Locate, Pattern
from treemine.model.query import Query
from treemine.model.records import (
    CLOSED,
    FLAGS,
    HEADER,
    MAXIMAL,
    ROOT_SUPPORT,
    SIZE,
    SUPPORT,
    Records,
    record_at,
    record_starts,
)

_SLICE_SECONDS = 0.02
# A tie key is these fields, each times its sign, and then the labels and the parents.
_KEY_FIELDS, _KEY_SIGNS = np.array([SUPPORT, ROOT_SUPPORT, SIZE]), np.array([-1, -1, 1])


class SubtreeBatch:
    """Ties in the top list go by support, then root support, then the nodes."""

    def __init__(self, records: Records, query: Query, occurrences: Sequence[bytes] = ()) -> None:
        self.records, self.starts = records, record_starts(records)
        self.occurrences = occurrences
        """If they were asked for, each pattern's occurrences, as the end of its line."""
        self.edges = records[self.starts + SIZE] - 1
        self.support = records[self.starts + (SUPPORT if query.min_support else ROOT_SUPPORT)]

    def traits(self) -> tuple[Numbers, Numbers, Numbers]:
        """The labels of the root and of the last leaf, and the size."""
        roots = self.starts + HEADER
        return self.records.take(roots), self.records.take(roots + self.edges), self.edges

    def record(self, index: int) -> Records:
        return record_at(self.records, self.starts[index]).copy()

    def tie_key(self, index: int) -> Numbers:
        record = record_at(self.records, self.starts[index])
        return np.concatenate([_KEY_SIGNS * record[_KEY_FIELDS], record[HEADER:]])

    def tie_columns(self, indices: Numbers, places: Numbers) -> Numbers:
        starts, cells = self.starts[indices, None], places - len(_KEY_FIELDS)
        offsets = np.where(cells < 0, _KEY_FIELDS.take(places, mode="clip"), HEADER + cells)
        signs = np.where(cells < 0, _KEY_SIGNS.take(places, mode="clip"), 1)
        numbers = signs * self.records.take(starts + offsets, mode="clip")
        return np.where(cells < 2 * self.records[starts + SIZE], numbers, PAST_THE_END)


class MarkCounts:
    """How many patterns are closed, and how many maximal."""

    def __init__(self) -> None:
        self.counts = Counter(closed=0, maximal=0)

    def digest(self, batch: SubtreeBatch) -> dict[str, int]:
        flags = batch.records[batch.starts + FLAGS]
        marks = {"closed": CLOSED, "maximal": MAXIMAL}
        return {name: int(np.count_nonzero(flags & mark)) for name, mark in marks.items()}

    def add(self, digest: dict[str, int]) -> None:
        self.counts.update(digest)


class SubtreeMiner:
    """Runs a miner and, with `locate`, finds the occurrences of its patterns.

    That is slow, so records may wait for it over many slices, or move to other ranks. A task is a
    pair: a task of the miner, or else records that wait.
    """

    def __init__(
        self, miner: SubtreeSearch, query: Query, locate: Callable[[Records], bytes] | None = None
    ) -> None:
        self._miner, self._query, self._locate = miner, query, locate
        self._waiting: Records = np.empty(0, np.int32)
        self._written = 0

    @property
    def work(self) -> int:
        return self._miner.work + self._written

    def tasks(self) -> list[Task]:
        return [(task, None) for task in self._miner.tasks()]

    def start(self, task: Task) -> None:
        search, records = task
        if records is None:
            self._miner.start(search)
        else:
            self._waiting = np.array(records)

    def busy(self) -> bool:
        return len(self._waiting) > 0 or self._miner.busy()

    def advance(self) -> SubtreeBatch:
        records = self._waiting if len(self._waiting) else self._miner.advance()
        used, occurrences = _locate_some(records, self._locate)
        self._waiting = records[used:]
        self._written += used
        return SubtreeBatch(records[:used], self._query, occurrences)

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


def _locate_some(
    records: Records, locate: Callable[[Records], bytes] | None
) -> tuple[int, list[bytes]]:
    """The length of the records done in one slice, and their occurrences."""
    if locate is None:
        return len(records), []
    occurrences: list[bytes] = []
    used, end = 0, time.monotonic() + _SLICE_SECONDS
    with suppress(Interrupted):  # the run is stopping, and the record in hand goes on waiting
        while used < len(records) and (not occurrences or time.monotonic() < end):
            record = record_at(records, used)
            occurrences.append(locate(record))
            used += len(record)
    return used, occurrences


def patterns_in(
    records: Records, forest: Forest, mark: bool, locate: Locate | None
) -> Iterator[Pattern]:
    numbers, name, at = records.tolist(), forest.labels.__getitem__, 0
    while at < len(numbers):
        size, support, root_support, flags = numbers[at : at + HEADER]
        middle = at + HEADER + size
        labels, at = tuple(map(name, numbers[at + HEADER : middle])), middle + size
        closed, maximal = (bool(flags & CLOSED), bool(flags & MAXIMAL)) if mark else (None, None)
        yield Pattern(
            labels, tuple(numbers[middle:at]), support, root_support, closed, maximal, locate
        )
