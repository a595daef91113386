"""Finds patterns from which no closed pattern can grow.

If every occurrence can take the same extra node, at a place that later growth leaves alone, then
every pattern grown from here can take it too. These tests are sufficient, not necessary: one that
takes too long is given up.
"""

import numpy as np

from subdue_dist.runtime.compile import inner
from treemine.miners.injective.extensions import note_ancestors, note_below, start_count
from treemine.miners.injective.siblings import NOWHERE
from treemine.miners.injective.space import CLOSED_ONLY, Record, Space


@inner
def _start(space: Space) -> None:
    """Start to count extensions by occurrence, to find one that all of them have."""
    start_count(space, NOWHERE, NOWHERE)
    space.state.root, space.state.tree, space.state.copies = 0, 0, 1


@inner
def _still_common(state: Record) -> bool:
    """Close the count for one occurrence, and say whether an extension has been in all so far."""
    state.root += 1
    state.admitting = False
    return state.best_roots == state.root and state.work < state.patience


@inner
def skips_a_root(space: Space) -> bool:
    """Whether one label can go on top of all occurrences, with no loss of support."""
    state, root = space.state, space.steps[0]
    if state.embedded and not state.min_support and state.keep == CLOSED_ONLY:
        return False
    by_roots, covered = state.min_root_support > 0, 0
    _start(space)
    for index in range(root.first, root.stop):
        spot = space.spots[index]
        if by_roots or not state.embedded or spot.node >= covered:
            covered = spot.end
            note_ancestors(space, np.int64(spot.node), by_roots, state.admitting & False)
            if not _still_common(state):
                return False
    return True


@inner
def skips_a_node(space: Space, child: int) -> bool:
    """Whether all spots of a child's parent have passed over the same node on the way to it."""
    state, step = space.state, space.steps[child]
    if state.embedded and _skips_a_branch(space, step):
        return True
    if (state.ordered or not state.embedded) and _skips_on_the_left(space, step):
        return True
    if state.ordered:
        return False
    # Later siblings may push an unordered child to any of its spots, so all must agree.
    sibling = step.sibling
    while sibling >= 0 and not _always_extends(space, step, sibling):
        sibling = space.steps[sibling].sibling
    return sibling >= 0


@inner
def _skips_on_the_left(space: Space, step: Record) -> bool:
    spots, parent = space.spots, space.steps[step.parent]
    _start(space)
    for index in range(parent.stop - 1, parent.first - 1, -1):
        limit = spots[spots[index].first].node if space.state.ordered else step.label
        note_below(space, np.int64(spots[index].before), np.int64(limit))
        if not _still_common(space.state):
            return False
    return True


@inner
def _always_extends(space: Space, step: Record, sibling: int) -> bool:
    spots, parent, covered = space.spots, space.steps[step.parent], 0
    _start(space)
    for index in range(parent.first, parent.stop):
        spot = spots[index]
        if space.state.embedded and spot.node < covered:
            continue
        covered = spot.end
        while spot.child != sibling:
            spot = spots[spot.before]
        for member in range(spot.first, spot.stop):
            if spots[member].lowest == member:
                note_below(space, np.int64(member), NOWHERE)
                if not _still_common(space.state):
                    return False
    return True


@inner
def _skips_a_branch(space: Space, step: Record) -> bool:
    """Whether an embedded pattern has passed over a child of each spot, with one label.

    That node would adopt the siblings that fall below it, now or later. They are the same ones in
    all occurrences if no label is found both below it and beside it.
    """
    nodes, state = space.nodes, space.state
    spot = space.spots[space.steps[step.parent].stop - 1]
    node = spot.node + 1
    while node < spot.end and state.work < state.patience:
        if _is_passed_over(space, step, spot, node) and _divides(space, step, nodes[node].label):
            return True
        node = nodes[node].end
    return False


@inner
def _is_passed_over(space: Space, step: Record, spot: Record, node: int) -> bool:
    """Whether no child, present or to come, can take this node itself."""
    spots, data = space.spots, space.nodes[node]
    space.state.work += 1
    if node < spots[spot.first].node and spots[spot.stop - 1].node < data.end:
        return True
    if space.state.ordered or data.label >= step.label:
        return False
    sibling = step.sibling
    while sibling >= 0 and space.steps[sibling].label > data.label:
        sibling = space.steps[sibling].sibling
    return sibling < 0 or space.steps[sibling].label < data.label


@inner
def _divides(space: Space, step: Record, label: int) -> bool:
    nodes, state, parent = space.nodes, space.state, space.steps[step.parent]
    state.stamp += 1
    for index in range(parent.first, parent.stop):
        spot = space.spots[index]
        branch = spot.node + 1
        while branch < spot.end and not (
            nodes[branch].label == label and _is_passed_over(space, step, spot, branch)
        ):
            branch = nodes[branch].end
        state.work += spot.end - spot.node
        if branch == spot.end or state.work > state.patience:
            return False
        for node in range(spot.node + 1, spot.end):
            if node != branch:
                tally = space.tallies[nodes[node].label]
                side = 2 * state.stamp + (branch < node < nodes[branch].end)
                if tally.side == side ^ 1:
                    return False
                tally.side = side
    return True
