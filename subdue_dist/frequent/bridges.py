"""The edges that lie on no cycle, by Tarjan's low-link search."""

import numpy as np

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import NONE, Table, row_type
from subdue_dist.frequent.arcs import ArcGraph
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, first_entry

_VISIT = row_type(time=np.int32, low=np.int32, parent=np.int32, entry=np.int64, next_arc=np.int64)


def mark_bridges(graph: ArcGraph) -> None:
    _mark_bridges(graph, np.zeros(len(graph.adjacency.start) - 1, _VISIT))


@kernel
def _mark_bridges(graph: ArcGraph, visits: Table) -> None:
    time = 0
    for root in range(len(visits)):
        if visits[root].time == 0:
            visits[root].parent = visits[root].entry = NONE
            time = _search_component(graph, visits, root, time)


@inner
def _search_component(graph: ArcGraph, visits: Table, vertex: int, time: int) -> int:
    """A visit's `entry` is the arc that leads back to its parent."""
    (first, entry), flags, arc_types = graph
    while vertex != NONE:
        visit = visits[vertex]
        if visit.time == 0:
            time += 1
            visit.time = visit.low = time
            visit.next_arc = first[vertex]
        if visit.next_arc < first[vertex + 1]:
            arc_type, to = (
                entry[visit.next_arc] >> TYPE_SHIFT,
                entry[visit.next_arc] & NEIGHBOUR_MASK,
            )
            if visits[to].time == 0:
                visits[to].parent = vertex
                back = int(arc_types[arc_type].reverse) << TYPE_SHIFT | int(vertex)
                visits[to].entry = first_entry(graph.adjacency, to, back)
                vertex = to
            elif visit.next_arc != visit.entry:
                visit.low = min(visit.low, visits[to].time)
            visit.next_arc += 1
            continue
        vertex = visit.parent
        if vertex != NONE:
            parent = visits[vertex]
            parent.low = min(parent.low, visit.low)
            flags[visit.entry].bridge = flags[parent.next_arc - 1].bridge = visit.low == visit.time
    return time
