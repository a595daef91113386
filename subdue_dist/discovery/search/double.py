"""Doubles a pattern in a periodic graph, by joining an instance to the one beside it.

On a lattice or a polymer only whole tiles pack well, and the shapes between one tile and the next
are worth too little for a beam that grows edge by edge to get through them.
"""

from collections import Counter

import numpy as np

from subdue_dist.isomorphism.match import Instances
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern

_LARGEST_TILE = 64
_LEAST_COVERAGE = 0.6
_MOST_ENTRIES = 1000


def may_double(part: Part, count: int, size: int) -> bool:
    """Whether so many instances of so many vertices tile most of the part."""
    tiles = count * size >= _LEAST_COVERAGE * part.piece.owned
    return tiles and count >= 4 and 2 * size <= _LARGEST_TILE


def doubled(part: Part, instances: Instances) -> list[Pattern]:
    """Patterns of two adjacent instances, if the instances tile most of the part."""
    count, size = instances.shape
    if not may_double(part, count, size):
        return []
    instance_of = np.full(part.piece.size, -1, np.int32)
    instance_of[instances] = np.arange(count)[:, None]
    start = part.piece.adjacency.start
    patterns = []
    for index in (0, count // 2):
        members = instances[index]
        if (start[members + 1] - start[members]).sum() > _MOST_ENTRIES:
            continue
        contacts = Counter(
            instance_of[neighbour]
            for member in members
            for _, neighbour in part.piece.adjacency.entries_of(member)
            if instance_of[neighbour] not in (-1, index)
        )
        for other, _ in contacts.most_common(1):
            patterns.append(_induced(part, [*members.tolist(), *instances[other].tolist()]))
    return patterns


def _induced(part: Part, vertices: list[int]) -> Pattern:
    catalogue, labels = part.catalogue, part.catalogue.labels
    column = {vertex: index for index, vertex in enumerate(vertices)}
    edges = []
    for vertex in vertices:
        for half_type, neighbour in part.piece.adjacency.entries_of(vertex):
            if neighbour in column and half_type % 2 == 0:
                edge_type = catalogue.edge_type_of(half_type)
                if not edge_type.is_symmetric or vertex <= neighbour:
                    ends = column[vertex], column[neighbour]
                    edges.append(Edge(*ends, labels[edge_type.label], edge_type.directed))
    vertex_labels = part.piece.vertices.label[vertices].tolist()
    return Pattern(tuple(labels[label] for label in vertex_labels), tuple(edges))
