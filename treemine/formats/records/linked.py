"""Trees from nodes that each name their parent, in any order."""

from collections.abc import Sequence

from subdue_dist.common.arrays import number_labels
from treemine.model.forest import Forest


class Cycle(Exception):
    """Following the parents from `row` never reaches a root."""

    def __init__(self, row: int) -> None:
        self.row = row


def linked_forest(labels: Sequence[str], parents: Sequence[int]) -> tuple[Forest, list[int]]:
    """The forest, and the row of each of its nodes. Siblings keep the order of their rows."""
    first_child, next_sibling = [-1] * (len(parents) + 1), [-1] * len(parents)
    for row in reversed(range(len(parents))):
        next_sibling[row], first_child[parents[row]] = first_child[parents[row]], row
    order, depths = [], []
    row, depth = first_child[-1], 0
    while row >= 0:
        order.append(row)
        depths.append(depth)
        if first_child[row] >= 0:
            row, depth = first_child[row], depth + 1
            continue
        while depth and next_sibling[row] < 0:
            row, depth = parents[row], depth - 1
        row = next_sibling[row]
    if len(order) < len(parents):
        raise Cycle(min(set(range(len(parents))).difference(order)))
    names, codes = number_labels(labels)
    return Forest.from_depths(names, codes[order], depths), order
