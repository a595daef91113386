"""A part and a pattern in the forms that the search for inexact instances reads."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.groups import Groups
from subdue_dist.isomorphism.inexact.bundles import (
    BUNDLE_SHIFT,
    CODE_MASK,
    INWARD,
    OUTWARD,
    WAYS,
    Numbers,
    bundled,
    decoded,
)
from subdue_dist.isomorphism.inexact.near import ARC, HostGraph, PatternArcs
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, sort_entries
from subdue_dist.model.embeddings import ABSENT, Embeddings, Variant
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern


class NearIndex:
    def __init__(self, part: Part) -> None:
        self.catalogue = part.catalogue
        self._radix = len(part.catalogue.labels) + 1
        edge_types = part.catalogue.edge_types.astype(np.int64)
        source_label, target_label, label, directed, _ = edge_types.T
        code = (WAYS * label[:, None] + np.outer(directed, [OUTWARD, INWARD])).ravel()
        signatures = code * self._radix + np.column_stack([target_label, source_label]).ravel()
        self._signatures = distinct(signatures)
        start, entry = part.piece.adjacency
        half_type, neighbour = entry >> TYPE_SHIFT, entry & NEIGHBOUR_MASK
        key = np.searchsorted(self._signatures, signatures)
        by_key = Adjacency(start, key[half_type] << TYPE_SHIFT | neighbour)
        bundles = Adjacency(start, neighbour << BUNDLE_SHIFT | code[half_type])
        sort_entries(by_key)
        sort_entries(bundles)
        self.host = HostGraph(
            by_key, bundles, self._signatures // self._radix, part.piece.vertices.label
        )
        self.highest_degree = int(by_key.degrees.max(initial=0))

    def label_number(self, label: str) -> int:
        """Labels that the graph lacks share one past its last."""
        return self.catalogue.label_number(label) % self._radix

    def keys(self, code: Numbers, far_label: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The key of each, or one past the last; and the range of the keys with its code."""
        signature = code * self._radix + far_label
        key, past = (np.searchsorted(self._signatures, signature + more) for more in (0, 1))
        low, high = (np.searchsorted(self.host.key_code, code + more) for more in (0, 1))
        return np.where(key < past, key, len(self._signatures)), low, high

    @cached_property
    def with_label(self) -> Groups:
        return Groups(self.host.label, self._radix)


class NearPattern:
    def __init__(self, pattern: Pattern, index: NearIndex) -> None:
        self.pattern, self._index = pattern, index
        size = len(pattern.vertices)
        adjacency, self._edge_of_slot = bundled(pattern, index.label_number)
        label = np.array([*map(index.label_number, pattern.vertices)])
        self._tail = np.repeat(np.arange(size), adjacency.degrees)
        self._head = adjacency.entry >> BUNDLE_SHIFT
        cells, first, count = np.unique(
            self._tail * size + self._head, return_index=True, return_counts=True
        )
        arcs = np.empty(len(cells), ARC)
        arcs["tail"], arcs["head"] = tail, head = np.divmod(cells, size)
        arcs["first"], arcs["end"] = first, first + count
        keys = index.keys(adjacency.entry[first] & CODE_MASK, label[head])
        arcs["key"], arcs["low_key"], arcs["high_key"] = keys
        order = np.lexsort([arcs["key"], tail])
        arcs["reverse"] = np.argsort(order)[np.searchsorted(cells, head * size + tail)]
        is_leaf = np.bincount(tail[tail != head], minlength=size) == 1
        arc_start = np.searchsorted(tail, np.arange(size + 1))
        self.shape = PatternArcs(arcs[order], arc_start, adjacency.entry, label, is_leaf)

    @property
    def row_length(self) -> int:
        return len(self.shape.label) + len(self.shape.entry)

    def embeddings(self, exact: NDArray[np.int32], rows: NDArray[np.int32]) -> Embeddings:
        """The `exact` instances, followed by the inexact ones in the `rows` of the kernel."""
        pattern, size = self.pattern, len(self.pattern.vertices)
        members = rows[:, :size]
        labels = np.where(members == ABSENT, ABSENT, self._index.host.label[members])
        descriptions = np.hstack([labels, rows[:, size:]]).tolist()
        numbers: dict[tuple[int, ...], int] = {}
        variant = [
            numbers.setdefault(tuple(description), len(numbers) + 1) for description in descriptions
        ]
        return Embeddings(
            pattern,
            np.concatenate([exact, members]),
            (Variant(pattern.vertices, pattern.edges), *map(self._variant, numbers)),
            np.concatenate([np.zeros(len(exact), np.int32), np.array(variant, np.int32)]),
        )

    def _variant(self, description: tuple[int, ...]) -> Variant:
        labels, size = self._index.catalogue.labels, len(self.pattern.vertices)
        edges: list[Edge | None] = [None] * len(self.pattern.edges)
        for (edge, tail, head), code in zip(self._slots, description[size:], strict=True):
            if code != ABSENT:
                edges[edge] = decoded(tail, head, code, labels)
        vertices = (None if label == ABSENT else labels[label] for label in description[:size])
        return Variant(tuple(vertices), tuple(edges))

    @cached_property
    def _slots(self) -> list[list[int]]:
        return np.column_stack([self._edge_of_slot, self._tail, self._head]).tolist()
