"""Variables: grow each embedding by a neighbour attached in the same way, whatever its label.

As in SubdueGL (Jonyer, Holder and Cook, 2002), a variable extends the embeddings already found.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, number_rows, spans
from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.lists import starts
from subdue_dist.discovery.scoring.detailed import DetailedScorer
from subdue_dist.discovery.scoring.repeats import scrambled
from subdue_dist.model.embeddings import Embeddings, Variable
from subdue_dist.model.pattern import Edge, Pattern

Attachment = tuple[Edge, ...]
"""The edges that join a further vertex to a pattern."""

_PROPOSALS = 8
_LABELS_SHOWN = 4
_UNDIRECTED, _OUTWARD, _INWARD = range(3)


class Neighbours:
    """Every pair of an embedding and an uncovered vertex beside it, with their attachment."""

    def __init__(self, scorer: DetailedScorer, embeddings: Embeddings) -> None:
        self._scorer, self._copies = scorer, embeddings
        piece, width = scorer.part.piece, embeddings.members.shape[1]
        is_member, edges = scorer.membership(embeddings), scorer.edges
        edges = edges.take(is_member[edges.source] != is_member[edges.target])
        outward = is_member[edges.source]
        place = np.empty(piece.size, np.intp)
        place[embeddings.members.ravel()[::-1]] = np.arange(embeddings.members.size)[::-1]
        row, column = np.divmod(place[np.where(outward, edges.source, edges.target)], width)
        neighbour = np.where(outward, edges.target, edges.source)
        way = np.where(edges.directed, np.where(outward, _OUTWARD, _INWARD), _UNDIRECTED)
        code = (edges.label.astype(np.int64) * width + column) * 3 + way

        pair, firsts = number_rows((row, neighbour))
        self._row, self._neighbour = row[firsts], neighbour[firsts]
        self._codes = code[np.argsort(pair, kind="stable")]
        self._start = starts(np.bincount(pair, minlength=len(firsts)))
        self._digest = np.zeros(len(firsts), np.uint64)
        np.add.at(self._digest, pair, scrambled(code))

    def counts(self) -> Counter[Attachment]:
        """The commonest attachments, each with the most embeddings that it could extend."""
        _, example, attachment = np.unique(self._digest, return_index=True, return_inverse=True)
        rows, neighbours = (
            np.bincount(distinct(attachment << 32 | each) >> 32)
            for each in (self._row, self._neighbour)
        )
        counts = np.minimum(rows, neighbours)
        best = np.argsort(-counts, kind="stable")[:_PROPOSALS].tolist()
        return Counter({self._attachment(example[each]): int(counts[each]) for each in best})

    def attach(self, attachment: Attachment) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows of the embeddings that get a neighbour of their own in this way, and those."""
        codes = np.sort([self._code(edge) for edge in attachment])
        alike = self._digest == scrambled(codes).sum()
        pairs = np.flatnonzero(alike & (np.diff(self._start) == len(codes)))
        actual = self._codes[spans(self._start, pairs)[0]].reshape(-1, len(codes))
        pairs = pairs[(np.sort(actual) == codes).all(axis=1)]
        chosen = np.full(len(self._copies), -1)
        taken = np.zeros(self._scorer.part.piece.size, bool)
        _match_greedily(self._row[pairs], self._neighbour[pairs], chosen, taken)
        rows = np.flatnonzero(chosen >= 0)
        return rows, chosen[rows]

    def _attachment(self, pair: int) -> Attachment:
        new, edges = self._copies.members.shape[1], []
        for code in self._codes[self._start[pair] : self._start[pair + 1]].tolist():
            (label, column), way = divmod(code // 3, new), code % 3
            ends = (new, column) if way == _INWARD else (column, new)
            edges.append(Edge(*ends, self._scorer.part.catalogue.labels[label], way != _UNDIRECTED))
        return tuple(sorted(edges))

    def _code(self, edge: Edge) -> int:
        new = self._copies.members.shape[1]
        way = (_INWARD if edge.source == new else _OUTWARD) if edge.directed else _UNDIRECTED
        return (
            self._scorer.part.catalogue.label_number(edge.label) * new + min(edge[:2])
        ) * 3 + way


def with_vertex(
    embeddings: Embeddings,
    attachment: Attachment,
    vertices: NDArray[np.intp],
    labels: tuple[str, ...],
    value: NDArray[np.intp],
) -> Embeddings:
    """Each embedding with one more vertex, whose label is `labels[value]`."""
    shown = [*labels[:_LABELS_SHOWN], "..."] if len(labels) > _LABELS_SHOWN + 1 else labels
    old = embeddings.pattern
    pattern = Pattern((*old.vertices, "|".join(shown)), old.edges + attachment)
    members = np.column_stack([embeddings.members, vertices]).astype(np.int32)
    grown = replace(embeddings, pattern=pattern, members=members)
    if len(labels) == 1:
        return grown
    values = np.column_stack([value] if embeddings.values is None else [embeddings.values, value])
    variables = (*embeddings.variables, Variable(len(old.vertices), labels))
    return replace(grown, variables=variables, values=values.astype(np.int32))


@kernel
def _match_greedily(
    rows: NDArray[np.intp],
    neighbours: NDArray[np.intp],
    chosen: NDArray[np.intp],
    taken: NDArray[np.bool_],
) -> None:
    for pair in range(len(rows)):
        if chosen[rows[pair]] < 0 and not taken[neighbours[pair]]:
            chosen[rows[pair]], taken[neighbours[pair]] = neighbours[pair], True
