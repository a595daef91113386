"""Finding the instances of a pattern in a part.

Roots are tried breadth first, and each takes the first instance that fits, so a set of
disjoint instances is maximal by construction and no list of embeddings is ever kept.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.isomorphism.backjumping import (
    COVERED,
    DISJOINT,
    FREE,
    UNLIMITED,
    initial_state,
    match_roots,
)
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.part import Part

Instances = NDArray[np.int32]
"""One row an instance, one column a pattern vertex."""

_SLICE = 10_000_000
_ENTRIES_IN_CACHE = 1_000_000
_PREFETCHED_ROOTS, _PREFETCHED_LEVELS = 32, 8


class Matches(NamedTuple):
    instances: Instances
    complete: bool
    """False if it ran out of steps or room, or was stopped."""
    steps: int


def roots_of(plan: Plan, part: Part) -> NDArray[np.int32]:
    """The vertices at which an instance could start, ascending."""
    if plan.root_type >= 0:
        return part.vertices_with(plan.root_type)
    label = part.catalogue.label_number(plan.pattern.vertices[0])
    labels = part.piece.vertices.label[: part.piece.owned]
    return np.flatnonzero(labels == label).astype(np.int32)


class Matcher:
    def __init__(self, part: Part, should_stop: Callable[[], object]) -> None:
        self._part, self._should_stop = part, should_stop
        self.interrupted = False
        """Whether `should_stop` has cut a search short."""
        self.most_steps = 5_000_000 + 50 * len(part.piece.adjacency.entry)
        """Matching is NP-hard. The search gives up a pattern that needs more steps than this."""
        self._level_of = np.full(part.piece.size, COVERED, np.int32)
        self._level_of[: part.piece.owned] = FREE

    def should_stop(self) -> bool:
        """Ask the caller, and note a yes in `interrupted`."""
        stops = bool(self._should_stop())
        self.interrupted |= stops
        return stops

    def roots(self, plan: Plan) -> NDArray[np.int32]:
        return roots_of(plan, self._part)

    def exclude(self, vertices: NDArray[np.integer]) -> None:
        """Keep these out of all later instances."""
        self._level_of[vertices] = COVERED

    def disjoint(
        self,
        plan: Plan,
        most_steps: int = UNLIMITED,
        avoided: NDArray[np.integer] | None = None,
        roots: NDArray[np.int32] | None = None,
    ) -> Matches:
        """A maximal set of instances that share no vertex, and use no `avoided` one.

        If `roots` are given, in ascending order, instances start only there.
        """
        roots = self.roots(plan) if roots is None else roots
        if avoided is not None:
            self._level_of[avoided] = COVERED
        matches = self._run(plan, roots, DISJOINT, UNLIMITED, most_steps)
        self._level_of[matches.instances] = FREE
        if avoided is not None:
            self._level_of[avoided] = FREE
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
        state = initial_state(self._level_of, size)
        progress = state.progress[0]  # read by key, as attributes are slow outside a kernel
        found = np.empty(
            (min(room, len(roots), self._part.piece.owned // size) + 1, size), np.int32
        )
        adjacency = self._part.piece.adjacency
        batch = _PREFETCHED_ROOTS if len(adjacency.entry) > _ENTRIES_IN_CACHE else 0
        guesses = np.empty((batch, min(size, _PREFETCHED_LEVELS)), np.int32)
        while True:
            until = min(most_steps, int(progress["steps"]) + _SLICE)
            complete = match_roots(
                adjacency, plan.program, roots, state, found, per_root, until, guesses
            )
            count, steps = int(progress["found"]), int(progress["steps"])
            if complete or steps >= most_steps or count > room:
                break
            if self.should_stop():
                break
            if count == len(found):
                found = np.resize(found, (min(2 * count, room + 1), size))
        self._level_of[state.image[: progress["level"]]] = FREE
        return Matches(found[: min(count, room)], complete and count <= room, steps)
