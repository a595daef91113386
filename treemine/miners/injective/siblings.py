"""Places the unordered children of one pattern node side by side under one data node.

Each child picks one of its lowest occurrences, and no two picks may overlap. If embedded,
that is NP-complete, so this backtracks. Equal children pick in increasing order (symmetry
breaking), and a dead end returns to the last child in conflict with it (Prosser's backjumping).
"""

from subdue_dist.common.jit.compile import inlined, inner
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.list_tables import seek
from treemine.miners.injective.progress import NOWHERE, can_go_on, wide

AT_OR_BELOW, BELOW = 1, 2
"""Values of a slot's `inside`: whether it may take the start node itself."""

_LAST_BIT = 62  # stands for that slot and all later ones


@inlined
def fill_slots(steps: Table, occurrences: Table, slots: Table, occurrence: int, label: int) -> int:
    """Fill the slots with an occurrence's children, last first, down to a label; count them."""
    count, twin = 0, False
    while occurrences[occurrence].before and steps[occurrences[occurrence].child].label >= label:
        slot = slots[count]
        slot.child, slot.occurrence = occurrences[occurrence].child, occurrence
        slot.twin, slot.inside = twin, 0
        if twin:
            slot.first, slot.stop = slots[count - 1].first, slots[count - 1].stop
        else:
            slot.first, slot.stop = occurrences[occurrence].first, occurrences[occurrence].stop
        count, twin, occurrence = count + 1, steps[slot.child].twin, occurrences[occurrence].before
    return count


@inner
def place(
    progress: Row, occurrences: Table, slots: Table, count: int, start: int, end: int
) -> bool:
    """Whether the first slots can be placed: the `inside` ones among the nodes from start to end,
    and the others clear of those nodes and of their ancestors."""
    index, fresh = wide(0), True
    while 0 <= index < count and can_go_on(progress, slots, count):
        slot = slots[index]
        if not fresh:
            slot.pick += 1
        elif slot.twin and slot.inside == slots[index - 1].inside:
            twin = slots[index - 1]
            slot.pick, slot.conflicts, slot.run = twin.pick + 1, twin.conflicts, twin.run
        else:
            slot.pick, slot.conflicts, slot.run = slot.first, 0, index
            if slot.inside:
                first_node = start + (slot.inside == BELOW)
                slot.pick = seek(occurrences, wide(slot.first), wide(slot.stop), first_node)
        progress.work += 2 + slot.run
        fresh = _pick(occurrences, slots, slot, start, end)
        index = index + 1 if fresh else _jump_back(slots, index)
    return index == count


@inner
def _pick(occurrences: Table, slots: Table, slot: Row, start: int, end: int) -> bool:
    """Move a slot's pick on to the first occurrence that it may take."""
    while slot.pick < slot.stop:
        slot.pick = occurrences[slot.pick].lowest
        occurrence = occurrences[slot.pick]
        if slot.inside and occurrence.node >= end:
            break
        if not slot.inside and occurrence.node < end and start < occurrence.end:
            slot.pick = seek(occurrences, slot.pick + 1, wide(slot.stop), end)
            continue
        rival = 0
        while rival < slot.run and _apart(occurrence, occurrences[slots[rival].pick]):
            rival += 1
        if rival == slot.run:
            return True
        slot.conflicts |= 1 << min(rival, _LAST_BIT)
        slot.pick += 1
    return False


@inner
def _apart(one: Row, other: Row) -> bool:
    return one.end <= other.node or other.end <= one.node


@inner
def _jump_back(slots: Table, index: int) -> int:
    conflicts = slots[index].conflicts
    index -= 1
    while index >= 0 and not conflicts >> min(index, _LAST_BIT) & 1:
        index -= 1
    if index >= 0:
        slots[index].conflicts |= conflicts if index > _LAST_BIT else conflicts & ((1 << index) - 1)
    return index


@inlined
def settle(progress: Row, occurrences: Table, slots: Table, count: int) -> None:
    """Note one placement of slots that are known to have one, for `is_spare`."""
    place(progress, occurrences, slots, count, NOWHERE, NOWHERE)
    for index in range(count):
        slots[index].usual = slots[index].pick


@inlined
def is_spare(
    progress: Row, occurrences: Table, slots: Table, count: int, node: int, end: int
) -> bool:
    """Whether the settled slots can leave a node free for one more sibling."""
    must_move = False
    for index in range(count):
        slot = slots[index]
        usual = occurrences[slot.usual]
        if usual.node < end and node < usual.end:
            if (
                node < occurrences[occurrences[slot.first].lowest].end
                and occurrences[slot.stop - 1].node < end
            ):
                return False
            must_move = True
    return not must_move or place(progress, occurrences, slots, count, node, end)


@inner
def are_alike(nodes: Table, one: int, other: int) -> bool:
    """Whether two nodes are siblings with equal subtrees, so that either serves as well."""
    return nodes[one].form == nodes[other].form and nodes[one].parent == nodes[other].parent
