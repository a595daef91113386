"""What compressing by disjoint instances changes, counted without building the compressed graph.

Only the rows that the instances touch are counted again. Vertices of the compressed graph are
known by *keys* that sort as its numbering does: an instance has the least input position among its
vertices, and any other vertex its position plus the number of vertices. So every rank can name a
row without asking another.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import spans
from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.gather import gathered
from subdue_dist.common.jit.prefetch import prefetch
from subdue_dist.discovery.scoring.counts import ROW_SHIFT, MatrixRows, count_rows
from subdue_dist.isomorphism.match import Instances
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency
from subdue_dist.model.description_length import GraphCounts
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern

Indices = NDArray[np.int32]

# For each half-edge type, which end's row holds the edge. A neighbour's row changes once these
# values, added over its edges to instances, reach _CHANGED: by one undirected edge, which may
# move to the instance's row, or by two directed ones, which may fall into one cell.
_THIS_END, _FAR_END, _LOWER_END = range(3)
_CHANGED = 2
_BATCH = 1 << 16
"""The vertices whose cells are sorted together, which then stay in the cache."""
_AHEAD = 32
"""Steps between a prefetch and the use of what it loads."""


class _Matrix(NamedTuple):
    adjacency: Adjacency
    row_end: NDArray[np.uint8]
    position: Indices
    key: Indices


class IncrementalLength:
    def __init__(self, part: Part) -> None:
        piece, edge_types = part.piece, part.catalogue.edge_types
        self._plain_keys = part.catalogue.vertex_count
        directed, loop = edge_types[:, 3] == 1, edge_types[:, 4] == 1
        row_end = np.where(directed[:, None], [_THIS_END, _FAR_END], _LOWER_END).astype(np.uint8)
        row_end[loop] = _THIS_END
        position = piece.vertices.position
        self.key = position + np.int32(self._plain_keys)
        self._matrix = _Matrix(piece.adjacency, row_end.ravel(), position, self.key)
        self.positive = gathered(part.catalogue.positive, piece.vertices.example)
        start, self._ends = piece.adjacency.start, np.empty(piece.owned, np.int32)
        np.subtract(start[1:], start[:-1], out=self._ends)
        if loop.any():
            loops = piece.adjacency.entry[loop[piece.adjacency.entry >> (TYPE_SHIFT + 1)]]
            np.add.at(self._ends, loops & NEIGHBOUR_MASK, 1)
        self._cells = np.empty(
            min(len(piece.adjacency.entry), part.catalogue.edge_count) + 1, np.int64
        )
        self._weight = np.zeros(piece.size, np.uint8)
        self._neighbours = np.zeros(piece.size + 1, np.int32)
        self._width, self._depth = np.zeros((2, piece.owned), np.int32)
        rows = MatrixRows(position, self._width, self._depth)
        in_positive, edges = _count_plain_rows(self._matrix, self.positive, self._neighbours, rows)
        positive = self.positive[: piece.owned]
        self.before = (
            self._counts_of(positive, in_positive),
            self._counts_of(~positive, edges - in_positive),
        )
        """The counts of the positive and of the negative examples."""

    def _counts_of(self, is_chosen: NDArray[np.bool_], edges: int) -> GraphCounts:
        chosen = slice(None) if is_chosen.all() else np.flatnonzero(is_chosen)
        rows = MatrixRows(self.key[chosen], self._width[chosen], self._depth[chosen])
        return GraphCounts(len(rows.width), edges) + rows.counts()

    def change(
        self, pattern: Pattern, instances: Instances, hub_degree: int | None = None
    ) -> GraphCounts:
        """The whole change, if no other instance touches this part.

        The rows of neighbours with more edges than a `hub_degree` are estimated, and not read.
        """
        members = np.sort(instances, axis=None)  # so that memory is read in order
        self.set_keys(instances)
        near, counts = self._changed_neighbours(members), GraphCounts()
        if hub_degree and (is_hub := self._ends[near] > hub_degree).any():
            near, counts = near[~is_hub], self._moved_from_hubs(members, hub_degree)
        counts += self.recount(pattern, instances, near)
        self.reset_keys(members)
        return self.size_change(pattern, len(instances), members) + counts

    def recount(self, pattern: Pattern, instances: Instances, others: Indices) -> GraphCounts:
        """The change in the rows of these instances and other vertices, once the keys are set."""
        batches, counts = 1 + (instances.size + len(others)) // _BATCH, GraphCounts()
        for batch in range(batches):
            rows, near = (
                each[batch * len(each) // batches : (batch + 1) * len(each) // batches]
                for each in (instances, others)
            )
            vertices = np.concatenate([np.sort(rows, axis=None), near])
            counts += self.removal(vertices) + self.count(self.cells(vertices), pattern)
        return counts

    def _moved_from_hubs(self, members: Indices, hub_degree: int) -> GraphCounts:
        """Each undirected edge to a member leaves a hub's row, and is taken to empty a cell."""
        (start, entry), row_end, position, key = self._matrix
        slots, owner = spans(start, members)
        far = entry[slots] & NEIGHBOUR_MASK
        moves = (row_end[entry[slots] >> TYPE_SHIFT] == _LOWER_END) & (far < len(self._ends))
        moves &= (position[far] < position[members[owner]]) & (key[far] >= self._plain_keys)
        hubs, moved = np.unique(far[moves][self._ends[far[moves]] > hub_degree], return_counts=True)
        widths = np.maximum(self._width[hubs] - moved, 0)
        return self.removal(hubs) + MatrixRows(hubs, widths, self._depth[hubs]).counts()

    def set_keys(self, instances: Instances) -> None:
        self.key[instances] = least_in_rows(self._matrix.position.take(instances))[:, None]

    def reset_keys(self, vertices: Indices | slice) -> None:
        self.key[vertices] = self._matrix.position[vertices] + self._plain_keys

    def _changed_neighbours(self, vertices: Indices) -> Indices:
        """The other vertices whose rows could change if these were in instances."""
        near = self._neighbours[
            : _weigh_neighbours(self._matrix, vertices, self._weight, self._neighbours)
        ]
        changed = near[self._weight[near] >= _CHANGED]
        self._weight[near] = self._weight[vertices] = 0
        return np.sort(changed[changed < len(self._ends)])

    def cells(self, vertices: Indices) -> NDArray[np.int64]:
        """The cell of each edge in these vertices' rows. The next call overwrites the result."""
        return self._cells[: _list_cells(self._matrix, vertices, self._cells)]

    def count(self, cells: NDArray[np.int64], pattern: Pattern) -> GraphCounts:
        """The rows of these cells, which must hold all of each row, less the instances' edges."""
        return count_rows(cells, self._plain_keys, len(pattern.edges)).counts()

    def removal(self, vertices: Indices) -> GraphCounts:
        """Takes away the rows that these vertices had before."""
        return MatrixRows(vertices, self._width.take(vertices), self._depth.take(vertices)).counts(
            -1
        )

    def size_change(self, pattern: Pattern, count: int, members: Indices) -> GraphCounts:
        """What `count` instances remove, and the edge ends on these of their vertices."""
        edges = count * len(pattern.edges)
        new_ends = int(gathered(self._ends, members).sum()) - 2 * edges
        return GraphCounts(-count * (len(pattern.vertices) - 1), -edges, new_ends)


