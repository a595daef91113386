"""Instances that may share vertices but no edge, among the edges that are not yet covered.

Each edge of the pattern's first type is tried in flipped and takes the first instance that fits, by
backtracking with a bounded number of steps. Edges are matched in the order of the pattern's steps.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.record_arrays import NONE
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, first_entry
from subdue_dist.model.steps import Steps, type_counts, vertex_count
from subdue_dist.model.typed_graph import Incidence, TypedGraph

COVERED = np.iinfo(np.int32).max
_TRIES_AN_EDGE = 32


class Instances(NamedTuple):
    """One row an instance."""

    vertices: NDArray[np.int32]
    edges: NDArray[np.int32]


class _Marks(NamedTuple):
    """Each search has a higher stamp than the last, so that nothing need be cleared."""

    taken: NDArray[np.int32]
    """For each edge: `COVERED`, the stamp if an instance has it, or one more while it is tried."""
    skip: NDArray[np.int64]
    """At the first of a vertex's edges of one type: the stamp, and below it how many are taken."""


class Left:
    """How many edges of each type lie in no instance."""

    def __init__(self, graph: TypedGraph) -> None:
        self.counts = graph.type_counts.copy()
        self.types = len(self.counts)
        """How many of the counts are above 0."""

    def most(self, steps: Steps) -> int:
        """The number of instances for which there are edges."""
        needed = type_counts(steps).items()
        return min(self.counts.item(edge_type) // each for edge_type, each in needed)

    def remove(self, steps: Steps, instances: int) -> None:
        """A negative number puts instances back."""
        for edge_type, each in type_counts(steps).items():
            self.types -= bool(self.counts[edge_type])
            self.counts[edge_type] -= each * instances
            self.types += bool(self.counts[edge_type])


class Packer:
    def __init__(self, graph: TypedGraph) -> None:
        self.graph, self.left = graph, Left(graph)
        self.taken = np.zeros(graph.edge_count, np.int32)
        self._skip = np.zeros(len(graph.adjacency.entry), np.int64)
        self._stamp = 0

    def uncovered(self, edge_type: int) -> NDArray[np.int32]:
        of_type = self.graph.edges_of_type[edge_type]
        return of_type[self.taken[of_type] != COVERED]

    def pack(self, steps: Steps, roots: NDArray[np.int32] | None = None) -> Instances:
        """`roots` may narrow the edges that the first step is matched to."""
        roots = self.uncovered(steps[0].half_type >> 1) if roots is None else roots
        return self._pack(steps, roots, min(len(roots), self.left.most(steps)), self.taken)

    def count_within(self, steps: Steps, chosen: NDArray[np.int32]) -> int:
        """The number of instances among the `chosen` edges alone, covered or not."""
        roots = chosen[self.graph.edge_type[chosen] == steps[0].half_type >> 1]
        self._outside[chosen] = 0
        count = len(self._pack(steps, roots, len(roots), self._outside).edges)
        self._outside[chosen] = COVERED
        return count

    def cover(self, steps: Steps, instances: Instances) -> None:
        self.taken[instances.edges] = COVERED
        self.left.remove(steps, len(instances.edges))

    def uncover(self, steps: Steps, instances: Instances) -> None:
        self.taken[instances.edges] = 0
        self.left.remove(steps, -len(instances.edges))

    @cached_property
    def _outside(self) -> NDArray[np.int32]:
        return np.full_like(self.taken, COVERED)

    def _pack(
        self, steps: Steps, roots: NDArray[np.int32], most: int, taken: NDArray[np.int32]
    ) -> Instances:
        widths = vertex_count(steps), len(steps)
        found = Instances(*(np.empty((most + 1, width), np.int32) for width in widths))
        self._stamp += 2
        count = _pack(
            self.graph.incidence,
            np.array(steps, np.int64),
            roots,
            bool(self.graph.symmetric[steps[0].half_type >> 1]),
            _Marks(taken, self._skip),
            self._stamp,
            np.empty((3, len(steps)), np.int64),
            found,
        )
        return Instances(found.vertices[:count], found.edges[:count])


@kernel
def _pack(
    graph: Incidence,
    steps: NDArray[np.int64],
    roots: NDArray[np.int32],
    is_symmetric: bool,
    marks: _Marks,
    stamp: int,
    scratch: NDArray[np.int64],
    out: Instances,
) -> int:
    """Returns the number of instances. A first step goes from an edge's source.

    For each level, `scratch` has the vertices placed before it, its next slot and its limit.
    """
    known, count = scratch[0], 0
    for level in range(len(steps)):
        known[level] = max(known[level - 1], steps[level - 1, 2] + 1) if level else 1
    for root in roots:
        for flipped in range(1 + is_symmetric):
            if marks.taken[root] >= stamp:
                break
            image, used = out.vertices[count], out.edges[count]
            image[0] = graph.target[root] if flipped else graph.source[root]
            image[steps[0, 2]] = graph.source[root] if flipped else graph.target[root]
            used[0], marks.taken[root] = root, stamp + 1
            held = _complete(graph, steps, marks, stamp, scratch, image, used)
            for level in range(held):
                marks.taken[used[level]] = stamp if held == len(steps) else 0
            count += held == len(steps)
    return count


@inlined
def _complete(
    graph: Incidence,
    steps: NDArray[np.int64],
    marks: _Marks,
    stamp: int,
    scratch: NDArray[np.int64],
    image: NDArray[np.int32],
    used: NDArray[np.int32],
) -> int:
    """Match the steps after the first. Returns how many edges are held at the end."""
    start, entry = graph.adjacency
    known, slots, limits = scratch[0], scratch[1], scratch[2]
    level, is_fresh = 1, True
    for _ in range(_TRIES_AN_EDGE * (len(steps) + 2)):
        if level == len(steps):
            break
        near, far = image[steps[level, 0]], steps[level, 2]
        if is_fresh:
            slots[level], limits[level] = _choices(
                graph, steps[level], far < known[level], image, marks, stamp
            )
        slot, is_fresh = slots[level], False
        if slot == start[near + 1] or entry[slot] >= limits[level]:
            if level == 1:
                break
            level -= 1
            marks.taken[used[level]] = 0
            continue
        slots[level] += 1
        neighbour, edge = entry[slot] & NEIGHBOUR_MASK, graph.edge[slot]
        is_fresh = marks.taken[edge] < stamp
        if is_fresh and far == known[level]:
            for vertex in range(far):
                is_fresh &= image[vertex] != neighbour
        if is_fresh:
            image[far], used[level], marks.taken[edge] = neighbour, edge, stamp + 1
            level += 1
    return level


@inlined
def _choices(
    graph: Incidence,
    step: NDArray[np.int64],
    is_closing: bool,
    image: NDArray[np.int32],
    marks: _Marks,
    stamp: int,
) -> tuple[int, int]:
    """The first slot that may serve a step, and the least entry that no longer does."""
    start, entry = graph.adjacency
    near, base, after, before = image[step[0]], step[1] << TYPE_SHIFT, step[3], step[4]
    lowest, limit = base, base + (NEIGHBOUR_MASK if before == NONE else image[before])
    if is_closing:
        lowest, limit = base + image[step[2]], base + image[step[2]] + 1
    elif after != NONE:
        lowest = base + image[after] + 1
    first = slot = first_entry(graph.adjacency, near, lowest)
    end = start[near + 1]
    if first < end and entry[first] < limit:
        # Without this, each instance at a hub would pass over the edges of all before it.
        if marks.skip[first] >> TYPE_SHIFT == stamp:
            slot += marks.skip[first] & NEIGHBOUR_MASK
        while slot < end and entry[slot] < limit:
            if marks.taken[graph.edge[slot]] not in (stamp, COVERED):
                break
            slot += 1
        if slot > first:
            marks.skip[first] = stamp << TYPE_SHIFT | (slot - first)
    return slot, limit
