"""Counts the ways to add one node to a pattern, over the places where it occurs.

Whenever a pattern occurs in a larger one, it occurs in one with a single node more that lies
between the two. So these extensions alone decide what is closed and what is maximal.
"""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.compile import inlined
from subdue_dist.common.jit.record_arrays import Row, Table, row_type
from treemine.miners.injective.progress import NOWHERE, can_go_on, wide

LEAF = wide(0)
"""What an extension adopts if it has no children."""

_LAST_BIT = 61
"""It stands for all later positions too."""

EXTENSION = row_type(
    label=np.int32,
    position=np.int32,
    adopted=np.int64,  # a code for the children that it takes over
    next=np.int32,  # the next extension with this label, or 0
    support=np.int32,
    tree=np.int32,  # the latest tree and root that it was counted for
    roots=np.int32,
    root=np.int32,
)

COUNTING = row_type(
    extension_top=np.int64,
    admitting=np.bool_,  # whether an extension not met so far could still reach what is needed
    positions=np.int64,  # a bit for the position of each extension
    met=np.int64,  # how many extensions the current root has been counted for
    next_drop=np.int64,  # the work at which `drop_infrequent` next acts
    stamp=np.int64,  # differs for each count
    tree=np.int64,  # where the count stands
    root=np.int64,
    copies=np.int64,
    support_left=np.int64,  # of the pattern, in this tree and the later ones
    best_support=np.int64,
    best_roots=np.int64,
    need_support=np.int64,
    need_roots=np.int64,
    found=np.bool_,
)


class ExtensionCounter(NamedTuple):
    state: Row
    extensions: Table
    """A pool, numbered from 1."""
    first_of_label: Table
    """For each label, the first extension that adds it, or 0."""
    stamps: Table
    """For each data node, the latest count that met it as an ancestor."""


@inlined
def start_count(counter: ExtensionCounter, need_support: int, need_roots: int) -> None:
    """Forget all extensions. From now on `found` says whether one has both of these supports."""
    state = counter.state
    _unlink(counter)
    state.extension_top, state.admitting, state.found = 1, True, False
    state.best_support, state.best_roots, state.next_drop = 0, 0, 0
    state.need_support, state.need_roots = need_support, need_roots
    state.tree, state.root, state.copies = -1, 0, 0
    state.positions, state.met = 0, 0
    state.stamp += 1


@inlined
def _unlink(counter: ExtensionCounter) -> None:
    for index in range(1, counter.state.extension_top):
        counter.first_of_label[counter.extensions[index].label] = 0


@inlined
def is_wanted(counter: ExtensionCounter, label: int) -> bool:
    """Whether an extension with this label could still count."""
    return counter.state.admitting or counter.first_of_label[label] > 0


@inlined
def _bit(position: int) -> int:
    return 1 << min(max(position, 0), _LAST_BIT)


@inlined
def has_wanted_position(counter: ExtensionCounter, first: int, last: int) -> bool:
    """Whether an extension at one of these positions could still count."""
    state = counter.state
    return state.admitting or state.positions & (2 * _bit(last) - _bit(first)) != 0


@inlined
def is_root_done(counter: ExtensionCounter) -> bool:
    """Whether the current root has been counted for all the extensions that could still count."""
    state = counter.state
    return not state.admitting and state.met + 1 >= state.extension_top


@inlined
def count_extension(
    progress: Row, counter: ExtensionCounter, position: int, adopted: int, label: int
) -> None:
    """Count an extension, once for the current tree and once for the current root."""
    state, extensions = counter.state, counter.extensions
    index = counter.first_of_label[label]
    while index and (
        extensions[index].position != position or extensions[index].adopted != adopted
    ):
        index = extensions[index].next
    if not index:
        if not state.admitting or not can_go_on(progress, extensions, state.extension_top + 1):
            return
        index = state.extension_top
        state.extension_top += 1
        state.positions |= _bit(position)
        new = extensions[index]
        new.label, new.position, new.adopted = label, position, adopted
        new.support, new.roots, new.tree, new.root = 0, 0, -1, -1
        new.next, counter.first_of_label[label] = counter.first_of_label[label], index
    known = extensions[index]
    if known.root != state.root:
        state.met += 1
        known.roots += state.copies
        known.support += state.copies * (known.tree != state.tree)
        known.root, known.tree = state.root, state.tree
        state.best_support = max(state.best_support, known.support)
        state.best_roots = max(state.best_roots, known.roots)
        state.found |= known.support >= state.need_support and known.roots >= state.need_roots


@inlined
def drop_infrequent(progress: Row, counter: ExtensionCounter, support: int, roots: int) -> None:
    """Now and then, forget the extensions below these counts, so that their labels are skipped."""
    state, extensions = counter.state, counter.extensions
    top = 1
    if progress.work < state.next_drop:
        return
    _unlink(counter)
    state.positions = 0
    for index in range(1, state.extension_top):
        if extensions[index].support >= support and extensions[index].roots >= roots:
            extensions[top] = extensions[index]
            state.positions |= _bit(wide(extensions[top].position))
            label = extensions[top].label
            extensions[top].next, counter.first_of_label[label] = counter.first_of_label[label], top
            top += 1
    state.extension_top, state.next_drop = top, progress.work + 4 * top


@inlined
def keep_leaders(progress: Row, counter: ExtensionCounter) -> bool:
    """Forget all extensions but the best so far. Return whether that may lose a frequent one."""
    state = counter.state
    top, state.next_drop = state.extension_top, 0
    support, roots = (
        (state.best_support, NOWHERE) if state.need_support else (NOWHERE, state.best_roots)
    )
    drop_infrequent(progress, counter, support, roots)
    return state.admitting or state.extension_top < top


@inlined
def enter_root(
    pattern: Row, nodes: Table, counter: ExtensionCounter, node: int, roots_left: int
) -> bool:
    """Go on to count at this root, unless no extension can reach what is needed any more."""
    state = counter.state
    root = nodes[node]
    if state.tree < 0:
        state.support_left = pattern.support
    elif root.tree != state.tree and state.need_support:
        state.support_left -= state.copies
    state.tree, state.root, state.copies, state.met = root.tree, node, root.copies, 0
    support, roots = state.need_support - state.support_left, state.need_roots - roots_left
    state.admitting = support <= 0 and roots <= 0
    return state.best_support >= support and state.best_roots >= roots


@inlined
def start_intersection(counter: ExtensionCounter) -> None:
    """Start to look for an extension that all of some occurrences have."""
    start_count(counter, NOWHERE, NOWHERE)
    counter.state.copies = 1


@inlined
def still_common(progress: Row, counter: ExtensionCounter) -> bool:
    """Finish with one occurrence, and say whether an extension has been in all so far."""
    state = counter.state
    state.root += 1
    state.admitting, state.met = False, 0
    return state.best_roots == state.root and progress.work < progress.pruning_deadline
