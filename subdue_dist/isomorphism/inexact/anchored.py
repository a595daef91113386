"""The best match of a pattern at a given vertex, by branch and bound over the pattern's edges.

Each edge is matched exactly, or to an edge with another label or another far end, or is missing.
A missing edge takes with it all that hangs on it. Matches may share vertices and edges.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.record_arrays import row_type
from subdue_dist.isomorphism.edge_disjoint import Instances
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, first_entry
from subdue_dist.model.embeddings import ABSENT
from subdue_dist.model.typed_graph import Incidence

_OPEN = -2
"""In place of an edge that the search has not come to."""
_EXACT, _CHANGED, _MISSING, _DONE = range(4)
"""The order in which the choices for an edge are tried."""
_TRIES_AN_EDGE, _SLOTS_A_VERTEX = 32, 256
_MOST_GRAPH_EDITS = 4
_NO_MATCH = 1 << 30

LEVEL = row_type(
    **dict.fromkeys(("arc", "side", "phase", "slot", "end", "changes", "missing"), np.int64),
    is_closing=np.bool_,
    may_relabel=np.bool_,  # whether an edge of another label may stand in for this one
)
"""One edge of the search. `changes` and `missing` count the edits made before it."""


class Target(NamedTuple):
    graph: Incidence
    label: NDArray[np.int32]
    relation: NDArray[np.int32]
    """For each half-edge type, a number for its edge label and direction."""
    is_forest: bool


class Query(NamedTuple):
    label: NDArray[np.int64]
    orbit: NDArray[np.int64]
    """For each pattern vertex, the first that is symmetric to it."""
    ends: NDArray[np.int64]
    """The source and the target of each edge. A *side* is a column of this."""
    halves: NDArray[np.int64]
    need: NDArray[np.int64]
    """For each end of each edge: the half-edge type, and how many of it that vertex has."""
    is_optional: NDArray[np.bool_]
    """By orbit and half-edge type: whether instances often have one beyond the pattern."""
    most_lost: int
    """How many vertices and edges may be changed or missing. With 0, matches are exact."""


class State(NamedTuple):
    image: NDArray[np.int32]
    edges: NDArray[np.int32]
    levels: NDArray[np.void]
    is_matched: NDArray[np.bool_]
    """By orbit and vertex of the input."""


@kernel
def align(
    target: Target,
    query: Query,
    anchor: int,
    vertices: NDArray[np.int32],
    state: State,
    out: Instances,
) -> int:
    """Match the `anchor` to each vertex that is no image of its orbit yet. Returns the rows."""
    count = 0
    for vertex in vertices:
        if state.is_matched[query.orbit[anchor], vertex]:
            continue
        state.image[:], state.edges[:] = ABSENT, _OPEN
        state.image[anchor] = vertex
        is_found, is_finished = _search(target, query, state, out.vertices[count], out.edges[count])
        if is_found:
            for place, image in enumerate(out.vertices[count]):
                if image != ABSENT:
                    state.is_matched[query.orbit[place], image] = True
            count += 1
        elif not is_finished and not query.most_lost:
            # It may have an exact match, so it must not be said to lack anything.
            state.is_matched[query.orbit[anchor], vertex] = True
    return count


@inlined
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
        # An unchanged part of a tree, or of a graph without one edge, is kept however small.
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


@inlined
def _begin(
    target: Target, query: Query, state: State, depth: int, changes: int, missing: int
) -> bool:
    """Take the next edge: one that closes a cycle, or else one at the vertex of least degree."""
    adjacency, level, least = target.graph.adjacency, state.levels[depth], np.int64(-1)
    for arc in range(len(query.ends)):
        if state.edges[arc] == _OPEN:
            for side in range(2):
                near = state.image[query.ends[arc, side]]
                if near != ABSENT:
                    is_closing = state.image[query.ends[arc, 1 - side]] != ABSENT
                    key = adjacency.start[near + 1] - adjacency.start[near]
                    key += (not is_closing) * _NO_MATCH
                    if least < 0 or key < least:
                        least, level.arc, level.side, level.is_closing = key, arc, side, is_closing
    if least < 0:
        return False
    near = state.image[query.ends[level.arc, level.side]]
    lowest, count = query.halves[level.arc, level.side] << TYPE_SHIFT, NEIGHBOUR_MASK
    if level.is_closing:
        lowest, count = lowest + state.image[query.ends[level.arc, 1 - level.side]], 1
    level.slot = first_entry(adjacency, near, lowest)
    level.end = first_entry(adjacency, near, lowest + count)
    level.phase, level.changes, level.missing = _EXACT, changes, missing
    return True


@inlined
def _next_choice(target: Target, query: Query, state: State, depth: int, may_edit: bool) -> int:
    """Undo a level's choice and make its next. Returns the edits that takes, or -1 for none."""
    graph, level = target.graph, state.levels[depth]
    (start, entry), arc, side = graph.adjacency, level.arc, level.side
    place, far = query.ends[arc, side], query.ends[arc, 1 - side]
    near = state.image[place]
    state.edges[arc] = _OPEN
    if not level.is_closing:
        state.image[far] = ABSENT
    while True:
        while level.slot < level.end:
            slot = level.slot
            level.slot += 1
            neighbour, edge = entry[slot] & NEIGHBOUR_MASK, graph.edge[slot]
            if level.is_closing and neighbour != state.image[far]:
                continue
            cost = 0 if level.phase == _EXACT else _change(target, query, state, depth, slot)
            if not 0 <= cost <= may_edit or _holds(state.edges, edge):
                continue
            if level.is_closing or not _holds(state.image, neighbour):
                state.image[far], state.edges[arc] = neighbour, edge
                return cost
        level.phase += 1
        is_changed = target.label[near] != query.label[place]
        if level.is_closing:
            is_changed |= target.label[state.image[far]] != query.label[far]
        elif _has_enough(graph.adjacency, query, near, arc, side):
            return -1
        if level.phase >= _DONE or not (may_edit or is_changed):
            return -1
        if level.phase == _CHANGED:
            level.slot = start[near]
            level.end = min(start[near + 1], level.slot + _SLOTS_A_VERTEX)
            level.may_relabel = may_edit and not (
                target.is_forest or _has_relation(target, query, near, arc, side)
            )
        elif is_changed or (target.is_forest and side == 1):
            return -1  # a changed vertex must keep its edges, and a node its parent
        else:
            state.edges[arc] = ABSENT
            return 1


