"""What discovery returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from subdue_dist.common.classes import Classes, count_columns, listed_classes
from subdue_dist.common.results.result import Result
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import Settings
from subdue_dist.model.substructure import Substructure

if TYPE_CHECKING:
    from subdue_dist.model.derivation import Derivation


class Extent(NamedTuple):
    """The positive or the negative examples of a graph, taken together."""

    examples: int
    vertices: int
    edges: int
    bits: float


@dataclass(frozen=True, eq=False)
class Iteration:
    """One search of one graph."""

    substructures: tuple[Substructure, ...]
    """The best first."""
    positive: Extent
    negative: Extent
    label_count: int
    parts: int
    ended: str
    """Why the search ended."""
    trail: tuple[tuple[Pattern, float], ...] = ()
    """Each level's beam in the first part, with the values there."""
    break_even: float = float("-inf")
    """The value of changing nothing, under a measure of compression."""
    classes: tuple[str, ...] | None = None
    """The class of each example, where the input gives one."""

    def class_counts(self, substructure: Substructure) -> dict[str, int] | None:
        """How many examples of each class have an instance."""
        return self._classes.counts(substructure.examples) if self._classes else None

    @cached_property
    def _classes(self) -> Classes | None:
        return listed_classes(self.classes)

    def pays(self) -> bool:
        """Whether the best substructure is better than none."""
        return self.substructures[0].value > self.break_even

    def to_fields(self) -> dict[str, Any]:
        return {
            "positive": self.positive._asdict(),
            "negative": self.negative._asdict(),
            "labels": self.label_count,
            "parts": self.parts,
            "ended": self.ended,
            "substructures": list(map(self._fields_of, self.substructures)),
        }

    def _fields_of(self, substructure: Substructure) -> dict[str, Any]:
        fields = substructure.to_fields()
        if counts := self.class_counts(substructure):
            fields["counts"]["classes"] = counts
        return fields


@dataclass(frozen=True, eq=False)
class Discovery(Result):
    """The best substructures of each iteration."""

    kind = "discovery"

    iterations: tuple[Iteration, ...]
    settings: Settings
    stopped: str | None
    """Why the run was cut short, if it was."""
    derivation: "Derivation | None" = None
    """How the graph was compressed, if it was."""
    ended: str | None = None
    """Why there were no more iterations, if more were asked for."""
    example_names: tuple[str, ...] | None = None
    """The input's own name for each example, if it has them."""

    @property
    def compressed(self) -> Graph | None:
        """The graph that is left. After a single iteration it is built only with `compress`."""
        return self.derivation.graph if self.derivation else None

    @property
    def substructures(self) -> tuple[Substructure, ...]:
        """Those of the first iteration, the best first."""
        return self.iterations[0].substructures if self.iterations else ()

    def rows(self) -> list[dict[str, Any]]:
        """A row for each substructure, for `pandas.DataFrame`."""
        return [
            {
                "iteration": number,
                "rank": rank,
                "value": substructure.value,
                "vertices": len(substructure.pattern.vertices),
                "edges": len(substructure.pattern.edges),
                "positive_instances": substructure.instance_count(),
                "negative_instances": substructure.instance_count(positive=False),
                "pattern": str(substructure.pattern),
                **substructure.pattern.smarts_field(),
                **count_columns(iteration.class_counts(substructure)),
            }
            for number, iteration in enumerate(self.iterations, 1)
            for rank, substructure in enumerate(iteration.substructures, 1)
        ]

    def to_fields(self) -> dict[str, Any]:
        document = {
            **self.header(),
            "settings": vars(self.settings),
            "iterations": [iteration.to_fields() for iteration in self.iterations],
        }
        if self.derivation:
            document |= {"ended": self.ended, "derivation": self.derivation.to_fields()}
        return document
