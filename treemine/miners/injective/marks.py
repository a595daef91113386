"""Decides whether a new node below the root keeps a pattern from being closed or maximal.

An extension is dropped once it has missed more trees than the pattern can spare. Small trees have
few extensions and cost little, so they are counted first.
"""

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Table
from treemine.miners.injective.extension_counts import (
    drop_infrequent,
    enter_root,
    keep_leaders,
    start_count,
)
from treemine.miners.injective.extensions import count_below
from treemine.miners.injective.list_tables import ListTables
from treemine.miners.injective.progress import NOWHERE, wide
from treemine.miners.injective.state import Traversal
from treemine.miners.injective.traversal import same_support
from treemine.model.records import CLOSED, MAXIMAL

SAMPLED_ROOTS = 128

_INDEX_BITS = 32
"""A root's entry in the heap is a size, and in these low bits the index of its occurrence."""


@inlined
def marks_from_below(dfs: Traversal, tables: ListTables, marks: int) -> int:
    """Take away the marks that a new node below the root rules out."""
    query = dfs.query
    if query.keep != MAXIMAL:
        support, roots = same_support(query, dfs.pattern)
        if _grows_downward(dfs, tables, support, roots):
            return 0
    if marks & MAXIMAL and not _grows_downward(
        dfs, tables, query.min_support, query.min_root_support
    ):
        return marks
    return CLOSED


@inner
def _grows_downward(dfs: Traversal, tables: ListTables, support: int, roots: int) -> bool:
    """Whether the pattern reaches both of these supports with some new node below its root.

    One such node is enough, so those that lead after a sample of the roots are first tried alone.
    """
    query, counter, heap = dfs.query, dfs.counter, tables.root_heap
    state, sample = counter.state, SAMPLED_ROOTS
    # What extends a nested root extends those around it, so the innermost or outermost will do.
    innermost = query.embedded and roots == dfs.pattern.root_support
    while True:
        count, roots_left = _heap_roots(dfs, heap, innermost, query.embedded and not roots)
        start_count(counter, support, roots_left if innermost else roots)
        has_narrowed = False
        for visited in range(count):
            index = heap[0] & (1 << _INDEX_BITS) - 1
            _sift_down(heap, wide(0), count - visited - 1, heap[count - visited - 1])
            occurrence = dfs.occurrences[index]
            if not enter_root(dfs.pattern, dfs.nodes, counter, wide(occurrence.node), roots_left):
                break
            if visited == sample:
                has_narrowed = keep_leaders(dfs.progress, counter)
            state.admitting &= not has_narrowed
            if not state.admitting:
                drop_infrequent(
                    dfs.progress,
                    counter,
                    support - state.support_left,
                    state.need_roots - roots_left,
                )
            limit = wide(occurrence.end) if query.ordered else NOWHERE
            count_below(dfs, tables.slots, tables.gaps, tables.pending, index, limit)
            if state.found:
                return True
            roots_left -= state.copies
        if not has_narrowed:
            return False
        sample = NOWHERE


@inlined
def _heap_roots(dfs: Traversal, heap: Table, innermost: bool, outermost: bool) -> tuple[int, int]:
    """Order the roots by the size of their tree, or of their own subtree if trees do not count.

    Return how many there are, without and with their copies.
    """
    nodes, root = dfs.nodes, dfs.steps[0]
    count, copies, covered = wide(0), wide(0), 0
    for index in range(root.first, root.stop):
        occurrence = dfs.occurrences[index]
        if (innermost and occurrence.lowest != index) or (outermost and occurrence.node < covered):
            continue
        node = nodes[occurrence.node]
        top = node.tree if dfs.query.min_support else occurrence.node
        heap[count] = wide(nodes[top].end - top) << _INDEX_BITS | index
        count, copies, covered = count + 1, copies + node.copies, occurrence.end
    for index in range(count // 2 - 1, -1, -1):
        _sift_down(heap, index, count, heap[index])
    dfs.progress.work += root.stop - root.first
    return count, copies


@inner
def _sift_down(heap: Table, hole: int, count: int, entry: int) -> None:
    while 2 * hole + 1 < count:
        child = 2 * hole + 1
        child += child + 1 < count and heap[child + 1] < heap[child]
        if entry < heap[child]:
            break
        heap[hole], hole = heap[child], child
    heap[hole] = entry
