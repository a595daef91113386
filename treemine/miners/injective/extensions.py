"""Lists and counts the ways to add one node anywhere in a pattern.

Whenever a pattern occurs in a larger one, it occurs in one with a single node more that lies
between the two. So these extensions alone decide what is closed and what is maximal. They are
read off the spots, from the top down, without listing any embedding.
"""

import numpy as np

from subdue_dist.runtime.compile import inner
from treemine.miners.injective.siblings import AT_OR_BELOW, BELOW, NOWHERE, gather, place
from treemine.miners.injective.space import Record, Space, frontier, seek

_LEAF = np.int64(0)


@inner
def start_count(space: Space, need_support: int, need_roots: int) -> None:
    """Forget all extensions. From now on `found` says whether one has both of these supports."""
    state = space.state
    for index in range(1, state.extension_top):
        space.tallies[space.extensions[index].label].extension = 0
    state.extension_top, state.admitting, state.found = 1, True, False
    state.best_support, state.best_roots = 0, 0
    state.need_support, state.need_roots = need_support, need_roots
    state.stamp += 1


@inner
def _note(space: Space, position: int, adopted: int, label: int) -> None:
    """Count an extension, once for the current tree and once for the current root."""
    state, extensions = space.state, space.extensions
    index = space.tallies[label].extension
    while index and (
        extensions[index].position != position or extensions[index].adopted != adopted
    ):
        index = extensions[index].next
    if not index:
        if not state.admitting:
            return
        if state.extension_top == len(extensions):
            state.overflow = True
            return
        index = state.extension_top
        state.extension_top += 1
        new = extensions[index]
        new.label, new.position, new.adopted = label, position, adopted
        new.support, new.roots, new.tree, new.root = 0, 0, -1, -1
        new.next, space.tallies[label].extension = space.tallies[label].extension, index
    known = extensions[index]
    if known.root != state.root:
        known.roots += state.copies
        known.support += state.copies * (known.tree != state.tree)
        known.root, known.tree = state.root, state.tree
        state.best_support = max(state.best_support, known.support)
        state.best_roots = max(state.best_roots, known.roots)
        state.found |= known.support >= state.need_support and known.roots >= state.need_roots


@inner
def note_ancestors(space: Space, node: int, once: bool, as_roots: bool) -> None:
    """Note the new roots above a node. With `once`, none serves twice in one count."""
    state = space.state
    node = space.nodes[node].parent
    while node >= 0 and not (once and space.stamps[node] == state.stamp):
        space.stamps[node] = state.stamp
        if as_roots:
            state.root = node
        _note(space, NOWHERE, _LEAF, space.nodes[node].label)
        state.work += 1
        node = space.nodes[node].parent if state.embedded else -1


@inner
def note_below(space: Space, spot: int, limit: int) -> None:
    """Note the extensions of all embeddings at a spot that keep to its left of a limit.

    The limit is a node if patterns are ordered. If not, it is a label, which bounds only the new
    leaves right under the spot, and nothing deeper is noted unless it is NOWHERE.
    """
    state, top = space.state, np.int64(0)
    while not state.overflow:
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


@inner
def _push(space: Space, spot: int, top: int) -> int:
    if top == len(space.pending):
        space.state.overflow = True
        return top
    space.pending[top] = spot
    return top + 1


@inner
def _gap(spot: Record) -> int:
    """Names the place to the right of a spot's last child."""
    return 2 * spot.child + (spot.before > 0)


@inner
def _note_ordered_induced(space: Space, index: int, limit: int, top: int) -> int:
    spots, nodes = space.spots, space.nodes
    while True:
        spot = spots[index]
        node = frontier(spots, spot)
        while node < limit:
            _note(space, _gap(spot), _LEAF, nodes[node].label)
            node = nodes[node].end
            space.state.work += 1
        space.state.work += 2
        if not spot.before:
            return top
        member = np.int64(spot.first)
        while member < spot.stop and spots[member].node < limit:
            top = _push(space, member, top)
            member += 1
        index, limit = spot.before, spots[member - 1].node


