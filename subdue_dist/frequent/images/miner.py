"""The depth-first search over patterns, as a stack of small tasks that any rank can take.

A task changes nothing until its last step, so one that is interrupted can simply be begun again.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.mining.protocol import PAST_THE_END, Numbers
from subdue_dist.common.mpi.joins import Joins, partial_result
from subdue_dist.common.mpi.tasks import Task
from subdue_dist.frequent.images.growth import children, extensions, single_edges
from subdue_dist.frequent.places import name_hash
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.result import FrequentSubgraph
from subdue_dist.isomorphism.backjumping import UNLIMITED
from subdue_dist.isomorphism.images.domains import LabelIndex
from subdue_dist.isomorphism.images.support import (
    Bits,
    ImageSearch,
    Share,
    State,
    Support,
    exact_steps,
)
from subdue_dist.model.pattern import Edge, Numbered, Pattern

_SLICE = 1 << 20
# The time spent outside the kernels, in steps.
_WORK_OF_A_TASK, _WORK_OF_A_YIELD, _WORK_OF_AN_EXTENSION = 20_000, 5000, 2000

Locate = Callable[[FrequentSubgraph], Iterator[int | FrequentSubgraph]]
"""Yields its steps, and last the subgraph with its examples and any occurrences."""


class ImageBatch:
    """Ties in the top list go by canonical form."""

    def __init__(self, subgraphs: list[FrequentSubgraph]) -> None:
        self.subgraphs = subgraphs
        self.edges = np.array([len(each.pattern.edges) for each in subgraphs], np.int64)
        self.support = np.array([each.support for each in subgraphs], np.int64)

    def traits(self) -> tuple[Numbers, Numbers, Numbers]:
        """The least and the greatest hash of an edge's labels; size and cycles."""
        patterns = [each.pattern for each in self.subgraphs]
        hashes = [
            [name_hash((edge.label, *sorted(names[at] for at in edge[:2]))) for edge in edges]
            for names, edges in (each.numbered for each in patterns)
        ]
        shape = self.edges << 16 | np.array([len(each.vertices) for each in patterns])
        return np.array([*map(min, hashes)]), np.array([*map(max, hashes)]), shape

    def record(self, index: int) -> dict[str, Any]:
        return replace(self.subgraphs[index], occurrences=None).to_fields()

    def tie_key(self, index: int) -> Numbers:
        return np.frombuffer(self.subgraphs[index].pattern.canonical_form.encode(), np.uint8)

    def tie_columns(self, indices: Numbers, places: Numbers) -> Numbers:
        keys = (self.tie_key(index).astype(np.int64) for index in indices)
        return np.array([np.append(key, PAST_THE_END).take(places, mode="clip") for key in keys])


class _Question(NamedTuple):
    """Whether the first of some patterns has the support asked for."""

    patterns: Sequence[Numbered]
    threshold: int
    candidates: Sequence[Bits]
    """Those of the pattern that they extend."""
    contained: tuple[Numbered, int, bool] | None = None
    """That pattern and its support, if it is to be listed only when all of these fail."""


