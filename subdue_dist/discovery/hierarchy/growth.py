"""Greedy growth of a pattern around the edges of one type: a beam of one, kept as its instances.

Nothing is planned or matched, so thousands of edge types take milliseconds. The gains are
estimates, which only choose the patterns that are worth an exact value.
"""

from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.lists import first_at_least
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency

MOST_INSTANCES = 256
MOST_VERTICES = 32
MOST_EDGES = 64
SLOTS = 1 << 14
FREE, COVERED = -1, -2
_MOST_ENTRIES = 128
"""No more of a vertex's edges are read."""
_PATIENCE = 4
"""Edges in a row that may fail to raise the gain."""

EXTENSION = row_type(
    # A new edge from the pattern's `vertex`, with a label and a direction that make its `kind`.
    vertex=np.int32,
    kind=np.int32,
    other=np.int32,  # the pattern's vertex at its far end, or NONE for a new one
    parallel=np.int32,  # how many such edges the pattern has already
    label=np.int32,  # that of the new vertex, or NONE for a variable
    # What was counted of it.
    key=np.int64,  # NONE for a pattern's first edge
    slot=np.int32,
    last_instance=np.int32,
    labels=np.int32,
    hits=np.float64,
    net=np.float64,  # the hits in positive examples, less those in negative ones
    degrees=np.float64,
)


class Prices(NamedTuple):
    """What one more of each adds to the length of the graph, roughly."""

    vertex: float
    edge: float
    new_end: float
    """On an instance of two vertices."""
    pattern_item: float
    label: float
    listed_label: float
    """In a variable's definition."""
    use: float
    """Of a variable, however many labels it has."""
    bit: float


class Limits(NamedTuple):
    least_vertices: int
    most_vertices: int
    varying: float
    """The share of a pattern's vertices and edges that may be vertices of several labels."""


class Growth(NamedTuple):
    adjacency: Adjacency
    root_start: NDArray[np.int64]
    roots: Ints
    """The vertices that have each half-edge type."""
    seeds: Table
    """Each half-edge type, as an extension of one vertex."""
    label: Ints
    sign: NDArray[np.int8]
    """For each vertex, 1 in a positive example and -1 in a negative one."""
    place: Ints
    """For each vertex, its place in the flattened instances, or FREE or COVERED."""
    slots: Ints
    """A hash table, of 1 + the row in `extensions`."""
    extensions: Table
    seen: NDArray[np.int64]
    """The latest pairs of an extension and a vertex or label, by hash."""
    clock: NDArray[np.int64]
    steps: Table
    """The extensions that make the last pattern."""


@kernel
def grow_each(
    growth: Growth,
    instances: Ints,
    edge_types: NDArray[np.intp],
    prices: Prices,
    limits: Limits,
    gains: NDArray[np.float64],
) -> int:
    """Fill in the best gain on the way from each edge type. Returns the last pattern's edges."""
    best_edges = 0
    for index, edge_type in enumerate(edge_types):
        count, stride = _plant(growth, instances, edge_type)
        size, best, best_edges, choices, lists = 1, -np.inf, 0, 0.0, 0.0
        for edges in range(1, MOST_EDGES + 1):
            step = growth.steps[edges - 1]
            count, degrees = _extend(growth, instances, count, size, step, edge_type)
            size += step.other == NONE
            choices += _choice_cost(prices, step)
            lists += step.labels * prices.listed_label
            net = 0
            for instance in range(count):
                net += growth.sign[instances[instance, 0]]
            gain = _gain(prices, net * stride, size, edges, degrees, choices) - lists
            if size >= limits.least_vertices and net > 1 and gain > best:
                best, best_edges = gain, edges
            is_patient = size < limits.least_vertices or edges - best_edges < _PATIENCE
            rows, highest = 0, -np.inf
            if count > 1 and is_patient and edges < MOST_EDGES:
                rows = _count_extensions(growth, instances, count, size, edges, limits)
            _release(growth, instances, count, size)
            for row in range(rows):
                each = growth.extensions[row]
                growth.slots[each.slot] = 0
                if each.hits > 1 and each.net > 0:
                    grown, more = size + (each.other == NONE), degrees + each.degrees / each.hits
                    cost = choices + _choice_cost(prices, each)
                    gain = _gain(prices, each.net * stride, grown, edges + 1, more, cost)
                    gain -= each.labels * prices.listed_label
                    if gain > highest:
                        growth.steps[edges], highest = each, gain
            if highest == -np.inf:
                break
        gains[index] = best
    return best_edges


