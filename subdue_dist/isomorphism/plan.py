"""The order in which a pattern's vertices are matched, and what each must satisfy."""

from collections import Counter
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.record_arrays import row_type
from subdue_dist.model.part import Catalogue
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.symmetry import Symmetry

Contacts = list[Counter[tuple[int, int]]]
"""For each pattern vertex, how many edges it has of each (neighbour, half-edge type)."""

STEP = row_type(
    anchor=np.int64,  # the level among whose image's neighbours the candidates are
    half_type=np.int64,  # of the edge from there
    follows=np.int64,  # the level whose image must be lower
    needs=np.int64,  # the first check of a degree
    links=np.int64,  # the first check of an edge to an earlier level
    end=np.int64,
)
CHECK = row_type(half_type=np.int64, count=np.int64, level=np.int64)
"""A vertex needs `count` such edges: to uncovered vertices, or for a link to that level's image."""


class CompiledPlan(NamedTuple):
    steps: NDArray[np.void]
    checks: NDArray[np.void]


@dataclass(frozen=True)
class Plan:
    pattern: Pattern
    """With its vertices in the order of the match, which is that of the instances' columns."""
    order: list[int]
    """Each of those vertices' number in the pattern that was given."""
    orbits: list[int]
    """Equal for symmetric vertices; see `Symmetry.orbits`."""
    contacts: Contacts
    root_type: int
    """The rarest half-edge type of the first vertex; -1 for a lone vertex."""
    program: CompiledPlan
    given: Pattern

    @property
    def half_edge_types(self) -> list[int]:
        return sorted({half_type for contacts in self.contacts for _, half_type in contacts})


def plan_match(pattern: Pattern, catalogue: Catalogue) -> Plan | None:
    """Plan a connected pattern. None if it has an edge unlike any in the graph."""
    contacts = contacts_of(pattern, catalogue)
    if contacts is None:
        return None
    symmetry = Symmetry(pattern)
    orbits = symmetry.orbits()
    # A root of low degree lies on the pattern's rim, so instances pack against each other.
    *_, root_type, root = min(
        (
            (catalogue.vertices_per_type[half_type], len(edges), orbits[vertex], half_type, vertex)
            for vertex, edges in enumerate(contacts)
            for _, half_type in edges
        ),
        default=(-1, 0),
    )
    order = _match_order(contacts, orbits, root, late=set())
    return _plan(pattern, symmetry.conditions(order), contacts, orbits, order, root_type)


def plan_cycles_first(plan: Plan) -> Plan:
    """Plan `plan.pattern` again, for a search that has already checked the trees hanging off it.

    To place those early would only multiply the failures of its cycles.
    """
    contacts, vertices = plan.contacts, range(len(plan.order))
    late = _outside_cycles(contacts)
    root = min(vertices, key=lambda vertex: (vertex in late, -len(contacts[vertex])))
    order = _match_order(contacts, plan.orbits, root, late)
    root_type = min((half_type for _, half_type in contacts[root]), default=-1)
    follows = Symmetry(plan.pattern).conditions(order)
    return _plan(plan.pattern, follows, contacts, plan.orbits, order, root_type)


def plan_from(root: int, pattern: Pattern, contacts: Contacts, symmetry: Symmetry) -> Plan:
    """Plan the search for an instance in which `root` has a given image, cycles first.

    Only the symmetries that fix the root are broken.
    """
    orbits = symmetry.orbits()
    order = _match_order(contacts, orbits, root, _outside_cycles(contacts))
    follows = [place or -1 for place in symmetry.conditions(order)]
    root_type = min((half_type for _, half_type in contacts[root]), default=-1)
    return _plan(pattern, follows, contacts, orbits, order, root_type)


def _plan(
    pattern: Pattern,
    follows: list[int],
    contacts: Contacts,
    orbits: list[int],
    order: list[int],
    root_type: int,
) -> Plan:
    level = {vertex: place for place, vertex in enumerate(order)}
    contacts = [
        Counter(
            {
                (level[other], half_type): count
                for (other, half_type), count in contacts[vertex].items()
            }
        )
        for vertex in order
    ]
    program = _program(contacts, follows)
    orbits = [orbits[vertex] for vertex in order]
    return Plan(_renumbered(pattern, level), order, orbits, contacts, root_type, program, pattern)


def plan_nothing(pattern: Pattern, catalogue: Catalogue) -> Plan:
    """For a pattern that has no exact instance: its root needs a type past the graph's last."""
    program = _program([Counter({(0, len(catalogue.vertices_per_type)): 1})], [-1])
    same = list(range(len(pattern.vertices)))
    return Plan(pattern, same, same, [], -1, program, pattern)


def contacts_of(pattern: Pattern, catalogue: Catalogue) -> Contacts | None:
    """None if the pattern has an edge unlike any in the graph."""
    labels = pattern.vertices
    contacts: Contacts = [Counter() for _ in labels]
    for edge in pattern.edges:
        source, target = edge[:2]
        half_types = catalogue.half_edge_types_of(labels, edge)
        if half_types is None:
            return None
        contacts[source][target, half_types[0]] += 1
        if source != target:
            contacts[target][source, half_types[1]] += 1
    return contacts


def _match_order(contacts: Contacts, orbits: list[int], root: int, late: set[int]) -> list[int]:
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
            priority = other in late, -len(anchors[other]), is_leaf, anchors[other][0]
            heappush(queue, (*priority, orbits[other], other))
        order[vertex] = None
    return list(order)


def _outside_cycles(contacts: Contacts) -> set[int]:
    """The vertices that go if leaves are taken off for as long as there are any."""
    neighbours = [{other for other, _ in own} - {vertex} for vertex, own in enumerate(contacts)]
    leaves = [vertex for vertex, own in enumerate(neighbours) if len(own) == 1]
    for leaf in leaves:
        if neighbours[leaf]:
            stem = neighbours[leaf].pop()
            neighbours[stem].remove(leaf)
            if len(neighbours[stem]) == 1:
                leaves.append(stem)
    return set(leaves)


def _program(contacts: Contacts, follows: list[int]) -> CompiledPlan:
    steps = []
    checks: list[tuple[int, int, int]] = []
    for level, edges in enumerate(contacts):
        needs_start = len(checks)
        for half_type in sorted({half_type for other, half_type in edges if other >= level}):
            total = sum(count for (_, its_type), count in edges.items() if its_type == half_type)
            checks.append((half_type, total, -1))
        links_start = len(checks)
        links = sorted(
            (other, half_type, count)
            for (other, half_type), count in edges.items()
            if other < level
        )
        anchor, anchor_type = -1, -1
        if links:
            anchor, half_type, count = links[0]
            is_asymmetric = (level, half_type ^ 1) in contacts[anchor]
            anchor_type = half_type ^ is_asymmetric
            del links[: count == 1]
        checks += [(half_type, count, other) for other, half_type, count in links]
        steps.append((anchor, anchor_type, follows[level], needs_start, links_start, len(checks)))
    return CompiledPlan(np.array(steps, STEP), np.array(checks, CHECK))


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
