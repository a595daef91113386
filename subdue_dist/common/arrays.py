"""Helpers for large arrays of integers."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
Columns = TypeVar("Columns", bound=tuple)


def distinct(values: NDArray) -> NDArray:
    """Like `np.unique`, which hashes and is many times slower on large integer arrays."""
    ordered = np.sort(values)
    return ordered[np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)]]


def evenly(count: int, most: int) -> NDArray[np.int64]:
    """Up to `most` indices below `count`, evenly spaced from the first on."""
    taken = min(count, most)
    return np.arange(taken) * count // max(taken, 1)


def in_turn(lists: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """One item of each list in turn."""
    return (item for turn in itertools.zip_longest(*lists) for item in turn if item is not None)


def joined(tables: Sequence[Columns]) -> Columns:
    """The rows of all, where each is a named tuple of columns."""
    return type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


def number_labels(labels: Iterable[str]) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct labels in order of first mention, and the index of each one into them."""
    numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
    codes = np.fromiter(map(numbers.__getitem__, labels), np.int32)
    return list(numbers), codes


def number_rows(columns: Iterable[NDArray]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Number the distinct rows in sorted order; also return the index of one row of each."""
    first, *others = columns
    key = first.astype(np.int64)
    for column in others:
        radix = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * radix >= 1 << 62:
            key = np.searchsorted(distinct(key), key)
        key *= radix
        key += column
    keys = distinct(key)
    if len(keys) and keys[-1] < len(key):
        table = np.empty(keys[-1] + 1, np.int32)
        table[keys] = np.arange(len(keys))
        number = table[key]
    else:
        number = np.searchsorted(keys, key).astype(np.int32)
    row = np.empty(len(keys), np.intp)
    row[number] = np.arange(len(key), dtype=np.int32)
    return number, row


def spans(start: NDArray, chosen: NDArray) -> tuple[NDArray, NDArray]:
    """The slots of the chosen lists, where list i begins at `start[i]`, and each slot's list."""
    lengths = start[chosen + 1] - start[chosen]
    owner = np.repeat(np.arange(len(chosen)), lengths)
    return (start[chosen + 1] - np.cumsum(lengths))[owner] + np.arange(len(owner)), owner
