"""All the exact and near matches of one normal pattern."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.normal import Normal
from subdue_dist.analysis.anomalies.rarity import most_rare
from subdue_dist.common.arrays import distinct, joined
from subdue_dist.isomorphism.edge_disjoint import Instances
from subdue_dist.isomorphism.inexact.anchored import LEVEL, Query, State, Target, align
from subdue_dist.model.embeddings import ABSENT

_CELLS_A_CALL = 1 << 18


def matches(
    data: Data, normal: Normal, should_stop: Callable[[], object], fewest: float = 0
) -> Instances | None:
    """Each possible image of an orbit is in some match, an exact one if any.

    None if stopped, or if no orbit has the `fewest` exact images that it takes to set a norm.
    """
    arcs, size = np.array(normal.arcs, np.int64), len(normal.labels)
    need = [
        [normal.half_types(arc[side])[arc[2 + side]] for side in range(2)] for arc in normal.arcs
    ]
    labels, orbits = np.array(normal.labels, np.int64), np.array(normal.orbits, np.int64)
    is_optional = np.zeros((size, len(data.relation)), np.bool_)
    query = Query(
        labels, orbits, arcs[:, :2].copy(), arcs[:, 2:].copy(), np.array(need), is_optional, 0
    )
    state = State(
        np.empty(size, np.int32),
        np.empty(len(arcs), np.int32),
        np.zeros(len(arcs) + 1, LEVEL),
        np.zeros((size, len(data.vertex_label)), np.bool_),
    )
    blocks = [*_blocks(data, query, state, should_stop)]
    if not blocks or should_stop():
        return None
    exact = np.concatenate([block.vertices for block in blocks])
    exact = exact[exact[:, 0] < data.counted_to]
    images = {
        orbit: distinct(exact[:, normal.in_orbit(orbit)].ravel()) for orbit in {*normal.orbits}
    }
    if max(map(len, images.values())) < fewest:
        return None
    for orbit, vertices in images.items():
        extras = data.extras(vertices, normal.half_types(orbit))
        halves, counts = np.unique(extras.half_type, return_counts=True)
        is_optional[orbit, halves] = counts > most_rare(len(vertices))
    blocks += _blocks(data, query._replace(most_lost=normal.most_lost), state, should_stop)
    if should_stop():
        return None
    found = joined(blocks)
    is_other = _other_things(data, normal, found)
    is_kept = ~(is_other[:, 0] if data.is_forest else is_other.any(axis=1))
    if data.is_forest:
        # The branch is missing then, and must be counted with the others that lack it.
        for index, (parent, child, _, _) in enumerate(normal.arcs):
            is_other[:, child] |= is_other[:, parent]
            found.edges[is_other[:, child], index] = ABSENT
        found.vertices[is_other] = ABSENT
    return Instances(found.vertices[is_kept], found.edges[is_kept])


def _other_things(data: Data, normal: Normal, found: Instances) -> NDArray[np.bool_]:
    """The inner vertices that have another common label, in matches that differ further.

    Such a vertex is a thing of another kind: a refund, say, and not an order with changed keys.
    """
    counts, edge_type = data.type_counts, data.edge_type
    is_changed = (found.vertices >= 0) & (data.vertex_label[found.vertices] != normal.labels)
    edits = is_changed.sum(axis=1) + (found.edges < 0).sum(axis=1)
    is_other = is_changed & [len(own) > 1 for own in normal.half_edges]
    is_other[:, 0] |= is_changed[:, 0] & data.is_forest
    for edges, arc in zip(found.edges.T, normal.arcs, strict=True):
        is_common = counts[edge_type[edges]] > most_rare(counts[arc.at_source >> 1])
        # One edge of a common type may be chance. In a tree, the one to the parent decides.
        for end in (arc.target,) if data.is_forest else arc[:2]:
            is_other[:, end] &= is_common
    return is_other & (edits > 1)[:, None]


def _blocks(
    data: Data, query: Query, state: State, should_stop: Callable[[], object]
) -> Iterator[Instances]:
    target = Target(data.incidence, data.vertex_label, data.relation, data.is_forest)
    size, step = len(query.label), _CELLS_A_CALL // len(query.ends)
    for orbit in _anchors(data, query):
        vertices = data.with_label[query.label[orbit]]
        for first in range(0, len(vertices), step):
            if should_stop():
                return
            some = vertices[first : first + step]
            out = Instances(*(np.empty((len(some), n), np.int32) for n in (size, len(query.ends))))
            count = align(target, query, orbit, some, state, out)
            yield Instances(out.vertices[:count].copy(), out.edges[:count].copy())


def _anchors(data: Data, query: Query) -> list[int]:
    """A near match in a tree is found from its root, from a child of it, or from a list's item."""
    orbits = sorted(set(query.orbit.tolist()))
    if not (data.is_forest and query.most_lost):
        return orbits
    parents = query.ends[:, 0]
    is_anchor = (parents == 0) | query.is_optional[query.orbit[parents], query.halves[:, 0]]
    is_anchor |= data.is_item[query.label[1:]]
    return [orbit for orbit in orbits if orbit == 0 or is_anchor[orbit - 1]]
