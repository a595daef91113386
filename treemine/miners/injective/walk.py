"""The parts of a depth-first search over patterns that do not depend on how they are located.

A pattern grows in preorder, one node a step, so each new node joins its rightmost path.
"""

from subdue_dist.common.jit.compile import inlined
from treemine.miners.injective.roots import (
    count_supports,
    grows_upward,
    leads_to,
    skips_a_root,
    whole_subtree,
)
from treemine.miners.injective.space import Record, Space
from treemine.model.records import CLOSED, FLAGS, HEADER, MAXIMAL, ROOT_SUPPORT, SIZE, SUPPORT


@inlined
def begin_visit(space: Space, work_limit: int, output_limit: int) -> bool:
    """Move to the next pattern, unless the search is done, at a limit or halted."""
    state, steps = space.state, space.steps
    while state.position >= 0 and steps[state.position].next == steps[state.position].until:
        state.position -= 1
    if state.position < 0 or state.halted:
        return False
    if state.work >= work_limit or state.written >= output_limit:
        return False
    step = steps[state.position]
    choice = space.choices[step.next]
    step.label, step.parent = choice.label, choice.parent
    state.choice_top, state.spot_top, state.list_top = step.end, step.spot_top, step.list_top
    state.row_top, state.cell_top = step.row_top, step.cell_top
    state.absorbed, state.extended, state.whole = False, False, -1
    state.patience = state.work + 32 * len(space.nodes) + 100_000
    state.work += 20
    return True


@inlined
def end_visit(space: Space) -> None:
    """Go on to the choices that the visit has listed."""
    state = space.state
    if not state.halted:
        step, following = space.steps[state.position], space.steps[state.position + 1]
        following.begin, following.next = step.end, step.end
        following.until, following.end = state.choice_top, state.choice_top
        following.spot_top, following.list_top = state.spot_top, state.list_top
        following.row_top, following.cell_top = state.row_top, state.cell_top
        step.next += 1
        state.position += 1


@inlined
def is_worth_pursuing(space: Space) -> bool:
    """Count the pattern's supports from its roots, and see what else those tell."""
    state = space.state
    count_supports(space)
    if state.support < state.min_support or state.root_support < state.min_root_support:
        return False
    if not state.keep:
        return True
    if skips_a_root(space):
        return False
    state.whole = whole_subtree(space)
    return state.whole < 0 or leads_to(space, state.whole)


@inlined
def _size(space: Space) -> int:
    whole = space.state.whole
    return space.state.position + 1 if whole < 0 else space.nodes[whole].end - whole


@inlined
def has_wanted_size(space: Space) -> bool:
    return space.state.min_size <= _size(space) <= space.state.max_size


@inlined
def same_support(state: Record) -> tuple[int, int]:
    """The two supports that a larger pattern must reach to absorb this one."""
    if state.min_support:
        return state.support, state.min_root_support
    return state.min_support, state.root_support


@inlined
def marks_from_above(space: Space) -> int:
    """Of the marks that the query needs, those not ruled out by what is known or by a new root."""
    state, marks = space.state, 0
    is_lost = state.absorbed or (state.extended and state.keep == MAXIMAL)
    if is_lost or not (state.keep or state.mark):
        return marks
    for mark in (CLOSED, MAXIMAL):
        if mark == CLOSED:
            support, roots = same_support(state)
            # By embedded root support, a pattern is absorbed only by those with its own root.
            matters = state.min_support > 0 or not state.embedded
        elif state.extended or not (state.keep == MAXIMAL or state.mark):
            break
        else:
            support, roots, matters = state.min_support, state.min_root_support, True
        if matters and grows_upward(space, support, roots):
            break
        marks |= mark
    return marks


@inlined
def report(space: Space, marks: int) -> None:
    """Write the pattern if it has the mark that is asked for."""
    state, out, at = space.state, space.out, space.state.written
    if marks & state.keep != state.keep or state.halted:
        return
    size, whole = _size(space), state.whole
    out[at + SIZE], out[at + FLAGS] = size, marks
    out[at + SUPPORT], out[at + ROOT_SUPPORT] = state.support, state.root_support
    at += HEADER
    for index in range(size):
        if whole < 0:
            label, parent = space.steps[index].label, space.steps[index].parent
        else:
            node = space.nodes[whole + index]
            label, parent = node.label, node.parent - whole
        out[at + index], out[at + size + index] = label, parent
    out[at + size] = -1
    state.written = at + 2 * size
    state.work += size
