"""The changed and missing parts of a pattern's matches that are rare.

The *form* of a match is the set of places at which it differs from the pattern. A form that is
not rare is a normal variation. Any other is judged against the nearest normal form within it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.findings import Counts, Finding, Kind
from subdue_dist.analysis.anomalies.normal import Normal
from subdue_dist.analysis.anomalies.rarity import is_rare, pooled
from subdue_dist.common.arrays import distinct, number_rows
from subdue_dist.common.groups import Groups
from subdue_dist.isomorphism.edge_disjoint import Instances
from subdue_dist.model.embeddings import ABSENT

Rows = NDArray[np.integer]
_MOST_NORMAL_FORMS = 256
_SAME, _RELABELLED, _GONE = range(3)


class _Edit(NamedTuple):
    """In the pattern's own numbers."""

    what: str
    """A relabelled `vertex` or `edge`, a missing `link`, or a missing `part` with its far end."""
    near: int
    arc: int
    far: int


_Slot = tuple[str, int, int, int]
"""An edit in terms of orbits, which symmetric edits have in common."""
_Form = frozenset[tuple[_Slot, int]]


class _Group(NamedTuple):
    """Matches with the same edits, whatever labels they have there."""

    rows: Rows
    edits: dict[tuple[_Slot, int], _Edit]
    """A slot that comes again has a higher number."""


