"""A graph or a forest as typed edges, which is all that a summary needs to know of either.

Edge type t has the half-edge types 2t, at its source, and 2t + 1, at its target. A self-loop, and
an undirected edge between equal labels, are *symmetric* and have only the first.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_rows
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.lists import starts

TYPE_SHIFT = 32
NEIGHBOUR_MASK = (1 << TYPE_SHIFT) - 1
_LONGEST_INSERTION_SORT = 48
_SMALL_VALENCE = 4
_USUAL_SHARE = 0.75
_MANY_VALUES = 16


class Incidence(NamedTuple):
    """Each vertex's edges, sorted by half-edge type and then by neighbour."""

    start: NDArray[np.int64]
    entry: NDArray[np.int64]
    """The half-edge type, above the neighbour."""
    edge: NDArray[np.int32]
    source: NDArray[np.int32]
    target: NDArray[np.int32]
    """The ends of each edge. An undirected one has the lower label at its source."""


class EdgeTypes(NamedTuple):
    source_label: NDArray[np.int32]
    target_label: NDArray[np.int32]
    label: NDArray[np.int32]
    directed: NDArray[np.bool_]
    loop: NDArray[np.bool_]


class TypedGraph:
    """A forest's edges go from parent to child. If `ordered`, siblings are in numerical order."""

    def __init__(
        self,
        vertex_label: NDArray[np.int32],
        ends: tuple[NDArray[np.int32], NDArray[np.int32]],
        edge_label: NDArray[np.int32],
        directed: NDArray[np.bool_],
        is_forest: bool = False,
        ordered: bool = False,
    ) -> None:
        flip = ~directed & (vertex_label[ends[0]] > vertex_label[ends[1]])
        source, target = np.where(flip, ends[1], ends[0]), np.where(flip, *ends)
        columns = vertex_label[source], vertex_label[target], edge_label, directed, source == target
        self.edge_type, first = number_rows(columns)
        self.types = types = EdgeTypes(*(column[first] for column in columns))  # type: ignore[arg-type]
        self.symmetric = types.loop | (~types.directed & (types.source_label == types.target_label))
        self.is_forest, self.ordered = is_forest, ordered
        self.label_counts = np.bincount(vertex_label)
        self.type_counts = np.bincount(self.edge_type, minlength=len(first))
        self.near_label = np.column_stack([types.source_label, types.target_label]).ravel()
        """For each half-edge type, the label of the vertex that has it."""
        self._by_type, self._type_start = _sorted_by(self.edge_type, len(first))
        self.incidence = self._incidence(len(vertex_label), source, target)
        self.valence = self._valences()
        """How many of a half-edge type a vertex may have, if that is few or mostly the same."""
        self.is_list = self.valence == 0
        """Whether vertices have any number of a half-edge type, as an album has of tracks."""

    @property
    def edge_count(self) -> int:
        return len(self.edge_type)

    @cached_property
    def to_leaves(self) -> NDArray[np.bool_]:
        """Whether a half-edge type always leads to a vertex that has no other edge."""
        graph, is_inner = self.incidence, np.diff(self.incidence.start) > 1
        to_leaves = np.ones((len(self.type_counts), 2), np.bool_)
        to_leaves[self.edge_type[is_inner[graph.target]], 0] = False
        to_leaves[self.edge_type[is_inner[graph.source] | self.is_forest], 1] = False
        return to_leaves.ravel()

    @cached_property
    def to_values(self) -> NDArray[np.bool_]:
        """Whether a half-edge type leads to one of many values, such as a word or a city."""
        key, _ = number_rows([self.near_label, np.repeat(self.types.label, 2)])
        return self.to_leaves & (np.bincount(key, self.to_leaves)[key] >= _MANY_VALUES)

    def of_type(self, edge_type: int) -> NDArray[np.int32]:
        return self._by_type[self._type_start[edge_type] : self._type_start[edge_type + 1]]

    def reverse(self, half_type: int) -> int:
        """The same edge, seen from its other end."""
        return half_type if self.symmetric[half_type >> 1] else half_type ^ 1

    def _incidence(
        self, vertices: int, source: NDArray[np.int32], target: NDArray[np.int32]
    ) -> Incidence:
        is_link = source != target
        start = starts(np.bincount(np.append(source, target[is_link]), minlength=vertices))
        entry, edge = np.empty(start[-1], np.int64), np.empty(start[-1], np.int32)
        incidence = Incidence(start, entry, edge, source, target)
        _list_edges(incidence, self.edge_type, self.symmetric, start.copy())
        for vertex in np.flatnonzero(np.diff(start) > _LONGEST_INSERTION_SORT).tolist():
            own = slice(start[vertex], start[vertex + 1])
            order = np.argsort(entry[own], kind="stable")
            entry[own], edge[own] = entry[own][order], edge[own][order]
        return incidence

    def _valences(self) -> NDArray[np.int64]:
        start, half = self.incidence.start, self.incidence.entry >> TYPE_SHIFT
        begins = np.append(half, -1) != np.append(-1, half)
        begins[start] = True
        first = np.flatnonzero(begins)
        lengths = np.diff(first)
        half, lengths = half[first[:-1][lengths > 1]], lengths[lengths > 1]
        repeats = np.bincount(half, minlength=len(self.near_label))
        longest = np.ones_like(repeats)
        np.maximum.at(longest, half, lengths)
        valence = np.where(longest <= _SMALL_VALENCE, longest, 0)
        number, row = number_rows([half, lengths])
        half, lengths, times = half[row], lengths[row], np.bincount(number, minlength=len(row))
        is_usual = (times >= _USUAL_SHARE * repeats[half]) & (times > 1) & (valence[half] == 0)
        valence[half[is_usual]] = lengths[is_usual]
        return valence


def _sorted_by(keys: NDArray[np.int32], count: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    # NumPy sorts keys of up to 16 bits in linear time.
    order = np.argsort(keys.astype(np.min_scalar_type(count)), kind="stable")
    return order.astype(np.int32), starts(np.bincount(keys, minlength=count))


@kernel
def _list_edges(
    out: Incidence,
    edge_type: NDArray[np.int32],
    symmetric: NDArray[np.bool_],
    cursor: NDArray[np.int64],
) -> None:
    """Short lists are kept sorted as they fill."""
    for edge in range(len(edge_type)):
        near, far, half = out.source[edge], out.target[edge], 2 * np.int64(edge_type[edge])
        for _ in range(1 + (near != far)):
            entry, slot = half << TYPE_SHIFT | far, cursor[near]
            cursor[near] += 1
            if out.start[near + 1] - out.start[near] <= _LONGEST_INSERTION_SORT:
                while slot > out.start[near] and out.entry[slot - 1] > entry:
                    out.entry[slot], out.edge[slot] = out.entry[slot - 1], out.edge[slot - 1]
                    slot -= 1
            out.entry[slot], out.edge[slot] = entry, edge
            near, far, half = far, near, half + (not symmetric[edge_type[edge]])
