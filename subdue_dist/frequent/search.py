"""One rank's search: it feeds tasks to the traversal, and runs the matcher when that asks.

A task is a DFS code, and stands for that pattern and all below it.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.bits import ONE
from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import Ints, Table, table_of
from subdue_dist.frequent import state as phases
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.bridges import OFF_CYCLES, mark_cycles
from subdue_dist.frequent.closure import MOST_REACHED
from subdue_dist.frequent.code import TYPE, empty_code, pattern_of
from subdue_dist.frequent.embeddings import EMBEDDING, empty_lists, fill_first_level
from subdue_dist.frequent.minimality import empty_test
from subdue_dist.frequent.query import KEEP, Query
from subdue_dist.frequent.records import empty_records
from subdue_dist.frequent.scanning import STEP, SUSPECT, ScanTables
from subdue_dist.frequent.state import STATE
from subdue_dist.frequent.traversal import PENDING, Traversal, advance
from subdue_dist.isomorphism.examples import ExampleSearch

SLICE = 1 << 21
_RECORD_CELLS = 1 << 17
_WORK_OF_A_CALL = 5000


class Found(NamedTuple):
    """What one slice found. It is valid until the next."""

    heads: Table
    cells: Ints
    occurrences: Ints | None = None
    """If they were asked for, those of the one pattern here, as the matcher gives them."""


class SubgraphSearch:
    def __init__(self, arcs: Arcs, query: Query) -> None:
        self._arcs, self._graph, self._query = arcs, arcs.graph, query
        min_support = query.support_among(arcs.graph.example_count)
        self._frequent, self._origin = arcs.frequent(min_support)
        self._bits = mark_cycles(self._frequent, self._origin)
        arc_types = self._frequent.arcs["arc_type"]
        self._by_type = np.argsort(arc_types, kind="stable")
        self._sorted_types = arc_types[self._by_type]
        self._is_later_twin = np.isin(np.arange(self._graph.vertex_count), self._frequent.next_twin)
        self._traversal = self._empty_traversal(min_support)
        self._state = self._traversal.state[0]
        self._matching_work = 0
        self._slices: Iterator[Found | None] = iter(())
        self._task = self._traversal.code.steps[:0]

    @property
    def work(self) -> int:
        return int(self._state.work) + self._matching_work

    def roots(self) -> list[Ints]:
        """The tasks that make up the whole search: one for each frequent edge."""
        arc_types = distinct(self._sorted_types[self._sorted_types % 2 == 0])
        arc_types = arc_types[self._arcs.arc_types["first_copy"][arc_types]]
        targets = ~self._arcs.arc_types["loop"][arc_types]
        steps = np.column_stack([np.zeros_like(arc_types), targets, arc_types]).astype(np.int32)
        return list(steps[targets < self._state.max_vertices, None])

    def start(self, task: Ints) -> None:
        """Go down to the task, from as much of the last code as the two have in common."""
        state, steps = self._state, self._traversal.code.steps
        known = max(0, min(state.depth, len(task)) - 1)
        shared = int(np.cumprod((steps[:known] == task[:known]).all(axis=1)).sum())
        if shared == 0:
            self._begin_at(task[0])
        depth = np.arange(len(task), shared, -1)
        source, target, arc_type = task[depth - 1].T
        self._traversal.pending[: len(depth)] = table_of(
            PENDING,
            source=source,
            target=target,
            arc_type=arc_type,
            depth=depth,
            passing=depth < len(task),
        )
        state.pending, self._task, self._slices = len(depth), task, self._run()

    def advance(self) -> Found:
        records = self._traversal.records
        return next(self._slices) or Found(records.heads[:0], records.cells)

    def busy(self) -> bool:
        return bool(self._state.pending > 0 or self._state.phase != phases.CHOOSE)

    def split(self) -> list[Ints]:
        """Give away every other one of the shallowest pending steps."""
        state, pending = self._state, self._traversal.pending
        visiting = state.phase != phases.CHOOSE
        if state.pending + visiting < 2 or self._descending():
            return []
        queue = pending[: state.pending + visiting]  # the step being visited lies just on top
        given = np.flatnonzero(queue["depth"][: state.pending] == queue["depth"][0])[::2]
        tasks, kept = self._tasks(queue[given]), np.delete(queue, given)
        pending[: len(kept)] = kept
        state.pending -= len(given)
        return tasks

    def remaining(self) -> list[Ints]:
        if self._descending():
            return [self._task]
        visiting = self._state.phase != phases.CHOOSE
        return self._tasks(self._traversal.pending[: self._state.pending + visiting])

    def occurrences(self, steps: Ints, examples: Ints) -> Iterator[Ints]:
        """Rows of an example and an occurrence, in slices. One more than wanted shows a surplus."""
        nothing = np.empty((0, steps[:, :2].max() + 2), np.int32)
        for rows in self._matched(steps, examples, self._query.max_occurrences + 1):
            yield nothing if rows is None else rows

    def _matched(self, steps: Ints, examples: Ints, limit: int) -> Iterator[Ints | None]:
        """Yield None at each pause of the matcher, and last its rows."""
        pattern = pattern_of(steps, self._arcs.arc_types, self._graph.labels)
        search = ExampleSearch(self._arcs.index, pattern, examples, limit)
        work = self._matching_work
        for _ in search.slices():
            self._matching_work = work + search.steps
            yield None
        self._matching_work = work + search.steps
        yield np.column_stack([np.repeat(examples, search.counts), search.instances()])

    def _descending(self) -> bool:
        """Whether the traversal has yet to reach the task's own pattern."""
        waiting = self._state.pending + (self._state.phase != phases.CHOOSE)
        return bool(waiting > 0 and self._traversal.pending[waiting - 1].passing)

    def _tasks(self, pending: Table) -> list[Ints]:
        steps = self._traversal.code.steps
        return [
            np.vstack([steps[: depth - 1], np.array(step, np.int32)])
            for *step, depth, _ in pending.tolist()
        ]

    def _run(self) -> Iterator[Found | None]:
        state, located = self._state, None
        while True:
            state.found = state.written = 0
            advance(self._traversal, int(state.work) + SLICE)
            state.work += _WORK_OF_A_CALL
            records = self._traversal.records
            yield Found(records.heads[: state.found], records.cells, located)
            located = None
            if state.phase == phases.GROW:
                self._grow()
            if state.phase == phases.CONFIRM:
                yield from self._confirm()
            if state.phase == phases.DISPLACE:
                yield from self._displace()
            if state.phase == phases.LOCATE:
                located = yield from _gather(self.occurrences(*self._current()))
                state.phase = phases.FINISH

    def _current(self) -> tuple[Ints, Ints]:
        """The steps and the examples of the pattern being visited."""
        state, traversal = self._state, self._traversal
        return traversal.code.steps[: state.depth], traversal.lists.examples[: state.support]

    def _unlisted(self, depth: int) -> Ints:
        level = self._traversal.lists.levels[depth]
        return np.sort(self._traversal.lists.unlisted[level.first_unlisted : level.end_unlisted])

    def _holding(self, steps: Ints, examples: Ints) -> Generator[None, None, Ints]:
        return (yield from _gather(self._matched(steps, examples, 1)))[:, 0]

    def _confirm(self) -> Iterator[None]:
        """Find which of the parent's unlisted examples hold the pattern."""
        state, lists = self._state, self._traversal.lists
        held = yield from self._holding(self._current()[0], self._unlisted(state.depth - 1))
        lists.unlisted[lists.levels[state.depth - 1].end_unlisted :][: len(held)] = held
        state.confirmed, state.phase = len(held), phases.EXTEND

    def _displace(self) -> Iterator[None]:
        """Settle whether a leg displaces the pattern, with the help of the unlisted examples."""
        state, lists = self._state, self._traversal.lists
        level, unlisted = lists.levels[state.depth], self._unlisted(state.depth)
        needed = state.support if state.keep == phases.CLOSED else state.min_support
        legs = lists.legs[level.first_leg : level.end_leg]
        rivals = np.sort(legs[legs["rival"]], order="support")[::-1]
        for *step, support in rivals[["source", "target", "arc_type", "support"]].tolist():
            larger = np.vstack([self._current()[0], step])
            if support + len((yield from self._holding(larger, unlisted))) >= needed:
                state.wanted = False
                break
        state.phase = phases.LOCATE if state.wanted and state.locate else phases.FINISH

    def _grow(self) -> None:
        """Make room for more legs, and go back to find them again."""
        traversal = self._traversal
        legs = np.resize(traversal.lists.legs, 2 * len(traversal.lists.legs))
        self._traversal = traversal._replace(
            pending=np.resize(traversal.pending, len(traversal.code.steps) + len(legs)),
            lists=traversal.lists._replace(legs=legs),
            tables=traversal.tables._replace(slots=np.zeros(2 * len(legs), np.uint32)),
        )
        self._state.phase = phases.EXTEND

    def _begin_at(self, step: Ints) -> None:
        """Start from the arcs of the step's type; of twins, from the first."""
        low, high = np.searchsorted(self._sorted_types, [step[TYPE], step[TYPE] + 1])
        arcs = self._by_type[low:high]
        arcs = arcs[~self._is_later_twin[self._origin[arcs]]]
        graph, lists, vertex = self._frequent, self._traversal.lists, self._origin[arcs]
        origins = table_of(
            EMBEDDING,
            vertex=vertex,
            example=self._graph.example_of(vertex),
            signature=ONE << self._bits[vertex],
            weight=graph.first[vertex + 1] - graph.first[vertex],
        )
        fill_first_level(lists, step, graph.arcs[arcs], origins)

    def _empty_traversal(self, min_support: int) -> Traversal:
        graph, query, frequent = self._graph, self._query, self._frequent
        example_arcs = np.diff(frequent.first[graph.example_start]).astype(np.int64)
        most_edges = int(example_arcs.max(initial=0)) + 1
        state = table_of(
            STATE,
            min_support=[min_support],
            keep=KEEP.index(query.keep),
            min_vertices=min(query.minsize, most_edges + 1),
            max_vertices=min(query.maxsize or most_edges, most_edges),
            max_edges=min(query.max_edges or most_edges, most_edges),
            locate=query.occurrences,
        )
        type_count = max(1, len(self._arcs.arc_types))
        types = distinct(graph.example_of(self._origin) * type_count + frequent.arcs["arc_type"])
        on_cycles = np.diff(starts(self._bits != OFF_CYCLES)[graph.example_start])
        lists = empty_lists(frequent, example_arcs, most_edges)
        return Traversal(
            state=state,
            pending=np.zeros(most_edges + len(lists.legs), PENDING),
            graph=frequent,
            code=empty_code(most_edges),
            test=empty_test(most_edges),
            lists=lists,
            tables=ScanTables(
                slots=np.zeros(2 * len(lists.legs), np.uint32),
                steps=np.empty(len(lists.entries) // 2, STEP),
                suspects=np.empty(len(lists.entries) // 2, SUSPECT),
                shares_bits=on_cycles > OFF_CYCLES,
                first_type=np.searchsorted(types, np.arange(graph.example_count + 1) * type_count),
                example_types=(types % type_count).astype(np.int32),
            ),
            queue=np.zeros(MOST_REACHED, np.uint32),
            records=empty_records(
                0 if query.occurrences else _RECORD_CELLS, most_edges, graph.example_count
            ),
        )


def _gather(slices: Iterator[Ints | None]) -> Generator[None, None, Ints]:
    """Pause after each of the matcher's slices, and return the last."""
    for rows in slices:  # noqa: B007
        yield None
    assert rows is not None
    return rows
