"""What discovery returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.pattern import Pattern
from subdue_dist.settings import Settings

if TYPE_CHECKING:
    import networkx

FORMAT = 1
_BATCH = 1 << 14


class Instance(NamedTuple):
    example: int
    vertices: tuple[Any, ...]
    """The input's own ids, in the order of the substructure's vertices."""


@dataclass(frozen=True, eq=False)
class Substructure:
    """A pattern, its value, and its instances: one row of each array an instance."""

    pattern: Pattern
    value: float
    ids: NDArray[Any]
    positions: NDArray[np.int32]
    """The vertices' places in the graph that was searched."""
    examples: NDArray[np.int32]
    positive: NDArray[np.bool_]

    @cached_property
    def instances(self) -> list[Instance]:
        return [Instance(example, tuple(ids)) for example, ids in self._rows()]

    def instance_count(self, positive: bool = True) -> int:
        return int((self.positive == positive).sum())

    def example_count(self, positive: bool = True) -> int:
        return len(np.unique(self.examples[self.positive == positive]))

    def to_networkx(self) -> "networkx.Graph":
        return self.pattern.to_networkx()

    def rows(self) -> list[dict[str, Any]]:
        """One row an instance, for `pandas.DataFrame`: its example, and a column a vertex."""
        columns = [f"{label}_{index}" for index, label in enumerate(self.pattern.vertices)]
        return [
            {"example": example, **dict(zip(columns, ids, strict=True))}
            for example, ids in self._rows()
        ]

    def to_json(self) -> dict[str, Any]:
        """The instances come as an iterator, since there may be millions."""
        instances = ({"example": example, "vertices": ids} for example, ids in self._rows())
        return {"value": self.value, **self.pattern.to_json(), "instances": instances}

    def _rows(self) -> Iterator[tuple[int, list[Any]]]:
        for start in range(0, len(self.ids), _BATCH):
            batch = slice(start, start + _BATCH)
            yield from zip(self.examples[batch].tolist(), self.ids[batch].tolist(), strict=True)

    def __repr__(self) -> str:
        shape = f"{len(self.pattern.vertices)} vertices, {len(self.pattern.edges)} edges"
        return f"<Substructure: value {self.value:.6g}, {shape}, {len(self.ids)} instances>"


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

    def to_json(self) -> dict[str, Any]:
        return {
            "positive": self.positive._asdict(),
            "negative": self.negative._asdict(),
            "labels": self.label_count,
            "parts": self.parts,
            "ended": self.ended,
            "substructures": [substructure.to_json() for substructure in self.substructures],
        }


@dataclass(frozen=True, eq=False)
class Discovery:
    iterations: tuple[Iteration, ...]
    settings: Settings
    stopped: str | None
    """Why the run was cut short, if it was."""

    @property
    def substructures(self) -> tuple[Substructure, ...]:
        """Those of the first iteration, the best first."""
        return self.iterations[0].substructures if self.iterations else ()

    def rows(self) -> list[dict[str, Any]]:
        """One row a substructure, for `pandas.DataFrame`."""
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
            }
            for number, iteration in enumerate(self.iterations, 1)
            for rank, substructure in enumerate(iteration.substructures, 1)
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "stopped": self.stopped,
            "settings": vars(self.settings),
            "iterations": [iteration.to_json() for iteration in self.iterations],
        }
