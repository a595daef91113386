"""The search for subgraphs, in the form that the driver of a listing takes."""

import weakref

import numpy as np

from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mining.protocol import PAST_THE_END, Numbers
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.code import TYPE
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.records import unpack
from subdue_dist.frequent.search import Found, SubgraphSearch

_WORK_OF_A_SUBGRAPH = 2000

Record = tuple[Ints, Ints]
"""A subgraph's DFS code, and the examples that hold it."""


class SubgraphBatch:
    """Ties in the top list go by DFS code."""

    def __init__(self, found: Found) -> None:
        self.heads, self.cells, self.occurrences = found
        self.edges, self.support = self.heads["edges"], self.heads["support"]

    def traits(self) -> tuple[Numbers, Numbers, Numbers]:
        """The types of the first edge, which is the rarest, and of the last; size and cycles."""
        first = self.heads["start"] + TYPE
        shape = self.edges << 16 | self.heads["vertices"]
        return self.cells.take(first), self.cells.take(first + 3 * (self.edges - 1)), shape

    def record(self, index: int) -> Record:
        steps, examples = unpack(self.heads[index], self.cells)
        return steps.copy(), examples.copy()

    def examples(self) -> Ints:
        """Those of each subgraph in turn."""
        ends = self.heads["start"] + 3 * self.edges + self.support
        shifts = np.repeat(ends - np.cumsum(self.support), self.support)
        return self.cells[shifts + np.arange(len(shifts))]

    def tie_key(self, index: int) -> Numbers:
        return unpack(self.heads[index], self.cells)[0].ravel()

    def tie_columns(self, indices: Numbers, places: Numbers) -> Numbers:
        numbers = self.cells.take(self.heads["start"][indices, None] + places, mode="clip")
        return np.where(places < 3 * self.edges[indices, None], numbers, PAST_THE_END)


class SubgraphMiner:
    def __init__(self, arcs: Arcs, query: Query) -> None:
        self.search = search = SubgraphSearch(arcs, query)
        # The search and its generator refer to each other, which would keep its large tables.
        weakref.finalize(self, vars(search).clear)
        self.tasks, self.start, self.busy = search.roots, search.start, search.busy
        self.split, self.remaining = search.split, search.remaining
        self._found = 0

    @property
    def work(self) -> int:
        return self.search.work + _WORK_OF_A_SUBGRAPH * self._found

    def advance(self) -> SubgraphBatch:
        batch = SubgraphBatch(self.search.advance())
        self._found += len(batch.heads)
        return batch
