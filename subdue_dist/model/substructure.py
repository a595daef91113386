"""A pattern with its value and its instances."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.io.json_file import LongList
from subdue_dist.common.notebook import Drawn
from subdue_dist.model.embeddings import Embeddings, Variable
from subdue_dist.model.pattern import Pattern

if TYPE_CHECKING:
    import networkx


_BATCH = 1 << 14


class Instance(NamedTuple):
    """One place where a pattern occurs."""

    example: int
    """The position of its example, from 0."""
    vertices: tuple[Any, ...]
    """The input's own ids, in the order of the substructure's vertices.

    A chain lists one embedding after another. A vertex that an edit removed is None.
    """


class Lists(NamedTuple):
    """Many lists in one array. List i is `items[start[i] : start[i + 1]]`."""

    start: NDArray[np.int64]
    items: NDArray[Any]

    def each(self) -> Iterator[list[Any]]:
        return (self.items[first:end].tolist() for first, end in pairwise(self.start.tolist()))


@dataclass(frozen=True, eq=False)
class Substructure(Drawn):
    """A pattern, its value and its instances.

    Each array has a row for each embedding, which is one place where the pattern fits. An instance
    is one embedding, but with `recursion` it may be a chain of them.
    """

    pattern: Pattern
    value: float
    ids: NDArray[Any]
    """The input's own ids, with a column for each vertex of the pattern."""
    positions: NDArray[np.int32]
    """The vertices' places in the graph that was searched."""
    examples: NDArray[np.int32]
    """The position of the example that holds each embedding."""
    positive: NDArray[np.bool_]
    embeddings: Embeddings | None = None
    """The details, where instances may have any."""
    origins: Lists | None = None
    """Where the graph had been compressed, the input's vertices within each instance."""
    complete: bool = True
    """False if a stop cut short the matching of instances that have no details."""

    @property
    def link(self) -> str | None:
        """The label of the edges that chain a recursive substructure to itself."""
        return self.embeddings.link if self.embeddings is not None else None

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.embeddings.variables if self.embeddings is not None else ()

    @property
    def maximal(self) -> bool:
        """False if the search for instances was stopped or reached a limit: there may be more."""
        return self.complete if self.embeddings is None else self.embeddings.maximal

    @property
    def first_embeddings(self) -> NDArray[np.intp]:
        """The row at which each instance begins."""
        if self.embeddings is None or self.embeddings.continues is None:
            return np.arange(len(self.ids))
        return np.flatnonzero(~self.embeddings.continues)

    @cached_property
    def instances(self) -> list[Instance]:
        return [Instance(each["example"], tuple(each["vertices"])) for each in self.details()]

    def in_input(self) -> Iterator[Instance]:
        """Each instance, with any vertex that stands for another replaced by the input's own."""
        for each in self.details():
            ids = each.get("input_vertices", each["vertices"])
            yield Instance(each["example"], tuple(id_ for id_ in ids if id_ is not None))

    def instance_count(self, positive: bool = True) -> int:
        return int((self.positive[self.first_embeddings] == positive).sum())

    def example_count(self, positive: bool = True) -> int:
        return len(distinct(self.examples[self.positive == positive]))

    def to_networkx(self) -> "networkx.Graph":
        return self.pattern.to_networkx()

    def rows(self) -> list[dict[str, Any]]:
        """A row for each embedding, with its example and a column for each vertex."""
        columns = [f"{label}_{index}" for index, label in enumerate(self.pattern.vertices)]
        return [
            {"example": example, **dict(zip(columns, ids, strict=False))}
            for example, ids in self._rows()
        ]

    def to_fields(self) -> dict[str, Any]:
        """The instances come as an iterator, since there may be millions."""
        fields = {"value": self.value, **self.pattern.to_fields()}
        if self.link is not None:
            fields["link"] = self.link
        if self.variables:
            fields["variables"] = [variable._asdict() for variable in self.variables]
        if not self.maximal:
            fields["maximal"] = False
        if not self.positive.all():
            counts = self.instance_count(positive=False), self.example_count(positive=False)
            fields["negative"] = dict(zip(("instances", "examples"), counts, strict=True))
        fields["counts"] = {
            "instances": len(self.first_embeddings),
            "examples": len(distinct(self.examples)),
        }
        return fields | {"instances": LongList(self.details())}

    def details(self) -> Iterator[dict[str, Any]]:
        """Each instance as the JSON result gives it."""
        instances = ({"example": example, "vertices": ids} for example, ids in self._rows())
        described = instances if self.embeddings is None else self.embeddings.described(instances)
        if self.origins is None:
            return described
        with_origins = zip(described, self.origins.each(), strict=True)
        return (instance | {"input_vertices": ids} for instance, ids in with_origins)

    def _rows(self) -> Iterator[tuple[int, list[Any]]]:
        for start in range(0, len(self.ids), _BATCH):
            batch = slice(start, start + _BATCH)
            yield from zip(self.examples[batch].tolist(), self.ids[batch].tolist(), strict=True)

    def __repr__(self) -> str:
        shape = f"{len(self.pattern.vertices)} vertices, {len(self.pattern.edges)} edges"
        count = len(self.first_embeddings)
        return f"<Substructure: value {self.value:.6g}, {shape}, {count} instances>"
