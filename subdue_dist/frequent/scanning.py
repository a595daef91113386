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
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type
from subdue_dist.frequent.arcs import BIT_MASK, BRIDGE, DEGREE_SHIFT, ArcGraph
from subdue_dist.frequent.code import FINISHED, TARGET, Code, has_edge
from subdue_dist.frequent.embeddings import EmbeddingLists, stamp_images
from subdue_dist.frequent.joining import is_needed
from subdue_dist.frequent.state import FREQUENT, GROW

_USUAL_DEGREE = 4

STEP = row_type(embedding=np.uint32, arc=np.uint32, target=np.int32, leg=np.uint32)
SUSPECT = row_type(entry=np.uint32, vertex=np.uint32, ancestor=np.uint32)


class ScanTables(NamedTuple):
    slots: NDArray[np.uint32]
    """Twice as many as there is room for legs. One is taken if its leg is new and points back."""
    steps: Table
    """For each entry that is set aside."""
    suspects: Table
    """Those entries whose vertex may be in the embedding already."""
    shares_bits: NDArray[np.bool_]
    """For each example, whether a suspect may yet be a new vertex."""
    first_type: NDArray[np.int64]
    example_types: Ints
    """The arc types that each example has, from its `first_type` on."""


@inner
def scan_newest_vertex(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, tables: ScanTables, state: Row
) -> None:
    """Each pass is a loop with few branches, so that its cache misses overlap."""
    level, size, arcs = lists.levels[state.depth], state.vertices, graph.arcs
    state.scanned = count = _list_arcs(graph, lists, tables.steps, state)
    if level.end_entry + count >= state.limit:
        return
    aside, first_new, suspects = lists.entries[state.limit :], level.end_leg, 0
    for at in range(count):
        entry, step, suspect = aside[at], tables.steps[at], tables.suspects[np.uint64(suspects)]
        arc, embedding = arcs[step.arc], lists.embeddings[step.embedding]
        has_its_bit = (embedding.signature >> (arc.tag & BIT_MASK)) & ONE != 0
        suspects += has_its_bit & (arc.tag & BRIDGE == 0)
        suspect.entry, suspect.vertex, suspect.ancestor = at, arc.to, step.embedding
        entry.parent, entry.example, step.target = step.embedding, embedding.example, size
        entry.vertex, entry.back, entry.tag = arc.to, arc.back, arc.tag
    suspects = _dismiss_rare_cycles(aside, tables, suspects, state)
    _find_targets(lists.embeddings, code.steps, tables, suspects, state)
    for at in range(count):
        step = tables.steps[at]
        arc_type = arcs[step.arc].arc_type
        leg = _find(lists.legs, tables.slots, level, first_new, size - 1, step.target, arc_type)
        step.leg = leg
        _count(lists.legs[leg], aside[at].example)
    state.work += 2 * count


@inner
def _list_arcs(graph: ArcGraph, lists: EmbeddingLists, steps: Table, state: Row) -> int:
    """List the newest vertex's arcs but the one back. Return their number, or else the room."""
    level, leg = lists.levels[state.depth], lists.legs[state.leg]
    room, index, count = state.limit - level.end_entry, level.first_embedding, 0
    # With no example unlisted, there is an embedding for each entry of the leg.
    for entry in lists.entries[leg.start : leg.end]:
        others = np.int64(entry.tag >> DEGREE_SHIFT) - 1
        if count + others + _USUAL_DEGREE >= room:
            return room
        if others > 0:
            start, back = np.int64(graph.first[entry.vertex]), np.int64(entry.back)
            # Listing too many, to be overwritten, costs less than a loop of varying length.
            for block in range(0, others, _USUAL_DEGREE):
                for offset in range(_USUAL_DEGREE):
                    at = block + offset
                    step = steps[np.uint64(count + at)]
                    step.embedding, step.arc = index, start + at + (at >= back)
        index, count = index + 1, count + int(others)
    return count


@inner
def _dismiss_rare_cycles(aside: Table, tables: ScanTables, count: int, state: Row) -> int:
    """If too few examples have suspects, no cycle is frequent. Return the suspects still to trace.

    Those are the ones that may be new vertices after all. The others get the target NONE.
    """
    support, last, left = 0, NONE, 0
    for suspect in tables.suspects[:count]:
        support += aside[suspect.entry].example != last
        last = aside[suspect.entry].example
    if support >= state.min_support:
        return count
    for suspect in tables.suspects[:count]:
        tables.steps[suspect.entry].target = NONE
        tables.suspects[np.uint64(left)] = suspect
        left += tables.shares_bits[aside[suspect.entry].example]
    return left


@inner
def _find_targets(
    embeddings: Table, steps: Ints, tables: ScanTables, count: int, state: Row
) -> None:
    """Follow all the suspects' embeddings back together, so that their cache misses overlap."""
    suspects = tables.suspects
    for step in range(state.depth - 1, -2, -1):
        place, left = steps[step, TARGET] if step >= 0 else 0, 0
        state.work += count >> 1
        for at in range(count):
            old, new = suspects[at], suspects[np.uint64(left)]
            embedding = embeddings[old.ancestor]
            is_image = embedding.vertex == old.vertex
            tables.steps[old.entry].target = place if is_image else state.vertices
            new.entry, new.vertex, new.ancestor = old.entry, old.vertex, embedding.parent
            left += not is_image
        count = left


@inner
def scan_all_vertices(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, tables: ScanTables, state: Row
) -> None:
    """Find every leg afresh, where there are none to inherit or joining would cost more."""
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
                # An edge within the pattern is taken from its later end, unless the code has it.
                if target > source or (
                    target == vertex.parent and arc.arc_type == vertex.type_back
                ):
                    continue
                target = size if target < 0 else target
                leg = _find(
                    lists.legs, tables.slots, level, first_new, source, target, arc.arc_type
                )
                entry, tables.steps[count].leg = aside[count], leg
                entry.parent, entry.example = index, embedding.example
                entry.vertex, entry.back, entry.tag = to, arc.back, arc.tag
                _count(lists.legs[leg], embedding.example)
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
    # To spare a branch, the entries of the dropped legs are all copied to one unused place.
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
            leg = legs[tables.steps[at].leg]
            entries[leg.end] = aside[at]
            leg.end += leg.kept
    end, level.end_leg = level.end_leg, first
    for at in range(first, end):
        leg = legs[at]
        if leg.kept:
            leg.is_useless = leg.is_dead_end = False
            leg.excluded, leg.bit = 0, level.next_bit
            level.next_bit <<= ONE
            legs[level.end_leg] = leg
            level.end_leg += 1


@inner
def _is_new(code: Code, leg: Row, arc_types: Table) -> bool:
    """Whether the pattern lacks the edge. A new vertex comes by the first of parallel edges."""
    if leg.source < leg.target:
        return arc_types[leg.arc_type].first_copy
    return not has_edge(code, leg.source, leg.target, leg.arc_type)


@inlined
def _count(leg: Row, example: int) -> None:
    """Until the entries are sorted, a leg's `end` counts them."""
    leg.end += 1
    leg.support += leg.last_example != example
    leg.last_example = example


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
    """The index of a leg, which is added if it is new. The hash table probes in odd strides.

    The last of the legs is scratch: if it is reached, the table grows and the scan is done again.
    """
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
