"""One run, from the graph to a stream of text and a summary, on any number of ranks."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName, output_file
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.checkpoint import Checkpoint, fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import Piece, distribute
from subdue_dist.formats import load_graph
from subdue_dist.formats.options import GraphSource, ReadOptions
from subdue_dist.frequent.arcs import Arcs
from subdue_dist.frequent.code import pattern_of
from subdue_dist.frequent.lines import LineWriter, OccurrenceWriter, Style, numbered
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.records import unpack
from subdue_dist.frequent.result import FrequentSubgraph, Occurrences, Summary
from subdue_dist.frequent.search import Found, SubgraphSearch
from subdue_dist.frequent.thresholds import why_empty, with_chosen_threshold
from subdue_dist.model.graph import Graph
from subdue_dist.model.substructure import Instance

_SUMMARY_WORK = 100_000_000
"""The budget for finding the occurrences of all the top subgraphs."""
_WORK_OF_AN_OCCURRENCE = 1000


def shared_graph(job: Job, source: GraphSource | None, reading: ReadOptions) -> Graph:
    """The master reads, and every rank gets the whole graph."""
    with job.phase("reading"):
        graph = load_graph(source, reading, job.note) if job.ranks.is_master else None
        return job.ranks.broadcast(graph)


class Run:
    """Every rank builds one and goes through its output. Then the master has the `summary()`."""

    def __init__(self, job: Job, graph: Graph, query: Query, style: Style | None) -> None:
        if style == "gspan":
            _check_gspan(job, graph)
        self._job, self._graph, self._style = job, graph, style
        with job.phase("searching"):
            self._arcs = Arcs(graph)
            self._query, self._remarks, job.stopped = job.ranks.broadcast(self._settled(query))
            listing = self._query.occurrences and style is not None
            self._search = SubgraphSearch(self._arcs, replace(self._query, occurrences=listing))
        self._ranking = _Ranking(query.top)

    def output(self) -> Generator[bytes, None, None]:
        job = self._job
        if job.stopped:
            return
        miner = _Miner(self._search, self._arcs, self._query, self._style)
        with closing(distribute(job, miner, self._search.roots(), self._checkpoint())) as pieces:
            for piece in pieces:
                if piece.summary is not None:
                    self._ranking.add(piece.summary)
                    yield piece.output
                job.progress(f"{self._ranking.by_edges.total():,} subgraphs")

    def write(self, path: PathName | None) -> None:
        with closing(self.output()) as chunks:
            if path is None or not self._job.ranks.is_master:
                for _ in chunks:
                    pass
                return
            with output_file(path) as file:
                for chunk in numbered(chunks) if self._style == "gspan" else chunks:
                    file.write(chunk)

    def summary(self, most: int | None = None) -> Summary:
        """`most` may ask for fewer of the best subgraphs than the query kept."""
        query = self._query if most is None else replace(self._query, top=most)
        job, ranking, remarks = self._job, self._ranking, self._remarks
        with job.phase("evaluating"):
            if not ranking.by_edges and not job.stopped:
                remarks += (why_empty(job, self._arcs, self._query),)
            top = tuple(self._located(*entry[1:], query.top) for entry in ranking.best[: query.top])
        by_edges = dict(sorted(ranking.by_edges.items()))
        count, names = self._graph.example_count, self._graph.example_names
        return Summary(query, count, by_edges, top, remarks, job.stopped, names)

    def _settled(self, query: Query) -> tuple[Query, tuple[str, ...], str | None]:
        if query.min_support is not None or not self._job.ranks.is_master:
            support = max(1, query.support_among(self._graph.example_count))
            return replace(query, min_support=support), (), None
        query, choice = with_chosen_threshold(self._job, self._arcs, query)
        return query, () if self._job.stopped else (choice,), self._job.stopped

    def _checkpoint(self) -> Checkpoint:
        identity = asdict(self._query) | {"output": self._style}
        if self._job.execution.checkpoint is not None and self._job.ranks.is_master:
            graph = self._graph
            edges = graph.source, graph.target, graph.edge_label, graph.directed
            vertices = graph.vertex_label, graph.example_start, repr(graph.ids.tolist())
            identity["input"] = fingerprint(graph.labels, *vertices, *edges)
        return self._job.checkpoint(identity)

    def _located(self, code: list[list[int]], examples: Ints, among: int) -> FrequentSubgraph:
        steps, search = np.array(code, np.int32), self._search
        budget, finished = search.work + _SUMMARY_WORK // among, True
        slices: list[Ints] = []
        for rows in search.occurrences(steps, examples):
            slices.append(rows)
            budget -= _WORK_OF_AN_OCCURRENCE * len(rows)
            if search.work > budget:
                finished = False
                break
        rows, complete = _capped(np.concatenate(slices), self._query.max_occurrences)
        ids = map(tuple, self._graph.ids[rows[:, 1:]].tolist())
        found = Occurrences(tuple(map(Instance, rows[:, 0].tolist(), ids)), complete and finished)
        pattern = pattern_of(steps, self._arcs.arc_types, self._graph.labels)
        return FrequentSubgraph(pattern, tuple(examples.tolist()), found)


class _Miner:
    """Turns what the search finds into text and a digest, on the search's own rank."""

    def __init__(
        self, search: SubgraphSearch, arcs: Arcs, query: Query, style: Style | None
    ) -> None:
        self.start, self.busy = search.start, search.busy
        self.split, self.remaining = search.split, search.remaining
        self._search, self._query = search, query
        self._ranking = _Ranking(query.top)
        self._lines = LineWriter(arcs.graph.labels, arcs.arc_types, style) if style else None
        self._places = OccurrenceWriter(arcs.graph.ids) if style and query.occurrences else None

    def advance(self) -> Piece:
        found = self._search.advance()
        if not len(found.heads):
            return Piece(b"")
        text = self._lines(found.heads, found.cells) if self._lines else b""
        if self._places and found.occurrences is not None:
            rows, complete = _capped(found.occurrences, self._query.max_occurrences)
            text = self._places.extended(text, rows, complete)
        return Piece(text, self._ranking.digest(found))


class _Ranking:
    """Counts subgraphs and keeps the best, by edges x support and then by code.

    So the best are the same in whatever order, and on whichever ranks, they are found.
    """

    def __init__(self, top: int) -> None:
        self.by_edges: Counter[int] = Counter()
        self.best: list[tuple[int, list[list[int]], Ints]] = []
        self._top = top

    def digest(self, found: Found) -> Any:
        """All that another ranking needs to `add` these subgraphs."""
        heads = found.heads
        scores = heads["edges"] * heads["support"]
        known = [-score for score, *_ in self.best]
        cut = np.sort(np.r_[known, scores])[-self._top :][0] if self._top else np.inf
        contenders = []
        for head in heads[scores >= cut]:
            steps, examples = unpack(head, found.cells)
            contenders.append((-len(steps) * len(examples), steps.tolist(), examples.copy()))
        digest = np.bincount(heads["edges"]), self._best_of(contenders)
        self.best = self._best_of(self.best + digest[1])
        return digest

    def add(self, digest: Any) -> None:
        counts, contenders = digest
        self.by_edges.update({int(edges): int(counts[edges]) for edges in np.flatnonzero(counts)})
        self.best = self._best_of(self.best + contenders)

    def _best_of(self, entries: list[Any]) -> list[Any]:
        return sorted(entries, key=lambda entry: entry[:2])[: self._top]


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
