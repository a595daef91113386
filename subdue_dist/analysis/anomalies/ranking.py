"""From all patterns' findings to one list, in which each fault stands once.

Several patterns see one fault, and so do its neighbours: the vertex beside a changed one has an
edge of a rare type, and a missing edge is missed at both its ends.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.findings import Finding
from subdue_dist.analysis.anomalies.normal import Normal
from subdue_dist.analysis.anomalies.rarity import score
from subdue_dist.model.embeddings import ABSENT

_KINDS = ("changed", "missing", "added")


class Place(NamedTuple):
    """One match, with its rare edits. The rarest is first."""

    score: float
    pattern: int
    findings: list[Finding]


def places(
    data: Data, normals: Sequence[Normal], found: Iterable[tuple[int, Finding]], least: float
) -> list[Place]:
    """`found` has the number of each finding's pattern. Those below the `least` score go."""

    def bits(finding: Finding) -> float:
        return score(finding.counts.alike, finding.counts.total, data.is_own_normal)

    def is_small(pattern: int, finding: Finding) -> bool:
        """Whether the match is only a small part of a graph pattern."""
        lost = finding.vertices.count(ABSENT) + finding.edges.count(ABSENT)
        return lost > normals[pattern].most_lost and not data.is_forest

    def precedence(item: tuple[int, Finding]) -> tuple[object, ...]:
        """The likeliest explanation of a fault comes first."""
        finding = item[1]
        kind, held = _KINDS.index(finding.kind), sum(edge >= 0 for edge in finding.edges)
        small = is_small(*item)
        is_added = finding.kind == "added"
        return small, is_added, finding.edit_count, kind, -held * small, -bits(finding), -held

    explained, kept, members = _Explained(data), dict[object, Place](), set[int]()
    for pattern, finding in sorted((x for x in found if bits(x[1]) >= least), key=precedence):
        match, small = (pattern, finding.vertices), is_small(pattern, finding)
        is_added = finding.kind == "added"
        is_doubtful = small or (finding.edit_count + is_added > 1 and not data.is_forest)
        if is_doubtful and match not in kept and finding.vertices[finding.near] in members:
            continue
        if explained.take(normals[pattern], finding, small):
            kept.setdefault(match, Place(0, pattern, [])).findings.append(finding)
            members.update(finding.vertices)
            if is_added:
                members.add(data.other_end(finding.edge, finding.vertices[finding.near]))
    ranked = []
    for _, pattern, findings in kept.values():
        findings.sort(key=lambda finding: -bits(finding))
        ranked.append(Place(bits(findings[0]), pattern, findings))
    return sorted(
        ranked,
        key=lambda place: (
            -place.score,
            _KINDS.index(place.findings[0].kind),
            -len(place.findings),
            place.findings[0].vertices[place.findings[0].near],
        ),
    )


class _Explained:
    """What the findings that were kept account for."""

    def __init__(self, data: Data) -> None:
        self._data = data
        self._edges: set[int] = set()
        self._matched: set[int] = set()
        """The edges of deviating matches. One may be a further edge of a normal match."""
        self._changed: set[int] = set()
        self._lacks: set[tuple[int, int]] = set()
        """A vertex, and a half-edge type."""
        self._loose_ends = Counter[int]()
        """The half-edge types that the other sides of missing edges would lack."""

    def take(self, normal: Normal, finding: Finding, is_small: bool) -> bool:
        """Whether a finding is new. If so, it is noted."""
        if finding.kind != "added":
            is_new = self._take_edit(normal, finding, is_small)
            self._matched.update(finding.edges if is_new else ())
            return is_new
        vertex = finding.vertices[finding.near]
        ends = vertex, self._data.other_end(finding.edge, vertex)
        is_new = finding.edge not in self._edges and finding.edge not in self._matched
        is_new &= self._changed.isdisjoint(ends)
        self._edges.add(finding.edge)
        return is_new

    def _take_edit(self, normal: Normal, finding: Finding, is_small: bool) -> bool:
        data, arc = self._data, normal.arcs[finding.arc]
        side = finding.near != arc.source
        vertex, other = finding.vertices[finding.near], finding.vertices[arc[1 - side]]
        lacks = {(vertex, arc[2 + side]), (other, arc[3 - side])} - {(ABSENT, arc[3 - side])}
        if finding.kind == "changed":
            is_vertex = data.vertex_label[other] != normal.labels[arc[1 - side]]
            is_edge = (
                data.relation[data.half_type(finding.edge, vertex)] != data.relation[arc[2 + side]]
            )
            if finding.edge in self._edges or (other in self._changed and not is_edge):
                return False
            if (vertex, arc[2 + side]) in self._lacks and other not in self._changed:
                return False
            self._edges.add(finding.edge)
            if is_vertex:
                self._changed.add(other)
                # Each neighbour of a changed vertex lacks an edge of the usual type.
                for half, far in normal.half_edges[arc[1 - side]]:
                    lacks.add((finding.vertices[far], data.reverse(half)))
            self._lacks |= lacks
            return True
        is_new = self._lacks.isdisjoint(lacks) and vertex not in self._changed
        self._lacks |= lacks
        if is_new and is_small and self._loose_ends[arc[2 + side]]:
            self._loose_ends[arc[2 + side]] -= 1
            return False
        self._loose_ends[arc[3 - side]] += is_new and other == ABSENT
        return is_new
