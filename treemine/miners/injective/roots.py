"""What follows from the nodes at which a pattern occurs: the occurrences of its first step."""

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.extension_counts import (
    LEAF,
    ExtensionCounter,
    count_extension,
    enter_root,
    start_count,
    start_intersection,
    still_common,
)
from treemine.miners.injective.progress import NOWHERE, can_go_on, wide
from treemine.miners.injective.state import Traversal
from treemine.model.records import CLOSED, MAXIMAL

_UNBOUNDED = 1 << 62


@inlined
def count_supports(dfs: Traversal) -> None:
    root = dfs.steps[0]
    support, root_support, tree = 0, 0, -1
    for index in range(root.first, root.stop):
        node = dfs.nodes[dfs.occurrences[index].node]
        root_support += node.copies
        support += node.copies * (node.tree != tree)
        tree = node.tree
    dfs.pattern.support, dfs.pattern.root_support = support, root_support


@inlined
def grows_upward(dfs: Traversal, support: int, roots: int) -> bool:
    """Whether the pattern reaches both of these supports under some new root."""
    progress, nodes, counter = dfs.progress, dfs.nodes, dfs.counter
    root = dfs.steps[0]
    roots_left = _UNBOUNDED if dfs.query.embedded else dfs.pattern.root_support
    start_count(counter, support, roots)
    for index in range(root.first, root.stop):
        node = wide(dfs.occurrences[index].node)
        if counter.state.found or not enter_root(dfs.pattern, nodes, counter, node, roots_left):
            break
        node = _next_ancestor(progress, nodes, counter, node)
        while node >= 0:
            counter.state.root = node
            count_extension(progress, counter, NOWHERE, LEAF, nodes[node].label)
            node = _next_ancestor(progress, nodes, counter, node) if dfs.query.embedded else -1
        roots_left -= counter.state.copies
    return counter.state.found


@inlined
def _next_ancestor(progress: Row, nodes: Table, counter: ExtensionCounter, node: int) -> int:
    """A node's parent, or -1 if it has none or this count has met it already."""
    parent = nodes[node].parent
    progress.work += 2
    if parent < 0 or counter.stamps[parent] == counter.state.stamp:
        return -1
    counter.stamps[parent] = counter.state.stamp
    return parent


@inlined
def skips_a_root(dfs: Traversal) -> bool:
    """Whether one label can go on top of all occurrences, with no loss of support."""
    query, progress = dfs.query, dfs.progress
    nodes, counter = dfs.nodes, dfs.counter
    root, covered = dfs.steps[0], 0
    if query.embedded and not query.min_support and query.keep == CLOSED:
        return False
    start_intersection(counter)
    for index in range(root.first, root.stop):
        occurrence = dfs.occurrences[index]
        if not query.min_root_support:
            if query.embedded and occurrence.node < covered:
                continue
            counter.state.stamp += 1  # where only trees count, roots may share an ancestor
        node = _next_ancestor(progress, nodes, counter, wide(occurrence.node))
        covered = occurrence.end
        while node >= 0:
            count_extension(progress, counter, NOWHERE, LEAF, nodes[node].label)
            node = _next_ancestor(progress, nodes, counter, node) if query.embedded else -1
        if not still_common(progress, counter):
            return False
    return True


@inlined
def whole_subtree(dfs: Traversal) -> int:
    """If the pattern occurs only in copies of one subtree, that subtree's root; otherwise -1.

    Nothing that grows from here is then closed but that subtree, so the search need not go on.
    """
    query, nodes, occurrences = dfs.query, dfs.nodes, dfs.occurrences
    root = dfs.steps[0]
    first, copies, covered = occurrences[root.first].node, 0, 0
    covers_nested = query.min_support > 0 or query.keep == MAXIMAL
    tree = nodes[first].tree
    in_one_tree = nodes[occurrences[root.stop - 1].node].tree == tree
    if covers_nested and in_one_tree and nodes[tree].copies >= query.min_root_support:
        return tree
    for index in range(root.first, root.stop):
        node = nodes[occurrences[index].node]
        if node.form == nodes[first].form:
            copies, covered = copies + node.copies, node.end
        elif not covers_nested or occurrences[index].node >= covered:
            return -1
    return first if copies >= query.min_root_support else -1


@inner
def leads_to(dfs: Traversal, whole: int) -> bool:
    """Whether the pattern is the start of that subtree. If so, keep only the subtree's roots."""
    nodes, occurrences = dfs.nodes, dfs.occurrences
    root = dfs.steps[0]
    if occurrences[root.first].node != whole:
        return False
    for index in range(1, dfs.progress.position + 1):
        node, step = nodes[whole + index], dfs.steps[index]
        if node.label != step.label or node.parent != whole + step.parent:
            return False
    top = dfs.tops.occurrence
    if not can_go_on(dfs.progress, occurrences, top + root.stop - root.first):
        return False
    for index in range(root.first, root.stop):
        if nodes[occurrences[index].node].form == nodes[whole].form:
            occurrences[top].node = occurrences[index].node
            top += 1
    root.first, root.stop = dfs.tops.occurrence, top
    count_supports(dfs)
    return True
