"""The kernels that map every vertex of a smaller graph into a larger one, for the most gain.

Removing all of one graph and adding all of the other costs their two sizes. A mapping's *gain* is
what it saves of that: 2 for a pair of equal vertices or edges, and 1 for a pair one edit apart.
A partial mapping is bounded by an assignment of the other vertices, in which a pair is worth its
exact gain with what is mapped, and half of the most that its other edges could gain.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Table, row_type
from subdue_dist.isomorphism.inexact.assignment import Assignment, assign
from subdue_dist.isomorphism.inexact.bundles import (
    BUNDLE_SHIFT,
    UNPAIRED,
    Numbers,
    Pairing,
    bundle_between,
    bundle_end,
    pair_edges,
)
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency

PROGRESS = row_type(
    level=np.int64,
    gained=np.int64,  # by the present mapping
    best=np.int64,  # the most that a complete mapping has gained
    mappings=np.int64,  # partial ones tried
    steps=np.int64,
)
UNMAPPED = -1
_TRIED = -4
_STEPS_OF_A_PAIRING = 8


class MappedGraph(NamedTuple):
    bundles: Adjacency
    traits: Adjacency
    """Each edge's label and way as two entries, above the neighbour. No self-loops."""
    image: Numbers
    """Each vertex's counterpart in the other graph."""


class Mapping(NamedTuple):
    """A search in progress. Level i maps vertex i of the smaller graph."""

    small: MappedGraph
    large: MappedGraph
    gain: Numbers
    """What each pair of vertices would add to the mapping as it stands."""
    best: Numbers
    progress: Table
    pairing: Pairing


class SearchTree(NamedTuple):
    bounds: Numbers
    """For each level and candidate, four times a bound on the gain; 1 more for the assigned one."""
    unmapped: Numbers
    assignment: Assignment


@kernel
def add_loop_gains(mapping: Mapping) -> None:
    small, large = mapping.small.bundles, mapping.large.bundles
    for vertex in range(len(mapping.small.image)):
        first, end = bundle_between(small, vertex, vertex)
        for other in range(len(mapping.large.image)):
            low, high = bundle_between(large, other, other)
            same, near = pair_edges(small.entry[first:end], large.entry[low:high], mapping.pairing)
            mapping.gain[vertex, other] += 2 * same + near


@kernel
def pair_all_edges(mapping: Mapping, partner_slot: Numbers) -> None:
    """For each entry of the smaller graph, its partner in the larger under the best mapping."""
    small, large = mapping.small.bundles, mapping.large.bundles
    for vertex in range(len(mapping.best)):
        end = small.start[vertex]
        while end < small.start[vertex + 1]:
            far = small.entry[end] >> BUNDLE_SHIFT
            first, end = end, bundle_end(small, vertex, far, end)
            low, high = bundle_between(large, mapping.best[vertex], mapping.best[far])
            pair_edges(small.entry[first:end], large.entry[low:high], mapping.pairing)
            for slot in range(first, end):
                partner = mapping.pairing.partner[slot - first]
                partner_slot[slot] = UNPAIRED if partner == UNPAIRED else low + partner


@kernel
def branch(mapping: Mapping, tree: SearchTree, wanted: int, until: int) -> bool:
    """Go on through the mappings that could gain `wanted` and beat the best. True at their end.

    A level of -1 starts afresh, and the end leaves it so.
    """
    progress, image = mapping.progress[0], mapping.small.image
    while progress.steps < until:
        level = progress.level
        if level >= 0:
            _unmap(mapping, level)
            candidate = _highest(tree.bounds[level])
            if tree.bounds[level, candidate] // 4 < max(wanted, progress.best + 1):
                progress.level -= 1
                if level == 0:
                    return True
                continue
            tree.bounds[level, candidate] = _TRIED
            _map(mapping, level, candidate)
        if level + 1 < len(image):
            progress.level += 1
            _open_level(mapping, tree, level + 1)
    return False


@inner
def _open_level(mapping: Mapping, tree: SearchTree, level: int) -> None:
    bounds, unmapped, problem = tree
    rows, columns = len(mapping.small.image) - level, 0
    for other in range(len(mapping.large.image)):
        bounds[level, other] = _TRIED
        if mapping.large.image[other] == UNMAPPED:
            unmapped[columns] = other
            columns += 1
    for row in range(rows):
        for column in range(columns):
            problem.weight[row, column] = _twice_the_worth(mapping, level + row, unmapped[column])
    total, steps = assign(problem, rows, columns)
    total += 2 * mapping.progress[0].gained
    for column in range(columns):
        loss = problem.row_price[0] + problem.column_price[column] - problem.weight[0, column]
        bounds[level, unmapped[column]] = 2 * (total - loss) + (column == problem.column_of[0])
    mapping.progress[0].mappings += 1
    mapping.progress[0].steps += steps
    if total // 2 > mapping.progress[0].best:
        for row in range(rows):
            _map(mapping, level + row, unmapped[problem.column_of[row]])
        keep_and_unmap(mapping, level)


