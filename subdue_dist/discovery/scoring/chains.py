"""Recursion: copies of a pattern that edges of one label join are one instance."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.discovery.scoring.detailed import DetailedScorer
from subdue_dist.model.embeddings import Copies


class Joints:
    """The edges from one copy to another."""

    def __init__(self, scorer: DetailedScorer, copies: Copies) -> None:
        self._copies, self._catalogue = copies, scorer.part.catalogue
        is_member, edges = scorer.marked(copies), scorer.edges
        edges = edges.take(is_member[edges.source] & is_member[edges.target])
        folding = scorer.fold(copies, edges)
        self._label, self._ends = edges.label[folding.joints], folding.joined_copies

    def counts(self) -> Counter[str]:
        """How many have each label."""
        labels, counts = np.unique(self._label, return_counts=True)
        names = (self._catalogue.labels[label] for label in labels.tolist())
        return Counter(dict(zip(names, counts.tolist(), strict=True)))

    def chained(self, link: str) -> Copies:
        """Chains come in the order of their first copies."""
        is_link = self._label == self._catalogue.label_number(link)
        first = np.arange(len(self._copies))
        _join(self._ends[0][is_link], self._ends[1][is_link], first)
        order = np.argsort(first, kind="stable")
        return replace(self._copies.take(order), link=link, continues=first[order] != order)


@kernel
def _join(one: NDArray[np.intp], other: NDArray[np.intp], first: NDArray[np.intp]) -> None:
    """Union-find. Leaves each copy pointing to the first of its chain."""
    for link in range(len(one)):
        left, right = _root(first, one[link]), _root(first, other[link])
        first[max(left, right)] = min(left, right)
    for copy in range(len(first)):
        first[copy] = first[first[copy]]


@inner
def _root(first: NDArray[np.intp], copy: int) -> int:
    while first[copy] != copy:
        first[copy] = first[first[copy]]
        copy = first[copy]
    return copy
