"""Reads the ways to add one node below a pattern's root off its spots, from the top down."""

from subdue_dist.common.jit.compile import inlined
from treemine.miners.injective.ledger import LEAF, is_wanted, note
from treemine.miners.injective.siblings import AT_OR_BELOW, BELOW, are_alike, gather, place
from treemine.miners.injective.space import (
    NOWHERE,
    Record,
    Space,
    can_go_on,
    frontier,
    seek,
    wide,
)

_CLEAR, _ADOPTED = 1, 2
"""Bits of a slot's `sides`: whether it has a spot clear of a new node, and one below it."""


@inlined
def note_below(space: Space, spot: int, limit: int) -> None:
    """Note the extensions of all embeddings at a spot that keep to its left of a limit.

    The limit is a node if patterns are ordered. If not, it is a label, which bounds only the new
    leaves right under the spot, and nothing deeper is noted unless it is NOWHERE.
    """
    state, top = space.state, wide(0)
    while not state.halted:
        if not state.ordered:
            top = _note_unordered(space, spot, limit, top)
        elif state.embedded:
            top = _note_ordered_embedded(space, spot, limit, top)
        else:
            top = _note_ordered_induced(space, spot, limit, top)
        if not top:
            break
        top -= 1
        spot = space.pending[top]
        limit = space.spots[spot].end if state.ordered else NOWHERE


@inlined
def _push(space: Space, spot: int, top: int) -> int:
    if not can_go_on(space.state, space.pending, top + 1):
        return top
    space.pending[top] = spot
    return top + 1


@inlined
def _gap(spot: Record) -> int:
    """Names the place to the right of a spot's last child."""
    return 2 * spot.child + (spot.before > 0)


@inlined
def _note_ordered_induced(space: Space, index: int, limit: int, top: int) -> int:
    spots, nodes = space.spots, space.nodes
    while True:
        spot = spots[index]
        node = frontier(spots, spot)
        while node < limit:
            note(space, _gap(spot), LEAF, nodes[node].label)
            node = nodes[node].end
            space.state.work += 1
        space.state.work += 2
        if not spot.before:
            return top
        member = wide(spot.first)
        while member < spot.stop and spots[member].node < limit:
            top = _push(space, member, top)
            member += 1
        index, limit = spot.before, spots[member - 1].node


@inlined
def _note_ordered_embedded(space: Space, index: int, limit: int, top: int) -> int:
    """A new node starts in some gap, and adopts the children from there to the gap it ends in."""
    spots, slots, count = space.spots, space.slots, wide(0)
    while True:
        spot = spots[index]
        slots[count].spot, slots[count].limit = index, limit
        for node in range(frontier(spots, spot), limit):
            if is_wanted(space, space.nodes[node].label):
                _note_adoptions(space, count, node)
        space.state.work += max(limit - frontier(spots, spot), 0)
        if not spot.before:
            return top
        covered, latest = 0, 0
        for member in range(spot.first, spot.stop):
            if spots[member].end <= limit:
                latest = spots[member].node
                if latest >= covered:
                    top, covered = _push(space, wide(member), top), spots[member].end
        space.state.work += spot.stop - spot.first
        index, limit, count = spot.before, latest, count + 1


@inlined
def _note_adoptions(space: Space, gap: int, node: int) -> None:
    spots, slots = space.spots, space.slots
    position, end, start = _gap(spots[slots[gap].spot]), space.nodes[node].end, node + 1
    for adopted in range(gap + 1):
        space.state.work += 2
        if adopted:
            spot = spots[slots[gap - adopted].spot]
            member = seek(spots, wide(spot.first), wide(spot.stop), start)
            if member == spot.stop or spots[member].node >= end:
                return
            start = spots[spots[member].lowest].end
        if end <= slots[gap - adopted].limit:
            note(space, position, adopted, space.nodes[node].label)


@inlined
def _note_unordered(space: Space, index: int, limit: int, top: int) -> int:
    spot, count = space.spots[index], gather(space, index, NOWHERE)
    position = wide(space.steps[spot.child].parent if count else spot.child)
    if space.state.embedded:
        for node in range(spot.node + 1, spot.end):
            if is_wanted(space, space.nodes[node].label):
                _note_subsets(space, count, position, wide(node))
        space.state.work += spot.end - spot.node
    else:
        _note_spare_labels(space, spot, count, position, limit)
    if limit == NOWHERE:
        for child in range(count):
            top = _push_usable(space, count, child, top)
    return top


