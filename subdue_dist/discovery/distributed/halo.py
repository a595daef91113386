"""The *halo* of a part: the uncovered vertices of other parts that its instances could reach.

Ranks name a vertex by its *handle*: its place among the vertices of all parts, rank after rank.
Every method here is collective.
"""

from functools import cached_property
from operator import add, and_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, spans
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.gather import gathered
from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.routing import Route, exchange
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import (
    NEIGHBOUR_MASK,
    TYPE_SHIFT,
    Adjacency,
    breadth_first,
    first_entry,
    sort_entries,
)
from subdue_dist.model.part import Part, Piece, VertexColumns

Flags = NDArray[np.bool_]


class Rows(NamedTuple):
    """Some vertices and their entries, all by handle."""

    handles: Ints
    degrees: NDArray[np.int64]
    entry: NDArray[np.int64]


class _Ghosts(NamedTuple):
    route: Route
    """From the ghosts to their owners."""
    exports: Ints
    """The owned vertices that are ghosts elsewhere, as they arrive by that route."""
    handles: Ints
    """Of all vertices of the part."""


class Directory:
    """Finds the owner of any vertex, and asks it."""

    def __init__(self, ranks: Ranks, part: Part) -> None:
        self.ranks, self.part = ranks, part
        self._start = starts(ranks.allgather(part.piece.owned)).astype(np.int32)
        self.first = self._start[ranks.rank]

    @cached_property
    def _ghosts(self) -> _Ghosts:
        piece = self.part.piece
        numbers, ghosts = np.split(piece.vertices.number, [piece.owned])
        route = Route(self.ranks, piece.vertices.owner[piece.owned :])
        exports = route.send(ghosts)
        own = np.arange(self.first, self.first + piece.owned, dtype=np.int32)
        # The vertex numbers already run in the order of the ranks, unless they come from shards.
        if self.ranks.allreduce(np.array_equal(numbers, own), and_):
            exports -= self.first
            return _Ghosts(route, exports, piece.vertices.number)
        exports = np.searchsorted(numbers, exports).astype(np.int32)
        return _Ghosts(route, exports, np.concatenate([own, route.reply(exports + self.first)]))

    def release(self) -> None:
        """Free what is known of the ghosts. It is found again if it is needed."""
        vars(self).pop("_ghosts", None)

    def update_ghosts(self, values: NDArray[Any]) -> None:
        """Give each ghost the value that its owner has."""
        route, exports, _ = self._ghosts
        values[self.part.piece.owned :] = route.reply(gathered(values, exports))

    def route(self, handles: Ints) -> tuple[Route, Ints]:
        """The route to the owners of these vertices, and this rank's own among all who ask."""
        route = Route(self.ranks, np.searchsorted(self._start, handles, side="right") - 1)
        return route, route.send(handles) - self.first

    def values_at(self, handles: Ints, values: NDArray[Any]) -> NDArray[Any]:
        """What the owners have in their `values`, in the shape of the `handles`."""
        route, asked = self.route(handles.ravel())
        return route.reply(values[asked]).reshape(handles.shape)

    def halo(self, plan: Plan, roots: Ints, is_wanted: Flags, is_covered: Flags) -> Rows:
        """The roots, and all that an instance could reach from them, one depth at a time."""
        steps, depths = plan.program.steps, depths_of(plan)
        layers = [self.rows(roots, is_wanted, is_covered)]
        for depth in range(1, depths.max() + 1):
            is_followed = np.zeros_like(is_wanted)
            is_followed[steps["half_type"][depths == depth]] = True
            # A vertex of an earlier layer may also stand at the depth before this one.
            entry = np.concatenate([layer.entry for layer in layers])
            reached = distinct(entry[is_followed[entry >> TYPE_SHIFT]].astype(np.int32))
            held = np.concatenate([layer.handles for layer in layers])
            new = reached[~np.isin(reached, held, assume_unique=True, kind="sort")]
            if not self.ranks.allreduce(len(new), add):
                continue
            layers.append(self.rows(new, is_wanted, is_covered))
        return Rows(*map(np.concatenate, zip(*layers, strict=True)))

    def rows(self, handles: Ints, is_wanted: Flags, is_covered: Flags) -> Rows:
        """Of ascending handles, with the entries of the wanted types to uncovered vertices."""
        adjacency = self.part.piece.adjacency
        asked, askers = exchange(self.ranks, handles, np.searchsorted(handles, self._start))
        asked -= self.first
        degrees = adjacency.degrees_of(asked)
        entry = np.empty(degrees.sum(), np.int64)
        entry = entry[: _open_entries(adjacency, asked, is_wanted, is_covered, degrees, entry)]
        entry = _redirected(entry, self._ghosts.handles[entry & NEIGHBOUR_MASK])
        entry, _ = exchange(self.ranks, entry, starts(degrees)[askers])
        return Rows(handles, exchange(self.ranks, degrees, askers)[0], entry)


def depths_of(plan: Plan) -> NDArray[np.int64]:
    """The depth of each level in the tree along which the matcher finds its candidates."""
    depths = np.zeros(len(plan.order), np.int64)
    for level, anchor in enumerate(plan.program.steps["anchor"].tolist()[1:], 1):
        depths[level] = depths[anchor] + 1
    return depths


def as_part(like: Part, rows: Rows, positions: Ints | None = None) -> Part:
    """The subgraph of these vertices alone. Their `number` is their handle.

    They come in the order of the handles, on which all ranks agree. Given their `positions`, they
    come breadth first instead, as in a serial run.
    """
    order = np.argsort(rows.handles if positions is None else positions)
    handles = rows.handles[order]
    slots, row = spans(starts(rows.degrees), order)
    entry, by_handle = rows.entry[slots], np.argsort(handles)
    neighbour = entry.astype(np.int32)
    place = by_handle[np.searchsorted(handles[by_handle][:-1], neighbour)]
    kept = handles[place] == neighbour
    degrees = np.bincount(row[kept], minlength=len(handles))
    adjacency = Adjacency(starts(degrees), _redirected(entry[kept], place[kept]))
    sort_entries(adjacency)
    if positions is not None:
        old, adjacency = breadth_first(adjacency)
        handles = handles[old]
    unknown = [np.zeros_like(handles)] * (len(VertexColumns._fields) - 1)
    return like.with_piece(Piece(VertexColumns(handles, *unknown), adjacency))


def _redirected(entry: NDArray[np.int64], neighbour: NDArray[np.integer]) -> NDArray[np.int64]:
    return entry & ~NEIGHBOUR_MASK | neighbour


@kernel
def _open_entries(
    adjacency: Adjacency,
    vertices: Ints,
    is_wanted: Flags,
    is_covered: Flags,
    degrees: NDArray[np.int64],
    out: NDArray[np.int64],
) -> int:
    """List and count their wanted entries to uncovered vertices. Every rank asks for each hub."""
    (start, entry), count = adjacency, 0
    for row, vertex in enumerate(vertices):
        slot, before = start[vertex], count
        while slot < start[vertex + 1]:
            half_type = entry[slot] >> TYPE_SHIFT
            if is_wanted[half_type]:
                out[count] = entry[slot]
                count += not is_covered[entry[slot] & NEIGHBOUR_MASK]
                slot += 1
            else:
                slot = first_entry(adjacency, vertex, (half_type + 1) << TYPE_SHIFT)
        degrees[row] = count - before
    return count
