"""The candidates for a top list: the best patterns by score, and the best of each stratum.

The best by score alone are mostly fragments of one pattern. A *stratum* is the patterns that share
a trait, such as the root's label, so the best of each tell of other parts of the data.
"""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from subdue_dist.common.mining.collectors import Entry, TopList, best, entry_of
from subdue_dist.common.mining.protocol import Batch, Numbers

_LEAST_BY_SCORE, _LEAST_STRATA = 100, 40
_STRATUM_BITS = 12
_MIXER = np.uint32(0x9E3779B1)  # Fibonacci hashing


class TraitBatch(Batch, Protocol):
    def traits(self) -> tuple[Numbers, Numbers, Numbers]:
        """Three 32-bit numbers a pattern: for how it begins, how it ends, and its shape."""


class Pool(TopList[Any]):
    """Enough candidates for a list of `length`. They are the same on any number of ranks."""

    def __init__(self, length: int) -> None:
        super().__init__(length and max(length, _LEAST_BY_SCORE))
        strata = max(length // 3, _LEAST_STRATA)
        self._partitions = [_Partition(strata) for _ in range(3 * bool(length))]

    def digest(self, batch: TraitBatch) -> list[Any]:
        """An entry for a stratum has its partition and stratum at the end."""
        digest: list[Any] = super().digest(batch)
        if self._partitions:
            scores, strata = self._score(batch), _strata(*batch.traits())
            for number, partition in enumerate(self._partitions):
                for stratum, at in partition.improved(batch, scores, strata[number]):
                    entry = entry_of(scores[at].item(), batch.tie_key(at), batch.record(at))
                    digest.append((*entry, number, stratum))
        return digest

    def add(self, digest: list[Any]) -> None:
        for score, tie_key, record, *place in digest:
            if place:
                self._partitions[place[0]].add(place[1], Entry(score, tie_key, record))
            else:
                super().add([Entry(score, tie_key, record)])

    def entries(self) -> list[Entry]:
        """The best first."""
        leaders = (entry for partition in self._partitions for entry in partition.entries())
        distinct = {entry.tie_key: entry for entry in (*super().entries(), *leaders)}
        return sorted(distinct.values(), key=Entry.order)


def _strata(first: Numbers, last: Numbers, shape: Numbers) -> list[Numbers]:
    """Each pattern's stratum in three partitions. Unlike traits may now and then share one."""
    mixed = first.astype(np.uint32) * _MIXER
    pairs = (((mixed ^ mixed >> 15) + other.astype(np.uint32)) * _MIXER for other in (last, shape))
    return [each >> 32 - _STRATUM_BITS for each in (mixed, *pairs)]


class _Partition:
    """The best pattern of each of the `length` best strata."""

    def __init__(self, length: int) -> None:
        self._length = min(length, 1 << _STRATUM_BITS)
        self._leaders: dict[int, Entry] = {}
        self._needed = np.zeros(1 << _STRATUM_BITS, np.int64)
        """For each stratum, the least score that can matter, given what this rank has sent."""

    def improved(self, batch: Batch, scores: Numbers, strata: Numbers) -> Iterator[tuple[int, int]]:
        """Strata, and the patterns of the batch that may be their best."""
        needed = self._needed
        found = np.flatnonzero(scores >= needed.take(strata))
        if not len(found):
            return
        np.maximum.at(needed, strata[found], scores[found])
        np.maximum(needed, np.partition(needed, -self._length)[-self._length], out=needed)
        found = found[scores[found] == needed[strata[found]]]
        for stratum in set(strata[found].tolist()):
            tied = found[strata[found] == stratum]
            yield from ((stratum, at) for at in best(batch, tied, scores[tied], 1))

    def add(self, stratum: int, entry: Entry) -> None:
        self._leaders[stratum] = min(self._leaders.get(stratum, entry), entry, key=Entry.order)

    def entries(self) -> list[Entry]:
        return sorted(self._leaders.values(), key=Entry.order)[: self._length]
