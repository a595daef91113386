"""gSpan's test of whether a DFS code is the minimum code of its pattern.

The test maps the code onto the pattern itself in every way that ties with it, and fails as soon as
a mapping could take a lesser step. A mapping that ties to the end is a symmetry. As in McKay's
nauty, the symmetries found so far prune later mappings, or a star would take factorial time.

Most steps need no test. A step to a new vertex leaves every mapping as it was in the parent's test,
unless that test looked for steps from its source, or its type lets a new mapping begin.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import bit_in_word
from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import NONE, Row, Table, row_type
from subdue_dist.frequent.code import SOURCE, TARGET, TYPE, Code, lay_out

TRACE = row_type(
    image=np.int32,  # of this vertex under the present mapping
    preimage=np.int32,
    orbit=np.int32,
    examined=np.bool_,
    is_last=np.bool_,  # no later vertex ties as its image
    # A known symmetry takes this vertex to a lower one, and moves no vertex outside this range.
    moved_from=np.int32,
    moved_to=np.int32,
)

_LESS, _TIED, _GREATER = -2, 0, 2
_NO_STEP = 1 << 62
_TYPE_RANGE: Any = np.int64(1 << 32)


class MinimalityTest(NamedTuple):
    trace: Table
    examined: NDArray[np.uint64]
    """For each depth, the bits of the vertices where a new step would change the test's course."""


def empty_test(most_edges: int) -> MinimalityTest:
    return MinimalityTest(np.zeros(most_edges + 1, TRACE), np.zeros(most_edges + 1, np.uint64))


@inlined
def size_if_minimal(code: Code, depth: int, arc_types: Table, test: MinimalityTest) -> int:
    """Lay out the first `depth` steps. Return their number of vertices, if the code is minimal.

    If not, return 0 minus the vertex at which a lesser code departs from it.
    Each step must be one that `may_follow` those before it. Then the identity ties to the end.
    """
    size, steps, examined = lay_out(code, depth, arc_types), code.steps, test.examined
    source, arc_type = steps[depth - 1, SOURCE], steps[depth - 1, TYPE]
    if (
        source < steps[depth - 1, TARGET]
        and not examined[depth - 1] & bit_in_word(source)
        and arc_type >> 1 != steps[0, TYPE] >> 1
        and not _has_like_sibling(code, source, arc_type)
    ):
        examined[depth] = examined[depth - 1]
        return size
    return _search_mappings(code, depth, size, test.trace, examined[depth:])


@inner
def _search_mappings(code: Code, depth: int, size: int, trace: Table, examined: NDArray) -> int:
    examined[0] = 0
    _begin_trace(code, size, trace)
    position = size - 1
    while position >= 0:
        tried = trace[position].image
        if tried != NONE:
            trace[tried].preimage = NONE
            if trace[position].is_last:
                trace[position].image = NONE
                position -= 1
                continue
        image = _next_image(code, size, trace, position, tried)
        if image == _LESS:
            return -position
        trace[position].image = image
        if image == NONE:
            position -= 1
            continue
        trace[image].preimage = position
        order = _compare_closing_steps(code, trace, position) if depth >= size else _TIED
        if order == _LESS:
            return -position
        if order == _TIED:
            position = position + 1 if position + 1 < size else _use_symmetry(trace, size)
    for vertex in range(size):
        if trace[vertex].examined:
            examined[0] |= bit_in_word(vertex)
    return size


@inner
def _has_like_sibling(code: Code, source: int, arc_type: int) -> bool:
    """Whether the source had an arc of this type before its last one."""
    at = code.links[code.vertices[source].last_link].previous
    while at != NONE and code.links[at].arc_type != arc_type:
        at = code.links[at].previous
    return at != NONE


@inlined
def _begin_trace(code: Code, size: int, trace: Table) -> None:
    """Begin at the identity. Like leaves on one vertex are known to be symmetric from the start."""
    steps, vertices, links = code
    for vertex in range(size):
        entry = trace[vertex]
        entry.image = entry.preimage = entry.orbit = vertex
        entry.moved_from, entry.is_last, entry.examined = NONE, False, False
        if vertex >= 2 and _are_twins(code, vertices[vertex - 1], vertices[vertex]):
            entry.moved_from, entry.examined = vertex - 1, True
            entry.moved_to, entry.orbit = vertex, trace[vertex - 1].orbit
        if vertex > 0:
            # The links that a parent got later come before this one in its list.
            step, at = vertices[vertex].entry, vertices[vertices[vertex].parent].last_link
            while at != 2 * step and links[at].arc_type != steps[step, TYPE]:
                at = links[at].previous
            entry.is_last = at == 2 * step


