"""What `find` and `mdl` return."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from subdue_dist.common.results.result import Result
from subdue_dist.model.examples import example_name
from subdue_dist.model.substructure import Instance, Substructure


class Lengths(NamedTuple):
    """The terms of a value. They are in bits, or under `size` in vertices and edges."""

    pattern: float
    graph: float
    """The length of the positive examples."""
    compressed: float
    negative_graph: float
    negative_compressed: float


@dataclass(frozen=True, eq=False)
class Finding(Result):
    """The instances of some given patterns, each in its own order of vertices."""

    kind = "finding"

    substructures: tuple[Substructure, ...]
    """One for each pattern. A run that was stopped may lack the last ones."""
    lengths: tuple[Lengths, ...]
    """One for each substructure, from `mdl`."""
    eval: str
    """The measure of the substructures' values."""
    stopped: str | None
    example_names: tuple[str, ...] | None = None
    """The input's own name for each example, if it has them."""
    image_supports: tuple[tuple[int, bool], ...] = ()
    """From an exact `find` in one example: each minimum image support, and whether it is exact."""
    lacking: tuple[tuple[int, ...], ...] | None = None
    """With `invert`: for each pattern, the examples in which no instance was found, from 0."""

    def inverted(self, example_count: int) -> Self:
        """A search that was stopped shows of no example that it lacks the pattern."""
        searched = (each for each in self.substructures if each.maximal or not self.stopped)
        found, examples = tuple(searched), np.arange(example_count)
        lacking = (tuple(np.setdiff1d(examples, each.examples).tolist()) for each in found)
        return replace(self, substructures=found, lacking=tuple(lacking))

    @property
    def instances(self) -> list[Instance]:
        """Those of the first pattern."""
        return self.substructures[0].instances

    @property
    def value(self) -> float:
        """That of the first pattern."""
        return self.substructures[0].value

    def rows(self) -> list[dict[str, Any]]:
        """A row for each pattern, for `pandas.DataFrame`. Each substructure has rows of its own.

        With `invert` there is one for each pattern and example that lacks it.
        """
        if self.lacking is not None:
            return [
                {"pattern": str(found.pattern), "example": example}
                | {"example_name": example_name(self.example_names, example)}
                for found, examples in zip(self.substructures, self.lacking, strict=True)
                for example in examples
            ]
        rows = [
            {
                **substructure.pattern.cells(),
                "value": substructure.value,
                "positive_instances": substructure.instance_count(),
                "negative_instances": substructure.instance_count(positive=False),
            }
            for substructure in self.substructures
        ]
        for row, lengths in zip(rows, self.lengths, strict=False):
            row |= {f"{name}_length": length for name, length in lengths._asdict().items()}
        return rows

    def to_fields(self) -> dict[str, Any]:
        found = [substructure.to_fields() for substructure in self.substructures]
        for fields, lengths in zip(found, self.lengths, strict=False):
            fields["lengths"] = lengths._asdict()
        for fields, (support, exact) in zip(found, self.image_supports, strict=False):
            fields |= {"image_support": support, "image_support_exact": exact}
        for fields, examples in zip(found, self.lacking or (), strict=False):
            fields["lacking"] = list(examples)
            if self.example_names:
                fields["lacking_names"] = [self.example_names[each] for each in examples]
        return {
            **self.header(),
            "eval": self.eval,
            "substructures": found,
        }
