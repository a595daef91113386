"""The candidate images of a pattern's vertices, and narrowing them by arc consistency.

Symmetric pattern vertices have the same images, so each orbit has one *domain*. That has a *cell*
for every vertex with the orbit's label, and all of a pattern's cells lie in one array.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.groups import Groups
from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type
from subdue_dist.isomorphism.backjumping import StatePool
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, first_entry
from subdue_dist.model.part import Part, Piece

REFUTED, OPEN, CONFIRMED = 0, 1, 2
Cells = NDArray[np.uint8]

DOMAIN = row_type(
    first_cell=np.int64,
    end_cell=np.int64,
    possible=np.int64,  # cells that are not refuted
    confirmed=np.int64,
)
NEED = row_type(
    half_type=np.int64,
    neighbours=np.int64,
    edges=np.int64,
    first_option=np.int64,
    end_option=np.int64,
)
"""An image needs so many `neighbours`, each by so many `edges`, in any of some domains."""


class Domains(NamedTuple):
    table: Table
    cells: Cells
    place: Ints
    """Each vertex's place among those with its label, and so in any domain that has it."""


class LabelIndex:
    """A part that cuts no edge, with its vertices listed by label."""

    def __init__(self, part: Part) -> None:
        self.part, self.catalogue, self.adjacency = part, part.catalogue, part.piece.adjacency
        label = part.piece.vertices.label
        self._with_label = Groups(label, len(self.catalogue.labels))
        start, vertices = self._with_label.start, self._with_label.positions
        self.place = np.empty(len(label), np.int32)
        self.place[vertices] = np.arange(len(label)) - start[label[vertices]]
        self.states = StatePool(len(label))

    def members(self, label: str) -> Ints:
        number = self.catalogue.label_number(label)
        return self._with_label[number] if number >= 0 else np.empty(0, np.int32)


def edges_of_types(part: Part, wanted: NDArray[np.bool_]) -> Piece:
    """Those with the `wanted` half-edge types, and the vertices that have any."""
    start, vertices = part.inverted_index
    return part.piece.restricted(distinct(vertices[np.repeat(wanted, np.diff(start))]), wanted)


def needs_of(contacts: Counter[tuple[int, int]], domain_of: list[int]) -> tuple[Table, Ints]:
    """What the images of a pattern vertex need, and the domains that those needs refer to."""
    needs: list[tuple[int, ...]] = []
    options: list[int] = []
    for half_type in sorted({half_type for _, half_type in contacts}):
        alike = Counter(
            (domain_of[other], edges)
            for (other, its_type), edges in contacts.items()
            if its_type == half_type
        )
        first = len(options)
        for (domain, edges), neighbours in alike.items():
            needs.append((half_type, neighbours, edges, len(options), len(options) + 1))
            options.append(domain)
        if len(alike) > 1:
            needs.append((half_type, alike.total(), 1, first, len(options)))
    return np.array(needs, NEED), np.array(options, np.int32)


@kernel
def narrow(
    adjacency: Adjacency,
    domains: Domains,
    which: int,
    members: Ints,
    needs: Table,
    options: Ints,
    least: int,
) -> int:
    """Refute the vertices that lack a need, or stop below `least`. Returns the steps taken."""
    domain, steps = domains.table[which], len(members) // 16
    for place in range(len(members)):
        if domains.cells[domain.first_cell + place] != OPEN:
            continue
        for need in needs:
            is_met, seen = _is_met(adjacency, domains, need, options, members[place])
            steps += 1 + seen
            if not is_met:
                domains.cells[domain.first_cell + place] = REFUTED
                domain.possible -= 1
                break
        if domain.possible < least:
            break
    return steps


@inlined
def _is_met(
    adjacency: Adjacency, domains: Domains, need: Row, options: Ints, vertex: int
) -> tuple[bool, int]:
    """Whether the vertex has what a need asks, and how many entries were read."""
    entry, end = adjacency.entry, adjacency.start[vertex + 1]
    at = first = first_entry(adjacency, vertex, need.half_type << TYPE_SHIFT)
    missing = need.neighbours
    while missing and at < end and entry[at] >> TYPE_SHIFT == need.half_type:
        parallel = at
        while at < end and entry[at] == entry[parallel]:
            at += 1
        if at - parallel >= need.edges:
            place = domains.place[entry[parallel] & NEIGHBOUR_MASK]
            for option in range(need.first_option, need.end_option):
                if domains.cells[domains.table[options[option]].first_cell + place] != REFUTED:
                    missing -= 1
                    break
    return missing == 0, at - first
