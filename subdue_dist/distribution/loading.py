"""Loads a command's graph and distributes it. Every command that runs on ranks begins here."""

from dataclasses import dataclass
from pathlib import Path

from subdue_dist.common.io.files import is_path
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.partition import spread, spread_slices
from subdue_dist.distribution.slices import Slice
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.detect import holds_shards
from subdue_dist.formats.shards import Shards
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.settings import Settings


@dataclass(frozen=True)
class Input:
    """A graph that the master holds, a slice of one on each rank, or shards not yet read."""

    ranks: Ranks
    graph: Graph | None = None
    """None off the master."""
    shards: Shards | None = None
    slice: Slice | None = None

    def part(self, settings: Settings, may_cut: bool = True) -> Part:
        """Collective, and once only: this rank's part. Shards are used as they were cut."""
        if self.shards:
            return self.shards.part(self.ranks.rank, self.ranks.size)
        if self.slice:
            return spread_slices(self.ranks, self.slice, settings, may_cut)
        return spread(self.ranks, self.graph, settings, may_cut)

    def replicated(self) -> Graph:
        """Collective: the whole graph, on every rank."""
        assert not self.shards and not self.slice
        return self.ranks.broadcast(self.graph)

    def fingerprint(self) -> str | None:
        """Collective: the master's digest of the input, for a checkpoint."""
        if self.shards:
            return self.shards.digest
        graph = self.slice.gathered(self.ranks) if self.slice else self.graph
        return graph.fingerprint() if graph else None

    @property
    def example_names(self) -> tuple[str, ...] | None:
        """The master's."""
        whole = self.slice.outline if self.slice else self.shards or self.graph
        return whole.example_names if whole else None

    def pattern_reading(self, given: ReadOptions) -> ReadOptions:
        """On the master, how to read patterns so that they get their labels as the graph did."""
        if self.shards:
            return given.like(self.shards.reading, self.shards.catalogue.labels)
        whole = self.slice.outline if self.slice else self.graph
        return given.like(whole.reading, whole.labels) if whole else given


def load_input(
    job: Job,
    source: GraphSource | None,
    reading: ReadOptions,
    keep_shards: bool = False,
    in_slices: bool = False,
) -> Input:
    """Collective. Only the master needs the `source`.

    With `keep_shards`, a stored partition is not merged on the master, unless a reading option
    changes the graph. With `in_slices`, each rank reads a range of a file that allows it.
    """
    ranks = job.ranks
    with job.phase("reading"):
        if keep_shards and reading == ReadOptions():
            is_stored = is_path(source) and holds_shards(source)
            if folder := ranks.broadcast(source if is_stored else None):
                return Input(ranks, shards=Shards(Path(folder)))
        if in_slices and ranks.size > 1:
            from subdue_dist.distribution.ranges import read_ranges

            if own := read_ranges(ranks, source, reading, job.note):
                return Input(ranks, slice=own)
        return Input(ranks, load_graph(source, reading, job.note) if ranks.is_master else None)
