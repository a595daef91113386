"""The two steps that make new sets of roots. They read the table, and only propose additions."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.bits import ONE, lowest_one
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Ints, Row, Table, row_type
from treemine.miners.homomorphic.layout import Layout, Longs, Words
from treemine.miners.homomorphic.sets import (
    Sets,
    hash_of,
    intersect,
    length_for,
    look_up,
    may_be_viable,
    span,
    support_of,
)

# A proposal names its job, and either a set in the table or, with -1, the next words proposed.
PROPOSAL = row_type(job=np.int32, known=np.int32, label=np.int32, support=np.int32)
PROPOSED = row_type(n_proposals=np.int64, n_words=np.int64, work=np.int64)


class Proposals(NamedTuple):
    rows: Table
    words: Words
    used: Row


class Scratch(NamedTuple):
    nodes_of: Ints
    """For each label, its nodes counted so far. It is 0 between uses, as is `chain_of`."""
    trees_of: Ints
    last_tree_of: Ints
    counted: Ints
    chain_of: Ints
    """For each label, one more than the latest of its ancestors met; `chain` leads to the rest."""
    chain: Ints
    chained: Longs


def scratch_for(layout: Layout) -> Scratch:
    n_labels = len(layout.greatest_gain)
    nodes_of, trees_of, last_tree_of, counted, chain_of = np.zeros((5, n_labels), np.int32)
    chain, chained = np.empty_like(layout.label), np.empty(n_labels, np.int64)
    return Scratch(nodes_of, trees_of, last_tree_of, counted, chain_of, chain, chained)


class Classes(NamedTuple):
    """Sets that share all generators but their last lie together. Each meets those before it."""

    members: Longs
    first_sibling: Longs
    degree: int
    """Of the intersections. It is 0 when the members are to be lifted instead."""


@kernel
def propose(
    sets: Sets, layout: Layout, classes: Classes, jobs: Longs, out: Proposals, scratch: Scratch
) -> int:
    """Work on the members numbered in `jobs` while `out` has room, and return how many are done."""
    for done in range(len(jobs)):
        job = jobs[done]
        member, siblings = classes.members[job], job - classes.first_sibling[job]
        room = len(out.words) - max(out.used.n_words, out.used.n_proposals)
        if room < (
            siblings * sets.rows[member].length if classes.degree else len(layout.tree_ends)
        ):
            return done
        if classes.degree:
            _intersect_with_siblings(sets, layout, classes, job, out, scratch)
        else:
            _lift(sets, layout, classes, job, out, scratch)
    return len(jobs)


@inner
def _intersect_with_siblings(
    sets: Sets, layout: Layout, classes: Classes, job: int, out: Proposals, scratch: Scratch
) -> None:
    member = classes.members[job]
    label, words = sets.rows[member].label, sets.words[span(sets, member)]
    for sibling in classes.members[classes.first_sibling[job] : job]:
        result = out.words[out.used.n_words : out.used.n_words + len(words)]
        count = intersect(words, sets.words[span(sets, sibling)], result)
        if may_be_viable(layout, label, count):
            _propose_if_new(sets, layout, (job, label, count, classes.degree), out, scratch)
    out.used.work += (job - classes.first_sibling[job]) * (1 + len(words) // 16)


@inner
def _lift(
    sets: Sets, layout: Layout, classes: Classes, job: int, out: Proposals, scratch: Scratch
) -> None:
    """In preorder, a node's ancestors from before the previous node are that node's too."""
    member = classes.members[job]
    label, words = sets.rows[member].label, sets.words[span(sets, member)]
    nodes, previous, n_labels = layout.node_at[layout.first_node[label] :], 0, 0
    for place in range(len(words)):
        word = words[place]
        while word:
            node = nodes[64 * place + lowest_one(word)]
            above = layout.viable_above[node]
            while above >= previous:
                if not scratch.chain_of[layout.label[above]]:
                    scratch.chained[n_labels] = layout.label[above]
                    n_labels += 1
                scratch.chain[above] = scratch.chain_of[layout.label[above]]
                scratch.chain_of[layout.label[above]] = above + 1
                above = layout.viable_above[above]
            previous, word = node, word & word - ONE
            out.used.work += 1
    for lifted in scratch.chained[:n_labels]:
        count = _unchain(layout, lifted, out, scratch)
        if may_be_viable(layout, lifted, count):
            _propose_if_new(sets, layout, (job, lifted, count, classes.degree), out, scratch)


@inner
def _unchain(layout: Layout, label: int, out: Proposals, scratch: Scratch) -> int:
    """Write the ancestors met with this label as a bitmap at the end of `out`; count them."""
    result = out.words[out.used.n_words :]
    for place in range(length_for(layout, label)):
        result[place] = 0
    count, link, scratch.chain_of[label] = 0, scratch.chain_of[label], 0
    while link:
        bit = layout.bit[link - 1]
        result[bit >> 6] |= ONE << np.uint64(bit & 63)
        count, link = count + 1, scratch.chain[link - 1]
    out.used.work += count
    return count


@inner
def _propose_if_new(
    sets: Sets,
    layout: Layout,
    candidate: tuple[int, int, int, int],
    out: Proposals,
    scratch: Scratch,
) -> None:
    """Propose the words at the end of `out`, if they are viable and not known by a shorter way."""
    job, label, count, degree = candidate
    words = out.words[out.used.n_words : out.used.n_words + length_for(layout, label)]
    out.used.work += 4 + len(words) // 4
    support = support_of(layout, label, words)
    if support < layout.min_support:
        return
    known = look_up(sets, label, words, hash_of(label, words))
    if known >= 0:
        if sets.rows[known].degree <= degree:
            return
    elif count >= layout.min_root_support or _has_frequent_lift(layout, label, words, out, scratch):
        out.used.n_words += len(words)
    else:
        return
    row = out.rows[out.used.n_proposals]
    row.job, row.known, row.label, row.support = job, known, label, support
    out.used.n_proposals += 1


@inner
def _has_frequent_lift(
    layout: Layout, label: int, words: Words, out: Proposals, scratch: Scratch
) -> bool:
    """Whether the ancestors of one label are frequent, though the set itself is not."""
    nodes, most_roots = layout.node_at[layout.first_node[label] :], 0
    for place in range(len(words)):
        word = words[place]
        while word:
            most_roots += layout.gain[nodes[64 * place + lowest_one(word)]]
            word &= word - ONE
    out.used.work += len(words)
    if most_roots < layout.min_root_support:
        return False
    out.used.work += min(most_roots, len(layout.label))
    previous, n_labels = 0, 0
    for place in range(len(words)):
        word = words[place]
        while word:
            node = nodes[64 * place + lowest_one(word)]
            above, tree = layout.nesting_above[node], layout.tree[node]
            while above >= previous:
                upper = layout.label[above]
                if not scratch.nodes_of[upper]:
                    (
                        scratch.counted[n_labels],
                        scratch.trees_of[upper],
                        scratch.last_tree_of[upper],
                    ) = upper, 0, -1
                    n_labels += 1
                scratch.nodes_of[upper] += 1
                scratch.trees_of[upper] += scratch.last_tree_of[upper] != tree
                scratch.last_tree_of[upper] = tree
                above = layout.nesting_above[above]
            previous, word = node, word & word - ONE
    is_frequent = False
    for upper in scratch.counted[:n_labels]:
        if scratch.nodes_of[upper] >= layout.min_root_support:
            is_frequent |= scratch.trees_of[upper] >= layout.min_support
        scratch.nodes_of[upper] = 0
    return is_frequent
