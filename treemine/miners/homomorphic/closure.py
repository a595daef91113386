"""Collecting every viable set of roots, one level of pattern height at a time.

Each level lifts the sets of the level before. A lifted set that no intersection gives is a new
generator. Intersections are tried by their number of generators, and a set is extended only from
the first generators that give it: any subset of those is also the first for its set, so none is
lost.

Every rank keeps the whole table. The ranks share out each batch of steps, and all add what any of
them found, so their tables stay the same.
"""

from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured, unstructured_to_structured

from subdue_dist.common.jit.lists import starts
from subdue_dist.common.jit.record_arrays import Table, one_row
from subdue_dist.common.mpi.ranks import Ranks
from treemine.miners.homomorphic import steps
from treemine.miners.homomorphic.layout import Layout, Longs, Seeds, Words
from treemine.miners.homomorphic.sets import (
    SET,
    UNREACHED,
    USED,
    Sets,
    intern_all,
    no_sets,
    truncated,
    with_room,
)
from treemine.miners.homomorphic.steps import Classes
from treemine.model.pattern import PatternTooLarge

_BATCH_WORK = 4_000_000
_BATCH_OVERHEAD = 30_000
_WORK_PER_BYTE = 3  # storing a set is slow, and a budget of work must bound the memory too
_PROPOSED_WORDS = 1 << 18
_LINK_BYTES = 48  # with the two sorted copies that describing makes
_FIRST_GENERATORS = 8
MOST_LABEL_PAIRS = 10_000_000
"""Of a label and a label above it. A chain of n distinct labels has about n * n / 2."""
_NONE: Longs = np.empty(0, np.int64)


