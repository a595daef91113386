"""The search under any match and order, on trees of any size."""

from subdue_dist.common.jit.compile import inlined, kernel
from treemine.miners.injective.candidates import add_choices, weigh_groups
from treemine.miners.injective.canonical import NO_LABEL, find_bound, least_label, mark_twins
from treemine.miners.injective.list_tables import ListTables
from treemine.miners.injective.marks import marks_from_below
from treemine.miners.injective.occurrences import locate_parent, release_unused
from treemine.miners.injective.progress import NOWHERE, can_go_on, wide
from treemine.miners.injective.pruning import skips_a_node
from treemine.miners.injective.state import Traversal
from treemine.miners.injective.subpatterns import cache_subpatterns, is_cached
from treemine.miners.injective.traversal import (
    begin_visit,
    end_visit,
    has_wanted_size,
    is_worth_pursuing,
    marks_from_above,
    report,
)

_DEPTH_BITS = 62


@kernel
def search(dfs: Traversal, tables: ListTables, work_limit: int, output_limit: int) -> None:
    """Visit patterns until the search is done, a limit is reached or a visit is halted."""
    progress = dfs.progress
    while begin_visit(dfs, work_limit, output_limit):
        _link_new_node(dfs)
        if _locate(dfs, tables) and is_worth_pursuing(dfs):
            if dfs.pattern.whole < 0 and progress.position + 1 < dfs.query.max_size:
                _list_choices(dfs, tables)
            cache_subpatterns(dfs.query, progress, dfs.steps, tables.not_maximal)
            if has_wanted_size(dfs):
                dfs.pattern.not_maximal |= is_cached(progress, dfs.steps, tables.not_maximal)
                marks = marks_from_above(dfs)
                if marks and dfs.pattern.whole < 0:
                    marks = marks_from_below(dfs, tables, marks)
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
