"""Choosing a summary's patterns: greedily, each time the candidate that saves the most bits.

Every edge type is the seed of one candidate. Savings mostly fall as edges get covered, so a seed is
grown again only when what it last saved is the most of all. Every rank holds the input and makes
the same choices. They share the growing, in batches that do not depend on their number.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.summary.growing import Candidate, Grower
from subdue_dist.analysis.summary.length import Code
from subdue_dist.analysis.summary.result import Leftover
from subdue_dist.common.arrays import joined, number_rows
from subdue_dist.common.mpi.checkpoint import fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.pictures.labels import counted
from subdue_dist.isomorphism.edge_disjoint import Instances, Left, Packer
from subdue_dist.model.steps import Step, Steps, type_counts, vertex_count
from subdue_dist.model.typed_graph import TypedGraph

_MOST_SEEDS = 4096
_BATCH = 24
_BITS_AN_EDGE = 24
"""What a seed that was never grown is estimated to save, for each of its edges."""
_LEAST_SHARE = 0.002
"""A pattern must save this share of all that is saved already, or else `_LITTLE` of the best's."""
_LITTLE = 0.05
"""Also the share of a pattern's saving that a fragment of it must reach."""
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


def choose(job: Job, graph: TypedGraph) -> Cover:
    """Collective: every rank brings the whole graph, and gets the whole cover."""
    digest = job.saves_checkpoint and fingerprint(*graph.arrays)
    checkpoint = job.checkpoint({"command": "summarize", "input": digest, "ordered": graph.ordered})
    search = _Search(job, graph)
    if (state := job.ranks.broadcast(checkpoint.load())) is not None:
        search.restore(state)
    while search.take_best():
        if checkpoint.due():
            checkpoint.save(search.state())
        if not search.grow_batch():
            break
    checkpoint.save(search.state())
    search.take_rest()
    search.split_copies()
    patterns, left = _pruned(search.chosen, graph, search.code)
    patterns.sort(key=lambda chosen: -chosen.instances.edges.size)
    return Cover(patterns, left.counts, search.code.plain_bits())


