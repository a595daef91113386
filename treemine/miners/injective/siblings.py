"""Places the unordered children of one pattern node side by side under one data node.

Each child picks one of its lowest spots, and no two picks may overlap. For embedded patterns that
is NP-complete, so this backtracks. Equal children pick in increasing order, and a dead end jumps
back to the last child that had a part in it.
"""

from subdue_dist.common.jit.compile import inlined, inner
from treemine.miners.injective.space import NOWHERE, Record, Space, Table, can_go_on, seek

AT_OR_BELOW, BELOW = 1, 2
"""Values of a slot's `inside`: whether it may take the start node itself."""

_LAST_BIT = 62  # stands for that slot and all later ones


@inlined
def gather(space: Space, spot: int, label: int) -> int:
    """Fill the slots with a spot's children, last first, down to a label. Return their number."""
    spots, slots, steps = space.spots, space.slots, space.steps
    count, twin = 0, False
    while spots[spot].before and steps[spots[spot].child].label >= label:
        slot = slots[count]
        slot.child, slot.spot, slot.twin, slot.inside = spots[spot].child, spot, twin, 0
        if twin:
            slot.first, slot.stop = slots[count - 1].first, slots[count - 1].stop
        else:
            slot.first, slot.stop = spots[spot].first, spots[spot].stop
        count, twin, spot = count + 1, steps[slot.child].twin, spots[spot].before
    return count


@inlined
def place(space: Space, count: int, start: int, end: int) -> bool:
    """Whether the first slots can be placed: the `inside` ones among the nodes from start to end,
    and the others clear of those nodes and of their ancestors."""
    return _place(space.state, space.spots, space.slots, count, start, end)


@inner
def _place(state: Record, spots: Table, slots: Table, count: int, start: int, end: int) -> bool:
    index, fresh = 0, True
    while 0 <= index < count and can_go_on(state, slots, count):
        slot = slots[index]
        if not fresh:
            slot.pick += 1
        elif slot.twin and slot.inside == slots[index - 1].inside:
            twin = slots[index - 1]
            slot.pick, slot.blame, slot.run = twin.pick + 1, twin.blame, twin.run
        else:
            slot.pick, slot.blame, slot.run = slot.first, 0, index
            if slot.inside:
                slot.pick = seek(spots, slot.first, slot.stop, start + slot.inside - 1)
        state.work += 2 + slot.run
        fresh = _pick(spots, slots, slot, start, end)
        index = index + 1 if fresh else _jump_back(slots, index)
    return index == count


@inner
def _pick(spots: Table, slots: Table, slot: Record, start: int, end: int) -> bool:
    """Move a slot's pick on to the first spot that it may take."""
    while slot.pick < slot.stop:
        slot.pick = spots[slot.pick].lowest
        spot = spots[slot.pick]
        if slot.inside and spot.node >= end:
            break
        if not slot.inside and spot.node < end and start < spot.end:
            slot.pick = seek(spots, slot.pick + 1, slot.stop, end)
            continue
        rival = 0
        while rival < slot.run and _apart(spot, spots[slots[rival].pick]):
            rival += 1
        if rival == slot.run:
            return True
        slot.blame |= 1 << min(rival, _LAST_BIT)
        slot.pick += 1
    return False


@inner
def _apart(one: Record, other: Record) -> bool:
    return one.end <= other.node or other.end <= one.node


@inner
def _jump_back(slots: Table, index: int) -> int:
    blame = slots[index].blame
    index -= 1
    while index >= 0 and not blame >> min(index, _LAST_BIT) & 1:
        index -= 1
    if index >= 0:
        slots[index].blame |= blame if index > _LAST_BIT else blame & ((1 << index) - 1)
    return index


@inlined
def settle(space: Space, count: int) -> None:
    """Note one placement of slots that are known to have one, for `is_spare`."""
    slots = space.slots
    place(space, count, NOWHERE, NOWHERE)
    for index in range(count):
        slots[index].usual = slots[index].pick


@inlined
def is_spare(space: Space, count: int, node: int, end: int) -> bool:
    """Whether the settled slots can leave a node free for one more sibling."""
    spots = space.spots
    must_move = False
    for index in range(count):
        slot = space.slots[index]
        usual = spots[slot.usual]
        if usual.node < end and node < usual.end:
            if node < spots[spots[slot.first].lowest].end and spots[slot.stop - 1].node < end:
                return False
            must_move = True
    return not must_move or place(space, count, node, end)


@inner
def are_alike(nodes: Table, one: int, other: int) -> bool:
    """Whether two nodes are siblings with equal subtrees, so that either serves as well."""
    return nodes[one].form == nodes[other].form and nodes[one].parent == nodes[other].parent
