"""Deciding candidates: is there an instance in which this vertex is the root's image?

One instance confirms all of its vertices, and a failure refutes the root for later searches too
(Elseidy et al., 2014). The searches are those of `backjumping` and `propagation`, within domains.
"""

from collections.abc import Iterator

import numpy as np

from subdue_dist.common.jit.compile import inlined, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type
from subdue_dist.isomorphism.backjumping import (
    MatchState,
    back_to_root,
    fits,
    jump_back,
    level_bit,
    next_candidate,
    open_level,
)
from subdue_dist.isomorphism.images.domains import CONFIRMED, OPEN, REFUTED, Domains, LabelIndex
from subdue_dist.isomorphism.plan import CompiledPlan, Plan
from subdue_dist.isomorphism.propagation import MOST_DOMAIN_BYTES, constraints, problem_in, solve
from subdue_dist.model.adjacency import Adjacency

LIMITS = row_type(
    allowance=np.int64,  # of steps for one root, which stays open if it takes more
    steps=np.int64,  # for all roots
    confirmed=np.int64,  # stop when the root's domain has so many
    possible=np.int64,  # or has no more than so many
)
_SLICE = 1 << 20
_LEAST_TO_PROPAGATE = 1 << 15


def probe(
    index: LabelIndex,
    plan: Plan,
    domains: Domains,
    domain_of: Ints,
    roots: Ints,
    limits: Table,
    found: Ints,
) -> Iterator[int]:
    """Yields the steps of each slice. `domain_of` is by level.

    If `found` has rows, backjumping puts its instances there, and stops when they are full.
    """
    state, size = index.states.take(len(domain_of)), len(index.place)
    # Arc consistency has checked the degrees and the loops.
    program = plan.program._replace(steps=plan.program.steps.copy())
    program.steps["needs"] = program.steps["links"]
    arguments = index.adjacency, program, domains, domain_of, roots, limits, state, found
    ended, steps = False, 0
    while not ended:
        ended = _probe(*arguments, steps + _SLICE)
        before, steps = steps, int(state.progress[0].steps)
        yield steps - before
    index.states.give_back(state)
    # Propagation first passes over all vertices, so a smaller allowance would be lost.
    is_worthwhile = limits[0].allowance >= max(size, _LEAST_TO_PROPAGATE)
    if is_worthwhile and len(domain_of) * size <= MOST_DOMAIN_BYTES:
        yield from _propagate(index, plan, domains, domain_of, roots, limits[0])


def _propagate(
    index: LabelIndex, plan: Plan, domains: Domains, domain_of: Ints, roots: Ints, limits: Row
) -> Iterator[int]:
    table, cells, place = domains
    own = table[domain_of[0]]
    roots = roots[cells[own.first_cell + place[roots]] == OPEN]
    if not len(roots) or _is_enough(own, limits, 0):
        return
    problem = problem_in(*constraints(plan), 0, len(place))
    problem.domains[:] = False
    for row, label, domain in zip(
        problem.domains, plan.pattern.vertices, table[domain_of], strict=True
    ):
        row[index.members(label)] = cells[domain["first_cell"] : domain["end_cell"]] != REFUTED
    progress, found = problem.progress[0], np.empty((1, len(domain_of)), np.int32)
    progress.narrowed = 2 * len(domain_of)
    for root in roots.tolist():
        if _is_enough(own, limits, progress.steps):
            return
        if cells[own.first_cell + place[root]] != OPEN:
            continue
        problem.levels[0].next_choice, problem.levels[0].end_choice = root, root + 1
        progress.placed = progress.found = 0
        ended, deadline = False, int(progress.steps + limits.allowance)
        while not ended and not progress.found and (before := int(progress.steps)) < deadline:
            ended = solve(index.adjacency, problem, found, min(before + _SLICE, deadline))
            yield int(progress.steps) - before
        if progress.found:
            _confirm(domains, domain_of, found[0])
        elif ended:
            _refute(domains, domain_of[0], root)


@kernel
def _probe(
    adjacency: Adjacency,
    program: CompiledPlan,
    domains: Domains,
    domain_of: Ints,
    roots: Ints,
    limits: Table,
    state: MatchState,
    found: Ints,
    until: int,
) -> bool:
    """Continue until the roots run out or a limit is reached (True), or the steps reach `until`."""
    level_of, image, _, conflicts, _ = state
    progress, own = state.progress[0], domains.table[domain_of[0]]
    level = progress.level
    while progress.steps < until:
        progress.steps += 1
        if level == 0:
            is_enough = _compiled_is_enough(own, limits[0], progress.steps)
            if is_enough or progress.next_root == len(roots):
                return True
            vertex = roots[progress.next_root]
            progress.next_root += 1
            progress.steps_earlier = progress.steps
            if domains.cells[own.first_cell + domains.place[vertex]] != OPEN:
                continue
        elif progress.steps - progress.steps_earlier > limits[0].allowance:
            level = back_to_root(state, level)
            continue
        else:
            vertex = next_candidate(adjacency, program, state, level)

        if vertex < 0:
            level = jump_back(state, level)
            if level == 0:
                _refute(domains, domain_of[0], image[0])
        elif domains.cells[_cell(domains, domain_of[level], vertex)] == REFUTED:
            pass
        elif level_of[vertex] >= 0:
            conflicts[level] |= level_bit(level_of[vertex])
        elif fits(adjacency, program, state, level, vertex):
            image[level], level_of[vertex] = vertex, level
            level += 1
            if level < len(image):
                open_level(adjacency, program, state, level)
            else:
                _confirm(domains, domain_of, image)
                level = back_to_root(state, level)
                if len(found):
                    for column in range(len(image)):
                        found[progress.found, column] = image[column]
                    progress.found += 1
                    if progress.found == len(found):
                        return True
    progress.level = level
    return False


def _is_enough(domain: Row, limits: Row, steps: int) -> bool:
    is_settled = domain.confirmed >= limits.confirmed or domain.possible <= limits.possible
    return is_settled or steps >= limits.steps


_compiled_is_enough = inlined(_is_enough)


@inlined
def _cell(domains: Domains, which: int, vertex: int) -> int:
    return domains.table[which].first_cell + domains.place[vertex]


@kernel
def _confirm(domains: Domains, domain_of: Ints, instance: Ints) -> None:
    for level in range(len(instance)):
        cell = _cell(domains, domain_of[level], instance[level])
        if domains.cells[cell] == OPEN:
            domains.cells[cell] = CONFIRMED
            domains.table[domain_of[level]].confirmed += 1


@kernel
def _refute(domains: Domains, which: int, vertex: int) -> None:
    domains.cells[_cell(domains, which, vertex)] = REFUTED
    domains.table[which].possible -= 1
