"""Proposes large patterns in one step, by aligning places of the graph that look alike.

With few labels, a pattern that grows edge by edge fits in many wrong places, and may never line up
with a large repeated subgraph. Colour refinement finds vertices whose surroundings agree for
several steps. Embeddings grow from all of those together, breadth first, by what most of them have.
The result is only a proposal, which the search matches and values as it does any other.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from subdue_dist.discovery.search.double import common_pattern
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT
from subdue_dist.model.part import Part, Piece
from subdue_dist.model.pattern import Pattern

_DEPTH = 4
_MOST_ENTRIES = 400_000
"""Only so much of a part is looked at."""
_MOST_EMBEDDINGS = 32
_HUB_DEGREE = 40
_LATTICE = 0.25
"""Where more of the vertices look alike, colours tell nothing."""
_ODD = np.int64(0x2545F4914F6CDD1D)

_Embedding = dict[int, int]
"""The pattern vertex of each of the graph's, in the pattern's order."""
_Neighbour = tuple[int, int]
"""A half-edge type and a vertex."""


def aligned_patterns(part: Part, least: int, largest: int) -> Iterator[tuple[Pattern, int]]:
    """Patterns of over `least` and at most `largest` vertices, each with a rough count."""
    start = part.piece.adjacency.start
    degrees = np.diff(start[: np.searchsorted(start, _MOST_ENTRIES, side="right")])
    colours = _colours(part.piece, len(degrees))
    eligible = np.flatnonzero((degrees > 1) & (degrees <= _HUB_DEGREE))
    for depth in range(_DEPTH, 1, -1) if len(eligible) else ():
        kinds, counts = np.unique(colours[depth, eligible], return_counts=True)
        if counts.max() > _LATTICE * len(degrees):
            return
        counts[counts * least >= len(degrees)] = 0  # so many would have no room to grow
        anchors = eligible[colours[depth, eligible] == kinds[counts.argmax()]]
        chosen = anchors[:: -(-len(anchors) // _MOST_EMBEDDINGS)].tolist()
        embeddings = _Alignment(part.piece, colours, chosen).grown(largest)
        if len(embeddings) > 1 and len(embeddings[0]) > least:
            yield common_pattern(part, embeddings), len(anchors) * part.piece.owned // len(degrees)


def _colours(piece: Piece, count: int) -> NDArray[np.int64]:
    """Row d hashes what lies within d steps of each of the first `count` vertices."""
    start = piece.adjacency.start[: count + 1]
    entry = piece.adjacency.entry[: start[-1]]
    neighbour, half_type = np.minimum(entry & NEIGHBOUR_MASK, count), entry >> TYPE_SHIFT
    colours = np.zeros((_DEPTH + 1, count + 1), np.int64)
    for depth in range(_DEPTH):
        hashed = (colours[depth, neighbour] + half_type + 1) * _ODD
        sums = np.append(0, np.cumsum((hashed ^ hashed >> 29) * _ODD))
        colours[depth + 1, :count] = np.diff(sums[start])
    return colours


class _Alignment:
    """Disjoint embeddings of one pattern. One that lacks what most have is dropped."""

    def __init__(self, piece: Piece, colours: NDArray[np.int64], anchors: list[int]) -> None:
        self._adjacency, self._colours = piece.adjacency, colours
        self._count = colours.shape[1] - 1
        self._embeddings: list[_Embedding] = [{anchor: 0} for anchor in anchors]
        self._least = max(len(anchors) // 4, 2)
        self._taken = set(anchors)
        self._guesses = 0
        """The vertices that agree in nothing but their edge's type, as any would by chance."""

    def grown(self, largest: int) -> list[list[int]]:
        """The vertices of each embedding, at the last step at which enough of them were left."""
        rows: list[list[int]] = []
        for column in range(largest):
            if len(self._embeddings) < self._least or len(self._embeddings[0]) > largest:
                break
            rows = [list(each) for each in self._embeddings]
            if column == len(rows[0]) or self._guesses > 2 + column // 3:
                break
            self._grow_at([row[column] for row in rows])
        return rows

    def _grow_at(self, images: list[int]) -> None:
        around = [self._neighbours(image) for image in images]
        inner = [
            {(half_type, embedding[far]) for half_type, far in neighbours if far in embedding}
            for embedding, neighbours in zip(self._embeddings, around, strict=True)
        ]
        votes = Counter(edge for edges in inner for edge in edges)
        usual = {edge for edge, count in votes.items() if 2 * count > len(images)}
        agreeing = [index for index, edges in enumerate(inner) if usual <= edges]
        new = self._paired(
            [[each for each in around[index] if each[1] not in self._taken] for index in agreeing]
        )
        embeddings, self._embeddings = [self._embeddings[index] for index in agreeing], []
        for embedding, vertices in zip(embeddings, new, strict=True):
            if -1 not in vertices and self._taken.isdisjoint(vertices):
                embedding.update({far: at for at, far in enumerate(vertices, len(embedding))})
                self._taken.update(vertices)
                self._embeddings.append(embedding)

    def _neighbours(self, vertex: int) -> list[_Neighbour]:
        start = self._adjacency.start
        if start[vertex + 1] - start[vertex] > _HUB_DEGREE:
            return []
        return [each for each in self._adjacency.entries_of(vertex) if each[1] < self._count]

    def _paired(self, free: list[list[_Neighbour]]) -> list[list[int]]:
        """For each embedding, its image of each new pattern vertex, or -1 if it has none."""
        looks = [
            {
                far: [(half_type, c) for c in self._colours[:, far].tolist()]
                for half_type, far in neighbours
            }
            for neighbours in free
        ]
        models: list[list[tuple[int, int]]] = []
        images: list[list[int]] = [[] for _ in free]

        def assign(column: int, depth: int) -> None:
            wanted = models[column][depth]
            for own, row in zip(looks, images, strict=True):
                if row[column] < 0:
                    row[column] = next((far for far in own if own[far][depth] == wanted), -1)
                    own.pop(row[column], None)

        for depth in range(_DEPTH, -1, -1):
            for column in range(len(models)):
                assign(column, depth)
            while any(looks):
                votes = Counter(
                    key for own in looks for key in {look[depth] for look in own.values()}
                )
                [(key, count)] = votes.most_common(1)
                if count < 2 or count <= len(free) * (0.5 if depth else 0.75):
                    break
                models.append(
                    next(each for own in looks for each in own.values() if each[depth] == key)
                )
                for row in images:
                    row.append(-1)
                assign(len(models) - 1, depth)
                self._guesses += depth == 0
        return images
