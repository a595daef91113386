"""Subgraphs as features: the small frequent ones, and how often each example holds each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.features.choosing import smallest_patterns
from subdue_dist.common.features.matrix import Column, sparse_matrix, write_matrix
from subdue_dist.common.features.options import FeatureOptions
from subdue_dist.common.io.notes import Caution, Note
from subdue_dist.common.mpi.job import Job
from subdue_dist.distribution.loading import load_input
from subdue_dist.formats import GraphSource, ReadOptions
from subdue_dist.formats.background import PatternSource, read_substructures
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.code import pattern_of
from subdue_dist.frequent.miner import SubgraphMiner
from subdue_dist.frequent.query import Query
from subdue_dist.isomorphism.counts import bounded_search
from subdue_dist.isomorphism.examples import ExampleIndex
from subdue_dist.model.examples import example_name
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern


class Feature(NamedTuple):
    pattern: Pattern
    examples: NDArray[np.integer] | None = None
    """Those that hold it, if they are known."""


def frequent_features(
    graph: Graph, options: FeatureOptions, should_stop: Callable[[], object] = bool
) -> list[Feature]:
    """Lone vertices come first, which the miner does not list."""
    support, arcs = options.support_among(graph.example_count), Arcs(graph)
    features = _lone_vertices(graph, support)[: options.max_features]
    records = smallest_patterns(
        lambda edges: SubgraphMiner(arcs, Query(min_support=support, max_edges=edges)),
        range(1, options.max_edges + 1),
        options.max_features - len(features),
        graph.edge_count,
        should_stop,
    )
    return features + [
        Feature(pattern_of(steps, arcs.arc_types, graph.labels), examples)
        for steps, examples in records
    ]


def _lone_vertices(graph: Graph, support: int) -> list[Feature]:
    example = graph.example_of(np.arange(graph.vertex_count))
    pairs = distinct(graph.vertex_label.astype(np.int64) << 32 | example)
    labels, starts, sizes = np.unique(pairs >> 32, return_index=True, return_counts=True)
    holding = pairs & 0xFFFFFFFF
    return [
        Feature(Pattern((graph.labels[labels[at]],), ()), holding[starts[at] :][: sizes[at]])
        for at in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= support)]
    ]


def count_columns(
    graph: Graph,
    features: Sequence[Feature],
    limit: int,
    note: Note | None,
    should_stop: Callable[[], object] = bool,
) -> list[Column]:
    """Up to `limit` instances in each example, which may overlap. A stop cuts the list short."""
    index, every = ExampleIndex(Part.whole(graph)), np.arange(graph.example_count)
    columns, unknown = [], 0
    for pattern, holding in features:
        examples = every if holding is None else holding
        search = bounded_search(index, pattern, examples, limit, should_stop)
        if should_stop():
            break
        unknown += int(np.count_nonzero(~search.complete))
        held = np.flatnonzero(search.counts)
        columns.append(Column(examples[held], search.counts[held]))
    if unknown and note:
        note(Caution(f"{unknown:,} of the counts took too long to find, and are given as 0"))
    return columns


def run_counting(
    job: Job, given: PatternSource, source: GraphSource, reading: ReadOptions, limit: int, path: str
) -> str:
    """Collective: the ranks share the patterns. The master writes the table, whole or not at all.

    It gets a line of report.
    """
    ranks, loaded = job.ranks, load_input(job, source, reading)
    with job.phase("reading"):
        patterns = ranks.broadcast(
            ranks.is_master and read_substructures(given, loaded.pattern_reading(reading))
        )
        graph = loaded.replicated()
    with job.phase("searching"):
        own = [*map(Feature, patterns[ranks.rank :: ranks.size])]
        notes: list[str] = []
        shares = ranks.gather(count_columns(graph, own, limit, notes.append, job.stop_reason))
    for line in (line for lines in ranks.gather(notes) for line in lines):
        job.note(line)
    if job.share_stop() or not ranks.is_master:
        return f"INCOMPLETE: stopped early ({job.stopped}), so {path} was not written."
    columns = [shares[at % ranks.size][at // ranks.size] for at in range(len(patterns))]
    matrix = sparse_matrix(columns, graph.example_count)
    if limit in matrix.data:
        job.note(f"A count of {limit:,} stands for that or more; --max-count raises the limit.")
    names = (example_name(graph.example_names, at) for at in range(graph.example_count))
    return write_matrix(path, matrix, patterns, names, graph.example_classes)
