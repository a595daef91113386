"""The engine of a listing by minimum image support."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from subdue_dist.common.errors import InputError
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mining.choosing import Places
from subdue_dist.common.mining.thresholds import chosen_on_master
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import SliceResult
from subdue_dist.frequent.checkpoint import listing_checkpoint
from subdue_dist.frequent.images.growth import frequent_index
from subdue_dist.frequent.images.lines import line
from subdue_dist.frequent.images.miner import ImageBatch, ImageMiner
from subdue_dist.frequent.images.thresholds import why_empty, with_threshold
from subdue_dist.frequent.lines import csv_columns, names_in_lines
from subdue_dist.frequent.places import image_places
from subdue_dist.frequent.query import Query, Style
from subdue_dist.frequent.result import FrequentSubgraph, Occurrences, capped
from subdue_dist.isomorphism.counts import bounded_search
from subdue_dist.isomorphism.examples import ExampleIndex, ExampleSearch
from subdue_dist.isomorphism.images.support import ImageSearch
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part, VertexColumns
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.substructure import Instance


class ImageEngine:
    """`prepare` settles the query and makes the miner."""

    def __init__(self, job: Job, graph: Graph, query: Query, style: Style | None) -> None:
        self._job, self._graph, self.query, self._style = job, graph, query, style
        self._names, self._columns = names_in_lines(graph), csv_columns(graph, query)
        self._lists_occurrences = query.occurrences and style is not None
        self.remarks: tuple[str, ...] = ()

    def prepare(self) -> tuple[ImageMiner, Checkpoint] | None:
        job, graph = self._job, self._graph
        self._whole = Part.whole(graph)
        choose = partial(with_threshold, job, self._whole, self.query)
        self.query, self.remarks = chosen_on_master(job, choose)
        if job.stopped:
            return None
        self._index = frequent_index(self._whole, self.query.support_among(1))
        miner = ImageMiner(self._index, self.query, self._completed)
        return miner, listing_checkpoint(job, graph, self.query, self._style)

    def encode(self, batch: ImageBatch) -> bytes:
        if self._style is None:
            return b""
        return "".join(line(each, self._style, self._columns) for each in batch.subgraphs).encode()

    def upgraded(self, piece: SliceResult) -> SliceResult:
        raise InputError("the checkpoint is damaged", self._job.execution.checkpoint)

    def why_empty(self) -> str:
        return why_empty(self._job, self._whole, self.query)

    def places(self, stop: Callable[[], bool]) -> Callable[[Any], Places | None]:
        return lambda fields: (
            None if stop() else image_places(self._index, Pattern.from_fields(fields))
        )

    def subgraph(self, record: Any) -> FrequentSubgraph:
        return FrequentSubgraph.from_fields(record)

    def located(self, work: int, stop: Callable[[], bool], record: Any) -> FrequentSubgraph:
        subgraph = self.subgraph(record)
        examples, limit = np.array(subgraph.examples), self.query.max_occurrences + 1
        # Listing an instance takes few steps, so the memory needs a bound of its own.
        limit = min(limit, 2 + work // (10 * len(examples)))
        if stop():
            return replace(subgraph, occurrences=Occurrences((), False))
        # In a large graph these are far apart, and no hub can hold their search up.
        rows = ImageSearch(self._index, subgraph.pattern, 0, 0).witnesses(limit, work)
        found = _occurrences(self._index.part.piece.vertices, rows, limit - 1, False)
        if len(rows) < limit or len(examples) > 1:
            search = bounded_search(
                self._examples, subgraph.pattern, examples, limit, stop, work, listed=True
            )
            if search.complete.all() or search.counts.sum() > len(rows):
                found = self._listed(search, limit - 1)
        return replace(subgraph, occurrences=found)

    @cached_property
    def _examples(self) -> ExampleIndex:
        return ExampleIndex(self._index.part)

    def _completed(self, subgraph: FrequentSubgraph) -> Iterator[int | FrequentSubgraph]:
        count, listed = self._graph.example_count, self._lists_occurrences
        if count > 1 or listed:
            most, examples = self.query.max_occurrences if listed else 0, np.arange(count)
            search = ExampleSearch(
                self._examples, subgraph.pattern, examples, most + 1, listed=listed
            )
            steps = 0
            for _ in search.slices():
                yield search.steps - steps
                steps = search.steps
            yield search.steps - steps
            subgraph = replace(
                subgraph,
                examples=tuple(np.flatnonzero(search.counts).tolist()),
                occurrences=self._listed(search, most) if listed else None,
            )
        names = self._names and tuple(self._names[at] for at in subgraph.examples)
        yield replace(subgraph, example_names=names)

    def _listed(self, search: ExampleSearch, most: int) -> Occurrences:
        is_all = bool(search.complete.all())
        return _occurrences(self._examples.vertices, search.instances(), most, is_all)


def _occurrences(vertices: VertexColumns, found: Ints, most: int, is_all: bool) -> Occurrences:
    rows = np.column_stack([vertices.example[found[:, 0]], found])
    rows, is_whole = capped(rows[np.argsort(rows[:, 0], kind="stable")], most)
    ids = map(tuple, vertices.id[rows[:, 1:]].tolist())
    return Occurrences(tuple(map(Instance, rows[:, 0].tolist(), ids)), is_all and is_whole)
