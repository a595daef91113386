"""The ranks choose the part of each vertex together, from their slices of the edges.

A graph with hubs has no small cut, and none is needed. An instance of a good substructure consists
of edges of common types, so it is enough that few of those are cut.
"""

import heapq
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.clustering import Clusters, clusters_of
from subdue_dist.distribution.growing import grown_parts
from subdue_dist.distribution.routing import scrambled
from subdue_dist.distribution.slices import Outline
from subdue_dist.model.adjacency import TypedEdges
from subdue_dist.model.part import examples_at

Owners = NDArray[np.unsignedinteger]
"""For every vertex of the graph, as narrow as the number of parts allows."""

_TOLERATED_IMBALANCE = 1.25
_NEGLIGIBLE_CUT = 0.02
_SAMPLED_EDGES = 1 << 16
_HUB_DEGREE, _HUB_SAMPLES = 64, 4
"""A hub has so many edges, as estimated from so many in the sample."""
_COMMON_SHARE, _NEEDED_SHARE, _GAP = 1 / 32, 1 / 8, 4
_SMALLEST_CLUSTER, _LARGEST_CLUSTER = 32, 512
_CLUSTERS_A_PART, _BUCKETS_A_PART = 8, 64
_SHARE_IN_CELLS = 0.25


class Assignment(NamedTuple):
    owner: Owners
    components: Clusters | None = None
    """Those of the common edges, if nearly all are small."""


class _Sample(NamedTuple):
    ends: Ints
    """Two rows: the sources and the targets."""
    edge_type: Ints
    scale: float
    """How many edges each one stands for."""


def deal_examples(
    ranks: Ranks, outline: Outline, edges: TypedEdges, parts: int, parts_if_cut: int
) -> Owners | None:
    """Collective. None if so many parts of a cut graph would be much better balanced."""
    vertices = np.diff(outline.example_start)
    sizes = vertices
    if len(vertices) > 1:
        counts = np.bincount(examples_at(outline.example_start, edges.source), None, len(vertices))
        sizes = vertices + 2 * ranks.allreduce(counts, add)
    # Dealt back and forth, so that every part gets its share of each class and of the large ones.
    turn = np.arange(len(sizes)) % (2 * parts)
    owner = np.empty(len(sizes), np.min_scalar_type(parts))
    owner[np.lexsort([-sizes, outline.positive])] = np.minimum(turn, 2 * parts - 1 - turn)
    largest_share = np.bincount(owner, sizes).max(initial=0)
    if parts_if_cut <= 1 or largest_share * parts_if_cut <= _TOLERATED_IMBALANCE * sizes.sum():
        return np.repeat(owner, vertices)
    return None


def cut(
    ranks: Ranks, vertex_count: int, edges: TypedEdges, type_count: int, parts: int, seed: int
) -> Assignment:
    """Collective: blocks of the input's order if they cut little, or else connected vertices."""
    sample = _sample(ranks, edges, seed)
    bounds = _block_bounds(sample, vertex_count, parts)
    blocks = np.searchsorted(bounds, sample.ends, side="right")
    if np.count_nonzero(blocks[0] != blocks[1]) <= _NEGLIGIBLE_CUT * blocks.shape[1]:
        numbers = np.arange(parts, dtype=np.min_scalar_type(parts))
        return Assignment(np.repeat(numbers, np.diff(bounds)))

    seen, times_seen = np.unique(sample.ends, return_counts=True)
    hubs = seen[times_seen >= max(_HUB_SAMPLES, _HUB_DEGREE / sample.scale)]
    per_type = np.bincount(edges.half_type, minlength=2 * type_count).reshape(-1, 2).sum(axis=1)
    is_common = _are_common(ranks.allreduce(per_type, add), sample, hubs)
    size = min(_LARGEST_CLUSTER, vertex_count // (_CLUSTERS_A_PART * parts))
    if size < _SMALLEST_CLUSTER and sample.scale == 1:
        # Such small clusters would cut much. But the sample is the whole graph.
        grown = grown_parts(vertex_count, sample.ends[:, is_common[sample.edge_type]], parts)
        return Assignment(grown.astype(np.min_scalar_type(parts)))
    common = np.flatnonzero(np.repeat(is_common, 2)[edges.half_type])
    ends = edges.source.take(common), edges.target.take(common)
    del common
    clusters = clusters_of(ranks, vertex_count, ends, hubs, max(size, 1), seed)
    counts = np.array([np.count_nonzero(clusters.label < 0), np.count_nonzero(clusters.has_edge)])
    in_cells, in_all = ranks.allreduce(counts, add)
    owner = _dealt(ranks, clusters.first, clusters.label, sample, parts)
    return Assignment(owner, clusters if in_cells < _SHARE_IN_CELLS * in_all else None)


def _sample(ranks: Ranks, edges: TypedEdges, seed: int) -> _Sample:
    count = len(edges.source)
    scale = max(ranks.allreduce(count, add) / _SAMPLED_EDGES, 1)
    generator = np.random.default_rng([seed, ranks.rank])
    chosen = generator.choice(count, round(count / scale), replace=False, shuffle=False)
    rows = np.hstack(ranks.allgather(np.stack([column[chosen] for column in edges])))
    return _Sample(rows[:2], rows[2] >> 1, scale)


def _block_bounds(sample: _Sample, vertex_count: int, parts: int) -> NDArray[np.int64]:
    """Of blocks with about equally many vertices and edge ends."""
    vertices = np.arange(0, vertex_count, sample.scale).astype(np.int64)
    weights = np.sort(np.concatenate([vertices, sample.ends.ravel()]))
    return np.r_[0, weights[np.arange(1, parts) * len(weights) // parts], vertex_count]


def _are_common(counts: NDArray[np.int64], sample: _Sample, hubs: Ints) -> NDArray[np.bool_]:
    """The edge types that a substructure could have and still rival the commonest edge.

    Few of a hub's edges fit in disjoint instances, so they do not set that standard. Where the
    rarer types are far rarer, they are noise that would only tie the clusters together.
    """
    ordinary = sample.edge_type[~np.isin(sample.ends, hubs, kind="sort").any(axis=0)]
    most = sample.scale * np.bincount(ordinary).max(initial=0)
    ranked = np.sort(counts[counts >= _COMMON_SHARE * most])
    is_noise = (_GAP * ranked[:-1] <= ranked[1:]) & (ranked[:-1] < _NEEDED_SHARE * most)
    return counts >= (ranked[1:][is_noise][0] if is_noise.any() else _COMMON_SHARE * most)


def _dealt(ranks: Ranks, first: int, cluster: Ints, sample: _Sample, parts: int) -> Owners:
    """Hash the clusters into buckets, and give the heaviest bucket to the lightest part in turn."""
    buckets = _BUCKETS_A_PART * parts
    bucket = scrambled(cluster) % np.uint32(buckets)
    ends = sample.ends[(sample.ends >= first) & (sample.ends < first + len(cluster))]
    weights = np.bincount(bucket, minlength=buckets)
    weights += (sample.scale * np.bincount(bucket[ends - first], None, buckets)).astype(np.int64)
    weights = ranks.allreduce(weights, add)
    owner = np.empty(buckets, np.min_scalar_type(parts))
    loads = [(0, part) for part in range(parts)]
    for heaviest in np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist():
        load, owner[heaviest] = _, part = loads[0]
        heapq.heapreplace(loads, (load + int(weights[heaviest]), part))
    return ranks.allgather_joined(owner[bucket])
