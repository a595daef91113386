"""The Python API of mining."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi import launch
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.options import public
from treemine.formats import ReadOptions, Source, load_forest
from treemine.frequent.mining import Encoding, Outcome, Search
from treemine.frequent.summary import Summary
from treemine.frequent.tally import patterns_in
from treemine.isomorphism.matcher import Matcher
from treemine.model.forest import Forest
from treemine.model.options import MineOptions, is_ordered
from treemine.model.pattern import Pattern


@dataclass(frozen=True)
class _Mine(Execution, ReadOptions, MineOptions):
    source: Source


@public(_Mine)
def mine(call: _Mine) -> "Mining":
    """Yield the patterns of a forest. The search goes on only as they are taken.

    `source` is a path, nested tuples, an XML element, a networkx tree, or a list of these.
    A pattern's occurrences are found when first asked for;
    `occurrences=True` finds them at once, and puts them in its row. With `comm=`, every rank calls
    this and iterates; the first rank's source is read, and that rank gets the patterns.

    >>> trees = [("A", ("B",), ("C",)), ("A", ("B",), ("D",))]
    >>> [(str(pattern), pattern.support) for pattern in mine(trees, min_support=2)]
    [('A,B,^,^', 2)]
    """
    given = _Input(call.source, call.only(ReadOptions))
    return Mining(given, call.only(MineOptions), call.only(Execution), call.occurrences)


class _Input:
    def __init__(self, source: Source, reading: ReadOptions) -> None:
        self._source, self._reading = source, reading

    @cached_property
    def forest(self) -> Forest:
        return load_forest(self._source, self._reading)


class Mining(Iterator[Pattern]):
    """The patterns of one search, each given once. Closing it, or `with`, ends the search."""

    def __init__(
        self, given: _Input, options: MineOptions, execution: Execution, occurrences: bool
    ) -> None:
        self._summaries: list[Summary] = []
        # With a communicator the master reads inside the job, where the others hear of a failure.
        sent = given if execution.comm else _Input(given.forest.anonymous(), ReadOptions())
        items = launch.stream(_search, (launch.MasterOnly(sent), options), execution)
        self._patterns = _patterns(items, given, options, self._summaries.append)
        self._occurrences = occurrences

    def __next__(self) -> Pattern:
        pattern = next(self._patterns)
        return pattern.with_occurrences() if self._occurrences else pattern

    @property
    def summary(self) -> Summary:
        """The thresholds, counts and top patterns, and whether the search was complete.

        Asking for it finishes the search, and passes over any patterns not yet taken.
        """
        for _ in self._patterns:
            pass
        if not self._summaries:
            raise UsageError("no summary: the search was closed, or this is not its first rank")
        return self._summaries[0]

    def close(self) -> None:
        self._patterns.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _search(job: Job, given: _Input, options: MineOptions) -> Iterator[bytes | Outcome]:
    with job.phase("reading"):
        forest = job.ranks.broadcast(given.forest.anonymous() if job.ranks.is_master else None)
    search = Search(job, forest, options, Encoding("records", np.ndarray.tobytes))
    yield from search.output()
    if job.ranks.is_master:
        yield search.outcome


def _patterns(
    items: Generator[bytes | Outcome, None, None],
    given: _Input,
    options: MineOptions,
    on_summary: Callable[[Summary], None],
) -> Generator[Pattern, None, None]:
    matcher = None
    with closing(items):
        for item in items:
            ordered = is_ordered(options.match, options.ordered)
            matcher = matcher or Matcher(given.forest, options.match, ordered)
            if isinstance(item, Outcome):
                on_summary(item.summary(given.forest, matcher.occurrences))
            else:
                records = np.frombuffer(item, np.int32)
                yield from patterns_in(records, given.forest, options.mark, matcher.occurrences)
