"""Ranks that have read different lines agree on labels and ids. Every function is collective.

Each id has a *home*, the rank that its hash names, which answers all questions about it.
"""

import unicodedata
import zlib
from collections.abc import Callable, Sequence
from operator import and_, or_
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.tokens import Offsets
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.routing import Route, scrambled
from subdue_dist.formats.assemble import Labels
from subdue_dist.formats.names import FIRST_TEXT_KEY, Keys, Names, VertexIndex
from subdue_dist.model.part import narrowed

Value = TypeVar("Value")
_BATCH = 1 << 18


class NeedsSerialRead(Exception):
    """Raised on all ranks at once."""


def require(ranks: Ranks, holds: object) -> None:
    if not ranks.allreduce(bool(holds), and_):
        raise NeedsSerialRead


def faultless(ranks: Ranks, read: Callable[[], Value]) -> Value:
    """What this rank reads, if no rank finds a fault."""
    try:
        values = [read()]
    except InputError:
        values = []
    require(ranks, values)
    return values[0]


def agreed_labels(
    ranks: Ranks, of_vertices: Labels, of_edges: Labels
) -> tuple[tuple[str, ...], NDArray[np.unsignedinteger], Ints]:
    """The sorted labels in use, that of every vertex of the graph, and that of each edge here."""
    labels = tuple(sorted(ranks.allreduce({*of_vertices.used(), *of_edges.used()}, or_)))
    code_of = {label: code for code, label in enumerate(labels)}

    def recoded(column: Labels, dtype: Any) -> NDArray[Any]:
        return np.array([code_of.get(name, 0) for name in column.names], dtype)[column.codes]

    vertex_label = recoded(of_vertices, np.min_scalar_type(len(labels)))
    return labels, ranks.allgather_joined(vertex_label), recoded(of_edges, np.int32)


def agreed_ids(ranks: Ranks, names: Names, keys: Keys) -> NDArray[Any]:
    """The ids of these vertices: numbers, unless any rank has one that is text."""
    if not ranks.allreduce(int(keys.max(initial=0)) >= FIRST_TEXT_KEY, or_):
        return narrowed(keys)
    ids = names.ids(keys.astype(np.int64))
    return ids if ids.dtype.hasobject else ids.astype(str).astype(object)


def agreed_keys(ranks: Ranks, names: Names, columns: Sequence[Keys]) -> list[Keys]:
    """The columns, with the keys of text replaced by ones that mean the same on every rank."""
    texts = names.texts()
    if not ranks.allreduce(bool(texts), or_):
        return list(columns)
    # Two ids may then look alike, which takes a reader that sees them all.
    require(ranks, unicodedata.is_normalized("NFKC", "\n".join(texts)))
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, texts)), np.uint32, len(texts))
    route = Route(ranks, hashes % ranks.size)
    at_home = Labels.of(route.send(np.array(texts, object))).codes.astype(np.int64)
    key_of = route.reply(FIRST_TEXT_KEY + at_home * ranks.size + ranks.rank)
    agreed = [column.astype(np.int64) for column in columns]
    for column in agreed:
        is_text = column >= FIRST_TEXT_KEY
        column[is_text] = key_of[column[is_text] - FIRST_TEXT_KEY]
    return agreed


def positions_of(
    ranks: Ranks,
    declared: Keys,
    ends: Sequence[Keys],
    example_start: Offsets,
    own_edge_start: Offsets,
) -> list[Ints]:
    """The vertex that each key in `ends` names. Each example has ids of its own.

    Joined in the order of the ranks, the `declared` keys are those of all vertices.
    `own_edge_start` groups this rank's `ends` by example.
    """
    first = ranks.sum_before(len(declared))
    own_start = np.clip(example_start - first, 0, len(declared))
    own_bases = set()
    for row in range(0, len(declared), _BATCH):
        keys = declared[row : row + _BATCH]
        start = _for_each(example_start, np.clip(own_start - row, 0, len(keys)))
        base = keys - np.arange(first + row, first + row + len(keys)) + start
        own_bases |= {int(base.min()), int(base.max())}
    if len(bases := ranks.allreduce(own_bases, or_)) == 1:
        return _counted(ranks, min(bases), ends, example_start, own_edge_start)

    def at_home(keys: Keys, start: Offsets) -> tuple[Route, Keys, Offsets]:
        example = np.repeat(np.arange(len(start) - 1, dtype=np.int32), np.diff(start))
        route = Route(ranks, (scrambled(keys.astype(np.int64)) + example) % ranks.size)
        arrived = np.searchsorted(route.send(example), np.arange(len(start), dtype=np.int32))
        return route, route.send(keys).astype(np.int64), arrived

    route, keys, start = at_home(declared, own_start)
    index = VertexIndex(keys, start)
    position = route.send(np.arange(first, first + len(declared), dtype=np.int32))
    require(ranks, index.repeated is None)
    found = []
    for column in ends:
        route, keys, start = at_home(column, own_edge_start)
        rows = index.positions(keys, start)
        require(ranks, rows.min(initial=0) >= 0)
        found.append(route.reply(position[rows]))
    return found


def _counted(
    ranks: Ranks, base: int, ends: Sequence[Keys], example_start: Offsets, edge_start: Offsets
) -> list[Ints]:
    """Where every example numbers its vertices in order from `base`, no rank needs to ask."""
    sizes, first = (_for_each(each, edge_start) for each in (np.diff(example_start), example_start))
    end = np.int64(base) + sizes
    require(ranks, all(((keys >= base) & (keys < end)).all() for keys in ends))
    shift = first - np.int64(base)
    return [np.add(keys, shift, out=np.empty(len(keys), np.int32)) for keys in ends]


def _for_each(values: Offsets, start: Offsets) -> Any:
    """An example's value for each of its rows, or just that value if there is one example."""
    return (
        values[0].astype(np.int32)
        if len(start) == 2
        else np.repeat(values[: len(start) - 1], np.diff(start))
    )
