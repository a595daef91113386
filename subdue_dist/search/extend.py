"""The ways to grow a pattern by one edge, each with a guess at how often it occurs.

One pass over the edges around a sample of the pattern's instances counts every extension at once.
The counts only choose which children are worth matching; no value is ever taken from them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.adjacency import NEIGHBOUR_MASK, SIDE_SHIFT, Adjacency, distinct, two_sided
from subdue_dist.part import Catalogue
from subdue_dist.pattern import Edge, Pattern
from subdue_dist.runtime.compile import inner, kernel
from subdue_dist.search.match import Instances
from subdue_dist.search.measure import Counts
from subdue_dist.search.plan import Plan
from subdue_dist.search.scorer import Scorer

Keys = NDArray[np.int64]
"""An extension packs the new edge's side, its vertex, 1 + its other vertex (0 for a new one), and
which of several parallel edges it is."""

_FIELD_BITS = 10
_FIELD_MASK = (1 << _FIELD_BITS) - 1
_SAMPLED_GROUPS = 2048
_ALTERNATIVES = 4096
_ALTERNATIVE_ENTRIES = 500_000


class _Sample(NamedTuple):
    """Instances sorted by group: an example, or a root. An extension counts once in a group."""

    instances: Instances
    group: NDArray[np.int32]
    group_class: NDArray[np.int32]
    role: NDArray[np.int64]
    """For each pattern vertex, the first that is symmetric to it."""


class _Table(NamedTuple):
    slots: NDArray[np.int32]
    keys: Keys
    last_group: NDArray[np.int32]
    counts: NDArray[np.int32]


class Extender:
    def __init__(self, scorer: Scorer, seed: int) -> None:
        self._scorer, self._seed = scorer, seed
        self._part = part = scorer.part
        self._column_of = np.full(part.piece.size, -1, np.int32)
        self._degrees = part.piece.adjacency.degrees.astype(np.int32)
        holders = np.diff(part.holders[0]).reshape(-1, 2)
        self._supply = np.where(two_sided(part.catalogue.kinds), holders.min(axis=1), holders[:, 0])
        """No more disjoint instances than this can hold an edge of each kind."""

    def single_edges(self) -> tuple[Keys, Counts]:
        """Every kind of edge, as an extension of the empty pattern."""
        start, holders = self._part.holders
        measure, kinds = self._scorer.measure, len(self._supply)
        counts = np.zeros((kinds, measure.class_count))
        if measure.counts_examples or measure.classes.any():
            kind = np.repeat(np.arange(kinds), np.diff(start[::2]))
            counts += self._count_by_class(kind, holders, kinds)
        else:
            counts[:, 0] = self._supply
        if not measure.counts_examples:
            counts *= (self._supply / np.maximum(counts.sum(axis=1), 1))[:, None]
        return np.arange(kinds) << (1 + 3 * _FIELD_BITS), counts

    def lone_vertices(self) -> Counts:
        """The counts of each label."""
        labels = self._part.piece.vertices.label[: self._part.piece.owned].astype(np.int64)
        return self._count_by_class(
            labels, np.arange(len(labels)), len(self._part.catalogue.labels)
        )

    def _count_by_class(self, item: Keys, vertices: NDArray[np.integer], items: int) -> Counts:
        measure = self._scorer.measure
        example = self._part.piece.vertices.example[vertices]
        if measure.counts_examples:
            examples = len(measure.classes)
            item, example = np.divmod(distinct(item * examples + example), examples)
        cells = item * measure.class_count + measure.classes[example]
        return np.bincount(cells, minlength=items * measure.class_count).reshape(
            items, measure.class_count
        )

    def extensions(
        self, plan: Plan, instances: Instances, may_add_vertex: bool
    ) -> tuple[Keys, Counts]:
        sample, scale = self._sample(plan, instances)
        room = int(self._degrees[sample.instances].sum()) + 1
        table = _Table(
            np.zeros(1 << (2 * room).bit_length(), np.int32),
            np.empty(room, np.int64),
            np.empty(room, np.int32),
            np.zeros((room, self._scorer.measure.class_count), np.int32),
        )
        used = _count_extensions(self._part.piece.adjacency, sample, self._column_of, table)
        keys, counts = table.keys[:used], table.counts[:used] * scale
        own = [
            _key(side, vertex, other + 1, copy)
            for vertex, contacts in enumerate(plan.contacts)
            for (other, side), count in contacts.items()
            for copy in range(count)
        ]
        adds_vertex = keys >> _FIELD_BITS & _FIELD_MASK == 0
        kept = ~np.isin(keys, own, kind="sort") & (may_add_vertex | ~adds_vertex)
        if not self._scorer.measure.counts_examples:
            supply = self._supply[keys >> (1 + 3 * _FIELD_BITS)]
            # Of two edges that are as common, the one that needs no further vertex packs better.
            fitting = np.minimum(supply / counts.sum(axis=1), 1) * (1 - 0.01 * adds_vertex)
            counts *= fitting[:, None]
        return keys[kept], counts[kept]

    def _sample(self, plan: Plan, instances: Instances) -> tuple[_Sample, float]:
        measure, example = self._scorer.measure, self._part.piece.vertices.example
        group_of = example if measure.counts_examples else self._part.piece.vertices.number
        groups = distinct(group_of[instances[:, 0]])
        scale = max(len(groups) / _SAMPLED_GROUPS, 1.0)
        if scale > 1:
            groups = np.random.default_rng(self._seed).choice(
                groups, _SAMPLED_GROUPS, replace=False
            )
            instances = instances[np.isin(group_of[instances[:, 0]], groups)]
        if len(instances) < _SAMPLED_GROUPS:
            roots = (
                self._scorer.matcher.roots(plan)
                if measure.counts_examples
                else instances[:, 0].copy()
            )
            instances = np.concatenate([instances, self._alternatives(plan, roots)])
        instances = instances[np.argsort(group_of[instances[:, 0]], kind="stable")]
        roots = instances[:, 0]
        role = np.array([plan.roles.index(role) for role in plan.roles])
        classes = measure.classes[example[roots]].astype(np.int32)
        return _Sample(instances, group_of[roots], classes, role), scale

    def _alternatives(self, plan: Plan, roots: NDArray[np.int32]) -> Instances:
        """Other instances at these roots: a child may fit one that the parent passed over."""
        per_root = min(max(_ALTERNATIVES // max(len(roots), 1), 1), 16)
        found = self._scorer.matcher.overlapping(
            plan, roots, per_root, 4 * _ALTERNATIVES, _ALTERNATIVE_ENTRIES
        ).instances
        entries = np.cumsum(self._degrees[found].sum(axis=1))
        return found[: np.searchsorted(entries, _ALTERNATIVE_ENTRIES)]


def extended(pattern: Pattern, key: int, catalogue: Catalogue) -> Pattern:
    side = key >> 3 * _FIELD_BITS
    vertex, other = key >> 2 * _FIELD_BITS & _FIELD_MASK, (key >> _FIELD_BITS & _FIELD_MASK) - 1
    kind, labels = catalogue.kind_of(side), catalogue.labels
    vertices = pattern.vertices or (labels[kind.source_label],)
    if kind.loop:
        other = vertex
    elif other < 0:
        other = len(vertices)
        vertices += (labels[kind.source_label if side & 1 else kind.target_label],)
    ends = (other, vertex) if side & 1 else (vertex, other)
    return Pattern(vertices, (*pattern.edges, Edge(*ends, labels[kind.label], kind.directed)))


def _key(side: int, vertex: int, other: int, copy: int) -> int:
    return ((side << _FIELD_BITS | vertex) << _FIELD_BITS | other) << _FIELD_BITS | copy


_compiled_key = inner(_key)


@kernel
def _count_extensions(
    adjacency: Adjacency, sample: _Sample, column_of: NDArray[np.int32], table: _Table
) -> int:
    start, entry = adjacency
    used = 0
    for row in range(len(sample.instances)):
        instance = sample.instances[row]
        for column in range(len(instance)):
            column_of[instance[column]] = column
        for column in range(len(instance)):
            previous, copy = -1, 0
            for slot in range(start[instance[column]], start[instance[column] + 1]):
                copy = min(copy + 1, _FIELD_MASK) if entry[slot] == previous else 0
                previous = entry[slot]
                other = column_of[previous & NEIGHBOUR_MASK] + 1
                if other > column + 1 or (copy and not other):
                    continue
                vertex = column if other else sample.role[column]
                key = _compiled_key(previous >> SIDE_SHIFT, vertex, other, copy)
                used = _count(table, used, key, sample.group[row], sample.group_class[row])
        for column in range(len(instance)):
            column_of[instance[column]] = -1
    return used


@inner
def _count(table: _Table, used: int, key: int, group: int, group_class: int) -> int:
    mask = len(table.slots) - 1
    slot = ((key ^ key >> 27) & 0x7FFFFFFF) * 0x9E3779B1 >> 24 & mask
    while table.slots[slot] and table.keys[table.slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    if not table.slots[slot]:
        table.keys[used], table.last_group[used] = key, -1
        used += 1
        table.slots[slot] = used
    item = table.slots[slot] - 1
    if table.last_group[item] != group:
        table.last_group[item] = group
        table.counts[item, group_class] += 1
    return used
