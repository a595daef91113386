"""The embeddings of the pattern in hand and of its ancestors, as a stack of levels.

As in Nijssen and Kok's Gaston, an embedding is an embedding of the parent and one more vertex. A
level also has its pattern's *legs*: the frequent one-edge extensions, each with an entry for every
way to extend an embedding by it. So a leg's entries are the embeddings of a child. Embeddings and
entries are in the order of their examples.

An example with too many embeddings becomes *unlisted*: none of them is stored, at that level or
below, and the matcher is asked whether it holds each larger pattern.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.bits import ONE
from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type, table_of
from subdue_dist.frequent.arcs import BIT_MASK, DEGREE_SHIFT, MOST_DEGREE, ArcGraph
from subdue_dist.frequent.code import TARGET

BASE_ALLOWANCE, ALLOWANCE_PER_ARC = 1 << 18, 16
BASE_ENTRIES, ENTRIES_PER_ARC, MOST_ENTRIES = 1 << 22, 16, 1 << 26
FIRST_LEGS = 1024
NO_EMBEDDING = 0

# Indices are unsigned, which spares the test for a negative one.
ENTRY = row_type(
    parent=np.uint32, example=np.int32, vertex=np.uint32, back=np.uint32, tag=np.uint32
)
EMBEDDING = row_type(
    parent=np.uint32,
    vertex=np.uint32,  # that the last step leads to
    signature=np.uint64,  # has the bit of each of its vertices
    example=np.int32,
    weight=np.uint32,  # the arcs at its vertices, which bound its entries
    # While joining: its children, as a linked list.
    child=np.uint32,
    sibling=np.uint32,
)
LEG = row_type(
    source=np.int32,
    target=np.int32,
    arc_type=np.int32,
    support=np.int32,  # among the listed examples
    possible=np.int32,  # unlisted examples that have an arc of its type
    start=np.uint32,
    end=np.uint32,
    is_useless=np.bool_,  # no minimum code below has it
    # What its child has shown to be infrequent. That holds wherever the leg is inherited, too.
    is_dead_end=np.bool_,  # any leg of its new vertex
    excluded=np.uint64,  # the legs with these bits
    bit=np.uint64,  # its own, or 0 once there are none left
    # While scanning.
    last_example=np.int32,
    slot=np.int32,
    kept=np.bool_,
    rival=np.bool_,  # the matcher may yet show that it has the support to displace the pattern
)
LEVEL = row_type(
    first_embedding=np.int64,
    end_embedding=np.int64,
    first_leg=np.int64,
    end_leg=np.int64,
    first_unlisted=np.int64,
    end_unlisted=np.int64,
    end_entry=np.int64,
    next_bit=np.uint64,
)


class EmbeddingLists(NamedTuple):
    levels: Table
    embeddings: Table
    legs: Table
    entries: Table
    unlisted: Ints
    examples: Ints
    """All that hold the pattern in hand, in order."""
    allowance: NDArray[np.int64]
    """For each example, the most that its embeddings may weigh."""
    least_allowance: int
    stamps: NDArray[np.int64]
    """For each vertex of the embedding last stamped, the stamp plus its place in the pattern."""
    images: NDArray[np.uint32]
    """Those vertices."""


def empty_lists(graph: ArcGraph, example_arcs: NDArray[np.int64], depth: int) -> EmbeddingLists:
    """Room that is never touched costs nothing, so only the legs need to grow."""
    arcs, examples = int(example_arcs.sum()), len(example_arcs)
    room = min(BASE_ENTRIES + ENTRIES_PER_ARC * arcs, MOST_ENTRIES)
    return EmbeddingLists(
        levels=np.zeros(depth + 1, LEVEL),
        embeddings=np.zeros(1 + arcs + room // 2, EMBEDDING),
        legs=np.zeros(FIRST_LEGS, LEG),
        entries=np.zeros(4 + arcs + room, ENTRY),
        # An example is on level n only if it has n edges.
        unlisted=np.empty(arcs + examples, np.int32),
        examples=np.empty(examples + 1, np.int32),
        allowance=np.minimum(BASE_ALLOWANCE + ALLOWANCE_PER_ARC * example_arcs, MOST_DEGREE - 1),
        least_allowance=BASE_ALLOWANCE,
        stamps=np.full(len(graph.first), NONE, np.int64),
        images=np.zeros(depth + 1, np.uint32),
    )


def fill_first_level(lists: EmbeddingLists, step: Ints, arcs: Table, origins: Table) -> None:
    """Give level 0 one leg, with an embedding of the vertex that each of its arcs leaves."""
    count, example = len(arcs), origins["example"]
    lists.embeddings[1 : 1 + count] = origins
    lists.entries[:count] = table_of(
        ENTRY,
        parent=1 + np.arange(count),
        example=example,
        vertex=arcs["to"],
        back=arcs["back"],
        tag=arcs["tag"],
    )
    leg = lists.legs[0]
    leg.source, leg.target, leg.arc_type = step
    leg.start, leg.end, leg.support = 0, count, 1 + np.count_nonzero(np.diff(example))
    lists.levels[0] = (1, 1 + count, 0, 1, 0, 0, count, 1)


@inlined
def list_examples(lists: EmbeddingLists, state: Row) -> None:
    """Merge the examples of the pattern's leg with the unlisted ones that were confirmed."""
    leg, examples = lists.legs[state.leg], lists.examples
    count, last = 0, NONE
    for entry in lists.entries[leg.start : leg.end]:
        examples[np.uint64(count)] = entry.example
        count += entry.example != last
        last = entry.example
    first = lists.levels[state.depth - 1].end_unlisted
    for left in range(state.confirmed, 0, -1):
        while count > 0 and examples[count - 1] > lists.unlisted[first + left - 1]:
            examples[count + left - 1] = examples[count - 1]
            count -= 1
        examples[count + left - 1] = lists.unlisted[first + left - 1]


