"""Finding the instances of a pattern in a part.

Roots are tried breadth first, and each takes the first instance that fits, so a set of
disjoint instances is maximal by construction and no list of embeddings is ever kept. Hubs are
tamed by breaking symmetries, by counting a vertex's edges before entering it, and by jumping back
to the level that caused a failure (Prosser's conflict-directed backjumping).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.isomorphism.plan import Plan, Program
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, first_entry
from subdue_dist.model.part import Part

Instances = NDArray[np.int32]
"""One row an instance, one column a pattern vertex."""

UNLIMITED = 1 << 62
_SLICE = 10_000_000
_FREE, _COVERED = -1, -2
_NEXT_ROOT, _LEVEL, _FOUND, _FROM_ROOT, _STEPS = range(5)
_DISJOINT = 0
_EVERY_LEVEL = -1


class Matches(NamedTuple):
    instances: Instances
    complete: bool
    """False if it ran out of steps or room, or was stopped."""
    steps: int


class _Walk(NamedTuple):
    """A search in progress: all that is needed to continue it."""

    state: NDArray[np.int32]
    """For each vertex, the level that holds it, or _FREE or _COVERED."""
    image: NDArray[np.int32]
    cursor: NDArray[np.int64]
    conflicts: NDArray[np.int64]
    """For each level, the bits of the earlier levels to blame for its failures."""
    counters: NDArray[np.int64]


class Matcher:
    def __init__(self, part: Part, should_stop: Callable[[], object]) -> None:
        self._part, self._should_stop = part, should_stop
        self.interrupted = False
        """Whether `should_stop` has cut a search short."""
        self.most_steps = 5_000_000 + 50 * len(part.piece.adjacency.entry)
        """Matching is NP-hard. The search gives up a pattern that needs more steps than this."""
        self._state = np.full(part.piece.size, _COVERED, np.int32)
        self._state[: part.piece.owned] = _FREE

    def roots(self, plan: Plan) -> NDArray[np.int32]:
        """The vertices at which an instance could start."""
        if plan.root_type >= 0:
            return self._part.vertices_with(plan.root_type)
        label = self._part.catalogue.label_number(plan.pattern.vertices[0])
        labels = self._part.piece.vertices.label[: self._part.piece.owned]
        return np.flatnonzero(labels == label).astype(np.int32)

    def disjoint(
        self, plan: Plan, most_steps: int = UNLIMITED, avoided: NDArray[np.integer] | None = None
    ) -> Matches:
        """A maximal set of instances that share no vertex, and use no `avoided` one."""
        if avoided is not None:
            self._state[avoided] = _COVERED
        matches = self._run(plan, self.roots(plan), _DISJOINT, UNLIMITED, most_steps)
        self._state[matches.instances] = _FREE
        if avoided is not None:
            self._state[avoided] = _FREE
        return matches

    def overlapping(
        self,
        plan: Plan,
        roots: NDArray[np.int32],
        per_root: int = UNLIMITED,
        most_instances: int = UNLIMITED,
        most_steps: int = UNLIMITED,
    ) -> Matches:
        """Every instance at these roots, once."""
        return self._run(plan, roots, per_root, most_instances, most_steps)

    def _run(
        self, plan: Plan, roots: NDArray[np.int32], per_root: int, room: int, most_steps: int
    ) -> Matches:
        size = len(plan.order)
        counters = np.zeros(5, np.int64)
        cursor, conflicts = np.zeros((2, size), np.int64)
        walk = _Walk(self._state, np.empty(size, np.int32), cursor, conflicts, counters)
        found = np.empty(
            (min(room, len(roots), self._part.piece.owned // size) + 1, size), np.int32
        )
        adjacency = self._part.piece.adjacency
        while True:
            until = min(most_steps, counters[_STEPS] + _SLICE)
            complete = _match(adjacency, plan.program, roots, walk, found, per_root, until)
            _, level, count, _, steps = counters.tolist()
            if complete or steps >= most_steps or count > room:
                break
            if self._should_stop():
                self.interrupted = True
                break
            if count == len(found):
                found = np.resize(found, (min(2 * count, room + 1), size))
        self._state[walk.image[:level]] = _FREE
        return Matches(found[: min(count, room)], complete and count <= room, steps)


@kernel
def _match(
    adjacency: Adjacency,
    program: Program,
    roots: NDArray[np.int32],
    walk: _Walk,
    found: Instances,
    per_root: int,
    until: int,
) -> bool:
    """Continue until the roots run out (True), `found` is full or the steps reach `until`."""
    state, image, _, conflicts, counters = walk
    level = counters[_LEVEL]
    while counters[_STEPS] < until and counters[_FOUND] < len(found):
        counters[_STEPS] += 1
        if level > 0:
            vertex = _next_candidate(adjacency, program, walk, level)
        elif counters[_NEXT_ROOT] < len(roots):
            vertex = roots[counters[_NEXT_ROOT]]
            counters[_NEXT_ROOT] += 1
            counters[_FROM_ROOT] = 0
        else:
            counters[_LEVEL] = 0
            return True

        if vertex < 0:
            level = _jump_back(walk, level)
        elif state[vertex] >= 0:
            conflicts[level] |= _bit(state[vertex])
        elif state[vertex] == _FREE and _fits(adjacency, program, walk, level, vertex):
            image[level], state[vertex] = vertex, level
            level += 1
            if level < len(image):
                _open_level(adjacency, program, walk, level)
            else:
                level = _record(walk, found, per_root)
    counters[_LEVEL] = level
    return False


@inner
def _bit(level: int) -> int:
    """Deep levels share one bit, which only makes their jumps shorter."""
    return 1 << min(level, 62)


@inner
def _open_level(adjacency: Adjacency, program: Program, walk: _Walk, level: int) -> None:
    step = program.steps[level]
    lowest = step["half_type"] << TYPE_SHIFT
    walk.conflicts[level] = _bit(step["anchor"])
    if step["follows"] >= 0:
        lowest += walk.image[step["follows"]] + 1
        walk.conflicts[level] |= _bit(step["follows"])
    walk.cursor[level] = first_entry(adjacency, walk.image[step["anchor"]], lowest)


@inner
def _next_candidate(adjacency: Adjacency, program: Program, walk: _Walk, level: int) -> int:
    step = program.steps[level]
    slot, end = walk.cursor[level], adjacency.start[walk.image[step["anchor"]] + 1]
    if slot == end or adjacency.entry[slot] >> TYPE_SHIFT != step["half_type"]:
        return -1
    entry = adjacency.entry[slot]
    while slot < end and adjacency.entry[slot] == entry:
        slot += 1
    walk.cursor[level] = slot
    return entry & NEIGHBOUR_MASK


@inner
def _fits(adjacency: Adjacency, program: Program, walk: _Walk, level: int, vertex: int) -> bool:
    step, end = program.steps[level], adjacency.start[vertex + 1]
    for index in range(step["needs"], step["links"]):
        need = program.checks[index]
        missing = need["count"]
        slot = first_entry(adjacency, vertex, need["half_type"] << TYPE_SHIFT)
        while missing and slot < end and adjacency.entry[slot] >> TYPE_SHIFT == need["half_type"]:
            missing -= walk.state[adjacency.entry[slot] & NEIGHBOUR_MASK] != _COVERED
            slot += 1
            walk.counters[_STEPS] += 1
        if missing:
            return False
    for index in range(step["links"], step["end"]):
        link = program.checks[index]
        wanted = link["half_type"] << TYPE_SHIFT | walk.image[link["level"]]
        last = first_entry(adjacency, vertex, wanted) + link["count"] - 1
        if last >= end or adjacency.entry[last] != wanted:
            walk.conflicts[level] |= _bit(link["level"])
            return False
    return True


@inner
def _jump_back(walk: _Walk, level: int) -> int:
    blamed = walk.conflicts[level]
    while True:
        level -= 1
        walk.state[walk.image[level]] = _FREE
        if blamed & _bit(level):
            walk.conflicts[level] |= blamed
            return level


@inner
def _record(walk: _Walk, found: Instances, per_root: int) -> int:
    """Keep the instance just completed, and return the level at which to go on."""
    state, image, _, conflicts, counters = walk
    for level in range(len(image)):
        found[counters[_FOUND], level] = image[level]
    counters[_FOUND] += 1
    counters[_FROM_ROOT] += 1
    if counters[_FROM_ROOT] < per_root:
        last = len(image) - 1
        state[image[last]], conflicts[last] = _FREE, _EVERY_LEVEL
        return last
    for vertex in image:
        state[vertex] = _COVERED if per_root == _DISJOINT else _FREE
    return 0
