"""Partitions a graph once and stores the shards."""

from operator import add
from pathlib import Path
from typing import NamedTuple

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.checkpoint import fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.distribution.loading import load_input
from subdue_dist.distribution.partition import partition
from subdue_dist.distribution.slices import Slice
from subdue_dist.formats import GraphSource, ReadOptions, shards
from subdue_dist.model.adjacency import NEIGHBOUR_MASK
from subdue_dist.model.settings import Settings

MOST_SHARDS = 100_000


class ShardSize(NamedTuple):
    vertices: int
    cut_edges: int


def store_partition(
    job: Job, source: GraphSource, reading: ReadOptions, settings: Settings, folder: Path
) -> list[ShardSize]:
    """Collective. Each rank writes a run of the shards, so all must see the `folder`."""
    ranks, parts = job.ranks, settings.parts or 1
    if parts > MOST_SHARDS:
        raise UsageError(f"{parts} parts are more than the limit of {MOST_SHARDS}")
    if ranks.is_master:
        shards.prepare_folder(folder)
    # With no result to salvage, a signal simply ends this phase.
    with job.phase("reading"):
        loaded = load_input(job, source, reading, in_slices=True)
        own = loaded.slice or Slice.scattered(ranks, loaded.graph)
        del loaded
        job.progress("partitioning")
        part = partition(ranks, own, parts, parts, settings.seed)
        piece, catalogue, outline = part.piece, part.catalogue, own.outline
        digests = ranks.allgather(
            fingerprint(
                piece.vertices.position, piece.vertices.owner, piece.vertices.label, piece.adjacency
            )
        )
        facts = catalogue.labels, catalogue.edge_types, catalogue.positive, catalogue.classes
        if ranks.is_master:
            shards.empty_folder(folder)
        digest = ranks.broadcast(fingerprint(digests, parts, facts))

        sizes = []
        numbers = np.flatnonzero(shards.ranks_of_shards(parts, ranks.size) == ranks.rank).tolist()
        for done, number in enumerate(numbers):
            job.progress("writing shards", done, len(numbers))
            shard = piece.restricted(np.flatnonzero(piece.vertices.owner[: piece.owned] == number))
            shards.write_shard(folder, digest, number, shard)
            is_cut = shard.adjacency.entry & NEIGHBOUR_MASK >= shard.owned
            sizes.append(ShardSize(shard.owned, int(is_cut.sum())))
        sizes = ranks.allreduce(sizes, add)
        if ranks.is_master:
            names, resolved = outline.example_names, outline.reading
            shards.write_catalogue(
                folder, digest, parts, catalogue, example_names=names, reading=resolved
            )
    return sizes
