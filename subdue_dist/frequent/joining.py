"""The legs that a pattern inherits: its own entries joined with those of its parent's other legs.

Whether two entries match is hard to predict, so the loop stores every pair and then decides,
without a branch, whether to keep it.
"""

import numpy as np

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import NONE, Row, Table
from subdue_dist.frequent.arcs import ArcGraph
from subdue_dist.frequent.code import Code, may_follow
from subdue_dist.frequent.embeddings import NO_EMBEDDING, EmbeddingLists
from subdue_dist.frequent.state import FREQUENT, GROW


@inlined
def is_needed(code: Code, leg: Row, state: Row, arc_types: Table) -> bool:
    """Whether a pattern is closed depends on all its legs, not only on those that make children."""
    return state.keep != FREQUENT or may_make_a_child(code, leg, state, arc_types)


@inlined
def may_make_a_child(code: Code, leg: Row, state: Row, arc_types: Table) -> bool:
    return leg.target < state.max_vertices and may_follow(
        code, state.depth, state.vertices, leg, arc_types
    )


@inlined
def inherit_legs(graph: ArcGraph, code: Code, lists: EmbeddingLists, state: Row) -> int:
    """Give the level the parent's legs that it needs, and count the entries that they have."""
    parent, level = lists.levels[state.depth - 1], lists.levels[state.depth]
    if level.first_leg + parent.end_leg - parent.first_leg > len(lists.legs):
        state.phase = GROW
        return 0
    taken, entries = lists.legs[state.leg], 0
    for at in range(parent.first_leg, parent.end_leg):
        lists.legs[level.end_leg] = lists.legs[at]
        leg = lists.legs[level.end_leg]
        if leg.source < leg.target:
            leg.target = state.vertices
        is_spent = at == state.leg and taken.source >= taken.target
        is_ruled_out = is_spent or leg.is_useless or leg.bit & taken.excluded != 0
        if not is_ruled_out and is_needed(code, leg, state, graph.arc_types):
            level.end_leg += 1
            entries += leg.end - leg.start
    state.work += parent.end_leg - parent.first_leg
    return entries


@inlined
def join_legs(graph: ArcGraph, lists: EmbeddingLists, state: Row) -> None:
    """Give each inherited leg entries of its own, or drop it if it is no longer frequent."""
    level, embeddings = lists.levels[state.depth], lists.embeddings
    own = embeddings[level.first_embedding : level.end_embedding]
    for index in range(len(own)):
        parent = embeddings[own[index].parent]
        own[index].sibling, parent.child = parent.child, level.first_embedding + index
    end, level.end_leg = level.end_leg, level.first_leg
    for at in range(level.first_leg, end):
        leg = lists.legs[at]
        if _may_be_frequent(graph, lists, leg, state) and _join(graph, lists, leg, state):
            lists.legs[level.end_leg] = leg
            level.end_leg += 1
        elif level.end_entry < state.limit:
            lists.legs[state.leg].excluded |= leg.bit
    for embedding in own:
        embeddings[embedding.parent].child = NO_EMBEDDING


@inner
def _may_be_frequent(graph: ArcGraph, lists: EmbeddingLists, leg: Row, state: Row) -> bool:
    """Most joins fail, and counting is several times quicker than joining.

    An example holds the leg if one of its entries extends an embedding that has a child. The leg
    that made the pattern needs a second child there, or a twin.
    """
    embeddings, is_taken = lists.embeddings, leg.start == lists.legs[state.leg].start
    # Examples that the leg may still lose, and one for the start, which counts as a loss.
    spare, held, last = leg.support - state.min_support + 1, False, NONE
    state.work += (leg.end - leg.start) >> 2
    for entry in lists.entries[leg.start : leg.end]:
        is_next = entry.example != last
        spare -= is_next & (not held)
        if spare < 0:
            return False
        index = embeddings[entry.parent].child
        if is_taken:
            holds = (embeddings[index].sibling != NO_EMBEDDING) | (
                graph.next_twin[entry.vertex] != NONE
            )
        else:
            holds = index != NO_EMBEDDING
        held, last = holds | (held & (not is_next)), entry.example
    return held or spare > 0


@inner
def _join(graph: ArcGraph, lists: EmbeddingLists, leg: Row, state: Row) -> bool:
    """False if the leg is too rare, or if its entries reach the limit."""
    level, taken = lists.levels[state.depth], lists.legs[state.leg]
    embeddings, entries, next_twin = lists.embeddings, lists.entries, graph.next_twin
    is_taken, closes = leg.start == taken.start, leg.source >= leg.target
    end, limit, support, last_held = level.end_entry, state.limit, 0, NONE
    state.work += leg.end - leg.start
    for entry in entries[leg.start : leg.end]:
        example, vertex, back, tag = entry.example, entry.vertex, entry.back, entry.tag
        # An embedding that has taken this very vertex may go on to its twin.
        twin = next_twin[vertex] if is_taken else NONE
        has_twin, twin = twin != NONE, max(twin, 0)
        index = embeddings[entry.parent].child
        while True:
            if end >= limit:
                level.end_entry = end
                return False
            embedding, new = embeddings[index], entries[np.uint64(end)]
            is_free = closes | (embedding.vertex != vertex)
            holds = (index != NO_EMBEDDING) & (is_free | has_twin)
            new.parent, new.example, new.back, new.tag = index, example, back, tag
            new.vertex = vertex if is_free else twin
            end += holds
            support += holds & (example != last_held)
            last_held = example if holds else last_held
            index = embedding.sibling
            if index == NO_EMBEDDING:
                break
    if support < state.min_support:
        return False
    leg.start, leg.end, leg.support, leg.possible = level.end_entry, end, support, 0
    level.end_entry = end
    return True
