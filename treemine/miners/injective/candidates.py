"""Candidate generation: the labels that may be frequent as a new last child of a pattern node.

Each occurrence of that node lists its free nodes: those below it that a further child may take.
"""

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.list_tables import ListTables, frontier
from treemine.miners.injective.occurrences import link_lowest
from treemine.miners.injective.progress import NOWHERE, can_go_on, wide
from treemine.miners.injective.siblings import are_alike, fill_slots, is_spare, settle
from treemine.miners.injective.state import Traversal

_CONTESTED = 1
"""The low bit of a free node's entry: whether some unordered child could be in its way."""


@inlined
def _entry(node: int) -> int:
    return 2 * node


@inlined
def _node_of(entry: int) -> int:
    return wide(entry) >> 1


@inner
def weigh_groups(nodes: Table, steps: Table, occurrences: Table, weights: Table) -> None:
    """Give each outermost root the weight of all roots within it: a bound on root support."""
    end = 0
    for index in range(steps[0].first, steps[0].stop):
        occurrence = occurrences[index]
        if occurrence.node >= end:
            occurrence.group, end = occurrence.node, occurrence.end
            group = occurrence.node
            weights[group] = 0
        weights[group] += nodes[occurrence.node].copies


@inlined
def add_choices(dfs: Traversal, tables: ListTables, parent: int, least: int) -> bool:
    """List the labels, from `least` on, that may be frequent as a new last child of `parent`.

    Return whether one of them is free under every occurrence of that node.
    """
    query, progress = dfs.query, dfs.progress
    tops, label_counts = dfs.tops, tables.label_counts
    step = dfs.steps[parent]
    if not can_go_on(progress, tables.free, tops.list + len(dfs.nodes) + 1):
        return False
    top, labels = _scan(dfs, tables, step, least)
    can_go_on(progress, dfs.occurrences, tops.occurrence + top - tops.list)
    threshold = query.min_support or query.min_root_support
    begin, everywhere = tops.choice, False
    for index in range(labels):
        counts = label_counts[tables.touched[index]]
        counts.cursor = 0
        if counts.support >= threshold and not progress.halted:
            _add_choice(dfs, label_counts, parent, tables.touched[index])
            everywhere |= counts.hosts == step.stop - step.first
        counts.count = 0
    if tops.choice > begin:
        _make_occurrences(dfs, label_counts, tables.free, step)
    if query.embedded:
        for index in range(begin, tops.choice):
            choice = dfs.choices[index]
            link_lowest(dfs.occurrences, wide(choice.first), wide(choice.stop))
    return everywhere


@inlined
def _add_choice(dfs: Traversal, label_counts: Table, parent: int, label: int) -> None:
    query, tops, pattern = dfs.query, dfs.tops, dfs.pattern
    counts, choice = label_counts[label], dfs.choices[tops.choice]
    choice.label, choice.parent, choice.host_stop = label, parent, dfs.steps[parent].stop
    choice.first, choice.stop = tops.occurrence, tops.occurrence + counts.count
    counts.cursor, tops.occurrence = choice.first, choice.stop
    tops.choice += 1
    # The count is exact only with one threshold, and not for embedded root support.
    if not query.min_root_support or not (query.min_support or query.embedded):
        pattern.not_maximal = True
        pattern.not_closed |= counts.support == (
            pattern.support if query.min_support else pattern.root_support
        )


@inlined
def _scan(dfs: Traversal, tables: ListTables, step: Row, least: int) -> tuple[int, int]:
    """List and count the free nodes of a step. Return the new top, and how many labels."""
    query, occurrences, free = dfs.query, dfs.occurrences, tables.free
    top, labels, covered = wide(dfs.tops.list), wide(0), 0
    for host in range(wide(step.first), step.stop):
        occurrence = occurrences[host]
        occurrence.free_first = top
        # What is free under a nested occurrence is free under the outermost one.
        if not query.embedded or occurrence.node >= covered:
            covered = occurrence.end
            if not occurrence.before:
                top = _list_below(query, dfs.nodes, free, occurrence, least, top)
            else:
                top = _list_still_free(dfs, tables.slots, free, host, least, top)
        occurrence.free_stop = top
        labels = _count_labels(dfs.nodes, occurrences, tables, host, labels)
    dfs.progress.work += 2 * (step.stop - step.first) + top - dfs.tops.list
    return top, labels


