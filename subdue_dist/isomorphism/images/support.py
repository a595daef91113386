"""The minimum image support of one pattern (Bringmann and Nijssen, 2008).

It lies between the fewest confirmed and the fewest possible cells of any domain. A first pass,
with few steps for each candidate, nearly always brings the two together. What it leaves open is
probed in rounds, with ever more steps. A round is divided into *shares* that depend only on the
state before it, so they may run on any ranks, and the outcome is always the same.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import NONE, Ints, Table, table_of
from subdue_dist.isomorphism.backjumping import UNLIMITED
from subdue_dist.isomorphism.images.domains import (
    CONFIRMED,
    DOMAIN,
    OPEN,
    REFUTED,
    Cells,
    Domains,
    LabelIndex,
    narrow,
    needs_of,
)
from subdue_dist.isomorphism.images.probing import LIMITS, probe
from subdue_dist.isomorphism.plan import Plan, contacts_of, plan_from
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.symmetry import Symmetry

_FIRST_ALLOWANCE = 64
"""Steps for one candidate in the first pass, for each pattern vertex."""
_GROWTH = 4
_FIRST_PASS_STEPS = 20_000_000
_EXACT_STEPS, _EXACT_STEPS_PER_EDGE = 10_000_000, 30
_MOST_SHARES, _STEPS_OF_A_SHARE = 32, 1_000_000
_WORTH_NARROWING = 32
"""A domain that loses less than one in so many cells does not make its neighbours narrow again."""
_NO_ROWS = np.empty((0, 0), np.int32)

Bits = NDArray[np.uint8]
"""A packed bit for each vertex with some label."""


class Support(NamedTuple):
    count: int  # type: ignore[assignment]
    exact: bool
    """If not, `count` is a lower bound."""


class Share(NamedTuple):
    domain: int
    number: int
    shares: int
    """Of the domain's open cells, it has the one with its `number` in every `shares`."""
    limits: tuple[int, int, int, int]


class Outcome(NamedTuple):
    """Of a share: the cells that it decided, and how."""

    cells: NDArray[np.intp]
    values: Cells
    steps: int


class State(NamedTuple):
    cells: Cells
    rounds: list[int]
    """For each domain."""
    spare_steps: int


def exact_steps(index: LabelIndex) -> int:
    """The budget for making a support exact, once the pattern is known to be frequent."""
    return _EXACT_STEPS + _EXACT_STEPS_PER_EDGE * index.catalogue.edge_count


def image_support(
    index: LabelIndex, pattern: Pattern, should_stop: Callable[[], object]
) -> Support:
    """The support of a connected pattern with an edge, found on this rank alone."""
    if contacts_of(pattern, index.catalogue) is None:
        return Support(0, True)
    search = ImageSearch(index, pattern, 0, exact_steps(index))
    for _ in search.alone():
        if should_stop():
            break
    return search.support


