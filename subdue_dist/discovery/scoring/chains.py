"""Recursion: embeddings of a pattern that edges of one label join are one instance."""

from collections import Counter
from dataclasses import replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import inner, kernel
from subdue_dist.discovery.scoring.contraction import Contraction, EdgeTable
from subdue_dist.discovery.scoring.detailed import DetailedScorer
from subdue_dist.model.embeddings import Embeddings
from subdue_dist.model.part import Catalogue


class ConnectingEdges:
    """The edges from one embedding to another."""

    def __init__(
        self,
        embeddings: Embeddings,
        edges: EdgeTable,
        contraction: Contraction,
        catalogue: Catalogue,
    ) -> None:
        self._copies, self._catalogue = embeddings, catalogue
        self._label, self._ends = edges.label[contraction.connecting], contraction.joined_embeddings

    @classmethod
    def in_part(cls, scorer: DetailedScorer, embeddings: Embeddings) -> Self:
        is_member, edges = scorer.membership(embeddings), scorer.edges
        edges = edges.take(is_member[edges.source] & is_member[edges.target])
        return cls(embeddings, edges, scorer.contraction(embeddings, edges), scorer.part.catalogue)

    def counts(self) -> Counter[str]:
        """How many have each label."""
        labels, counts = np.unique(self._label, return_counts=True)
        names = (self._catalogue.labels[label] for label in labels.tolist())
        return Counter(dict(zip(names, counts.tolist(), strict=True)))

    def chained(self, link: str) -> Embeddings:
        """Chains come in the order of their first embeddings."""
        is_link = self._label == self._catalogue.label_number(link)
        first = np.arange(len(self._copies))
        _join(self._ends[0][is_link], self._ends[1][is_link], first)
        order = np.argsort(first, kind="stable")
        return replace(self._copies.take(order), link=link, continues=first[order] != order)


@kernel
def _join(one: NDArray[np.intp], other: NDArray[np.intp], first: NDArray[np.intp]) -> None:
    """Union-find. Leaves each embedding pointing to the first of its chain."""
    for link in range(len(one)):
        left, right = _root(first, one[link]), _root(first, other[link])
        first[max(left, right)] = min(left, right)
    for embedding in range(len(first)):
        first[embedding] = first[first[embedding]]


@inner
def _root(first: NDArray[np.intp], embedding: int) -> int:
    while first[embedding] != embedding:
        first[embedding] = first[first[embedding]]
        embedding = first[embedding]
    return embedding