@kernel
def complete_greedily(mapping: Mapping, first: int, worth: Numbers) -> None:
    """Map the first vertex to `first`, and each other to the best that is left."""
    for vertex in range(len(mapping.small.image)):
        for other in range(len(worth)):
            is_free = mapping.large.image[other] == UNMAPPED
            worth[other] = _twice_the_worth(mapping, vertex, other) if is_free else _TRIED
        _map(mapping, vertex, _highest(worth) if vertex else first)


@kernel
def exchange(mapping: Mapping, pair: int, until: int) -> int:
    """In a complete mapping, try each pair of vertices from this one on, and undo what loses."""
    while pair < mapping.gain.size and mapping.progress[0].steps < until:
        vertex, other = divmod(pair, len(mapping.large.image))
        before, old = mapping.progress[0].gained, mapping.small.image[vertex]
        if other != old:
            _swap(mapping, vertex, other)
            if mapping.progress[0].gained < before:
                _swap(mapping, vertex, old)
        pair += 1
        mapping.progress[0].steps += _STEPS_OF_A_PAIRING
    return pair


@inner
def _swap(mapping: Mapping, vertex: int, other: int) -> None:
    old, rival = mapping.small.image[vertex], mapping.large.image[other]
    _unmap(mapping, vertex)
    if rival != UNMAPPED:
        _unmap(mapping, rival)
        _map(mapping, rival, old)
    _map(mapping, vertex, other)


@kernel
def keep_and_unmap(mapping: Mapping, level: int) -> None:
    """Keep the mapping if it is complete and the best yet; then undo it from `level` on."""
    image, progress = mapping.small.image, mapping.progress[0]
    if progress.gained > progress.best and image[-1] != UNMAPPED:
        progress.best = progress.gained
        for vertex in range(len(image)):
            mapping.best[vertex] = image[vertex]
    for vertex in range(level, len(image)):
        _unmap(mapping, vertex)


@inner
def _highest(values: Numbers) -> int:
    highest = 0
    for index in range(len(values)):
        if values[index] > values[highest]:
            highest = index
    return highest


@inner
def _twice_the_worth(mapping: Mapping, vertex: int, other: int) -> int:
    small, large = mapping.small, mapping.large
    ours, our_end = small.traits.start[vertex], small.traits.start[vertex + 1]
    theirs, their_end = large.traits.start[other], large.traits.start[other + 1]
    mapping.progress[0].steps += 1 + our_end - ours + their_end - theirs
    shared = 0
    while ours < our_end and theirs < their_end:
        one, two = small.traits.entry[ours], large.traits.entry[theirs]
        if small.image[one & NEIGHBOUR_MASK] != UNMAPPED:
            ours += 1
        elif large.image[two & NEIGHBOUR_MASK] != UNMAPPED:
            theirs += 1
        else:
            one, two = one >> TYPE_SHIFT, two >> TYPE_SHIFT
            shared, ours, theirs = shared + (one == two), ours + (one <= two), theirs + (two <= one)
    return 2 * mapping.gain[vertex, other] + shared


@inner
def _map(mapping: Mapping, vertex: int, other: int) -> None:
    mapping.small.image[vertex], mapping.large.image[other] = other, vertex
    _spread_gain(mapping, vertex, other)


@inner
def _unmap(mapping: Mapping, vertex: int) -> None:
    other = mapping.small.image[vertex]
    if other != UNMAPPED:
        mapping.small.image[vertex] = mapping.large.image[other] = UNMAPPED
        _spread_gain(mapping, vertex, other)


@inner
def _spread_gain(mapping: Mapping, vertex: int, other: int) -> None:
    """Update the gains of a pair's neighbours, as it has just been mapped or unmapped."""
    sign = 1 if mapping.small.image[vertex] == other else -1
    mapping.progress[0].gained += sign * mapping.gain[vertex, other]
    small, large = mapping.small.bundles, mapping.large.bundles
    end = small.start[vertex]
    while end < small.start[vertex + 1]:
        far, high = small.entry[end] >> BUNDLE_SHIFT, large.start[other]
        first, end = end, bundle_end(small, vertex, far, end)
        while far != vertex and high < large.start[other + 1]:
            their_far = large.entry[high] >> BUNDLE_SHIFT
            low, high = high, bundle_end(large, other, their_far, high)
            if their_far != other:
                ours, theirs = small.entry[first:end], large.entry[low:high]
                same, near = pair_edges(ours, theirs, mapping.pairing)
                mapping.gain[far, their_far] += sign * (2 * same + near)
                mapping.progress[0].steps += _STEPS_OF_A_PAIRING + len(ours) * len(theirs)
