"""The best match of a pattern at a given vertex, by branch and bound over the pattern's edges.

Each edge is matched exactly, or to an edge with another label or another far end, or is missing.
A missing edge takes with it all that hangs on it. Matches may share vertices and edges.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.lists import first_at_least
from subdue_dist.common.jit.record_arrays import row_type
from subdue_dist.isomorphism.edge_disjoint import Instances
from subdue_dist.model.typed_graph import NEIGHBOUR_MASK, TYPE_SHIFT, Incidence

ABSENT, _OPEN = -1, -2
_EXACT, _CHANGED, _MISSING, _DONE = range(4)
"""The order in which the choices for an edge are tried."""
_TRIES_AN_EDGE, _SLOTS_A_VERTEX = 32, 256
_MOST_GRAPH_EDITS = 4
_NO_MATCH = 1 << 30

LEVEL = row_type(
    **dict.fromkeys(
        ("arc", "side", "is_closing", "phase", "slot", "end", "changes", "missing"), np.int64
    )
)
"""One edge of the search. `changes` and `missing` count the edits made before it."""


class Target(NamedTuple):
    graph: Incidence
    label: NDArray[np.int32]
    relation: NDArray[np.int32]
    is_forest: bool


class Query(NamedTuple):
    label: NDArray[np.int64]
    role: NDArray[np.int64]
    ends: NDArray[np.int64]
    halves: NDArray[np.int64]
    need: NDArray[np.int64]
    """For each end of each edge: the half-edge type, and how many of it that vertex has."""
    is_optional: NDArray[np.bool_]
    """By role and half-edge type: whether instances often have one beyond the pattern."""
    most_lost: int
    """With 0, only exact matches are sought."""


class State(NamedTuple):
    image: NDArray[np.int32]
    edges: NDArray[np.int32]
    levels: NDArray[np.void]
    is_matched: NDArray[np.bool_]
    """By role and vertex of the input."""


@kernel
def align(
    target: Target,
    query: Query,
    anchor: int,
    vertices: NDArray[np.int32],
    state: State,
    out: Instances,
) -> int:
    """Match the `anchor` to each of the `vertices` that has not its role yet. Returns the rows."""
    count = 0
    for vertex in vertices:
        if state.is_matched[query.role[anchor], vertex]:
            continue
        state.image[:], state.edges[:] = ABSENT, _OPEN
        state.image[anchor] = vertex
        is_found, is_finished = _search(target, query, state, out.vertices[count], out.edges[count])
        if is_found:
            for place, image in enumerate(out.vertices[count]):
                if image != ABSENT:
                    state.is_matched[query.role[place], image] = True
            count += 1
        elif not is_finished and not query.most_lost:
            # It may have an exact match, so it must not be said to lack anything.
            state.is_matched[query.role[anchor], vertex] = True
    return count


@inner
def _search(
    target: Target,
    query: Query,
    state: State,
    best_image: NDArray[np.int32],
    best_edges: NDArray[np.int32],
) -> tuple[bool, bool]:
    """Returns whether there is a match, and whether the search ended within its steps."""
    depth, best, levels = 0, _NO_MATCH, state.levels
    most_edits = len(query.ends) if target.is_forest else _MOST_GRAPH_EDITS
    most_edits = most_edits if query.most_lost else 0
    _begin(target, query, state, 0, 0, 0)
    for _ in range(_TRIES_AN_EDGE * (len(query.ends) + 2)):
        level = levels[depth]
        may_edit = level.changes + level.missing < min(most_edits, best - 1)
        cost = _next_choice(target, query, state, depth, may_edit)
        if cost < 0:
            if depth == 0:
                return best < _NO_MATCH, True
            depth -= 1
            continue
        is_missing = state.edges[level.arc] == ABSENT
        changes, missing = level.changes + cost * (not is_missing), level.missing + is_missing
        if changes + missing >= best:
            continue
        if _begin(target, query, state, depth + 1, changes, missing):
            depth += 1
            continue
        lost = changes
        for image in state.image:
            lost += image == ABSENT
        for edge in state.edges:
            lost += edge < 0
        is_part = changes == 0 and (target.is_forest or missing == 1)
        if lost < best and (lost <= query.most_lost or is_part):
            best = lost
            for place in range(len(best_image)):
                best_image[place] = state.image[place]
            for arc in range(len(best_edges)):
                best_edges[arc] = max(state.edges[arc], ABSENT)
            if best <= 1:
                break
    return best < _NO_MATCH, False


@inner
def _begin(
    target: Target, query: Query, state: State, depth: int, changes: int, missing: int
) -> bool:
    """Take the next edge: one that closes a cycle, or else one at the vertex of least degree."""
    graph, level, least = target.graph, state.levels[depth], np.int64(-1)
    for arc in range(len(query.ends)):
        if state.edges[arc] == _OPEN:
            for side in range(2):
                near = state.image[query.ends[arc, side]]
                if near != ABSENT:
                    is_closing = state.image[query.ends[arc, 1 - side]] != ABSENT
                    key = graph.start[near + 1] - graph.start[near] + (not is_closing) * _NO_MATCH
                    if least < 0 or key < least:
                        least, level.arc, level.side, level.is_closing = key, arc, side, is_closing
    if least < 0:
        return False
    near = state.image[query.ends[level.arc, level.side]]
    lowest, count = query.halves[level.arc, level.side] << TYPE_SHIFT, NEIGHBOUR_MASK
    if level.is_closing:
        lowest, count = lowest + state.image[query.ends[level.arc, 1 - level.side]], 1
    level.slot = first_at_least(graph.start, graph.entry, near, lowest)
    level.end = first_at_least(graph.start, graph.entry, near, lowest + count)
    level.phase, level.changes, level.missing = _EXACT, changes, missing
    return True


@inner
def _next_choice(target: Target, query: Query, state: State, depth: int, may_edit: bool) -> int:
    """Undo a level's choice and make its next. Returns the edits that takes, or -1 for none."""
    graph, level = target.graph, state.levels[depth]
    arc, side = level.arc, level.side
    place, far = query.ends[arc, side], query.ends[arc, 1 - side]
    near = state.image[place]
    state.edges[arc] = _OPEN
    if not level.is_closing:
        state.image[far] = ABSENT
    while True:
        while level.slot < level.end:
            slot = level.slot
            level.slot += 1
            neighbour, edge = graph.entry[slot] & NEIGHBOUR_MASK, graph.edge[slot]
            cost = 0 if level.phase == _EXACT else _change(target, query, state, depth, slot)
            is_free = neighbour == state.image[far] or (
                not level.is_closing and not _holds(state.image, neighbour)
            )
            if 0 <= cost <= may_edit and is_free and not _holds(state.edges, edge):
                state.image[far], state.edges[arc] = neighbour, edge
                return cost
        level.phase += 1
        is_changed = target.label[near] != query.label[place]
        if level.is_closing:
            is_changed |= target.label[state.image[far]] != query.label[far]
        elif _has_enough(graph, query, near, arc, side):
            return -1
        if level.phase >= _DONE or not (may_edit or is_changed):
            return -1
        if level.phase == _CHANGED:
            level.slot = graph.start[near]
            level.end = min(graph.start[near + 1], level.slot + _SLOTS_A_VERTEX)
        elif is_changed or (target.is_forest and side == 1):
            return -1  # a vertex with another label and other edges is another thing
        else:
            state.edges[arc] = ABSENT
            return 1


