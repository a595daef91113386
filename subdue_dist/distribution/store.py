"""Partitions a graph once and stores the shards."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.checkpoint import fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.distribution.partition import assign, split
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.shards import prepare_folder, write_shards
from subdue_dist.model.adjacency import NEIGHBOUR_MASK
from subdue_dist.model.part import Part, Piece
from subdue_dist.model.settings import Settings

MOST_SHARDS = 100_000


class ShardSize(NamedTuple):
    vertices: int
    cut_edges: int


def store_partition(
    job: Job, source: GraphSource, reading: ReadOptions, settings: Settings, folder: Path
) -> list[ShardSize]:
    parts = settings.parts or 1
    if parts > MOST_SHARDS:
        raise UsageError(f"{parts} parts are more than the limit of {MOST_SHARDS}")
    prepare_folder(folder)
    sizes: list[ShardSize] = []

    def measured(pieces: Iterator[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            job.progress("writing shards", len(sizes), parts)
            is_cut = piece.adjacency.entry & NEIGHBOUR_MASK >= piece.owned
            sizes.append(ShardSize(piece.owned, int(is_cut.sum())))
            yield piece

    # With no result to salvage, a signal simply ends this phase.
    with job.phase("reading"):
        graph = load_graph(source, reading, job.note)
        digest, whole = graph.fingerprint(), Part.whole(graph)
        names, resolved = graph.example_names, graph.reading
        del graph
        job.progress("partitioning")
        owner = assign(whole, parts, parts, settings.seed)
        pieces = measured(split(whole, owner, parts))
        digest = fingerprint(digest, owner)
        write_shards(folder, whole.catalogue, pieces, digest, example_names=names, reading=resolved)
    return sizes
