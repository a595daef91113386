"""The table of distinct sets of roots, found by their contents."""

from typing import NamedTuple

import numpy as np

from subdue_dist.common.jit.bits import ONE, count_ones
from subdue_dist.common.jit.compile import inner, kernel
from treemine.miners.homomorphic.layout import Layout, Longs, Words

# The columns of a set's row. DEGREE is the fewest generators that it is the intersection of.
LABEL, SUPPORT, COUNT, DEGREE, OFFSET, LENGTH, HASH, NEXT = range(8)
UNREACHED = 2**31 - 1
N_SETS, N_WORDS = range(2)

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Sets(NamedTuple):
    rows: Longs
    words: Words
    buckets: Longs
    """The newest set in each hash bucket, or -1; NEXT links to the older ones."""
    used: Longs


def no_sets() -> Sets:
    rows, words = np.empty((0, NEXT + 1), np.int64), np.empty(0, np.uint64)
    return Sets(rows, words, np.empty(0, np.int64), np.zeros(2, np.int64))


def with_room(sets: Sets, more_sets: int, more_words: int) -> Sets:
    n_sets, n_words = sets.used.tolist()
    if n_words + more_words > len(sets.words):
        words = np.empty(2 * (n_words + more_words), np.uint64)
        words[:n_words] = sets.words[:n_words]
        sets = sets._replace(words=words)
    if n_sets + more_sets >= len(sets.rows):
        rows = np.empty((2 << (n_sets + more_sets).bit_length(), NEXT + 1), np.int64)
        rows[:n_sets] = sets.rows[:n_sets]
        sets = truncated(sets._replace(rows=rows), n_sets)
    return sets


def truncated(sets: Sets, n_sets: int) -> Sets:
    """The first sets alone, in new buckets."""
    rows = sets.rows[:n_sets]
    bucket = rows[:, HASH] % len(sets.rows)
    order = np.argsort(bucket, kind="stable")
    rows[order, NEXT] = np.where(np.diff(bucket[order], prepend=-1) == 0, np.roll(order, 1), -1)
    buckets = np.full(len(sets.rows), -1, np.int64)
    np.maximum.at(buckets, bucket, np.arange(n_sets, dtype=np.int64))
    return Sets(sets.rows, sets.words, buckets, np.array([n_sets, rows[:, LENGTH].sum()]))


@inner
def span(sets: Sets, index: int) -> slice:
    """Where a set lies in `words`."""
    return slice(sets.rows[index, OFFSET], sets.rows[index, OFFSET] + sets.rows[index, LENGTH])


@inner
def length_for(layout: Layout, label: int) -> int:
    return layout.first_word[label + 1] - layout.first_word[label]


@inner
def is_frequent(sets: Sets, layout: Layout, index: int) -> bool:
    """Every set in the table is in enough trees."""
    return sets.rows[index, COUNT] >= layout.min_root_support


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
        total = inside + others + carry
        support += count_ones((total | words[place]) & tree_ends[place])
        carry = (inside | others & ~total) >> np.uint64(63)
    return support


@inner
def hash_of(label: int, words: Words) -> int:
    total = np.uint64(label) * _MULTIPLIER
    for place in range(len(words)):
        mixed = (words[place] ^ words[place] >> _HALF ^ np.uint64(place) << _HALF) * _MULTIPLIER
        total += (mixed ^ mixed >> _HALF) * _MULTIPLIER
    return np.int64((total ^ total >> _HALF) >> ONE)  # type: ignore[return-value]


@inner
def look_up(sets: Sets, label: int, words: Words, code: int) -> int:
    """The index of the set with these words and their hash `code`, or -1."""
    index = sets.buckets[code & len(sets.buckets) - 1]
    while index >= 0:
        if sets.rows[index, HASH] == code and sets.rows[index, LABEL] == label:
            stored = sets.words[span(sets, index)]
            if is_subset(words, stored) and is_subset(stored, words):
                break
        index = sets.rows[index, NEXT]
    return index


@inner
def intern(sets: Sets, label: int, support: int, words: Words) -> int:
    """The index of a set, which is added if it is new. The caller has made room."""
    code = hash_of(label, words)
    index = look_up(sets, label, words, code)
    if index >= 0:
        return index
    index, offset, bucket = sets.used[N_SETS], sets.used[N_WORDS], code & len(sets.buckets) - 1
    row = sets.rows[index]
    row[LABEL], row[SUPPORT], row[COUNT], row[DEGREE] = label, support, size_of(words), UNREACHED
    row[OFFSET], row[LENGTH], row[HASH], row[NEXT] = offset, len(words), code, sets.buckets[bucket]
    sets.buckets[bucket] = index
    for place in range(len(words)):
        sets.words[offset + place] = words[place]
    sets.used[N_SETS] += 1
    sets.used[N_WORDS] += len(words)
    return index


@kernel
def intern_all(sets: Sets, layout: Layout, labels: Longs, supports: Longs, words: Words) -> None:
    """Intern sets whose words lie end to end, and replace each label by its set's index."""
    offset = 0
    for row in range(len(labels)):
        end = offset + length_for(layout, labels[row])
        labels[row] = intern(sets, labels[row], supports[row], words[offset:end])
        offset = end