class Changes:
    def __init__(self, data: Data, normal: Normal, found: Instances) -> None:
        self._data, self._normal, self._found = data, normal, found
        last = found.vertices.max(axis=1)
        self._is_counted = last < data.counted_to
        self._is_judged = last >= data.judged_from
        self._forms: dict[_Form, list[_Group]] = defaultdict(list)
        self._counts: dict[tuple[_Form, int], int] = {}
        vertex_state, edge_state = self._states()
        is_exact = ~(vertex_state.any(axis=1) | edge_state.any(axis=1))
        exact = found.vertices[is_exact & self._is_counted]
        self._images = [len(distinct(column)) for column in exact.T]
        self.instances = max(self._images)
        number, first = number_rows([*vertex_state.T, *edge_state.T])
        groups = Groups(number, len(first))
        for index, row in enumerate(first.tolist()):
            edits = self._numbered(self._edits(vertex_state[row], edge_state[row]))
            self._forms[frozenset(edits)].append(_Group(groups[index], edits))

    def findings(self) -> Iterator[Finding]:
        if not self.instances:
            return
        normal: list[_Form] = [frozenset()]
        odd: dict[_Form, dict[tuple[_Slot, int], list[_Group]]] = defaultdict(dict)
        for form in sorted(self._forms, key=lambda form: (len(form), -len(self._rows(form)))):
            if not form:
                continue
            within = (other for other in islice(normal, _MOST_NORMAL_FORMS) if other < form)
            base, groups = max(within, key=len), self._forms[form]
            new = [slot for slot in groups[0].edits if slot not in base]
            near = groups[0].edits[new[0]].near
            count, usual = self._count(form, near), self._count(base, near)
            if is_rare(count, count + usual):
                for slot in new:
                    odd[base].setdefault(slot, []).extend(groups)
            else:
                normal.append(form)
        for base, slots in odd.items():
            rare = (group.rows for groups in slots.values() for group in groups)
            compared = distinct(np.concatenate([self._rows(base), *rare]))
            for slot, groups in slots.items():
                yield from self._rare_edits(compared, slot, groups)
        yield from self._rare_labels(normal)

    def _states(self) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        data, (vertices, edges) = self._data, self._found
        is_other = data.vertex_label[vertices] != np.array(self._normal.labels)
        vertex_state = np.where(vertices == ABSENT, _GONE, is_other).astype(np.int8)
        edge_state = np.where(edges == ABSENT, _GONE, _SAME).astype(np.int8)
        for index, arc in enumerate(self._normal.arcs if not data.is_forest else ()):
            relation = self._relations(edges[:, index], vertices[:, arc.source])
            edge_state[:, index] |= (edges[:, index] >= 0) & (
                relation != data.relation[arc.at_source]
            )
        return vertex_state, edge_state

    def _relations(self, edges: NDArray[np.int32], near: NDArray[np.int32]) -> NDArray[np.int32]:
        data = self._data
        half = 2 * data.edge_type[edges] + (data.incidence.source[edges] != near)
        return data.relation[half]

    def _edits(self, vertices: NDArray[np.int8], edges: NDArray[np.int8]) -> Iterator[_Edit]:
        """An edit is seen from the end with more images: from an order, and not its product."""
        data, normal = self._data, self._normal
        reached: dict[int, _Edit] = {}
        for index, (source, target, _, _) in enumerate(normal.arcs):
            near, far = source, target
            if not data.is_forest and self._rank(target, vertices) > self._rank(source, vertices):
                near, far = target, source
            if edges[index] == _RELABELLED:
                yield _Edit("edge", near, index, far)
            elif edges[index] == _GONE and vertices[near] != _GONE:
                if not data.is_item[normal.labels[far]]:
                    yield _Edit("part" if vertices[far] == _GONE else "link", near, index, far)
                continue
            for one, other in ((near, far), (far, near)):
                if vertices[other] == _RELABELLED and one != other:
                    known = reached.get(other)
                    if known is None or (
                        not data.is_forest
                        and self._rank(one, vertices) > self._rank(known.near, vertices)
                    ):
                        reached[other] = _Edit("vertex", one, index, other)
        yield from reached.values()

    def _rank(self, vertex: int, states: NDArray[np.int8]) -> tuple[int, int]:
        return -int(states[vertex]), self._images[vertex]

    def _numbered(self, edits: Iterator[_Edit]) -> dict[tuple[_Slot, int], _Edit]:
        orbits, seen, numbered = self._normal.orbits, Counter[_Slot](), {}
        for edit in edits:
            edge_type = self._normal.arcs[edit.arc].at_source
            slot = edit.what, orbits[edit.near], edge_type, orbits[edit.far]
            numbered[slot, seen[slot]] = edit
            seen[slot] += 1
        return numbered

    def _rows(self, form: _Form) -> Rows:
        return np.concatenate([np.empty(0, np.intp), *(g.rows for g in self._forms.get(form, ()))])

    def _places(self, rows: Rows, columns: list[int]) -> NDArray[np.int32]:
        vertices = self._found.vertices[rows[self._is_counted[rows]]][:, columns]
        return distinct(vertices[vertices != ABSENT])

    def _count(self, form: _Form, near: int) -> int:
        """How many images the first vertex of `near`'s orbit has in the matches of a form."""
        orbit = self._normal.orbits[near]
        if (form, orbit) not in self._counts:
            self._counts[form, orbit] = len(self._places(self._rows(form), [orbit]))
        return self._counts[form, orbit]

    def _values(self, rows: Rows, edit: _Edit) -> NDArray[np.int32]:
        """The label or relation that each match has at an edit."""
        vertices, edges = self._found
        if edit.what == "edge":
            return self._relations(edges[rows, edit.arc], vertices[rows, edit.near])
        if edit.what == "vertex":
            return self._data.vertex_label[vertices[rows, edit.far]]
        return np.zeros(len(rows), np.int32)

    def _value_counts(self, slot: tuple[_Slot, int], groups: list[_Group]) -> Counter[int]:
        pairs = []
        for rows, edits in groups:
            rows = rows[self._is_counted[rows]]
            values = self._values(rows, edits[slot]).astype(np.int64)
            pairs.append(values << 32 | self._found.vertices[rows, edits[slot].near])
        return Counter((distinct(np.concatenate(pairs)) >> 32).tolist())

    def _rare_edits(
        self, compared: Rows, slot: tuple[_Slot, int], groups: list[_Group]
    ) -> Iterator[Finding]:
        """The `compared` matches have a normal form, or rare edits besides."""
        values, edit = self._value_counts(slot, groups), groups[0].edits[slot]
        others = compared[~np.isin(compared, np.concatenate([group.rows for group in groups]))]
        others = others[self._found.edges[others, edit.arc] != ABSENT]
        usual, alike = len(self._places(others, [edit.near])), values.total()
        if is_rare(alike, usual + alike):
            counts = {n: Counts(usual + alike, usual, n, alike) for n in (0, *values.values())}
            yield from self._listed(groups, slot, values, counts)

    def _rare_labels(self, normal: list[_Form]) -> Iterator[Finding]:
        """Where it is normal for a vertex to have another label, a rare one is still odd."""
        changed: dict[tuple[_Slot, int], list[_Group]] = defaultdict(list)
        for form in normal[1:]:
            for group in self._forms[form]:
                for slot, edit in group.edits.items():
                    if edit.what == "vertex":
                        changed[slot].append(group)
        for slot, groups in changed.items():
            values = self._value_counts(slot, groups)
            usual = self._count(frozenset(), groups[0].edits[slot].near)
            total = usual + values.total()
            if 2 * usual <= total:
                continue
            alike = {n: pooled(n, values.values()) for n in {0, *values.values()}}
            counts = {n: Counts(total, usual, n, k) for n, k in alike.items() if is_rare(k, total)}
            yield from self._listed(groups, slot, values, counts)

    def _listed(
        self,
        groups: list[_Group],
        slot: tuple[_Slot, int],
        values: Counter[int],
        counts: dict[int, Counts],
    ) -> Iterator[Finding]:
        """`counts` are by how often a value occurs. A value that has none is not rare."""
        is_item = self._data.is_item
        for group in groups:
            edit, rows = group.edits[slot], group.rows[self._is_judged[group.rows]]
            was_item = edit.what == "vertex" and is_item[self._normal.labels[edit.far]]
            kind: Kind = "changed" if edit.what in ("vertex", "edge") else "missing"
            for row, value in zip(rows.tolist(), self._values(rows, edit).tolist(), strict=True):
                if (own := counts.get(values[value])) and not (was_item and is_item[value]):
                    vertices, edges = (tuple(each[row].tolist()) for each in self._found)
                    match = vertices, edges, len(group.edits)
                    yield Finding(kind, edit.near, edit.arc, edges[edit.arc], own, *match)
