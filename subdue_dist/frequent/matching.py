"""The kernel that finds one pattern's occurrences in given examples, storing no embeddings.

In each example it first narrows where each role may lie, by two sweeps of arc consistency. It then
places the roles in a fixed order, and after each placement checks by bipartite matching that all
the other roles can still get distinct vertices. So it never tries the
arrangements of a hub's neighbours one by one only to find that there are too few.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type
from subdue_dist.frequent.arcs import Adjacency, has_arc, seek

ROLE = row_type(
    label=np.int32,
    first_need=np.int32,
    end_need=np.int32,
    position=np.int32,  # in the order of placing
    anchor=np.int32,  # its first neighbour in that order
    kind=np.int32,  # of an arc from the anchor
    above=np.int32,  # the role that it must lie higher than
    followers=np.int32,  # roles that must lie higher, along like arcs of the same anchor
    # What changes as the search goes.
    image=np.int32,  # final once the role is placed; before that, its partner in the matching
    lower=np.int32,  # it must lie higher than this vertex
    next_arc=np.int64,
    end_arc=np.int64,
    reached=np.int64,  # the last search for an augmenting path that came here
    came_from=np.int32,
    queued=np.int32,  # the next role in that search's queue
)
NEED = row_type(to=np.int32, kind=np.int32, count=np.int32)
"""An arc out of a role, and how many of that kind the role has."""
PROGRESS = row_type(
    limit=np.int64,  # occurrences wanted in each example
    done=np.int64,  # examples
    offset=np.int64,  # the first vertex of the example in hand
    width=np.int64,  # its number of vertices
    sweep=np.int64,
    placed=np.int64,
    count=np.int64,  # occurrences in the example in hand
    rows=np.int64,  # occurrences written
    searches=np.int64,
    work=np.int64,
)


class Puzzle(NamedTuple):
    roles: Table
    needs: Table
    order: Ints
    allowed: NDArray[np.bool_]
    """By role, and vertex within the example."""
    holder: Ints
    """The role of which each vertex within the example is the image."""


class Examples(NamedTuple):
    chosen: Ints
    start: NDArray[np.int64]
    vertex_label: Ints


@kernel
def find_occurrences(
    adjacency: Adjacency, puzzle: Puzzle, examples: Examples, state: Table, out: Ints, stop: int
) -> None:
    """Write rows of an example and the roles' images, until `out` fills or the work is `stop`."""
    progress, size = state[0], len(puzzle.roles)
    while progress.done < len(examples.chosen) and progress.rows < len(out):
        if progress.work >= stop:
            return
        example = examples.chosen[progress.done]
        if progress.sweep == 0:
            progress.offset = examples.start[example]
            progress.width = examples.start[example + 1] - progress.offset
            progress.count = progress.placed = 0
        if progress.sweep < 3 * size:
            goes_on = _sweep(adjacency, puzzle, examples.vertex_label, progress)
        elif progress.placed < size:
            _place_next(adjacency, puzzle, progress)
            goes_on = progress.placed >= 0
        else:
            out[progress.rows, 0] = example
            for role in range(size):
                out[progress.rows, 1 + role] = puzzle.roles[role].image
            progress.rows += 1
            progress.count += 1
            progress.placed -= 1
            goes_on = progress.count < progress.limit
        if not goes_on:
            progress.done += 1
            progress.sweep = 0


@inner
def _sweep(adjacency: Adjacency, puzzle: Puzzle, vertex_label: Ints, progress: Row) -> bool:
    """Narrow one role: first all by label, then against the order, then along it."""
    roles, _, order, allowed, holder = puzzle
    lap, turn = divmod(progress.sweep, len(roles))
    role = order[len(roles) - 1 - turn if lap == 1 else turn]
    if progress.sweep == 0:
        for vertex in range(progress.width):
            holder[vertex] = NONE
        roles[role].next_arc, roles[role].end_arc = (
            progress.offset,
            progress.offset + progress.width,
        )
    roles[role].image = NONE
    anywhere = False
    for vertex in range(progress.width):
        if lap == 0:
            allowed[role, vertex] = vertex_label[progress.offset + vertex] == roles[role].label
        elif allowed[role, vertex]:
            allowed[role, vertex] = _meets_needs(adjacency, puzzle, progress, role, vertex)
        anywhere |= allowed[role, vertex]
    progress.sweep += 1
    progress.work += progress.width
    return anywhere


@inner
def _meets_needs(
    adjacency: Adjacency, puzzle: Puzzle, progress: Row, role: int, local: int
) -> bool:
    vertex, arcs = progress.offset + local, adjacency.arcs
    end = adjacency.first[vertex + 1]
    for index in range(puzzle.roles[role].first_need, puzzle.roles[role].end_need):
        need = puzzle.needs[index]
        at = seek(adjacency, vertex, need.kind, vertex - local)
        progress.work += 4
        if at + need.count > end or arcs[at + need.count - 1].kind != need.kind:
            return False
        while not puzzle.allowed[need.to, arcs[at].to - progress.offset]:
            at += 1
            progress.work += 1
            if at == end or arcs[at].kind != need.kind:
                return False
    return True