def least_in_rows(table: Indices) -> Indices:
    """`table.min(axis=1)`, which is slow for short rows."""
    return np.ascontiguousarray(table.T).min(axis=0)


@kernel
def _count_plain_rows(
    matrix: _Matrix, positive: NDArray[np.bool_], edges_to: Indices, out: MatrixRows
) -> tuple[int, int]:
    """Every row before compressing. Returns the edges in positive examples, and in all.

    `edges_to` is all zeros, before and after.
    """
    (start, entry), row_end, position, _ = matrix
    in_positive = in_all = 0
    for vertex in range(len(start) - 1):
        width = depth = edges = 0
        for slot in range(start[vertex], start[vertex + 1]):
            end, neighbour = row_end[entry[slot] >> TYPE_SHIFT], entry[slot] & NEIGHBOUR_MASK
            prefetch(edges_to, entry[min(slot + _AHEAD, len(entry) - 1)] & NEIGHBOUR_MASK)
            if end == _THIS_END or (end == _LOWER_END and position[vertex] < position[neighbour]):
                width += edges_to[neighbour] == 0
                edges_to[neighbour] += 1
                depth, edges = max(depth, edges_to[neighbour]), edges + 1
        for slot in range(start[vertex], start[vertex + 1]):
            edges_to[entry[slot] & NEIGHBOUR_MASK] = 0
        out.width[vertex], out.depth[vertex] = width, depth
        in_positive, in_all = in_positive + edges * positive[vertex], in_all + edges
    return in_positive, in_all


@inlined
def _prefetch_entries(adjacency: Adjacency, vertices: Indices, index: int, table: NDArray) -> None:
    """For a loop over ascending `vertices` that looks up each neighbour in the `table`."""
    if index + _AHEAD < len(vertices):
        start, entry = adjacency
        prefetch(start, vertices[index + _AHEAD])
        prefetch(entry, start[vertices[index + _AHEAD // 2]])
        first = start[vertices[index + _AHEAD // 4]]
        for slot in range(first, min(start[vertices[index + _AHEAD // 4] + 1], first + _AHEAD)):
            prefetch(table, entry[slot] & NEIGHBOUR_MASK)


@kernel
def _weigh_neighbours(
    matrix: _Matrix, members: Indices, weight: NDArray[np.uint8], out: Indices
) -> int:
    """Add up each neighbour's `weight`, and list in `out` those that have any."""
    start, entry = matrix.adjacency
    for vertex in members:
        weight[vertex] = _CHANGED
    count = 0
    for index, vertex in enumerate(members):
        _prefetch_entries(matrix.adjacency, members, index, weight)
        for slot in range(start[vertex], start[vertex + 1]):
            neighbour = entry[slot] & NEIGHBOUR_MASK
            added, before = matrix.row_end[entry[slot] >> TYPE_SHIFT], weight[neighbour]
            weight[neighbour] = min(before + added, _CHANGED)
            out[count] = neighbour
            count += (before == 0) & (added > 0)
    return count


@kernel
def _list_cells(matrix: _Matrix, vertices: Indices, out: NDArray[np.int64]) -> int:
    (start, entry), row_end, position, key = matrix
    count = 0
    for index, vertex in enumerate(vertices):
        _prefetch_entries(matrix.adjacency, vertices, index, key)
        row = np.int64(key[vertex])
        for slot in range(start[vertex], start[vertex + 1]):
            end = row_end[entry[slot] >> TYPE_SHIFT]
            if end == _FAR_END:
                continue
            neighbour = entry[slot] & NEIGHBOUR_MASK
            column = key[neighbour]
            out[count] = row << ROW_SHIFT | column
            if end == _LOWER_END:
                is_tie = row == column
                count += position[vertex] < position[neighbour] if is_tie else row < column
            else:
                count += 1
    return count
