"""A pattern's identity and its symmetries, by colour refinement.

Each vertex's colour is hashed with those of its neighbours until no class of equal colours
splits. Where vertices stay tied, giving one a colour of its own and refining again tells true
symmetry from chance, as in McKay's nauty.
"""

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.model.pattern import Pattern

Colours = NDArray[np.int64]
_PRIME = (1 << 61) - 1


class Symmetry:
    def __init__(self, pattern: Pattern) -> None:
        self.labels = sorted({*pattern.vertices, *(edge.label for edge in pattern.edges)})
        code = {label: 3 * number for number, label in enumerate(self.labels, 1)}
        arcs = []
        for source, target, label, directed in pattern.edges:
            arcs += [(source, target, code[label] + directed)]
            arcs += [(target, source, code[label] + 2 * directed)]
        self._arcs = np.array(arcs, np.int64).reshape(-1, 3)
        size = len(pattern.vertices)
        self._scratch = np.empty(size, np.int64), np.empty(2 * size + 1, np.int64)
        # In a tree, refinement alone is exact.
        self._is_tree = len(pattern.edges) == size - 1
        self._colours = np.array([code[label] for label in pattern.vertices], np.int64)
        self._has_ties = _refine(self._arcs, self._colours, *self._scratch) >= 0

    def roles(self) -> list[int]:
        """A number for each vertex that does not depend on how the pattern is numbered."""
        if self._is_tree or not self._has_ties:
            return self._colours.tolist()
        vertices = range(len(self._colours))
        return [_digest(self._singled_out(self._colours, vertex)[0]) for vertex in vertices]

    def followers(self, order: list[int]) -> list[int]:
        """For each place in `order`, an earlier place whose image may be required to be lower.

        Those rules leave one mapping of each instance (Grochow and Kellis, 2007). -1 is no rule.
        """
        follows = [-1] * len(order)
        stages: list[Colours] = []
        colours, has_ties = self._colours, self._has_ties
        while has_ties:
            place = len(stages)
            stages.append(colours)
            ordered = colours[order].tolist()
            tied = [
                later for later in range(place + 1, len(order)) if ordered[later] == ordered[place]
            ]
            for later in tied:
                follows[later] = place
            if tied:
                colours, first_tied = self._singled_out(colours, order[place])
                has_ties = first_tied >= 0
        for later, place in enumerate(follows):
            if place >= 0 and not self._exchangeable(stages[place], order[place], order[later]):
                follows[later] = -1
        return follows

    def _exchangeable(self, colours: Colours, one: int, other: int) -> bool:
        return self._is_tree or self._untied(colours, one) == self._untied(colours, other)

    def _untied(self, colours: Colours, vertex: int) -> int:
        """Break every tie, this vertex's first. Equal digests then exhibit an automorphism."""
        while vertex >= 0:
            colours, vertex = self._singled_out(colours, vertex)
        return _digest(colours)

    def _singled_out(self, colours: Colours, vertex: int) -> tuple[Colours, int]:
        colours = colours.copy()
        colours[vertex] ^= 1
        return colours, _refine(self._arcs, colours, *self._scratch)


def identity(pattern: Pattern) -> str:
    """Equal for isomorphic patterns. Only highly regular ones can share it and differ."""
    symmetry = Symmetry(pattern)
    return f"{sum(symmetry.roles()) % _PRIME:x}{symmetry.labels}"


def _digest(colours: Colours) -> int:
    return sum(colours.tolist())


@kernel
def _refine(arcs: Colours, colours: Colours, mixed: Colours, table: Colours) -> int:
    """Refine in place. Returns a vertex with the least colour that is still shared, or -1."""
    classes = 0
    while True:
        for vertex in range(len(colours)):
            mixed[vertex] = colours[vertex]
        for arc in range(len(arcs)):
            seen = _scramble(_scramble(colours[arcs[arc, 1]]) ^ arcs[arc, 2])
            mixed[arcs[arc, 0]] = (mixed[arcs[arc, 0]] + seen) & _PRIME
        for slot in range(len(table)):
            table[slot] = -1
        previous_classes, classes, tied = classes, 0, -1
        for vertex in range(len(colours)):
            colour = colours[vertex] = _scramble(mixed[vertex])
            slot = colour % len(table)
            while table[slot] >= 0 and table[slot] != colour:
                slot = (slot + 1) % len(table)
            if table[slot] < 0:
                table[slot] = colour
                classes += 1
            elif tied < 0 or colour < colours[tied]:
                tied = vertex
        if classes <= previous_classes:
            return tied


@inner
def _scramble(value: int) -> int:
    """The SplitMix64 finaliser, cut to 61 bits so that sums stay positive."""
    bits = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(3))  # type: ignore[return-value]
