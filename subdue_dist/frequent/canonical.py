"""Whether a DFS code is the least of its pattern, and what symmetries the pattern has.

The test retraces the code over the pattern itself in every way that ties with it, and fails as
soon as one way could take a lesser step. A way that ties to the end is a symmetry. As in McKay's
nauty, the symmetries found so far prune the ways to come, or a star would take factorial time.
"""

from typing import Any

import numpy as np

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import NONE, Row, Table, row_type
from subdue_dist.frequent.code import KIND, TARGET, Code, lay_out

TRACE = row_type(
    image=np.int32,  # the vertex that plays this one in the present way
    role=np.int32,  # the inverse of that
    orbit=np.int32,
    # A known symmetry takes this vertex to a lower one, and moves no vertex outside this range.
    moved_from=np.int32,
    moved_to=np.int32,
    # Of the mappings of an occurrence, just one puts each vertex higher than its `above`.
    above=np.int32,
)

_LESS, _TIED, _GREATER = -2, 0, 2
_NO_STEP = 1 << 62
_KIND_RANGE: Any = np.int64(1 << 32)


@kernel
def size_if_minimal(code: Code, depth: int, kinds: Table, trace: Table) -> int:
    """Lay out the first `depth` steps. Return their number of vertices, or 0 if not minimal."""
    size = lay_out(code, depth, kinds)
    _begin_trace(code, size, trace)
    role = 0
    while role >= 0:
        tried = trace[role].image
        if tried != NONE:
            trace[tried].role = NONE
        player = _next_player(code, size, trace, role, tried)
        if player == _LESS:
            return 0
        trace[role].image = player
        if player == NONE:
            role -= 1
            continue
        trace[player].role = role
        order = _compare_closing_steps(code, trace, role)
        if order == _LESS:
            return 0
        if order == _TIED:
            role = role + 1 if role + 1 < size else _use_symmetry(trace, size)
    return size


@inner
def _begin_trace(code: Code, size: int, trace: Table) -> None:
    """Like leaves on one vertex are known to be symmetric from the start."""
    for vertex in range(size):
        entry = trace[vertex]
        entry.image = entry.role = entry.moved_from = entry.above = NONE
        entry.orbit = vertex
        if vertex >= 2 and _are_twins(code, code.vertices[vertex - 1], code.vertices[vertex]):
            entry.moved_from = entry.above = vertex - 1
            entry.moved_to, entry.orbit = vertex, trace[vertex - 1].orbit


@inner
def _are_twins(code: Code, one: Row, other: Row) -> bool:
    return (
        one.parent == other.parent
        and one.degree + other.degree == 2
        and code.steps[one.entry, KIND] == code.steps[other.entry, KIND]
    )


@inner
def _next_player(code: Code, size: int, trace: Table, role: int, tried: int) -> int:
    """The lowest vertex after `tried` that ties in this role; else NONE; or _LESS."""
    steps, vertices, links = code
    if role == 0:
        for vertex in range(tried + 1, size):
            if vertices[vertex].label == vertices[0].label and not _is_redundant(trace, vertex):
                return vertex
        return NONE
    parent, kind = vertices[role].parent, steps[vertices[role].entry, KIND]
    player, source = size, role - 1
    while source >= parent:
        at = vertices[trace[source].image].last_link
        while at != NONE:
            link = links[at]
            if trace[link.to].role == NONE:
                if source != parent or link.kind < kind:
                    return _LESS
                if link.kind == kind and tried < link.to < player:
                    player = player if _is_redundant(trace, link.to) else link.to
            at = link.previous
        source = vertices[source].parent
    return player if player < size else NONE


@inner
def _is_redundant(trace: Table, vertex: int) -> bool:
    """Whether a symmetry that fixes the way so far takes the vertex to a lower one."""
    if trace[vertex].moved_from == NONE:
        return False
    moved = trace[vertex].moved_from
    while moved <= trace[vertex].moved_to and trace[moved].role == NONE:
        moved += 1
    return moved > trace[vertex].moved_to


@inner
def _compare_closing_steps(code: Code, trace: Table, role: int) -> int:
    """Compare the cycles that the role's player closes with those that the code closes there."""
    steps, vertices, links = code
    vertex, end = vertices[role], vertices[role + 1].entry
    entered_by, previous = _packed(vertex.parent, vertex.kind_back), NONE
    for step in range(vertex.entry + 1, end + 1):
        least = _NO_STEP
        at = vertices[trace[role].image].last_link
        while at != NONE:
            closing = _packed(trace[links[at].to].role, links[at].kind)
            if previous < closing < least and closing != entered_by:
                least = closing
            at = links[at].previous
        expected = _packed(steps[step, TARGET], steps[step, KIND]) if step < end else _NO_STEP
        if least != expected:
            return _LESS if least < expected else _GREATER
        previous = least
    return _TIED


@inner
def _packed(target: int, kind: int) -> int:
    """A closing step as one number, in order. It is below NONE if the target is NONE."""
    return target * _KIND_RANGE + kind


@inner
def _use_symmetry(trace: Table, size: int) -> int:
    """Note a way that tied to the end, and return the role at which to go on.

    That is the first role that it moves: the rest of this branch mirrors one already searched.
    """
    low, high = 0, size - 1
    while low < size and trace[low].image == low:
        low += 1
    if low == size:
        return high
    while trace[high].image == high:
        high -= 1
    for vertex in range(low, high + 1):
        entry = trace[vertex]
        if entry.moved_from == NONE and min(entry.image, entry.role) < vertex:
            entry.moved_from, entry.moved_to = low, high
        _join_orbits(trace, size, entry.orbit, trace[entry.image].orbit)
    for vertex in range(low + 1, size):
        entry = trace[vertex]
        if entry.orbit == low and entry.above == NONE:
            entry.above = low
        trace[entry.image].role = NONE
        entry.image = NONE
    return low


@inner
def _join_orbits(trace: Table, size: int, one: int, other: int) -> None:
    if one != other:
        for vertex in range(max(one, other), size):
            if trace[vertex].orbit == max(one, other):
                trace[vertex].orbit = min(one, other)
