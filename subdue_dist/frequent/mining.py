"""A listing of subgraphs, from the graph to a stream of lines and a summary."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from subdue_dist.common.classes import listed_classes
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.csv_file import csv_line
from subdue_dist.common.io.files import PathName
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mining.choosing import Listed, Places, choose
from subdue_dist.common.mining.driver import Listing, locating_limit
from subdue_dist.common.mining.pool import Pool
from subdue_dist.common.mining.thresholds import chosen_on_master
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import SliceResult
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.checkpoint import listing_checkpoint
from subdue_dist.frequent.code import pattern_of
from subdue_dist.frequent.images.engine import ImageEngine
from subdue_dist.frequent.lines import (
    LineWriter,
    OccurrenceWriter,
    csv_columns,
    names_in_lines,
)
from subdue_dist.frequent.migration import upgraded
from subdue_dist.frequent.miner import Record, SubgraphBatch, SubgraphMiner
from subdue_dist.frequent.numbering import RecordNumbers
from subdue_dist.frequent.places import ExamplePlaces
from subdue_dist.frequent.query import Query, Style
from subdue_dist.frequent.result import FrequentSubgraph, Occurrences, Summary, capped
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
        query = query.with_support(graph.example_count)
        engine = ImageEngine if query.support == "images" else _Engine
        self._engine: ImageEngine | _Engine = engine(job, graph, query, style)
        self._listing: Listing[Any] = Listing(job, self._engine, Pool(query.top))
        self.output = self._listing.output

    def write(self, path: PathName | None) -> None:
        header = csv_line(csv_columns(self._graph, self._engine.query)) * (self._style == "csv")
        self._listing.write(path, header, RecordNumbers() if self._style == "gspan" else None)

    def summary(self, most: int | None = None) -> Summary:
        """`most` may ask for fewer of the best subgraphs than the query kept."""
        job, engine, graph = self._job, self._engine, self._graph
        query = engine.query if most is None else replace(engine.query, top=most)
        by_edges, remarks = self._listing.sizes.by_edges(), engine.remarks
        with job.phase("evaluating"):
            if not by_edges and not job.stopped:
                remarks += (engine.why_empty(),)
            listed, stop = self._listed[: query.top], locating_limit(job)
            top = tuple(
                replace(
                    engine.located(_SUMMARY_WORK // query.top, stop, record),
                    folded=tuple(map(engine.subgraph, folded)),
                )
                for record, folded in listed
            )
        if query.support != "images" and (classes := listed_classes(graph.example_classes)):
            top = tuple(replace(each, counts=classes.counts(each.examples)) for each in top)
        return Summary(
            query,
            graph.example_count,
            by_edges,
            top,
            remarks,
            job.stopped,
            graph.example_names,
            graph.vertex_count,
        )

    @cached_property
    def _listed(self) -> list[Listed]:
        engine, entries = self._engine, self._listing.top.entries()
        if not entries:
            return []
        return list(choose(entries, engine.places(locating_limit(self._job)), engine.query.top))


class _Engine:
    """gSpan, with support counted in examples. `prepare` settles the query and makes the miner."""

    def __init__(self, job: Job, graph: Graph, query: Query, style: Style | None) -> None:
        self._job, self._graph, self.query, self._style = job, graph, query, style
        self.names = names_in_lines(graph)
        self.remarks: tuple[str, ...] = ()

    def prepare(self) -> tuple[SubgraphMiner, Checkpoint] | None:
        job, graph, style = self._job, self._graph, self._style
        self.arcs = Arcs(graph)
        choice = partial(with_threshold, job, self.arcs, self.query)
        self.query, self.remarks = chosen_on_master(job, choice)
        if job.stopped:
            return None
        locates = self.query.occurrences and style is not None
        self.miner = SubgraphMiner(self.arcs, replace(self.query, occurrences=locates))
        self._lines = LineWriter(graph, self.arcs.arc_types, style) if style else None
        self._occurrences = OccurrenceWriter(graph, style) if style and locates else None
        return self.miner, listing_checkpoint(job, graph, self.query, style)

    def encode(self, batch: SubgraphBatch) -> bytes:
        text = self._lines(batch.heads, batch.cells) if self._lines else b""
        if self._occurrences and batch.occurrences is not None:
            rows, complete = capped(batch.occurrences, self.query.max_occurrences)
            return self._occurrences.extended(text, rows, complete)
        return text

    def upgraded(self, piece: SliceResult) -> SliceResult:
        return upgraded(piece, self._style, self.names, listed_classes(self._graph.example_classes))

    def why_empty(self) -> str:
        return why_empty(self._job, self.arcs, self.query)

    def places(self, stop: Callable[[], bool]) -> Callable[[Record], Places | None]:
        places, types = ExamplePlaces(self.arcs.index, stop), self.arcs.arc_types
        return lambda record: places(pattern_of(record[0], types, self._graph.labels), record[1])

    def subgraph(self, record: Record) -> FrequentSubgraph:
        pattern = pattern_of(record[0], self.arcs.arc_types, self._graph.labels)
        examples = tuple(record[1].tolist())
        names = self.names and tuple(map(self.names.__getitem__, examples))
        return FrequentSubgraph(pattern, examples, None, names)

    def located(self, work: int, stop: Callable[[], bool], record: Record) -> FrequentSubgraph:
        found = Occurrences((), False) if stop() else self._some_occurrences(record, work)
        return replace(self.subgraph(record), occurrences=found)

    def _some_occurrences(self, record: Record, work: int) -> Occurrences:
        search = self.miner.search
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
        rows, complete = capped(rows, self.query.max_occurrences)
        ids = map(tuple, self._graph.ids[rows[:, 1:]].tolist())
        return Occurrences(tuple(map(Instance, rows[:, 0].tolist(), ids)), complete and finished)


def _check_gspan(job: Job, graph: Graph) -> None:
    if graph.directed.any():
        if not graph.directed.all():
            raise UsageError("gSpan's format cannot mix directed and undirected edges: use .jsonl")
        job.note("A gSpan file does not say that its edges are directed; read it with --directed")
