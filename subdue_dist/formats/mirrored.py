"""Undirected edges that a file lists in both directions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.formats.assemble import Edges, Labels


def without_mirror_images(edges: Edges, example_start: NDArray[Any] | None = None) -> Edges:
    """Each edge once in the examples whose every edge, loops aside, is listed both ways."""
    source, target = np.asarray(edges.source), np.asarray(edges.target)
    if not (source > target).any():
        return edges
    sizes = [source.max() + 1] if example_start is None else np.diff(example_start)
    example = np.repeat(np.arange(len(sizes)), sizes)[source]
    label = Labels.of(edges.labels.names).codes[edges.labels.codes]
    kept = ~mirror_images((source, target, label), example, len(sizes))
    if kept.all():
        return edges
    labels = Labels(edges.labels.names, edges.labels.codes[kept])
    return Edges(source[kept], target[kept], labels, directed=False)


def mirror_images(
    columns: tuple[NDArray[Any], NDArray[Any], NDArray[Any]],
    example: NDArray[Any],
    example_count: int,
    summed: Callable[[NDArray[Any]], NDArray[Any]] = np.asarray,
) -> NDArray[np.bool_]:
    """The rows to leave out. Where these are a share of the edges, counts must be `summed`."""
    source, target, label = columns

    def counts(rows: NDArray[Any]) -> NDArray[np.intp]:
        return summed(np.bincount(example[rows], minlength=example_count))

    backward = counts(source > target)
    is_even = (backward > 0) & (backward == counts(source < target))
    rows = np.flatnonzero(is_even[example])
    images = (
        np.delete(rows, one_way(source[rows], target[rows], label[rows])) if len(rows) else rows
    )
    is_image = np.zeros(len(source), bool)
    is_image[images[(counts(images) == backward)[example[images]]]] = True
    return is_image


def one_way(source: NDArray[Any], target: NDArray[Any], label: NDArray[Any]) -> NDArray[Any]:
    """The rows that remain when an edge and its mirror image count once."""
    pair = _packed(np.minimum(source, target), np.maximum(source, target))
    order, is_first = _groups(pair, label)
    group = np.cumsum(is_first) - 1
    backward = np.bincount(group, (source > target)[order])
    count = np.maximum(backward, np.bincount(group) - backward)
    place = np.arange(len(order)) - np.flatnonzero(is_first)[group]
    return np.sort(order[place < count[group]])


def distinct_rows(source: NDArray[Any], target: NDArray[Any], label: NDArray[Any]) -> NDArray[Any]:
    """The first of each set of equal rows."""
    order, is_first = _groups(_packed(source, target), label)
    return np.sort(order[is_first])


def _packed(source: NDArray[Any], target: NDArray[Any]) -> NDArray[np.int64]:
    return source.astype(np.int64) << 32 | target


def _groups(pair: NDArray[Any], label: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """An order that brings equal rows together, and where each run of them starts."""
    order = np.lexsort((label, pair))
    is_first = (np.diff(pair[order], prepend=-1) != 0) | (np.diff(label[order], prepend=-1) != 0)
    return order, is_first