@inlined
def begin_level(lists: EmbeddingLists, state: Row, halvings: int) -> None:
    """Make embeddings of the leg's entries, within the allowances halved so many times."""
    parent, level = lists.levels[state.depth - 1], lists.levels[state.depth]
    leg, embeddings = lists.legs[state.leg], lists.embeddings
    level.first_embedding = level.end_embedding = parent.end_embedding
    level.first_leg = level.end_leg = parent.end_leg
    level.first_unlisted = parent.end_unlisted
    level.end_unlisted = parent.end_unlisted + state.confirmed
    level.end_entry, level.next_bit = parent.end_entry, parent.next_bit
    # A level takes at most half of the room that is left, so that deeper ones get some.
    state.limit = (parent.end_entry + len(lists.entries)) // 2
    state.weight = state.scanned = 0
    state.work += leg.end - leg.start
    if level.first_embedding + leg.end - leg.start > len(embeddings):
        for at in range(state.support):
            lists.unlisted[level.first_unlisted + at] = lists.examples[at]
        level.end_unlisted = level.first_unlisted + state.support
        return
    any_order = not state.repeats
    forward, end, total = leg.source < leg.target, level.first_embedding, 0
    for entry in lists.entries[leg.start : leg.end]:
        old, new, tag = embeddings[entry.parent], embeddings[np.uint64(end)], entry.tag
        weight = np.int64(old.weight) + forward * np.int64(tag >> DEGREE_SHIFT)
        new.parent, new.example, new.vertex = entry.parent, entry.example, entry.vertex
        new.signature = old.signature | ONE << (tag & BIT_MASK)
        new.weight, new.child = weight, NO_EMBEDDING
        is_kept = any_order | (entry.vertex > old.vertex)
        end, total = end + is_kept, total + weight * is_kept
    level.end_embedding, state.weight = end, total
    if total > lists.least_allowance >> halvings:
        _unlist_heavy_examples(lists, level, state, halvings)


@inner
def _unlist_heavy_examples(lists: EmbeddingLists, level: Row, state: Row, halvings: int) -> None:
    embeddings, at, end = lists.embeddings, level.first_embedding, level.end_embedding
    level.end_embedding = at
    while at < end:
        start, example, weight = at, embeddings[at].example, 0
        while at < end and embeddings[at].example == example:
            weight += embeddings[at].weight
            at += 1
        if weight > lists.allowance[example] >> halvings:
            lists.unlisted[level.end_unlisted] = example
            level.end_unlisted += 1
            state.weight -= weight
            continue
        if start > level.end_embedding:
            for offset in range(at - start):
                embeddings[level.end_embedding + offset] = embeddings[start + offset]
        level.end_embedding += at - start


@inner
def stamp_images(lists: EmbeddingLists, steps: Ints, index: int, state: Row) -> None:
    """Fill `images` and `stamps` from an embedding of the pattern in hand."""
    state.stamp += len(lists.images)
    embedding = lists.embeddings[index]
    for step in range(state.depth - 1, -2, -1):
        place = steps[step, TARGET] if step >= 0 else 0
        lists.images[place] = embedding.vertex
        lists.stamps[embedding.vertex] = state.stamp + place
        embedding = lists.embeddings[embedding.parent]
    state.work += state.depth
