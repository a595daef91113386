"""A pattern as the steps that build it, one edge at a time."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from subdue_dist.common.jit.record_arrays import NONE
from subdue_dist.model.typed_graph import TypedGraph


class Step(NamedTuple):
    """An edge from a vertex that the pattern has, to another or to the next new one."""

    near: int
    half_type: int
    far: int
    after: int = NONE
    before: int = NONE
    """In an ordered tree, the siblings between which a new child comes."""


Steps = tuple[Step, ...]


def vertex_count(steps: Steps) -> int:
    return 1 + max(step.far for step in steps)


def vertex_labels(steps: Steps, graph: TypedGraph) -> list[int]:
    labels = [int(graph.near_label[steps[0].half_type])]
    for step in steps:
        if step.far == len(labels):
            labels.append(int(graph.near_label[step.half_type ^ 1]))
    return labels


def arcs(steps: Steps) -> list[tuple[int, int, int]]:
    """The source, the target and the type of each edge."""
    return [
        (far, near, half >> 1) if half & 1 else (near, far, half >> 1)
        for near, half, far, _, _ in steps
    ]


@lru_cache(maxsize=1 << 13)
def type_counts(steps: Steps) -> Counter[int]:
    """The result is shared, and must not be changed."""
    return Counter(step.half_type >> 1 for step in steps)


def half_edges(steps: Steps, graph: TypedGraph) -> list[list[tuple[int, int]]]:
    """For each vertex, the half-edge type and the neighbour of each of its edges."""
    own: list[list[tuple[int, int]]] = [[] for _ in range(vertex_count(steps))]
    for near, half_type, far, _, _ in steps:
        own[near].append((half_type, far))
        if far != near:
            own[far].append((graph.reverse(half_type), near))
    return own


def children(steps: Steps) -> list[list[int]]:
    """For each node of a tree, its children, in their order if they have one."""
    below: list[list[int]] = [[] for _ in range(len(steps) + 1)]
    for step, (parent, child, _) in zip(steps, arcs(steps), strict=True):
        siblings = below[parent]
        siblings.insert(
            len(siblings) if step.before == NONE else siblings.index(step.before), child
        )
    return below


def twin_counts(steps: Steps, graph: TypedGraph) -> list[int]:
    """The size of each class of vertices of which any two can be swapped."""
    own = half_edges(steps, graph)

    def neighbours(vertex: int, other: int) -> list[tuple[int, int]]:
        names = {vertex: -1, other: -2}
        return sorted((half, names.get(far, far)) for half, far in own[vertex])

    alike: dict[tuple[int, ...], list[list[int]]] = {}
    for vertex, halves in enumerate(own):
        classes = alike.setdefault(tuple(sorted(half for half, _ in halves)), [])
        for members in classes:
            if neighbours(vertex, members[0]) == neighbours(members[0], vertex):
                members.append(vertex)
                break
        else:
            classes.append([vertex])
    return [len(members) for classes in alike.values() for members in classes]
