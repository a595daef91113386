"""Whether a pattern is closed or maximal, and whether anything below it can be.

A whole branch is cut when every embedding has an edge that no code below may add, and that is sure
to stay the same extension of all of them. That holds for an edge between two of the pattern's
vertices, and for one whose far end nothing below can reach. Other edges will not do, because a
larger pattern may reach their far end by another route in some examples only; that is where
CloseGraph's early termination fails.
"""

from numpy.typing import NDArray

from subdue_dist.common.jit.bits import ONE
from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import NONE, Row
from subdue_dist.frequent.arcs import BRIDGE, ArcGraph
from subdue_dist.frequent.code import Code, has_earlier_copies, may_follow, precedence
from subdue_dist.frequent.embeddings import NO_EMBEDDING, EmbeddingLists, stamp_images
from subdue_dist.frequent.state import CLOSED

MOST_REACHED = 64
"""A far end is taken to be within reach if this many vertices are within reach of it."""


@inner
def weigh_legs(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, queue: NDArray, state: Row
) -> bool:
    """See whether a leg displaces the pattern. True if one might, for all we know."""
    level, arc_types = lists.levels[state.depth], graph.arc_types
    needed = state.support if state.keep == CLOSED else state.min_support
    has_rivals = False
    for leg in lists.legs[level.first_leg : level.end_leg]:
        leg.rival = leg.support + leg.possible >= needed and has_earlier_copies(
            code, leg, arc_types
        )
        if not leg.rival:
            continue
        state.wanted &= leg.support < needed
        has_rivals = True
        if leg.support == state.support:
            # A child that comes later in the order rules this step out for good.
            follows = may_follow(code, state.depth, state.vertices, leg, arc_types)
            cutoff = precedence(leg, state.vertices) if follows else NONE
            if cutoff < state.cutoff and _stays_everywhere(graph, code, lists, queue, leg, state):
                state.cutoff = cutoff
    return has_rivals


@inner
def _stays_everywhere(
    graph: ArcGraph, code: Code, lists: EmbeddingLists, queue: NDArray, leg: Row, state: Row
) -> bool:
    """Whether every embedding has the leg, with a far end that nothing below can reach."""
    level = lists.levels[state.depth]
    embeddings = lists.embeddings[level.first_embedding : level.end_embedding]
    entries = lists.entries[leg.start : leg.end]
    if len(entries) < len(embeddings) or leg.source >= leg.target:
        return len(entries) == len(embeddings)
    state.work += len(entries)
    covered = 0  # no join is under way, so `child` can mark the embeddings that are counted
    for entry in entries:
        embedding = lists.embeddings[entry.parent]
        if embedding.child == NO_EMBEDDING and (
            entry.tag & BRIDGE or not _is_within_reach(graph, code, lists, queue, leg, entry, state)
        ):
            embedding.child = entry.parent
            covered += 1
    for embedding in embeddings:
        embedding.child = NO_EMBEDDING
    return covered == len(embeddings)


@inner
def _is_within_reach(
    graph: ArcGraph,
    code: Code,
    lists: EmbeddingLists,
    queue: NDArray,
    leg: Row,
    entry: Row,
    state: Row,
) -> bool:
    """Whether free vertices lead from the entry's to an arc that a step after the leg may take."""
    stamp_images(lists, code.steps, entry.parent, state)
    reached = state.stamp + state.vertices
    queue[0], lists.stamps[entry.vertex] = entry.vertex, reached
    at, end = 0, 1
    while at < end:
        for arc in graph.arcs[graph.first[queue[at]] : graph.first[queue[at] + ONE]]:
            place = lists.stamps[arc.to] - state.stamp
            state.work += 1
            if arc.tag & BRIDGE or place == state.vertices:
                continue
            if place < 0:
                if end == len(queue):
                    return True
                queue[end], lists.stamps[arc.to] = arc.to, reached
                end += 1
                continue
            arc_type = graph.arc_types[arc.arc_type].reverse
            is_later = place < leg.source or (place == leg.source and arc_type > leg.arc_type)
            is_open = leg.arc_type >= code.vertices[leg.source].floor
            if arc_type >= code.vertices[place].floor and (is_later or not is_open):
                return True
        at += 1
    return False
