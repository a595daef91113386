"""What `find` and `mdl` return."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from subdue_dist.common.results.result import Result
from subdue_dist.model.substructure import Instance, Substructure


class Lengths(NamedTuple):
    """In bits, or under `size` in vertices and edges."""

    pattern: float
    graph: float
    """Of the positive examples."""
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

    @property
    def instances(self) -> list[Instance]:
        """Those of the first pattern."""
        return self.substructures[0].instances

    @property
    def value(self) -> float:
        """That of the first pattern."""
        return self.substructures[0].value

    def rows(self) -> list[dict[str, Any]]:
        """One row a pattern, for `pandas.DataFrame`. Each substructure has rows of its own."""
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
        return {
            **self.header(),
            "eval": self.eval,
            "substructures": found,
        }
