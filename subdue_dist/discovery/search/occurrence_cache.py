"""Which examples hold a pattern, and how often each of its extensions fits in each.

None of this depends on the examples' classes. So the many searches of a decision tree, and of its
cross-validation, share one cache, and each pattern is matched once for all of them.
"""

from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.discovery.search.extend import (
    Extender,
    Keys,
    adds_vertex,
    ends_of,
    extended,
    half_type_of,
    single_edge_keys,
)
from subdue_dist.isomorphism.counts import count_matrix
from subdue_dist.isomorphism.examples import ExampleIndex
from subdue_dist.isomorphism.match import Instances
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT
from subdue_dist.model.pattern import Numbered, Pattern
from subdue_dist.model.symmetry import identity

EMPTY = Pattern((), ())
_STEPS_TO_PLAN = 500
"""For each vertex and edge."""
_INSTANCES_LISTED = 50_000
_MOST_AT_A_ROOT = 32
_ENTRIES_COUNTED = 1_000_000
_BYTES_REMEMBERED = 200_000_000
_BYTES_OF_A_PLAN = 1_000
"""For each vertex and edge."""


class SupportSet(NamedTuple):
    pattern: Pattern
    """As it was planned."""
    name: str
    examples: NDArray[np.integer]
    steps: int


class ExtensionCounts(NamedTuple):
    """A sparse table: `keys[item[i]]` was seen `hits[i]` times in `example[i]`."""

    parent: Pattern
    """The pattern to which the keys refer."""
    keys: Keys
    item: NDArray[Any]
    example: NDArray[Any]
    hits: NDArray[Any]
    steps: int = 0


