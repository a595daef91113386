"""The matching kernel for an example that is too hard for backjumping: constraint propagation.

It first narrows each pattern vertex's domain by two passes of arc consistency. It then places the
pattern vertices in order, and after each placement checks by bipartite matching that the others can
still get distinct images (Régin's all-different constraint). So it never tries the arrangements of
a hub's neighbours one by one, only to find that there are too few.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type, table_of
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import (
    NEIGHBOUR_MASK,
    TYPE_SHIFT,
    Adjacency,
    first_entry,
    has_entries,
)

MOST_DOMAIN_BYTES = 1 << 28
LEVEL = row_type(
    first_contact=np.int64,
    end_contact=np.int64,
    anchor=np.int64,  # as in the plan's steps
    half_type=np.int64,
    follows=np.int64,
    followers=np.int64,  # levels whose images must be higher, among the same candidates
    # What changes as the search goes.
    image=np.int64,  # final once the level is placed; before that, its partner in the matching
    bound=np.int64,  # the image must be higher than this vertex
    first_choice=np.int64,
    next_choice=np.int64,
    end_choice=np.int64,
    reached=np.int64,  # the last search for an augmenting path that came here
    came_from=np.int64,
    queued=np.int64,  # the next level in that search's queue
)
CONTACT = row_type(level=np.int64, half_type=np.int64, count=np.int64, degree=np.int64)
"""A pattern vertex has `count` edges of this type to that level, and `degree` of them in all."""
PROGRESS = row_type(
    offset=np.int64,  # the example's first vertex
    width=np.int64,  # its number of vertices
    narrowed=np.int64,  # domains, over both passes
    placed=np.int64,
    found=np.int64,
    searches=np.int64,
    steps=np.int64,
)


class Problem(NamedTuple):
    """A constraint satisfaction problem: one pattern in one example."""

    levels: Table
    contacts: Table
    domains: NDArray[np.bool_]
    """By level, and vertex within the example."""
    level_of: Ints
    """The level whose image each vertex within the example is."""
    progress: Table


def constraints(plan: Plan) -> tuple[Table, Table]:
    """The levels and contacts that all of a pattern's problems start from."""
    contacts = []
    for own in plan.contacts:
        degree = Counter(half_type for _, half_type in own.elements())
        contacts += [(*contact, count, degree[contact[1]]) for contact, count in own.items()]
    start, steps = starts([len(own) for own in plan.contacts]), plan.program.steps
    shared = {name: steps[name] for name in ("anchor", "half_type", "follows")}
    levels = table_of(LEVEL, first_contact=start[:-1], end_contact=start[1:], **shared)
    levels["image"] = NONE
    for level in levels[::-1]:
        lower = levels[level.follows]
        is_alike = (lower.anchor, lower.half_type) == (level.anchor, level.half_type)
        if level.follows >= 0 and is_alike:
            lower.followers += 1 + level.followers
    return levels, np.array(contacts, CONTACT)


def problem_in(levels: Table, contacts: Table, offset: int, width: int) -> Problem:
    levels = levels.copy()
    levels[0].next_choice, levels[0].end_choice = offset, offset + width
    domains, level_of = np.ones((len(levels), width), bool), np.full(width, NONE, np.int32)
    progress = table_of(PROGRESS, offset=[offset], width=width)
    return Problem(levels, contacts, domains, level_of, progress)


@kernel
def solve(adjacency: Adjacency, problem: Problem, found: Ints, until: int) -> bool:
    """Continue until the search ends (True), `found` is full or the steps reach `until`."""
    progress, size = problem.progress[0], len(problem.levels)
    while progress.steps < until and progress.found < len(found):
        if progress.narrowed < 2 * size:
            if not _narrow_next(adjacency, problem, progress):
                return True
        elif progress.placed < size:
            _place_next(adjacency, problem, progress)
            if progress.placed < 0:
                return True
        else:
            for level in range(found.shape[1]):
                found[progress.found, level] = problem.levels[level].image
            progress.found += 1
            progress.placed -= 1
    return False


@inner
def _narrow_next(adjacency: Adjacency, problem: Problem, progress: Row) -> bool:
    """Narrow one domain, first against the order and then along it. False if it is empty."""
    size, turn = len(problem.levels), progress.narrowed
    level = size - 1 - turn if turn < size else turn - size
    domain, anywhere = problem.domains[level], False
    for local in range(progress.width):
        if domain[local]:
            domain[local] = _is_supported(adjacency, problem, level, progress.offset + local)
            anywhere |= domain[local]
    progress.narrowed += 1
    progress.steps += progress.width
    return anywhere


@inner
def _is_supported(adjacency: Adjacency, problem: Problem, level: int, vertex: int) -> bool:
    """Whether the vertex has enough edges, and a neighbour in each neighbouring level's domain."""
    progress, entry, end = problem.progress[0], adjacency.entry, adjacency.start[vertex + 1]
    for index in range(problem.levels[level].first_contact, problem.levels[level].end_contact):
        contact = problem.contacts[index]
        at = first_entry(adjacency, vertex, contact.half_type << TYPE_SHIFT)
        last = at + contact.degree - 1
        progress.steps += 1
        if last >= end or entry[last] >> TYPE_SHIFT != contact.half_type:
            return False
        while not problem.domains[contact.level, (entry[at] & NEIGHBOUR_MASK) - progress.offset]:
            at += 1
            progress.steps += 1
            if at == end or entry[at] >> TYPE_SHIFT != contact.half_type:
                return False
    return True


