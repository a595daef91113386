"""Choosing a summary's patterns: greedily, each time the candidate that saves the most bits.

Every edge type is the seed of one candidate. Savings mostly fall as edges get covered, so a seed is
grown again only when what it last saved is the most of all. Every rank holds the input and makes
the same choices. They share the growing, in batches that do not depend on their number.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.mpi.job import Job
from subdue_dist.common.summary.edges import TypedEdges
from subdue_dist.common.summary.growing import Candidate, Grower
from subdue_dist.common.summary.length import Code
from subdue_dist.common.summary.packing import Instances, Packer
from subdue_dist.common.summary.result import Leftover
from subdue_dist.common.summary.steps import Step, Steps

_MOST_SEEDS = 4096
_BATCH = 24
_BITS_AN_EDGE = 24
"""What a seed that was never grown is hoped to save, for each of its edges."""
_LEAST_SHARE = 0.002
"""A pattern must add this share to the bits that are saved already."""
_STILL_GOOD = 0.9
"""A candidate that has kept this share of its saving is not grown again."""


class Chosen(NamedTuple):
    steps: Steps
    instances: Instances
    saving: float
    """In bits, given the patterns that were chosen before it."""


class Cover(NamedTuple):
    patterns: list[Chosen]
    """Those that cover most edges come first."""
    left: NDArray[np.int64]
    """How many edges of each type lie in no instance."""
    plain_bits: float
    """The description length without patterns."""


def choose(job: Job, edges: TypedEdges, label_count: int, identity: Mapping[str, Any]) -> Cover:
    """Collective. `identity` names the input and the options, for the master's checkpoint."""
    checkpoint, search = job.checkpoint(identity), _Search(job, edges)
    if (state := job.ranks.broadcast(checkpoint.load())) is not None:
        search.restore(state)
    while search.take_best():
        if checkpoint.due():
            checkpoint.save(search.state())
        if not search.grow_batch():
            break
    checkpoint.save(search.state())
    search.take_rest()
    patterns = sorted(search.chosen, key=lambda chosen: -chosen.instances.edges.size)
    return Cover(patterns, search.packer.left, search.code.plain_bits(label_count))


class _Search:
    def __init__(self, job: Job, edges: TypedEdges) -> None:
        self._job, self.packer, self.code = job, Packer(edges), Code(edges)
        self._grower = Grower(self.packer, self.code, job.is_stopping)
        self._seeds = np.argsort(-edges.type_counts, kind="stable")[:_MOST_SEEDS]
        self._priority = np.full(len(self._seeds), np.inf)
        """What each seed last saved."""
        self._candidates: dict[int, Candidate] = {}
        self.chosen: list[Chosen] = []

    def take_best(self) -> bool:
        """Take candidates while one is the best of all. Returns whether seeds are left to grow."""
        while len(ranked := self._ranked()):
            if (seed := int(ranked[0])) not in self._candidates:
                return True
            candidate = self._candidates.pop(seed)
            self._take(candidate.steps, _STILL_GOOD * candidate.saving)
        return False

    def grow_batch(self) -> bool:
        """Returns False, and changes nothing, if the run must stop."""
        job, ranks = self._job, self._job.ranks
        ranked = self._ranked()
        batch = ranked[~np.isin(ranked, list(self._candidates))][:_BATCH].tolist()
        covered = 1 - self.packer.left.sum() / self.packer.edges.edge_count
        job.progress(f"Summarizing: {len(self.chosen):,} patterns explain {covered:.1%}")
        own = batch[ranks.rank :: ranks.size]
        grown = {seed: self._grower.grow(int(self._seeds[seed])) for seed in own}
        if job.agreed_stop():
            return False
        for share in ranks.allgather(grown):
            for seed, candidate in share.items():
                self._priority[seed] = candidate.saving if candidate else 0
                if candidate:
                    self._candidates[seed] = candidate
        return True

    def take_rest(self) -> None:
        """A run that was stopped still gives the candidates that it has."""
        for seed in self._ranked().tolist():
            if seed in self._candidates:
                self._take(self._candidates[seed].steps, 0)

    def state(self) -> Any:
        candidates = [(seed, _rows(c.steps), *c[1:]) for seed, c in self._candidates.items()]
        return [_rows(chosen.steps) for chosen in self.chosen], self._priority, candidates

    def restore(self, state: Any) -> None:
        chosen, priority, candidates = state
        for rows in chosen:
            self._take(_steps(rows), 0)
        self._priority = np.array(priority)
        self._candidates = {
            seed: Candidate(_steps(rows), *rest) for seed, rows, *rest in candidates
        }

    def _least_saving(self) -> float:
        return _LEAST_SHARE * sum(chosen.saving for chosen in self.chosen)

    def _ranked(self) -> NDArray[np.intp]:
        """The seeds that may still save enough, the best first."""
        left, priority = self.packer.left[self._seeds], self._priority
        hopes = np.minimum(priority, _BITS_AN_EDGE * left * (left > 1))
        known = list(self._candidates)
        hopes[known] = priority[known]
        hopeful = np.flatnonzero(hopes > self._least_saving())
        return hopeful[np.argsort(-hopes[hopeful], kind="stable")]

    def _take(self, steps: Steps, least: float) -> None:
        packer = self.packer
        instances = packer.pack(steps)
        if (count := len(instances.edges)) < 2:
            return
        saving = self.code.saving(steps, count, packer.left)
        if saving > max(least, self._least_saving()):
            packer.cover(steps, instances)
            self.chosen.append(Chosen(steps, instances, saving))
            self._candidates = {
                seed: candidate
                for seed, candidate in self._candidates.items()
                if packer.most(candidate.steps) >= _STILL_GOOD * candidate.count
            }


def _rows(steps: Steps) -> NDArray[np.int64]:
    return np.array(steps, np.int64)


def _steps(rows: NDArray[np.int64]) -> Steps:
    return tuple(Step(*row) for row in rows.tolist())


def leftovers(cover: Cover, edges: TypedEdges, labels: Sequence[str]) -> list[Leftover]:
    order = np.argsort(-cover.left, kind="stable")[: np.count_nonzero(cover.left)]
    columns = (column[order].tolist() for column in (*edges.types[:4], cover.left))
    return [
        Leftover(labels[source], "" if edges.is_forest else labels[label], labels[target], *rest)
        for source, target, label, *rest in zip(*columns, strict=True)
    ]
