"""Which patterns of a summary are much like an earlier one, and are reported under it."""

from collections.abc import Sequence

from subdue_dist.common.summary.edges import TypedEdges
from subdue_dist.common.summary.steps import Steps, type_counts

_ALIKE = 0.6


def variants(patterns: Sequence[Steps], edges: TypedEdges) -> list[int | None]:
    """For each pattern, the earlier one that it is a variant of. That one is no variant itself."""
    found: list[int | None] = []
    for steps in patterns:
        own = set(type_counts(steps))
        shares = {
            index: len(own & set(type_counts(patterns[index]))) / len(own)
            for index, head in enumerate(found)
            if head is None
        }
        best = max(shares, key=shares.__getitem__, default=None)
        found.append(best if best is not None and shares[best] >= _ALIKE else None)
    return found
