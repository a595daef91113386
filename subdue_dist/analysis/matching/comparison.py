"""The edit distance of two graphs, from their sources to the result."""

from dataclasses import dataclass
from typing import Any

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.files import PathName, is_path
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.results.result import Result
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.assemble import as_patterns
from subdue_dist.formats.options import ReadToCompare
from subdue_dist.isomorphism.inexact.edit_distance import edit_distance
from subdue_dist.model.embeddings import Edit
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import LARGEST_PATTERN

MOST_EDGES = 10_000


@dataclass(frozen=True)
class Match(Result):
    """The cheapest way found to turn the first graph into the second."""

    kind = "match"

    first: Pattern
    mapping: list[tuple[Any, Any]]
    """The inputs' own ids, for each vertex of the first graph and then each that is added.
    None is the counterpart of a vertex that is removed or added."""
    edits: list[Edit]
    """They number vertices as `mapping` does, and edges as the first graph does."""
    lower_bound: int
    stopped: str | None

    @property
    def cost(self) -> int:
        return len(self.edits)

    @property
    def proven(self) -> bool:
        """Whether no mapping costs less."""
        return self.cost == self.lower_bound

    def rows(self) -> list[dict[str, Any]]:
        """A row for each pair of the mapping, for `pandas.DataFrame`."""
        return [{"first": first, "second": second} for first, second in self.mapping]

    def to_fields(self) -> dict[str, Any]:
        names = "cost", "proven", "lower_bound", "mapping", "edits"
        fields = {name: getattr(self, name) for name in names}
        return {**self.header(), **fields, "first": self.first.to_fields()}


def run_match(job: Job, first: GraphSource, second: GraphSource, reading: ReadOptions) -> Any:
    """Returns the `Match` on the master, which works alone."""
    if not job.ranks.is_master:
        return None
    with job.phase("reading"):
        one = _read(job, first, ReadToCompare(**vars(reading.only(ReadOptions))))
        other = _read(job, second, reading.like(one.reading, one.labels, "compared"))
        (ours,), (theirs,) = as_patterns(one), as_patterns(other)
        our_ids, their_ids = one.ids.tolist(), other.ids.tolist()
    with job.phase("searching"):
        job.progress("matching")
        image, edits, lower_bound = edit_distance(ours, theirs, job.stop_reason)
    our_ids += [None] * (len(image) - len(our_ids))
    counterparts = [None if other is None else their_ids[other] for other in image]
    mapping = list(zip(our_ids, counterparts, strict=True))
    return Match(ours, mapping, edits, lower_bound, job.stopped)


def _read(job: Job, source: GraphSource, reading: ReadOptions) -> Graph:
    graph = load_graph(source, reading, job.note)
    if graph.example_count > 1:
        cause = f"match compares single graphs, and this input holds {graph.example_count}"
        raise InputError(cause, _path_of(source))
    if graph.vertex_count > LARGEST_PATTERN or graph.edge_count > MOST_EDGES:
        cause = (
            f"match takes up to {LARGEST_PATTERN} vertices and {MOST_EDGES} edges, "
            f"and this graph has {graph.vertex_count} and {graph.edge_count}"
        )
        raise InputError(cause, _path_of(source))
    return graph


def _path_of(source: GraphSource) -> PathName | None:
    return source if is_path(source) else None
