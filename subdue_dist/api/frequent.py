"""The Python API of frequent subgraph mining."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from subdue_dist.common.checks import Threshold
from subdue_dist.common.mining.stream import Mining
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.launch import MasterOnly, stream
from subdue_dist.common.options import Options, public
from subdue_dist.distribution.loading import load_input
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.frequent.mining import SubgraphListing
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.result import FrequentSubgraph, Summary


@dataclass(frozen=True)
class _Graph(Options):
    graph: GraphSource


@dataclass(frozen=True)
class _Frequent(Execution, ReadOptions, Query, _Graph):
    min_support: Threshold | None = None


@public(_Frequent)
def frequent_subgraphs(call: _Frequent) -> Mining[FrequentSubgraph, Summary]:
    """Yield the connected subgraphs that have at least `min_support`, as they are found.

    Among several examples, the support is the number that hold the subgraph. In one, it is the
    minimum image support: count the vertices that take the place of each of the subgraph's
    vertices, and take the least of those counts.

    `graph` is any input of `discover`. With `comm=`, every rank calls this and iterates. The first
    rank's graph is read, and that rank gets the subgraphs.

    >>> import networkx
    >>> graphs = [networkx.cycle_graph(3), networkx.path_graph(5)]
    >>> [(len(found.pattern.edges), found.examples) for found in frequent_subgraphs(graphs, 2)]
    [(1, (0, 1)), (2, (0, 1))]
    >>> [found.support for found in frequent_subgraphs(networkx.path_graph(5), 3)]
    [5, 3, 3]
    """
    arguments = MasterOnly(call.graph), call.only(ReadOptions), call.only(Query)
    return Mining(stream(_mine, arguments, call.only(Execution)), _decoded, lambda summary: summary)


def _mine(
    job: Job, source: GraphSource | None, reading: ReadOptions, query: Query
) -> Iterator[bytes | Summary]:
    listing = SubgraphListing(job, load_input(job, source, reading).replicated(), query, "jsonl")
    yield from listing.output()
    if job.ranks.is_master:
        yield listing.summary()


def _decoded(lines: bytes) -> Iterator[FrequentSubgraph]:
    return map(FrequentSubgraph.from_fields, map(json.loads, lines.splitlines()))
