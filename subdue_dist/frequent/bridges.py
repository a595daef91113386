"""The edges that lie on no cycle, by Tarjan's low-link search."""

import numpy as np

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import NONE, Table, row_type
from subdue_dist.frequent.arcs import ArcGraph

_VISIT = row_type(time=np.int32, low=np.int32, parent=np.int32, back=np.int64, next_arc=np.int64)


def mark_bridges(graph: ArcGraph) -> None:
    """The arcs to and from leaves are marked already."""
    _mark_bridges(graph, np.zeros(len(graph.first) - 1, _VISIT))


@kernel
def _mark_bridges(graph: ArcGraph, visits: Table) -> None:
    time = 0
    for root in range(len(visits)):
        if visits[root].time == 0:
            visits[root].parent = visits[root].back = NONE
            time = _search_component(graph, visits, root, time)


@inner
def _search_component(graph: ArcGraph, visits: Table, vertex: int, time: int) -> int:
    """A visit's `back` is the arc that leads to its parent."""
    first, arcs = graph.first, graph.arcs
    while vertex != NONE:
        visit = visits[vertex]
        if visit.time == 0:
            time += 1
            visit.time = visit.low = time
            visit.next_arc = first[vertex]
        if visit.next_arc < first[vertex + 1]:
            arc = arcs[visit.next_arc]
            if not arc.bridge and visit.next_arc != visit.back:
                if visits[arc.to].time == 0:
                    visits[arc.to].parent, visits[arc.to].back = vertex, first[arc.to] + arc.back
                    vertex = arc.to
                else:
                    visit.low = min(visit.low, visits[arc.to].time)
            visit.next_arc += 1
            continue
        vertex = visit.parent
        if vertex != NONE:
            parent = visits[vertex]
            parent.low = min(parent.low, visit.low)
            arcs[visit.back].bridge = arcs[parent.next_arc - 1].bridge = visit.low == visit.time
    return time
