"""Divides a small graph by greedy graph growing (Farhat, 1988; Karypis and Kumar, 1998)."""

import heapq
from itertools import count

import numpy as np

from subdue_dist.common.jit.record_arrays import Ints


def grown_parts(vertex_count: int, ends: Ints, parts: int) -> Ints:
    """The part of each vertex. `ends` has two rows: the sources and the targets."""
    neighbours: dict[int, list[int]] = {}
    for source, target in ends.T.tolist():
        neighbours.setdefault(source, []).append(target)
        neighbours.setdefault(target, []).append(source)
    owner = np.arange(vertex_count, dtype=np.int32) % parts  # which stands if it has no edge
    free_degree = {vertex: len(near) for vertex, near in neighbours.items()}
    seeds = sorted((degree, vertex) for vertex, degree in free_degree.items())
    share, weight, clock = (len(neighbours) + ends.size) / parts, 0, count()
    for part in range(parts):
        frontier: list[tuple[int, int, int]] = []
        edges_into: dict[int, int] = {}
        while free_degree and weight < share * (part + 1):
            # The vertex that adds least to the cut, or else a seed from the rim of what is left.
            vertex = heapq.heappop(frontier)[-1] if frontier else heapq.heappop(seeds)[-1]
            if free_degree.pop(vertex, None) is None:
                continue
            owner[vertex] = part
            weight += 1 + len(neighbours[vertex])
            for near in neighbours[vertex]:
                if near in free_degree:
                    free_degree[near] -= 1
                    edges_into[near] = edges_into.get(near, 0) + 1
                    cost = free_degree[near] - edges_into[near]
                    heapq.heappush(frontier, (cost, next(clock), near))
                    heapq.heappush(seeds, (free_degree[near], near))
    return owner