@kernel
def grow_again(growth: Growth, instances: Ints, edge_type: int, edges: int) -> int:
    """Take the last pattern's steps with as many `instances` as there is room for. How many fit."""
    (count, _), size = _plant(growth, instances, edge_type), 1
    for edge in range(edges):
        count, _ = _extend(growth, instances, count, size, growth.steps[edge], edge_type)
        size += growth.steps[edge].other == NONE
        _release(growth, instances, count, size)
    return count


@inner
def _plant(growth: Growth, instances: Ints, edge_type: int) -> tuple[int, int]:
    """Begin with single vertices. Returns how many, and how many each of them stands for."""
    first, end = growth.root_start[2 * edge_type], growth.root_start[2 * edge_type + 1]
    count, stride = 0, max((end - first + len(instances) - 1) // len(instances), 1)
    for slot in range(first, end, stride):
        instances[count, 0] = growth.roots[slot]
        count += growth.place[growth.roots[slot]] == FREE
    growth.steps[0] = growth.seeds[2 * edge_type]
    return count, stride


@inner
def _gain(
    prices: Prices, count: float, size: int, edges: int, degrees: float, choices: float
) -> float:
    """`degrees` is their sum in an instance, and `choices` the cost of its variables' values."""
    saved = (size - 1) * prices.vertex + edges * prices.edge - choices
    saved -= (degrees - 2 * edges) * prices.new_end * log2(size)
    return count * saved - (size + edges) * prices.pattern_item - prices.label


@inner
def _choice_cost(prices: Prices, extension: Row) -> float:
    return prices.use + prices.bit * log2(extension.labels) if extension.labels else 0.0


@inner
def _extend(
    growth: Growth, instances: Ints, count: int, size: int, step: Row, edge_type: int
) -> tuple[int, float]:
    """Keep and place disjoint instances that have this edge: how many, and their mean degrees."""
    (start, entry), place = growth.adjacency, growth.place
    kept = degrees = 0
    for index in range(count):
        fits = True
        for column in range(size):
            fits &= place[instances[index, column]] == FREE
        if not fits:
            continue
        for column in range(size):
            instances[kept, column] = instances[index, column]
            place[instances[kept, column]] = kept * MOST_VERTICES + column
        near, missing = instances[kept, step.vertex], step.parallel + 1
        # A hub's first edges may not include the type that the pattern began with.
        is_seed = step.key == NONE
        first = first_at_least(start, entry, near, is_seed * 2 * edge_type << TYPE_SHIFT)
        for slot in range(first, min(start[near + 1], first + _MOST_ENTRIES)):
            far = entry[slot] & NEIGHBOUR_MASK
            if not missing or growth.seeds[entry[slot] >> TYPE_SHIFT].kind != step.kind:
                continue
            if step.other != NONE:
                missing -= far == instances[kept, step.other]
            elif place[far] == FREE and (step.label == NONE or step.label == growth.label[far]):
                instances[kept, size], missing = far, 0
        fits = missing == 0
        for column in range(size + (fits and step.other == NONE)):
            member = instances[kept, column]
            place[member] = kept * MOST_VERTICES + column if fits else FREE
            degrees += fits * (start[member + 1] - start[member])
        kept += fits
    return kept, degrees / max(kept, 1)


@inner
def _release(growth: Growth, instances: Ints, count: int, size: int) -> None:
    for index in range(count):
        for column in range(size):
            growth.place[instances[index, column]] = FREE


@inner
def _count_extensions(
    growth: Growth, instances: Ints, count: int, size: int, edges: int, limits: Limits
) -> int:
    """Fill `extensions`, and return their number."""
    (start, entry), rows, added, varied = growth.adjacency, 0, 0, 0
    growth.clock[0] += 1
    for edge in range(edges):  # the pattern's own are never counted
        step = growth.steps[edge]
        added += step.other == NONE
        varied += step.labels > 0
        other = added if step.other == NONE else step.other
        row, rows = _row_of(growth, rows, step.vertex, step.kind, other, step.parallel, NONE)
        each = growth.extensions[row]
        each.hits = -np.inf
    may_vary = varied + 1 <= limits.varying * (size + edges + 2)
    for index in range(count):
        sign = growth.sign[instances[index, 0]]
        for vertex in range(size):
            first, parallel = start[instances[index, vertex]], 0
            for slot in range(
                first, min(start[instances[index, vertex] + 1], first + _MOST_ENTRIES)
            ):
                kind, far = (
                    growth.seeds[entry[slot] >> TYPE_SHIFT].kind,
                    entry[slot] & NEIGHBOUR_MASK,
                )
                parallel = parallel + 1 if slot > first and entry[slot] == entry[slot - 1] else 0
                place, label = growth.place[far], growth.label[far]
                if place == COVERED or rows + 2 > len(growth.extensions):
                    continue
                if place != FREE and place // MOST_VERTICES == index:
                    column = place % MOST_VERTICES
                    if column >= vertex:
                        row, rows = _row_of(growth, rows, vertex, kind, column, parallel, NONE)
                        each = growth.extensions[row]
                        each.hits, each.net = each.hits + 1, each.net + sign
                    continue
                for varies in range((size < limits.most_vertices) * (1 + may_vary)):
                    wanted = NONE if varies else label
                    row, rows = _row_of(growth, rows, vertex, kind, NONE, 0, wanted)
                    each = growth.extensions[row]
                    if each.last_instance != index and _is_first(growth, each.key, far):
                        # Of two instances that want each other's vertices, only one can be kept.
                        weight = 1.0 if place == FREE else 0.5
                        each.last_instance, each.hits = index, each.hits + weight
                        each.net += weight * sign
                        each.degrees += weight * (start[far + 1] - start[far])
                        each.labels += varies and _is_first(growth, ~each.key, label)
    return rows


@inlined
def _row_of(
    growth: Growth, rows: int, vertex: int, kind: int, other: int, parallel: int, label: int
) -> tuple[int, int]:
    """The extension's row, which is added if need be, and then the number of rows."""
    ends = (int(vertex) * 2 * MOST_VERTICES + int(other) + 1) * _MOST_ENTRIES + int(parallel)
    key = _hashed(int(kind) << 32 | int(label) + 1) ^ ends
    slot = _hashed(key) >> 24 & SLOTS - 1
    while growth.slots[slot] and growth.extensions[growth.slots[slot] - 1].key != key:
        slot = slot + 1 & SLOTS - 1
    if not growth.slots[slot]:
        each, rows = growth.extensions[rows], rows + 1
        each.vertex, each.kind, each.other, each.parallel = vertex, kind, other, parallel
        each.label, each.key, each.slot, each.last_instance = label, key, slot, NONE
        each.labels, each.hits, each.net, each.degrees, growth.slots[slot] = 0, 0, 0, 0, rows
    return growth.slots[slot] - 1, rows


@inlined
def _is_first(growth: Growth, key: int, item: int) -> bool:
    """False if this count has lately met the pair."""
    pair = key ^ (growth.clock[0] << 32 | item)
    slot = _hashed(pair) >> 24 & SLOTS - 1
    is_first, growth.seen[slot] = growth.seen[slot] != pair, pair
    return is_first


@inner
def _hashed(number: int) -> int:
    return number % 2_147_483_629 * 2_654_435_761
