"""Vertex ids as numbers, and the way from an id to the position of its vertex."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from subdue_dist.common.io.tokens import NOT_INTEGER, Offsets, Text, Tokens, as_text, plain_integers
from subdue_dist.common.jit.compile import inner, kernel

Keys = NDArray[np.int64]

FIRST_TEXT_KEY = 10**18  # above every plain integer
_SCRAMBLE = 0x61C88647


class Names:
    """Gives each id a key. A plain integer is its own, so most files need no table of ids."""

    def __init__(self) -> None:
        self._tokens = Tokens()

    def keys(self, text: Text, starts: Offsets, ends: Offsets) -> Keys:
        keys = plain_integers(text, starts, ends)
        others = np.flatnonzero(keys == NOT_INTEGER)
        if len(others):
            keys[others] = self._tokens.intern(text, starts[others], ends[others])
            keys[others] += FIRST_TEXT_KEY
        return keys

    def ids(self, keys: Keys) -> NDArray[Any]:
        """The keys themselves if all are integers; otherwise the text of each."""
        is_text = keys >= FIRST_TEXT_KEY
        if not is_text.any():
            return keys
        ids = np.empty(len(keys), object)
        ids[is_text] = np.array(self._tokens.texts(), object)[keys[is_text] - FIRST_TEXT_KEY]
        ids[~is_text] = keys[~is_text].astype(str)
        return ids

    def texts(self) -> list[str]:
        """Every name met so far that is no plain integer."""
        return self._tokens.texts()

    def keys_of(self, names: Sequence[str]) -> Keys:
        encoded = [name.encode() for name in names]
        bounds = np.cumsum([0, *map(len, encoded)])
        return self.keys(as_text(b"".join(encoded)), bounds[:-1], bounds[1:])

    def key(self, name: str) -> int:
        return int(self.keys_of([name])[0])

    def spell(self, key: int) -> str:
        return str(self.ids(np.array([key]))[0])


class _Chains(NamedTuple):
    """A chained hash table for each example, side by side. Entries hold a position plus one."""

    keys: Keys
    example_start: Offsets
    heads: NDArray[np.int32]
    links: NDArray[np.int32]


class VertexIndex:
    """Finds vertices by key. Each example has ids of its own."""

    def __init__(self, keys: Keys, example_start: ArrayLike | None = None) -> None:
        self._start = _starts(keys, example_start)
        self.repeated: int | None = None
        """The first vertex whose id an earlier one has."""
        self._chains: _Chains | None = None
        # Most large files number their vertices in order, and need no table.
        self._first = int(keys[0]) if len(keys) else 0
        if len(self._start) > 2 or not (keys[1:] - keys[:-1] == 1).all():
            heads, links = np.zeros(2 * len(keys) + 1, np.int32), np.zeros(len(keys), np.int32)
            self._chains = _Chains(keys, self._start, heads, links)
            if (repeated := _insert_all(self._chains)) >= 0:
                self.repeated = repeated

    def positions(self, keys: Keys, example_start: ArrayLike | None = None) -> NDArray[np.int32]:
        """The vertex of each key, or -1. `example_start` groups the keys by example."""
        found = np.empty(len(keys), np.int32)
        if self._chains is None:
            np.subtract(keys, np.int64(self._first), out=found, casting="unsafe")
            found[(keys < self._first) | (keys >= self._first + int(self._start[-1]))] = -1
        else:
            wanted = keys.astype(np.int64, copy=False)
            _find_all(self._chains, wanted, _starts(keys, example_start), found)
        return found


def _starts(keys: Keys, example_start: ArrayLike | None) -> Offsets:
    return np.array([0, len(keys)] if example_start is None else example_start, np.int64)


@inner
def _table_bits(vertex_count: int) -> int:
    bits = 0
    while 1 << bits < vertex_count:
        bits += 1
    return bits


@inner
def _slot(key: int, bits: int) -> int:
    """Consecutive keys get consecutive slots; the high bits scatter the keys of any stride."""
    high = key >> bits
    scatter = ((high ^ (high >> 31)) & 0xFFFFFFFF) * _SCRAMBLE
    return (key + (scatter ^ (scatter >> 29))) & ((1 << bits) - 1)


@kernel
def _insert_all(chains: _Chains) -> int:
    keys, example_start, heads, links = chains
    for example in range(len(example_start) - 1):
        first, last = example_start[example], example_start[example + 1]
        bits = _table_bits(last - first)
        for vertex in range(first, last):
            slot = 2 * first + _slot(keys[vertex], bits)
            other = heads[slot] - 1
            while other >= 0:
                if keys[other] == keys[vertex]:
                    return vertex
                other = links[other] - 1
            links[vertex] = heads[slot]
            heads[slot] = vertex + 1
    return -1


@kernel
def _find_all(chains: _Chains, wanted: Keys, wanted_start: Offsets, found: NDArray) -> None:
    keys, example_start, heads, links = chains
    for example in range(len(example_start) - 1):
        first, last = example_start[example], example_start[example + 1]
        bits = _table_bits(last - first)
        # Two passes, so that the cache misses of many keys overlap.
        for i in range(wanted_start[example], wanted_start[example + 1]):
            found[i] = heads[2 * first + _slot(wanted[i], bits)] - 1 if first < last else -1
        for i in range(wanted_start[example], wanted_start[example + 1]):
            while found[i] >= 0 and keys[found[i]] != wanted[i]:
                found[i] = links[found[i]] - 1
