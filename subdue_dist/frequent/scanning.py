"""The legs that are found by following arcs from the embeddings.

Usually only the newest vertex is scanned, as the others' legs are inherited. A scan counts each
leg's support in a hash table, and sets its entries aside. Those of the frequent legs are then
sorted into place.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import ONE
from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table
from subdue_dist.frequent.arcs import ArcGraph
from subdue_dist.frequent.code import FINISHED, TARGET, Code, has_edge
from subdue_dist.frequent.embeddings import EmbeddingLists, bit_of, stamp_images
from subdue_dist.frequent.joining import is_needed
from subdue_dist.frequent.state import FREQUENT, GROW


class ScanTables(NamedTuple):
    slots: NDArray[np.uint32]
    """Twice as many as there is room for legs. One is taken if its leg is new and points back."""
    leg_of: NDArray[np.uint32]
    """For each entry that is set aside."""
    first_type: NDArray[np.int64]
    example_types: Ints
    """The arc types that each example has, from its `first_type` on."""


@inner
def scan_newest_vertex(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, tables: ScanTables, state: Row
) -> None:
    level, first, size = lists.levels[state.depth], graph.first, state.vertices
    first_new, room, count = level.end_leg, state.limit - level.end_entry, 0
    aside = lists.entries[state.limit :]
    for index in range(level.first_embedding, level.end_embedding):
        embedding = lists.embeddings[np.uint64(index)]
        arcs = graph.arcs[first[embedding.vertex] : first[embedding.vertex + ONE]]
        if count + len(arcs) >= room:
            count = room
            break
        for at in range(len(arcs) - 1):
            arc, target = arcs[np.uint64(at + (at >= embedding.back))], size
            if embedding.signature & bit_of(arc.to):
                target = _place_of(lists.embeddings, code.steps, embedding, arc.to, state)
            leg = _find(lists.legs, tables.slots, level, first_new, size - 1, target, arc.arc_type)
            tables.leg_of[np.uint64(count)] = leg
            _set_aside(aside[np.uint64(count)], lists.legs[leg], index, embedding, arc.to, arc.back)
            count += 1
    state.scanned = count
    state.work += 2 * count


@inner
def scan_all_vertices(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, tables: ScanTables, state: Row
) -> None:
    level, first, size = lists.levels[state.depth], graph.first, state.vertices
    first_new, room, count = level.end_leg, state.limit - level.end_entry, 0
    aside, everywhere = lists.entries[state.limit :], state.keep != FREQUENT
    for index in range(level.first_embedding, level.end_embedding):
        embedding = lists.embeddings[index]
        if count + embedding.weight >= room:
            count = room
            break
        stamp_images(lists, code.steps, index, state)
        for source in range(size):
            vertex, image = code.vertices[source], lists.images[source]
            if vertex.floor == FINISHED and not everywhere:
                continue
            for arc in graph.arcs[first[image] : first[image + ONE]]:
                to = arc.to
                while lists.stamps[to] >= state.stamp and graph.next_twin[to] != NONE:
                    to = np.uint32(graph.next_twin[to])
                target = lists.stamps[to] - state.stamp
                if target > source or (
                    target == vertex.parent and arc.arc_type == vertex.type_back
                ):
                    continue
                target = size if target < 0 else target
                leg = _find(
                    lists.legs, tables.slots, level, first_new, source, target, arc.arc_type
                )
                tables.leg_of[count] = leg
                _set_aside(aside[count], lists.legs[leg], index, embedding, to, arc.back)
                count += 1
    state.scanned = count
    state.work += state.weight + count
    for example in lists.unlisted[level.first_unlisted : level.end_unlisted]:
        for at in range(tables.first_type[example], tables.first_type[example + 1]):
            _count_possible(graph.arc_types, code, lists, tables, tables.example_types[at], state)


@inner
def keep_frequent_legs(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, tables: ScanTables, state: Row, first: int
) -> None:
    """Sort the entries that were set aside into the legs from `first` on, or drop the legs."""
    level, legs, entries = lists.levels[state.depth], lists.legs, lists.entries
    if level.end_leg >= len(legs) - 1:
        state.phase = GROW
        return
    start, unused = level.end_entry, state.limit - 1
    for leg in legs[first : level.end_leg]:
        leg.kept = (
            leg.support + leg.possible >= state.min_support
            and is_needed(code, leg, state, graph.arc_types)
            and _is_new(code, leg, graph.arc_types)
        )
        count = leg.end * leg.kept
        leg.start = leg.end = level.end_entry if leg.kept else unused
        level.end_entry += count
    if level.end_entry > start:
        aside = entries[state.limit :]
        for at in range(state.scanned):
            leg = legs[tables.leg_of[at]]
            entries[leg.end] = aside[at]
            leg.end += leg.kept
    end, level.end_leg = level.end_leg, first
    for at in range(first, end):
        if legs[at].kept:
            legs[level.end_leg] = legs[at]
            level.end_leg += 1


@inner
def _is_new(code: Code, leg: Row, arc_types: Table) -> bool:
    if leg.source < leg.target:
        return arc_types[leg.arc_type].first_copy
    return not has_edge(code, leg.source, leg.target, leg.arc_type)


@inlined
def _set_aside(entry: Row, leg: Row, parent: int, embedding: Row, vertex: int, back: int) -> None:
    """Until the entries are sorted, a leg's `end` counts them."""
    example = embedding.example
    entry.parent, entry.example, entry.vertex, entry.back = parent, example, vertex, back
    leg.end += 1
    leg.support += leg.last_example != example
    leg.last_example = example


