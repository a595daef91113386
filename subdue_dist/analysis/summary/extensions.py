"""What a pattern could grow by: the edges that its instances touch, and the cycles on an edge."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import evenly
from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.lists import first_at_least
from subdue_dist.isomorphism.edge_disjoint import COVERED, Instances, Packer
from subdue_dist.model.steps import NONE, Step, Steps, children
from subdue_dist.model.typed_graph import NEIGHBOUR_MASK, TYPE_SHIFT, Incidence

_SAMPLED_INSTANCES = 128
_SAMPLED_EDGES, _FIRST_EDGES = 48, 12
"""How many edges are searched for a cycle, and how many if none has one."""
_LONG_LIST = 4
_ROOM = 1 << 17
_SLOTS_A_TYPE, _SLOTS_A_VERTEX = 16, 512
"""How many of a hub's edges are looked at."""
_LONGEST_CYCLE, _MOST_REACHED = 8, 256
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
    """Whether it adds a vertex that is mostly just one of a long list."""

    def step(self, index: int, steps: Steps, ordered: bool) -> Step:
        near, half_type, far, after = (int(column[index]) for column in self[:4])
        if not ordered or half_type & 1:
            return Step(near, half_type, far)
        siblings = [NONE, *children(steps)[near], NONE]
        return Step(near, half_type, far, after, siblings[siblings.index(after) + 1])


class _Scratch(NamedTuple):
    place: NDArray[np.int32]
    """For each vertex of the input, its place in the instance or the queue at hand, or -1."""
    sharers: NDArray[np.int32]
    keys: NDArray[np.int64]
    supply: NDArray[np.float64]
    """For each key, how many such edges the vertex has, and how many instances want one."""


