"""What a pattern could grow by: the uncovered edges that its instances touch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, evenly, number_rows, spans
from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.record_arrays import NONE
from subdue_dist.isomorphism.edge_disjoint import COVERED, Instances, Packer
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, first_entry
from subdue_dist.model.steps import Step, Steps, children
from subdue_dist.model.typed_graph import Incidence, TypedGraph

_SAMPLED_INSTANCES = 128
_SMALL_VALENCE, _USUAL_SHARE = 4, 0.75
_LONG_LIST = 4
_HUB_DEGREE, _HUB_FACTOR = 32, 8
"""A hub has so many edges, and so many times the mean of its label."""
_ROOM = 1 << 17
_SLOTS_A_TYPE, _SLOTS_A_VERTEX = 16, 512
"""How many of a hub's edges are looked at."""
_BYTE = 8
"""The bits of a key for each of a pattern's vertex numbers."""


class Extensions(NamedTuple):
    near: NDArray[np.int64]
    half_type: NDArray[np.int64]
    far: NDArray[np.int64]
    after: NDArray[np.int64]
    share: NDArray[np.float64]
    """About how many of the instances could have it, each with an edge of its own."""
    is_item: NDArray[np.bool_]
    """Whether it adds a vertex that is mostly just one of a long list, or of a hub's edges."""

    def step(self, index: int, steps: Steps, ordered: bool) -> Step:
        near, half_type, far, after = (int(column[index]) for column in self[:4])
        if not ordered or half_type & 1:
            return Step(near, half_type, far)
        siblings = [NONE, *children(steps)[near], NONE]
        return Step(near, half_type, far, after, siblings[siblings.index(after) + 1])


class _Scratch(NamedTuple):
    place: NDArray[np.int32]
    """For each vertex of the input, its column in the instance at hand, or NONE."""
    sharers: NDArray[np.int32]
    is_hub: NDArray[np.bool_]
    keys: NDArray[np.int64]
    supply: NDArray[np.float64]
    """For each key, how many such edges the vertex has, and how many instances want one."""
    leaves_hub: NDArray[np.bool_]
    """For each key."""


class Extender:
    def __init__(self, packer: Packer) -> None:
        self._packer, self._graph, self._valence = packer, packer.graph, _valences(packer.graph)
        self.is_list = self._valence == 0
        """Whether vertices have any number of a half-edge type, as an album has of tracks."""
        vertices = len(packer.graph.vertex_label)
        self._scratch = _Scratch(
            np.full(vertices, NONE, np.int32),
            np.zeros(vertices, np.int32),
            _hubs(packer.graph),
            np.empty(_ROOM, np.int64),
            np.empty((_ROOM, 2)),
            np.empty(_ROOM, np.bool_),
        )

    def extensions(self, instances: Instances) -> Extensions:
        """Those that two or more of a sample of the instances could have."""
        rows, scratch = evenly(len(instances.edges), _SAMPLED_INSTANCES), self._scratch
        graph, ordered = self._graph.incidence, self._graph.ordered
        sharers = np.empty((len(rows), instances.vertices.shape[1]), np.int32)
        _count_sharers(instances.vertices, rows, scratch.sharers, sharers)
        count, sampled = _touched(
            graph, self._packer.taken, instances, rows, sharers, ordered, scratch
        )
        keys, number = np.unique(scratch.keys[:count], return_inverse=True)
        supply, demand = scratch.supply[:count].T
        served = np.minimum(supply / demand, 1)
        is_long = (supply >= _LONG_LIST) | (supply >= 2 * demand)
        is_long &= supply > self._valence[scratch.keys[:count] >> 3 * _BYTE]
        is_long |= scratch.leaves_hub[:count]
        counts = np.bincount(number, served, len(keys))
        is_item = 2 * np.bincount(number, served * is_long, len(keys)) > counts
        is_repeated = counts > 1.5  # two, after rounding
        keys, counts, is_item = keys[is_repeated], counts[is_repeated], is_item[is_repeated]
        near, far, after = (keys >> _BYTE * place & (1 << _BYTE) - 1 for place in (2, 1, 0))
        return Extensions(near, keys >> 3 * _BYTE, far, after - 1, counts / sampled, is_item)


def _valences(graph: TypedGraph) -> NDArray[np.int64]:
    """How many of each half-edge type a vertex may have, if that is few or mostly the same."""
    half = graph.adjacency.entry >> TYPE_SHIFT
    # Most vertices have a type once, so only the entries that repeat one are looked at.
    is_repeat = np.r_[False, half[1:] == half[:-1], False][: len(half) + 1]
    is_repeat[graph.adjacency.start] = False
    first, last = np.flatnonzero(np.diff(is_repeat)).reshape(-1, 2).T
    half, lengths = half[first], last - first + 1
    repeats = np.bincount(half, minlength=len(graph.near_label))
    longest = np.ones_like(repeats)
    np.maximum.at(longest, half, lengths)
    valence = np.where(longest <= _SMALL_VALENCE, longest, 0)
    number, row = number_rows([half, lengths])
    half, lengths, times = half[row], lengths[row], np.bincount(number, minlength=len(row))
    is_usual = (times >= _USUAL_SHARE * repeats[half]) & (times > 1) & (valence[half] == 0)
    valence[half[is_usual]] = lengths[is_usual]
    return valence


