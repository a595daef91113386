"""Conceptual clustering (Jonyer, Cook and Holder, 2001): each level of a hierarchy is a concept.

A concept that is defined in terms of others lies below them, so the concepts form a lattice.
"""

from dataclasses import dataclass
from typing import Any

from subdue_dist.discovery.hierarchy.levels import Description
from subdue_dist.model.substructure import Instance, Substructure


@dataclass(frozen=True, eq=False)
class Concept:
    """One level of a clustering: a substructure, whose instances are its members."""

    name: str
    substructure: Substructure
    parents: tuple[str, ...]
    """The concepts that its definition uses. One with none lies right below the root."""

    @property
    def members(self) -> list[Instance]:
        """Each instance, as the input's own vertices."""
        return list(self.substructure.in_input())

    def to_fields(self) -> dict[str, Any]:
        fields = self.substructure.to_fields()
        del fields["instances"]
        members = (member._asdict() for member in self.substructure.in_input())
        return {"name": self.name, "parents": self.parents, **fields, "members": members}


class Clustering(Description):
    """The lattice of concepts that compress a graph."""

    kind = "clustering"

    @property
    def concepts(self) -> list[Concept]:
        """Each comes after its parents."""
        concepts = []
        places: dict[str | None, int] = {}
        levels = self.derivation.levels
        for place, level in enumerate(levels):
            pattern = level.substructure.pattern
            used = {*pattern.vertices, *(edge.label for edge in pattern.edges)}
            parents = sorted({places[label] for label in used if label in places})
            names = tuple(levels[parent].label for parent in parents)
            concepts.append(Concept(level.label, level.substructure, names))
            places[level.label] = places[level.overlap_label] = place
        return concepts

    def rows(self) -> list[dict[str, Any]]:
        """A row for each member of a concept, for `pandas.DataFrame`."""
        return [
            {"concept": concept.name, "parents": concept.parents, **member._asdict()}
            | concept.substructure.pattern.smarts_field()
            for concept in self.concepts
            for member in concept.members
        ]

    def to_fields(self) -> dict[str, Any]:
        return self._document(concepts=[concept.to_fields() for concept in self.concepts])
