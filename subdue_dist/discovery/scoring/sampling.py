"""Estimates a pattern's instances in a large part, and their evidence, from a sample of its roots.

The sample has one root from each of many equal runs of the list of roots, so every region has its
share, and a rare pattern, which has few roots, is not sampled at all. Instances compete for
vertices. So the matcher runs on every root in the *neighbourhood* of each sampled instance, and an
instance counts only if its root still has one then.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel
from subdue_dist.discovery.scoring.measure import Evidence
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.isomorphism.match import Instances
from subdue_dist.isomorphism.plan import Plan
from subdue_dist.model.adjacency import NEIGHBOUR_MASK, TYPE_SHIFT, Adjacency, first_entry
from subdue_dist.model.description_length import GraphCounts

EXACT = 0
"""In place of the size of a sample."""
MORE_EVIDENCE = 4
"""How many times larger each sample is than the last."""
LEAST_ENTRIES = 250_000
"""A smaller part is not worth sampling."""
FIRST_SAMPLE = 512
_LEAST_FIRST_SAMPLE = 128
_LEAST_STRIDE = 8
_HIT_RATE = 8
"""A sample is enlarged until it holds one instance for so many of the roots first asked for."""
_NEIGHBOURHOOD = 8
"""Its vertices, for each of the pattern's."""
_TILING = 0.4
"""Instances that cover this share of a part, and hem each other in, must all be matched."""
_SPREAD = 0.1
"""The variance of what one instance saves, over its mean squared."""
_HEAVY = 16
"""An instance with so many times the median number of edges holds a hub."""
_LONGEST_SCAN = 16


class SampledInstances(NamedTuple):
    instances: Instances
    scale: float
    """How many of the part's instances each stands for."""
    size: int
    """Of the sample; EXACT if these are all the instances."""
    complete: bool
    steps: int
    """That matching the whole part would take."""
    hit_rate: float = 1.0
    bias: float = 0.0
    """How far the count may be too high, as a share, for competitors beyond the neighbourhoods."""
    hub_ends: int = 0
    """The edge ends of the instances that were left out because they hold a hub."""


class Estimate(NamedTuple):
    value: float
    error: float
    """One standard error of the value."""
    counts: NDArray[np.floating]
    """Of the instances, by class."""
    sample: SampledInstances