class OccurrenceCache:
    """What it answers never depends on what it remembers."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self._part = scorer, scorer.part
        self._extender = Extender(scorer, seed=0)
        self._example = self._part.piece.vertices.example
        self._degrees = self._part.piece.adjacency.degrees
        self._support_sets: dict[Numbered, SupportSet] = {}
        self._planned: dict[Numbered, SupportSet] = {}
        self._tables: dict[tuple[Numbered, bool], ExtensionCounts] = {}
        self._numbers: dict[tuple[Pattern, int], NDArray[np.intp] | None] = {}
        self._bytes = 0

    @cached_property
    def lone_vertices(self) -> ExtensionCounts:
        """Its keys are the numbers of the labels."""
        owned = slice(self._part.piece.owned)
        keys = np.arange(len(self._part.catalogue.labels))
        return self._table(keys, self._part.piece.vertices.label[owned], self._example[owned])

    @cached_property
    def _onward(self) -> NDArray[np.bool_]:
        """For each half-edge type, whether any vertex that it leads to has a further edge."""
        entry = self._part.piece.adjacency.entry
        goes_on = np.ones(self._part.piece.size, bool)
        goes_on[: len(self._degrees)] = self._degrees > 1
        onward = np.zeros(len(self._part.catalogue.vertices_per_type), bool)
        onward[entry[goes_on[entry & NEIGHBOUR_MASK]] >> TYPE_SHIFT] = True
        return onward

    def dead_ends(self, keys: Keys) -> NDArray[np.bool_]:
        """The extensions whose new vertex has no other edge to grow by."""
        return adds_vertex(keys) & ~self._onward[half_type_of(keys)]

    def support_set(self, pattern: Pattern) -> SupportSet | None:
        """None if interrupted. A pattern that is too hard to match is in no example."""
        if known := self._support_sets.get(pattern.numbered):
            return known
        scorer = self.scorer
        plan = scorer.plan(pattern)
        if plan is None:
            return SupportSet(pattern, "", self._example[:0], 0)
        if not (support_set := self._planned.get(plan.pattern.numbered)):
            cover = scorer.cover(plan, scorer.matcher.most_steps)
            if scorer.matcher.interrupted:
                return None
            examples = cover.evidence.examples[: None if cover.complete else 0]
            steps = cover.steps + _STEPS_TO_PLAN * pattern.size
            support_set = SupportSet(plan.pattern, identity(pattern), examples, steps)
        self._make_room(support_set.examples.nbytes + _BYTES_OF_A_PLAN * pattern.size)
        self._support_sets[pattern.numbered] = self._planned[plan.pattern.numbered] = support_set
        return support_set

    def extensions(self, pattern: Pattern, may_add_vertex: bool) -> ExtensionCounts | None:
        """None if interrupted. The first item, with the key -1, is the pattern itself."""
        if known := self._tables.get((pattern.numbered, may_add_vertex)):
            return known
        table = self._counted(pattern, may_add_vertex) if pattern.edges else self.single_edges
        if self.scorer.matcher.interrupted:
            return None
        self._make_room(sum(column.nbytes for column in table[1:5]))
        self._tables[pattern.numbered, may_add_vertex] = table
        return table

    def numbers(self, pattern: Pattern, most: int) -> NDArray[np.intp] | None:
        """Each example's instances, which may overlap, up to `most`. None if too hard to count."""
        if (pattern, most) not in self._numbers:
            matcher = self.scorer.matcher
            counts, complete = count_matrix(
                self._index, [pattern], most, matcher.should_stop, None, matcher.most_steps
            )
            if matcher.interrupted:
                return None
            numbers = counts[0].astype(np.intp) if complete.all() else None
            self._make_room(0 if numbers is None else numbers.nbytes)
            self._numbers[pattern, most] = numbers
        return self._numbers[pattern, most]

    @cached_property
    def _index(self) -> ExampleIndex:
        return ExampleIndex(self._part)

    def _make_room(self, size: int) -> None:
        self._bytes += size
        if self._bytes > _BYTES_REMEMBERED:
            self._support_sets, self._planned, self._tables, self._numbers = {}, {}, {}, {}
            self._bytes = size

    @cached_property
    def single_edges(self) -> ExtensionCounts:
        half_type = self._part.piece.adjacency.entry >> TYPE_SHIFT
        example = np.repeat(self._example[: len(self._degrees)], self._degrees)
        keys = np.append(-1, single_edge_keys(len(self._part.catalogue.edge_types)))
        at_source = half_type & 1 == 0
        return self._table(keys, 1 + (half_type[at_source] >> 1), example[at_source])

    def _table(self, keys: Keys, item: NDArray[Any], example: NDArray[Any]) -> ExtensionCounts:
        cells, hits = np.unique(item.astype(np.int64) << 32 | example, return_counts=True)
        return ExtensionCounts(EMPTY, keys, cells >> 32, cells & 0xFFFFFFFF, hits)

    def _counted(self, pattern: Pattern, may_add_vertex: bool) -> ExtensionCounts:
        plan = self.scorer.plan(pattern)
        assert plan is not None
        instances, steps = self._instances(plan)
        sample = self._extender.sample_of(plan, instances, self._example)
        keys, _, cells, allowed = self._extender.count(plan, sample, may_add_vertex, by_group=True)
        cells = cells[allowed[cells["extension"]]]
        item, example, hits = cells["extension"], cells["group"], cells["hits"]
        item = self._first_twins(plan, keys, allowed)[item]
        if (np.bincount(item, minlength=len(keys))[allowed] == 0).any():
            merged, cell = np.unique(item << 32 | example, return_inverse=True)
            item, example, hits = merged >> 32, merged & 0xFFFFFFFF, np.bincount(cell, hits)
        # In the order of the keys, so that no example decides a tie by coming first.
        used = np.flatnonzero(np.bincount(item))
        used = used[np.argsort(keys[used])]
        number = np.zeros(len(keys), np.intp)
        number[used] = np.arange(1, len(used) + 1)
        own = np.bincount(sample.group)
        holding = np.flatnonzero(own)
        return ExtensionCounts(
            plan.pattern,
            np.append(-1, keys[used]),
            np.concatenate([np.zeros(len(holding), np.intp), number[item]]),
            np.concatenate([holding, example]),
            np.concatenate([own[holding], hits]),
            steps + 3 * instances.size,
        )

    def _instances(self, plan: Plan) -> tuple[Instances, int]:
        """All of them; or where they are too many, an even share with one of every example."""
        matcher = self.scorer.matcher
        roots = matcher.roots(plan)
        per_root = min(max(_INSTANCES_LISTED // max(len(roots), 1), 1), _MOST_AT_A_ROOT)
        found, complete, steps = matcher.overlapping(
            plan, roots, per_root, most_steps=matcher.most_steps
        )
        if not complete:
            found, _, more_steps = matcher.disjoint(plan, matcher.most_steps)
            steps += more_steps
        stride = 1 + int(self._degrees[found].sum()) // _ENTRIES_COUNTED
        if stride > 1:
            kept = np.arange(len(found)) % stride == 0
            kept[np.unique(self._example[found[:, 0]], return_index=True)[1]] = True
            found = found[kept]
        return found, steps

    def _first_twins(self, plan: Plan, keys: Keys, allowed: NDArray[np.bool_]) -> NDArray[np.intp]:
        """In a symmetric pattern, edges between different vertices may give the same child."""
        first = np.arange(len(keys))
        if len(set(plan.orbits)) == len(plan.orbits):
            return first
        alike = defaultdict(list)
        for item in np.flatnonzero(allowed & ~adds_vertex(keys)).tolist():
            orbits = sorted(plan.orbits[end] for end in ends_of(int(keys[item])))
            alike[*orbits, half_type_of(keys[item]) >> 1].append(item)
        for items in (items for items in alike.values() if len(items) > 1):
            named: dict[str, int] = {}
            for item in sorted(items, key=keys.__getitem__):
                child = extended(plan.pattern, int(keys[item]), self._part.catalogue)
                first[item] = named.setdefault(identity(child), item)
        return first
