"""Growing one candidate from an edge type, by the edge that saves most at each step."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import e, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.summary.cycles import CycleFinder
from subdue_dist.analysis.summary.extensions import Extender
from subdue_dist.analysis.summary.length import Code
from subdue_dist.common.arrays import distinct, evenly
from subdue_dist.isomorphism.edge_disjoint import Instances, Packer
from subdue_dist.model.steps import Step, Steps, half_edges, vertex_count

MOST_EDGES = 100
_SAMPLED_RUNS, _RUN_LENGTH = 16, 64
"""The sample is runs of neighbouring edges, so that instances compete as in the whole input."""
_TRIED_EXTENSIONS, _TRIED_CYCLES = 3, 2
_PATIENCE = 2
"""How many steps after the best may lose instances, or fall too far."""
_DEEPEST_FALL = 40
"""In bits, below the best. Among hubs, two instances can nearly always grow at a steady loss."""
_NEARLY_ALL = 0.95
_BITS_TO_GAIN = 800
"""The most that further growth is expected to save in each instance."""


class Candidate(NamedTuple):
    steps: Steps
    instances: int
    """This and the saving are estimates, where the input is large."""
    saving: float


class _Trial(NamedTuple):
    """A pattern with its instances in the sample, and what these suggest for the whole."""

    steps: Steps
    instances: Instances
    estimate: int
    saving: float


class Grower:
    def __init__(self, packer: Packer, code: Code, should_stop: Callable[[], bool]) -> None:
        self._packer, self._code, self._should_stop = packer, code, should_stop
        self._graph, self._extender = packer.graph, Extender(packer)
        self._is_list = self._extender.is_list
        self._cycle_finder = None if packer.graph.is_forest else CycleFinder(packer)

    def grow(self, edge_type: int, least: float) -> Candidate | None:
        """The best pattern that was found with an edge of this type, if any saves bits.

        Growth ends where too few instances are left to save the `least` that is of use.
        """
        roots = self._packer.uncovered(edge_type)
        self._roots = _sample(roots)
        self._scale = len(roots) / len(self._roots)
        seed = Step(0, 2 * edge_type, int(not self._graph.types.loop[edge_type]))
        starts: list[Steps] = [(seed,)]
        if self._cycle_finder and seed.far:
            cycles = self._cycle_finder.cycles(self._roots, seed.half_type)
            starts += islice((each for each in cycles if not self._is_doubled(each)), _TRIED_CYCLES)
        best = max((self._climb(self._try(start), least) for start in starts), key=_saving)
        return Candidate(best.steps, best.estimate, best.saving) if best.saving > 0 else None

    def _try(self, steps: Steps) -> _Trial:
        instances = self._packer.pack(steps, self._roots)
        found = len(instances.edges)
        count = min(int(found * self._scale), self._packer.left.most(steps))
        saving = self._code.saving(steps, count, self._packer.left) if found > 1 else -np.inf
        return _Trial(steps, instances, count, saving)

    def _climb(self, trial: _Trial, least: float) -> _Trial:
        best, misses = trial, 0
        while misses <= _PATIENCE and len(trial.steps) < MOST_EDGES and trial.saving > -np.inf:
            is_hopeless = max(trial.saving, 0) + _BITS_TO_GAIN * trial.estimate < least
            if is_hopeless or self._should_stop() or not (grown := self._best_extension(trial)):
                break
            # In a small input only the whole pattern saves bits, so growth goes on past a peak.
            is_whole = grown.estimate >= _NEARLY_ALL * trial.estimate
            is_falling = grown.saving < min(trial.saving, best.saving - _DEEPEST_FALL)
            misses = 0 if grown.saving > best.saving else misses + (is_falling or not is_whole)
            best, trial = max(best, grown, key=_saving), grown
        return best

    def _best_extension(self, trial: _Trial) -> _Trial | None:
        tried = []
        for grown in islice(self._extended(trial), _TRIED_EXTENSIONS):
            tried.append(grown)
            if grown.estimate >= _NEARLY_ALL * trial.estimate and grown.saving > trial.saving:
                break
        return max(tried, key=_saving, default=None)

    def _extended(self, trial: _Trial) -> Iterator[_Trial]:
        """The pattern with each promising extension, but for those that add an item of a list.

        An item would join unrelated things, or copies of one thing. It is only taken between
        vertices of one label, with a further edge that closes a cycle, as in a clique.
        """
        graph, size = self._graph, vertex_count(trial.steps)
        own, has_taken_item = half_edges(trial.steps, graph), False
        for step, is_item in self._promising(trial):
            repeats = any(half == step.half_type for half, _ in own[step.near])
            if step.far < size or not (is_item or (repeats and self._is_list[step.half_type])):
                grown = self._try((*trial.steps, step))
                is_arbitrary = step.far == size and self._is_at_hubs(grown, step)
                yield grown._replace(saving=-np.inf) if is_arbitrary else grown
            elif graph.symmetric[step.half_type >> 1] and not has_taken_item:
                has_taken_item, longer = True, self._try((*trial.steps, step))
                closing = (s for s, _ in self._promising(longer) if size == max(s.near, s.far))
                if last := next(closing, None):
                    yield self._try((*longer.steps, last))

    def _promising(self, trial: _Trial) -> Iterator[tuple[Step, bool]]:
        """The extensions, by a rough guess at their saving, and whether each is a list's item."""
        if len(trial.instances.edges) < 2:
            return
        graph, code, found = self._graph, self._code, self._extender.extensions(trial.instances)
        left = self._packer.left.counts[found.half_type >> 1]
        counts = np.minimum(found.share * trial.estimate, left)
        is_new = found.far == vertex_count(trial.steps)
        vertex_bits = is_new * np.log2(graph.label_counts[graph.near_label[found.half_type ^ 1]])
        edge_bits = code.place_bits[found.half_type >> 1] - np.log2(left)
        edge_bits += log2(e) * (counts / left) ** 2
        so_far = (trial.saving + code.definition_bits(trial.steps)) / trial.estimate
        each = so_far + np.log2(counts / trial.estimate) + edge_bits - vertex_bits
        guess = counts * np.maximum(each, 0.1)
        wanted = np.flatnonzero(~found.is_item | graph.symmetric[found.half_type >> 1])
        for index in wanted[np.argsort(-guess[wanted], kind="stable")]:
            yield found.step(index, trial.steps, graph.ordered), found.is_item[index]

    def _is_at_hubs(self, trial: _Trial, step: Step) -> bool:
        """Whether a step was matched mostly to items of a few lists, which a sample may miss."""
        near = trial.instances.vertices[:, step.near]
        return self._is_list[step.half_type] and 2 * len(distinct(near)) <= len(near)

    def _is_doubled(self, cycle: Steps) -> bool:
        """Whether a cycle turns back on itself at a list, as two tracks of one album do."""
        halves = [step.half_type for step in cycle]
        turns = [
            half
            for half, previous in zip(halves, np.roll(halves, 1).tolist(), strict=True)
            if half == previous ^ 1
        ]
        return len(turns) > 1 and bool(self._is_list[turns].any()) and _cancels(halves)


def _cancels(halves: list[int]) -> bool:
    """Whether a walk goes back over each of its half-edge types."""
    walked: list[int] = []
    for half in halves:
        if walked and walked[-1] == half ^ 1:
            walked.pop()
        else:
            walked.append(half)
    return not walked


def _saving(trial: _Trial) -> float:
    return trial.saving


def _sample(roots: NDArray[np.int32]) -> NDArray[np.int32]:
    if len(roots) <= _SAMPLED_RUNS * _RUN_LENGTH:
        return roots
    return roots[np.add.outer(evenly(len(roots), _SAMPLED_RUNS), np.arange(_RUN_LENGTH)).ravel()]
