"""The edges that lie on no cycle, by Tarjan's low-link walk."""

import numpy as np

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import NONE, Table, row_type
from subdue_dist.frequent.arcs import Adjacency, seek

_VISIT = row_type(time=np.int32, low=np.int32, parent=np.int32, entry=np.int64, next_arc=np.int64)


def mark_bridges(adjacency: Adjacency) -> None:
    _mark_bridges(adjacency, np.zeros(len(adjacency.first) - 1, _VISIT))


@kernel
def _mark_bridges(adjacency: Adjacency, visits: Table) -> None:
    time = 0
    for root in range(len(visits)):
        if visits[root].time == 0:
            visits[root].parent = visits[root].entry = NONE
            time = _walk_component(adjacency, visits, root, time)


@inner
def _walk_component(adjacency: Adjacency, visits: Table, vertex: int, time: int) -> int:
    """A visit's `entry` is the arc that leads back to its parent."""
    first, arcs, kinds = adjacency
    while vertex != NONE:
        visit = visits[vertex]
        if visit.time == 0:
            time += 1
            visit.time = visit.low = time
            visit.next_arc = first[vertex]
        if visit.next_arc < first[vertex + 1]:
            arc = arcs[visit.next_arc]
            if visits[arc.to].time == 0:
                visits[arc.to].parent = vertex
                visits[arc.to].entry = seek(adjacency, arc.to, kinds[arc.kind].reverse, vertex)
                vertex = arc.to
            elif visit.next_arc != visit.entry:
                visit.low = min(visit.low, visits[arc.to].time)
            visit.next_arc += 1
            continue
        vertex = visit.parent
        if vertex != NONE:
            parent = visits[vertex]
            parent.low = min(parent.low, visit.low)
            arcs[visit.entry].bridge = arcs[parent.next_arc - 1].bridge = visit.low == visit.time
    return time
