"""A graph stored as shards, so that each rank can read just its own.

The folder holds `catalogue.shard` and `0.shard`, `1.shard`, and so on. Each file is a line with
the format's version, then one checksummed record, which names the partition that it belongs to.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.files import check_writable, open_binary, output_file
from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.plain_data import DamagedRecord, read_record, write_record
from subdue_dist.formats.detect import SHARD_CATALOGUE
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.adjacency import Adjacency
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Catalogue, Part, Piece, VertexColumns
from subdue_dist.model.reading import Reading

_SIGNATURE = b"subdue-dist shard "
_VERSION = b"2\n"
_READABLE = (b"1\n", _VERSION)
"""Version 1 lacks the examples' names and the reading."""
_OWN_FILE = re.compile(r"(catalogue|\d+)\.shard(\.partial)?")
_FACTS = {
    "labels": "labels",
    "kinds": "edge_types",
    "holder_counts": "vertices_per_type",
    "positive": "positive",
    "classes": "classes",
    "vertex_count": "vertex_count",
    "edge_count": "edge_count",
}
"""The field of the catalogue that each stored key holds."""


class Shards:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.digest, self.count, facts = _read(folder / SHARD_CATALOGUE)
        self.catalogue = Catalogue(**{name: facts[key] for key, name in _FACTS.items()})
        names = facts.get("example_names")
        self.example_names: tuple[str, ...] | None = None if names is None else tuple(names)
        self.reading = Reading.from_fields(facts.get("reading", {}))

    def part(self, rank: int, ranks: int) -> Part:
        """A rank's run of shards, merged. A spare rank gets an empty part."""
        rank_of = ranks_of_shards(self.count, ranks)
        own = np.flatnonzero(rank_of == rank).tolist()
        if own:
            piece = Piece.merged([self._piece(shard) for shard in own])
        else:
            piece = self._piece(0).restricted(np.empty(0, int))
        piece.vertices.owner[:] = rank_of[piece.vertices.owner]
        return Part(self.catalogue, piece)

    def _piece(self, shard: int) -> Piece:
        path = self._folder / f"{shard}.shard"
        digest, number, columns, adjacency = _read(path)
        if (digest, number) != (self.digest, shard):
            raise InputError("this shard belongs to another partition", path)
        vertices = VertexColumns(*columns)
        if isinstance(vertices.id, list):
            vertices = vertices._replace(id=np.array(vertices.id, object))
        return Piece(vertices, Adjacency(*adjacency))


def ranks_of_shards(shards: int, ranks: int) -> NDArray[np.int32]:
    return (np.arange(shards) * min(ranks, shards) // shards).astype(np.int32)


def read(folder: Path, options: ReadOptions, note: Note) -> Graph:
    """The whole graph, for a command that needs it in one place."""
    shards = Shards(folder)
    graph = shards.part(0, 1).to_graph()
    return replace(graph, example_names=shards.example_names, reading=shards.reading)


def prepare_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written, or that holds anything but an earlier partition."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}") from None
    if not all(_OWN_FILE.fullmatch(file.name) for file in folder.iterdir()):
        raise UsageError(f"{folder} holds files that are not shards; name a new folder")
    check_writable(folder / SHARD_CATALOGUE)


def empty_folder(folder: Path) -> None:
    """The catalogue goes first, and is written last: a folder cut short is no partition."""
    for file in sorted(folder.iterdir(), reverse=True):
        file.unlink()


def write_shard(folder: Path, digest: str, number: int, piece: Piece) -> None:
    ids = piece.vertices.id
    stored: Any = ids
    if ids.dtype.hasobject:
        stored = [id_ if type(id_) is int else str(id_) for id_ in ids]
    columns = piece.vertices._replace(id=stored)
    _write(folder / f"{number}.shard", (digest, number, columns, piece.adjacency))


def write_catalogue(
    folder: Path,
    digest: str,
    count: int,
    catalogue: Catalogue,
    *,
    example_names: tuple[str, ...] | None,
    reading: Reading,
) -> None:
    facts = {key: getattr(catalogue, name) for key, name in _FACTS.items()}
    facts |= {"example_names": example_names, "reading": reading.to_fields()}
    _write(folder / SHARD_CATALOGUE, (digest, count, facts))


def _write(path: Path, record: tuple) -> None:
    with output_file(path) as file:
        file.write(_SIGNATURE + _VERSION)
        write_record(file, record)


def _read(path: Path) -> tuple:
    with open_binary(path) as file:
        if file.read(len(_SIGNATURE)) != _SIGNATURE:
            raise InputError("this is not a shard", path)
        if file.read(len(_VERSION)) not in _READABLE:
            raise InputError("this shard was written by a later version of subdue", path)
        try:
            return read_record(file)
        except DamagedRecord:
            raise InputError("the shard is damaged; run `subdue partition` again", path) from None
