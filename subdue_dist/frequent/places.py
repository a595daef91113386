"""Where the candidates for the top list occur. A place is a hash of a part of the graph.

An edge on a cycle of its pattern is covered only by another such, so no ring folds under a path.
"""

from collections.abc import Callable
from zlib import crc32

import numpy as np

from subdue_dist.common.mining.choosing import SAMPLE, Places, fixed_sample, sampling_keys
from subdue_dist.common.mining.protocol import Numbers
from subdue_dist.isomorphism.counts import bounded_search
from subdue_dist.isomorphism.examples import ExampleIndex
from subdue_dist.isomorphism.images.domains import LabelIndex
from subdue_dist.isomorphism.images.support import ImageSearch
from subdue_dist.model.pattern import Pattern

_INSTANCES_SAMPLED, _INSTANCES_COVERED = 8, 64
"""In each example."""
_STEPS_OF_A_SEARCH = 2_000_000
_EDGES_OF_ALL_PATTERNS = 20_000
_MIXER = 0x5851F42D4C957F2D


class ExamplePlaces:
    """A unit is an edge of the pattern in one example, and its places are its images there."""

    def __init__(self, index: ExampleIndex, should_stop: Callable[[], bool]) -> None:
        self._index, self._should_stop = index, should_stop
        self._keys = sampling_keys(len(index.entries))
        self._is_sampled = np.zeros(len(index.entries), bool)
        self._edges_left = _EDGES_OF_ALL_PATTERNS

    def __call__(self, pattern: Pattern, examples: Numbers) -> Places | None:
        if len(pattern.edges) > self._edges_left or self._should_stop():
            return None
        self._edges_left -= len(pattern.edges)
        sample = np.sort(examples[np.argsort(self._keys[examples])[:SAMPLE]])
        self._is_sampled[sample] = True
        on_cycle = _on_cycles(pattern)

        def covered() -> Numbers:
            sampled = examples[self._is_sampled[examples]]
            places = self._edges(pattern, sampled, _INSTANCES_COVERED)[1]
            return np.concatenate([places, places[:, on_cycle] + 1], axis=None)

        holders, places = self._edges(pattern, sample, _INSTANCES_SAMPLED)
        units = holders[:, None] * len(on_cycle) + np.arange(len(on_cycle))
        return Places(units.ravel(), (places + on_cycle).ravel(), covered)

    def _edges(self, pattern: Pattern, examples: Numbers, limit: int) -> tuple[Numbers, Numbers]:
        """For each instance, which of the examples it is in, and the places of its edges."""
        search = bounded_search(
            self._index, pattern, examples, limit, self._should_stop, _STEPS_OF_A_SEARCH, True
        )
        rows = search.instances().astype(np.int64)
        source, target, labels, directed = zip(*pattern.edges, strict=True)
        tails, heads = rows[:, source], rows[:, target]
        tails, heads = np.where(
            np.array(directed) | (tails < heads), (tails, heads), (heads, tails)
        )
        types = np.array([name_hash(each) for each in zip(labels, directed, strict=True)])
        holders = np.repeat(np.arange(len(examples)), search.counts)
        return holders, 2 * ((tails << 31 | heads) + types * _MIXER)


def image_places(index: LabelIndex, pattern: Pattern) -> Places:
    """A unit is an end of an edge at one image. Its place is that vertex, with the edge's type.

    Instances are too many to list, so the images are those that arc consistency leaves.
    """
    images = ImageSearch(index, pattern, 0, 0).consistent_images()
    ends, cycle_ends, samples = [], [], []
    for edge, on_cycle in zip(pattern.edges, _on_cycles(pattern), strict=True):
        for side, (near, far) in enumerate((edge[:2], edge[1::-1])):
            kind = edge.label, edge.directed and side + 1, pattern.vertices[far], near == far
            ends.append(2 * (images[near].astype(np.int64) << 32 | name_hash(kind)))
            cycle_ends += [ends[-1] + 1] if on_cycle else []
            samples.append(fixed_sample(ends[-1]) + on_cycle)
    places = np.concatenate(samples)
    return Places(np.arange(len(places)), places, lambda: np.concatenate(ends + cycle_ends))


def name_hash(names: tuple[object, ...]) -> int:
    """Unlike `hash`, the same in every process."""
    return crc32(ascii(names).encode())


def _on_cycles(pattern: Pattern) -> Numbers:
    """Which edges are left when leaves are taken off until there are none: the 2-core."""
    ends = np.array([edge[:2] for edge in pattern.edges])
    is_left = np.full(len(ends), len(ends) >= len(pattern.vertices))
    while True:
        degrees = np.bincount(ends[is_left].ravel(), minlength=len(pattern.vertices))
        to_leaf = is_left & (degrees[ends] == 1).any(axis=1)
        if not to_leaf.any():
            return is_left
        is_left &= ~to_leaf
