"""The ways to grow a pattern by one edge, each with an estimate of how often it occurs.

One pass over the edges around a sample of the pattern's instances counts every extension at once.
The counts only choose which children are worth matching; no value is ever taken from them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Table, row_type
from subdue_dist.discovery.scoring.measure import Counts
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.isomorphism.match import Instances
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, are_asymmetric
from subdue_dist.model.part import Catalogue
from subdue_dist.model.pattern import Edge, Pattern

Keys = NDArray[np.int64]
"""An extension packs the new edge's half-edge type, its vertex, 1 + its other vertex (0 for a new
one), and which of several parallel edges it is."""

_FIELD_BITS = 10
_FIELD_MASK = (1 << _FIELD_BITS) - 1
MOST_COUNTED = 2048
"""The most instances of a parent whose extensions are counted."""
_ALTERNATIVES = 4096
_ALTERNATIVE_ENTRIES = 500_000
_CELL = row_type(extension=np.int32, group=np.int32, hits=np.int32)
"""How often an extension, known by its index among the keys, fits in a group."""


class Sample(NamedTuple):
    """Instances sorted by group: an example, or a root. `counts` has one for each group."""

    instances: Instances
    group: NDArray[np.int32]
    group_class: NDArray[np.int32]
    orbit: NDArray[np.int64]
    """For each pattern vertex, the first that is symmetric to it."""


class _ExtensionTable(NamedTuple):
    """A hash table of extensions. A slot holds 1 + the *item* that indexes the other arrays."""

    slots: NDArray[np.int32]
    keys: Keys
    last_group: NDArray[np.int32]
    counts: NDArray[np.int32]
    cells: Table
    """Empty unless extensions are counted by group."""
    last_cell: NDArray[np.int32]


class Extensions(NamedTuple):
    keys: Keys
    counts: NDArray[np.int32]
    cells: Table
    allowed: NDArray[np.bool_]
    """False for the pattern's own edges, and for a new vertex where none may be added."""


