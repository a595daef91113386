"""The search for ordered induced patterns in small trees, which carries its extensions along.

Each occurrence of the pattern's last node has a row: the extensions that it has passed over (its
left), then those ahead of it, in preorder (its cells). A longer pattern cuts the row at one cell,
puts that node's children there, and drops whatever is no longer frequent. So rows soon become
short, and the counts that give the next choices also say what is closed, maximal or to be pruned.
A left can be as long as its tree, which is why large trees are not searched in this way.
"""

from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.progress import Index, can_go_on, wide
from treemine.miners.injective.row_tables import (
    AHEAD,
    PASSED,
    RowTables,
    choice_of,
    inherited_key,
    is_passed,
    name_of_choice,
    name_of_passed,
)
from treemine.miners.injective.state import Traversal
from treemine.miners.injective.traversal import (
    begin_visit,
    end_visit,
    has_wanted_size,
    is_worth_pursuing,
    marks_from_above,
    report,
)

LARGEST_TREE = 1024


@kernel
def search_rows(dfs: Traversal, tables: RowTables, work_limit: int, output_limit: int) -> None:
    """Visit patterns until the search is done, a limit is reached or a visit is halted."""
    query, progress = dfs.query, dfs.progress
    while begin_visit(dfs, work_limit, output_limit):
        choice = dfs.choices[dfs.steps[progress.position].next]
        is_pruned = query.keep and _all_pass_over_one(progress, tables, choice)
        if (
            not is_pruned
            and _list_roots(dfs, tables.rows, tables.cells, choice)
            and is_worth_pursuing(dfs)
        ):
            grows = progress.position + 1 < query.max_size
            if dfs.pattern.whole < 0 and (grows or query.keep or query.mark):
                _write_rows(dfs, tables, choice)
                _choose(dfs, tables, grows)
            if has_wanted_size(dfs):
                report(dfs, marks_from_above(dfs))
        end_visit(progress, dfs.tops, dfs.steps)


@inlined
def _all_pass_over_one(progress: Row, tables: RowTables, choice: Row) -> bool:
    """Whether one extension is to the left of all of a choice's cells."""
    cells = tables.cells
    needed, previous = wide(0), -1
    for index in range(choice.first, choice.stop):
        at = cells[index].member
        if cells[at].row == previous:
            continue
        previous, stamp, common = cells[at].row, tables.writer.stamp + 1, False
        row = tables.rows[previous]
        for entry in range(row.left_first, row.left_stop):
            common |= _restamp(tables.keys[tables.lefts[entry]], needed, stamp)
        for cell in range(row.first, at):
            common |= _restamp(tables.keys[cells[cell].key], needed, stamp)
        tables.writer.stamp = needed = stamp
        progress.work += 2 + row.left_stop - row.left_first + at - row.first
        if not common:
            return False
    return True


@inner
def _restamp(key: Row, needed: int, stamp: int) -> bool:
    """Whether the key was in every row so far. If so, stamp it as being in this one too."""
    is_common = key.stamp >= needed
    key.stamp = stamp if is_common else 0
    return is_common


@inlined
def _list_roots(dfs: Traversal, rows: Table, cells: Table, choice: Row) -> bool:
    top, previous = dfs.tops.occurrence, -1
    if not can_go_on(dfs.progress, dfs.occurrences, top + choice.stop - choice.first + 1):
        return False
    for index in range(choice.first, choice.stop):
        root = rows[cells[cells[index].member].row].root
        dfs.occurrences[top].node = root
        top, previous = top + (root != previous), root
    dfs.steps[0].first, dfs.steps[0].stop = dfs.tops.occurrence, top
    return True


@inlined
def _write_rows(dfs: Traversal, tables: RowTables, choice: Row) -> None:
    """Write and count the rows of the longer pattern."""
    tops, nodes, writer = dfs.tops, dfs.nodes, tables.writer
    rows, cells = tables.rows, tables.cells
    keeps_left = dfs.query.keep or dfs.query.mark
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
        if keeps_left:
            _add_passed(tops, tables, at, earlier)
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
        waiting = waiting + 2 if follows and keeps_left else 0


@inlined
def _has_room_for_row(progress: Row, tops: Row, writer: Row, cells: Table) -> bool:
    """All pools are as long as each other, and a row has no more than all the keys."""
    top = max(tops.row, tops.cell, tops.list, tops.choice + writer.touched)
    return can_go_on(progress, cells, top + writer.key_bound + LARGEST_TREE)


@inlined
def _open_row(tops: Row, writer: Row, rows: Table) -> None:
    row = rows[tops.row]
    row.root, row.left_first, row.first = writer.root, tops.list, tops.cell
    tops.row += 1


@inlined
def _close_row(tops: Row, rows: Table) -> None:
    row = rows[tops.row - 1]
    row.left_stop, row.stop = tops.list, tops.cell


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
def _add_left(tops: Row, keys: Table, lefts: Table, key: int) -> None:
    lefts[tops.list] = key
    tops.list += keys[key].row != tops.row
    keys[key].row = tops.row


@inlined
def _add_new_left(tops: Row, tables: RowTables, key: int) -> None:
    _add_left(tops, tables.keys, tables.lefts, key)
    _count(tables, key)


