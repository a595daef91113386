"""A pattern as a DFS code: its edges, in the order in which a depth-first search meets them.

A step is (source, target, arc type). It is *forward* if the target is a new vertex; otherwise it
*closes* a cycle from the newest vertex. Of the steps that could come next, closing ones are least,
by target and then type; forward ones follow, from the deepest source first, and then by type.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import NONE, Ints, Row, Table, row_type
from subdue_dist.frequent.arcs import INWARD, NEXT_COPY, UNDIRECTED
from subdue_dist.model.pattern import Edge, Pattern

SOURCE, TARGET, TYPE = 0, 1, 2
FINISHED = 2**31 - 1
"""The floor of a vertex that the traversal has left for good."""

VERTEX = row_type(
    label=np.int32,
    parent=np.int32,
    entry=np.int32,  # the step that brought the vertex in
    type_back=np.int32,  # of that step's arc to the parent
    degree=np.int32,
    last_link=np.int32,
    floor=np.int32,  # no minimum code that starts with this one adds a lower arc type here
)
LINK = row_type(to=np.int32, arc_type=np.int32, previous=np.int32)


class Code(NamedTuple):
    steps: Ints
    vertices: Table
    links: Table
    """Each vertex's arcs within the pattern, as a linked list."""


def empty_code(most_edges: int) -> Code:
    steps = np.zeros((most_edges, 3), np.int32)
    return Code(steps, np.zeros(most_edges + 2, VERTEX), np.zeros(2 * most_edges, LINK))


def pattern_of(steps: Ints, arc_types: Table, labels: tuple[str, ...]) -> Pattern:
    vertices, edges = [labels[arc_types[steps[0, TYPE]].source_label]], []
    for (source, target, _), arc_type in zip(
        steps.tolist(), arc_types[steps[:, TYPE]], strict=True
    ):
        if target == len(vertices):
            vertices.append(labels[arc_type.target_label])
        ends = (target, source) if arc_type.direction == INWARD else (source, target)
        edges.append(Edge(*ends, labels[arc_type.label], bool(arc_type.direction != UNDIRECTED)))
    return Pattern(tuple(vertices), tuple(edges))


@inlined
def lay_out(code: Code, depth: int, arc_types: Table) -> int:
    """Describe the pattern of the first `depth` steps, and return its number of vertices."""
    steps, vertices, links = code
    _begin_vertex(vertices[0], arc_types[steps[0, TYPE]].source_label)
    vertices[0].parent = vertices[0].entry = NONE
    size = 1
    for step in range(depth):
        source, target, arc_type = steps[step, SOURCE], steps[step, TARGET], steps[step, TYPE]
        if target == size:
            _begin_vertex(vertices[size], arc_types[arc_type].target_label)
            vertices[size].parent, vertices[size].entry = source, step
            vertices[size].type_back = arc_types[arc_type].reverse
            size += 1
        _link(vertices[source], links, 2 * step, target, arc_type)
        if source != target:
            _link(vertices[target], links, 2 * step + 1, source, arc_types[arc_type].reverse)
    vertices[size].entry = depth

    vertex = vertices[size - 1]
    vertex.floor = steps[0, TYPE]
    while vertex.parent != NONE:
        vertices[vertex.parent].floor = steps[vertex.entry, TYPE]
        vertex = vertices[vertex.parent]
    return size


@inner
def has_edge(code: Code, source: int, target: int, arc_type: int) -> bool:
    at = code.vertices[source].last_link
    while at != NONE and (code.links[at].to != target or code.links[at].arc_type != arc_type):
        at = code.links[at].previous
    return at != NONE


@inlined
def has_earlier_copies(code: Code, step: Row, arc_types: Table) -> bool:
    """Like parallel edges join a pattern in order."""
    return arc_types[step.arc_type].first_copy or has_edge(
        code, step.source, step.target, step.arc_type - NEXT_COPY
    )


@inlined
def may_follow(code: Code, depth: int, size: int, step: Row, arc_types: Table) -> bool:
    """False only if no minimum code that starts with this one has the step, now or later."""
    if step.target == size:
        return step.arc_type >= code.vertices[step.source].floor
    if (
        step.source != size - 1
        or arc_types[step.arc_type].reverse < code.vertices[step.target].floor
    ):
        return False
    if code.vertices[size - 1].entry == depth - 1:
        return True
    target, arc_type = code.steps[depth - 1, TARGET], code.steps[depth - 1, TYPE]
    return step.target > target or (step.target == target and step.arc_type > arc_type)


@inlined
def repeats_a_step(code: Code, depth: int) -> bool:
    """Whether the last two steps are forward, from one vertex and of one type."""
    steps, last = code.steps, depth - 1
    return (
        last > 0
        and steps[last - 1, SOURCE] == steps[last, SOURCE] < steps[last - 1, TARGET]
        and steps[last - 1, TYPE] == steps[last, TYPE]
    )


@inner
def precedence(step: Row, size: int) -> int:
    """A number that orders the steps that may come next."""
    place = step.target if step.target < size else 2 * size - step.source
    return (np.int64(place) << 32) + step.arc_type


@inner
def _begin_vertex(vertex: Row, label: int) -> None:
    vertex.label, vertex.degree, vertex.last_link, vertex.floor = label, 0, NONE, FINISHED


@inner
def _link(vertex: Row, links: Table, at: int, to: int, arc_type: int) -> None:
    links[at].to, links[at].arc_type, links[at].previous = to, arc_type, vertex.last_link
    vertex.last_link = at
    vertex.degree += 1