class ImageSearch:
    """Decides whether the support reaches `threshold`. Its generators yield their steps."""

    def __init__(
        self,
        index: LabelIndex,
        pattern: Pattern,
        threshold: int,
        spare_steps: int,
        candidates: Sequence[Bits] = (),
    ) -> None:
        """Once the support reaches the threshold, `spare_steps` go to making it exact.

        `candidates` are those of the pattern without its last edge, if that has been searched.
        """
        self.pattern, self._index, self._threshold = pattern, index, threshold
        self._spare_steps, self._symmetry = spare_steps, Symmetry(pattern)
        contacts = contacts_of(pattern, index.catalogue)
        assert contacts is not None
        self.contacts, self.firsts = contacts, self._symmetry.representatives()
        self.representatives = sorted(set(self.firsts))
        self._domain_of = [self.representatives.index(first) for first in self.firsts]
        self._members = [index.members(pattern.vertices[at]) for at in self.representatives]
        self._start = start = starts([len(members) for members in self._members])
        self._table = table_of(DOMAIN, first_cell=start[:-1], end_cell=start[1:])
        self._cells = np.full(start[-1], OPEN, np.uint8)
        for domain, bits in zip(self._domain_of, candidates, strict=False):
            cells = self._cells_of(domain)
            cells &= np.unpackbits(bits, count=len(cells))
        self._unchecked = set(self._domain_of)
        if candidates:
            self._unchecked = {self._domain_of[end] for end in pattern.edges[-1][:2]}
        for vertex in range(len(candidates), len(contacts)):
            self._keep_those_with(self._domain_of[vertex], min(contacts[vertex])[1])
        self._rounds = [0] * len(self._members)
        self._plans: dict[int, Plan] = {}
        self._count()

    @property
    def support(self) -> Support:
        return Support(self._lower, self._lower == self._upper)

    @property
    def is_frequent(self) -> bool:
        return self._lower >= self._threshold

    def images(self, vertex: int) -> Ints:
        """The vertices that have not been refuted as images of a pattern vertex."""
        domain = self._domain_of[vertex]
        return self._members[domain][self._cells_of(domain) != REFUTED]

    def candidates(self) -> list[Bits]:
        """The `images` of every vertex as bits, to start the search for a larger pattern."""
        bits = [np.packbits(self._cells_of(domain)) for domain in range(len(self._members))]
        return [bits[domain] for domain in self._domain_of]

    def state(self) -> State:
        return State(self._cells, self._rounds, self._spare_steps)

    def restore(self, state: State) -> None:
        cells, rounds, self._spare_steps = state
        self._cells, self._rounds = cells.copy(), list(rounds)
        self._count()

    def alone(self) -> Iterator[int]:
        """The whole search."""
        yield from self.first_pass()
        while shares := self.next_round():
            outcomes = []
            for share in shares:
                outcomes.append((yield from self.probe_share(share)))
            yield from self.merge(outcomes)

    def consistent_images(self) -> list[Ints]:
        """In place of the search: the `images` of every vertex that arc consistency leaves."""
        deque(self._narrow(self._unchecked), 0)
        return [self.images(vertex) for vertex in range(len(self._domain_of))]

    def witnesses(self, most: int, steps: int) -> Ints:
        """In place of the search: up to `most` easy instances, each with an image of its own."""
        deque(self._narrow(self._unchecked), 0)
        domain = int(self._table["possible"].argmin())
        rows = min(most, len(self._members[domain])), len(self._domain_of)
        found = np.full(rows, NONE, np.int32)
        limits = self._allowance(domain), steps, UNLIMITED, NONE
        deque(self._probe(self._domains(), domain, self._members[domain], limits, found), 0)
        return found[found[:, 0] != NONE][:, np.argsort(self._plans[domain].order)]

    def first_pass(self) -> Iterator[int]:
        waiting, left = set(range(len(self._members))), _FIRST_PASS_STEPS
        yield from self._narrow(self._unchecked)
        while waiting and left > 0 and not self._is_settled():
            domain = min(waiting, key=lambda each: (self._table["possible"][each], each))
            waiting.remove(domain)
            before = self._table["possible"].copy()
            goal = self._upper if self._spare_steps else self._threshold
            if self._table["confirmed"][domain] < goal:
                limits = self._allowance(domain), left, goal, self._threshold - 1
                for steps in self._probe(self._domains(), domain, self._members[domain], limits):
                    left -= steps
                    yield steps
                yield from self._narrow(self._affected(before))

    def next_round(self) -> list[Share]:
        """The shares of the next round, or none if the search is over."""
        if self._is_settled() or (self.is_frequent and self._spare_steps <= 0):
            return []
        goal = self._upper if self.is_frequent else self._threshold
        domain = min(
            np.flatnonzero(self._table["confirmed"] < goal).tolist(),
            key=lambda each: (self._rounds[each], self._table["possible"][each]),
        )
        self._rounds[domain] += 1
        possible, confirmed = self._table[["possible", "confirmed"]][domain].tolist()
        allowance, undecided = self._allowance(domain), possible - confirmed
        shares = min(_MOST_SHARES, undecided, 1 + undecided * allowance // _STEPS_OF_A_SHARE)
        # A share stops once it has done twice its part of what would settle the domain.
        to_confirm = -(-2 * (goal - confirmed) // shares)
        to_refute = -(-2 * (possible - self._threshold + 1) // shares)
        steps = 2 + self._spare_steps // shares if self.is_frequent else UNLIMITED
        limits = (
            min(allowance, steps),
            steps,
            min(goal, confirmed + to_confirm),
            max(self._threshold - 1, possible - to_refute),
        )
        return [Share(domain, number, shares, limits) for number in range(shares)]

    def probe_share(self, share: Share) -> Generator[int, None, Outcome]:
        """Leaves the state as it is."""
        domain, number, shares, limits = share
        roots = self._members[domain][self._cells_of(domain) == OPEN][number::shares].copy()
        own = Domains(self._table.copy(), self._cells.copy(), self._index.place)
        total = len(own.cells) // 16
        yield total
        for steps in self._probe(own, domain, roots, limits):
            total += steps
            yield steps
        changed = np.flatnonzero(own.cells != self._cells)
        return Outcome(changed, own.cells[changed], total)

    def merge(self, outcomes: Iterable[Outcome]) -> Iterator[int]:
        before, was_frequent = self._table["possible"].copy(), self.is_frequent
        for cells, values, steps in outcomes:
            self._cells[cells] = values
            self._spare_steps -= steps * was_frequent
        self._count()
        yield from self._narrow(self._affected(before))

    @property
    def _lower(self) -> int:
        return int(self._table["confirmed"].min())

    @property
    def _upper(self) -> int:
        return int(self._table["possible"].min())

    def _is_settled(self) -> bool:
        return self._upper < self._threshold or self._lower == self._upper

    def _allowance(self, domain: int) -> int:
        first = _FIRST_ALLOWANCE * len(self._domain_of)
        return min(first * _GROWTH ** self._rounds[domain], UNLIMITED // 2)

    def _domains(self) -> Domains:
        return Domains(self._table, self._cells, self._index.place)

    def _cells_of(self, domain: int) -> Cells:
        return self._cells[self._start[domain] : self._start[domain + 1]]

    def _keep_those_with(self, domain: int, half_type: int) -> None:
        cells = self._cells_of(domain)
        kept = np.zeros_like(cells)
        kept[self._index.place[self._index.part.vertices_with(half_type)]] = OPEN
        cells &= kept

    def _count(self) -> None:
        each = [self._cells_of(domain) for domain in range(len(self._table))]
        self._table["possible"] = [np.count_nonzero(cells) for cells in each]
        self._table["confirmed"] = [np.count_nonzero(cells == CONFIRMED) for cells in each]

    def _narrow(self, pending: set[int]) -> Iterator[int]:
        """The smallest domain first, as it is the likeliest to fall below the threshold."""
        while pending and self._upper >= self._threshold:
            domain = min(pending, key=lambda each: (self._table["possible"][each], each))
            pending.remove(domain)
            before = self._table["possible"].copy()
            needs = needs_of(self.contacts[self.representatives[domain]], self._domain_of)
            arguments = self._domains(), domain, self._members[domain], *needs, self._threshold
            yield int(narrow(self._index.adjacency, *arguments))
            pending |= self._affected(before)

    def _affected(self, before: NDArray[np.int64]) -> set[int]:
        """The neighbours of the domains that have shrunk much."""
        shrunk = np.flatnonzero((before - self._table["possible"]) * _WORTH_NARROWING > before)
        return {
            self._domain_of[other]
            for domain in shrunk.tolist()
            for other, _ in self.contacts[self.representatives[domain]]
        }

    def _probe(
        self,
        domains: Domains,
        domain: int,
        roots: Ints,
        limits: tuple[int, ...],
        found: Ints = _NO_ROWS,
    ) -> Iterator[int]:
        if domain not in self._plans:
            root = self.representatives[domain]
            self._plans[domain] = plan_from(root, self.pattern, self.contacts, self._symmetry)
        plan = self._plans[domain]
        domain_of = np.array([self._domain_of[vertex] for vertex in plan.order], np.int32)
        row: Table = np.array([tuple(limits)], LIMITS)
        return probe(self._index, plan, domains, domain_of, roots, row, found)
