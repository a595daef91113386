"""Each rank reads its own byte range of a large file.

The result is that of a serial read. Whatever is faulty or unusual is left to one, on the master,
so that its messages are the same too.
"""

import os
from dataclasses import replace

import numpy as np

from subdue_dist.common.errors import MiningError
from subdue_dist.common.io.files import is_path
from subdue_dist.common.io.notes import Note
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.agreement import NeedsSerialRead, require
from subdue_dist.distribution.record_ranges import read_record_range
from subdue_dist.distribution.slices import Slice
from subdue_dist.formats import GraphSource, ReadOptions
from subdue_dist.formats.load import MAX_VERTICES, detected_format, note_lookalikes
from subdue_dist.formats.source import open_source
from subdue_dist.formats.text.byte_range import divisible_size

LEAST_BYTES = 1 << 22
"""A smaller file is read before the ranks could agree on it."""

_TABLE_OPTIONS = "columns", "header", "quotes", "vertices", "vertex_label", "edge_label"
_FORMATS = {"subdue": (), "gspan": (), "csv": _TABLE_OPTIONS, "tsv": _TABLE_OPTIONS}
"""With the options that each follows here, beside the format and the direction."""


def read_ranges(
    ranks: Ranks, source: GraphSource | None, options: ReadOptions, note: Note
) -> Slice | None:
    """Collective. Only the master needs the `source`. None if it must read that alone."""
    found = ranks.broadcast(ranks.is_master and _divisible(source, options))
    if not found:
        return None
    path, size, options = found
    notes: list[str] = []
    try:
        # The other nodes may not share the master's files.
        require(ranks, divisible_size(path) == size)
        read = read_record_range
        if options.format in ("csv", "tsv"):
            from subdue_dist.distribution.table_ranges import read_table_range as read
        own = read(ranks, path, options, notes.append)
        require(ranks, 0 < len(own.outline.vertex_label) <= MAX_VERTICES)
    except NeedsSerialRead:
        return None
    for text in notes:
        note(text)
    note_lookalikes(own.outline.labels, "labels", note)
    directed = own.edges.directed
    has = ranks.allreduce(np.array([directed.any(), not directed.all()]), np.logical_or)
    reading = own.outline.reading._replace(
        format=options.format,
        directed=options.directed,
        edges_directed=bool(has[0]) if has[0] != has[1] else None,
    )
    return replace(own, outline=own.outline._replace(reading=reading))


def _divisible(source: GraphSource, options: ReadOptions) -> tuple[str, int, ReadOptions] | None:
    """The path and size of a large, uncompressed file, and the options with its format."""
    if not is_path(source) or type(options) is not ReadOptions:
        return None
    path = os.fspath(source)
    if path == "-" or (size := divisible_size(path)) < LEAST_BYTES:
        return None
    try:
        with open_source(path) as opened:
            format = options.format or detected_format(opened, options)
    except MiningError:
        return None
    if format not in _FORMATS:
        return None
    followed = {name: vars(options)[name] for name in ("format", "directed", *_FORMATS[format])}
    is_followed = options == ReadOptions(**followed) and "" not in followed.values()
    return (path, size, replace(options, format=format)) if is_followed else None
