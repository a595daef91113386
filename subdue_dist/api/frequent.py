"""The Python API of frequent subgraph mining."""

import json
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Self

from subdue_dist.common.checks import Threshold
from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.launch import MasterOnly, stream
from subdue_dist.common.options import Options, public
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.frequent.mining import Run, shared_graph
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.result import FrequentSubgraph, Summary


@dataclass(frozen=True)
class _Graph(Options):
    graph: GraphSource


@dataclass(frozen=True)
class _Frequent(Execution, ReadOptions, Query, _Graph):
    min_support: Threshold | None = None


@public(_Frequent)
def frequent_subgraphs(call: _Frequent) -> "Subgraphs":
    """Yield the connected subgraphs that at least `min_support` examples hold, as they are found.

    `graph` is a path, a networkx graph, a list of them, or arrays. With `comm=`, every rank
    calls this and iterates; the first rank's graph is read, and that rank gets the subgraphs.

    >>> import networkx
    >>> graphs = [networkx.cycle_graph(3), networkx.path_graph(5)]
    >>> [(len(found.pattern.edges), found.examples) for found in frequent_subgraphs(graphs, 2)]
    [(1, (0, 1)), (2, (0, 1))]
    """
    arguments = MasterOnly(call.graph), call.only(ReadOptions), call.only(Query)
    return Subgraphs(stream(_mine, arguments, call.only(Execution)))


class Subgraphs(Iterator[FrequentSubgraph]):
    """The subgraphs of one search, each given once. Closing it, or `with`, ends the search."""

    def __init__(self, items: Generator[bytes | Summary, None, None]) -> None:
        self._summaries: list[Summary] = []
        self._lines = _lines(items, self._summaries)

    def __next__(self) -> FrequentSubgraph:
        return FrequentSubgraph.from_fields(json.loads(next(self._lines)))

    @property
    def summary(self) -> Summary:
        """The threshold, counts and best subgraphs, and whether the search was complete.

        Asking for it finishes the search, and passes over any subgraphs not yet taken.
        """
        for _ in self._lines:
            pass
        if not self._summaries:
            raise UsageError("no summary: the search was closed, or this is not its first rank")
        return self._summaries[0]

    def close(self) -> None:
        self._lines.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _mine(
    job: Job, source: GraphSource | None, reading: ReadOptions, query: Query
) -> Iterator[bytes | Summary]:
    run = Run(job, shared_graph(job, source, reading), query, "jsonl")
    yield from run.output()
    if job.ranks.is_master:
        yield run.summary()


def _lines(
    items: Generator[bytes | Summary, None, None], summaries: list[Summary]
) -> Generator[bytes, None, None]:
    with closing(items):
        for item in items:
            if isinstance(item, Summary):
                summaries.append(item)
            else:
                yield from item.splitlines()
