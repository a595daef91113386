"""Choosing a top list that does not repeat itself, by greedy maximum coverage.

A pattern's score, edges x support, counts *units*: one for each of its edges in each example that
holds it, or at each root or image. A unit lies at one or more *places*, which are edges of the
input, and is covered once a listed pattern occurs at any of them. What a pattern adds is its score
times the share of its units that are not covered.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.arrays import distinct
from subdue_dist.common.mining.collectors import Entry
from subdue_dist.common.mining.protocol import Numbers

SAMPLE = 64
"""The examples, roots or images of a pattern from which its share is estimated."""


class Places(NamedTuple):
    """Where a pattern occurs. The numbers of places mean the same for all patterns."""

    units: Numbers
    places: Numbers
    """For a sample of the units, side by side: a unit, numbered from 0, and one of its places."""
    covered: Callable[[], Numbers]
    """Finds all the places that the pattern covers once it is listed."""


class Listed(NamedTuple):
    record: Any
    folded: list[Any]
    """The records of the candidates that it left at least half covered, the best first."""


def choose(
    entries: Sequence[Entry], locate: Callable[[Any], Places | None], length: int
) -> Iterator[Listed]:
    """Up to `length` of the entries, which come best first. A shorter list begins the same.

    `locate` may give None for a record that is too costly, which then goes by its score alone.
    """
    waiting = [_Candidate(entry, locate(entry.record)) for entry in entries]
    for _ in range(length):
        if not waiting:
            return
        chosen = waiting.pop(int(np.argmax([each.entry.score * each.share for each in waiting])))
        if chosen.found and waiting and len(covered := distinct(chosen.found.covered())):
            for candidate in waiting:
                candidate.cover(covered)
        yield Listed(
            chosen.entry.record, [each.entry.record for each in waiting if each.share <= 0.5]
        )
        waiting = [each for each in waiting if each.share > 0.5]


def sampling_keys(count: int) -> Numbers:
    """A fixed shuffle. Samples take the least keys, so that those of like patterns overlap."""
    return np.random.default_rng(0).permutation(count)


def fixed_sample(values: Numbers) -> Numbers:
    """Exactly `SAMPLE` of some values, with repeats if there are fewer."""
    return values[(2 * np.arange(SAMPLE) + 1) * len(values) // (2 * SAMPLE)]


@dataclass
class _Candidate:
    entry: Entry
    found: Places | None
    share: float = 1.0

    def __post_init__(self) -> None:
        self._is_open = np.bincount(self.found.units) > 0 if self.found else np.empty(0, bool)
        self._units = np.count_nonzero(self._is_open)

    def cover(self, covered: Numbers) -> None:
        if self.found and self._units:
            units, places, _ = self.found
            is_covered = covered.take(covered.searchsorted(places), mode="clip") == places
            self._is_open[units[is_covered]] = False
            self.share = float(np.count_nonzero(self._is_open) / self._units)
