"""The Python API of mining."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subdue_dist.common.mining.stream import Mining
from subdue_dist.common.mpi import launch
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.options import public
from treemine.formats import ReadOptions, Source, load_forest
from treemine.frequent.miner import patterns_in
from treemine.frequent.mining import Encoding, Outcome, SubtreeListing
from treemine.frequent.summary import Summary
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.options import MineOptions, is_ordered
from treemine.model.pattern import Pattern

__all__ = ["Mining", "mine"]


@dataclass(frozen=True)
class _Mine(Execution, ReadOptions, MineOptions):
    source: Source


@public(_Mine)
def mine(call: _Mine) -> Mining[Pattern, Summary]:
    """Yield the frequent patterns of a forest. The search goes on only as they are taken.

    `source` is a path, nested tuples, an XML element, a networkx tree, or a list of these.

    A pattern's occurrences are found when you first ask for them. `occurrences=True` finds them at
    once, and puts them in its row. With `comm=`, every rank calls this and iterates. The first
    rank's source is read, and that rank gets the patterns.

    >>> trees = [("A", ("B",), ("C",)), ("A", ("B",), ("D",))]
    >>> [(str(pattern), pattern.support) for pattern in mine(trees, min_support=2)]
    [('A,B,^,^', 2)]
    """
    given = _Input(call.source, call.only(ReadOptions))
    # With a communicator the master reads inside the job, where the others hear of a failure.
    sent = given if call.comm else _Input(given.forest.anonymous(), ReadOptions())
    options = call.only(MineOptions)
    items = launch.stream(_search, (launch.MasterOnly(sent), options), call.only(Execution))
    decoder = _Decoder(given, options)
    return Mining(items, decoder.patterns, decoder.summary)


class _Input:
    def __init__(self, source: Source, reading: ReadOptions) -> None:
        self._source, self._reading = source, reading

    @cached_property
    def forest(self) -> Forest:
        return load_forest(self._source, self._reading)


class _Decoder:
    """Gives what the ranks send the caller's own ids and objects."""

    def __init__(self, given: _Input, options: MineOptions) -> None:
        self._given, self._options = given, options

    def patterns(self, chunk: bytes) -> Iterator[Pattern]:
        records, options = np.frombuffer(chunk, np.int32), self._options
        found = patterns_in(records, self._given.forest, options.mark, self._matcher.occurrences)
        return map(Pattern.with_occurrences, found) if options.occurrences else found

    def summary(self, outcome: Outcome) -> Summary:
        return outcome.summary(self._given.forest, self._matcher.occurrences)

    @cached_property
    def _matcher(self) -> SubtreeMatcher:
        forest, match = self._given.forest, self._options.match
        return SubtreeMatcher(
            forest, match, is_ordered(match, self._options.ordered, forest.origin.is_keyed)
        )


def _search(job: Job, given: _Input, options: MineOptions) -> Iterator[bytes | Outcome]:
    with job.phase("reading"):
        forest = job.ranks.broadcast(given.forest.anonymous() if job.ranks.is_master else None)
    encoding = Encoding("records", lambda batch: batch.records.tobytes())
    listing = SubtreeListing(job, forest, options, encoding)
    yield from listing.output()
    if job.ranks.is_master:
        yield listing.outcome()