class Sampler:
    """Gives exact answers where the part is small, or its instances have details."""

    def __init__(self, scorer: Scorer, seed: int, parts: int = 1) -> None:
        """The `parts` share the sampling, since their votes are added up."""
        self._scorer, self._seed, self._piece = scorer, seed, scorer.part.piece
        worthwhile = scorer.is_plain and len(self._piece.adjacency.entry) >= LEAST_ENTRIES
        self.first_size = max(FIRST_SAMPLE // parts, _LEAST_FIRST_SAMPLE) if worthwhile else EXACT
        self._reached = np.zeros(self._piece.owned * worthwhile, bool)

    def estimate(self, plan: Plan, size: int) -> Estimate:
        """The value is meaningless unless the sample is complete and has an instance."""
        scorer = self._scorer
        if size == EXACT:
            cover = scorer.cover(plan, scorer.matcher.most_steps)
            sample = SampledInstances(cover.instances, 1.0, EXACT, cover.complete, cover.steps)
            evidence = cover.evidence
        else:
            sample = self.instances(plan, size)
            steps = sample.steps + int(4 * sample.scale * sample.instances.size)
            sample = sample._replace(steps=steps)
            evidence = scorer.evidence_of(plan.pattern, sample.instances, sample.size or None)
        counts = scorer.counts(sample.instances).astype(float)
        if not (sample.complete and len(sample.instances)):
            return Estimate(-np.inf, 0.0, counts, sample)
        if sample.size == EXACT:
            value = scorer.measure.value(plan.pattern, evidence, scorer.baseline)
            return Estimate(value, 0.0, counts, sample)

        def value_with(shifts: NDArray[np.floating]) -> float:
            positive, negative = (
                change.scaled(sample.scale * (1 + shift))
                for change, shift in zip(evidence.graph_counts, shifts.tolist(), strict=True)
            )
            changes = positive + GraphCounts(new_ends=sample.hub_ends), negative
            scaled = Evidence(evidence.examples, changes)
            return scorer.measure.value(plan.pattern, scaled, scorer.baseline)

        variance = (1 - sample.hit_rate + _SPREAD) * (1 - 1 / sample.scale) / np.maximum(counts, 1)
        errors = np.minimum(np.sqrt(variance + sample.bias**2), 1)
        value = value_with(0 * errors)
        error = abs(value - value_with(errors * [-1, 1]))
        return Estimate(value, error, counts * sample.scale, sample)

    def instances(self, plan: Plan, size: int) -> SampledInstances:
        """Those at about `size` roots, or at more if few have one."""
        matcher = self._scorer.matcher
        roots, wanted = matcher.roots(plan), size // _HIT_RATE
        while size != EXACT and size * _LEAST_STRIDE <= len(roots):
            scale, chosen = len(roots) / size, self._one_from_each_run(roots, size)
            most_steps = matcher.most_steps // int(sqrt(scale))
            alone, complete, steps = matcher.overlapping(plan, chosen, 1, most_steps=most_steps)
            if not complete:
                break
            if len(alone) >= wanted:
                sample = SampledInstances(alone, scale, size, True, int(steps * scale))
                if not (contested := self._contested(plan, sample, len(roots))):
                    break
                if len(contested.instances) >= wanted:
                    return self._without_hubs(contested, size)
            size *= MORE_EVIDENCE if len(alone) * MORE_EVIDENCE >= wanted else MORE_EVIDENCE**2
        instances, complete, steps = matcher.disjoint(plan, matcher.most_steps)
        return self._without_hubs(SampledInstances(instances, 1.0, EXACT, complete, steps), size)

    def _one_from_each_run(self, roots: NDArray[np.int32], size: int) -> NDArray[np.int32]:
        bounds = np.arange(size + 1) * len(roots) // size
        return roots[np.random.default_rng(self._seed).integers(bounds[:-1], bounds[1:])]

    def _contested(
        self, plan: Plan, sample: SampledInstances, root_count: int
    ) -> SampledInstances | None:
        """What is left of the sample among its competitors. None if it would tell too little."""
        alone, matcher = sample.instances, self._scorer.matcher
        is_used = np.zeros(len(self._scorer.part.catalogue.vertices_per_type), bool)
        is_used[plan.half_edge_types] = True
        near = np.empty(alone.size * _NEIGHBOURHOOD, np.int32)
        count, unfinished = _neighbourhoods(
            self._piece.adjacency, is_used, alone, self._reached, near
        )
        near = np.sort(near[:count])
        self._reached[near] = False
        if count > root_count * alone.shape[1] // 2:
            return None
        found, complete, _ = matcher.disjoint(plan, matcher.most_steps, roots=near)
        kept = found[np.isin(found[:, 0], alone[:, 0], assume_unique=True, kind="sort")]
        open_share = unfinished / len(alone)
        tiles = open_share > 0.5 and kept.size * sample.scale > _TILING * self._piece.owned
        if tiles or not complete:
            return None
        bias = open_share * (1 - len(kept) / len(alone)) / 4
        return sample._replace(instances=kept, hit_rate=len(kept) / sample.size, bias=bias)

    def _without_hubs(self, sample: SampledInstances, size: int) -> SampledInstances:
        """The other instances stand in for those few, which would take most of the time."""
        instances = sample.instances
        if size == EXACT or not len(instances):
            return sample
        ends = self._piece.adjacency.degrees_of(instances).sum(axis=1)
        median = np.partition(ends, len(ends) // 2)[len(ends) // 2]
        heavy = ends > max(_HEAVY * median, size)
        if not heavy.any():
            return sample
        return sample._replace(
            instances=instances[~heavy],
            scale=sample.scale / (1 - float(heavy.mean())),
            size=size,
            hub_ends=int(ends[heavy].sum()),
        )


@kernel
def _neighbourhoods(
    adjacency: Adjacency,
    is_used: NDArray[np.bool_],
    instances: Instances,
    reached: NDArray[np.bool_],
    out: NDArray[np.int32],
) -> tuple[int, int]:
    """List the vertices nearest to each instance, over edges of the used half-edge types.

    Returns their number, and how many of the searches filled their equal share of `out`.
    """
    start, entry = adjacency
    count = unfinished = 0
    for row in range(len(instances)):
        done, full = count, count + len(out) // len(instances)
        for vertex in instances[row]:
            if not reached[vertex]:
                reached[vertex], out[count] = True, vertex
                count += 1
        while done < count < full:
            slot, end = start[out[done]], start[out[done] + 1]
            while slot < end and count < full:
                half_type, neighbour = entry[slot] >> TYPE_SHIFT, entry[slot] & NEIGHBOUR_MASK
                slot += 1
                if not is_used[half_type]:
                    if end - slot > _LONGEST_SCAN:
                        slot = first_entry(adjacency, out[done], (half_type + 1) << TYPE_SHIFT)
                elif neighbour < len(reached) and not reached[neighbour]:
                    reached[neighbour], out[count] = True, neighbour
                    count += 1
            done += 1
        unfinished += count == full
    return count, unfinished
