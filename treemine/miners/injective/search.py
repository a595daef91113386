"""The search under any match and order, on trees of any size."""

from subdue_dist.common.jit.compile import inlined, inner, kernel
from treemine.miners.injective.canonical import NO_LABEL, find_model, least_label, mark_twins
from treemine.miners.injective.extensions import note_below
from treemine.miners.injective.ledger import drop_hopeless, enter_root, start_count
from treemine.miners.injective.occurrences import add_choices, climb, release_unused, weigh_groups
from treemine.miners.injective.pruning import skips_a_node
from treemine.miners.injective.space import NOWHERE, Space, can_go_on, wide
from treemine.miners.injective.walk import (
    begin_visit,
    end_visit,
    has_wanted_size,
    is_worth_pursuing,
    marks_from_above,
    report,
    same_support,
)
from treemine.model.records import CLOSED, MAXIMAL

_BARREN_BITS = 62


@kernel
def search(space: Space, work_limit: int, output_limit: int) -> None:
    """Visit patterns until the search is done, a limit is reached or a visit is halted."""
    state = space.state
    while begin_visit(space, work_limit, output_limit):
        _link_new_node(space)
        if _locate(space) and is_worth_pursuing(space):
            if state.whole < 0 and state.position + 1 < state.max_size:
                _list_choices(space)
            if has_wanted_size(space):
                marks = marks_from_above(space)
                report(
                    space, _marks_from_below(space, marks) if marks and state.whole < 0 else marks
                )
        if state.choice_top > space.steps[state.position].end and not state.halted:
            release_unused(space)
        end_visit(space)


@inlined
def _link_new_node(space: Space) -> None:
    steps, last = space.steps, space.state.position
    step = steps[last]
    choice = space.choices[step.next]
    step.first, step.stop, step.host_stop = choice.first, choice.stop, choice.host_stop
    step.depth = steps[step.parent].depth + 1 if last else 0
    step.sibling, node = -1, last - 1
    while node != step.parent:
        step.sibling, node = node, steps[node].parent
    if not space.state.ordered:
        step.model = find_model(steps, last)
        mark_twins(steps, last - 1, wide(step.parent))
        mark_twins(steps, last, wide(0))


@inlined
def _locate(space: Space) -> bool:
    """List the spots of the whole rightmost path, unless the pattern can be pruned on the way."""
    state, node = space.state, space.state.position
    while node:
        if not can_go_on(state, space.spots, state.spot_top + len(space.nodes)):
            return False
        climb(space, node)
        if state.keep and skips_a_node(space, node):
            return False
        node = space.steps[node].parent
    return True


@inlined
def _list_choices(space: Space) -> None:
    state, steps, last = space.state, space.steps, space.state.position
    following = steps[last + 1]
    if state.embedded and not state.min_support:
        weigh_groups(space)
    # A child that the shorter pattern could not take, this one cannot take either.
    following.barren = steps[last].barren & ((1 << min(steps[last].depth, _BARREN_BITS)) - 1)
    parent, child = last, NOWHERE
    while parent >= 0:
        bit = 1 << steps[parent].depth if steps[parent].depth < _BARREN_BITS else 0
        least = 0 if state.ordered else least_label(steps, last, parent, child)
        if least != NO_LABEL and not following.barren & bit:
            known = state.choice_top
            if add_choices(space, parent, least) and state.keep:
                state.absorbed = True
                return  # any choice higher up would pass over a node that all spots have
            if state.choice_top == known:
                following.barren |= bit
        parent, child = steps[parent].parent, parent


@inlined
def _marks_from_below(space: Space, marks: int) -> int:
    """Take away the marks that a new node below the root rules out."""
    state = space.state
    if state.keep != MAXIMAL:
        support, roots = same_support(state)
        if _grows_downward(space, support, roots):
            return 0
    if marks & MAXIMAL and not _grows_downward(space, state.min_support, state.min_root_support):
        return marks
    return CLOSED


@inner
def _grows_downward(space: Space, support: int, roots: int) -> bool:
    """Whether the pattern reaches both of these supports with some new node below its root."""
    state, root = space.state, space.steps[0]
    roots_left, covered = state.root_support, 0
    # What extends a nested root extends those around it, so the innermost or outermost will do.
    innermost, outermost = state.embedded and roots == roots_left, state.embedded and not roots
    if innermost:
        roots = roots_left = _innermost_roots(space)
    start_count(space, support, roots)
    for index in range(root.first, root.stop):
        spot = space.spots[index]
        if (innermost and spot.lowest != index) or (outermost and spot.node < covered):
            continue
        if state.found or not enter_root(space, wide(spot.node), roots_left):
            break
        if not state.admitting:
            drop_hopeless(space, support - state.support_left, roots - roots_left)
        note_below(space, wide(index), wide(spot.end) if state.ordered else NOWHERE)
        roots_left, covered = roots_left - state.copies, spot.end
    return state.found


@inlined
def _innermost_roots(space: Space) -> int:
    count = 0
    for index in range(space.steps[0].first, space.steps[0].stop):
        if space.spots[index].lowest == index:
            count += space.nodes[space.spots[index].node].copies
    return count
