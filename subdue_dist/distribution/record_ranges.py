"""Reads a byte range of a .g or gSpan file."""

from functools import partial
from operator import add, or_

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.tokens import Offsets
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.agreement import (
    agreed_ids,
    agreed_keys,
    agreed_labels,
    faultless,
    positions_of,
)
from subdue_dist.distribution.routing import Route
from subdue_dist.distribution.slices import Outline, Slice
from subdue_dist.formats import ReadOptions
from subdue_dist.formats.mirrored import mirror_images
from subdue_dist.formats.text import gspan, subdue
from subdue_dist.formats.text.byte_range import open_range, section_start
from subdue_dist.formats.text.record_graph import (
    Dialect,
    RecordCounts,
    RecordReader,
    Records,
    example_bounds,
)
from subdue_dist.model.edge_types import EdgeColumns
from subdue_dist.model.part import examples_at
from subdue_dist.model.reading import Reading


def read_record_range(ranks: Ranks, path: str, options: ReadOptions, note: Note) -> Slice:
    """Collective."""
    format = gspan if options.format == "gspan" else subdue
    records = _own_records(ranks, path, format.dialect(options))
    keys, edge_count = records.keys, len(records.directed)
    vertex_start, _ = _joined_starts(ranks, records.vertices_before, len(keys["vertex"]))
    edge_start, first_edge = _joined_starts(ranks, records.edges_before, edge_count)
    headers, vertex_start, edge_start = example_bounds(
        ranks.allreduce(records.headers, add), vertex_start, edge_start
    )
    ids = agreed_ids(ranks, records.names, keys["vertex"])
    declared, *ends = agreed_keys(ranks, records.names, [*map(keys.pop, list(keys))])
    own_edge_start = np.clip(edge_start - first_edge, 0, edge_count)
    source, target = positions_of(ranks, declared, ends, vertex_start, own_edge_start)
    del declared, ends
    labels, vertex_label, label = agreed_labels(ranks, records.vertex_labels, records.edge_labels)
    edges = EdgeColumns(source, target, label, records.directed)
    if format is gspan:
        gspan.note_unlabelled(ranks.allreduce({*records.edge_labels.used()}, or_), path, note)
        if not ranks.allreduce(bool(edges.directed.any()), or_):
            kept = ~are_mirror_images(ranks, edges, vertex_start)
            edges = edges.take(kept)
            if ranks.allreduce(not kept.all(), or_):
                note(f"{path}: {gspan.MIRRORED}")
    start, positive, classes, names = format.examples(headers, vertex_start)
    examples = np.asarray(start), np.array(positive, bool), classes, names
    return Slice(Outline(labels, vertex_label, *examples, Reading()), ids, edges)


def _own_records(ranks: Ranks, path: str, dialect: Dialect) -> Records:
    """Where all vertices come before all edges, each rank takes a range of both.

    With one range each, the first ranks would have no edge to work on, and the others too many.
    """

    def read(*sections: tuple[int, int | None]) -> tuple[Records, list[RecordCounts]]:
        reader, counts = RecordReader(dialect), []
        for top, end in sections:
            with open_range(path, ranks.rank, ranks.size, top, end) as source:
                counts.append(reader.read(source))
        return reader.finish(), counts

    if middle := faultless(ranks, lambda: section_start(path, _is_edge_line)):
        records, (above, below) = faultless(ranks, lambda: read((0, middle), (middle, None)))
        is_mixed = above.edges or below.vertices
        has_inner_header = (above.headers and ranks.rank > 0) or (
            below.headers and ranks.rank < ranks.size - 1
        )
        if not ranks.allreduce(bool(is_mixed or has_inner_header), or_):
            return records
        del records
    return faultless(ranks, lambda: read((0, None)))[0]


def _is_edge_line(line: bytes) -> bool:
    return line.lstrip().startswith((b"d", b"u", b"e"))


def _joined_starts(ranks: Ranks, before: Offsets, count: int) -> tuple[Offsets, int]:
    """The records before each header of the file and before its end; and before this range."""
    counts = ranks.allgather(count)
    first = sum(counts[: ranks.rank])
    return np.concatenate([*ranks.allgather(before + first), [sum(counts)]]), first


def are_mirror_images(ranks: Ranks, edges: EdgeColumns, start: Offsets) -> NDArray[np.bool_]:
    """An edge and its mirror image meet on the rank that their ends name."""
    if not ranks.allreduce(bool((edges.source > edges.target).any()), or_):
        return np.zeros(len(edges.source), bool)
    route = Route(ranks, (edges.source + edges.target) % ranks.size)
    source, target, label = map(route.send, edges[:3])
    summed = partial(ranks.allreduce, combine=add)
    example = examples_at(start, source)
    return route.reply(mirror_images((source, target, label), example, len(start) - 1, summed))
