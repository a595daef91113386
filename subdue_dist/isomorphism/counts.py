"""The matrix of how many instances each pattern has in each example."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.isomorphism.backjumping import UNLIMITED
from subdue_dist.isomorphism.examples import ExampleIndex, ExampleSearch
from subdue_dist.model.pattern import Pattern

_STEPS_FOR_AN_EXAMPLE, _STEPS_FOR_AN_ENTRY = 200_000_000, 200


class CountMatrix(NamedTuple):
    """One row a pattern, one column an example."""

    counts: NDArray[np.unsignedinteger]
    """In the narrowest type that holds the limit. Instances may overlap."""
    complete: NDArray[np.bool_]
    """False where the search was cut short, so that the count of 0 means nothing."""


def count_matrix(
    index: ExampleIndex,
    patterns: Sequence[Pattern],
    limit: int,
    should_stop: Callable[[], object],
    examples: NDArray[np.integer] | None = None,
    steps_per_pattern: int = UNLIMITED,
) -> CountMatrix:
    """Count up to `limit` instances of connected patterns, by default in every example.

    An instance is a subgraph, so a symmetric pattern counts once for all its mappings onto one.
    """
    examples = np.arange(len(index.entries)) if examples is None else examples
    shape = len(patterns), len(examples)
    matrix = CountMatrix(np.zeros(shape, np.min_scalar_type(limit)), np.zeros(shape, bool))
    for row, pattern in enumerate(patterns):
        if should_stop():
            break
        search = bounded_search(index, pattern, examples, limit, should_stop, steps_per_pattern)
        matrix.counts[row], matrix.complete[row] = search.counts, search.complete
    return matrix


def bounded_search(
    index: ExampleIndex,
    pattern: Pattern,
    examples: NDArray[np.integer],
    limit: int,
    should_stop: Callable[[], object],
    most_steps: int = UNLIMITED,
    listed: bool = False,
) -> ExampleSearch:
    """One row of the matrix, with its instances if they are `listed`.

    Matching is NP-hard, so an example that needs more than a few seconds is left incomplete.
    """
    each = _STEPS_FOR_AN_EXAMPLE + _STEPS_FOR_AN_ENTRY * index.entries[examples]
    search = ExampleSearch(index, pattern, examples, limit, each, listed)
    if not should_stop():
        for _ in search.slices():
            if search.steps > most_steps or should_stop():
                break
    return search
