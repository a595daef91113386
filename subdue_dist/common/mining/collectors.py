"""What a listing keeps of its patterns: the counts by size, and the top list."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, NamedTuple

import numpy as np

from subdue_dist.common.mining.protocol import PAST_THE_END, Batch, Found, Numbers

_CELLS_OF_A_ROUND, _MOST_PLACES = 4096, 128
"""How much of the tie keys is compared at once. Keys often share a long beginning."""


def edges_times_support(batch: Batch) -> Numbers:
    """The default score: about the number of edges that a pattern accounts for."""
    return batch.edges.astype(np.int64) * batch.support


class SizeCounts:
    """How many patterns have each number of edges."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self.total = 0

    def digest(self, batch: Batch) -> dict[int, int]:
        counts = np.bincount(batch.edges)
        present = np.flatnonzero(counts)
        return dict(zip(present.tolist(), counts[present].tolist(), strict=True))

    def add(self, digest: dict[int, int]) -> None:
        self._counts.update(digest)
        self.total += sum(digest.values())

    def by_edges(self) -> dict[int, int]:
        return dict(sorted(self._counts.items()))


class Entry(NamedTuple):
    """A candidate for the top list. A checkpoint gives it back as a plain tuple."""

    score: float
    tie_key: bytes
    record: Any

    def order(self) -> tuple[float, bytes]:
        return -self.score, self.tie_key


def entry_of(score: float, tie_key: Numbers, record: Any) -> Entry:
    return Entry(score, _sortable(tie_key).tobytes(), record)


def _sortable(numbers: Numbers) -> Numbers:
    """Unsigned and big-endian, so that the bytes sort as the numbers do."""
    return (numbers.astype(np.int64) - PAST_THE_END).astype(">u4", order="C")


class TopList(Generic[Found]):
    """The `length` patterns with the highest score.

    Ties go by the patterns alone, so the list is the same on any number of ranks.
    """

    def __init__(
        self, length: int, score: Callable[[Found], Numbers] = edges_times_support
    ) -> None:
        self._length, self._score = length, score
        self._entries: list[Entry] = []
        self._own_scores: Numbers = np.empty(0, np.int64)
        self._cut = -np.inf  # this rank has already sent `length` patterns that score as much

    def digest(self, batch: Found) -> list[Entry]:
        if not self._length:
            return []
        scores = self._score(batch)
        candidates = np.flatnonzero(scores >= self._cut)
        if not len(candidates):
            return []
        chosen = best(batch, candidates, -scores[candidates], self._length)
        self._raise_cut(scores[chosen])
        return [entry_of(scores[at].item(), batch.tie_key(at), batch.record(at)) for at in chosen]

    def add(self, digest: list[Entry]) -> None:
        self._entries += map(Entry._make, digest)
        if len(self._entries) > 2 * self._length:
            self._trim()

    def entries(self) -> list[Entry]:
        """The best first."""
        self._trim()
        return self._entries

    def records(self) -> list[Any]:
        return [entry.record for entry in self.entries()]

    def _trim(self) -> None:
        self._entries.sort(key=Entry.order)
        del self._entries[self._length :]

    def _raise_cut(self, scores: Numbers) -> None:
        self._own_scores = np.concatenate([self._own_scores, scores])
        if len(self._own_scores) >= self._length:
            self._own_scores = np.partition(self._own_scores, -self._length)[-self._length :]
            self._cut = self._own_scores[0]


def best(batch: Batch, tied: Numbers, keys: Numbers, length: int) -> list[int]:
    """Some patterns, among them the `length` best. Tie keys are read only for the ties so far."""
    chosen: list[int] = []
    read = 0
    while (room := length - len(chosen)) < len(tied):
        cut = np.partition(keys, room - 1)[room - 1]
        chosen += tied[keys < cut].tolist()
        tied = tied[keys == cut]
        if len(tied) <= length:
            break
        places = np.arange(read, read + max(_CELLS_OF_A_ROUND // len(tied), 1))[:_MOST_PLACES]
        columns, read = _sortable(batch.tie_columns(tied, places)), read + len(places)
        if not columns.any():
            break
        keys = columns.view(f"S{4 * len(places)}").ravel()
    return chosen + tied.tolist()
