"""Counts the ways to add one node to a pattern, over the places where it occurs.

Whenever a pattern occurs in a larger one, it occurs in one with a single node more that lies
between the two. So these extensions alone decide what is closed and what is maximal.
"""

from subdue_dist.common.jit.compile import inlined
from treemine.miners.injective.space import NOWHERE, Space, can_go_on, wide

LEAF = wide(0)
"""What an extension adopts if it has no children."""


@inlined
def start_count(space: Space, need_support: int, need_roots: int) -> None:
    """Forget all extensions. From now on `found` says whether one has both of these supports."""
    state = space.state
    _unlink(space)
    state.extension_top, state.admitting, state.found = 1, True, False
    state.best_support, state.best_roots, state.tidy_at = 0, 0, 0
    state.need_support, state.need_roots = need_support, need_roots
    state.tree, state.root, state.copies = -1, 0, 0
    state.stamp += 1


@inlined
def _unlink(space: Space) -> None:
    for index in range(1, space.state.extension_top):
        space.tallies[space.extensions[index].label].extension = 0


@inlined
def is_wanted(space: Space, label: int) -> bool:
    """Whether an extension with this label could still count."""
    return space.state.admitting or space.tallies[label].extension > 0


@inlined
def note(space: Space, position: int, adopted: int, label: int) -> None:
    """Count an extension, once for the current tree and once for the current root."""
    state, extensions, tally = space.state, space.extensions, space.tallies[label]
    index = tally.extension
    while index and (
        extensions[index].position != position or extensions[index].adopted != adopted
    ):
        index = extensions[index].next
    if not index:
        if not state.admitting or not can_go_on(state, extensions, state.extension_top + 1):
            return
        index = state.extension_top
        state.extension_top += 1
        new = extensions[index]
        new.label, new.position, new.adopted = label, position, adopted
        new.support, new.roots, new.tree, new.root = 0, 0, -1, -1
        new.next, tally.extension = tally.extension, index
    known = extensions[index]
    if known.root != state.root:
        known.roots += state.copies
        known.support += state.copies * (known.tree != state.tree)
        known.root, known.tree = state.root, state.tree
        state.best_support = max(state.best_support, known.support)
        state.best_roots = max(state.best_roots, known.roots)
        state.found |= known.support >= state.need_support and known.roots >= state.need_roots


@inlined
def drop_hopeless(space: Space, support: int, roots: int) -> None:
    """Now and then, forget the extensions below these counts, so that their labels are skipped."""
    state, extensions, top = space.state, space.extensions, 1
    if state.work < state.tidy_at:
        return
    _unlink(space)
    for index in range(1, state.extension_top):
        if extensions[index].support >= support and extensions[index].roots >= roots:
            extensions[top] = extensions[index]
            tally = space.tallies[extensions[top].label]
            extensions[top].next, tally.extension = tally.extension, top
            top += 1
    state.extension_top, state.tidy_at = top, state.work + 4 * top


@inlined
def enter_root(space: Space, node: int, roots_left: int) -> bool:
    """Go on to count at this root, unless no extension can reach what is needed any more."""
    state, root = space.state, space.nodes[node]
    if state.tree < 0:
        state.support_left = state.support
    elif root.tree != state.tree:
        state.support_left -= state.copies
    state.tree, state.root, state.copies = root.tree, node, root.copies
    support, roots = state.need_support - state.support_left, state.need_roots - roots_left
    state.admitting = support <= 0 and roots <= 0
    return state.best_support >= support and state.best_roots >= roots


@inlined
def start_intersection(space: Space) -> None:
    """Start to look for an extension that all of some occurrences have."""
    start_count(space, NOWHERE, NOWHERE)
    space.state.copies = 1


@inlined
def still_common(space: Space) -> bool:
    """Finish with one occurrence, and say whether an extension has been in all so far."""
    state = space.state
    state.root += 1
    state.admitting = False
    return state.best_roots == state.root and state.work < state.patience
