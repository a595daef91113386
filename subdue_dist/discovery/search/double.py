"""Doubles a pattern in a periodic graph, by joining an instance to the one beside it.

On a lattice or a polymer only whole tiles pack well, and the shapes between one tile and the next
are worth too little for a beam that grows edge by edge to get through them.
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import and_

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
    patterns = []
    for index in (0, count // 2):
        members = instances[index]
        if part.piece.adjacency.degrees_of(members).sum() > _MOST_ENTRIES:
            continue
        contacts = Counter(
            instance_of[neighbour]
            for member in members
            for _, neighbour in part.piece.adjacency.entries_of(member)
            if instance_of[neighbour] not in (-1, index)
        )
        for other, _ in contacts.most_common(1):
            patterns.append(common_pattern(part, [[*members.tolist(), *instances[other].tolist()]]))
    return patterns


def common_pattern(part: Part, embeddings: list[list[int]]) -> Pattern:
    """The edges that all of these lists of vertices have between the same places."""
    edges = reduce(and_, (Counter(_induced_edges(part, vertices)) for vertices in embeddings))
    labels = part.piece.vertices.label[embeddings[0]].tolist()
    return Pattern(tuple(part.catalogue.labels[each] for each in labels), tuple(edges.elements()))


def _induced_edges(part: Part, vertices: list[int]) -> Iterator[Edge]:
    catalogue, labels = part.catalogue, part.catalogue.labels
    column = {vertex: index for index, vertex in enumerate(vertices)}
    for vertex in vertices:
        for half_type, neighbour in part.piece.adjacency.entries_of(vertex):
            if neighbour in column and half_type % 2 == 0:
                edge_type = catalogue.edge_type_of(half_type)
                if not edge_type.is_symmetric or column[vertex] <= column[neighbour]:
                    ends = column[vertex], column[neighbour]
                    yield Edge(*ends, labels[edge_type.label], edge_type.directed)
