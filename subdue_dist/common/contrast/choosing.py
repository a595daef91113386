"""The short list, by sequential covering.

Take the best pattern of a class, set aside the examples that hold it, and repeat among the rest,
for as long as some pattern is significant there too.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from subdue_dist.common.contrast.candidates import Significant
from subdue_dist.common.contrast.statistics import TIE, Fisher, Floats


class Chosen(NamedTuple):
    score: float
    """Lower is better."""
    row: int
    """Its place among the significant patterns."""
    new_examples: NDArray[np.int32]
    """Those that hold it, and none of the patterns chosen before it."""


def size_costs(by_edges: Mapping[int, int]) -> Floats:
    """For each size, the logarithm of the number of patterns that are no larger.

    The best of many large patterns beats a small one by luck alone, so each pays for the number
    that it was picked from, as in Webb's layered critical values (2008).
    """
    counts = [by_edges.get(edges, 0) for edges in range(max(by_edges, default=0) + 1)]
    return np.log(np.maximum(np.cumsum(counts), 1))


def short_list(
    found: Significant, is_inside: NDArray[np.bool_], costs: Floats, fisher: Fisher, level: float
) -> Iterator[Chosen]:
    """`is_inside` says which examples have the class that the patterns mark."""
    if not found.patterns:
        return
    examples = np.concatenate([pattern.examples for pattern in found.patterns])
    holds = np.ones(len(examples), np.int8), examples, np.append(0, np.cumsum(found.support))
    held_by = csr_array(holds, shape=(len(found.patterns), len(is_inside))).T.tocsr()
    inside, support, cost = found.inside.copy(), found.support.copy(), costs[found.edges]
    is_left = np.ones(len(is_inside), bool)
    size, total = int(is_inside.sum()), len(is_inside)
    while best := _best(inside, support, size, total, cost, fisher, level):
        own = found.patterns[best[1]].examples
        new = own[is_left[own]]
        yield Chosen(*best, new)
        is_left[new], new_inside = False, new[is_inside[new]]
        support -= np.bincount(held_by[new].indices, minlength=len(support))
        inside -= np.bincount(held_by[new_inside].indices, minlength=len(inside))
        size, total = size - len(new_inside), total - len(new)


def _best(
    inside: NDArray[np.int64],
    support: NDArray[np.int64],
    size: int,
    total: int,
    cost: Floats,
    fisher: Fisher,
    level: float,
) -> tuple[float, int] | None:
    """The least score of a significant pattern, and the first that has it."""
    rows = np.flatnonzero(inside * total > support * size)
    chance = fisher.log_chance(inside[rows], support[rows], size, total)
    rows, chance = rows[chance <= level], chance[chance <= level]
    # A p-value is the sum of at most `support + 1` chances, none greater than the table's own.
    most = chance + np.log1p(support[rows]) + TIE
    bound = np.min(most + cost[rows], where=most <= level, initial=np.inf)
    rows = rows[chance + cost[rows] <= bound]
    log_p = fisher.log_p(inside[rows], support[rows], size, total)
    rows, scores = rows[log_p <= level], (log_p + cost[rows])[log_p <= level]
    if not len(rows):
        return None
    first = np.argmax(scores <= scores.min() + TIE)
    return float(scores[first]), int(rows[first])
