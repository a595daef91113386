"""The order in which a pattern's vertices are matched, and what each must satisfy."""

from collections import Counter
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.model.part import Catalogue
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.symmetry import Symmetry

Contacts = list[Counter[tuple[int, int]]]
"""For each pattern vertex, how many edges it has of each (neighbour, side)."""

STEP = np.dtype(
    [(name, np.int64) for name in ("anchor", "side", "follows", "needs", "links", "end")]
)
"""A level of the match. Its candidates are the `anchor` level's neighbours on `side`, numbered
above the image of `follows`. Its checks are `needs` to `links`, then `links` to `end`."""

CHECK = np.dtype([(name, np.int64) for name in ("side", "count", "level")])
"""A vertex needs `count` edges on `side`: to uncovered vertices, or for a link to that level's."""


class Program(NamedTuple):
    steps: NDArray[np.void]
    checks: NDArray[np.void]


@dataclass(frozen=True)
class Plan:
    pattern: Pattern
    """With its vertices in the order of the match, which is that of the instances' columns."""
    order: list[int]
    """Each of those vertices' number in the pattern that was given."""
    roles: list[int]
    """Equal for symmetric vertices."""
    contacts: Contacts
    root_side: int
    """The rarest side of the first vertex; -1 for a lone vertex."""
    program: Program
    given: Pattern

    @property
    def sides(self) -> list[int]:
        return sorted({side for contacts in self.contacts for _, side in contacts})


def plan_match(pattern: Pattern, catalogue: Catalogue) -> Plan | None:
    """Plan a connected pattern. None if it has an edge unlike any in the graph."""
    contacts = _contacts(pattern, catalogue)
    if contacts is None:
        return None
    symmetry = Symmetry(pattern)
    roles = symmetry.roles()
    # A root of low degree lies on the pattern's rim, so instances pack against each other.
    *_, root_side, root = min(
        (
            (catalogue.holder_counts[side], len(edges), roles[vertex], side, vertex)
            for vertex, edges in enumerate(contacts)
            for _, side in edges
        ),
        default=(-1, 0),
    )
    order = _match_order(contacts, roles, root)
    level = {vertex: place for place, vertex in enumerate(order)}
    contacts = [
        Counter({(level[other], side): count for (other, side), count in contacts[vertex].items()})
        for vertex in order
    ]
    program = _program(contacts, symmetry.followers(order), catalogue)
    roles = [roles[vertex] for vertex in order]
    return Plan(_renumbered(pattern, level), order, roles, contacts, root_side, program, pattern)


def plan_nothing(pattern: Pattern, catalogue: Catalogue) -> Plan:
    """For a pattern that has no exact instance: its root needs a side past the graph's last."""
    program = _program([Counter({(0, len(catalogue.holder_counts)): 1})], [-1], catalogue)
    same = list(range(len(pattern.vertices)))
    return Plan(pattern, same, same, [], -1, program, pattern)


def _contacts(pattern: Pattern, catalogue: Catalogue) -> Contacts | None:
    labels = pattern.vertices
    contacts: Contacts = [Counter() for _ in labels]
    for edge in pattern.edges:
        source, target = edge[:2]
        sides = catalogue.sides_of(labels, edge)
        if sides is None:
            return None
        contacts[source][target, sides[0]] += 1
        if source != target:
            contacts[target][source, sides[1]] += 1
    return contacts


def _match_order(contacts: Contacts, roles: list[int], root: int) -> list[int]:
    """Close cycles early and leave the leaves for last, so that a wrong start fails soon."""
    order: dict[int, None] = {}
    anchors: list[list[int]] = [[] for _ in contacts]
    queue: list[tuple] = [(root,)]
    while queue:
        vertex = heappop(queue)[-1]
        if vertex in order:
            continue
        for other in {other for other, _ in contacts[vertex]}:
            anchors[other].append(len(order))
            is_leaf = len(contacts[other]) == 1
            heappush(queue, (-len(anchors[other]), is_leaf, anchors[other][0], roles[other], other))
        order[vertex] = None
    return list(order)


def _program(contacts: Contacts, follows: list[int], catalogue: Catalogue) -> Program:
    steps = []
    checks: list[tuple[int, int, int]] = []
    for level, edges in enumerate(contacts):
        needs_start = len(checks)
        for side in sorted({side for other, side in edges if other >= level}):
            total = sum(count for (_, its_side), count in edges.items() if its_side == side)
            checks.append((side, total, -1))
        links_start = len(checks)
        links = sorted(
            (other, side, count) for (other, side), count in edges.items() if other < level
        )
        anchor, anchor_side = -1, -1
        if links:
            anchor, side, count = links[0]
            anchor_side = side if catalogue.kind_of(side).one_sided else side ^ 1
            del links[: count == 1]
        checks += [(side, count, other) for other, side, count in links]
        steps.append((anchor, anchor_side, follows[level], needs_start, links_start, len(checks)))
    return Program(np.array(steps, STEP), np.array(checks, CHECK))


def _renumbered(pattern: Pattern, level: dict[int, int]) -> Pattern:
    edges = []
    for source, target, label, directed in pattern.edges:
        ends = level[source], level[target]
        edges.append(
            Edge(*ends, label, True) if directed else Edge(min(ends), max(ends), label, False)
        )
    # Taken as a stack, the edges close cycles early, so a plain check of a result stays quick.
    edges.sort(key=lambda edge: (max(edge[:2]), edge), reverse=True)
    return Pattern(tuple(pattern.vertices[vertex] for vertex in level), tuple(edges))
