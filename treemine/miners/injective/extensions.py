"""Lists the one-node extensions below a pattern's root, from its occurrences, top down."""

from subdue_dist.common.jit.compile import inlined
from subdue_dist.common.jit.record_arrays import Row, Table
from treemine.miners.injective.extension_counts import (
    LEAF,
    count_extension,
    has_wanted_position,
    is_root_done,
    is_wanted,
)
from treemine.miners.injective.list_tables import frontier, seek
from treemine.miners.injective.progress import NOWHERE, can_go_on, wide
from treemine.miners.injective.siblings import AT_OR_BELOW, BELOW, are_alike, fill_slots, place
from treemine.miners.injective.state import Traversal

_SUBSET_MODULUS = 0x2545_F491_4F6C_DD1D

_CLEAR, _ADOPTED = 1, 2
"""Bits of a slot's `sides`: whether it has an occurrence clear of a new node, and one below it."""


@inlined
def count_below(
    dfs: Traversal, slots: Table | None, gaps: Table, pending: Table, occurrence: int, limit: int
) -> None:
    """Count the extensions of all embeddings at an occurrence that keep to its left of a limit.

    The limit is a node if patterns are ordered. If not, it is a label, which bounds only the new
    leaves right under the occurrence, and nothing deeper is counted unless it is NOWHERE.
    """
    top = wide(0)
    while can_go_on(dfs.progress, pending, top):
        if slots is not None:
            top = _count_unordered(dfs, slots, pending, occurrence, limit, top)
        elif dfs.query.embedded:
            top = _count_ordered_embedded(dfs, gaps, pending, occurrence, limit, top)
        else:
            top = _count_ordered_induced(dfs, pending, occurrence, limit, top)
        if not top or is_root_done(dfs.counter):
            break
        top -= 1
        occurrence = pending[top]
        limit = dfs.occurrences[occurrence].end if slots is None else NOWHERE


@inlined
def _push(progress: Row, pending: Table, occurrence: int, top: int) -> int:
    if not can_go_on(progress, pending, top + 1):
        return top
    pending[top] = occurrence
    return top + 1


@inlined
def _gap(occurrence: Row) -> int:
    """A number for the place right of an occurrence's last child: even if it has none, else odd."""
    return 2 * occurrence.child + (occurrence.before > 0)


@inlined
def _count_ordered_induced(dfs: Traversal, pending: Table, index: int, limit: int, top: int) -> int:
    progress, occurrences = dfs.progress, dfs.occurrences
    while True:
        occurrence = occurrences[index]
        node = frontier(occurrences, occurrence)
        while node < limit:
            count_extension(progress, dfs.counter, _gap(occurrence), LEAF, dfs.nodes[node].label)
            node = dfs.nodes[node].end
            progress.work += 1
        progress.work += 2
        if not occurrence.before:
            return top
        member = wide(occurrence.first)
        while member < occurrence.stop and occurrences[member].node < limit:
            top = _push(progress, pending, member, top)
            member += 1
        index, limit = occurrence.before, occurrences[member - 1].node


@inlined
def _count_ordered_embedded(
    dfs: Traversal, gaps: Table, pending: Table, index: int, limit: int, top: int
) -> int:
    """A new node starts in some gap, and adopts the children from there to the gap it ends in."""
    progress, occurrences = dfs.progress, dfs.occurrences
    count, following = wide(0), wide(len(dfs.steps))
    while True:
        occurrence = occurrences[index]
        gaps[count].occurrence, gaps[count].limit = index, limit
        if has_wanted_position(dfs.counter, _gap(occurrence), _gap(occurrence)):
            for node in range(frontier(occurrences, occurrence), limit):
                if is_wanted(dfs.counter, dfs.nodes[node].label):
                    _count_adoptions(dfs, gaps, count, node)
            progress.work += max(limit - frontier(occurrences, occurrence), 0)
        if not occurrence.before or is_root_done(dfs.counter):
            return top
        # The gaps below a child are numbered from its own up to that of the following child.
        own = 2 * wide(occurrence.child)
        descends = has_wanted_position(dfs.counter, own, own) or (
            occurrence.child + 1 < following
            and has_wanted_position(dfs.counter, own + 2, 2 * following - 1)
        )
        covered, latest, following = 0, 0, wide(occurrence.child)
        for member in range(occurrence.first, occurrence.stop):
            if occurrences[member].end <= limit:
                latest = occurrences[member].node
                if descends and latest >= covered:
                    top = _push(progress, pending, wide(member), top)
                    covered = occurrences[member].end
        progress.work += occurrence.stop - occurrence.first
        index, limit, count = occurrence.before, latest, count + 1


@inlined
def _count_adoptions(dfs: Traversal, gaps: Table, gap: int, node: int) -> None:
    occurrences = dfs.occurrences
    position, end, start = _gap(occurrences[gaps[gap].occurrence]), dfs.nodes[node].end, node + 1
    for adopted in range(gap + 1):
        dfs.progress.work += 2
        if adopted:
            occurrence = occurrences[gaps[gap - adopted].occurrence]
            member = seek(occurrences, wide(occurrence.first), wide(occurrence.stop), start)
            if member == occurrence.stop or occurrences[member].node >= end:
                return
            start = occurrences[occurrences[member].lowest].end
        if end <= gaps[gap - adopted].limit:
            count_extension(dfs.progress, dfs.counter, position, adopted, dfs.nodes[node].label)


