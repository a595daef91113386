"""The input as typed edges, after the data that says what is normal, if that is another."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import number_rows, spans
from subdue_dist.model.typed_graph import TYPE_SHIFT, TypedGraph


class Arrays(NamedTuple):
    """A graph, or a forest whose edges go from parent to child."""

    labels: Sequence[str]
    vertex_label: NDArray[np.int32]
    source: NDArray[np.int32]
    target: NDArray[np.int32]
    edge_label: NDArray[np.int32]
    directed: NDArray[np.bool_]


class Extras(NamedTuple):
    """A row for each half-edge type of which a vertex has more than a pattern gives it."""

    vertex: NDArray[np.int32]
    half_type: NDArray[np.int64]
    slot: NDArray[np.int64]
    """The last of these edges, in the incidence lists."""
    excess: NDArray[np.int64]


class Data:
    """The vertices from `judged_from` on are judged, by those before `counted_to`.

    How many neighbours with one of the `item_labels` a vertex has is never judged.
    """

    def __init__(
        self,
        judged: Arrays,
        normal: Arrays | None = None,
        is_forest: bool = False,
        item_labels: Collection[str] = (),
    ) -> None:
        whole = _joined(normal, judged) if normal else judged
        if is_forest:
            whole = whole._replace(edge_label=np.zeros_like(whole.edge_label))
        self.labels, self.vertex_label = whole.labels, whole.vertex_label
        self.is_forest, self.is_own_normal = is_forest, normal is None
        self.counted_to = len((normal or judged).vertex_label)
        self.judged_from = 0 if normal is None else self.counted_to
        ends = whole.source, whole.target
        self.edges = TypedGraph(self.vertex_label, ends, *whole[4:], is_forest)
        self.incidence, types = self.edges.incidence, self.edges.types
        halves = np.arange(len(self.edges.near_label))
        self.far_label = self.edges.near_label[halves ^ 1]
        direction = np.repeat(types.directed, 2) * (1 + halves % 2)
        columns = np.repeat(types.label, 2), direction, np.repeat(types.loop, 2)
        self.relation = number_rows(columns)[0]
        """For each half-edge type: its edge label and direction, whatever its ends are."""
        self.has_edge_labels = bool((types.label != types.label[:1]).any())
        self.is_item = np.array([label in item_labels for label in self.labels], np.bool_)
        self._with_label: dict[int, NDArray[np.int32]] = {}

    def with_label(self, label: int) -> NDArray[np.int32]:
        if label not in self._with_label:
            self._with_label[label] = np.flatnonzero(self.vertex_label == label).astype(np.int32)
        return self._with_label[label]

    def extras(self, vertices: NDArray[np.int32], own: Mapping[int, int]) -> Extras:
        """`own` counts the pattern's half-edge types at the place that the `vertices` take."""
        slots, owner = spans(self.incidence.start, vertices)
        half = self.incidence.entry[slots] >> TYPE_SHIFT
        is_last = np.append((half[1:] != half[:-1]) | (owner[1:] != owner[:-1]), True)
        last = np.flatnonzero(is_last[: len(half)])
        half, excess = half[last], np.diff(last, prepend=-1)
        for half_type, count in own.items():
            excess[half == half_type] -= count
        kept = last[excess > 0]
        return Extras(vertices[owner[kept]], half[excess > 0], slots[kept], excess[excess > 0])

    def half_type(self, edge: int, vertex: int) -> int:
        """Of an edge, seen from one of its ends."""
        half = 2 * int(self.edges.edge_type[edge])
        return half if self.incidence.source[edge] == vertex else self.edges.reverse(half)

    def other_end(self, edge: int, vertex: int) -> int:
        return int(self.incidence.source[edge] ^ self.incidence.target[edge] ^ vertex)


def _joined(first: Arrays, second: Arrays) -> Arrays:
    labels = sorted({*first.labels, *second.labels})
    number = {label: index for index, label in enumerate(labels)}
    parts = []
    for part, shift in ((first, 0), (second, len(first.vertex_label))):
        code = np.array([number[label] for label in part.labels], np.int32)
        ends = part.source + shift, part.target + shift
        parts.append((code[part.vertex_label], *ends, code[part.edge_label], part.directed))
    return Arrays(labels, *map(np.concatenate, zip(*parts, strict=True)))