@inner
def _are_twins(code: Code, one: Row, other: Row) -> bool:
    return (
        one.parent == other.parent
        and one.degree + other.degree == 2
        and code.steps[one.entry, TYPE] == code.steps[other.entry, TYPE]
    )


@inlined
def _next_image(code: Code, size: int, trace: Table, position: int, tried: int) -> int:
    """The lowest vertex after `tried` that ties as this position's image; else NONE; or _LESS."""
    steps, vertices, links = code
    if position == 0:
        return _next_root(code, size, trace, tried)
    parent, arc_type = vertices[position].parent, steps[vertices[position].entry, TYPE]
    image, source, ties = size, position - 1, 0
    while source >= parent:
        trace[trace[source].image].examined = True
        at = vertices[trace[source].image].last_link
        while at != NONE:
            link = links[at]
            if trace[link.to].preimage == NONE:
                if source != parent or link.arc_type < arc_type:
                    return _LESS
                if link.arc_type == arc_type and tried < link.to:
                    ties += 1
                    if link.to < image and not _is_redundant(trace, link.to):
                        image = link.to
            at = link.previous
        source = vertices[source].parent
    trace[position].is_last = ties == 1
    return image if image < size else NONE


@inlined
def _next_root(code: Code, size: int, trace: Table, tried: int) -> int:
    """No arc has a lower type than the first step's, so a root must have one of that type."""
    steps, vertices, links = code
    for vertex in range(tried + 1, size):
        if vertices[vertex].label == vertices[0].label and not _is_redundant(trace, vertex):
            at = vertices[vertex].last_link
            while at != NONE:
                if links[at].arc_type == steps[0, TYPE]:
                    return vertex
                at = links[at].previous
    return NONE


@inner
def _is_redundant(trace: Table, vertex: int) -> bool:
    """Whether a symmetry that fixes the mapping so far takes the vertex to a lower one."""
    if trace[vertex].moved_from == NONE:
        return False
    moved = trace[vertex].moved_from
    while moved <= trace[vertex].moved_to and trace[moved].preimage == NONE:
        moved += 1
    return moved > trace[vertex].moved_to


@inlined
def _compare_closing_steps(code: Code, trace: Table, position: int) -> int:
    """Compare the cycles that the position's image closes with those that the code closes there."""
    steps, vertices, links = code
    vertex, end = vertices[position], vertices[position + 1].entry
    entered_by, previous = _packed(vertex.parent, vertex.type_back), NONE
    for step in range(vertex.entry + 1, end + 1):
        least = _NO_STEP
        at = vertices[trace[position].image].last_link
        while at != NONE:
            closing = _packed(trace[links[at].to].preimage, links[at].arc_type)
            if previous < closing < least and closing != entered_by:
                least = closing
            at = links[at].previous
        expected = _packed(steps[step, TARGET], steps[step, TYPE]) if step < end else _NO_STEP
        if least != expected:
            return _LESS if least < expected else _GREATER
        previous = least
    return _TIED


@inner
def _packed(target: int, arc_type: int) -> int:
    """A closing step as one number, in order. It is below NONE if the target is NONE."""
    return target * _TYPE_RANGE + arc_type


@inner
def _use_symmetry(trace: Table, size: int) -> int:
    """Note a mapping that tied to the end, and return the position at which to go on.

    That is the first position that it moves: the rest of this branch mirrors one already searched.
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
        entry.examined = True
        if entry.moved_from == NONE and min(entry.image, entry.preimage) < vertex:
            entry.moved_from, entry.moved_to = low, high
        _join_orbits(trace, size, entry.orbit, trace[entry.image].orbit)
    for vertex in range(low + 1, size):
        entry = trace[vertex]
        trace[entry.image].preimage = NONE
        entry.image = NONE
    return low


@inner
def _join_orbits(trace: Table, size: int, one: int, other: int) -> None:
    if one != other:
        for vertex in range(max(one, other), size):
            if trace[vertex].orbit == max(one, other):
                trace[vertex].orbit = min(one, other)
