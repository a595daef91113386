"""The short cycles through the edges of one type, from which a candidate may start to grow."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import evenly
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.record_arrays import NONE
from subdue_dist.isomorphism.edge_disjoint import COVERED, Packer
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT
from subdue_dist.model.steps import Step, Steps
from subdue_dist.model.typed_graph import Incidence

_SAMPLED_EDGES, _FIRST_EDGES = 48, 12
"""How many edges are searched for a cycle, and how many if none has one."""
_LONGEST_CYCLE, _MOST_REACHED = 8, 256


class CycleFinder:
    def __init__(self, packer: Packer) -> None:
        self._packer = packer
        self._place = np.full(len(packer.graph.vertex_label), NONE, np.int32)
        """For each vertex, its row in the queue."""

    def cycles(self, roots: NDArray[np.int32], half_type: int) -> list[Steps]:
        """The shortest cycles of three edges or more through some `roots`, the commonest first."""
        rows = evenly(len(roots), _SAMPLED_EDGES)
        # The first few, too, should be spread over the input.
        turns = np.arange(len(rows)) % (_SAMPLED_EDGES // _FIRST_EDGES)
        roots = roots[rows[np.argsort(turns, kind="stable")]]
        paths = np.full((len(roots), _LONGEST_CYCLE - 1), NONE, np.int64)
        queue = np.empty((_MOST_REACHED, 4), np.int64)
        graph, taken = self._packer.graph.incidence, self._packer.taken
        _shortest_cycles(graph, taken, roots, self._place, queue, paths)
        found = []
        for path, count in Counter(map(tuple, paths[paths[:, 0] >= 0].tolist())).most_common():
            halves = [half_type, *(half for half in path if half >= 0)]
            if count > 1:
                found.append(tuple(Step(v, h, (v + 1) % len(halves)) for v, h in enumerate(halves)))
        return found


@kernel
def _shortest_cycles(
    graph: Incidence,
    taken: NDArray[np.int32],
    roots: NDArray[np.int32],
    place: NDArray[np.int32],
    queue: NDArray[np.int64],
    out: NDArray[np.int64],
) -> None:
    """Breadth first from each edge's target to its source. `out` gets the half-edge types.

    A row of the queue is a vertex, the row it was reached from, by which type, and its distance.
    """
    (start, entry), found = graph.adjacency, 0
    for index in range(len(roots)):
        if index == _FIRST_EDGES and not found:
            break
        origin, goal = graph.target[roots[index]], graph.source[roots[index]]
        queue[0, 0], queue[0, 3], place[origin] = origin, 0, 0
        done, queued = 0, 1
        while done < queued and place[goal] == NONE and queue[done, 3] < out.shape[1]:
            first = start[queue[done, 0]]
            for slot in range(first, min(start[queue[done, 0] + 1], first + _MOST_REACHED)):
                vertex = entry[slot] & NEIGHBOUR_MASK
                is_wanted = done > 0 if vertex == goal else queued < len(queue) - 1
                if is_wanted and place[vertex] == NONE and taken[graph.edge[slot]] != COVERED:
                    queue[queued, 0], queue[queued, 1] = vertex, done
                    queue[queued, 2] = entry[slot] >> TYPE_SHIFT
                    queue[queued, 3], place[vertex] = queue[done, 3] + 1, queued
                    queued += 1
                    if vertex == goal:
                        break
            done += 1
        row = place[goal]
        found += row > 0
        while row > 0:
            out[index, queue[row, 3] - 1], row = queue[row, 2], queue[row, 1]
        for row in range(queued):
            place[queue[row, 0]] = NONE
