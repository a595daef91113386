"""What a search found in all: how many patterns of each size, and the best of them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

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
    Starts,
    record_at,
    record_starts,
)


class Tally:
    """Patterns rank by (nodes - 1) x the support in use, and ties by their records alone.

    So the best are the same in whatever order, and on whichever ranks, they are found.
    """

    def __init__(self, query: Query, top: int) -> None:
        self.by_size: Counter[int] = Counter()
        self.marked = {"closed": 0, "maximal": 0}
        self.total = 0
        self._query, self._top = query, top
        self._in_use = SUPPORT if query.min_support else ROOT_SUPPORT
        self._best: list[Records] = []
        self._floor = 0

    def best(self) -> list[Records]:
        self._best = sorted(self._best, key=self._rank)[: self._top]
        if self._top and len(self._best) == self._top:
            self._floor = -self._rank(self._best[-1])[0]
        return self._best

    def digest(self, records: Records) -> Any:
        """Count some records, and return all that another tally needs to `add` them too."""
        starts = record_starts(records)
        sizes = records[starts + SIZE]
        counts = np.bincount(sizes)
        present = np.flatnonzero(counts)
        flags = records[starts + FLAGS] if self._query.mark else records[:0]
        marked = [int(np.count_nonzero(flags & mark)) for mark in (CLOSED, MAXIMAL)]
        scores = (sizes - 1).astype(np.int64) * records[starts + self._in_use]
        contenders = self._contenders(records, starts, scores) if self._top else []
        digest = present.tolist(), counts[present].tolist(), marked, contenders
        self.add(digest)
        return digest

    def add(self, digest: Any) -> None:
        sizes, counts, marked, contenders = digest
        self.by_size.update(dict(zip(sizes, counts, strict=True)))
        self.total += sum(counts)
        self.marked["closed"] += marked[0]
        self.marked["maximal"] += marked[1]
        self._best += contenders
        if len(self._best) > 2 * self._top:
            self.best()

    def _rank(self, record: Records) -> tuple[int, int, int, bytes]:
        score = (int(record[SIZE]) - 1) * int(record[self._in_use])
        nodes = record[HEADER:].astype(">u4").tobytes()
        return -score, -int(record[SUPPORT]), -int(record[ROOT_SUPPORT]), nodes

    def _contenders(self, records: Records, starts: Starts, scores: Starts) -> list[Records]:
        """The best few, by the keys of `_rank`: each key is read only for the ties so far."""
        tied, keys = starts[scores >= self._floor], -scores[scores >= self._floor]
        chosen: list[int] = []
        fields = self._tie_breaks(len(records))
        while len(chosen) + len(tied) > self._top:
            cut = np.partition(keys, self._top - len(chosen) - 1)[self._top - len(chosen) - 1]
            chosen += tied[keys < cut].tolist()
            tied = tied[keys == cut]
            field, sign = next(fields)
            if len(tied) <= self._top or field >= HEADER + records[tied[0] + SIZE]:
                break
            keys = sign * records[tied + field]
        return [record_at(records, start).copy() for start in chosen + tied.tolist()]

    @staticmethod
    def _tie_breaks(length: int) -> Iterator[tuple[int, int]]:
        """Fields, each with the sign that puts the best first. Past the supports, sizes agree."""
        yield from ((SUPPORT, -1), (ROOT_SUPPORT, -1))
        yield from ((field, 1) for field in range(HEADER, length))


def patterns_in(records: Records, forest: Forest, mark: bool, locate: Locate) -> Iterator[Pattern]:
    numbers, name, at = records.tolist(), forest.labels.__getitem__, 0
    while at < len(numbers):
        size, support, root_support, flags = numbers[at : at + HEADER]
        middle = at + HEADER + size
        labels, at = tuple(map(name, numbers[at + HEADER : middle])), middle + size
        closed, maximal = (bool(flags & CLOSED), bool(flags & MAXIMAL)) if mark else (None, None)
        yield Pattern(
            labels, tuple(numbers[middle:at]), support, root_support, closed, maximal, locate
        )
