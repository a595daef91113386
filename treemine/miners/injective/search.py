"""The search under any match and order, on trees of any size."""

from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.record_arrays import Table
from treemine.miners.injective.candidates import add_choices, weigh_groups
from treemine.miners.injective.canonical import NO_LABEL, find_bound, least_label, mark_twins
from treemine.miners.injective.extension_counts import (
    drop_infrequent,
    enter_root,
    start_count,
)
from treemine.miners.injective.extensions import count_below
from treemine.miners.injective.list_tables import ListTables
from treemine.miners.injective.occurrences import locate_parent, release_unused
from treemine.miners.injective.progress import NOWHERE, can_go_on, wide
from treemine.miners.injective.pruning import skips_a_node
from treemine.miners.injective.state import Traversal
from treemine.miners.injective.traversal import (
    begin_visit,
    end_visit,
    has_wanted_size,
    is_worth_pursuing,
    marks_from_above,
    report,
    same_support,
)
from treemine.model.records import CLOSED, MAXIMAL

_DEPTH_BITS = 62
_SAMPLED_ROOTS = 48


@kernel
def search(dfs: Traversal, tables: ListTables, work_limit: int, output_limit: int) -> None:
    """Visit patterns until the search is done, a limit is reached or a visit is halted."""
    progress = dfs.progress
    while begin_visit(dfs, work_limit, output_limit):
        _link_new_node(dfs)
        if _locate(dfs, tables) and is_worth_pursuing(dfs):
            if dfs.pattern.whole < 0 and progress.position + 1 < dfs.query.max_size:
                _list_choices(dfs, tables)
            if has_wanted_size(dfs):
                marks = marks_from_above(dfs)
                if marks and dfs.pattern.whole < 0:
                    marks = _marks_from_below(dfs, tables.slots, tables.pending, marks)
                report(dfs, marks)
        if dfs.tops.choice > dfs.steps[progress.position].end and not progress.halted:
            release_unused(dfs)
        end_visit(progress, dfs.tops, dfs.steps)


@inlined
def _link_new_node(dfs: Traversal) -> None:
    steps = dfs.steps
    last = dfs.progress.position
    step = steps[last]
    choice = dfs.choices[step.next]
    step.first, step.stop, step.host_stop = choice.first, choice.stop, choice.host_stop
    step.depth = steps[step.parent].depth + 1 if last else 0
    step.sibling, node = -1, last - 1
    while node != step.parent:
        step.sibling, node = node, steps[node].parent
    if not dfs.query.ordered:
        step.bound = find_bound(steps, last)
        mark_twins(steps, last - 1, wide(step.parent))
        mark_twins(steps, last, wide(0))


@inlined
def _locate(dfs: Traversal, tables: ListTables) -> bool:
    """List the occurrences of the rightmost path, unless the pattern is pruned on the way."""
    node = dfs.progress.position
    while node:
        if not can_go_on(dfs.progress, dfs.occurrences, dfs.tops.occurrence + len(dfs.nodes)):
            return False
        locate_parent(dfs, tables.slots, node)
        if dfs.query.keep and skips_a_node(dfs, tables, node):
            return False
        node = dfs.steps[node].parent
    return True


@inlined
def _list_choices(dfs: Traversal, tables: ListTables) -> None:
    query, steps = dfs.query, dfs.steps
    last = dfs.progress.position
    following = steps[last + 1]
    if query.embedded and not query.min_support:
        weigh_groups(dfs.nodes, steps, dfs.occurrences, tables.weights)
    # A child that the shorter pattern could not take, this one cannot take either.
    following.not_extendable = steps[last].not_extendable & (
        (1 << min(wide(steps[last].depth), _DEPTH_BITS)) - 1
    )
    parent, child = last, NOWHERE
    while parent >= 0:
        bit = 1 << wide(steps[parent].depth) if steps[parent].depth < _DEPTH_BITS else 0
        least = 0 if query.ordered else least_label(steps, last, parent, child)
        if least != NO_LABEL and not following.not_extendable & bit:
            known = dfs.tops.choice
            if add_choices(dfs, tables, parent, least) and query.keep:
                dfs.pattern.not_closed = True
                return  # any choice higher up would pass over a node that all occurrences have
            if dfs.tops.choice == known:
                following.not_extendable |= bit
        parent, child = steps[parent].parent, parent


@inlined
def _marks_from_below(dfs: Traversal, slots: Table, pending: Table, marks: int) -> int:
    """Take away the marks that a new node below the root rules out."""
    query = dfs.query
    if query.keep != MAXIMAL:
        support, roots = same_support(query, dfs.pattern)
        if _grows_downward(dfs, slots, pending, support, roots, NOWHERE):
            return 0
    if not marks & MAXIMAL:
        return CLOSED
    # Most patterns are not maximal, and the likeliest extension alone is far cheaper to count.
    support, roots = query.min_support, query.min_root_support
    if support > 4 * _SAMPLED_ROOTS and _grows_downward(
        dfs, slots, pending, support, roots, wide(_SAMPLED_ROOTS)
    ):
        return CLOSED
    return CLOSED if _grows_downward(dfs, slots, pending, support, roots, NOWHERE) else marks


@inner
def _grows_downward(
    dfs: Traversal, slots: Table, pending: Table, support: int, roots: int, sample: int
) -> bool:
    """Whether the pattern reaches both of these supports with some new node below its root.

    With a `sample`, only the extensions that lead after so many roots are counted further, and
    False proves nothing.
    """
    query, counter = dfs.query, dfs.counter
    root = dfs.steps[0]
    roots_left, covered = dfs.pattern.root_support, 0
    # What extends a nested root extends those around it, so the innermost or outermost will do.
    innermost, outermost = query.embedded and roots == roots_left, query.embedded and not roots
    if innermost:
        roots = roots_left = _innermost_roots(dfs.nodes, dfs.steps, dfs.occurrences)
    start_count(counter, support, roots)
    state, visited = counter.state, 0
    for index in range(root.first, root.stop):
        occurrence = dfs.occurrences[index]
        if (innermost and occurrence.lowest != index) or (outermost and occurrence.node < covered):
            continue
        if state.found or not enter_root(
            dfs.pattern, dfs.nodes, counter, wide(occurrence.node), roots_left
        ):
            break
        if sample != NOWHERE and visited >= sample:
            state.admitting = False
            passed = dfs.pattern.support - state.support_left
            if 8 * state.best_support * dfs.pattern.support < 7 * support * passed:
                break
            if visited == sample:
                state.tidy_at = 0
                drop_infrequent(dfs.progress, counter, state.best_support, NOWHERE)
        visited += 1
        if not state.admitting:
            drop_infrequent(dfs.progress, counter, support - state.support_left, roots - roots_left)
        count_below(
            dfs, slots, pending, wide(index), wide(occurrence.end) if query.ordered else NOWHERE
        )
        roots_left, covered = roots_left - state.copies, occurrence.end
    return state.found


@inlined
def _innermost_roots(nodes: Table, steps: Table, occurrences: Table) -> int:
    count = 0
    for index in range(steps[0].first, steps[0].stop):
        if occurrences[index].lowest == index:
            count += nodes[occurrences[index].node].copies
    return count
