"""Finds patterns from which no closed pattern can grow.

If every occurrence can take the same extra node, at a place that later growth leaves alone, then
every pattern grown from here can take it too. These tests are sufficient, not necessary: one that
takes too long is given up.
"""

from subdue_dist.common.jit.compile import inlined, inner
from treemine.miners.injective.extensions import note_below
from treemine.miners.injective.ledger import (
    LEAF,
    drop_hopeless,
    is_wanted,
    note,
    start_intersection,
    still_common,
)
from treemine.miners.injective.space import NOWHERE, Record, Space, wide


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


@inlined
def _shares_extension(space: Space, spot: int, limit: int) -> bool:
    if space.state.root > 1:
        drop_hopeless(space, NOWHERE, space.state.root)
    note_below(space, spot, limit)
    return still_common(space)


@inlined
def _skips_on_the_left(space: Space, step: Record) -> bool:
    spots, parent = space.spots, space.steps[step.parent]
    start_intersection(space)
    for index in range(parent.stop - 1, parent.first - 1, -1):
        limit = spots[spots[index].first].node if space.state.ordered else step.label
        if not _shares_extension(space, wide(spots[index].before), wide(limit)):
            return False
    return True


@inlined
def _always_extends(space: Space, step: Record, sibling: int) -> bool:
    spots, parent, covered = space.spots, space.steps[step.parent], 0
    start_intersection(space)
    for index in range(parent.first, parent.stop):
        spot = spots[index]
        if space.state.embedded and spot.node < covered:
            continue
        covered = spot.end
        while spot.child != sibling:
            spot = spots[spot.before]
        for member in range(spot.first, spot.stop):
            is_lowest = spots[member].lowest == member
            if is_lowest and not _shares_extension(space, wide(member), NOWHERE):
                return False
    return True


@inlined
def _skips_a_branch(space: Space, step: Record) -> bool:
    """Whether an embedded pattern has passed over a child of each spot, with one label.

    That node would adopt the siblings that fall below it, now or later. They are the same ones in
    all occurrences if no label is found both below it and beside it.
    """
    nodes, state, parent = space.nodes, space.state, space.steps[step.parent]
    start_intersection(space)
    for index in range(parent.first, parent.stop):
        spot = space.spots[index]
        node = spot.node + 1
        while node < spot.end:
            if is_wanted(space, nodes[node].label) and _is_passed_over(space, step, spot, node):
                note(space, NOWHERE, LEAF, nodes[node].label)
            node = nodes[node].end
            state.work += 1
        if not still_common(space):
            return False
    for index in range(1, state.extension_top):
        branch = space.extensions[index]
        if branch.roots == state.root and _divides(space, step, branch.label):
            return True
    return False


@inlined
def _is_passed_over(space: Space, step: Record, spot: Record, node: int) -> bool:
    """Whether no child, present or to come, can take this node itself."""
    spots, data = space.spots, space.nodes[node]
    if node < spots[spot.first].node and spots[spot.stop - 1].node < data.end:
        return True
    if space.state.ordered or data.label >= step.label:
        return False
    sibling = step.sibling
    while sibling >= 0 and space.steps[sibling].label > data.label:
        sibling = space.steps[sibling].sibling
    return sibling < 0 or space.steps[sibling].label < data.label


@inlined
def _divides(space: Space, step: Record, label: int) -> bool:
    nodes, state, parent = space.nodes, space.state, space.steps[step.parent]
    state.stamp += 1
    for index in range(parent.first, parent.stop):
        spot = space.spots[index]
        branch = spot.node + 1
        while nodes[branch].label != label or not _is_passed_over(space, step, spot, branch):
            branch = nodes[branch].end
        state.work += spot.end - spot.node
        if state.work > state.patience:
            return False
        for node in range(spot.node + 1, spot.end):
            if node != branch:
                tally = space.tallies[nodes[node].label]
                side = 2 * state.stamp + (branch < node < nodes[branch].end)
                if tally.side == side ^ 1:
                    return False
                tally.side = side
    return True
