"""A small labelled graph: the shape of a substructure."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from subdue_dist.common.notebook import Drawn

if TYPE_CHECKING:
    import networkx


class Edge(NamedTuple):
    source: int
    target: int
    label: str
    directed: bool


@dataclass(frozen=True, order=True)
class Pattern(Drawn):
    vertices: tuple[str, ...]
    """The label of each vertex. An edge's ends index this tuple."""
    edges: tuple[Edge, ...]

    @property
    def size(self) -> int:
        return len(self.vertices) + len(self.edges)

    def is_connected(self) -> bool:
        neighbours: list[set[int]] = [set() for _ in self.vertices]
        for source, target, _, _ in self.edges:
            neighbours[source].add(target)
            neighbours[target].add(source)
        reached, frontier = {0}, {0}
        while frontier := {far for near in frontier for far in neighbours[near]} - reached:
            reached |= frontier
        return len(reached) == len(neighbours)

    def __str__(self) -> str:
        """Such as `a#0 -on-> b#1, b#1 -near- b#2`."""
        names = [f"{label}#{index}" for index, label in enumerate(self.vertices)]
        edges = (
            f"{names[source]} -{label}-{'>' * directed} {names[target]}"
            for source, target, label, directed in self.edges
        )
        return ", ".join(edges) or ", ".join(names)

    def to_networkx(self) -> "networkx.Graph":
        from subdue_dist.formats.attributed.networkx_graphs import to_networkx

        return to_networkx(self)

    def to_fields(self) -> dict[str, Any]:
        return {"vertices": list(self.vertices), "edges": [edge._asdict() for edge in self.edges]}

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        return cls(tuple(fields["vertices"]), tuple(Edge(**edge) for edge in fields["edges"]))