@inner
def _note_ordered_embedded(space: Space, index: int, limit: int, top: int) -> int:
    """A new node starts in some gap, and adopts the children from there to the gap it ends in."""
    spots, slots, count = space.spots, space.slots, np.int64(0)
    while True:
        spot = spots[index]
        slots[count].spot, slots[count].limit = index, limit
        for node in range(frontier(spots, spot), limit):
            _note_adoptions(space, count, node)
        if not spot.before:
            return top
        covered, latest = 0, 0
        for member in range(spot.first, spot.stop):
            if spots[member].end <= limit:
                latest = spots[member].node
                if latest >= covered:
                    top, covered = _push(space, np.int64(member), top), spots[member].end
        space.state.work += spot.stop - spot.first
        index, limit, count = spot.before, latest, count + 1


@inner
def _note_adoptions(space: Space, gap: int, node: int) -> None:
    spots, slots = space.spots, space.slots
    position, end, start = _gap(spots[slots[gap].spot]), space.nodes[node].end, node + 1
    for adopted in range(gap + 1):
        space.state.work += 2
        if adopted:
            spot = spots[slots[gap - adopted].spot]
            member = seek(spots, np.int64(spot.first), np.int64(spot.stop), start)
            if member == spot.stop or spots[member].node >= end:
                return
            start = spots[spots[member].lowest].end
        if end <= slots[gap - adopted].limit:
            _note(space, position, adopted, space.nodes[node].label)


@inner
def _note_unordered(space: Space, index: int, limit: int, top: int) -> int:
    spot, count = space.spots[index], gather(space, index, NOWHERE)
    position = np.int64(space.steps[spot.child].parent if count else spot.child)
    if space.state.embedded:
        for node in range(spot.node + 1, spot.end):
            _note_subsets(space, count, position, np.int64(node))
    else:
        _note_spare_labels(space, spot, count, position, limit)
    if limit == NOWHERE:
        for child in range(count):
            top = _push_usable(space, count, child, top)
    return top


@inner
def _note_spare_labels(space: Space, spot: Record, count: int, position: int, limit: int) -> None:
    """The pattern's children and the node's are both sorted by label: note the difference."""
    nodes, node = space.nodes, spot.node + 1
    while node < spot.end and (limit == NOWHERE or nodes[node].label < limit):
        if count and space.steps[space.slots[count - 1].child].label == nodes[node].label:
            count -= 1
        else:
            _note(space, position, _LEAF, nodes[node].label)
        node = nodes[node].end
        space.state.work += 2


@inner
def _note_subsets(space: Space, count: int, position: int, node: int) -> None:
    """Note each set of children that fits below a node while the others stay clear of it."""
    slots, end = space.slots, np.int64(space.nodes[node].end)
    decided = np.int64(0)
    while True:
        fits = place(space, decided, node, end)
        if fits and decided < count:
            # Of equal children, the adopted ones come first.
            follows_outsider = slots[decided].twin and not slots[decided - 1].inside
            slots[decided].inside = 0 if follows_outsider else BELOW
            decided += 1
            continue
        if fits:
            _note(space, position, _subset_code(space, count), space.nodes[node].label)
        while decided and not slots[decided - 1].inside:
            decided -= 1
        if not decided:
            return
        slots[decided - 1].inside = 0


@inner
def _subset_code(space: Space, count: int) -> int:
    """The subset as a number in base 3, which wraps to a 64-bit hash past 40 children."""
    code = 0
    for index in range(count):
        code = 3 * code + (1 if space.slots[index].inside else 0)
    return code


@inner
def _push_usable(space: Space, count: int, child: int, top: int) -> int:
    """Push the outermost spots that a child can take with room left for its siblings."""
    slot, covered = space.slots[child], 0
    certain = count == 1 or slot.stop - slot.first == 1
    slot.inside = AT_OR_BELOW
    for member in range(slot.first, slot.stop):
        node, end = np.int64(space.spots[member].node), np.int64(space.spots[member].end)
        if node >= covered and (certain or place(space, count, node, end)):
            top, covered = _push(space, np.int64(member), top), end
    slot.inside = 0
    return top
