"""What follows from the nodes at which a pattern occurs: the spots of its first step."""

from subdue_dist.common.jit.compile import inlined, inner
from treemine.miners.injective.ledger import (
    LEAF,
    enter_root,
    note,
    start_count,
    start_intersection,
    still_common,
)
from treemine.miners.injective.space import NOWHERE, Space, can_go_on, wide
from treemine.model.records import CLOSED, MAXIMAL

_UNBOUNDED = 1 << 62


@inlined
def count_supports(space: Space) -> None:
    spots, nodes, root = space.spots, space.nodes, space.steps[0]
    support, root_support, tree = 0, 0, -1
    for index in range(root.first, root.stop):
        node = nodes[spots[index].node]
        root_support += node.copies
        support += node.copies * (node.tree != tree)
        tree = node.tree
    space.state.support, space.state.root_support = support, root_support


@inlined
def grows_upward(space: Space, support: int, roots: int) -> bool:
    """Whether the pattern reaches both of these supports under some new root."""
    state, root = space.state, space.steps[0]
    roots_left = _UNBOUNDED if state.embedded else state.root_support
    start_count(space, support, roots)
    for index in range(root.first, root.stop):
        node = wide(space.spots[index].node)
        if state.found or not enter_root(space, node, roots_left):
            break
        node = _next_ancestor(space, node)
        while node >= 0:
            state.root = node
            note(space, NOWHERE, LEAF, space.nodes[node].label)
            node = _next_ancestor(space, node) if state.embedded else -1
        roots_left -= state.copies
    return state.found


@inlined
def _next_ancestor(space: Space, node: int) -> int:
    """A node's parent, or -1 if it has none or this count has met it already."""
    parent = space.nodes[node].parent
    space.state.work += 2
    if parent < 0 or space.stamps[parent] == space.state.stamp:
        return -1
    space.stamps[parent] = space.state.stamp
    return parent


@inlined
def skips_a_root(space: Space) -> bool:
    """Whether one label can go on top of all occurrences, with no loss of support."""
    state, root, covered = space.state, space.steps[0], 0
    if state.embedded and not state.min_support and state.keep == CLOSED:
        return False
    start_intersection(space)
    for index in range(root.first, root.stop):
        spot = space.spots[index]
        if not state.min_root_support:
            if state.embedded and spot.node < covered:
                continue
            state.stamp += 1  # where only trees count, roots may share an ancestor
        node, covered = _next_ancestor(space, wide(spot.node)), spot.end
        while node >= 0:
            note(space, NOWHERE, LEAF, space.nodes[node].label)
            node = _next_ancestor(space, node) if state.embedded else -1
        if not still_common(space):
            return False
    return True


@inlined
def whole_subtree(space: Space) -> int:
    """If the pattern occurs only in copies of one subtree, that subtree's root; otherwise -1.

    All that grows from here is then absorbed by the subtree, so the search need not go on.
    """
    state, spots, nodes, root = space.state, space.spots, space.nodes, space.steps[0]
    first, copies, covered = spots[root.first].node, 0, 0
    absorbs_nested = state.min_support > 0 or state.keep == MAXIMAL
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
def leads_to(space: Space, whole: int) -> bool:
    """Whether the pattern is the start of that subtree. If so, keep only the subtree's roots."""
    state, spots, nodes, root = space.state, space.spots, space.nodes, space.steps[0]
    if spots[root.first].node != whole:
        return False
    for index in range(1, state.position + 1):
        node, step = nodes[whole + index], space.steps[index]
        if node.label != step.label or node.parent != whole + step.parent:
            return False
    top = state.spot_top
    if not can_go_on(state, spots, top + root.stop - root.first):
        return False
    for index in range(root.first, root.stop):
        if nodes[spots[index].node].form == nodes[whole].form:
            spots[top].node = spots[index].node
            top += 1
    root.first, root.stop = state.spot_top, top
    count_supports(space)
    return True
