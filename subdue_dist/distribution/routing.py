"""Sends each row of some columns to a rank of its own, and brings the answers back."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.gather import gathered
from subdue_dist.common.jit.lists import starts
from subdue_dist.common.mpi.ranks import Ranks

Destinations = NDArray[np.uint16]
_SAMPLING = 256


class Route:
    """`send` and `reply` are collective. Rows arrive by sender, and else in their order.

    A row also goes to the rank that `second` gives it, if that is another.
    """

    def __init__(
        self,
        ranks: Ranks,
        destination: NDArray[np.integer],
        second: NDArray[np.integer] | None = None,
    ) -> None:
        self._ranks = ranks
        self._first = destination.astype(np.uint16, copy=False)
        self._second = self._first if second is None else second.astype(np.uint16, copy=False)
        counts = np.zeros(ranks.size, np.int64)
        self._is_grouped = _count(self._first, self._second, counts) and second is None
        self.start = starts(counts)
        """Where each rank's rows begin in a grouped column."""
        self._received = self.start[:0]

    @cached_property
    def places(self) -> NDArray[np.int32]:
        """Where each row stands in a grouped column."""
        places = np.empty(len(self._first), np.int32)
        _places(self._first, self.start.copy(), places)
        return places

    def grouped(self, column: NDArray[Any]) -> NDArray[Any]:
        """The rows in the order of their ranks."""
        if self._is_grouped:
            return column
        if column.ndim > 1 or column.dtype not in (np.int32, np.int64):
            return gathered(column, self.grouped(np.arange(len(column), dtype=np.int32)))
        out = np.empty(self.start[-1], column.dtype)
        _group(self._first, self._second, self.start.copy(), np.ascontiguousarray(column), out)
        return out

    def send(self, column: NDArray[Any]) -> NDArray[Any]:
        """The rows that came to this rank."""
        rows, self._received = exchange(self._ranks, self.grouped(column), self.start)
        return rows

    def reply(self, answers: NDArray[Any]) -> NDArray[Any]:
        """Takes an answer to each row that came, and returns the answer to each that was sent."""
        grouped, _ = exchange(self._ranks, answers, self._received)
        return grouped if self._is_grouped else gathered(grouped, self.places)


def route_to_ranges(ranks: Ranks, keys: NDArray[np.integer]) -> Route:
    """Collective: the first step of a sample sort. Lower keys go to lower ranks."""
    sample = np.sort(ranks.allgather_joined(keys[::_SAMPLING]))
    splitters = (
        sample[np.arange(1, ranks.size) * len(sample) // ranks.size] if len(sample) else sample
    )
    return Route(ranks, np.searchsorted(splitters, keys))


def exchange(
    ranks: Ranks, rows: NDArray[Any], start: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Collective: rank r gets the rows from `start[r]` on. Returns what came, in the same form."""
    received, lengths = ranks.alltoall_joined([rows[a:b] for a, b in pairwise(start.tolist())])
    return received, starts(lengths)


def scrambled(keys: NDArray[np.integer], seed: int = 0) -> NDArray[np.uint32]:
    """A hash that all ranks agree on. It is one to one on 32-bit keys: MurmurHash3's finalizer."""
    if keys.itemsize > 4:
        keys = keys ^ (keys >> 32)
    mixed = keys.astype(np.uint32)
    mixed += np.uint32(seed * 0x9E3779B9 & 0xFFFFFFFF)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        mixed ^= mixed >> shift
        mixed *= np.uint32(factor)
    mixed ^= mixed >> 16
    return mixed


@kernel
def _count(first: Destinations, second: Destinations, counts: NDArray[np.int64]) -> bool:
    """Returns whether the `first` ranks ascend."""
    ascend = True
    for row in range(len(first)):
        counts[first[row]] += 1
        counts[second[row]] += first[row] != second[row]
        ascend &= first[max(row - 1, 0)] <= first[row]
    return ascend


@kernel
def _group(
    first: Destinations,
    second: Destinations,
    cursor: NDArray[np.int64],
    column: NDArray[Any],
    out: NDArray[Any],
) -> None:
    for row in range(len(first)):
        # Without a branch: if the two ranks are one, the row is written twice to one place.
        one, other = cursor[first[row]], cursor[second[row]]
        out[one] = out[other] = column[row]
        cursor[first[row]], cursor[second[row]] = one + 1, other + 1


@kernel
def _places(destination: Destinations, cursor: NDArray[np.int64], out: NDArray[np.int32]) -> None:
    for row in range(len(destination)):
        out[row] = cursor[destination[row]]
        cursor[destination[row]] += 1
