"""The table of distinct sets of roots, found by their contents."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.bits import ONE, count_ones
from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.common.jit.record_arrays import Row, Table, one_row, row_type
from treemine.miners.homomorphic.layout import Layout, Longs, Words

# A checkpoint holds these rows as a matrix, so the fields keep their type and order.
SET = row_type(
    label=np.int64,
    support=np.int64,
    count=np.int64,  # of its nodes
    degree=np.int64,  # the fewest generators that it is the intersection of, or UNREACHED
    offset=np.int64,  # where its bitmap lies in `words`
    length=np.int64,
    hash=np.int64,
    next=np.int64,
)
UNREACHED = 2**31 - 1
USED = row_type(n_sets=np.int64, n_words=np.int64)

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Sets(NamedTuple):
    rows: Table
    words: Words
    buckets: Longs
    """The newest set in each hash bucket, or -1; `next` links to the older ones."""
    used: Row


def no_sets() -> Sets:
    rows, words = np.empty(0, SET), np.empty(0, np.uint64)
    return Sets(rows, words, np.empty(0, np.int64), one_row(USED))


def with_room(sets: Sets, more_sets: int, more_words: int) -> Sets:
    n_sets, n_words = sets.used.item()
    if n_words + more_words > len(sets.words):
        words = np.empty(2 * (n_words + more_words), np.uint64)
        words[:n_words] = sets.words[:n_words]
        sets = sets._replace(words=words)
    if n_sets + more_sets >= len(sets.rows):
        rows = np.empty(2 << (n_sets + more_sets).bit_length(), SET)
        rows[:n_sets] = sets.rows[:n_sets]
        sets = truncated(sets._replace(rows=rows), n_sets)
    return sets


def truncated(sets: Sets, n_sets: int) -> Sets:
    """The first sets alone, in new buckets."""
    rows = sets.rows[:n_sets]
    bucket = rows["hash"] % len(sets.rows)
    order = np.argsort(bucket, kind="stable")
    rows["next"][order] = np.where(np.diff(bucket[order], prepend=-1) == 0, np.roll(order, 1), -1)
    buckets = np.full(len(sets.rows), -1, np.int64)
    np.maximum.at(buckets, bucket, np.arange(n_sets, dtype=np.int64))
    return Sets(
        sets.rows, sets.words, buckets, one_row(USED, n_sets=n_sets, n_words=rows["length"].sum())
    )


@inner
def span(sets: Sets, index: int) -> slice:
    """Where a set lies in `words`."""
    return slice(sets.rows[index].offset, sets.rows[index].offset + sets.rows[index].length)


@inner
def length_for(layout: Layout, label: int) -> int:
    return layout.first_word[label + 1] - layout.first_word[label]


@inner
def is_frequent(sets: Sets, layout: Layout, index: int) -> bool:
    """Every set in the table is in enough trees."""
    return sets.rows[index].count >= layout.min_root_support


@inner
def may_be_viable(layout: Layout, label: int, count: int) -> bool:
    most_roots = count * max(layout.greatest_gain[label], 1)
    return count >= layout.min_support and most_roots >= layout.min_root_support


@inner
def size_of(words: Words) -> int:
    count = 0
    for place in range(len(words)):
        count += count_ones(words[place])
    return count


@inner
def intersect(first: Words, second: Words, result: Words) -> int:
    count = 0
    for place in range(len(result)):
        result[place] = first[place] & second[place]
        count += count_ones(result[place])
    return count


@inner
def is_subset(smaller: Words, larger: Words) -> bool:
    place = 0
    while place < len(smaller) and not smaller[place] & ~larger[place]:
        place += 1
    return place == len(smaller)


@inner
def support_of(layout: Layout, label: int, words: Words) -> int:
    """The trees that a set touches. Adding ones to a tree's other bits carries into its last."""
    tree_ends = layout.tree_ends[layout.first_word[label] :]
    support, carry = 0, np.uint64(0)
    for place in range(len(words)):
        others = ~tree_ends[place]
        inside = words[place] & others
        total = np.add(np.add(inside, others), carry)  # the functions wrap without a warning
        support += count_ones((total | words[place]) & tree_ends[place])
        carry = (inside | others & ~total) >> np.uint64(63)
    return support


@inner
def hash_of(label: int, words: Words) -> int:
    """Unlike the operators, NumPy's functions wrap without a warning when the JIT is off."""
    total = np.multiply(np.uint64(label), _MULTIPLIER)
    for place in range(len(words)):
        mixed = words[place] ^ words[place] >> _HALF ^ np.uint64(place) << _HALF
        mixed = np.multiply(mixed, _MULTIPLIER)
        total = np.add(total, np.multiply(mixed ^ mixed >> _HALF, _MULTIPLIER))
    return np.int64((total ^ total >> _HALF) >> ONE)  # type: ignore[return-value]


@inner
def look_up(sets: Sets, label: int, words: Words, code: int) -> int:
    """The index of the set with these words and their hash `code`, or -1."""
    index = sets.buckets[code & len(sets.buckets) - 1]
    while index >= 0:
        if sets.rows[index].hash == code and sets.rows[index].label == label:
            stored = sets.words[span(sets, index)]
            if is_subset(words, stored) and is_subset(stored, words):
                break
        index = sets.rows[index].next
    return index


@inner
def intern(sets: Sets, label: int, support: int, words: Words) -> int:
    """The index of a set, which is added if it is new. The caller has made room."""
    code = hash_of(label, words)
    index = look_up(sets, label, words, code)
    if index >= 0:
        return index
    index, offset, bucket = sets.used.n_sets, sets.used.n_words, code & len(sets.buckets) - 1
    row = sets.rows[index]
    row.label, row.support, row.count, row.degree = label, support, size_of(words), UNREACHED
    row.offset, row.length, row.hash, row.next = offset, len(words), code, sets.buckets[bucket]
    sets.buckets[bucket] = index
    for place in range(len(words)):
        sets.words[offset + place] = words[place]
    sets.used.n_sets += 1
    sets.used.n_words += len(words)
    return index


@kernel
def intern_all(sets: Sets, layout: Layout, labels: Longs, supports: Longs, words: Words) -> None:
    """Intern sets whose words lie end to end, and replace each label by its set's index."""
    offset = 0
    for row in range(len(labels)):
        end = offset + length_for(layout, labels[row])
        labels[row] = intern(sets, labels[row], supports[row], words[offset:end])
        offset = end