@inner
def _place_next(adjacency: Adjacency, puzzle: Puzzle, progress: Row) -> None:
    """Try one vertex for the next role, or go back if there is none left."""
    index = puzzle.order[progress.placed]
    role = puzzle.roles[index]
    progress.work += 4
    if role.next_arc >= role.end_arc:
        progress.placed -= 1
        return
    # The first role has no anchor, and runs through the example's vertices instead.
    vertex = role.next_arc if role.anchor == NONE else adjacency.arcs[role.next_arc].to
    role.next_arc += 1
    if not _fits(adjacency, puzzle, progress, index, vertex):
        return
    _take(puzzle, progress, index, vertex)
    progress.placed += 1
    if not _can_go_on(adjacency, puzzle, progress):
        progress.placed -= 1
    elif progress.placed < len(puzzle.roles):
        role = puzzle.roles[puzzle.order[progress.placed]]
        role.next_arc, role.end_arc = _choices(adjacency, puzzle.roles, role, progress)


@inner
def _is_anchored(roles: Table, role: Row, progress: Row) -> bool:
    return role.anchor != NONE and roles[role.anchor].position < progress.placed


@inner
def _choices(adjacency: Adjacency, roles: Table, role: Row, progress: Row) -> tuple[int, int]:
    """The range of arcs from the anchor's image to the role's, or until then of vertices."""
    if not _is_anchored(roles, role, progress):
        return max(progress.offset, role.lower + 1), progress.offset + progress.width
    origin = roles[role.anchor].image
    end = seek(adjacency, origin, role.kind, progress.offset + progress.width) - role.followers
    return seek(adjacency, origin, role.kind, role.lower + 1), end


@inner
def _fits(adjacency: Adjacency, puzzle: Puzzle, progress: Row, role: int, vertex: int) -> bool:
    """Whether the vertex is free of placed roles, and joined to those that the role is."""
    roles, holder = puzzle.roles, puzzle.holder[vertex - progress.offset]
    if not puzzle.allowed[role, vertex - progress.offset]:
        return False
    if holder != NONE and roles[holder].position < progress.placed:
        return False
    for index in range(roles[role].first_need, roles[role].end_need):
        need = puzzle.needs[index]
        progress.work += 2
        other = roles[need.to]
        is_placed = other.position < progress.placed
        if is_placed and not has_arc(adjacency, vertex, need.kind, other.image):
            return False
    return True


@inner
def _take(puzzle: Puzzle, progress: Row, role: int, vertex: int) -> None:
    """Make the vertex the role's image, parting both from any former partner."""
    holder = puzzle.holder[vertex - progress.offset]
    if holder != NONE:
        puzzle.roles[holder].image = NONE
    _release(puzzle, progress, puzzle.roles[role])
    puzzle.holder[vertex - progress.offset], puzzle.roles[role].image = role, vertex


@inner
def _release(puzzle: Puzzle, progress: Row, role: Row) -> None:
    if role.image != NONE:
        puzzle.holder[role.image - progress.offset] = NONE
        role.image = NONE


@inner
def _can_go_on(adjacency: Adjacency, puzzle: Puzzle, progress: Row) -> bool:
    """Whether the placed roles are in order, and the others can all be matched."""
    roles, placed = puzzle.roles, progress.placed
    progress.work += 2 * len(roles)
    for index in range(len(roles)):
        role = roles[index]
        role.lower = NONE
        if role.above != NONE:
            above = roles[role.above]
            role.lower = above.image if above.position < placed else above.lower
        if role.position < placed:
            if role.image <= role.lower:
                return False
        elif role.image <= role.lower or not _fits(adjacency, puzzle, progress, index, role.image):
            _release(puzzle, progress, role)
    for index in range(len(roles)):
        if roles[index].image == NONE and not _augment(adjacency, puzzle, progress, index):
            return False
    return True


@inner
def _augment(adjacency: Adjacency, puzzle: Puzzle, progress: Row, start: int) -> bool:
    """Find the role a partner, breadth first, moving other unplaced roles if need be."""
    roles = puzzle.roles
    progress.searches += 1
    roles[start].reached = progress.searches
    roles[start].came_from = roles[start].queued = NONE
    index = last = start
    while index != NONE:
        first, end = _choices(adjacency, roles, roles[index], progress)
        is_anchored = _is_anchored(roles, roles[index], progress)
        for at in range(first, end):
            vertex = adjacency.arcs[at].to if is_anchored else at
            holder = puzzle.holder[vertex - progress.offset]
            progress.work += 1
            if holder != NONE and roles[holder].reached == progress.searches:
                continue
            if not _fits(adjacency, puzzle, progress, index, vertex):
                continue
            if holder == NONE:
                while index != NONE:
                    freed = roles[index].image
                    _take(puzzle, progress, index, vertex)
                    index, vertex = roles[index].came_from, freed
                return True
            roles[holder].reached, roles[holder].came_from = progress.searches, index
            roles[holder].queued, roles[last].queued = NONE, holder
            last = holder
        index = roles[index].queued
    return False
