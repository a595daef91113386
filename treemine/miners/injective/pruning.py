"""Finds patterns from which no closed pattern can grow.

If every occurrence can take the same extra node, at a place that later growth leaves alone, then
every pattern grown from here can take it too. These tests are sufficient, not necessary: one that
takes too long is given up.
"""

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.extension_counts import (
    LEAF,
    count_extension,
    drop_infrequent,
    is_wanted,
    start_intersection,
    still_common,
)
from treemine.miners.injective.extensions import count_below
from treemine.miners.injective.list_tables import ListTables
from treemine.miners.injective.progress import NOWHERE, wide
from treemine.miners.injective.state import Traversal


@inner
def skips_a_node(dfs: Traversal, tables: ListTables, child: int) -> bool:
    """Whether all occurrences of a child's parent passed over the same node on the way to it."""
    query = dfs.query
    step = dfs.steps[child]
    if query.embedded and _skips_a_branch(dfs, tables.label_counts, step):
        return True
    if (query.ordered or not query.embedded) and _skips_on_the_left(dfs, tables, step):
        return True
    return _skips_under_a_sibling(dfs, tables, tables.slots, step)


@inlined
def _skips_under_a_sibling(
    dfs: Traversal, tables: ListTables, slots: Table | None, step: Row
) -> bool:
    """Later siblings may push an unordered child to any of its occurrences, so all must agree."""
    if slots is None:
        return False
    sibling = step.sibling
    while sibling >= 0:
        # Python would copy a call in the loop's condition, and it would be compiled twice.
        if _always_extends(dfs, tables, step, sibling):
            return True
        sibling = dfs.steps[sibling].sibling
    return False


@inlined
def _shares_extension(dfs: Traversal, tables: ListTables, occurrence: int, limit: int) -> bool:
    counter = dfs.counter
    if counter.state.root > 1:
        drop_infrequent(dfs.progress, counter, NOWHERE, counter.state.root)
    count_below(dfs, tables.slots, tables.gaps, tables.pending, occurrence, limit)
    return still_common(dfs.progress, counter)


@inlined
def _skips_on_the_left(dfs: Traversal, tables: ListTables, step: Row) -> bool:
    occurrences = dfs.occurrences
    parent = dfs.steps[step.parent]
    start_intersection(dfs.counter)
    for index in range(parent.stop - 1, parent.first - 1, -1):
        limit = occurrences[occurrences[index].first].node if dfs.query.ordered else step.label
        if not _shares_extension(dfs, tables, wide(occurrences[index].before), wide(limit)):
            return False
    return True


@inlined
def _always_extends(dfs: Traversal, tables: ListTables, step: Row, sibling: int) -> bool:
    occurrences = dfs.occurrences
    parent, covered = dfs.steps[step.parent], 0
    start_intersection(dfs.counter)
    for index in range(parent.first, parent.stop):
        occurrence = occurrences[index]
        if dfs.query.embedded and occurrence.node < covered:
            continue
        covered = occurrence.end
        while occurrence.child != sibling:
            occurrence = occurrences[occurrence.before]
        for member in range(occurrence.first, occurrence.stop):
            is_lowest = occurrences[member].lowest == member
            if is_lowest and not _shares_extension(dfs, tables, wide(member), NOWHERE):
                return False
    return True


@inlined
def _skips_a_branch(dfs: Traversal, label_counts: Table, step: Row) -> bool:
    """Whether an embedded pattern has passed over a child of each occurrence, with one label.

    That node would adopt the siblings that fall below it, now or later. They are the same ones in
    all occurrences if no label is found both below it and beside it.
    """
    progress, nodes, counter = dfs.progress, dfs.nodes, dfs.counter
    parent = dfs.steps[step.parent]
    start_intersection(counter)
    for index in range(parent.first, parent.stop):
        occurrence = dfs.occurrences[index]
        node = occurrence.node + 1
        while node < occurrence.end:
            if is_wanted(counter, nodes[node].label) and _is_passed_over(
                dfs, step, occurrence, wide(node)
            ):
                count_extension(progress, counter, NOWHERE, LEAF, nodes[node].label)
            node = nodes[node].end
            progress.work += 1
        if not still_common(progress, counter):
            return False
    for index in range(1, counter.state.extension_top):
        branch = counter.extensions[index]
        if branch.roots == counter.state.root and _separates_labels(
            dfs, label_counts, step, branch.label
        ):
            return True
    return False


@inlined
def _is_passed_over(dfs: Traversal, step: Row, occurrence: Row, node: int) -> bool:
    """Whether no child, present or to come, can take this node itself."""
    steps = dfs.steps
    data = dfs.nodes[node]
    if (
        node < dfs.occurrences[occurrence.first].node
        and dfs.occurrences[occurrence.stop - 1].node < data.end
    ):
        return True
    if dfs.query.ordered or data.label >= step.label:
        return False
    sibling = step.sibling
    while sibling >= 0 and steps[sibling].label > data.label:
        sibling = steps[sibling].sibling
    return sibling < 0 or steps[sibling].label < data.label


@inlined
def _separates_labels(dfs: Traversal, label_counts: Table, step: Row, label: int) -> bool:
    """Whether no label is found both below the branch with this label and beside it."""
    progress, nodes, counter = dfs.progress, dfs.nodes, dfs.counter
    parent = dfs.steps[step.parent]
    counter.state.stamp += 1
    for index in range(parent.first, parent.stop):
        occurrence = dfs.occurrences[index]
        branch = occurrence.node + 1
        while nodes[branch].label != label or not _is_passed_over(
            dfs, step, occurrence, wide(branch)
        ):
            branch = nodes[branch].end
        progress.work += occurrence.end - occurrence.node
        if progress.work > progress.pruning_deadline:
            return False
        for node in range(occurrence.node + 1, occurrence.end):
            if node != branch:
                counts = label_counts[nodes[node].label]
                is_below = branch < node < nodes[branch].end
                side = counter.state.stamp if is_below else -counter.state.stamp
                if counts.side == -side:
                    return False
                counts.side = side
    return True
