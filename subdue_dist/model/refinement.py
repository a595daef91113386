"""Colour refinement, the one-dimensional Weisfeiler-Leman algorithm.

Each vertex's colour is hashed with those of its neighbours until no class of equal colours splits.
Colours do not depend on how the vertices are numbered. Where vertices stay tied, one of them is
*individualized*: it gets a colour of its own, and the colouring is refined again.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel

Arc = tuple[int, int, int]
"""From a vertex, to a vertex, with a code. Each edge is an arc out of each of its ends."""
Integers = NDArray[np.int64]
_MASK = (1 << 61) - 1


class Colouring(NamedTuple):
    colours: Integers
    tied: int
    """A vertex with the least colour that is shared, or -1 if the colouring is discrete."""

    @property
    def digest(self) -> int:
        return sum(self.colours.tolist())


class Refiner:
    def __init__(self, size: int, arcs: Sequence[Arc]) -> None:
        self._arcs = np.array(arcs, np.int64).reshape(-1, 3)
        self._scratch = np.empty(size, np.int64), np.empty(2 * size + 1, np.int64)

    def refined(self, colours: Sequence[int] | Integers) -> Colouring:
        refined = np.array(colours, np.int64)
        return Colouring(refined, _refine(self._arcs, refined, *self._scratch))

    def individualized(self, colouring: Colouring, vertex: int) -> Colouring:
        colours = colouring.colours.copy()
        colours[vertex] ^= 1
        return Colouring(colours, _refine(self._arcs, colours, *self._scratch))

    def discrete(self, colouring: Colouring) -> Colouring:
        """Break every tie somehow. Two results with the same colours exhibit an automorphism."""
        while colouring.tied >= 0:
            colouring = self.individualized(colouring, colouring.tied)
        return colouring


@kernel
def _refine(arcs: Integers, colours: Integers, mixed: Integers, table: Integers) -> int:
    """Refine in place. Returns a vertex with the least colour that is still shared, or -1."""
    classes = 0
    while True:
        for vertex in range(len(colours)):
            mixed[vertex] = colours[vertex]
        for arc in range(len(arcs)):
            seen = _scramble(_scramble(colours[arcs[arc, 1]]) ^ arcs[arc, 2])
            mixed[arcs[arc, 0]] = (mixed[arcs[arc, 0]] + seen) & _MASK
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
    # With the JIT off, these functions wrap around in silence, where the operators would warn.
    bits = np.add(np.uint64(value), np.uint64(0x9E3779B97F4A7C15))
    bits = np.multiply(bits ^ bits >> np.uint64(30), np.uint64(0xBF58476D1CE4E5B9))
    bits = np.multiply(bits ^ bits >> np.uint64(27), np.uint64(0x94D049BB133111EB))
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(3))  # type: ignore[return-value]