@inner
def _place_of(embeddings: Table, steps: Ints, embedding: Row, vertex: int, state: Row) -> int:
    """The pattern's vertex that has this image, or else the number that a new one would get."""
    for step in range(state.depth - 1, -1, -1):
        if embedding.vertex == vertex:
            return steps[step, TARGET]
        embedding = embeddings[embedding.parent]
    return 0 if embedding.vertex == vertex else state.vertices


@inner
def _count_possible(
    arc_types: Table,
    code: Code,
    lists: EmbeddingLists,
    tables: ScanTables,
    arc_type: int,
    state: Row,
) -> None:
    """Count an arc of this type as possible in one unlisted example, wherever its labels fit."""
    size, everywhere, row = state.vertices, state.keep != FREQUENT, arc_types[arc_type]
    level, vertices = lists.levels[state.depth], code.vertices
    state.work += size
    for source in range(size):
        if vertices[source].label != row.source_label:
            continue
        state.work += size
        for target in range(0 if everywhere or source == size - 1 else size, size + 1):
            closes = target <= source and vertices[target].label == row.target_label
            if (closes or target == size) and row.loop == (target == source):
                at = _find(
                    lists.legs, tables.slots, level, level.first_leg, source, target, arc_type
                )
                lists.legs[at].possible += 1


@inlined
def _find(
    legs: Table, slots: NDArray, level: Row, first: int, source: int, target: int, arc_type: int
) -> np.uint32:
    """The leg's index. The table's last is scratch: if it is reached, all is done again."""
    slot = np.int64(arc_type) + (np.int64(source) * 9973 + np.int64(target) * 63689)
    while True:
        slot &= len(slots) - 1
        at = slots[np.uint64(slot)]
        leg = legs[at]
        if not (first <= at < level.end_leg and leg.slot == slot):
            break
        if leg.arc_type == arc_type and leg.source == source and leg.target == target:
            return at
        slot += 7919
    at = slots[slot] = np.uint32(min(level.end_leg, len(legs) - 1))
    leg = legs[at]
    level.end_leg += level.end_leg < len(legs) - 1
    leg.source, leg.target, leg.arc_type, leg.slot = source, target, arc_type, slot
    leg.support, leg.possible, leg.end, leg.last_example = 0, 0, 0, NONE
    return at
