"""Writes the rows of a pattern from those of the pattern without its last node."""

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.progress import can_go_on, wide
from treemine.miners.injective.row_tables import (
    AHEAD,
    LARGEST_TREE,
    PASSED,
    RowTables,
    inherited_key,
)
from treemine.miners.injective.state import Traversal


@inlined
def write_rows(dfs: Traversal, tables: RowTables, choice: Row) -> None:
    """Write and count the rows of the longer pattern."""
    tops, nodes, writer = dfs.tops, dfs.nodes, tables.writer
    rows, cells = tables.rows, tables.cells
    keeps_passed = dfs.query.keep or dfs.query.mark
    # The stack holds row and node of the occurrences whose paths have yet to meet a later one's.
    writer.touched, waiting, earlier = 0, wide(0), 0
    for index in range(choice.first, choice.stop):
        if not _has_room_for_row(dfs.progress, tops, writer, cells):
            return
        at = cells[index].member
        row = rows[cells[at].row]
        root = nodes[row.root]
        writer.root, writer.tree, writer.copies = row.root, root.tree, root.copies
        _open_row(tops, writer, rows)
        if keeps_passed:
            _list_passed(tops, tables, at, earlier)
        writer.first_row, earlier = tops.row - 1, at
        _add_children(tops, nodes, tables, cells[at].node)
        # Cells beyond the next occurrence at the same root are copied into that one's row.
        following = cells[index + 1].member if index + 1 < choice.stop else 0
        follows = at < following < row.root_stop
        waiting = _add_ahead(
            dfs.progress,
            tops,
            nodes,
            tables,
            at,
            following + 1 if follows else row.root_stop,
            waiting,
        )
        _close_row(tops, rows)
        tables.pending[waiting], tables.pending[waiting + 1] = tops.row - 1, cells[at].node
        waiting = waiting + 2 if follows and keeps_passed else 0


@inlined
def _has_room_for_row(progress: Row, tops: Row, writer: Row, cells: Table) -> bool:
    """All pools are as long as each other, and a row has no more than all the keys."""
    top = max(tops.row, tops.cell, tops.list, tops.choice + writer.touched)
    return can_go_on(progress, cells, top + writer.key_bound + LARGEST_TREE)


@inlined
def _open_row(tops: Row, writer: Row, rows: Table) -> None:
    row = rows[tops.row]
    row.root, row.passed_first, row.first = writer.root, tops.list, tops.cell
    tops.row += 1


@inlined
def _close_row(tops: Row, rows: Table) -> None:
    row = rows[tops.row - 1]
    row.passed_stop, row.stop = tops.list, tops.cell


@inlined
def _count(tables: RowTables, index: int) -> None:
    """A key holds its latest tree and root plus one, so that 0 stands for none."""
    writer = tables.writer
    key = tables.keys[index]
    tables.touched[writer.touched] = index
    writer.touched += key.count == 0
    key.count += 1
    key.support += writer.copies * (key.tree != writer.tree + 1)
    key.roots += writer.copies * (key.root != writer.root + 1)
    key.tree, key.root = writer.tree + 1, writer.root + 1


@inlined
def _add_passed(tops: Row, keys: Table, passed: Table, key: int) -> None:
    passed[tops.list] = key
    tops.list += keys[key].row != tops.row
    keys[key].row = tops.row


@inlined
def _count_passed(tops: Row, tables: RowTables, key: int) -> None:
    _add_passed(tops, tables.keys, tables.passed, key)
    _count(tables, key)


@inlined
def _add_cell(tops: Row, tables: RowTables, key: int, node: int) -> None:
    cell = tables.cells[tops.cell]
    cell.key, cell.node = key, node
    tops.cell += 1
    _count(tables, key)


@inlined
def _list_passed(tops: Row, tables: RowTables, at: int, earlier: int) -> None:
    """List what the new row has passed over, building on an earlier cell of the same old row."""
    passed = tables.passed
    row = tables.rows[tables.cells[at].row]
    if earlier >= row.first:
        done = tables.rows[tables.writer.first_row]
        for entry in range(done.passed_first, done.passed_stop):
            _add_passed(tops, tables.keys, passed, wide(passed[entry]))
    else:
        for entry in range(row.passed_first, row.passed_stop):
            _count_passed(tops, tables, inherited_key(tables.n_labels, passed[entry], PASSED))
    for cell in range(max(earlier, row.first), at):
        _count_passed(tops, tables, inherited_key(tables.n_labels, tables.cells[cell].key, PASSED))


@inlined
def _add_children(tops: Row, nodes: Table, tables: RowTables, parent: int) -> None:
    node = parent + 1
    while node < nodes[parent].end:
        _add_cell(tops, tables, wide(nodes[node].label), node)
        node = nodes[node].end


@inlined
def _add_ahead(
    progress: Row, tops: Row, nodes: Table, tables: RowTables, at: int, stop: int, waiting: int
) -> int:
    """Copy the cells after `at` that hang from the path to its node."""
    cells = tables.cells
    own_stop, own_node = tables.rows[cells[at].row].stop, cells[at].node
    for index in range(at + 1, stop):
        cell = cells[index]
        if waiting or index >= own_stop:
            parent = nodes[cell.node].parent
            if parent >= own_node:
                continue
            if waiting and tables.pending[waiting - 1] > parent:
                waiting = _join(progress, tops, tables, waiting, parent)
        _add_cell(tops, tables, inherited_key(tables.n_labels, cell.key, AHEAD), wide(cell.node))
    return waiting


@inner
def _join(progress: Row, tops: Row, tables: RowTables, waiting: int, parent: int) -> int:
    """Where the paths of earlier occurrences meet this one's, start a row with all they passed."""
    rows, passed = tables.rows, tables.passed
    if not _has_room_for_row(progress, tops, tables.writer, tables.cells):
        return 0
    _close_row(tops, rows)
    row = rows[tops.row - 1]
    _open_row(tops, tables.writer, rows)
    while True:
        for entry in range(row.passed_first, row.passed_stop):
            _add_passed(tops, tables.keys, passed, wide(passed[entry]))
        for cell in range(row.first, row.stop):
            _add_passed(tops, tables.keys, passed, wide(tables.cells[cell].key))
        if not waiting or tables.pending[waiting - 1] < parent:
            return waiting
        waiting -= 2
        row = rows[tables.pending[waiting]]
