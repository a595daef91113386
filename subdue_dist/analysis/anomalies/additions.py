"""The edges that a pattern's matches rarely have beyond the pattern.

An edge is rare by its label, or else by its far end among the edges of that label.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.anomalies.data import Data, Extras
from subdue_dist.analysis.anomalies.findings import Counts, Finding
from subdue_dist.analysis.anomalies.normal import Normal
from subdue_dist.analysis.anomalies.rarity import about_as_rare, is_rare, most_rare
from subdue_dist.common.arrays import distinct
from subdue_dist.isomorphism.edge_disjoint import Instances
from subdue_dist.model.adjacency import TYPE_SHIFT
from subdue_dist.model.embeddings import ABSENT


def additions(data: Data, normal: Normal, found: Instances) -> Iterator[Finding]:
    is_own = (found.vertices != ABSENT) & (data.vertex_label[found.vertices] == normal.labels)
    # A match with another label may be of another thing, whose edges are no additions.
    is_usable = (is_own | (found.vertices == ABSENT)).all(axis=1)
    lost = (~is_own).sum(axis=1) + (found.edges == ABSENT).sum(axis=1)
    rows = np.flatnonzero(is_usable & (lost <= normal.most_lost))
    if 2 * np.count_nonzero(lost == 0) < len(rows):
        rows = np.flatnonzero(lost == 0)  # most are inexact, and have a pattern of their own
    for orbit in sorted(set(normal.orbits)):
        columns = normal.in_orbit(orbit)
        vertices, first = np.unique(found.vertices[rows][:, columns], return_index=True)
        vertices, first = vertices[vertices != ABSENT], first[vertices != ABSENT]
        extras = data.extras(vertices, normal.half_types(orbit))
        extras = _some(extras, ~data.is_item[data.far_label[extras.half_type]])
        total = int(np.searchsorted(vertices, data.counted_to))
        for vertex, slot, counts in _rare_extras(data, extras, total):
            at, column = divmod(int(first[np.searchsorted(vertices, vertex)]), len(columns))
            image, edges = (tuple(each[rows[at]].tolist()) for each in found)
            spare = _spare_edges(data, vertex, slot, edges)
            if (edge := next(spare, None)) is not None:
                edits = edges.count(ABSENT)
                yield Finding("added", columns[column], ABSENT, edge, counts, image, edges, edits)


def _spare_edges(data: Data, vertex: int, last: int, used: tuple[int, ...]) -> Iterator[int]:
    """Those of the `last` slot's type that are not in the match."""
    (start, entry), edge = data.adjacency, data.incidence.edge
    for slot in range(last, start[vertex] - 1, -1):
        if entry[slot] >> TYPE_SHIFT != entry[last] >> TYPE_SHIFT:
            break
        if edge[slot] not in used:
            yield int(edge[slot])


def _some(extras: Extras, chosen: NDArray[np.bool_]) -> Extras:
    return Extras(*(column[chosen] for column in extras))  # type: ignore[arg-type]


def _rare_extras(data: Data, extras: Extras, total: int) -> Iterator[tuple[int, int, Counts]]:
    if not len(extras.vertex):
        return
    same = _vertex_counts(data, extras, extras.half_type)
    if not data.has_edge_labels:
        yield from _rare_among(data, extras, same, same, total)
        return
    relation = data.relation[extras.half_type]
    by_relation = _vertex_counts(data, extras, relation)
    yield from _rare_among(data, extras, by_relation, same, total)
    is_usual = by_relation > most_rare(total)
    for each in distinct(relation[is_usual & (same <= most_rare(total))]).tolist():
        own = relation == each
        among = int(by_relation[own][0])
        yield from _rare_among(data, _some(extras, own), same[own], same[own], total, among)


def _vertex_counts(data: Data, extras: Extras, keys: NDArray[np.integer]) -> NDArray[np.int64]:
    """For each row, how many of the counted vertices have its key."""
    pairs = (keys.astype(np.int64) << 32 | extras.vertex)[extras.vertex < data.counted_to]
    return np.bincount(distinct(pairs) >> 32, minlength=keys.max() + 1)[keys]


def _rare_among(
    data: Data,
    extras: Extras,
    vertex_counts: NDArray[np.int64],
    same: NDArray[np.int64],
    total: int,
    among: int | None = None,
) -> Iterator[tuple[int, int, Counts]]:
    """The vertex, slot and counts of each row that is rare, even with all about as rare."""
    among, is_counted = among or total, extras.vertex < data.counted_to
    for count in distinct(vertex_counts).tolist():
        alike = len(distinct(extras.vertex[is_counted & (vertex_counts <= about_as_rare(count))]))
        if not is_rare(alike, among):
            break
        for row in np.flatnonzero((vertex_counts == count) & (extras.vertex >= data.judged_from)):
            own = int(same[row])
            yield (
                int(extras.vertex[row]),
                int(extras.slot[row]),
                Counts(total, total - own, own, alike),
            )