@inlined
def _change(target: Target, query: Query, state: State, depth: int, slot: int) -> int:
    """The edits for a slot's edge to stand in for the level's, or -1 if it may not."""
    adjacency, level = target.graph.adjacency, state.levels[depth]
    arc, side = level.arc, level.side
    half, neighbour = adjacency.entry[slot] >> TYPE_SHIFT, adjacency.entry[slot] & NEIGHBOUR_MASK
    place, far = query.ends[arc, side], query.ends[arc, 1 - side]
    is_other_edge = target.relation[half] != target.relation[query.halves[arc, side]]
    is_other_vertex = not level.is_closing and target.label[neighbour] != query.label[far]
    if half == query.halves[arc, side] or query.is_optional[query.orbit[place], half]:
        return -1
    if is_other_edge and (is_other_vertex or not level.may_relabel):
        return -1
    if (
        not level.is_closing
        and not query.is_optional[query.orbit[far], query.halves[arc, 1 - side]]
        and _has_enough(adjacency, query, neighbour, arc, 1 - side)
    ):
        return -1
    if is_other_edge and _has_relation(target, query, np.int32(neighbour), arc, 1 - side):
        return -1
    return int(is_other_edge or is_other_vertex)


@inlined
def _has_relation(
    target: Target, query: Query, vertex: int | np.int32, arc: int, side: int
) -> bool:
    """Whether a vertex has all the edges of this label and direction that the pattern asks of it.

    If so, no such edge was relabelled, though its far end may have been.
    """
    (start, entry), place, spare = target.graph.adjacency, query.ends[arc, side], 0
    relation, first = target.relation[query.halves[arc, side]], start[vertex]
    for slot in range(first, min(start[vertex + 1], first + _SLOTS_A_VERTEX)):
        half = entry[slot] >> TYPE_SHIFT
        if target.relation[half] == relation:
            spare += not query.is_optional[query.orbit[place], half]
    for other in range(len(query.ends)):
        for end in range(2):
            if query.ends[other, end] == place:
                spare -= target.relation[query.halves[other, end]] == relation
    return spare >= 0


@inlined
def _has_enough(adjacency: Adjacency, query: Query, vertex: int, arc: int, side: int) -> bool:
    """Whether a vertex has as many edges of an edge's type as the pattern asks of it."""
    half = query.halves[arc, side]
    last = first_entry(adjacency, vertex, half << TYPE_SHIFT) + query.need[arc, side] - 1
    return last < adjacency.start[vertex + 1] and adjacency.entry[last] >> TYPE_SHIFT == half


@inlined
def _holds(items: NDArray[np.int32], wanted: int) -> bool:
    found = False
    for item in items:
        found |= item == wanted
    return found