def _hubs(graph: TypedGraph) -> NDArray[np.bool_]:
    """Any two types of edge meet at a hub by chance. A large record is none: its types differ."""
    (start, entry), label, degrees = graph.adjacency, graph.vertex_label, graph.adjacency.degrees
    mean = np.bincount(label, degrees) / np.maximum(graph.label_counts, 1)
    is_hub = degrees >= np.maximum(_HUB_DEGREE, _HUB_FACTOR * mean)[label]
    slots, row = spans(start, large := np.flatnonzero(is_hub))
    types = distinct(row.astype(np.int64) << TYPE_SHIFT | entry[slots] >> TYPE_SHIFT)
    is_hub[large] = 2 * np.bincount(types >> TYPE_SHIFT, minlength=len(large)) <= degrees[large]
    return is_hub


@kernel
def _count_sharers(
    vertices: NDArray[np.int32],
    rows: NDArray[np.int64],
    counts: NDArray[np.int32],
    out: NDArray[np.int32],
) -> None:
    """How many instances have the same vertex in the same place, for each cell of the `rows`."""
    for column in range(vertices.shape[1]):
        for row in range(len(vertices)):
            counts[vertices[row, column]] += 1
        for index in range(len(rows)):
            out[index, column] = counts[vertices[rows[index], column]]
        for row in range(len(vertices)):
            counts[vertices[row, column]] = 0


@kernel
def _touched(
    graph: Incidence,
    taken: NDArray[np.int32],
    instances: Instances,
    rows: NDArray[np.int64],
    sharers: NDArray[np.int32],
    ordered: bool,
    scratch: _Scratch,
) -> tuple[int, int]:
    """Write each extension's key once an instance. Returns the keys and the instances done."""
    count, size = 0, instances.vertices.shape[1]
    for index in range(len(rows)):
        if count + size * _SLOTS_A_VERTEX > len(scratch.keys):
            return count, index
        image, used = instances.vertices[rows[index]], instances.edges[rows[index]]
        for vertex in range(size):
            scratch.place[image[vertex]] = vertex
        for edge in used:
            taken[edge] = COVERED
        for near in range(size):
            count = _touched_at(
                graph, taken, image, used, near, sharers[index, near], ordered, scratch, count
            )
        for edge in used:
            taken[edge] = 0
        for vertex in image:
            scratch.place[vertex] = NONE
    return count, len(rows)


@inlined
def _touched_at(
    graph: Incidence,
    taken: NDArray[np.int32],
    image: NDArray[np.int32],
    used: NDArray[np.int32],
    near: int,
    sharers: int,
    ordered: bool,
    scratch: _Scratch,
    count: int,
) -> int:
    """Write the keys at one vertex of an instance, a run of one half-edge type at a time."""
    (start, entry), vertex = graph.adjacency, image[near]
    slot, end = start[vertex], start[vertex + 1]
    degree, first = end - slot, count
    half, run_start, run_end, latest = NONE, slot, slot, NONE
    for _ in range(_SLOTS_A_VERTEX):
        if degree > 4 * _SLOTS_A_TYPE and slot - run_start == _SLOTS_A_TYPE:
            slot = run_end
        if slot == end:
            break
        if slot == run_end:
            half, run_start = entry[slot] >> TYPE_SHIFT, slot
            run_end = first_entry(graph.adjacency, vertex, (half + 1) << TYPE_SHIFT)
        neighbour, edge = entry[slot] & NEIGHBOUR_MASK, graph.edge[slot]
        slot += 1
        if taken[edge] == COVERED:
            continue
        far, after = scratch.place[neighbour], NONE
        if far == NONE:
            far = len(image)
            if ordered and not half & 1:
                after = _elder_sibling(graph, used, vertex, neighbour, scratch.place)
        elif (start[neighbour + 1] - start[neighbour], far) < (degree, near):
            continue  # the end with fewer edges reports it
        key = ((half << _BYTE | near) << _BYTE | far) << _BYTE | (after + 1)
        if key == latest or (count > first and key == scratch.keys[count - 1]):
            continue
        scratch.keys[count], scratch.supply[count, 0], scratch.supply[count, 1] = key, 1, 1
        scratch.leaves_hub[count] = far == len(image) and scratch.is_hub[vertex]
        if far == len(image):
            scratch.supply[count, 0], scratch.supply[count, 1] = run_end - run_start, sharers
            latest = key
            if run_end - run_start > _SLOTS_A_TYPE or degree > _SLOTS_A_VERTEX:
                slot = run_end
        count += 1
    return count


@inlined
def _elder_sibling(
    graph: Incidence, used: NDArray[np.int32], parent: int, child: int, place: NDArray[np.int32]
) -> int:
    """The last of the parent's children in the instance that comes before `child`."""
    elder = NONE
    for edge in used:
        if graph.source[edge] == parent and elder < graph.target[edge] < child:
            elder = graph.target[edge]
    return NONE if elder == NONE else place[elder]
