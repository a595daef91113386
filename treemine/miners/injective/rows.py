"""The search for ordered induced patterns in small trees, which carries its extensions along.

Each occurrence of the pattern's last node has a row: the extensions that it has passed over (its
left), then those ahead of it, in preorder (its cells). A longer pattern cuts the row at one cell,
puts that node's children there, and drops whatever is no longer frequent. So rows soon become
short, and the counts that give the next choices also say what is closed, maximal or to be pruned.
A left can be as long as its tree, which is why large trees are not searched in this way.

While rows are written, a key is a label for a child of the new node, and otherwise comes from the
extension's old key and its side of the cut. Those that stay are renamed: twice the number of the
choice for those ahead, an odd number for those passed over.
"""

from subdue_dist.common.jit.compile import inlined, inner, kernel
from treemine.miners.injective.space import Record, Space, can_go_on, wide
from treemine.miners.injective.walk import (
    begin_visit,
    end_visit,
    has_wanted_size,
    is_worth_pursuing,
    marks_from_above,
    report,
)

LARGEST_TREE = 1024

_PASSED, _AHEAD = 0, 1


@kernel
def search_rows(space: Space, work_limit: int, output_limit: int) -> None:
    """Visit patterns until the search is done, a limit is reached or a visit is halted."""
    state = space.state
    while begin_visit(space, work_limit, output_limit):
        choice = space.choices[space.steps[state.position].next]
        is_pruned = state.keep and _all_pass_over_one(space, choice)
        if not is_pruned and _list_roots(space, choice) and is_worth_pursuing(space):
            grows = state.position + 1 < state.max_size
            if state.whole < 0 and (grows or state.keep or state.mark):
                _write_rows(space, choice)
                _choose(space, grows)
            if has_wanted_size(space):
                report(space, marks_from_above(space))
        end_visit(space)


@inlined
def _key(space: Space, old: int, side: int) -> int:
    return len(space.tallies) + 2 * old + side


@inlined
def _all_pass_over_one(space: Space, choice: Record) -> bool:
    """Whether one extension is to the left of all of a choice's cells."""
    state, cells, keys = space.state, space.cells, space.keys
    needed, previous = wide(0), -1
    for index in range(choice.first, choice.stop):
        at = cells[index].member
        if cells[at].row == previous:
            continue
        previous, stamp, common = cells[at].row, state.stamp + 1, False
        row = space.rows[previous]
        for entry in range(row.left_first, row.left_stop):
            common |= _restamp(keys[space.lists[entry]], needed, stamp)
        for cell in range(row.first, at):
            common |= _restamp(keys[cells[cell].key], needed, stamp)
        state.stamp = needed = stamp
        state.work += 2 + row.left_stop - row.left_first + at - row.first
        if not common:
            return False
    return True


@inner
def _restamp(key: Record, needed: int, stamp: int) -> bool:
    is_alive = key.stamp >= needed
    key.stamp = stamp if is_alive else 0
    return is_alive


@inlined
def _list_roots(space: Space, choice: Record) -> bool:
    state, cells, top, previous = space.state, space.cells, space.state.spot_top, -1
    if not can_go_on(state, space.spots, top + choice.stop - choice.first + 1):
        return False
    for index in range(choice.first, choice.stop):
        root = space.rows[cells[cells[index].member].row].root
        space.spots[top].node = root
        top, previous = top + (root != previous), root
    space.steps[0].first, space.steps[0].stop = state.spot_top, top
    return True


