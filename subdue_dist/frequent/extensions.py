"""The tally of a pattern's one-edge extensions over its embeddings, in a hash table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type
from subdue_dist.frequent.arcs import Adjacency
from subdue_dist.frequent.code import FINISHED, Code
from subdue_dist.frequent.embeddings import COMPLETE, Embeddings
from subdue_dist.frequent.state import FREQUENT, MAXIMAL

EXTENSION = row_type(
    source=np.int32,
    target=np.int32,
    kind=np.int32,
    taken=np.bool_,
    rival=np.bool_,  # the matcher may yet show that it has the support to displace the pattern
    proven=np.int32,  # examples in which a stored embedding has it
    possible=np.int32,  # those, and the sampled examples that have an edge of its kind
    last_example=np.int32,
    sure_rows=np.int32,  # embeddings that have it as a closing edge or as a bridge
    last_row=np.int32,
)


class Tally(NamedTuple):
    slots: Table
    used: Ints
    """The slots taken, in order. It is half as long, so the table never fills."""
    stamps: NDArray[np.int64]
    """For each vertex of the embedding being scanned, the state's stamp plus its role."""


class Stock(NamedTuple):
    """The kinds of arc that each example has."""

    first: NDArray[np.int64]
    kinds: Ints


def empty_tally(capacity: int, vertex_count: int) -> Tally:
    slots, used = np.zeros(2 * capacity, EXTENSION), np.zeros(capacity, np.int32)
    return Tally(slots, used, np.full(vertex_count, NONE, np.int64))


@inner
def begin_tally(tally: Tally, vertices: Table, level: Row, state: Row) -> None:
    for at in range(state.extensions):
        tally.slots[tally.used[at]].taken = False
    state.extensions = state.rows = 0
    state.cursor, state.sampled = level.first_group, False
    # Where no child grows, an extension matters only if it can displace the pattern.
    support = level.end_group - level.first_group
    displacing = support + 1 if state.keep == FREQUENT else support
    if state.keep == MAXIMAL:
        displacing = state.min_support
    for role in range(state.vertices):
        vertex = vertices[role]
        vertex.needed = displacing if vertex.floor == FINISHED else state.min_support
        vertex.most = 0


@inner
def count_extensions(
    adjacency: Adjacency, code: Code, embeddings: Embeddings, tally: Tally, state: Row, stock: Stock
) -> None:
    """Tally the group at the cursor, and move on."""
    group, width = embeddings.groups[state.cursor], state.vertices + 1
    state.examples_left = embeddings.levels[state.depth].end_group - state.cursor
    for row in range(group.start, group.start + group.rows * width, width):
        images = embeddings.cells[row + 1 : row + width]
        _scan_row(adjacency, code.vertices, images, group.example, tally, state)
    if group.status != COMPLETE:
        state.sampled = True
        for at in range(stock.first[group.example], stock.first[group.example + 1]):
            _suppose(adjacency.kinds, code.vertices, stock.kinds[at], group.example, tally, state)
    state.cursor += 1


@inner
def _scan_row(
    adjacency: Adjacency, vertices: Table, images: Ints, example: int, tally: Tally, state: Row
) -> None:
    """Whether a pattern is closed depends on all its extensions, not only on its children."""
    first, arcs, _ = adjacency
    size, stamp, everywhere = len(images), state.stamp, state.keep != FREQUENT
    for role in range(size):
        tally.stamps[np.uint32(images[role])] = stamp + role
    source = size - 1
    while source != NONE:
        vertex, image = vertices[source], images[source]
        is_hopeful = vertex.most + state.examples_left >= vertex.needed
        if is_hopeful and first[image + 1] - first[image] > vertex.degree:
            floor = 0 if everywhere else vertex.floor
            closes = everywhere or source == size - 1
            state.work += first[image + 1] - first[image]
            for at in range(first[image], first[image + 1]):
                arc = arcs[np.uint64(at)]
                target = tally.stamps[np.uint32(arc.to)] - stamp
                if arc.kind < floor or (target >= 0 and (target > source or not closes)):
                    continue
                if target >= 0 and target == vertex.parent and arc.kind == vertex.kind_back:
                    continue
                extension = _find(tally, state, source, size if target < 0 else target, arc.kind)
                extension.proven += _count_example(extension, vertex, example)
                if everywhere and extension.last_row != state.rows and (target >= 0 or arc.bridge):
                    extension.last_row = state.rows
                    extension.sure_rows += 1
        source = source - 1 if everywhere else vertex.parent
    state.stamp += size
    state.rows += 1
    state.work += size


@inner
def _count_example(extension: Row, vertex: Row, example: int) -> bool:
    """Count the example as one that may have the extension, and tell whether that is news."""
    if extension.last_example == example:
        return False
    extension.last_example = example
    extension.possible += 1
    vertex.most = max(vertex.most, extension.possible)
    return True


@inner
def _suppose(
    kinds: Table, vertices: Table, kind: int, example: int, tally: Tally, state: Row
) -> None:
    """Count an edge of this kind as possible in the example, wherever its labels fit."""
    size, everywhere, look = state.vertices, state.keep != FREQUENT, kinds[kind]
    state.work += size
    for source in range(size):
        vertex = vertices[source]
        if vertex.label != look.source_label or vertex.most + state.examples_left < vertex.needed:
            continue
        state.work += size
        for target in range(0 if everywhere or source == size - 1 else size, size + 1):
            closes = target <= source and vertices[target].label == look.target_label
            if (closes or target == size) and look.loop == (target == source):
                _count_example(_find(tally, state, source, target, kind), vertex, example)


@inner
def _find(tally: Tally, state: Row, source: int, target: int, kind: int) -> Row:
    """The extension's entry. With `used` full it is scratch, as the tally must be done again."""
    mask = len(tally.slots) - 1
    slot = ((int(kind) * 40503 + source * 9973 + target * 63689) * 1021 >> 7) & mask
    extension = tally.slots[slot]
    while extension.taken:
        if extension.kind == kind and extension.source == source and extension.target == target:
            return extension
        slot = (slot + 1) & mask
        extension = tally.slots[slot]
    if state.extensions < len(tally.used):
        tally.used[state.extensions] = slot
        state.extensions += 1
        extension.taken, extension.rival = True, False
        extension.source, extension.target, extension.kind = source, target, kind
        extension.proven = extension.possible = extension.sure_rows = 0
        extension.last_example = extension.last_row = NONE
    return extension