@inner
def _place_next(adjacency: Adjacency, problem: Problem, progress: Row) -> None:
    """Try one vertex for the next level, or go back if there is none left."""
    index = progress.placed
    level = problem.levels[index]
    progress.steps += 1
    if level.next_choice >= level.end_choice:
        progress.placed -= 1
        return
    # The first level has no anchor, and runs through the example's vertices instead.
    vertex = at = level.next_choice
    level.next_choice += 1
    if index > 0:
        if at > level.first_choice and adjacency.entry[at] == adjacency.entry[at - 1]:
            return
        vertex = adjacency.entry[at] & NEIGHBOUR_MASK
    if not _fits(adjacency, problem, progress, index, vertex):
        return
    _assign(problem, progress, index, vertex)
    progress.placed += 1
    if not _is_feasible(adjacency, problem, progress):
        progress.placed -= 1
    elif progress.placed < len(problem.levels):
        level = problem.levels[progress.placed]
        level.first_choice, level.end_choice = _choices(adjacency, problem, level, progress)
        level.next_choice = level.first_choice


@inner
def _choices(adjacency: Adjacency, problem: Problem, level: Row, progress: Row) -> tuple[int, int]:
    """A range of the entries at the anchor's image or, until the anchor is placed, of vertices."""
    if level.anchor >= progress.placed:
        return max(progress.offset, level.bound + 1), progress.offset + progress.width
    origin, lowest = problem.levels[level.anchor].image, level.half_type << TYPE_SHIFT
    end = first_entry(adjacency, origin, lowest + NEIGHBOUR_MASK) - level.followers
    return first_entry(adjacency, origin, lowest + level.bound + 1), end


@inner
def _fits(adjacency: Adjacency, problem: Problem, progress: Row, level: int, vertex: int) -> bool:
    """Whether the vertex is no placed level's image, and has this level's edges to those."""
    levels, local = problem.levels, vertex - progress.offset
    if not problem.domains[level, local] or 0 <= problem.level_of[local] < progress.placed:
        return False
    for index in range(levels[level].first_contact, levels[level].end_contact):
        contact = problem.contacts[index]
        progress.steps += 1
        if contact.level < progress.placed:
            wanted = contact.half_type << TYPE_SHIFT | levels[contact.level].image
            if not has_entries(adjacency, vertex, wanted, contact.count):
                return False
    return True


@inner
def _assign(problem: Problem, progress: Row, level: int, vertex: int) -> None:
    """Make the vertex the level's image, parting both from any former partner."""
    former = problem.level_of[vertex - progress.offset]
    if former != NONE:
        problem.levels[former].image = NONE
    _release(problem, progress, problem.levels[level])
    problem.level_of[vertex - progress.offset], problem.levels[level].image = level, vertex


@inner
def _release(problem: Problem, progress: Row, level: Row) -> None:
    if level.image != NONE:
        problem.level_of[level.image - progress.offset] = NONE
        level.image = NONE


@inner
def _is_feasible(adjacency: Adjacency, problem: Problem, progress: Row) -> bool:
    """Whether all the levels that are not placed can be matched to distinct vertices."""
    levels, placed = problem.levels, progress.placed
    progress.steps += len(levels)
    for index in range(placed, len(levels)):
        level = levels[index]
        level.bound = NONE
        if level.follows != NONE:
            lower = levels[level.follows]
            level.bound = lower.image if level.follows < placed else lower.bound
        image = level.image
        if image <= level.bound or not _fits(adjacency, problem, progress, index, image):
            _release(problem, progress, level)
    for index in range(placed, len(levels)):
        if levels[index].image == NONE and not _augment(adjacency, problem, progress, index):
            return False
    return True


@inner
def _augment(adjacency: Adjacency, problem: Problem, progress: Row, start: int) -> bool:
    """Find the level a partner, breadth first, moving other unplaced levels if need be."""
    levels = problem.levels
    progress.searches += 1
    levels[start].reached = progress.searches
    levels[start].came_from = levels[start].queued = NONE
    index = last = start
    while index != NONE:
        first, end = _choices(adjacency, problem, levels[index], progress)
        is_anchored = levels[index].anchor < progress.placed
        for at in range(first, end):
            vertex = adjacency.entry[at] & NEIGHBOUR_MASK if is_anchored else at
            partner = problem.level_of[vertex - progress.offset]
            progress.steps += 1
            if partner != NONE and levels[partner].reached == progress.searches:
                continue
            if not _fits(adjacency, problem, progress, index, vertex):
                continue
            if partner == NONE:
                while index != NONE:
                    freed = levels[index].image
                    _assign(problem, progress, index, vertex)
                    index, vertex = levels[index].came_from, freed
                return True
            levels[partner].reached, levels[partner].came_from = progress.searches, index
            levels[partner].queued, levels[last].queued = NONE, partner
            last = partner
        index = levels[index].queued
    return False
