"""A pattern's short name, and a connected one's orbits and symmetry-breaking conditions."""

from hashlib import blake2b

from subdue_dist.model.canonical import certificate, coded
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.refinement import Colouring, Refiner


def identity(pattern: Pattern) -> str:
    """A 128-bit digest of the canonical form, to store in place of the pattern."""
    return blake2b(pattern.canonical_form.encode(), digest_size=16).hexdigest()


class Symmetry:
    def __init__(self, pattern: Pattern) -> None:
        _, colours, self._arcs = coded(pattern.vertices, pattern.edges)
        self._refiner = Refiner(len(colours), self._arcs)
        self._colouring = self._refiner.refined(colours)
        # In a tree, refinement alone is exact.
        self._is_tree = len(pattern.edges) == len(colours) - 1

    def orbits(self) -> list[int]:
        """A number for each vertex that does not depend on how the pattern is numbered.

        Symmetric vertices share one. Others do so only in patterns as regular as the union of two
        strongly regular graphs.
        """
        refiner, colouring = self._refiner, self._colouring
        if self._is_tree or colouring.tied < 0:
            return colouring.colours.tolist()
        vertices = range(len(colouring.colours))
        return [refiner.individualized(colouring, vertex).digest for vertex in vertices]

    def representatives(self) -> list[int]:
        """For each vertex, the first to which an automorphism maps it. This is always exact."""
        firsts: dict[int, list[int]] = {}
        found = []
        for vertex, orbit in enumerate(self.orbits()):
            for first in firsts.setdefault(orbit, []):
                if self._is_tree or self._are_symmetric(self._colouring, first, vertex):
                    break
            else:
                firsts[orbit].append(first := vertex)
            found.append(first)
        return found

    def conditions(self, order: list[int]) -> list[int]:
        """For each place in `order`, an earlier place whose image must be lower, or -1.

        Just one mapping of each instance meets them all (Grochow and Kellis, 2007).
        """
        tied_with: list[list[int]] = [[] for _ in order]
        stages: list[Colouring] = []
        colouring = self._colouring
        while colouring.tied >= 0:
            place, colours = len(stages), colouring.colours[order].tolist()
            stages.append(colouring)
            tied = [at for at in range(place + 1, len(order)) if colours[at] == colours[place]]
            for later in tied:
                tied_with[later].append(place)
            if tied:
                colouring = self._refiner.individualized(colouring, order[place])
        follows = [-1] * len(order)
        for later, places in enumerate(tied_with):
            for place in reversed(places):
                if self._is_tree or self._are_symmetric(stages[place], order[place], order[later]):
                    follows[later] = place
                    break
        return follows

    def _are_symmetric(self, colouring: Colouring, *pair: int) -> bool:
        """Whether an automorphism that keeps the colours maps one vertex to the other."""
        refiner = self._refiner
        one, other = (refiner.individualized(colouring, vertex) for vertex in pair)
        if one.digest != other.digest:
            return False
        if refiner.discrete(one).digest == refiner.discrete(other).digest:
            return True
        first, second = (certificate(each.colours.tolist(), self._arcs) for each in (one, other))
        return first == second