@inlined
def _list_below(
    query: Row, nodes: Table, free: Table, occurrence: Row, least: int, top: int
) -> int:
    node, end, embedded = occurrence.node + 1, occurrence.end, query.embedded
    while node < end:
        free[top] = _entry(node)
        top += nodes[node].label >= least
        node = node + 1 if embedded else nodes[node].end
    return top


@inlined
def _list_still_free(
    dfs: Traversal, slots: Table | None, free: Table, host: int, least: int, top: int
) -> int:
    """Of the nodes that were free before the last child came, list those that still are."""
    if slots is None:
        return _list_to_the_right(dfs.occurrences, free, dfs.occurrences[host], top)
    return _list_spare(dfs, slots, free, host, least, top)


@inlined
def _list_to_the_right(occurrences: Table, free: Table, occurrence: Row, top: int) -> int:
    before, start = occurrences[occurrence.before], _entry(frontier(occurrences, occurrence))
    for index in range(before.free_first, before.free_stop):
        free[top] = free[index]
        top += free[index] >= start
    return top


@inlined
def _list_spare(dfs: Traversal, slots: Table, free: Table, host: int, least: int, top: int) -> int:
    """Those that the unordered children can leave free, if need be by moving."""
    progress, nodes, occurrences = dfs.progress, dfs.nodes, dfs.occurrences
    occurrence = occurrences[host]
    before, settled, spare_until = occurrences[occurrence.before], 0, 0
    member, tested, was_spare = occurrences[occurrence.first].lowest, wide(occurrence.node), False
    first_end, last_node = occurrences[member].end, occurrences[occurrence.stop - 1].node
    for index in range(before.free_first, before.free_stop):
        node, contested = _node_of(free[index]), free[index] & _CONTESTED
        end = wide(nodes[node].end)
        if nodes[node].label < least or (node < first_end and last_node < end):
            continue
        if contested and node >= spare_until:
            if not settled:
                rivals = NOWHERE if dfs.query.embedded else wide(nodes[node].label)
                settled = fill_slots(dfs.steps, occurrences, slots, host, rivals)
                settle(progress, occurrences, slots, settled)
            if not are_alike(nodes, node, tested):
                tested, was_spare = node, is_spare(progress, occurrences, slots, settled, node, end)
            if not was_spare:
                continue
            spare_until = end
        while occurrences[member].end <= node and member + 1 < occurrence.stop:
            member = occurrences[member + 1].lowest
        overlaps = node < occurrences[member].end and occurrences[member].node < end
        free[top] = free[index] | (_CONTESTED if overlaps else 0)
        top += 1
    progress.work += before.free_stop - before.free_first
    return top


@inlined
def _count_labels(
    nodes: Table, occurrences: Table, tables: ListTables, host: int, labels: int
) -> int:
    occurrence = occurrences[host]
    group, weight = occurrence.group, tables.weights[occurrence.group]
    for index in range(occurrence.free_first, occurrence.free_stop):
        label = nodes[_node_of(tables.free[index])].label
        counts = tables.label_counts[label]
        if not counts.count:
            tables.touched[labels] = label
            labels += 1
            counts.support, counts.hosts, counts.group, counts.host = 0, 0, -1, 0
        counts.count += 1
        counts.support += weight * (counts.group != group)
        counts.hosts += counts.host != host
        counts.group, counts.host = group, host
    return labels


@inlined
def _make_occurrences(dfs: Traversal, label_counts: Table, free: Table, step: Row) -> None:
    """Make an occurrence of each free node with a chosen label, and unlist the others."""
    tops = dfs.tops
    top = wide(tops.list)
    for index in range(step.first, step.stop):
        host = dfs.occurrences[index]
        first, host.free_first = host.free_first, top
        for entry in range(first, host.free_stop):
            node = _node_of(free[entry])
            counts = label_counts[dfs.nodes[node].label]
            if counts.cursor:
                occurrence = dfs.occurrences[counts.cursor]
                occurrence.node, occurrence.end = node, dfs.nodes[node].end
                occurrence.group = host.group
                occurrence.host, occurrence.before, occurrence.lowest = index, 0, counts.cursor
                occurrence.child = dfs.progress.position + 1
                counts.cursor += 1
                free[top] = free[entry]
                top += 1
        host.free_stop = top
    dfs.progress.work += 2 * (top - tops.list)
    tops.list = top