class Extender:
    def __init__(self, scorer: Scorer, seed: int) -> None:
        self._scorer, self._seed = scorer, seed
        self._part = part = scorer.part
        self._column_of = np.full(part.piece.size, -1, np.int32)
        self._supply = supply_of(part.catalogue, np.diff(part.inverted_index[0]))

    def single_edges(self) -> tuple[Keys, Counts]:
        """Every edge type, as an extension of the empty pattern."""
        start, vertices = self._part.inverted_index
        measure, type_count = self._scorer.measure, len(self._supply)
        counts = np.zeros((type_count, measure.class_count))
        if measure.classes.any():
            edge_type = np.repeat(np.arange(type_count), np.diff(start[::2]))
            classes = measure.classes[self._part.piece.vertices.example[vertices]]
            cells = edge_type * measure.class_count + classes
            counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
        else:
            counts[:, 0] = self._supply
        counts *= (self._supply / np.maximum(counts.sum(axis=1), 1))[:, None]
        return single_edge_keys(type_count), counts

    def extensions(
        self, plan: Plan, instances: Instances, may_add_vertex: bool, weight: float = 1.0
    ) -> tuple[Keys, Counts]:
        """Each of the `instances` stands for `weight` of the part's."""
        sample, scale = self._sample(plan, instances)
        found = self.count(plan, sample, may_add_vertex)
        keys, counts = found.keys, found.counts * (scale * weight)
        supply = self._supply[half_type_of(keys) >> 1]
        # Of two edges that are as common, the one that needs no further vertex packs better.
        fitting = np.minimum(supply / counts.sum(axis=1), 1) * (1 - 0.01 * adds_vertex(keys))
        counts *= fitting[:, None]
        return keys[found.allowed], counts[found.allowed]

    def count(
        self, plan: Plan, sample: Sample, may_add_vertex: bool, by_group: bool = False
    ) -> Extensions:
        room = int(self._part.piece.adjacency.degrees_of(sample.instances).sum()) + 1
        table = _ExtensionTable(
            np.zeros(1 << (2 * room).bit_length(), np.int32),
            np.empty(room, np.int64),
            np.empty(room, np.int32),
            np.zeros((room, self._scorer.measure.class_count), np.int32),
            np.empty(room * by_group, _CELL),
            np.empty(room * by_group, np.int32),
        )
        used, cells = _count_extensions(self._part.piece.adjacency, sample, self._column_of, table)
        keys = table.keys[:used]
        own = [
            _key(half_type, vertex, other + 1, copy)
            for vertex, contacts in enumerate(plan.contacts)
            for (other, half_type), count in contacts.items()
            for copy in range(count)
        ]
        allowed = ~np.isin(keys, own, kind="sort") & (may_add_vertex | ~adds_vertex(keys))
        return Extensions(keys, table.counts[:used], table.cells[:cells], allowed)

    def sample_of(self, plan: Plan, instances: Instances, group_of: NDArray[np.int32]) -> Sample:
        instances = instances[np.argsort(group_of[instances[:, 0]], kind="stable")]
        roots = instances[:, 0]
        orbit = np.array([plan.orbits.index(orbit) for orbit in plan.orbits])
        classes = self._scorer.measure.classes[self._part.piece.vertices.example[roots]]
        return Sample(instances, group_of[roots], classes.astype(np.int32), orbit)

    def _sample(self, plan: Plan, instances: Instances) -> tuple[Sample, float]:
        group_of = self._part.piece.vertices.number
        groups = distinct(group_of[instances[:, 0]])
        scale = max(len(groups) / MOST_COUNTED, 1.0)
        if scale > 1:
            groups = np.random.default_rng(self._seed).choice(groups, MOST_COUNTED, replace=False)
            instances = instances[np.isin(group_of[instances[:, 0]], groups)]
        if len(instances) < MOST_COUNTED:
            roots = instances[:, 0].copy()
            instances = np.concatenate([instances, self._alternatives(plan, roots)])
        return self.sample_of(plan, instances, group_of), scale

    def _alternatives(self, plan: Plan, roots: NDArray[np.int32]) -> Instances:
        """Other instances at these roots: a child may fit one that the parent passed over."""
        per_root = min(max(_ALTERNATIVES // max(len(roots), 1), 1), 16)
        found = self._scorer.matcher.overlapping(
            plan, roots, per_root, 4 * _ALTERNATIVES, _ALTERNATIVE_ENTRIES
        ).instances
        entries = np.cumsum(self._part.piece.adjacency.degrees_of(found).sum(axis=1))
        return found[: np.searchsorted(entries, _ALTERNATIVE_ENTRIES)]


def supply_of(catalogue: Catalogue, vertices_per_type: NDArray[np.int64]) -> NDArray[np.int64]:
    """No more disjoint instances than this can hold an edge of each type."""
    vertices = vertices_per_type.reshape(-1, 2)
    return np.where(are_asymmetric(catalogue.edge_types), vertices.min(axis=1), vertices[:, 0])


def single_edge_keys(type_count: int) -> Keys:
    return np.arange(type_count) << (1 + 3 * _FIELD_BITS)


def half_type_of(keys: Keys) -> Keys:
    return keys >> 3 * _FIELD_BITS


def adds_vertex(keys: Keys) -> NDArray[np.bool_]:
    """Also true of a single edge."""
    return keys >> _FIELD_BITS & _FIELD_MASK == 0


def ends_of(key: int) -> tuple[int, int]:
    """The pattern's vertices that the new edge joins. The second is -1 for a new one."""
    return key >> 2 * _FIELD_BITS & _FIELD_MASK, (key >> _FIELD_BITS & _FIELD_MASK) - 1


def extended(pattern: Pattern, key: int, catalogue: Catalogue) -> Pattern:
    half_type, (vertex, other) = key >> 3 * _FIELD_BITS, ends_of(key)
    edge_type, labels = catalogue.edge_type_of(half_type), catalogue.labels
    vertices = pattern.vertices or (labels[edge_type.source_label],)
    if edge_type.loop:
        other = vertex
    elif other < 0:
        other = len(vertices)
        vertices += (labels[edge_type.source_label if half_type & 1 else edge_type.target_label],)
    ends = (other, vertex) if half_type & 1 else (vertex, other)
    return Pattern(
        vertices, (*pattern.edges, Edge(*ends, labels[edge_type.label], edge_type.directed))
    )


def _key(half_type: int, vertex: int, other: int, copy: int) -> int:
    return ((half_type << _FIELD_BITS | vertex) << _FIELD_BITS | other) << _FIELD_BITS | copy


_compiled_key = inner(_key)


@kernel
def _count_extensions(
    adjacency: Adjacency, sample: Sample, column_of: NDArray[np.int32], table: _ExtensionTable
) -> tuple[int, int]:
    """Returns how many keys and cells it has used."""
    start, entry = adjacency
    used = cells = 0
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
                vertex = column if other else sample.orbit[column]
                key = _compiled_key(previous >> TYPE_SHIFT, vertex, other, copy)
                item = _item(table, used, key)
                used = max(used, item + 1)
                cells = _count(table, cells, item, sample.group[row], sample.group_class[row])
        for column in range(len(instance)):
            column_of[instance[column]] = -1
    return used, cells


@inner
def _item(table: _ExtensionTable, used: int, key: int) -> int:
    """The key's item. A new key gets the item `used`."""
    mask = len(table.slots) - 1
    slot = ((key ^ key >> 27) & 0x7FFFFFFF) * 0x9E3779B1 >> 24 & mask
    while table.slots[slot] and table.keys[table.slots[slot] - 1] != key:
        slot = (slot + 1) & mask
    if not table.slots[slot]:
        table.keys[used], table.last_group[used] = key, -1
        table.slots[slot] = used + 1
    return table.slots[slot] - 1


@inner
def _count(table: _ExtensionTable, cells: int, item: int, group: int, group_class: int) -> int:
    """Count a group once for its class, and each hit for its cell. Returns the cells used."""
    if table.last_group[item] != group:
        table.last_group[item] = group
        table.counts[item, group_class] += 1
        if len(table.cells):
            cell = table.cells[cells]
            cell.extension, cell.group, cell.hits = item, group, 0
            table.last_cell[item] = cells
            cells += 1
    if len(table.cells):
        table.cells[table.last_cell[item]].hits += 1
    return cells
