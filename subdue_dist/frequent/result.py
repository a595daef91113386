"""What frequent subgraph mining gives back."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from subdue_dist.common.classes import count_columns
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.notebook import Drawn
from subdue_dist.common.results.result import Result
from subdue_dist.frequent.query import Query
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.substructure import Instance


@dataclass(frozen=True)
class Occurrences:
    """The places of a subgraph. They may overlap, but no two differ by its symmetry alone."""

    instances: tuple[Instance, ...]
    complete: bool
    """False if there are more than these."""

    def to_fields(self, names: Mapping[int, str]) -> dict[str, Any]:
        """`names` has those of the examples, if the input gives any."""
        listed = [
            {"example": at, **({"example_name": names[at]} if names else {}), "vertices": list(ids)}
            for at, ids in self.instances
        ]
        return {"count": len(listed), "complete": self.complete, "occurrences": listed}


def capped(rows: Ints, most: int) -> tuple[Ints, bool]:
    """Rows that begin with their example, but only the `most` of each, and whether that is all."""
    examples = rows[:, 0]
    kept = np.arange(len(rows)) - np.searchsorted(examples, examples) < min(most, len(rows))
    return rows[kept], bool(kept.all())


@dataclass(frozen=True)
class FrequentSubgraph(Drawn):
    """A subgraph that reaches the threshold, with its support and where it occurs."""

    pattern: Pattern
    examples: tuple[int, ...]
    """The examples that hold it, counted from 0."""
    occurrences: Occurrences | None = None
    example_names: tuple[str, ...] | None = None
    """What the input calls each of `examples`, if it names them."""
    image_support: int | None = None
    """The minimum image support, if the search counted that."""
    exact: bool = True
    """False if the support is only a lower bound."""
    counts: dict[str, int] | None = field(default=None, compare=False)
    """How many of `examples` each class has, if the input has classes."""
    folded: tuple["FrequentSubgraph", ...] = field(default=(), compare=False, repr=False)
    """For a top subgraph, those that were left out because they occur in the same places."""

    @property
    def support(self) -> int:
        return len(self.examples) if self.image_support is None else self.image_support

    def to_row(self) -> dict[str, Any]:
        return self.pattern.cells() | {"support": self.support} | count_columns(self.counts)

    def to_fields(self) -> dict[str, Any]:
        fields = self.pattern.to_fields() | {
            "support": self.support,
            **({} if self.image_support is None else {"exact": self.exact}),
            "examples": list(self.examples),
        }
        names = dict(zip(self.examples, self.example_names or (), strict=False))
        if names:
            fields["example_names"] = list(names.values())
        if self.counts:
            fields["counts"] = self.counts
        if self.folded:
            fields["folded"] = [
                each.pattern.to_fields() | {"support": each.support} for each in self.folded
            ]
        return fields | (self.occurrences.to_fields(names) if self.occurrences else {})

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        occurrences = None
        if "occurrences" in fields:
            listed = (
                Instance(at["example"], tuple(at["vertices"])) for at in fields["occurrences"]
            )
            occurrences = Occurrences(tuple(listed), fields["complete"])
        names = tuple(fields.get("example_names", ())) or None
        images, exact = (fields["support"], fields["exact"]) if "exact" in fields else (None, True)
        pattern, examples = Pattern.from_fields(fields), tuple(fields["examples"])
        return cls(pattern, examples, occurrences, names, images, exact, fields.get("counts"))


@dataclass(frozen=True)
class Summary(Result):
    """What a search for frequent subgraphs found, with its top list."""

    kind = "frequent"

    query: Query
    """With the threshold as a count, and any bound that was chosen with it."""
    examples: int
    by_edges: dict[int, int]
    """How many subgraphs have each number of edges."""
    top: tuple[FrequentSubgraph, ...]
    """Each adds most to those before it, and has its occurrences."""
    remarks: tuple[str, ...]
    """How the threshold was chosen, and why nothing was found."""
    stopped: str | None
    example_names: tuple[str, ...] | None = None
    """The input's own name for each example, if it has them."""
    vertices: int = 0
    """Of the input."""

    @property
    def count(self) -> int:
        return sum(self.by_edges.values())

    def rows(self) -> list[dict[str, Any]]:
        return [{"rank": rank, **each.to_row()} for rank, each in enumerate(self.top, 1)]

    def to_fields(self) -> dict[str, Any]:
        return {
            **self.header(),
            "options": asdict(self.query),
            "examples": self.examples,
            "vertices": self.vertices,
            "subgraphs": self.count,
            "by_edges": {str(edges): count for edges, count in self.by_edges.items()},
            "remarks": list(self.remarks),
            "top": [subgraph.to_fields() for subgraph in self.top],
        }
