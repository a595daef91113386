"""What becomes of a graph's edges when each instance is contracted to one vertex.

Both the value of a substructure with details and the compressed graph itself come from here.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, joined, number_rows, spans
from subdue_dist.common.jit.lists import starts
from subdue_dist.model.embeddings import Embeddings, upright
from subdue_dist.model.pattern import Edge

Numbers = NDArray[np.integer]
OVERLAP = -1
"""The label of an edge between instances that share a vertex."""


class EdgeTable(NamedTuple):
    source: Numbers
    target: Numbers
    label: Numbers
    directed: NDArray[np.bool_]

    def take(self, rows: NDArray[Any]) -> "EdgeTable":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return EdgeTable._make(column[rows] for column in self)

    def upright(self) -> "EdgeTable":
        """With each undirected edge from its lower end."""
        flip = ~self.directed & (self.source > self.target)
        return self._replace(
            source=np.where(flip, self.target, self.source),
            target=np.where(flip, self.source, self.target),
        )


class Contraction:
    """Instance i becomes vertex i. The edges must include all that touch an instance."""

    def __init__(
        self,
        embeddings: Embeddings,
        edges: EdgeTable,
        size: int,
        label_number: Callable[[str], int],
    ) -> None:
        """`size` is the number of vertices."""
        self.count = embeddings.instance_count
        self._edges = edges
        rows, columns = np.nonzero(embeddings.members >= 0)
        vertices = embeddings.members[rows, columns]
        first_embedding = np.full(size, len(embeddings))
        np.minimum.at(first_embedding, vertices, rows)
        self.is_member = first_embedding < len(embeddings)
        self._first_instance = np.append(embeddings.instance, -1)[first_embedding]
        instances = embeddings.instance[rows]
        shared = instances != self._first_instance[vertices]
        self._shared, self._sharing_instance = _distinct_pairs(vertices[shared], instances[shared])
        self._further_instances = np.bincount(self._shared, minlength=size)

        source, target = edges.source, edges.target
        inner = np.flatnonzero(self.is_member[source] & self.is_member[target])
        self.is_outside = np.ones(len(source), bool)
        self.is_outside[inner[_are_own(embeddings, edges.take(inner), label_number)]] = False
        self.connecting = inner[
            self.is_outside[inner]
            & (first_embedding[source[inner]] != first_embedding[target[inner]])
        ]
        """The edges from one embedding to another."""
        self.joined_embeddings = (
            first_embedding[source[self.connecting]],
            first_embedding[target[self.connecting]],
        )
        in_chain = (
            self._first_instance[source[self.connecting]]
            == self._first_instance[target[self.connecting]]
        )
        link = -1 if embeddings.link is None else label_number(embeddings.link)
        self.links = self.connecting[in_chain & (edges.label[self.connecting] == link)]
        self.is_outside[self.links] = False

    @property
    def overlaps(self) -> bool:
        return len(self._shared) > 0

    def repeated_edge_count(self) -> int:
        """How many edges are copied to the further instances that share a vertex."""
        ends = self._edges.source[self.is_outside], self._edges.target[self.is_outside]
        return sum(int(self._further_instances[end].sum()) for end in ends)

    def contracted_edges(self, number: Numbers) -> EdgeTable:
        """The edges afterwards. A vertex v that is in no instance becomes `count + number[v]`."""
        outside = self._edges.take(self.is_outside)
        source, target = (
            np.where(self.is_member[end], self._first_instance[end], self.count + number[end])
            for end in (outside.source, outside.target)
        )
        moved = outside._replace(source=source, target=target)
        if not self.overlaps:
            return moved
        start = starts(self._further_instances)
        slots, edges = spans(start, outside.source)
        from_sharers = moved.take(edges)._replace(source=self._sharing_instance[slots])
        slots, edges = spans(start, outside.target)
        to_sharers = moved.take(edges)._replace(target=self._sharing_instance[slots])
        first, other = _distinct_pairs(self._first_instance[self._shared], self._sharing_instance)
        overlap = EdgeTable(first, other, np.full(len(first), OVERLAP), np.zeros(len(first), bool))
        return joined([moved, from_sharers, to_sharers, overlap])


def _distinct_pairs(one: Numbers, other: Numbers) -> tuple[Numbers, Numbers]:
    pairs = distinct(one.astype(np.int64) << 32 | other)
    return pairs >> 32, pairs & 0xFFFFFFFF


def _are_own(
    embeddings: Embeddings, edges: EdgeTable, label_number: Callable[[str], int]
) -> NDArray[np.bool_]:
    """Equal parallel edges are interchangeable, so embeddings that overlap take the same ones."""
    wanted, times = _own_edges(embeddings, label_number)
    bundle, examples = number_rows(joined([edges, wanted]).upright())
    present, taken = bundle[: len(edges.source)], np.zeros(len(examples), np.int64)
    np.maximum.at(taken, bundle[len(present) :], times)
    sizes = np.bincount(present, minlength=len(examples))
    is_own = taken[present] > 0
    in_part = np.flatnonzero(is_own & (taken < sizes)[present])
    in_part = in_part[np.argsort(present[in_part], kind="stable")]
    bundles = present[in_part]
    is_own[in_part] = np.arange(len(bundles)) - np.searchsorted(bundles, bundles) < taken[bundles]
    return is_own


def _own_edges(
    embeddings: Embeddings, label_number: Callable[[str], int]
) -> tuple[EdgeTable, Numbers]:
    """Each embedding's distinct edges, and how many times it has each."""

    def listed(edges: Iterable[Edge | None]) -> list[tuple[int, ...]]:
        return [
            (source, target, label_number(label), directed, times)
            for (source, target, label, directed), times in Counter(
                upright(edge) for edge in edges if edge
            ).items()
        ]

    forms = [listed(form.edges) for form in embeddings.variants or [embeddings.pattern]]
    form = np.zeros(len(embeddings), np.int32) if embeddings.variant is None else embeddings.variant
    slots, rows = spans(starts([*map(len, forms)]), form)
    table = np.array([edge for edges in forms for edge in edges], np.int64).reshape(-1, 5)
    source, target, label, directed, times = (column[slots] for column in table.T)
    ends = embeddings.members[rows, source], embeddings.members[rows, target]
    return EdgeTable(*ends, label, directed.astype(bool)), times
