"""The graph or forest that is judged, joined to the normal data if that is given apart."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import joined, number_rows, spans
from subdue_dist.common.groups import Groups
from subdue_dist.model.adjacency import TYPE_SHIFT
from subdue_dist.model.edge_types import EdgeColumns
from subdue_dist.model.typed_graph import LabelledGraph, TypedGraph


class Extras(NamedTuple):
    """A row for each half-edge type of which a vertex has more than a pattern gives it."""

    vertex: NDArray[np.int32]
    half_type: NDArray[np.int64]
    slot: NDArray[np.int64]
    """The last of these edges, in the adjacency."""
    excess: NDArray[np.int64]


class Data(TypedGraph):
    """The normal data's vertices come before `counted_to`, and the judged ones from `judged_from`.

    How many neighbours with one of the `item_labels` a vertex has is never judged.
    """

    def __init__(
        self, judged: LabelledGraph, normal: LabelledGraph | None, item_labels: Collection[str] = ()
    ) -> None:
        super().__init__(_joined(normal, judged) if normal else judged)
        self.is_own_normal = normal is None
        self.counted_to = len((normal or judged).vertex_label)
        self.judged_from = 0 if normal is None else self.counted_to
        self.with_label = Groups(self.vertex_label, len(self.labels))
        types, halves = self.types, np.arange(len(self.near_label))
        self.far_label = self.near_label[halves ^ 1]
        direction = np.repeat(types.directed, 2) * (1 + halves % 2)
        columns = np.repeat(types.label, 2), direction, np.repeat(types.loop, 2)
        self.relation = number_rows(columns)[0]
        """For each half-edge type: its edge label and direction, whatever its ends are."""
        self.has_edge_labels = bool((types.label != types.label[:1]).any())
        self.is_item = np.array([label in item_labels for label in self.labels], np.bool_)

    def extras(self, vertices: NDArray[np.int32], own: Mapping[int, int]) -> Extras:
        """`own` counts the pattern's half-edge types at the place that the `vertices` take."""
        slots, owner = spans(self.adjacency.start, vertices)
        half = self.adjacency.entry[slots] >> TYPE_SHIFT
        is_last = np.append((half[1:] != half[:-1]) | (owner[1:] != owner[:-1]), True)
        last = np.flatnonzero(is_last[: len(half)])
        half, excess = half[last], np.diff(last, prepend=-1)
        for half_type, count in own.items():
            excess[half == half_type] -= count
        kept = last[excess > 0]
        return Extras(vertices[owner[kept]], half[excess > 0], slots[kept], excess[excess > 0])

    def half_type(self, edge: int, vertex: int) -> int:
        """Of an edge, seen from one of its ends."""
        half = 2 * int(self.edge_type[edge])
        return half if self.incidence.source[edge] == vertex else self.reverse(half)

    def other_end(self, edge: int, vertex: int) -> int:
        return int(self.incidence.source[edge] ^ self.incidence.target[edge] ^ vertex)


def _joined(first: LabelledGraph, second: LabelledGraph) -> LabelledGraph:
    labels = sorted({*first.labels, *second.labels})
    number = {label: index for index, label in enumerate(labels)}
    vertex_labels, edges = [], []
    for part, shift in ((first, 0), (second, len(first.vertex_label))):
        code = np.array([number[label] for label in part.labels], np.int32)
        source, target, label, directed = part.edges
        label = label if part.is_forest else code[label]
        vertex_labels.append(code[part.vertex_label])
        edges.append(EdgeColumns(source + shift, target + shift, label, directed))
    return LabelledGraph(labels, np.concatenate(vertex_labels), joined(edges), first.is_forest)
