"""Finding a pattern's instances example by example, where they may overlap.

Backjumping is quickest on nearly all inputs, but takes exponential time on some hubs. An example
in which it overruns an allowance of steps is searched again with constraint propagation. If that
fails too, backjumping gets all the steps that the example may have.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.record_arrays import Table, table_of
from subdue_dist.isomorphism.backjumping import JOB, UNLIMITED, StatePool, match_examples
from subdue_dist.isomorphism.match import Instances, roots_of
from subdue_dist.isomorphism.plan import Plan, plan_cycles_first, plan_match
from subdue_dist.isomorphism.propagation import MOST_DOMAIN_BYTES, constraints, problem_in, solve
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern

_SLICE = 1 << 21
_ALLOWANCE, _ALLOWANCE_PER_ENTRY = 500, 0.25
"""Steps of backjumping in an example, for each pattern vertex: about what propagation costs."""
_STEPS_TO_PLAN = 2000
"""For each pattern vertex, so that a budget of steps also bounds the time outside the kernels."""
_FIRST_ROWS = 1024


class ExampleIndex:
    """A part that cuts no example, with its vertices in the input's order.

    Each example is then a range of vertices, and results do not depend on the partition.
    """

    def __init__(self, part: Part) -> None:
        order = np.argsort(part.piece.vertices.position[: part.piece.owned])
        self.part = part.with_piece(part.piece.restricted(order))
        self.vertices = self.part.piece.vertices
        """What the numbers in instances refer to."""
        examples = np.arange(len(part.catalogue.positive) + 1)
        self.start = np.searchsorted(self.vertices.example, examples).astype(np.int32)
        self.entries = np.diff(self.part.piece.adjacency.start[self.start])
        """For each example. An edge has two."""
        self.first_with = lru_cache(64)(self._first_with)
        self.states = StatePool(self.part.piece.size)

    def _first_with(self, half_type: int) -> NDArray[np.int32]:
        """Where each example begins among the vertices with this half-edge type."""
        return np.searchsorted(self.part.vertices_with(half_type), self.start).astype(np.int32)


class ExampleSearch:
    """The search for up to `limit` instances of a connected pattern in each of some examples.

    Its results can be read between any two of its `slices`. Each kernel gives an example up after
    `most_steps`, which may have a value for each, so that a hard example spoils no other.
    """

    def __init__(
        self,
        index: ExampleIndex,
        pattern: Pattern,
        examples: NDArray[np.integer],
        limit: int,
        most_steps: int | NDArray[np.int64] = UNLIMITED,
        listed: bool = True,
    ) -> None:
        """Instances are only counted unless they are `listed`."""
        self._index, self._pattern, self._examples = index, pattern, examples
        self._limit, self._most_steps = min(limit, UNLIMITED), np.full(len(examples), most_steps)
        self._columns = len(pattern.vertices) * listed
        self._found: list[tuple[NDArray[np.intp], Instances]] = []
        self.counts = np.zeros(len(examples), np.int64)
        self.complete = np.zeros(len(examples), bool)
        """Whether each example's search reached the end or the limit. If not, it counts 0."""
        self.steps = 0

    def instances(self) -> Instances:
        """Example by example, with the columns in the order of the pattern's vertices."""
        if len(self._found) <= 1:
            return self._found[0][1] if self._found else np.empty((0, self._columns), np.int32)
        places, rows = map(np.concatenate, zip(*self._found, strict=True))
        return rows[np.argsort(places, kind="stable")]

    def slices(self) -> Iterator[None]:
        """Search, and pause every few hundredths of a second."""
        plan = plan_match(self._pattern, self._index.part.catalogue)
        self.steps += _STEPS_TO_PLAN * len(self._pattern.vertices)
        if plan is None:
            self.complete[:] = True
            return
        places = self._candidates(plan)
        self.complete[:] = True
        self.complete[places] = False
        entries = self._index.entries[self._examples[places]]
        allowance = len(plan.order) * (_ALLOWANCE + _ALLOWANCE_PER_ENTRY * entries)
        yield from self._backjump(plan, places, np.minimum(allowance, self._most_steps[places]))
        if len(hard := np.flatnonzero(~self.complete)):
            yield from self._propagate(plan, hard)
        if len(hard := np.flatnonzero(~self.complete)):
            yield from self._backjump(plan, hard, self._most_steps[hard])

    def _candidates(self, plan: Plan) -> NDArray[np.intp]:
        """The places of the examples that have enough vertices with each half-edge type."""
        needs = Counter(each for own in plan.contacts for each in {key[1] for key in own})
        places, examples = np.arange(len(self._examples)), self._examples
        for half_type, needed in needs.items():
            first = self._index.first_with(half_type)
            kept = first[examples + 1] - first[examples] >= needed
            places, examples = places[kept], examples[kept]
        return places

    def _backjump(self, plan: Plan, places: NDArray[np.intp], allowance: NDArray) -> Iterator[None]:
        index, roots = self._index, roots_of(plan, self._index.part)
        jobs, state = self._jobs(plan, roots, places, allowance), index.states.take(len(plan.order))
        progress, steps, found = state.progress[0], self.steps, self._rows()
        arguments = index.part.piece.adjacency, plan.program, roots, state
        ended, reported, rows_reported = False, 0, 0
        while not ended:
            found = _with_room(found, progress.found)
            ended = match_examples(*arguments, found, jobs, self._limit, progress.steps + _SLICE)
            self.steps = steps + int(progress.steps)
            done = slice(reported, progress.jobs_done)
            counts = jobs["count"][done]
            self.complete[places[done]] = jobs["complete"][done]
            self._keep(places[done], counts, found[rows_reported:], np.argsort(plan.order))
            reported, rows_reported = done.stop, rows_reported + int(counts.sum())
            if not ended:
                yield
        index.states.give_back(state)

    def _jobs(
        self, plan: Plan, roots: NDArray[np.int32], places: NDArray[np.intp], allowance: NDArray
    ) -> Table:
        index, examples = self._index, self._examples[places]
        if plan.root_type < 0:  # a lone vertex, whose every root is an instance
            first = np.searchsorted(roots, index.start).astype(np.int32)
            allowance = np.array(UNLIMITED)
        else:
            first = index.first_with(plan.root_type)
        return table_of(
            JOB, first_root=first[examples], end_root=first[examples + 1], allowance=allowance
        )

    def _propagate(self, first_plan: Plan, places: NDArray[np.intp]) -> Iterator[None]:
        plan, adjacency = plan_cycles_first(first_plan), self._index.part.piece.adjacency
        columns = np.argsort(np.take(first_plan.order, plan.order))
        levels, contacts = constraints(plan)
        for place in places.tolist():
            example, most_steps = self._examples[place], int(self._most_steps[place])
            offset, end = self._index.start[example : example + 2].tolist()
            if len(levels) * (end - offset) > MOST_DOMAIN_BYTES:
                continue
            problem = problem_in(levels, contacts, offset, end - offset)
            progress, steps, found = problem.progress[0], self.steps, self._rows()
            while not self.complete[place] and progress.steps < most_steps:
                yield
                found = _with_room(found, progress.found)
                until = min(int(progress.steps) + _SLICE, most_steps)
                ended = solve(adjacency, problem, found[: self._limit], until)
                self.steps = steps + int(progress.steps)
                self.complete[place] = ended or progress.found == self._limit
            if self.complete[place]:
                self._keep(np.array([place]), np.array([progress.found]), found, columns)

    def _rows(self) -> Instances:
        """Rows without columns take no memory, so a count never runs out of them."""
        return np.empty((_FIRST_ROWS if self._columns else 1 << 48, self._columns), np.int32)

    def _keep(
        self, places: NDArray[np.intp], counts: NDArray, found: Instances, columns: NDArray[np.intp]
    ) -> None:
        self.counts[places] = counts
        if self._columns:
            self._found.append((np.repeat(places, counts), found[: counts.sum(), columns]))


def _with_room(found: Instances, count: int) -> Instances:
    return found if count < len(found) else np.concatenate([found, np.empty_like(found)])
