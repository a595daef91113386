"""Proposes a substructure for each edge type of a graph, by greedy growth."""

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct
from subdue_dist.common.jit.record_arrays import NONE, table_of
from subdue_dist.discovery.hierarchy import growth
from subdue_dist.discovery.hierarchy.growth import EXTENSION, Growth, Limits, Prices
from subdue_dist.discovery.scoring.variables import with_vertex
from subdue_dist.model.embeddings import Embeddings
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.model.settings import LARGEST_PATTERN, Settings

_UNDIRECTED, _OUTWARD, _INWARD = range(3)


class Proposer:
    def __init__(self, part: Part, prices: Prices, settings: Settings) -> None:
        self._part, self._prices = part, prices
        largest = min(settings.maxsize or LARGEST_PATTERN, growth.MOST_VERTICES)
        # An inexact instance may have other labels too, so growth treats those as variables'.
        self._has_variables = settings.variables
        varying = 1.0 if settings.variables else float(settings.threshold)
        self._limits = Limits(settings.minsize, largest, varying)
        source, target, label, directed, loop = np.repeat(part.catalogue.edge_types, 2, axis=0).T
        at_target = np.arange(len(label)) % 2
        seeds = table_of(
            EXTENSION,
            kind=3 * label + directed * (_OUTWARD + at_target),
            other=np.where(loop, 0, NONE),
            label=np.where(at_target, source, target),
            key=NONE,
        )
        start, roots = part.inverted_index
        self._growth = Growth(
            part.piece.adjacency,
            start,
            roots,
            seeds,
            label=part.piece.vertices.label,
            sign=np.where(part.catalogue.positive, 1, -1).astype(np.int8)[
                part.piece.vertices.example
            ],
            place=np.full(part.piece.size, growth.FREE, np.int32),
            slots=np.zeros(growth.SLOTS, np.int32),
            extensions=np.zeros(growth.SLOTS // 2, EXTENSION),
            seen=np.zeros(growth.SLOTS, np.int64),
            clock=np.zeros(1, np.int64),
            steps=np.zeros(growth.MOST_EDGES, EXTENSION),
        )
        self._sample = np.empty((growth.MOST_INSTANCES, growth.MOST_VERTICES), np.int32)

    def exclude(self, vertices: NDArray[np.integer]) -> None:
        """Keep these out of all later proposals."""
        self._growth.place[vertices] = growth.COVERED

    def gains(self, edge_types: NDArray[np.intp]) -> NDArray[np.float64]:
        """That of each one's proposal, estimated from a sample."""
        gains = np.empty(len(edge_types))
        self._edges = growth.grow_each(
            self._growth, self._sample, edge_types, self._prices, self._limits, gains
        )
        return gains

    def proposal(self, edge_type: int) -> Embeddings:
        """The edge type must be the last that `gains` was given. More instances may fit."""
        room = len(self._part.vertices_with(2 * edge_type))
        members = np.empty((room, min(self._edges + 1, growth.MOST_VERTICES)), np.int32)
        members = members[: growth.grow_again(self._growth, members, edge_type, self._edges)]
        names, attachments = self._part.catalogue.labels, self._attachments()
        embeddings = Embeddings(Pattern((), ()), members[:, :0])
        for vertices, attachment in zip(members.T.astype(np.intp), attachments, strict=False):
            label = self._growth.label[vertices]
            if not self._has_variables and len(label):
                label = np.full_like(label, np.bincount(label).argmax())
            used = distinct(label)
            labels = tuple(names[each] for each in used.tolist())
            embeddings = with_vertex(
                embeddings, tuple(attachment), vertices, labels, used.searchsorted(label)
            )
        return embeddings

    def _attachments(self) -> list[list[Edge]]:
        """For each vertex of the last pattern, its edges to itself and those before it."""
        attachments: list[list[Edge]] = [[]]
        for vertex, kind, other, *_ in self._growth.steps[: self._edges].tolist():
            if other == NONE:
                other = len(attachments)
                attachments.append([])
            label, way = divmod(kind, 3)
            ends = (other, vertex) if way == _INWARD else (vertex, other)
            name = self._part.catalogue.labels[label]
            attachments[other].append(Edge(*ends, name, way != _UNDIRECTED))
        return attachments
