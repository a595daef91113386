"""Reading classified graphs, and searching their subgraphs with gSpan."""

from collections.abc import Callable
from typing import Any

import numpy as np

from subdue_dist.analysis.contrast.options import SubgraphContrastOptions
from subdue_dist.analysis.contrast.result import Contrast
from subdue_dist.common.classes import Group
from subdue_dist.common.contrast.grouping import as_groups, choose_sample
from subdue_dist.common.contrast.running import run_contrast
from subdue_dist.common.io.files import is_path
from subdue_dist.common.io.notes import Note
from subdue_dist.common.mining.protocol import Numbers
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats import GraphSource, load_graph
from subdue_dist.formats.assemble import select_examples
from subdue_dist.formats.groups import file_by_file, is_folder_of_graphs
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.code import pattern_of
from subdue_dist.frequent.miner import Record, SubgraphBatch, SubgraphMiner
from subdue_dist.frequent.query import Query
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern

_BUDGET, _BUDGET_PER_EDGE = 600_000_000, 1000
_WORK_OF_A_TEST, _WORK_OF_AN_EXAMPLE = 2000, 5


def read_classified(source: GraphSource, options: SubgraphContrastOptions, note: Note) -> Graph:
    """Like `load_graph`, but several paths, or a folder's subfolders, each make a class."""
    parts = source if isinstance(source, list | tuple) else [source]
    if len(parts) == 1 and is_path(parts[0]) and not is_folder_of_graphs(parts[0], options.format):
        return load_graph(parts[0], options.reading(), note)
    groups = as_groups(source, options, note)
    if groups is None and all(map(is_path, parts)):
        groups = [Group(None, part) for part in parts]
    files = groups and [each for group in groups for each in file_by_file(group, options.format)]
    return load_graph(files or source, options.reading(), note)


def contrast_graphs(
    job: Job, read: Callable[[], Graph], options: SubgraphContrastOptions
) -> Contrast | None:
    """Every rank calls this. The master reads the graph, and gets the result."""
    with job.phase("reading"):
        shared = None
        if job.ranks.is_master:
            graph = read()
            own = graph.example_classes, graph.example_names, np.diff(graph.example_start)
            sample = choose_sample(*own, options, job.note)
            is_whole = len(sample.positions) == graph.example_count
            shared = graph if is_whole else select_examples(graph, sample.positions), sample
        graph, sample = job.ranks.broadcast(shared)
    space = _Subgraphs(graph, options.max_edges)
    return run_contrast(job, space, sample, options, Contrast, {"max_edges": options.max_edges})


class _Subgraphs:
    def __init__(self, graph: Graph, max_edges: int | None) -> None:
        self._graph, self._arcs, self.max_edges = graph, Arcs(graph), max_edges
        self.budget = _BUDGET + _BUDGET_PER_EDGE * graph.edge_count

    def identity(self) -> dict[str, Any]:
        return {"input": self._graph.fingerprint(), "max_edges": self.max_edges}

    def trial_miner(self, support: int, edges: int, go_on: Callable[[int], bool]) -> SubgraphMiner:
        return self.miner(support, edges, Checkpoint())

    def miner(self, support: int, edges: int, saved: Checkpoint) -> SubgraphMiner:
        return SubgraphMiner(self._arcs, Query(min_support=support, max_edges=edges))

    def examples(self, batch: SubgraphBatch) -> Numbers:
        return batch.examples()

    def testing_work(self, batch: SubgraphBatch) -> int:
        return _WORK_OF_A_TEST * len(batch.support) + _WORK_OF_AN_EXAMPLE * int(batch.support.sum())

    def pattern(self, record: Record) -> Pattern:
        return pattern_of(record[0], self._arcs.arc_types, self._graph.labels)
