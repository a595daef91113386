"""Plans the search for one pattern's occurrences, and runs it a slice at a time."""

import heapq
from collections import Counter
from collections.abc import Iterator

import numpy as np

from subdue_dist.common.jit.record_arrays import NONE, Ints, Table, table_of
from subdue_dist.frequent.arcs import Adjacency
from subdue_dist.frequent.matching import NEED, PROGRESS, ROLE, Examples, Puzzle, find_occurrences
from subdue_dist.model.graph import Graph

SLICE = 1 << 21
_ROWS_A_SLICE = 2048
_WORK_OF_PLANNING = 2000
"""For each role, so that a budget of work also bounds the time spent outside the kernel."""

Links = list[list[tuple[int, int]]]
"""For each role, the far end and the kind of each of its arcs."""


class Matcher:
    def __init__(self, graph: Graph, adjacency: Adjacency) -> None:
        self._graph, self._adjacency = graph, adjacency
        self.work = 0

    def occurrences(
        self, steps: Ints, examples: Ints, limit: int, above: Ints | None = None
    ) -> Iterator[Ints]:
        """Yield, slice by slice, rows of an example and the vertices that hold the pattern.

        There are at most `limit` rows for an example. With `above`, from the pattern's canonical
        test, no two of them differ by a symmetry of the pattern only.
        """
        start = self._graph.example_start
        width = int((start[examples + 1] - start[examples]).max())
        puzzle = _plan(steps, self._adjacency.kinds, above, width)
        chosen = Examples(np.array(examples), start, self._graph.vertex_label)
        state = table_of(PROGRESS, limit=[limit])
        progress = state[0]
        self.work += _WORK_OF_PLANNING * len(puzzle.roles)
        while progress.done < len(examples):
            rows = np.empty((_ROWS_A_SLICE, 1 + len(puzzle.roles)), np.int32)
            progress.rows = progress.work = 0
            find_occurrences(self._adjacency, puzzle, chosen, state, rows, SLICE)
            self.work += int(progress.work)
            yield rows[: progress.rows].copy()


def _plan(steps: Ints, kinds: Table, above: Ints | None, width: int) -> Puzzle:
    size = int(steps[:, :2].max()) + 1
    links: Links = [[] for _ in range(size)]
    reverses = kinds["reverse"][steps[:, 2]].tolist()
    for (source, target, kind), reverse in zip(steps.tolist(), reverses, strict=True):
        links[source].append((target, kind))
        if source != target:
            links[target].append((source, reverse))
    order, anchors = _placing_order(links)
    lower_roles = [NONE] * size if above is None else above.tolist()
    followers = [0] * size
    for role, lower in reversed(list(enumerate(lower_roles))):
        if lower != NONE and anchors[lower] == anchors[role]:
            followers[lower] += 1 + followers[role]

    ends = np.cumsum([len(own) for own in links])
    roles = table_of(
        ROLE,
        label=kinds["source_label"][[own[0][1] for own in links]],
        first_need=np.r_[0, ends[:-1]],
        end_need=ends,
        position=np.argsort(order),
        anchor=[anchors[role][0] for role in range(size)],
        kind=[anchors[role][1] for role in range(size)],
        above=lower_roles,
        followers=followers,
    )
    allowed, holder = np.empty((size, width), np.bool_), np.empty(width, np.int32)
    return Puzzle(roles, _needs(links), np.array(order, np.int32), allowed, holder)


def _needs(links: Links) -> Table:
    needs = []
    for own in links:
        count = Counter(kind for _, kind in own)
        needs += [(to, kind, count[kind]) for to, kind in own]
    return np.array(needs, NEED)


def _placing_order(links: Links) -> tuple[list[int], dict[int, tuple[int, int]]]:
    """A connected order, and for each role the first neighbour in it and the kind from there.

    Cycles come first, the tightest of them soonest. Narrowing has already vouched for the trees
    that hang off them, so to place those early would only multiply the failures.
    """
    on_cycle = _cyclic_part(links)
    placed_neighbours = [0] * len(links)

    def urgency(role: int) -> tuple[bool, int, int, int]:
        return role not in on_cycle, -placed_neighbours[role], -len(links[role]), role

    queue = [min(map(urgency, range(len(links))))]
    anchors = {queue[0][-1]: (NONE, NONE)}
    order: dict[int, None] = {}
    while queue:
        role = heapq.heappop(queue)[-1]
        if role not in order:
            order[role] = None
            for neighbour, kind in links[role]:
                anchors.setdefault(neighbour, (role, kind))
                placed_neighbours[neighbour] += 1
                heapq.heappush(queue, urgency(neighbour))
    return list(order), anchors


def _cyclic_part(links: Links) -> set[int]:
    """The roles that are left when leaves are taken off for as long as there are any."""
    neighbours = [{to for to, _ in own} - {role} for role, own in enumerate(links)]
    leaves = [role for role, own in enumerate(neighbours) if len(own) == 1]
    for leaf in leaves:
        if neighbours[leaf]:
            stem = neighbours[leaf].pop()
            neighbours[stem].remove(leaf)
            if len(neighbours[stem]) == 1:
                leaves.append(stem)
    return {role for role, own in enumerate(neighbours) if own}