class Extender:
    def __init__(self, packer: Packer) -> None:
        self._packer, self._edges = packer, packer.edges
        vertices = len(packer.edges.incidence.start) - 1
        self._scratch = _Scratch(
            np.full(vertices, NONE, np.int32),
            np.zeros(vertices, np.int32),
            np.empty(_ROOM, np.int64),
            np.empty((_ROOM, 2)),
        )

    def extensions(self, instances: Instances) -> Extensions:
        """Those that two or more of a sample of the instances could have."""
        rows, scratch = evenly(len(instances.edges), _SAMPLED_INSTANCES), self._scratch
        graph, ordered = self._edges.incidence, self._edges.ordered
        sharers = np.empty((len(rows), instances.vertices.shape[1]), np.int32)
        _count_sharers(instances.vertices, rows, scratch.sharers, sharers)
        count, seen = _touched(
            graph, self._packer.taken, instances, rows, sharers, ordered, scratch
        )
        keys, number = np.unique(scratch.keys[:count], return_inverse=True)
        supply, demand = scratch.supply[:count].T
        served = np.minimum(supply / demand, 1)
        is_long = (supply >= _LONG_LIST) | (supply >= 2 * demand)
        is_long &= supply > self._edges.valence[scratch.keys[:count] >> 3 * _BYTE]
        holders = np.bincount(number, served, len(keys))
        is_item = 2 * np.bincount(number, served * is_long, len(keys)) > holders
        is_repeated = holders > 1.5
        keys, holders, is_item = keys[is_repeated], holders[is_repeated], is_item[is_repeated]
        near, far, after = (keys >> _BYTE * place & (1 << _BYTE) - 1 for place in (2, 1, 0))
        return Extensions(near, keys >> 3 * _BYTE, far, after - 1, holders / seen, is_item)

    def cycles(self, roots: NDArray[np.int32], half_type: int) -> list[Steps]:
        """The shortest cycles of three edges or more through some `roots`, the commonest first."""
        rows = evenly(len(roots), _SAMPLED_EDGES)
        # The first few, too, should be spread over the input.
        turns = np.arange(len(rows)) % (_SAMPLED_EDGES // _FIRST_EDGES)
        roots = roots[rows[np.argsort(turns, kind="stable")]]
        paths = np.full((len(roots), _LONGEST_CYCLE - 1), NONE, np.int64)
        queue = np.empty((_MOST_REACHED, 4), np.int64)
        graph, taken = self._edges.incidence, self._packer.taken
        _shortest_cycles(graph, taken, roots, self._scratch.place, queue, paths)
        found = []
        for path, count in Counter(map(tuple, paths[paths[:, 0] >= 0].tolist())).most_common():
            halves = [half_type, *(half for half in path if half >= 0)]
            if count > 1:
                found.append(tuple(Step(v, h, (v + 1) % len(halves)) for v, h in enumerate(halves)))
        return found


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
    vertex = image[near]
    slot, end = graph.start[vertex], graph.start[vertex + 1]
    degree, first = end - slot, count
    half, run_start, run_end, latest = NONE, slot, slot, NONE
    for _ in range(_SLOTS_A_VERTEX):
        if degree > 4 * _SLOTS_A_TYPE and slot - run_start == _SLOTS_A_TYPE:
            slot = run_end
        if slot == end:
            break
        if slot == run_end:
            half, run_start = graph.entry[slot] >> TYPE_SHIFT, slot
            run_end = first_at_least(graph.start, graph.entry, vertex, (half + 1) << TYPE_SHIFT)
        neighbour, edge = graph.entry[slot] & NEIGHBOUR_MASK, graph.edge[slot]
        slot += 1
        if taken[edge] == COVERED:
            continue
        far, after = scratch.place[neighbour], NONE
        if far == NONE:
            far = len(image)
            if ordered and not half & 1:
                after = _elder_sibling(graph, used, vertex, neighbour, scratch.place)
        elif (graph.start[neighbour + 1] - graph.start[neighbour], far) < (degree, near):
            continue  # the end with fewer edges reports it
        key = ((half << _BYTE | near) << _BYTE | far) << _BYTE | (after + 1)
        if key == latest or (count > first and key == scratch.keys[count - 1]):
            continue
        scratch.keys[count], scratch.supply[count, 0], scratch.supply[count, 1] = key, 1, 1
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


@kernel
def _shortest_cycles(
    graph: Incidence,
    taken: NDArray[np.int32],
    roots: NDArray[np.int32],
    place: NDArray[np.int32],
    queue: NDArray[np.int64],
    out: NDArray[np.int64],
) -> None:
    """Breadth first from each edge's target to its source. `out` gets the half-edge types.

    A row of the queue is a vertex, the row it was reached from, by which type, and its distance.
    """
    found = 0
    for index in range(len(roots)):
        if index == _FIRST_EDGES and not found:
            break
        start, goal = graph.target[roots[index]], graph.source[roots[index]]
        queue[0, 0], queue[0, 3], place[start] = start, 0, 0
        done, queued = 0, 1
        while done < queued and place[goal] == NONE and queue[done, 3] < out.shape[1]:
            first = graph.start[queue[done, 0]]
            for slot in range(first, min(graph.start[queue[done, 0] + 1], first + _MOST_REACHED)):
                vertex = graph.entry[slot] & NEIGHBOUR_MASK
                is_wanted = done > 0 if vertex == goal else queued < len(queue) - 1
                if is_wanted and place[vertex] == NONE and taken[graph.edge[slot]] != COVERED:
                    queue[queued, 0], queue[queued, 1] = vertex, done
                    queue[queued, 2] = graph.entry[slot] >> TYPE_SHIFT
                    queue[queued, 3], place[vertex] = queue[done, 3] + 1, queued
                    queued += 1
                    if vertex == goal:
                        break
            done += 1
        row = place[goal]
        found += row > 0
        while row > 0:
            out[index, queue[row, 3] - 1], row = queue[row, 2], queue[row, 1]
        for row in range(queued):
            place[queue[row, 0]] = NONE