@inlined
def _add_cell(tops: Row, tables: RowTables, key: int, node: int) -> None:
    cell = tables.cells[tops.cell]
    cell.key, cell.node = key, node
    tops.cell += 1
    _count(tables, key)


@inlined
def _add_passed(tops: Row, tables: RowTables, at: int, earlier: int) -> None:
    """Fill the new row's left. If the earlier cell is in the same old row, build on its work."""
    lefts = tables.lefts
    row = tables.rows[tables.cells[at].row]
    if earlier >= row.first:
        done = tables.rows[tables.writer.first_row]
        for entry in range(done.left_first, done.left_stop):
            _add_left(tops, tables.keys, lefts, wide(lefts[entry]))
    else:
        for entry in range(row.left_first, row.left_stop):
            _add_new_left(tops, tables, inherited_key(tables.n_labels, lefts[entry], PASSED))
    for cell in range(max(earlier, row.first), at):
        _add_new_left(tops, tables, inherited_key(tables.n_labels, tables.cells[cell].key, PASSED))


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
    """Where the paths of earlier occurrences meet this one's, start a row with all their lefts."""
    rows, lefts = tables.rows, tables.lefts
    if not _has_room_for_row(progress, tops, tables.writer, tables.cells):
        return 0
    _close_row(tops, rows)
    row = rows[tops.row - 1]
    _open_row(tops, tables.writer, rows)
    while True:
        for entry in range(row.left_first, row.left_stop):
            _add_left(tops, tables.keys, lefts, wide(lefts[entry]))
        for cell in range(row.first, row.stop):
            _add_left(tops, tables.keys, lefts, wide(tables.cells[cell].key))
        if not waiting or tables.pending[waiting - 1] < parent:
            return waiting
        waiting -= 2
        row = rows[tables.pending[waiting]]


@inlined
def _choose(dfs: Traversal, tables: RowTables, grows: bool) -> None:
    """Rename the frequent keys, make choices of those ahead, and keep only these in the rows."""
    query, progress, tops = dfs.query, dfs.progress, dfs.tops
    pattern, writer, n_labels = dfs.pattern, tables.writer, tables.n_labels
    step = dfs.steps[progress.position]
    passed, cursor = 0, wide(step.cell_top)
    same_support, same_roots = (
        (pattern.support, 0) if query.min_support else (0, pattern.root_support)
    )
    for entry in range(writer.touched):
        index = wide(tables.touched[entry])
        key = tables.keys[index]
        key.renamed, key.cursor = -1, 0
        if key.support >= query.min_support and key.roots >= query.min_root_support:
            pattern.not_maximal = True
            pattern.not_closed |= key.support >= same_support and key.roots >= same_roots
            if is_passed(n_labels, index):
                key.renamed, passed = name_of_passed(passed), passed + 1
            elif grows and not progress.halted:
                key.renamed, key.cursor = name_of_choice(tops.choice - step.end), cursor
                cursor = _add_choice(dfs, n_labels, tables.keys, index, cursor)
        key.count, key.support, key.roots, key.tree, key.root, key.row = 0, 0, 0, 0, 0, 0
    progress.work += 2 * (tops.cell - step.cell_top + tops.list - step.list_top)
    if tops.choice > step.end:
        renamed = name_of_choice(max(passed, tops.choice - step.end))
        writer.key_bound = max(writer.key_bound, inherited_key(n_labels, renamed, AHEAD))
        _compact(tops, tables, step)


@inlined
def _add_choice(dfs: Traversal, n_labels: int, keys: Table, key: int, first: int) -> int:
    choice = dfs.choices[dfs.tops.choice]
    if key < n_labels:
        choice.label, choice.parent = key, dfs.progress.position
    else:
        old = dfs.choices[dfs.steps[dfs.progress.position].begin + choice_of(n_labels, key)]
        choice.label, choice.parent = old.label, old.parent
    choice.first, choice.stop = first, first + keys[key].count
    dfs.tops.choice += 1
    return choice.stop


@inlined
def _compact(tops: Row, tables: RowTables, step: Row) -> None:
    rows, cells = tables.rows, tables.cells
    list_top, cell_top = wide(step.list_top), wide(step.cell_top)
    for index in range(step.row_top, tops.row):
        row = rows[index]
        first, row.left_first = row.left_first, list_top
        for entry in range(first, row.left_stop):
            renamed = tables.keys[tables.lefts[entry]].renamed
            tables.lefts[list_top] = Index(renamed)
            list_top += renamed >= 0
        first, row.first = row.first, cell_top
        for entry in range(first, row.stop):
            # Without branches: a dropped cell is overwritten, and its member goes to cell 0.
            key, cell = tables.keys[cells[entry].key], cells[cell_top]
            cell.key, cell.node, cell.row = Index(key.renamed), cells[entry].node, index
            cells[key.cursor].member = cell_top
            key.cursor += key.renamed >= 0
            cell_top += key.renamed >= 0
        row.left_stop, row.stop = list_top, cell_top
    tops.list, tops.cell, root = list_top, cell_top, -1
    for index in range(tops.row - 1, step.row_top - 1, -1):
        if rows[index].root != root:
            root, cell_top = rows[index].root, rows[index].stop
        rows[index].root_stop = cell_top
