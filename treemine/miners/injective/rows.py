"""The search for ordered induced patterns in small trees, which carries its extensions along.

Each occurrence of the pattern's last node has a row: the extensions that it has passed over, then
those ahead of it, in preorder (its cells). A longer pattern cuts the row at one cell, puts that
node's children there, and drops whatever is no longer frequent. So rows soon become short, and the
counts that give the next choices also say what is closed, maximal or to be pruned. A row can be as
long as its tree, which is why large trees are not searched in this way.
"""

from subdue_dist.common.jit.compile import inlined, inner, kernel
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.progress import Index, can_go_on, wide
from treemine.miners.injective.row_tables import (
    AHEAD,
    RowTables,
    choice_of,
    inherited_key,
    is_passed,
    name_of_choice,
    name_of_passed,
)
from treemine.miners.injective.row_writing import write_rows
from treemine.miners.injective.state import Traversal
from treemine.miners.injective.traversal import (
    begin_visit,
    end_visit,
    has_wanted_size,
    is_worth_pursuing,
    marks_from_above,
    report,
)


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
                write_rows(dfs, tables, choice)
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
        for entry in range(row.passed_first, row.passed_stop):
            common |= _restamp(tables.keys[tables.passed[entry]], needed, stamp)
        for cell in range(row.first, at):
            common |= _restamp(tables.keys[cells[cell].key], needed, stamp)
        tables.writer.stamp = needed = stamp
        progress.work += 2 + row.passed_stop - row.passed_first + at - row.first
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
def _choose(dfs: Traversal, tables: RowTables, grows: bool) -> None:
    """Rename the frequent keys, make choices of those ahead, and keep only these in the rows."""
    query, progress, tops = dfs.query, dfs.progress, dfs.tops
    pattern, writer, n_labels = dfs.pattern, tables.writer, tables.n_labels
    step = dfs.steps[progress.position]
    n_passed, cursor = 0, wide(step.cell_top)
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
                key.renamed, n_passed = name_of_passed(n_passed), n_passed + 1
            elif grows and not progress.halted:
                key.renamed, key.cursor = name_of_choice(tops.choice - step.end), cursor
                cursor = _add_choice(dfs, n_labels, tables.keys, index, cursor)
        key.count, key.support, key.roots, key.tree, key.root, key.row = 0, 0, 0, 0, 0, 0
    progress.work += 2 * (tops.cell - step.cell_top + tops.list - step.list_top)
    if tops.choice > step.end:
        renamed = name_of_choice(max(n_passed, tops.choice - step.end))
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
        first, row.passed_first = row.passed_first, list_top
        for entry in range(first, row.passed_stop):
            renamed = tables.keys[tables.passed[entry]].renamed
            tables.passed[list_top] = Index(renamed)
            list_top += renamed >= 0
        first, row.first = row.first, cell_top
        for entry in range(first, row.stop):
            # Without branches: a dropped cell is overwritten, and its member goes to cell 0.
            key, cell = tables.keys[cells[entry].key], cells[cell_top]
            cell.key, cell.node, cell.row = Index(key.renamed), cells[entry].node, index
            cells[key.cursor].member = cell_top
            key.cursor += key.renamed >= 0
            cell_top += key.renamed >= 0
        row.passed_stop, row.stop = list_top, cell_top
    tops.list, tops.cell, root = list_top, cell_top, -1
    for index in range(tops.row - 1, step.row_top - 1, -1):
        if rows[index].root != root:
            root, cell_top = rows[index].root, rows[index].stop
        rows[index].root_stop = cell_top