@inlined
def _write_rows(space: Space, choice: Record) -> None:
    """Write and count the rows of the longer pattern."""
    state, cells = space.state, space.cells
    keeps_left = state.keep or state.mark
    # The stack holds row and node of the occurrences whose paths have yet to meet a later one's.
    state.touched, waiting, earlier = 0, wide(0), 0
    for index in range(choice.first, choice.stop):
        if not _has_room_for_row(space):
            return
        at = cells[index].member
        row = space.rows[cells[at].row]
        root = space.nodes[row.root]
        state.root, state.tree, state.copies = row.root, root.tree, root.copies
        _open_row(space)
        if keeps_left:
            _add_passed(space, at, earlier)
        state.first_row, earlier = state.row_top - 1, at
        _add_children(space, cells[at].node)
        # The next occurrence at the same root sees to the cells beyond its own.
        following = cells[index + 1].member if index + 1 < choice.stop else 0
        follows = at < following < row.root_stop
        waiting = _add_ahead(space, at, following + 1 if follows else row.root_stop, waiting)
        _close_row(space)
        space.pending[waiting], space.pending[waiting + 1] = state.row_top - 1, cells[at].node
        waiting = waiting + 2 if follows and keeps_left else 0


@inlined
def _has_room_for_row(space: Space) -> bool:
    """All pools are as long as each other, and a row has no more than all the keys."""
    state = space.state
    top = max(state.row_top, state.cell_top, state.list_top, state.choice_top + state.touched)
    return can_go_on(state, space.cells, top + state.key_bound + LARGEST_TREE)


@inlined
def _open_row(space: Space) -> None:
    state, row = space.state, space.rows[space.state.row_top]
    row.root, row.left_first, row.first = state.root, state.list_top, state.cell_top
    state.row_top += 1


@inlined
def _close_row(space: Space) -> None:
    row = space.rows[space.state.row_top - 1]
    row.left_stop, row.stop = space.state.list_top, space.state.cell_top


@inlined
def _count(space: Space, index: int) -> None:
    state, key = space.state, space.keys[index]
    space.touched[state.touched] = index
    state.touched += key.count == 0
    key.count += 1
    key.support += state.copies * (key.tree != state.tree + 1)
    key.roots += state.copies * (key.root != state.root + 1)
    key.tree, key.root = state.tree + 1, state.root + 1


@inlined
def _add_left(space: Space, key: int) -> None:
    state = space.state
    space.lists[state.list_top] = key
    state.list_top += space.keys[key].row != state.row_top
    space.keys[key].row = state.row_top


@inlined
def _add_new_left(space: Space, key: int) -> None:
    _add_left(space, key)
    _count(space, key)


@inlined
def _add_cell(space: Space, key: int, node: int) -> None:
    cell = space.cells[space.state.cell_top]
    cell.key, cell.node = key, node
    space.state.cell_top += 1
    _count(space, key)


@inlined
def _add_passed(space: Space, at: int, earlier: int) -> None:
    """Fill the new row's left. If the earlier cell is in the same old row, build on its work."""
    cells, lists = space.cells, space.lists
    row = space.rows[cells[at].row]
    if earlier >= row.first:
        done = space.rows[space.state.first_row]
        for entry in range(done.left_first, done.left_stop):
            _add_left(space, wide(lists[entry]))
    else:
        for entry in range(row.left_first, row.left_stop):
            _add_new_left(space, _key(space, lists[entry], _PASSED))
    for cell in range(max(earlier, row.first), at):
        _add_new_left(space, _key(space, cells[cell].key, _PASSED))


@inlined
def _add_children(space: Space, parent: int) -> None:
    nodes, node = space.nodes, parent + 1
    while node < nodes[parent].end:
        _add_cell(space, wide(nodes[node].label), node)
        node = nodes[node].end


@inlined
def _add_ahead(space: Space, at: int, stop: int, waiting: int) -> int:
    """Copy the cells after `at` that hang from the path to its node."""
    cells, own_stop, own_node = (
        space.cells,
        space.rows[space.cells[at].row].stop,
        space.cells[at].node,
    )
    for index in range(at + 1, stop):
        cell = cells[index]
        if waiting or index >= own_stop:
            parent = space.nodes[cell.node].parent
            if parent >= own_node:
                continue
            if waiting and space.pending[waiting - 1] > parent:
                waiting = _join(space, waiting, parent)
        _add_cell(space, _key(space, cell.key, _AHEAD), wide(cell.node))
    return waiting