@inlined
def _note_spare_labels(space: Space, spot: Record, count: int, position: int, limit: int) -> None:
    """The pattern's children and the node's are both sorted by label: note the difference."""
    nodes, node = space.nodes, spot.node + 1
    while node < spot.end and (limit == NOWHERE or nodes[node].label < limit):
        if count and space.steps[space.slots[count - 1].child].label == nodes[node].label:
            count -= 1
        else:
            note(space, position, LEAF, nodes[node].label)
        node = nodes[node].end
        space.state.work += 2


@inlined
def _note_subsets(space: Space, count: int, position: int, node: int) -> None:
    """Note each set of children that fits below a node while the others stay clear of it."""
    slots, end = space.slots, wide(space.nodes[node].end)
    is_plain = _find_sides(space, count, node)
    decided = count if is_plain else wide(0)
    while True:
        # Checking pays only where there was a choice.
        is_forced = not decided or (
            decided < count and slots[decided - 1].sides != _CLEAR | _ADOPTED
        )
        fits = is_plain or is_forced or place(space, decided, node, end)
        if fits and decided < count:
            # Of equal children, the adopted ones come first.
            slot = slots[decided]
            follows_outsider = slot.twin and not slots[decided - 1].inside
            slot.inside = BELOW if slot.sides & _ADOPTED and not follows_outsider else 0
            decided += 1
            continue
        if fits:
            note(space, position, _subset_code(space, count), space.nodes[node].label)
        while decided and not (slots[decided - 1].inside and slots[decided - 1].sides & _CLEAR):
            decided -= 1
        if not decided:
            break
        slots[decided - 1].inside = 0
    for index in range(count):
        slots[index].inside = 0


@inlined
def _find_sides(space: Space, count: int, node: int) -> bool:
    """Return whether each child has all its lowest spots on one side of the node."""
    spots, end, is_plain = space.spots, space.nodes[node].end, True
    for index in range(count):
        slot = space.slots[index]
        first, last = spots[spots[slot.first].lowest], spots[slot.stop - 1]
        if last.end <= node or end <= first.node:
            slot.sides, slot.inside = _CLEAR, 0
        elif node < first.node and last.node < end:
            slot.sides, slot.inside = _ADOPTED, BELOW
        else:
            below = seek(spots, wide(slot.first), wide(slot.stop), node + 1)
            slot.sides = _ADOPTED if below < slot.stop and spots[below].node < end else 0
            slot.sides |= _CLEAR if first.end <= node or end <= last.node else 0
            is_plain = False
    space.state.work += 2 + count
    return is_plain


@inlined
def _subset_code(space: Space, count: int) -> int:
    """The subset as a number in base 3, which wraps to a 64-bit hash past 40 children."""
    code = 0
    for index in range(count):
        code = 3 * code + (1 if space.slots[index].inside else 0)
    return code


@inlined
def _has_rival(space: Space, count: int, child: int) -> bool:
    """Whether another child could want the same node. Induced ones need the same label for that."""
    if space.state.embedded:
        return count > 1
    step = space.steps[space.slots[child].child]
    if child and space.steps[space.slots[child - 1].child].label == step.label:
        return True
    return step.sibling >= 0 and space.steps[step.sibling].label == step.label


@inlined
def _push_usable(space: Space, count: int, child: int, top: int) -> int:
    """Push the outermost spots that a child can take with room left for its siblings."""
    slot, covered = space.slots[child], 0
    certain = slot.stop - slot.first == 1 or not _has_rival(space, count, child)
    slot.inside, tested = AT_OR_BELOW, wide(space.spots[slot.spot].node)
    for member in range(slot.first, slot.stop):
        node, end = wide(space.spots[member].node), wide(space.spots[member].end)
        if node < covered or are_alike(space.nodes, node, tested):
            continue
        tested = node
        if certain or place(space, count, node, end):
            top, covered = _push(space, wide(member), top), end
    slot.inside = 0
    return top
