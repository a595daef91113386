"""Cuts a numeric column into ranges, which are labelled `LOW..HIGH`."""

import re
from collections.abc import Sequence

import numpy as np

from subdue_dist.common.io.notes import excerpt
from subdue_dist.formats.assemble import Labels

NUMBER = re.compile(r"[+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
"""A leading zero marks a code, not a quantity."""

Ranges = Sequence[Sequence[str]]
"""The lowest and highest value of each range, in ascending order."""


def equal_ranges(column: Labels, count: int) -> Ranges:
    """`count` ranges of about equal count, or none unless the column has more numbers than that."""
    names = [name for name in column.names if name]
    if len(names) <= count or not all(map(NUMBER.fullmatch, names)):
        return []
    names.sort(key=float)
    count_of = dict(zip(column.names, np.bincount(column.codes).tolist(), strict=True))
    counts = np.array([count_of[name] for name in names])
    middles = np.cumsum(counts) - counts / 2
    numbers = np.array(list(map(float, names)))
    places = (middles * count // counts.sum())[np.searchsorted(numbers, numbers)]
    groups = np.split(np.array(names, object), np.flatnonzero(np.diff(places)) + 1)
    return [[group[0], group[-1]] for group in groups]


def binned(column: Labels, ranges: Ranges) -> Labels:
    """Each number as the range that holds it, or else as the nearest."""
    if not ranges:
        return column
    labels = np.array([low if low == high else f"{low}..{high}" for low, high in ranges], object)
    lows, highs = np.array([list(map(float, ends)) for ends in ranges]).T
    names = np.array(column.names, object)
    numeric = np.array([bool(NUMBER.fullmatch(name)) for name in column.names], bool)
    numbers = names[numeric].astype(float)
    places = np.minimum(np.searchsorted(highs, numbers), len(ranges) - 1)
    places -= (places > 0) & (numbers - highs[places - 1] < lows[places] - numbers)
    names[numeric] = labels[places]
    return Labels(names.tolist(), column.codes)


def obstacle(column: Labels) -> str:
    """Why a column that looks numeric has no ranges."""
    numeric = [name for name in column.names if re.fullmatch(r"[+-]?\d[\d.,\s]*", name)]
    others = [name for name in column.names if name and not NUMBER.fullmatch(name)]
    if others and 2 * len(numeric) > len(column.names):
        return f" (not binned: {excerpt(others[0])} is no plain number)"
    return ""