@inlined
def _change(target: Target, query: Query, state: State, depth: int, slot: int) -> int:
    """The edits for a slot's edge to stand in for the level's, or -1 if it may not."""
    graph, level = target.graph, state.levels[depth]
    arc, side = level.arc, level.side
    half, neighbour = graph.entry[slot] >> TYPE_SHIFT, graph.entry[slot] & NEIGHBOUR_MASK
    place, far = query.ends[arc, side], query.ends[arc, 1 - side]
    is_other_edge = target.relation[half] != target.relation[query.halves[arc, side]]
    is_other_vertex = not level.is_closing and target.label[neighbour] != query.label[far]
    if half == query.halves[arc, side] or query.is_optional[query.role[place], half]:
        return -1
    if is_other_edge and (
        is_other_vertex
        or target.is_forest
        or _has_relation(target, query, state.image[place], arc, side)
        or _has_relation(target, query, np.int32(neighbour), arc, 1 - side)
    ):
        return -1
    if (
        not level.is_closing
        and not query.is_optional[query.role[far], query.halves[arc, 1 - side]]
        and _has_enough(graph, query, neighbour, arc, 1 - side)
    ):
        return -1
    return int(is_other_edge or is_other_vertex)


@inner
def _has_relation(
    target: Target, query: Query, vertex: int | np.int32, arc: int, side: int
) -> bool:
    """Whether a vertex has all its edges of an edge's label. Then it is a far end that changed."""
    graph, place, spare = target.graph, query.ends[arc, side], 0
    relation, first = target.relation[query.halves[arc, side]], graph.start[vertex]
    for slot in range(first, min(graph.start[vertex + 1], first + _SLOTS_A_VERTEX)):
        half = graph.entry[slot] >> TYPE_SHIFT
        if target.relation[half] == relation:
            spare += not query.is_optional[query.role[place], half]
    for other in range(len(query.ends)):
        for end in range(2):
            if query.ends[other, end] == place:
                spare -= target.relation[query.halves[other, end]] == relation
    return spare >= 0


@inlined
def _has_enough(graph: Incidence, query: Query, vertex: int, arc: int, side: int) -> bool:
    """Whether a vertex has as many edges of an edge's type as the pattern asks of it."""
    half = query.halves[arc, side]
    last = first_at_least(graph.start, graph.entry, vertex, half << TYPE_SHIFT)
    last += query.need[arc, side] - 1
    return last < graph.start[vertex + 1] and graph.entry[last] >> TYPE_SHIFT == half


@inlined
def _holds(items: NDArray[np.int32], wanted: int) -> bool:
    found = False
    for item in items:
        found |= item == wanted
    return found
