"""Keeps unordered patterns in one order, so that the search meets each of them once.

Write a tree as its nodes in preorder, and let a deeper node sort first, then a smaller label.
The canonical order is the one with the least such sequence. Its prefixes are canonical too.
"""

from subdue_dist.common.jit.compile import inner
from subdue_dist.common.jit.record_arrays import Table

NO_LABEL = 2**31 - 1


@inner
def find_bound(steps: Table, position: int) -> int:
    """While a subtree equals a prefix of its left sibling, that sibling's next node; else -1."""
    step = steps[position]
    bound = steps[position - 1].bound if position else -1
    if bound >= 0 and steps[bound].depth == step.depth and steps[bound].label == step.label:
        return bound + 1
    if step.sibling >= 0 and steps[step.sibling].label == step.label:
        return step.sibling + 1
    return -1


@inner
def least_label(steps: Table, last: int, parent: int, child: int) -> int:
    """The least label for a new node under `parent`, after `child` (-1 if it has none yet)."""
    least, bound = steps[child].label if child >= 0 else 0, steps[last].bound
    if bound < 0 or steps[parent].depth + 1 < steps[bound].depth:
        return least
    return steps[bound].label if steps[parent].depth + 1 == steps[bound].depth else NO_LABEL


@inner
def mark_twins(steps: Table, last: int, top: int) -> None:
    """For each subtree below `top` that ends at `last`, note whether it equals its left sibling."""
    node = last
    while node != top:
        step = steps[node]
        offset, same = node - step.sibling, node
        if step.sibling >= 0 and offset == last + 1 - node:
            while (
                same <= last
                and steps[same].label == steps[same - offset].label
                and steps[same].depth == steps[same - offset].depth
            ):
                same += 1
        step.twin = same > last
        node = step.parent
