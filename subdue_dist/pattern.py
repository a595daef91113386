"""A small labelled graph: the shape of a substructure."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self


class Edge(NamedTuple):
    source: int
    target: int
    label: str
    directed: bool


@dataclass(frozen=True, order=True)
class Pattern:
    vertices: tuple[str, ...]
    """The label of each vertex. An edge's ends index this tuple."""
    edges: tuple[Edge, ...]

    @property
    def size(self) -> int:
        return len(self.vertices) + len(self.edges)

    def to_json(self) -> dict[str, Any]:
        return {"vertices": list(self.vertices), "edges": [edge._asdict() for edge in self.edges]}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(tuple(fields["vertices"]), tuple(Edge(**edge) for edge in fields["edges"]))
