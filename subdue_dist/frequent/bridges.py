"""The edges that lie on no cycle, by Tarjan's low-link search."""

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import NONE, Table, row_type
from subdue_dist.frequent.arcs import BRIDGE, ArcGraph

OFF_CYCLES = 63
"""The signature bit of every vertex that lies on no cycle."""

_VISIT = row_type(time=np.int32, low=np.int32, parent=np.int32, back=np.int64, next_arc=np.int64)


def mark_cycles(graph: ArcGraph, origin: NDArray[np.int64]) -> NDArray[np.uint32]:
    """Mark the bridges, besides those at leaves, and return the vertices' signature bits.

    Only an arc on a cycle can lead back into an embedding. So the vertices on cycles take turns
    at the other bits, which are distinct in all but the largest examples.
    """
    size, arcs = len(graph.first) - 1, graph.arcs
    _mark_bridges(graph, np.zeros(size, _VISIT))
    on_cycle = np.bincount(origin[arcs["tag"] & BRIDGE == 0], minlength=size) > 0
    bits = np.where(on_cycle, np.cumsum(on_cycle) % OFF_CYCLES, OFF_CYCLES).astype(np.uint32)
    arcs["tag"] |= bits[arcs["to"]]
    return bits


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
            if not arc.tag & BRIDGE and visit.next_arc != visit.back:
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
            if visit.low == visit.time:
                arcs[visit.back].tag |= BRIDGE
                arcs[parent.next_arc - 1].tag |= BRIDGE
    return time
