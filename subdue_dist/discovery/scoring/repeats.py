"""Drops overlapping embeddings that have the same edges as an earlier one.

The matcher breaks every symmetry of a tree, but may miss one of a highly regular pattern.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from subdue_dist.discovery.scoring.counts import ROW_SHIFT
from subdue_dist.isomorphism.match import Instances
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.pattern import Pattern

_EDGES_AT_ONCE = 1 << 19


def without_repeats(
    plan: Plan, rows: Instances, should_stop: Callable[[], object]
) -> tuple[Instances, bool]:
    """Also says whether all rows were checked. After a stop, those that were not are dropped."""
    pattern = plan.pattern
    if len(pattern.edges) < len(pattern.vertices) or len(set(plan.orbits)) == len(plan.orbits):
        return rows, True
    at_once = max(_EDGES_AT_ONCE // len(pattern.edges), 1)
    hashes = [np.empty(0, np.uint64)]
    for first in range(0, len(rows), at_once):
        if first and should_stop():
            break
        edge_sets = _edge_sets(pattern, rows[first : first + at_once])
        hashes.append(scrambled(edge_sets).sum(axis=1))
    digest = np.concatenate(hashes)
    kept, checked_all = np.ones(len(digest), bool), len(digest) == len(rows)
    for number, block in enumerate(_colliding(digest, at_once)):
        kept[block] = False
        if number and should_stop():
            checked_all = False
            continue
        edge_sets = np.ascontiguousarray(_edge_sets(pattern, rows[block]))
        as_bytes = edge_sets.view(f"V{edge_sets[0].nbytes}").ravel()
        kept[block[np.unique(as_bytes, return_index=True)[1]]] = True
    return rows[: len(kept)][kept], checked_all


def _colliding(digest: NDArray[np.uint64], at_once: int) -> Iterator[NDArray[np.intp]]:
    """Blocks of the rows whose digest another row has. Equal digests are in one block."""
    order = np.argsort(digest)
    digest = digest[order]
    is_repeat = np.append(False, digest[1:] == digest[:-1])[: len(digest)]
    collides = is_repeat | np.roll(is_repeat, -1)
    order, digest = order[collides], digest[collides]
    for block in np.split(order, np.searchsorted(digest, digest[at_once::at_once])):
        if len(block):
            yield np.sort(block)


def _edge_sets(pattern: Pattern, rows: Instances) -> NDArray[np.int64]:
    """For each embedding, the ends of its edges, sorted within each label and direction."""
    groups: dict[tuple[str, bool], list[tuple[int, int]]] = {}
    for source, target, label, directed in pattern.edges:
        groups.setdefault((label, directed), []).append((source, target))
    columns = []
    for (_, directed), ends in groups.items():
        one, other = (rows[:, each] for each in np.array(ends).T)
        if not directed:
            one, other = np.minimum(one, other), np.maximum(one, other)
        columns.append(np.sort(one.astype(np.int64) << ROW_SHIFT | other))
    return np.hstack(columns)


def scrambled(codes: NDArray[np.int64]) -> NDArray[np.uint64]:
    """A hash of each code, such that their sum is a hash of the set."""
    bits = (codes + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (bits ^ bits >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
