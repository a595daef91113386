"""Judges whether the pattern being visited is closed or maximal."""

import numpy as np

from subdue_dist.runtime.compile import inner
from treemine.miners.injective.extensions import note_ancestors, note_below, start_count
from treemine.miners.injective.siblings import NOWHERE
from treemine.miners.injective.space import FREQUENT, MAXIMAL_ONLY, Space
from treemine.records import CLOSED, MAXIMAL

REJECTED = -1


@inner
def judge(space: Space, can_grow_down: bool) -> int:
    """The pattern's marks, as far as the query needs them, or REJECTED if it is not kept."""
    state, marks = space.state, 0
    if state.keep == FREQUENT and not state.mark:
        return marks
    if state.keep != MAXIMAL_ONLY and _is_closed(space, can_grow_down):
        marks = CLOSED
    asked = state.keep == MAXIMAL_ONLY or (marks and state.mark)
    if asked and not _extends(
        space, state.min_support, state.min_root_support, can_grow_down, True
    ):
        marks = CLOSED | MAXIMAL
    return marks if marks or state.keep == FREQUENT else REJECTED


@inner
def _is_closed(space: Space, downward: bool) -> bool:
    state = space.state
    if state.min_support:
        return not _extends(space, state.support, state.min_root_support, downward, True)
    return not _extends(space, state.min_support, state.root_support, downward, not state.embedded)


@inner
def _extends(space: Space, support: int, roots: int, downward: bool, upward: bool) -> bool:
    """Whether some pattern with one more node reaches these two supports."""
    state = space.state
    # The choices were counted in one measure only, and for embedded roots only from above.
    if not roots and state.best_choice >= support:
        return True
    if not state.min_support and not state.embedded and state.best_choice >= roots:
        return True
    for above in (True, False):
        if (upward if above else downward) and _counts_to(space, support, roots, above):
            return True
    return False


@inner
def _counts_to(space: Space, support: int, roots: int, above: bool) -> bool:
    """Count the extensions above the root, or below it, until one succeeds or none can."""
    state, spots, root = space.state, space.spots, space.steps[0]
    # What extends a nested root extends those around it, so the innermost or outermost will do.
    nesting = state.embedded and not above
    innermost, outermost = nesting and roots == state.root_support, nesting and not roots
    if innermost:
        roots = _innermost_roots(space)
    support_left, roots_left = state.support, roots if innermost else state.root_support
    if state.embedded and above:
        roots_left = np.int64(1) << 62
    start_count(space, support, roots)
    state.tree, state.copies, covered = -1, 0, 0
    for index in range(root.first, root.stop):
        spot, node = spots[index], space.nodes[spots[index].node]
        if (innermost and spot.lowest != index) or (outermost and spot.node < covered):
            continue
        if node.tree != state.tree:
            support_left -= state.copies
        if state.best_support + support_left < support or state.best_roots + roots_left < roots:
            return False
        state.admitting = support_left >= support and roots_left >= roots
        state.tree, state.root, state.copies = node.tree, spot.node, node.copies
        if above:
            note_ancestors(space, np.int64(spot.node), above, above)
        else:
            note_below(space, np.int64(index), np.int64(spot.end) if state.ordered else NOWHERE)
        if state.found:
            return True
        roots_left, covered = roots_left - node.copies, spot.end
    return False


@inner
def _innermost_roots(space: Space) -> int:
    count = 0
    for index in range(space.steps[0].first, space.steps[0].stop):
        if space.spots[index].lowest == index:
            count += space.nodes[space.spots[index].node].copies
    return count
