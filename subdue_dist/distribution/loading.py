"""Loads a command's graph and distributes it. Every command that runs on ranks begins here."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.partition import spread
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.detect import holds_shards
from subdue_dist.formats.shards import Shards
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.settings import Settings


@dataclass(frozen=True)
class Input:
    """A graph that the master holds, or shards of which each rank will read its own."""

    ranks: Ranks
    graph: Graph | None
    """None off the master, and where there are `shards`."""
    shards: Shards | None

    def part(self, settings: Settings, may_cut: bool = True) -> Part:
        """Collective: this rank's part. Shards are used as they were cut."""
        if self.shards:
            return self.shards.part(self.ranks.rank, self.ranks.size)
        return spread(self.ranks, self.graph, settings, may_cut)

    def replicated(self) -> Graph:
        """Collective: the whole graph, on every rank."""
        assert not self.shards
        return self.ranks.broadcast(self.graph)

    def fingerprint(self) -> str | None:
        """The master's digest of the input, for a checkpoint."""
        if self.shards:
            return self.shards.digest
        return self.graph.fingerprint() if self.graph else None

    @property
    def example_names(self) -> tuple[str, ...] | None:
        """The master's."""
        whole = self.shards or self.graph
        return whole.example_names if whole else None

    def pattern_reading(self, given: ReadOptions) -> ReadOptions:
        """On the master, how to read patterns so that they get their labels as the graph did."""
        if self.shards:
            return given.like(self.shards.reading, self.shards.catalogue.labels)
        return given.like(self.graph.reading, self.graph.labels) if self.graph else given


def load_input(
    job: Job, source: GraphSource | None, reading: ReadOptions, keep_shards: bool = False
) -> Input:
    """Collective. Only the master needs the `source`.

    With `keep_shards`, a stored partition is not merged on the master, unless a reading option
    changes the graph.
    """
    ranks = job.ranks
    with job.phase("reading"):
        if keep_shards and reading == ReadOptions():
            is_stored = isinstance(source, str | PathLike) and holds_shards(source)
            if folder := ranks.broadcast(source if is_stored else None):
                return Input(ranks, None, Shards(Path(folder)))
        return Input(
            ranks, load_graph(source, reading, job.note) if ranks.is_master else None, None
        )
