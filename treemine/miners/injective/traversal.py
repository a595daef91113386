"""The parts of a depth-first search over patterns that do not depend on how they are located.

A pattern grows in preorder, one node a step, so each new node joins its rightmost path.
"""

from subdue_dist.common.jit.compile import inlined
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.roots import (
    count_supports,
    grows_upward,
    leads_to,
    skips_a_root,
    whole_subtree,
)
from treemine.miners.injective.state import Traversal
from treemine.model.records import CLOSED, FLAGS, HEADER, MAXIMAL, ROOT_SUPPORT, SIZE, SUPPORT

_VISIT_WORK = 20
_PRUNING_WORK, _PRUNING_WORK_PER_NODE = 100_000, 32


@inlined
def begin_visit(dfs: Traversal, work_limit: int, output_limit: int) -> bool:
    """Move to the next pattern, unless the search is done, at a limit or halted."""
    progress, tops = dfs.progress, dfs.tops
    pattern, steps = dfs.pattern, dfs.steps
    while (
        progress.position >= 0 and steps[progress.position].next == steps[progress.position].until
    ):
        progress.position -= 1
    if progress.position < 0 or progress.halted:
        return False
    if progress.work >= work_limit or progress.written >= output_limit:
        return False
    step = steps[progress.position]
    choice = dfs.choices[step.next]
    step.label, step.parent = choice.label, choice.parent
    tops.choice, tops.occurrence, tops.list = step.end, step.occurrence_top, step.list_top
    tops.row, tops.cell = step.row_top, step.cell_top
    pattern.not_closed, pattern.not_maximal, pattern.whole = False, False, -1
    progress.pruning_deadline = (
        progress.work + _PRUNING_WORK_PER_NODE * len(dfs.nodes) + _PRUNING_WORK
    )
    progress.work += _VISIT_WORK
    return True


@inlined
def end_visit(progress: Row, tops: Row, steps: Table) -> None:
    """Go on to the choices that the visit has listed."""
    if not progress.halted:
        step, following = steps[progress.position], steps[progress.position + 1]
        following.begin, following.next = step.end, step.end
        following.until, following.end = tops.choice, tops.choice
        following.occurrence_top, following.list_top = tops.occurrence, tops.list
        following.row_top, following.cell_top = tops.row, tops.cell
        step.next += 1
        progress.position += 1


@inlined
def is_worth_pursuing(dfs: Traversal) -> bool:
    """Whether the pattern is frequent, and its roots give no reason to prune it."""
    query, pattern = dfs.query, dfs.pattern
    count_supports(dfs)
    if pattern.support < query.min_support or pattern.root_support < query.min_root_support:
        return False
    if not query.keep:
        return True
    if skips_a_root(dfs):
        return False
    pattern.whole = whole_subtree(dfs)
    return pattern.whole < 0 or leads_to(dfs, pattern.whole)


@inlined
def _size(progress: Row, pattern: Row, nodes: Table) -> int:
    whole = pattern.whole
    return progress.position + 1 if whole < 0 else nodes[whole].end - whole


@inlined
def has_wanted_size(dfs: Traversal) -> bool:
    return dfs.query.min_size <= _size(dfs.progress, dfs.pattern, dfs.nodes) <= dfs.query.max_size


@inlined
def same_support(query: Row, pattern: Row) -> tuple[int, int]:
    """The two supports that a larger pattern must reach for this one not to be closed."""
    if query.min_support:
        return pattern.support, query.min_root_support
    return query.min_support, pattern.root_support


@inlined
def marks_from_above(dfs: Traversal) -> int:
    """Of the marks that the query needs, those not ruled out by what is known or by a new root."""
    query, pattern = dfs.query, dfs.pattern
    marks = 0
    is_lost = pattern.not_closed or (pattern.not_maximal and query.keep == MAXIMAL)
    if is_lost or not (query.keep or query.mark):
        return marks
    for mark in (CLOSED, MAXIMAL):
        if mark == CLOSED:
            support, roots = same_support(query, pattern)
            # By embedded root support, only patterns with the same root count against closedness.
            matters = query.min_support > 0 or not query.embedded
        elif pattern.not_maximal or not (query.keep == MAXIMAL or query.mark):
            break
        else:
            support, roots, matters = query.min_support, query.min_root_support, True
        if matters and grows_upward(dfs, support, roots):
            break
        marks |= mark
    return marks


@inlined
def report(dfs: Traversal, marks: int) -> None:
    """Write the pattern if it has the mark that is asked for."""
    progress, pattern, out = dfs.progress, dfs.pattern, dfs.out
    at = progress.written
    if marks & dfs.query.keep != dfs.query.keep or progress.halted:
        return
    size, whole = _size(progress, pattern, dfs.nodes), pattern.whole
    out[at + SIZE], out[at + FLAGS] = size, marks
    out[at + SUPPORT], out[at + ROOT_SUPPORT] = pattern.support, pattern.root_support
    at += HEADER
    for index in range(size):
        if whole < 0:
            label, parent = dfs.steps[index].label, dfs.steps[index].parent
        else:
            node = dfs.nodes[whole + index]
            label, parent = node.label, node.parent - whole
        out[at + index], out[at + size + index] = label, parent
    out[at + size] = -1
    progress.written = at + 2 * size
    progress.work += size