class Closure:
    """With `height`, it stops once the sets of patterns with that many levels are lifted."""

    _classes: Classes
    _cursor: int
    _cost: Longs
    """The estimated cost of the members before each."""

    def __init__(self, layout: Layout, seeds: Seeds, height: int) -> None:
        self.layout, self.sets = layout, no_sets()
        self.work = len(layout.label) * 20
        self.n_seeds = len(seeds.labels)
        self._levels_left, self._depth = height, seeds.depth
        self._n_lifted = self._n_links = 0
        self._links = [np.empty((0, 2), np.int64)]
        self._generators = _NONE
        self._interned(seeds.labels, seeds.supports, seeds.words)
        self.rows["degree"] = 1
        self._begin(Classes(_NONE, _NONE, 0))
        self._plan()
        self._batch_cost = _BATCH_WORK // 16
        self._scratch = steps.scratch_for(layout)

    @property
    def rows(self) -> Table:
        return self.sets.rows[: self.sets.used.n_sets]

    @property
    def n_bytes(self) -> int:
        words = self.sets.words[: self.sets.used.n_words]
        return self.rows.nbytes + words.nbytes + _LINK_BYTES * self._n_links

    @property
    def is_done(self) -> bool:
        return self._cursor == len(self._classes.members)

    def links(self) -> Longs:
        """Rows of a set, and the set that it lifts to under one label."""
        self._links = [np.concatenate(self._links)]
        return self._links[0]

    def advance(self, ranks: Ranks) -> None:
        """Carry out one batch of steps. All ranks call it together."""
        spent = self._cost[self._cursor]
        end = int(self._cost.searchsorted(spent + self._batch_cost * ranks.size))
        end = min(end, len(self._classes.members))
        mine = np.arange(self._cursor + ranks.rank, end, ranks.size)
        shares = [part for share in ranks.allgather(self._proposals(mine)) for part in share]
        before = self.n_bytes
        self._accept(np.concatenate([rows for rows, _, _ in shares]), [w for _, w, _ in shares])
        work = sum(work for _, _, work in shares) + _BATCH_OVERHEAD
        work += _WORK_PER_BYTE * (self.n_bytes - before)
        self.work += work
        affordable = int(self._cost[end] - spent) * _BATCH_WORK // work
        self._batch_cost = max(1, min(affordable, 2 * self._batch_cost, _BATCH_WORK))
        self._cursor = end
        self._plan()

    def state(self) -> Any:
        """Plain data, for a checkpoint."""
        table = structured_to_unstructured(self.rows), self.sets.words[: self.sets.used.n_words]
        progress = self._levels_left, self._n_lifted, self._generators, self.links()
        return table, progress, tuple(self._classes), self._cursor, np.concatenate(self._children)

    def restore(self, state: Any) -> None:
        (rows, words), progress, (members, first_sibling, degree), cursor, children = state
        self._levels_left, self._n_lifted, self._generators, links = progress
        used = one_row(USED, n_sets=len(rows), n_words=len(words))
        table = Sets(unstructured_to_structured(rows, SET), words, self.sets.buckets, used)
        self.sets = truncated(with_room(table, 1, 1), len(rows))
        self._begin(Classes(np.array(members), np.array(first_sibling), degree))
        self._cursor, self._children, self._links = cursor, [children], [links]
        self._n_links = len(links)

    def _begin(self, classes: Classes) -> None:
        self._classes, self._cursor = classes, 0
        self._children = [np.empty((0, 2), np.int64)]
        rows = self.rows[classes.members]
        siblings = np.arange(len(rows)) - classes.first_sibling
        self._words_needed = siblings * rows["length"]
        cost = (
            siblings + self._words_needed // 16 if classes.degree else self._cost_of_lifting(rows)
        )
        self._cost = starts(cost + 1)

    def _cost_of_lifting(self, rows: Table) -> Longs:
        """Every ancestor is visited, and each of their labels may give a link."""
        ancestors = np.minimum(rows["count"] * self._depth[rows["label"]], len(self.layout.label))
        return rows["count"] + ancestors + _LINK_BYTES * np.minimum(ancestors, self.n_seeds)

    def _plan(self) -> None:
        """When the current classes are done, take up the next, if there are any."""
        if not self.is_done:
            return
        jobs, members = np.concatenate(self._children).T.copy()
        first_sibling = jobs.searchsorted(jobs)
        if np.any(first_sibling < np.arange(len(jobs))):
            self._begin(Classes(members, first_sibling, self._classes.degree + 1))
        elif self._levels_left and len(waiting := np.flatnonzero(self.rows["degree"] == UNREACHED)):
            self._begin(self._new_generators(waiting))
        elif self._levels_left:
            unlifted = np.arange(self._n_lifted, len(self.rows))
            self._n_lifted, self._levels_left = len(self.rows), self._levels_left - 1
            self._begin(Classes(unlifted, np.arange(len(unlifted)), 0))

    def _new_generators(self, waiting: Longs) -> Classes:
        """Make generators of the largest waiting sets. Many others will be their intersections."""
        rows = self.rows
        waiting = waiting[np.lexsort((-rows["count"][waiting], rows["label"][waiting]))]
        labels, old = rows["label"][waiting], self._generators
        known = np.bincount(rows["label"][old], minlength=labels[-1] + 1)
        place = np.arange(len(waiting)) - labels.searchsorted(labels)
        new = waiting[place < _FIRST_GENERATORS + known[labels] // 4]
        rows["degree"][new] = 1
        both = np.append(old, new)
        order = np.argsort(rows["label"][both], kind="stable")
        self._generators = both[order]
        labels = rows["label"][self._generators]
        first_sibling = np.where(
            order < len(old), np.arange(len(both)), labels.searchsorted(labels)
        )
        return Classes(self._generators, first_sibling, 2)

    def _proposals(self, jobs: Longs) -> list[tuple[Any, Words, int]]:
        room = _PROPOSED_WORDS + max(
            len(self.layout.tree_ends), self._words_needed[jobs].max(initial=0)
        )
        rows, words, parts = np.empty(room, steps.PROPOSAL), np.empty(room, np.uint64), []
        while len(jobs):
            out = steps.Proposals(rows, words, one_row(steps.PROPOSED))
            done = steps.propose(self.sets, self.layout, self._classes, jobs, out, self._scratch)
            n_rows, n_words, work = out.used.item()
            parts.append(
                (structured_to_unstructured(rows[:n_rows], copy=True), words[:n_words].copy(), work)
            )
            jobs = jobs[done:]
        return parts

    def _accept(self, proposals: Any, words: list[Words]) -> None:
        jobs, found, labels, supports = proposals.T.astype(np.int64, order="C")
        is_new = found < 0
        found[is_new] = self._interned(labels[is_new], supports[is_new], np.concatenate(words))
        if not self._classes.degree:
            self._links.append(np.column_stack([self._classes.members[jobs], found]))
            self._n_links += len(jobs)
            if self._n_lifted == self.n_seeds and self._n_links > MOST_LABEL_PAIRS:
                raise PatternTooLarge(
                    f"more than {MOST_LABEL_PAIRS:,} pairs of labels are frequent one above the "
                    "other, which is too many for --match homomorphic. Raise the threshold, cut "
                    "deep trees with --split-at, or use --match induced"
                )
            return
        in_order = np.argsort(jobs, kind="stable")
        firsts = in_order[np.sort(np.unique(found[in_order], return_index=True)[1])]
        self.rows["degree"][found[firsts]] = self._classes.degree
        self._children.append(np.column_stack([jobs[firsts], found[firsts]]))

    def _interned(self, labels: Longs, supports: Longs, words: Words) -> Longs:
        self.sets, indices = with_room(self.sets, len(labels), len(words)), labels.copy()
        intern_all(self.sets, self.layout, indices, supports, words)
        return indices
