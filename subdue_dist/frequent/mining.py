"""A listing of subgraphs, from the graph to a stream of lines and a summary."""

from collections.abc import Callable, Generator
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mining.collectors import TopList
from subdue_dist.common.mining.driver import Listing, locating_limit
from subdue_dist.common.mining.output import write_stream
from subdue_dist.common.mining.stages import Stages
from subdue_dist.common.mining.thresholds import chosen_on_master
from subdue_dist.common.mpi.checkpoint import Checkpoint, fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import SliceResult
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.code import pattern_of
from subdue_dist.frequent.lines import (
    LineWriter,
    OccurrenceWriter,
    csv_header,
    names_in_lines,
    numbered,
)
from subdue_dist.frequent.migration import upgraded
from subdue_dist.frequent.miner import Record, SubgraphBatch, SubgraphMiner
from subdue_dist.frequent.query import Query, Style
from subdue_dist.frequent.result import FrequentSubgraph, Occurrences, Summary
from subdue_dist.frequent.thresholds import why_empty, with_threshold
from subdue_dist.model.graph import Graph
from subdue_dist.model.substructure import Instance

_SUMMARY_WORK = 100_000_000
"""The budget for finding the occurrences of all the top subgraphs."""
_WORK_OF_AN_OCCURRENCE = 1000
_FREE_OCCURRENCES = 100


class SubgraphListing:
    """Every rank builds one and goes through its output. Then the master has the `summary()`."""

    def __init__(self, job: Job, graph: Graph, query: Query, style: Style | None) -> None:
        if style == "gspan":
            _check_gspan(job, graph)
        self._job, self._graph, self._style = job, graph, style
        self._engine = _Engine(job, graph, query, style)
        self._listing = Listing(job, self._engine, TopList(query.top))

    def output(self) -> Generator[bytes, None, None]:
        chunks = self._listing.output()
        return numbered(chunks) if self._style == "gspan" else chunks

    def write(self, path: PathName | None) -> None:
        header = csv_header(self._style, self._graph, self._engine.query.occurrences)
        write_stream(self._job, self.output(), path, header)

    def summary(self, most: int | None = None) -> Summary:
        """`most` may ask for fewer of the best subgraphs than the query kept."""
        job, engine, graph = self._job, self._engine, self._graph
        query = engine.query if most is None else replace(engine.query, top=most)
        by_edges, remarks = self._listing.sizes.by_edges(), engine.remarks
        with job.phase("evaluating"):
            if not by_edges and not job.stopped:
                remarks += (why_empty(job, engine.arcs, engine.query),)
            locate = partial(self._located, _SUMMARY_WORK // max(query.top, 1), locating_limit(job))
            top = tuple(map(locate, self._listing.top.records()[: query.top]))
        return Summary(
            query, graph.example_count, by_edges, top, remarks, job.stopped, graph.example_names
        )

    def _located(self, work: int, stop: Callable[[], bool], record: Record) -> FrequentSubgraph:
        (steps, examples), engine, graph = record, self._engine, self._graph
        found = Occurrences((), False) if stop() else self._occurrences(record, work)
        names = engine.names and tuple(engine.names[at] for at in examples.tolist())
        pattern = pattern_of(steps, engine.arcs.arc_types, graph.labels)
        return FrequentSubgraph(pattern, tuple(examples.tolist()), found, names)

    def _occurrences(self, record: Record, work: int) -> Occurrences:
        search = self._engine.miner.search
        budget, finished = search.work + work, True
        slices: list[Ints] = []
        for rows in search.occurrences(*record):
            slices.append(rows)
            budget -= _WORK_OF_AN_OCCURRENCE * len(rows)
            if search.work > budget:
                finished = False
                break
        # One slice may hold far more rows than the budget pays for, and then it is spent.
        rows = np.concatenate(slices)[: _FREE_OCCURRENCES + work // _WORK_OF_AN_OCCURRENCE]
        rows, complete = _capped(rows, self._engine.query.max_occurrences)
        ids = map(tuple, self._graph.ids[rows[:, 1:]].tolist())
        return Occurrences(tuple(map(Instance, rows[:, 0].tolist(), ids)), complete and finished)


class _Engine:
    """gSpan, with support counted in examples. `prepare` settles the query and makes the miner."""

    def __init__(self, job: Job, graph: Graph, query: Query, style: Style | None) -> None:
        self._job, self._graph, self.query, self._style = job, graph, query, style
        self.names = names_in_lines(graph)
        self.remarks: tuple[str, ...] = ()

    def prepare(self) -> tuple[SubgraphMiner, Checkpoint] | None:
        job, graph, style = self._job, self._graph, self._style
        self.arcs = Arcs(graph)
        choose = partial(with_threshold, job, self.arcs, self.query)
        self.query, self.remarks = chosen_on_master(job, choose)
        if job.stopped:
            return None
        locates = self.query.occurrences and style is not None
        self.miner = SubgraphMiner(self.arcs, replace(self.query, occurrences=locates))
        self._lines = LineWriter(graph, self.arcs.arc_types, style) if style else None
        self._occurrences = OccurrenceWriter(graph, style) if style and locates else None
        return self.miner, self._checkpoint()

    def encode(self, batch: SubgraphBatch) -> bytes:
        text = self._lines(batch.heads, batch.cells) if self._lines else b""
        if self._occurrences and batch.occurrences is not None:
            rows, complete = _capped(batch.occurrences, self.query.max_occurrences)
            return self._occurrences.extended(text, rows, complete)
        return text

    def upgraded(self, piece: SliceResult) -> SliceResult:
        return upgraded(piece, self._style, self.names)

    def _checkpoint(self) -> Checkpoint:
        job, graph = self._job, self._graph
        if job.execution.checkpoint is None or not job.ranks.is_master:
            return job.checkpoint({})
        edges = graph.source, graph.target, graph.edge_label, graph.directed
        vertices = graph.vertex_label, graph.example_start, repr(graph.ids.tolist())
        source = fingerprint(graph.labels, *vertices, *edges)
        identity = asdict(self.query) | {"output": self._style, "input": source}
        stages = Stages(job.checkpoint(identity))
        # Saved lines hold the names. They are no part of the identity, as the first release's
        # checkpoints lack them.
        names = fingerprint(self._style and self.names)
        if stages["names"].load() not in (None, names):
            cause = "the checkpoint belongs to a run that differs in: the names of the examples"
            raise InputError(f"{cause}. Remove it, or name another", job.execution.checkpoint)
        stages["names"].save(names)
        return stages["tasks"]


def _capped(rows: Ints, most: int) -> tuple[Ints, bool]:
    """The matcher's rows without those past the `most` of an example, and whether that is all."""
    examples = rows[:, 0]
    kept = np.arange(len(rows)) - np.searchsorted(examples, examples) < min(most, len(rows))
    return rows[kept], bool(kept.all())


def _check_gspan(job: Job, graph: Graph) -> None:
    if graph.directed.any():
        if not graph.directed.all():
            raise UsageError("gSpan's format cannot mix directed and undirected edges: use .jsonl")
        job.note("A gSpan file does not say that its edges are directed; read it with --directed")
