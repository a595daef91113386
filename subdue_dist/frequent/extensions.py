"""The supports of a pattern's one-edge extensions over its embeddings, in a hash table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type
from subdue_dist.frequent.arcs import ArcGraph
from subdue_dist.frequent.code import FINISHED, Code
from subdue_dist.frequent.embeddings import COMPLETE, EmbeddingLists
from subdue_dist.frequent.state import FREQUENT, MAXIMAL
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT

EXTENSION = row_type(
    source=np.int32,
    target=np.int32,
    arc_type=np.int32,
    taken=np.bool_,
    rival=np.bool_,  # the matcher may yet show that it has the support to displace the pattern
    proven=np.int32,  # examples in which a stored embedding has it
    possible=np.int32,  # those, and the sampled examples that have an arc of its type
    last_example=np.int32,
    sure_rows=np.int32,  # embeddings that have it as a closing edge or as a bridge
    last_row=np.int32,
)


class ExtensionTable(NamedTuple):
    slots: Table
    used: Ints
    """The slots taken, in order. It is half as long, so the table never fills."""
    stamps: NDArray[np.int64]
    """For each vertex of the embedding being scanned, the stamp plus its place in the row."""


class ExampleTypes(NamedTuple):
    """The arc types that each example has."""

    first: NDArray[np.int64]
    arc_types: Ints


def empty_extensions(capacity: int, vertex_count: int) -> ExtensionTable:
    slots, used = np.zeros(2 * capacity, EXTENSION), np.zeros(capacity, np.int32)
    return ExtensionTable(slots, used, np.full(vertex_count, NONE, np.int64))


@inner
def begin_counting(extensions: ExtensionTable, vertices: Table, level: Row, state: Row) -> None:
    for at in range(state.extensions):
        extensions.slots[extensions.used[at]].taken = False
    state.extensions = state.rows = 0
    state.cursor, state.sampled = level.first_group, False
    # Where no child grows, an extension matters only if it can displace the pattern.
    support = level.end_group - level.first_group
    displacing = support + 1 if state.keep == FREQUENT else support
    if state.keep == MAXIMAL:
        displacing = state.min_support
    for place in range(state.vertices):
        vertex = vertices[place]
        vertex.needed = displacing if vertex.floor == FINISHED else state.min_support
        vertex.most = 0


@inner
def count_extensions(
    graph: ArcGraph,
    code: Code,
    embeddings: EmbeddingLists,
    extensions: ExtensionTable,
    state: Row,
    example_types: ExampleTypes,
) -> None:
    """Count over the group at the cursor, and move on."""
    group, width = embeddings.groups[state.cursor], state.vertices + 1
    state.examples_left = embeddings.levels[state.depth].end_group - state.cursor
    for row in range(group.start, group.start + group.rows * width, width):
        images = embeddings.cells[row + 1 : row + width]
        _scan_row(graph, code.vertices, images, group.example, extensions, state)
    if group.status != COMPLETE:
        state.sampled = True
        for at in range(example_types.first[group.example], example_types.first[group.example + 1]):
            _count_possible(
                graph.arc_types,
                code.vertices,
                example_types.arc_types[at],
                group.example,
                extensions,
                state,
            )
    state.cursor += 1


@inner
def _scan_row(
    graph: ArcGraph,
    vertices: Table,
    images: Ints,
    example: int,
    extensions: ExtensionTable,
    state: Row,
) -> None:
    """Whether a pattern is closed depends on all its extensions, not only on its children."""
    (first, entry), flags, _ = graph
    size, stamp, everywhere = len(images), state.stamp, state.keep != FREQUENT
    for place in range(size):
        extensions.stamps[np.uint32(images[place])] = stamp + place
    source = size - 1
    while source != NONE:
        vertex, image = vertices[source], images[source]
        may_matter = vertex.most + state.examples_left >= vertex.needed
        if may_matter and first[image + 1] - first[image] > vertex.degree:
            floor = 0 if everywhere else vertex.floor
            closes = everywhere or source == size - 1
            state.work += first[image + 1] - first[image]
            for at in range(first[image], first[image + 1]):
                arc = entry[np.uint64(at)]  # unsigned, which spares the test for a negative index
                arc_type = arc >> TYPE_SHIFT
                target = extensions.stamps[np.uint32(arc & NEIGHBOUR_MASK)] - stamp
                if arc_type < floor or (target >= 0 and (target > source or not closes)):
                    continue
                if target >= 0 and target == vertex.parent and arc_type == vertex.type_back:
                    continue
                extension = _find(
                    extensions, state, source, size if target < 0 else target, arc_type
                )
                extension.proven += _count_example(extension, vertex, example)
                is_news = everywhere and extension.last_row != state.rows
                if is_news and (target >= 0 or flags[at].bridge):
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
def _count_possible(
    arc_types: Table,
    vertices: Table,
    arc_type: int,
    example: int,
    extensions: ExtensionTable,
    state: Row,
) -> None:
    """Count an arc of this type as possible in the example, wherever its labels fit."""
    size, everywhere, row = state.vertices, state.keep != FREQUENT, arc_types[arc_type]
    state.work += size
    for source in range(size):
        vertex = vertices[source]
        if vertex.label != row.source_label or vertex.most + state.examples_left < vertex.needed:
            continue
        state.work += size
        for target in range(0 if everywhere or source == size - 1 else size, size + 1):
            closes = target <= source and vertices[target].label == row.target_label
            if (closes or target == size) and row.loop == (target == source):
                _count_example(_find(extensions, state, source, target, arc_type), vertex, example)


@inner
def _find(extensions: ExtensionTable, state: Row, source: int, target: int, arc_type: int) -> Row:
    """The extension's entry. With `used` full it is scratch, as all must be counted again."""
    mask = len(extensions.slots) - 1
    slot = (
        (int(arc_type) * 40503 + np.int64(source) * 9973 + np.int64(target) * 63689) * 1021 >> 7
    ) & mask
    extension = extensions.slots[slot]
    while extension.taken:
        if (
            extension.arc_type == arc_type
            and extension.source == source
            and extension.target == target
        ):
            return extension
        slot = (slot + 1) & mask
        extension = extensions.slots[slot]
    if state.extensions < len(extensions.used):
        extensions.used[state.extensions] = slot
        state.extensions += 1
        extension.taken, extension.rival = True, False
        extension.source, extension.target, extension.arc_type = source, target, arc_type
        extension.proven = extension.possible = extension.sure_rows = 0
        extension.last_example = extension.last_row = NONE
    return extension
