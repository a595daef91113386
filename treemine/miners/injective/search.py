"""The depth-first search over patterns, which adds one node at a time to the rightmost path."""

import numpy as np

from subdue_dist.runtime.compile import inner, kernel
from treemine.miners.injective.canonical import NO_LABEL, find_model, least_label, mark_twins
from treemine.miners.injective.closure import REJECTED, judge
from treemine.miners.injective.occurrences import add_choices, climb, count_supports, has_room
from treemine.miners.injective.pruning import skips_a_node, skips_a_root
from treemine.miners.injective.space import FREQUENT, MAXIMAL_ONLY, Space
from treemine.records import FLAGS, HEADER, ROOT_SUPPORT, SIZE, SUPPORT

_BARREN_BITS = 62


@kernel
def search(space: Space, work_limit: int, output_limit: int) -> None:
    """Visit patterns until the search is done, a limit is reached or a pool overflows."""
    state, steps = space.state, space.steps
    while state.position >= 0:
        step, following = steps[state.position], steps[state.position + 1]
        if step.next == step.until:
            state.position -= 1
            continue
        if state.work >= work_limit or state.written >= output_limit:
            return
        state.spot_top, state.choice_top = step.spot_top, step.end
        _visit(space, state.position)
        if state.overflow:
            return
        following.begin, following.next = step.end, step.end
        following.until, following.end = state.choice_top, state.choice_top
        following.spot_top = state.spot_top
        step.next += 1
        state.position += 1


@inner
def _visit(space: Space, last: int) -> None:
    """Add the next choice to the pattern, list the choices after it, and report it if wanted."""
    state = space.state
    _append(space, last)
    if not _locate(space, last):
        return
    whole = _whole_subtree(space) if state.keep != FREQUENT else -1
    if whole >= 0:
        if not _leads_to(space, last, whole):
            return
        size = space.nodes[whole].end - whole
    else:
        size = last + 1
        if size < state.max_size and not _list_choices(space, last):
            return
    if state.min_size <= size <= state.max_size:
        marks = judge(space, whole < 0)
        if marks != REJECTED and not state.overflow:
            _write(space, size, marks, whole)


@inner
def _append(space: Space, last: int) -> None:
    steps, step = space.steps, space.steps[last]
    choice = space.choices[step.next]
    step.label, step.parent, step.host_stop = choice.label, choice.parent, choice.host_stop
    step.first, step.stop = choice.first, choice.stop
    step.depth = steps[step.parent].depth + 1 if last else 0
    step.sibling, node = -1, last - 1
    while node != step.parent:
        step.sibling, node = node, steps[node].parent
    if not space.state.ordered:
        step.model = find_model(steps, last)
        mark_twins(steps, last - 1, np.int64(step.parent))
        mark_twins(steps, last, last - last)
    space.state.best_choice = 0
    space.state.work += 10 + last


@inner
def _locate(space: Space, last: int) -> bool:
    """List the spots of the whole rightmost path. Return whether the pattern is worth pursuing."""
    state, node = space.state, last
    prunes = state.keep != FREQUENT
    state.patience = state.work + 32 * len(space.nodes) + 100_000
    while node:
        if not has_room(space, len(space.nodes)):
            return False
        climb(space, node)
        if prunes and skips_a_node(space, node):
            return False
        node = space.steps[node].parent
    count_supports(space)
    if state.support < state.min_support or state.root_support < state.min_root_support:
        return False
    return not (prunes and skips_a_root(space))


@inner
def _list_choices(space: Space, last: int) -> bool:
    """Return False if that shows on the way that the pattern is not to be reported."""
    state, steps, following = space.state, space.steps, space.steps[last + 1]
    # A child that the shorter pattern could not take, this one cannot take either.
    following.barren = steps[last].barren & ((1 << min(steps[last].depth, _BARREN_BITS)) - 1)
    parent, child = last, -1
    while parent >= 0:
        bit = 1 << steps[parent].depth if steps[parent].depth < _BARREN_BITS else 0
        least = 0 if state.ordered else least_label(steps, last, parent, child)
        if least != NO_LABEL and not following.barren & bit:
            known = state.choice_top
            everywhere = add_choices(space, parent, least, last + 1)
            if everywhere and state.keep != FREQUENT:
                return False  # and any choice higher up would pass over that node
            if state.choice_top == known:
                following.barren |= bit
        parent, child = steps[parent].parent, parent
    return True


@inner
def _whole_subtree(space: Space) -> int:
    """If the pattern occurs only in copies of one subtree, that subtree's root; otherwise -1.

    All that grows from here is then absorbed by the subtree, so the search need not go on.
    """
    state, spots, nodes, root = space.state, space.spots, space.nodes, space.steps[0]
    first, copies, covered = spots[root.first].node, 0, 0
    absorbs_nested = state.min_support > 0 or state.keep == MAXIMAL_ONLY
    tree = nodes[first].tree
    in_one_tree = nodes[spots[root.stop - 1].node].tree == tree
    if absorbs_nested and in_one_tree and nodes[tree].copies >= state.min_root_support:
        return tree
    for index in range(root.first, root.stop):
        node = nodes[spots[index].node]
        if node.form == nodes[first].form:
            copies, covered = copies + node.copies, node.end
        elif not absorbs_nested or spots[index].node >= covered:
            return -1
    return first if copies >= state.min_root_support else -1


@inner
def _leads_to(space: Space, last: int, whole: int) -> bool:
    """Whether the pattern is the start of that subtree. If so, the subtree takes its place."""
    spots, nodes, root = space.spots, space.nodes, space.steps[0]
    if spots[root.first].node != whole:
        return False
    for index in range(1, last + 1):
        node, step = nodes[whole + index], space.steps[index]
        if node.label != step.label or node.parent != whole + step.parent:
            return False
    first = top = space.state.spot_top
    if not has_room(space, root.stop - root.first):
        return False
    for index in range(root.first, root.stop):
        if nodes[spots[index].node].form == nodes[whole].form:
            spots[top].node, spots[top].end = spots[index].node, spots[index].end
            top += 1
    root.first, root.stop = first, top
    count_supports(space)
    return True


@inner
def _write(space: Space, size: int, marks: int, whole: int) -> None:
    state, out, at = space.state, space.out, space.state.written
    out[at + SIZE], out[at + FLAGS] = size, marks
    out[at + SUPPORT], out[at + ROOT_SUPPORT] = state.support, state.root_support
    at += HEADER
    for index in range(size):
        if whole < 0:
            label, parent = space.steps[index].label, space.steps[index].parent
        else:
            label, parent = (
                space.nodes[whole + index].label,
                space.nodes[whole + index].parent - whole,
            )
        out[at + index], out[at + size + index] = label, parent if index else -1
    state.written = at + 2 * size
    state.work += size