class ImageMiner:
    def __init__(self, index: LabelIndex, query: Query, locate: Locate | None = None) -> None:
        """The query's threshold must be a count."""
        self._index, self._query, self._locate = index, query, locate
        self._threshold = query.support_among(1)
        self._stack: list[Task] = []
        self._current: tuple[Task, Iterator[int]] | None = None
        self._joins = Joins()
        self._found: list[FrequentSubgraph] = []
        self.work = 0

    def tasks(self) -> list[Task]:
        edges = filter(self._is_within_bounds, single_edges(self._index.catalogue, self._threshold))
        return [("ask", _Question([edge.numbered], self._threshold, ())) for edge in edges]

    def start(self, task: Task) -> None:
        self._stack.append(task)

    def busy(self) -> bool:
        return bool(self._current or self._stack)

    def split(self) -> list[Task]:
        every_other = slice(0 if self._current else 1, None, 2)
        given = self._stack[every_other]
        del self._stack[every_other]
        return given

    def remaining(self) -> list[Task]:
        current = [self._current[0]] if self._current else []
        return [*current, *self._stack[::-1], *self._joins.waiting()]

    def partial_results(self) -> list[Task]:
        waiting, self._joins = self._joins.waiting(), Joins()
        return waiting

    def advance(self) -> ImageBatch:
        until = self.work + _SLICE
        while self.work < until and self.busy():
            if self._current is None:
                task = self._stack.pop()
                kind, *arguments = ("joined", task["joined"]) if isinstance(task, dict) else task
                self._current = task, getattr(self, f"_{kind}")(*arguments)
                self.work += _WORK_OF_A_TASK
            if (steps := next(self._current[1], None)) is None:
                self._current = None
            else:
                self.work += steps + _WORK_OF_A_YIELD
        found, self._found = self._found, []
        return ImageBatch(found)

    # Each kind of task is a generator of its steps. A checkpoint gives back plain tuples.

    def _ask(self, question: _Question) -> Iterator[int]:
        search = self._search(question)
        yield from search.first_pass()
        self._go_on(_Question(*question), search)

    def _share(self, question: _Question, state: State, share: Share, key: str) -> Iterator[int]:
        outcome = yield from self._search(question, state).probe_share(share)
        origin = (question, state) if Share(*share).number == 0 else None
        self._stack += self._joins.ready(
            [partial_result(key, Share(*share).shares, (origin, outcome))]
        )

    def _joined(self, results: list[Any]) -> Iterator[int]:
        question, state = next(origin for origin, _ in results if origin)
        search = self._search(question, state)
        yield from search.merge(outcome for _, outcome in results)
        self._go_on(_Question(*question), search)

    def _list(self, pattern: Numbered, support: int, exact: bool) -> Iterator[int]:
        subgraph = FrequentSubgraph(_pattern(pattern), (0,), image_support=support, exact=exact)
        for item in self._locate(subgraph) if self._locate else ():
            if isinstance(item, FrequentSubgraph):
                subgraph = item
            else:
                yield item
        self._found.append(subgraph)

    def _search(self, question: _Question, state: State | None = None) -> ImageSearch:
        patterns, threshold, candidates, contained = question
        spare_steps = 0 if contained else self._exact_steps
        search = ImageSearch(self._index, _pattern(patterns[0]), threshold, spare_steps, candidates)
        if state:
            search.restore(state)
        return search

    @cached_property
    def _exact_steps(self) -> int:
        """What is closed depends on exact supports."""
        return UNLIMITED if self._query.keep == "closed" else exact_steps(self._index)

    def _go_on(self, question: _Question, search: ImageSearch) -> None:
        if shares := search.next_round():
            # The numbering names the parent too.
            key = repr((search.pattern.numbered, question.contained is None))
            self._stack += [("share", question, search.state(), share, key) for share in shares]
        elif search.is_frequent:
            if not question.contained:
                self._grow(search)
        elif question.contained:
            self._ask_next(question._replace(patterns=question.patterns[1:]))

    def _ask_next(self, question: _Question) -> None:
        assert question.contained
        self._stack.append(
            ("ask", question) if question.patterns else ("list", *question.contained)
        )

    def _grow(self, search: ImageSearch) -> None:
        """Queue the children of a frequent pattern, and on top of them its own listing."""
        query, pattern, candidates = self._query, search.pattern, search.candidates()
        is_last = query.keep == "frequent" and len(pattern.edges) == query.max_edges
        larger = [] if is_last else extensions(self._index, search, self._threshold)
        self.work += _WORK_OF_AN_EXTENSION * len(larger)
        allowed = filter(self._is_within_bounds, (each.pattern for each in larger))
        for child in children(pattern, allowed, self._index.catalogue):
            self._stack.append(("ask", _Question([child.numbered], self._threshold, candidates)))
        if len(pattern.vertices) < query.minsize:
            return
        support: Support = search.support
        needed = support.count if query.keep == "closed" else self._threshold
        larger = [] if query.keep == "frequent" else sorted(larger, key=lambda each: -each.bound)
        rivals = dict.fromkeys(each.pattern for each in larger if each.bound >= needed)
        contained = pattern.numbered, *support
        self._ask_next(_Question([each.numbered for each in rivals], needed, candidates, contained))

    def _is_within_bounds(self, pattern: Pattern) -> bool:
        most_vertices, most_edges = self._query.maxsize, self._query.max_edges
        return len(pattern.vertices) <= (most_vertices or UNLIMITED) and len(pattern.edges) <= (
            most_edges or UNLIMITED
        )


def _pattern(numbered: Numbered) -> Pattern:
    return Pattern(numbered[0], tuple(map(Edge._make, numbered[1])))