@inner
def _join(space: Space, waiting: int, parent: int) -> int:
    """Where the paths of earlier occurrences meet this one's, start a row with all their lefts."""
    if not _has_room_for_row(space):
        return 0
    _close_row(space)
    row = space.rows[space.state.row_top - 1]
    _open_row(space)
    while True:
        for entry in range(row.left_first, row.left_stop):
            _add_left(space, wide(space.lists[entry]))
        for cell in range(row.first, row.stop):
            _add_left(space, wide(space.cells[cell].key))
        if not waiting or space.pending[waiting - 1] < parent:
            return waiting
        waiting -= 2
        row = space.rows[space.pending[waiting]]


@inlined
def _choose(space: Space, grows: bool) -> None:
    """Rename the frequent keys, make choices of those ahead, and keep only these in the rows."""
    state, step = space.state, space.steps[space.state.position]
    passed, cursor = 0, wide(step.cell_top)
    same_support, same_roots = (state.support, 0) if state.min_support else (0, state.root_support)
    for entry in range(state.touched):
        index = wide(space.touched[entry])
        key, old = space.keys[index], index - len(space.tallies)
        key.renamed, key.cursor = -1, 0
        if key.support >= state.min_support and key.roots >= state.min_root_support:
            state.extended = True
            state.absorbed |= key.support >= same_support and key.roots >= same_roots
            if old >= 0 and old & 1 == _PASSED:
                key.renamed, passed = 2 * passed + 1, passed + 1
            elif grows and not state.halted:
                key.renamed, key.cursor = 2 * (state.choice_top - step.end), cursor
                cursor = _add_choice(space, index, cursor)
        key.count, key.support, key.roots, key.tree, key.root, key.row = 0, 0, 0, 0, 0, 0
    state.work += 2 * (state.cell_top - step.cell_top + state.list_top - step.list_top)
    if state.choice_top > step.end:
        renamed = 2 * max(passed, state.choice_top - step.end)
        state.key_bound = max(state.key_bound, _key(space, renamed, _AHEAD))
        _compact(space, step)


@inlined
def _add_choice(space: Space, key: int, first: int) -> int:
    state, choice, labels = space.state, space.choices[space.state.choice_top], len(space.tallies)
    if key < labels:
        choice.label, choice.parent = key, state.position
    else:
        old = space.choices[space.steps[state.position].begin + (key - labels) // 4]
        choice.label, choice.parent = old.label, old.parent
    choice.first, choice.stop = first, first + space.keys[key].count
    state.choice_top += 1
    return choice.stop


@inlined
def _compact(space: Space, step: Record) -> None:
    state, cells, lists, keys, rows = space.state, space.cells, space.lists, space.keys, space.rows
    list_top, cell_top = wide(step.list_top), wide(step.cell_top)
    for index in range(step.row_top, state.row_top):
        row = rows[index]
        first, row.left_first = row.left_first, list_top
        for entry in range(first, row.left_stop):
            lists[list_top] = renamed = keys[lists[entry]].renamed
            list_top += renamed >= 0
        first, row.first = row.first, cell_top
        for entry in range(first, row.stop):
            # Without branches: a dropped cell is overwritten, and its member goes to cell 0.
            key, cell = keys[cells[entry].key], cells[cell_top]
            cell.key, cell.node, cell.row = key.renamed, cells[entry].node, index
            cells[key.cursor].member = cell_top
            key.cursor += key.renamed >= 0
            cell_top += key.renamed >= 0
        row.left_stop, row.stop = list_top, cell_top
    state.list_top, state.cell_top, root = list_top, cell_top, -1
    for index in range(state.row_top - 1, step.row_top - 1, -1):
        if rows[index].root != root:
            root, cell_top = rows[index].root, rows[index].stop
        rows[index].root_stop = cell_top
