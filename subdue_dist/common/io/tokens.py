"""Compiled tools that turn the spans which a scanner finds in a text into numbers."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel

Text = NDArray[np.uint8]
Offsets = NDArray[np.int64]
Spans = tuple[Text, Offsets, Offsets]

NOT_INTEGER = -(2**63)
_MOST_DIGITS = 18
_BATCH = 128
_CACHED_SLOTS = 1 << 15
_MINUS, _ZERO = b"-0"
_MULTIPLIER = 0x61C88647  # from the golden ratio, as in Fibonacci hashing


def as_text(data: bytes) -> Text:
    return np.frombuffer(data, np.uint8)


def line_at(text: Text | bytes, offset: int) -> int:
    """The line, from 1, of the byte at `offset`. A line ends in LF, CRLF or CR."""
    before = bytes(text[:offset])
    return 1 + before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n")


def plain_integers(text: Text, starts: Offsets, ends: Offsets) -> NDArray[np.int64]:
    """Each span's value if it is spelled as Python prints an integer, else NOT_INTEGER."""
    values = np.empty(len(starts), np.int64)
    _parse_integers(*_one_signature(text, starts, ends), values)
    return values


class _Table(NamedTuple):
    """A chained hash table. Token t is pool[bounds[t]:bounds[t + 1]]; links hold t + 1."""

    heads: NDArray[np.int32]
    links: NDArray[np.int32]
    bounds: Offsets
    pool: Text


class Tokens:
    """Numbers distinct byte strings from 0, in order of first appearance."""

    def __init__(self) -> None:
        self._table = _empty_table(1 << 10, 1 << 14)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def intern(self, text: Text, starts: Offsets, ends: Offsets) -> NDArray[np.int32]:
        """The number of each span's bytes. The table keeps its own copy of new ones."""
        text, starts, ends = _one_signature(text, starts, ends)
        codes = np.empty(len(starts), np.int32)
        done = 0
        while True:
            spans = (text, starts[done:], ends[done:])
            added, self._count = _intern(self._table, self._count, spans, codes[done:])
            done += added
            if done == len(codes):
                return codes
            self._grow(int(ends[done] - starts[done]))

    def texts(self) -> list[str]:
        """Every token by its number. Raises UnicodeDecodeError if one is not UTF-8."""
        bounds = self._table.bounds[: self._count + 1].tolist()
        pool = self._table.pool[: bounds[-1]].tobytes()
        return [pool[start:end].decode() for start, end in pairwise(bounds)]

    def _grow(self, next_length: int) -> None:
        pool, bounds = self._table.pool, self._table.bounds[: self._count + 1]
        capacity = 2 << self._count.bit_length()
        self._table = _empty_table(capacity, 4 * (int(bounds[-1]) + next_length + 1))
        self._count = 0
        self.intern(pool, bounds[:-1], bounds[1:])


def _empty_table(capacity: int, pool_size: int) -> _Table:
    return _Table(
        heads=np.zeros(2 * capacity, np.int32),
        links=np.zeros(capacity + 1, np.int32),
        bounds=np.zeros(capacity + 1, np.int64),
        pool=np.empty(pool_size, np.uint8),
    )


def _one_signature(text: Text, starts: Offsets, ends: Offsets) -> Spans:
    """Numba would compile again for a writable text, or for strided or narrower offsets."""
    text = text.view()
    text.flags.writeable = False
    return text, np.require(starts, np.int64, ["C", "W"]), np.require(ends, np.int64, ["C", "W"])


@inner
def _choose_slots(table: _Table, spans: Spans, first: int, slots: NDArray[np.int32]) -> None:
    """Hash a batch of spans, and load what their look-ups will need.

    The loops that load have no branch to wait on, so their cache misses overlap.
    """
    heads, links, bounds, pool = table
    text, starts, ends = spans
    last = min(first + _BATCH, len(starts))
    for span in range(first, last):
        mixed = ends[span] - starts[span]
        for at in range(starts[span], ends[span]):
            # Kept to 32 bits so that the product cannot overflow when the JIT is off.
            mixed = (mixed ^ text[at]) * _MULTIPLIER
            mixed = (mixed ^ (mixed >> 29)) & 0xFFFFFFFF
        slots[span] = mixed & (len(heads) - 1)
    if len(heads) > _CACHED_SLOTS:
        loaded = 0
        for span in range(first, last):
            loaded ^= heads[slots[span]]
        for span in range(first, last):
            token = max(heads[slots[span]] - 1, 0)
            loaded ^= links[token] ^ (pool[bounds[token]] > 0)
        links[-1] = loaded  # a spare cell, without which the compiler would drop the loads


@kernel
def _intern(table: _Table, count: int, spans: Spans, codes: NDArray[np.int32]) -> tuple[int, int]:
    """Number the spans until the table is full. Return how many are done, and the new count."""
    heads, links, bounds, pool = table
    text, starts, ends = spans
    for span in range(len(starts)):
        if span % _BATCH == 0:
            _choose_slots(table, spans, span, codes)
        start, slot = starts[span], codes[span]
        length = ends[span] - start
        token = heads[slot] - 1
        while token >= 0:
            stored = bounds[token]
            if bounds[token + 1] - stored == length:
                same = 0
                while same < length and pool[stored + same] == text[start + same]:
                    same += 1
                if same == length:
                    break
            token = links[token] - 1
        if token < 0:
            if count + 1 == len(links) or bounds[count] + length >= len(pool):
                return span, count
            for i in range(length):
                pool[bounds[count] + i] = text[start + i]
            bounds[count + 1] = bounds[count] + length
            links[count] = heads[slot]
            token = count
            count += 1
            heads[slot] = count
        codes[span] = token
    return len(starts), count


@kernel
def _parse_integers(text: Text, starts: Offsets, ends: Offsets, values: NDArray[np.int64]) -> None:
    for span in range(len(starts)):
        start, end = starts[span], ends[span]
        negative = start < end and text[start] == _MINUS
        first = start + 1 if negative else start
        values[span] = NOT_INTEGER
        if not 0 < end - first <= _MOST_DIGITS or (text[first] == _ZERO and end - start > 1):
            continue
        value = np.int64(0)
        for at in range(first, end):
            digit = np.int64(text[at]) - _ZERO
            if not 0 <= digit <= 9:
                break
            value = 10 * value + digit
        else:
            values[span] = -value if negative else value
