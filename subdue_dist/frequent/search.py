"""One rank's search: it feeds tasks to the walk, and helps where the walk has to ask.

A task is a DFS code, and stands for that pattern and all below it.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.record_arrays import Ints, Table, table_of
from subdue_dist.frequent import state as phases
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.bridges import mark_bridges
from subdue_dist.frequent.canonical import TRACE, size_if_minimal
from subdue_dist.frequent.code import KIND, empty_code
from subdue_dist.frequent.embeddings import (
    DOUBTFUL,
    empty_embeddings,
    groups_at,
    plant,
    resolve_doubts,
)
from subdue_dist.frequent.extensions import Stock, empty_tally
from subdue_dist.frequent.matcher import Matcher
from subdue_dist.frequent.query import KEEP, Query
from subdue_dist.frequent.records import empty_records
from subdue_dist.frequent.state import STATE
from subdue_dist.frequent.walk import PENDING, Walk, advance

SLICE = 1 << 21
FIRST_CAPACITY = 256
_RECORD_CELLS = 1 << 16
_WORK_OF_A_CALL = 5000


class Found(NamedTuple):
    """What one slice found. It is valid until the next."""

    heads: Table
    cells: Ints
    occurrences: Ints | None = None
    """If they were asked for, those of the one pattern here, as the matcher gives them."""


class Search:
    def __init__(self, arcs: Arcs, query: Query) -> None:
        self._graph, self._query = arcs.graph, query
        min_support = query.support_among(arcs.graph.example_count)
        self._adjacency, self._origin = arcs.frequent(min_support)
        if query.keep != "frequent":
            mark_bridges(self._adjacency)
        self._by_kind = np.argsort(self._adjacency.arcs["kind"], kind="stable")
        self._sorted_kinds = self._adjacency.arcs["kind"][self._by_kind]
        self._walk = self._empty_walk(min_support)
        self._state = self._walk.state[0]
        self.matcher = Matcher(self._graph, self._adjacency)
        self._slices: Iterator[Found | None] = iter(())
        self._task = self._walk.code.steps[:0]

    @property
    def work(self) -> int:
        return int(self._state.work) + self.matcher.work

    def roots(self) -> list[Ints]:
        """The tasks that make up the whole search: one for each frequent edge."""
        kinds = distinct(self._sorted_kinds[self._sorted_kinds % 2 == 0])
        kinds = kinds[self._adjacency.kinds["first_copy"][kinds]]
        targets = ~self._adjacency.kinds["loop"][kinds]
        steps = np.column_stack([np.zeros_like(kinds), targets, kinds]).astype(np.int32)
        return list(steps[targets < self._state.max_vertices, None])

    def start(self, task: Ints) -> None:
        """Go down to the task, from as much of the last code as the two have in common."""
        state, steps = self._state, self._walk.code.steps
        known = max(0, min(state.depth, len(task)) - 1)
        shared = int(np.cumprod((steps[:known] == task[:known]).all(axis=1)).sum())
        if shared == 0:
            self._plant(task[0, KIND])
        depth = np.arange(len(task), shared, -1)
        source, target, kind = task[depth - 1].T
        self._walk.pending[: len(depth)] = table_of(
            PENDING, source=source, target=target, kind=kind, depth=depth, passing=depth < len(task)
        )
        state.pending, self._task, self._slices = len(depth), task, self._run()

    def advance(self) -> Found:
        records = self._walk.records
        return next(self._slices) or Found(records.heads[:0], records.cells)

    def busy(self) -> bool:
        return bool(self._state.pending > 0 or self._state.phase != phases.CHOOSE)

    def split(self) -> list[Ints]:
        """Give away every other one of the shallowest pending steps."""
        state, pending = self._state, self._walk.pending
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
        return self._tasks(self._walk.pending[: self._state.pending + visiting])

    def occurrences(self, steps: Ints, examples: Ints) -> Iterator[Ints]:
        """The matcher's slices for a minimum code: one row more than is wanted shows a surplus."""
        code, trace = empty_code(len(steps)), np.zeros(len(steps) + 1, TRACE)
        code.steps[:] = steps
        size = size_if_minimal(code, len(steps), self._adjacency.kinds, trace)
        limit = min(self._query.max_occurrences + 1, np.iinfo(np.int64).max)
        return self.matcher.occurrences(steps, examples, limit, trace["above"][:size])

    def _descending(self) -> bool:
        """Whether the walk has yet to reach the task's own pattern."""
        waiting = self._state.pending + (self._state.phase != phases.CHOOSE)
        return bool(waiting > 0 and self._walk.pending[waiting - 1].passing)

    def _tasks(self, pending: Table) -> list[Ints]:
        steps = self._walk.code.steps
        return [
            np.vstack([steps[: depth - 1], np.array(step, np.int32)])
            for *step, depth, _ in pending.tolist()
        ]

    def _run(self) -> Iterator[Found | None]:
        state, located = self._state, None
        while True:
            state.found = state.written = 0
            advance(self._walk, int(state.work) + SLICE)
            state.work += _WORK_OF_A_CALL
            records = self._walk.records
            yield Found(records.heads[: state.found], records.cells, located)
            located = None
            if state.phase == phases.GROW:
                self._grow()
            if state.phase == phases.CONFIRM:
                yield from self._confirm()
            if state.phase == phases.JUDGE:
                yield from self._judge()
            if state.phase == phases.LOCATE:
                located = yield from _gather(self.occurrences(*self._in_hand()))
                state.phase = phases.FINISH

    def _in_hand(self) -> tuple[Ints, Ints]:
        """The steps and the examples of the pattern being visited."""
        depth = self._state.depth
        return self._walk.code.steps[:depth], groups_at(self._walk.embeddings, depth)["example"]

    def _confirm(self) -> Iterator[None]:
        """Settle the examples whose samples of embeddings did not extend."""
        state, walk = self._state, self._walk
        steps, examples = self._in_hand()
        doubtful = examples[groups_at(walk.embeddings, state.depth)["status"] == DOUBTFUL]
        slices = self.matcher.occurrences(steps, doubtful, 1, walk.trace["above"][: state.vertices])
        resolve_doubts(walk.embeddings, state.depth, (yield from _gather(slices)))
        state.doubtful, state.phase = False, phases.PROJECT

    def _judge(self) -> Iterator[None]:
        """Settle whether an extension that the samples left open displaces the pattern."""
        state, tally = self._state, self._walk.tally
        steps, examples = self._in_hand()
        needed = len(examples) if state.keep == phases.CLOSED else state.min_support
        extensions = tally.slots[tally.used[: state.extensions]]
        rivals = np.sort(extensions[extensions["rival"]], order="proven")[::-1]
        for step in rivals[["source", "target", "kind"]].tolist():
            larger = np.vstack([steps, step])
            if len((yield from _gather(self.matcher.occurrences(larger, examples, 1)))) >= needed:
                state.wanted = False
                break
        state.phase = phases.LOCATE if state.wanted and state.locate else phases.FINISH

    def _grow(self) -> None:
        """Make room for more extensions, and go back to tally them again."""
        state, walk = self._state, self._walk
        capacity = len(walk.tally.used) * (2 if state.extensions == len(walk.tally.used) else 1)
        self._walk = walk._replace(
            tally=empty_tally(capacity, self._graph.vertex_count),
            pending=np.resize(walk.pending, len(walk.pending) + state.pending + capacity),
        )
        state.extensions, state.phase = 0, phases.PROJECT
        state.cursor = walk.embeddings.levels[state.depth - 1].end_group

    def _plant(self, kind: int) -> None:
        """Start from the vertices that have an arc of this kind; of like leaves, from one."""
        low, high = np.searchsorted(self._sorted_kinds, [kind, kind + 1])
        arcs, first = self._by_kind[low:high], self._adjacency.first
        vertex = self._origin[arcs]
        is_leaf = first[vertex + 1] - first[vertex] == 1
        _, first_twin = np.unique(self._adjacency.arcs["to"][arcs[is_leaf]], return_index=True)
        vertex = distinct(np.r_[vertex[~is_leaf], vertex[is_leaf][first_twin]])
        rows = np.column_stack([first[vertex + 1] - first[vertex], vertex])
        plant(self._walk.embeddings, rows, self._graph.example_of(vertex))

    def _empty_walk(self, min_support: int) -> Walk:
        graph, query, adjacency = self._graph, self._query, self._adjacency
        example_arcs = np.diff(adjacency.first[graph.example_start])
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
        kind_count = max(1, len(adjacency.kinds))
        stock = distinct(graph.example_of(self._origin) * kind_count + adjacency.arcs["kind"])
        first = np.searchsorted(stock, np.arange(graph.example_count + 1) * kind_count)
        return Walk(
            state=state,
            pending=np.zeros(most_edges + FIRST_CAPACITY, PENDING),
            adjacency=adjacency,
            stock=Stock(first, (stock % kind_count).astype(np.int32)),
            code=empty_code(most_edges),
            trace=np.zeros(most_edges + 1, TRACE),
            embeddings=empty_embeddings(example_arcs, most_edges),
            tally=empty_tally(FIRST_CAPACITY, graph.vertex_count),
            records=empty_records(
                0 if query.occurrences else _RECORD_CELLS, most_edges, graph.example_count
            ),
        )


def _gather(slices: Iterator[Ints]) -> Generator[None, None, Ints]:
    """Pause after each of the matcher's slices, and return all its rows."""
    rows = []
    for some in slices:
        rows.append(some)
        yield None
    return np.concatenate(rows)
