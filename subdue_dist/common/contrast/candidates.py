"""The patterns that may prove significant, as a collector of the listing's driver."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from subdue_dist.common.classes import Classes
from subdue_dist.common.contrast.space import PatternSpace
from subdue_dist.common.contrast.statistics import Counts, Fisher, Floats
from subdue_dist.common.mining.protocol import Batch, Numbers


class Candidate(NamedTuple):
    """A checkpoint gives it back as a plain tuple."""

    edges: int
    tie_key: bytes
    record: Any
    examples: Numbers


class Significant(NamedTuple):
    """The patterns that mark one class, in an order that depends on them alone."""

    patterns: list[Candidate]
    edges: Counts
    support: Counts
    inside: Counts
    """How many examples of the class hold each."""
    log_p: Floats


class Candidates:
    """The final level is known only at the end, and is no higher than this `level`."""

    def __init__(
        self,
        space: PatternSpace,
        classes: Classes,
        marked: Sequence[int],
        fisher: Fisher,
        level: float,
    ) -> None:
        self._space, self._classes, self._marked = space, classes, marked
        self._fisher, self._level = fisher, level
        self._sizes, self._total = classes.sizes.tolist(), len(classes.codes)
        self.supports: Counter[int] = Counter()
        """How many of all the patterns searched have each support."""
        self._kept: list[Candidate] = []
        self._counts = [np.empty((0, len(classes.names)), np.int64)]

    def digest(self, batch: Batch) -> tuple[dict[int, int], Counts, list[Candidate]]:
        examples, support = self._space.examples(batch), batch.support.astype(np.int64)
        counts = self._classes.count_table(examples, support)
        may_mark = [self._may_mark(counts, code, self._level) for code in self._marked]
        chosen, ends = np.flatnonzero(np.any(may_mark, axis=0)), np.cumsum(support)
        kept = [
            Candidate(
                int(batch.edges[at]),
                batch.tie_key(at).astype(">i4").tobytes(),
                batch.record(at),
                examples[ends[at] - support[at] : ends[at]].astype(np.int32),
            )
            for at in chosen.tolist()
        ]
        return dict(Counter(support.tolist())), counts[chosen], kept

    def add(self, digest: tuple[dict[int, int], Counts, list[Candidate]]) -> None:
        supports, counts, kept = digest
        self.supports.update(supports)
        self._counts.append(counts)
        self._kept += map(Candidate._make, kept)

    def significant(self, code: int, level: float) -> Significant:
        counts = np.concatenate(self._counts)
        rows = np.flatnonzero(self._may_mark(counts, code, level)).tolist()
        order = np.array(sorted(rows, key=lambda row: self._kept[row][:2]), np.intp)
        inside, support = counts[order, code], counts[order].sum(axis=1)
        log_p = self._fisher.log_p(inside, support, self._sizes[code], self._total)
        passes = log_p <= level
        patterns = [self._kept[row] for row in order[passes].tolist()]
        edges = np.array([pattern.edges for pattern in patterns], np.int64)
        return Significant(patterns, edges, support[passes], inside[passes], log_p[passes])

    def _may_mark(self, counts: Counts, code: int, level: float) -> Numbers:
        inside, support, size = counts[:, code], counts.sum(axis=1), self._sizes[code]
        is_commoner = inside * self._total > support * size
        return is_commoner & (self._fisher.log_chance(inside, support, size, self._total) <= level)
