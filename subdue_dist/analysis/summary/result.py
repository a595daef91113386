"""What the summaries of graphs and of trees have in common."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.classes import count_columns
from subdue_dist.common.io.json_file import LongList
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.results.result import Result

_COLUMNS = ("number", "pattern", "edges", "instances", "share", "saved_bits", "variant_of")


class Leftover(NamedTuple):
    """The edges of one type that lie in no instance. None stands for any of many values."""

    source: str | None
    label: str
    target: str | None
    directed: bool
    edges: int


@dataclass(frozen=True, eq=False, repr=False)
class Part:
    """One pattern of a summary, with its instances."""

    vertices: NDArray[np.int32]
    """A row for each instance: the position in the input of each of the pattern's vertices."""
    edges: NDArray[np.int32]
    """The same for its edges. An edge of a tree is known by its child."""
    share: float
    """The share of all edges that lie in its instances."""
    saved_bits: float
    variant_of: int | None
    """The earlier pattern that this one is much like, if there is one."""
    class_counts: dict[str, int] | None
    """How many examples or trees of each class hold an instance, if the input has classes."""

    @property
    def count(self) -> int:
        return len(self.vertices)

    def __repr__(self) -> str:
        return f"<{self}: {counted(self.count, 'instance')}, {self.share:.1%} of the edges>"

    @property
    def labels(self) -> list[str]:
        raise NotImplementedError

    def shape_fields(self) -> dict[str, Any]:
        raise NotImplementedError

    def more_cells(self) -> dict[str, Any]:
        return {}

    def instance_fields(self) -> Iterator[dict[str, Any]]:
        raise NotImplementedError

    def to_fields(self) -> dict[str, Any]:
        numbers = {"count": self.count, "share": self.share, "saved_bits": self.saved_bits}
        counts = {"counts": self.class_counts} if self.class_counts else {}
        listed = {"variant_of": self.variant_of, "instances": LongList(self.instance_fields())}
        return self.shape_fields() | numbers | counts | listed


Own = TypeVar("Own", bound=Part)


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Result, Generic[Own]):
    kind = "summary"

    patterns: Sequence[Own]
    """Those that explain most come first."""
    edge_count: int
    left: Sequence[Leftover]
    """The commonest first."""
    plain_bits: float
    """The description length without patterns."""
    stopped: str | None

    @property
    def explained(self) -> float:
        """The share of the edges that lie in an instance."""
        return sum(part.edges.size for part in self.patterns) / max(self.edge_count, 1)

    @property
    def bits(self) -> float:
        """The description length with the patterns."""
        return self.plain_bits - sum(part.saved_bits for part in self.patterns)

    def __repr__(self) -> str:
        return (
            f"<Summary: {self.explained:.1%} explained by {counted(len(self.patterns), 'pattern')}>"
        )

    def _without_instances(self, is_edge: NDArray[np.bool_]) -> NDArray[np.intp]:
        for part in self.patterns:
            is_edge[part.edges] = False
        return np.flatnonzero(is_edge)

    @property
    def columns(self) -> tuple[str, ...]:  # type: ignore[override]
        return () if self.patterns else _COLUMNS

    def rows(self) -> list[dict[str, Any]]:
        """A row for each pattern, numbered from 1 as in the report."""
        rows = []
        for number, part in enumerate(self.patterns, 1):
            like = None if part.variant_of is None else part.variant_of + 1
            cells = str(part), part.edges.shape[1], part.count, part.share, part.saved_bits, like
            row = dict(zip(_COLUMNS, (number, *cells), strict=True))
            rows.append(row | count_columns(part.class_counts) | part.more_cells())
        return rows

    def to_fields(self) -> dict[str, Any]:
        return self.header() | {
            "edge_count": self.edge_count,
            "explained": self.explained,
            "bits": self.bits,
            "plain_bits": self.plain_bits,
            "patterns": [part.to_fields() for part in self.patterns],
            "left": (leftover._asdict() for leftover in self.left),
        }