class _Search:
    def __init__(self, job: Job, graph: TypedGraph) -> None:
        self._job, self.packer, self.code = job, Packer(graph), Code(graph)
        self._grower = Grower(self.packer, self.code, job.is_stopping)
        self._seeds = np.argsort(-graph.type_counts, kind="stable")[:_MOST_SEEDS]
        self._priority = np.full(len(self._seeds), np.inf)
        """What each seed last saved."""
        self._grown_at = np.zeros(len(self._seeds), np.int64)
        """How many patterns had been chosen then."""
        self._candidates: dict[int, Candidate] = {}
        self.chosen: list[Chosen] = []
        self._saved = self._most_saved = 0.0
        """By all of those, and by the best."""
        self._chosen_with: defaultdict[int, list[Chosen]] = defaultdict(list)
        self._seeds_with: defaultdict[int, set[int]] = defaultdict(set)
        """By edge type: the chosen patterns with it, and the seeds that grew one with it."""

    def take_best(self) -> bool:
        """Take candidates while one is the best of all. Returns whether seeds are left to grow."""
        while (estimates := self._estimates()).max(initial=0) > self._least_saving():
            if (seed := int(estimates.argmax())) not in self._candidates:
                return True
            candidate = self._candidates.pop(seed)
            found = self._match(candidate.steps)
            if found.saving < _STILL_GOOD * candidate.saving:
                if self._grown_at[seed] == len(self.chosen):  # it would only grow the same again
                    self._note(
                        seed, Candidate(found.steps, len(found.instances.edges), found.saving)
                    )
                continue
            if self._is_wanted(found):
                self._take(found)
            else:
                self._priority[seed] = 0
        return False

    def grow_batch(self) -> bool:
        """Returns False, and changes nothing, if the run must stop."""
        job, ranks = self._job, self._job.ranks
        ranked = self._ranked()
        batch = ranked[~np.isin(ranked, list(self._candidates))][:_BATCH].tolist()
        covered = 1 - self.packer.left.counts.sum() / self.packer.graph.edge_count
        patterns = counted(len(self.chosen), "pattern")
        job.progress(f"Summarizing: {covered:.1%} explained by {patterns}")
        own, least = batch[ranks.rank :: ranks.size], self._least_saving()
        grown = {seed: self._grower.grow(int(self._seeds[seed]), least) for seed in own}
        if job.agreed_stop():
            return False
        for share in ranks.allgather(grown):
            for seed, candidate in share.items():
                self._note(seed, candidate)
        return True

    def take_rest(self) -> None:
        """A run that was stopped still gives the candidates that it has."""
        for seed in self._ranked().tolist():
            candidate = self._candidates.get(seed)
            if candidate and self._is_wanted(found := self._match(candidate.steps)):
                self._take(found)

    def split_copies(self) -> None:
        """A pattern that is only copies of a later one gives its edges to that one."""
        for index in reversed(range(len(self.chosen))):
            old = self.chosen[index]
            types = type_counts(old.steps)
            for later, new in enumerate(self.chosen[index + 1 :], index + 1):
                if new.steps[0].half_type >> 1 in types and self._is_copies(old, new):
                    self.packer.uncover(old.steps, old.instances)
                    more = self.packer.pack(new.steps)
                    self.packer.cover(new.steps, more)
                    self.chosen[later] = new._replace(instances=joined([new.instances, more]))
                    del self.chosen[index]
                    break

    def state(self) -> Any:
        candidates = [(seed, _rows(c.steps), *c[1:]) for seed, c in self._candidates.items()]
        return (
            [_rows(chosen.steps) for chosen in self.chosen],
            self._priority,
            self._grown_at,
            candidates,
        )

    def restore(self, state: Any) -> None:
        chosen, priority, grown_at, candidates = state
        for rows in chosen:
            self._take(self._match(_steps(rows)))
        self._priority, self._grown_at = np.array(priority), np.array(grown_at)
        for seed, rows, *rest in candidates:
            self._keep(seed, Candidate(_steps(rows), *rest))

    def _note(self, seed: int, candidate: Candidate | None) -> None:
        self._priority[seed] = candidate.saving if candidate else 0
        self._grown_at[seed] = len(self.chosen)
        if candidate and candidate.saving > 0:
            self._keep(seed, candidate)

    def _keep(self, seed: int, candidate: Candidate) -> None:
        self._candidates[seed] = candidate
        for edge_type in type_counts(candidate.steps):
            self._seeds_with[edge_type].add(seed)

    def _least_saving(self) -> float:
        return min(_LEAST_SHARE * self._saved, _LITTLE * self._most_saved)

    def _estimates(self) -> NDArray[np.float64]:
        """What each seed may still save."""
        left = self.packer.left.counts[self._seeds]
        estimates = np.minimum(self._priority, _BITS_AN_EDGE * left * (left > 1))
        known = np.fromiter(self._candidates, np.intp)
        estimates[known] = self._priority[known]
        return estimates

    def _ranked(self) -> NDArray[np.intp]:
        """The seeds that may still save enough, the best first."""
        estimates = self._estimates()
        wanted = np.flatnonzero(estimates > self._least_saving())
        return wanted[np.argsort(-estimates[wanted], kind="stable")]

    def _match(self, steps: Steps) -> Chosen:
        instances = self.packer.pack(steps)
        count = len(instances.edges)
        saving = self.code.saving(steps, count, self.packer.left) if count > 1 else 0
        return Chosen(steps, instances, saving)

    def _is_wanted(self, new: Chosen) -> bool:
        is_enough = new.saving > self._least_saving()
        alike = self._chosen_with[new.steps[0].half_type >> 1]
        return is_enough and not any(self._repeats(new, old) for old in alike)

    def _repeats(self, new: Chosen, old: Chosen) -> bool:
        """Whether a pattern is a fragment of another that adds little, or just copies of it."""
        own, other = type_counts(new.steps), type_counts(old.steps)
        if new.saving < _LITTLE * old.saving and own <= other:
            return self.packer.count_within(new.steps, old.instances.edges[0]) > 0
        return self._is_copies(new, old)

    def _is_copies(self, whole: Chosen, part: Chosen) -> bool:
        """Whether a pattern is only copies of another. Copies that close a cycle do not count."""
        copies, rest = divmod(len(whole.steps), len(part.steps))
        if copies < 2 or rest or type_counts(whole.steps).keys() != type_counts(part.steps).keys():
            return False
        if vertex_count(whole.steps) - 1 != copies * (vertex_count(part.steps) - 1):
            return False
        return self.packer.count_within(part.steps, whole.instances.edges[0]) == copies

    def _take(self, new: Chosen) -> None:
        self.packer.cover(new.steps, new.instances)
        self.chosen.append(new)
        self._saved, self._most_saved = self._saved + new.saving, max(self._most_saved, new.saving)
        rivals: set[int] = set()
        for edge_type in type_counts(new.steps):
            self._chosen_with[edge_type].append(new)
            rivals |= self._seeds_with[edge_type]
        for seed in rivals & self._candidates.keys():
            steps, instances, _ = self._candidates[seed]
            if self.packer.left.most(steps) < _STILL_GOOD * instances:
                del self._candidates[seed]


def _pruned(chosen: list[Chosen], graph: TypedGraph, code: Code) -> tuple[list[Chosen], Left]:
    """Drop any pattern without which the whole is no longer, and share the saving out again."""
    while True:
        left, kept = Left(graph), []
        for steps, instances, _ in chosen:
            kept.append(Chosen(steps, instances, code.saving(steps, len(instances.edges), left)))
            left.remove(steps, len(instances.edges))
        for index, (steps, instances, _) in enumerate(kept):
            left.remove(steps, -len(instances.edges))
            if code.saving(steps, len(instances.edges), left) <= 0:
                chosen = kept[:index] + kept[index + 1 :]
                break
            left.remove(steps, len(instances.edges))
        else:
            return kept, left


def _rows(steps: Steps) -> NDArray[np.int64]:
    return np.array(steps, np.int64)


def _steps(rows: NDArray[np.int64]) -> Steps:
    return tuple(Step(*row) for row in rows.tolist())


def leftovers(cover: Cover, graph: TypedGraph) -> list[Leftover]:
    """Edges to one of many values are counted together."""
    labels, types = graph.labels, graph.types
    to_targets, to_sources = graph.to_values.reshape(-1, 2).T
    source = np.where(to_sources & ~to_targets, len(labels), types.source_label)
    target = np.where(to_targets, len(labels), types.target_label)
    group, first = number_rows([source, target, types.label, types.directed])
    counts = np.bincount(group, cover.left, len(first)).astype(np.int64)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    columns = (each[first[order]].tolist() for each in (source, target, *types[2:4]))
    names = [*labels, None]
    return [
        Leftover(names[near], "" if graph.is_forest else labels[label], names[far], *rest)
        for near, far, label, *rest in zip(*columns, counts[order].tolist(), strict=True)
    ]
