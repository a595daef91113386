"""Reads gSpan's files. A word after `t # N` is the example's class."""

import re
from collections.abc import Collection

import numpy as np

from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.quotes import unquoted
from subdue_dist.common.io.tokens import Offsets
from subdue_dist.formats.assemble import UNLABELLED_EDGE, Examples, assemble
from subdue_dist.formats.mirrored import without_mirror_images
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.text.record_graph import Dialect, Header, example_names, read_records
from subdue_dist.model.graph import Graph

_REMARK = re.compile(rb"^(x:|parent :).*", re.MULTILINE)
MIRRORED = "where an example has every edge listed both ways, it counts once"


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    vertices, edges, example_start, headers = read_records(source, dialect(options))
    note_unlabelled(edges.labels.used(), source.path, note)
    if not np.any(edges.directed):
        listed, edges = len(edges.labels.codes), without_mirror_images(edges, example_start)
        if len(edges.labels.codes) < listed:
            note(f"{source.path}: {MIRRORED}")
    return assemble(vertices, edges, examples(headers, example_start))


def dialect(options: ReadOptions) -> Dialect:
    return Dialect(
        headers=("t",),
        read_label=unquoted,
        needs_edge_labels=False,
        e_is_directed=bool(options.directed),
        without_remarks=_without_remarks,
    )


def note_unlabelled(edge_labels: Collection[str], path: PathName, note: Note) -> None:
    if UNLABELLED_EDGE in edge_labels and len(edge_labels) > 1:
        note(f"{path}: edges without a label, among others with one, get {UNLABELLED_EDGE!r}")


def examples(headers: list[Header], start: Offsets) -> Examples:
    sizes = np.diff(start).tolist()
    kept = [i for i, header in enumerate(headers) if sizes[i] or header.words != ["#", "-1"]]
    classes = [name for i in kept if (name := _class_of(headers[i])) is not None]
    return Examples(
        start[[*kept, -1]],
        [True] * len(kept),
        tuple(classes) if len(classes) == len(kept) else None,
        example_names([headers[i] for i in kept]),
    )


def _without_remarks(data: bytes) -> bytes:
    """A miner's output says where each pattern occurs, and from which other it grew."""
    return _REMARK.sub(b"", data) if b":" in data else data


def _class_of(header: Header) -> str | None:
    match header.words:
        case ["#", _, name] if name != "*":  # a star precedes the support in gSpan's output
            return unquoted(name)
    return None