@inlined
def _count_unordered(
    dfs: Traversal, slots: Table, pending: Table, index: int, limit: int, top: int
) -> int:
    occurrence = dfs.occurrences[index]
    count = fill_slots(dfs.steps, dfs.occurrences, slots, index, NOWHERE)
    position = wide(dfs.steps[occurrence.child].parent if count else occurrence.child)
    if dfs.query.embedded:
        for node in range(occurrence.node + 1, occurrence.end):
            if is_wanted(dfs.counter, dfs.nodes[node].label):
                _count_subsets(dfs, slots, count, position, wide(node))
        dfs.progress.work += occurrence.end - occurrence.node
    else:
        _count_spare_labels(dfs, slots, occurrence, count, position, limit)
    if limit == NOWHERE:
        for child in range(count):
            top = _push_usable(dfs, slots, pending, count, child, top)
    return top


@inlined
def _count_spare_labels(
    dfs: Traversal, slots: Table, occurrence: Row, count: int, position: int, limit: int
) -> None:
    """The pattern's children and the node's are both sorted by label: count the difference."""
    nodes = dfs.nodes
    node = occurrence.node + 1
    while node < occurrence.end and (limit == NOWHERE or nodes[node].label < limit):
        if count and dfs.steps[slots[count - 1].child].label == nodes[node].label:
            count -= 1
        else:
            count_extension(dfs.progress, dfs.counter, position, LEAF, nodes[node].label)
        node = nodes[node].end
        dfs.progress.work += 2


@inlined
def _count_subsets(dfs: Traversal, slots: Table, count: int, position: int, node: int) -> None:
    """Count each set of children that fits below a node while the others stay clear of it."""
    progress, nodes = dfs.progress, dfs.nodes
    end = wide(nodes[node].end)
    is_plain = _find_sides(progress, nodes, dfs.occurrences, slots, count, node)
    decided = count if is_plain else wide(0)
    while True:
        # A partial subset is tested only after a child that could go to either side.
        is_forced = not decided or (
            decided < count and slots[decided - 1].sides != _CLEAR | _ADOPTED
        )
        fits = is_plain or is_forced or place(progress, dfs.occurrences, slots, decided, node, end)
        if fits and decided < count:
            # Of equal children, the adopted ones come first.
            slot = slots[decided]
            follows_outsider = slot.twin and not slots[decided - 1].inside
            slot.inside = BELOW if slot.sides & _ADOPTED and not follows_outsider else 0
            decided += 1
            continue
        if fits:
            count_extension(
                progress, dfs.counter, position, _subset_code(slots, count), nodes[node].label
            )
        while decided and not (slots[decided - 1].inside and slots[decided - 1].sides & _CLEAR):
            decided -= 1
        if not decided:
            break
        slots[decided - 1].inside = 0
    for index in range(count):
        slots[index].inside = 0


@inlined
def _find_sides(
    progress: Row, nodes: Table, occurrences: Table, slots: Table, count: int, node: int
) -> bool:
    """Return whether each child has all its lowest occurrences on one side of the node."""
    end, is_plain = nodes[node].end, True
    for index in range(count):
        slot = slots[index]
        first, last = occurrences[occurrences[slot.first].lowest], occurrences[slot.stop - 1]
        if last.end <= node or end <= first.node:
            slot.sides, slot.inside = _CLEAR, 0
        elif node < first.node and last.node < end:
            slot.sides, slot.inside = _ADOPTED, BELOW
        else:
            below = seek(occurrences, wide(slot.first), wide(slot.stop), node + 1)
            slot.sides = _ADOPTED if below < slot.stop and occurrences[below].node < end else 0
            slot.sides |= _CLEAR if first.end <= node or end <= last.node else 0
            is_plain = False
    progress.work += 2 + count
    return is_plain


@inlined
def _subset_code(slots: Table, count: int) -> int:
    """The subset as a number in base 2: exact up to 61 children, and a hash beyond."""
    code = wide(0)
    for index in range(count):
        code = (2 * code + (1 if slots[index].inside else 0)) % _SUBSET_MODULUS
    return code


@inlined
def _has_rival(query: Row, steps: Table, slots: Table, count: int, child: int) -> bool:
    """Whether another child could want the same node. Induced ones need the same label for that."""
    if query.embedded:
        return count > 1
    step = steps[slots[child].child]
    if child and steps[slots[child - 1].child].label == step.label:
        return True
    return step.sibling >= 0 and steps[step.sibling].label == step.label


@inlined
def _push_usable(
    dfs: Traversal, slots: Table, pending: Table, count: int, child: int, top: int
) -> int:
    """Push the outermost occurrences that a child can take with room left for its siblings."""
    occurrences = dfs.occurrences
    slot, covered = slots[child], 0
    certain = slot.stop - slot.first == 1 or not _has_rival(
        dfs.query, dfs.steps, slots, count, child
    )
    slot.inside, tested = AT_OR_BELOW, wide(occurrences[slot.occurrence].node)
    for member in range(slot.first, slot.stop):
        node, end = wide(occurrences[member].node), wide(occurrences[member].end)
        if node < covered or are_alike(dfs.nodes, node, tested):
            continue
        tested = node
        if certain or place(dfs.progress, occurrences, slots, count, node, end):
            top, covered = _push(dfs.progress, pending, wide(member), top), end
    slot.inside = 0
    return top
