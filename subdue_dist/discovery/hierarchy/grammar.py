"""A graph grammar, as in SubdueGL (Jonyer, Holder and Cook, 2002).

Each level of a hierarchy is a production, and what is left of the graph is the start graph.
"""

from dataclasses import dataclass
from itertools import count
from typing import Any

from subdue_dist.discovery.hierarchy.levels import Description
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.substructure import Substructure


@dataclass(frozen=True, eq=False)
class Production:
    """One rule of a grammar: `name` stands for the pattern.

    If the rule is recursive, `name` may also stand for the pattern linked to another `name`.
    """

    name: str
    pattern: Pattern
    """A variable's vertex has that variable's name as its label."""
    link: str | None
    """The label of the linking edges, if it is recursive."""
    variables: dict[str, tuple[str, ...]]
    """The variable productions: each name gives one of its labels."""
    substructure: Substructure
    """Where it is used."""

    def to_fields(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "value": self.substructure.value,
            **self.pattern.to_fields(),
            "recursive": self.link is not None,
            "link": self.link,
            "variables": self.variables,
            "instances": len(self.substructure.first_embeddings),
            "copies": len(self.substructure.ids),
        }


class Grammar(Description):
    """The productions that compress a graph, and the start graph that they leave."""

    kind = "grammar"

    @property
    def productions(self) -> list[Production]:
        """Each uses only those before it."""
        taken = self._labels()
        names = (name for number in count(1) if (name := f"VAR_{number}") not in taken)
        productions = []
        for level in self.derivation.levels:
            found = level.substructure
            vertices, variables = list(found.pattern.vertices), {}
            for variable in found.variables:
                vertices[variable.vertex] = name = next(names)
                variables[name] = variable.labels
            pattern = Pattern(tuple(vertices), found.pattern.edges)
            productions.append(Production(level.label, pattern, found.link, variables, found))
        return productions

    def rows(self) -> list[dict[str, Any]]:
        """A row for each production, for `pandas.DataFrame`."""
        return [each.to_fields() | each.pattern.cells() for each in self.productions]

    def _labels(self) -> set[str]:
        labels = set(self.derivation.graph.labels)
        for level in self.derivation.levels:
            found = level.substructure
            labels.update(found.pattern.vertices, *(each.labels for each in found.variables))
        return labels

    def to_fields(self) -> dict[str, Any]:
        return self._document(productions=[each.to_fields() for each in self.productions])
