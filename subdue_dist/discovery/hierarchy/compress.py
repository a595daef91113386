"""Replaces instances by vertices, level after level, and records how to undo it."""

from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, spans
from subdue_dist.common.jit.lists import starts
from subdue_dist.discovery.scoring.contraction import OVERLAP, Contraction, EdgeTable
from subdue_dist.formats.assemble import (
    Edges,
    Examples,
    Labels,
    Vertices,
    assemble,
    select_examples,
)
from subdue_dist.model.derivation import Derivation, Level, Stage
from subdue_dist.model.embeddings import Embeddings
from subdue_dist.model.graph import Graph
from subdue_dist.model.substructure import Lists, Substructure


class Compressed(NamedTuple):
    graph: Graph
    contraction: Contraction
    origin: NDArray[np.intp]
    """For each vertex, its instance; or else the number of instances plus its old position."""
    new_ids: NDArray[np.object_]


def compress(graph: Graph, embeddings: Embeddings, label: str, overlap_label: str) -> Compressed:
    """In each example the new vertices come first. Their ids are `label#1`, `label#2` and so on."""
    edges = EdgeTable(graph.source, graph.target, graph.edge_label, graph.directed)
    number_of = {name: number for number, name in enumerate(graph.labels)}
    contraction = Contraction(embeddings, edges, graph.vertex_count, number_of.__getitem__)
    new = contraction.count
    anchor = np.empty(new, np.intp)
    anchor[embeddings.instance] = embeddings.anchors
    kept = np.flatnonzero(~contraction.is_member)
    example = graph.example_of(np.append(anchor, kept))
    origin = np.append(np.arange(new), new + kept)[np.argsort(example, kind="stable")]
    position = np.empty(new + graph.vertex_count, np.int32)
    position[origin] = np.arange(len(origin))

    names = (*graph.labels, label, overlap_label)
    new_ids = np.array([f"{label}#{number}" for number in range(1, new + 1)], object)
    labels = np.append(np.full(new, len(names) - 2, np.int32), graph.vertex_label)
    vertices = Vertices(np.append(new_ids, graph.ids)[origin], Labels(names, labels[origin]))
    source, target, edge_label, directed = contraction.contracted_edges(
        np.arange(graph.vertex_count)
    )
    edge_label = np.where(edge_label == OVERLAP, len(names) - 1, edge_label).astype(np.int32)
    contracted = Edges(position[source], position[target], Labels(names, edge_label), directed)
    sizes = np.bincount(example, minlength=graph.example_count)
    examples = Examples(starts(sizes), graph.positive, graph.classes, graph.example_names)
    return Compressed(assemble(vertices, contracted, examples), contraction, origin, new_ids)


class Compressor:
    """The graph as it now is, and how it came to be so."""

    def __init__(self, graph: Graph) -> None:
        self._stage = Stage(graph, np.arange(graph.example_count))
        self._input = Lists(graph.example_start, graph.ids), graph.positive, graph.classes
        self._within = Lists(np.arange(graph.vertex_count + 1), np.arange(graph.vertex_count))
        """The input's vertices that each vertex stands for."""
        self._levels: list[Level] = []
        self._covered: list[Stage] = []
        self._taken = set(graph.labels)
        if graph.ids.dtype == object:
            named = (id_ for id_ in graph.ids.tolist() if isinstance(id_, str) and "#" in id_)
            self._taken.update(id_.partition("#")[0] for id_ in named)

    @property
    def graph(self) -> Graph:
        return self._stage.graph

    def derivation(self) -> Derivation:
        return Derivation(*self._input, tuple(self._levels), tuple(self._covered), self._stage)

    def in_input_terms(self, found: Substructure) -> Substructure:
        """With the input's numbers for the examples, and the input's vertices in each instance."""
        found = replace(found, examples=self._stage.examples[found.examples].astype(np.int32))
        if not self._levels:
            return found
        start, positions = self._within_instances(_embeddings(found))
        return replace(found, origins=Lists(start, self._input[0].items[positions]))

    def compress(self, found: Substructure, predefined: int | None = None) -> None:
        """`found` is in the input's terms."""
        stage, embeddings = self._stage, _embeddings(found)
        label, overlap_label = self._fresh_labels(predefined)
        graph, contraction, origin, new_ids = compress(
            stage.graph, embeddings, label, overlap_label
        )
        touches = (
            contraction.is_member[stage.graph.source] | contraction.is_member[stage.graph.target]
        )
        edges = stage.edges(touches & contraction.is_outside), stage.edges(contraction.links)
        overlap = overlap_label if contraction.overlaps else None
        self._levels.append(Level(label, overlap, predefined, found, new_ids, *edges))
        new, old = self._within_instances(embeddings), self._within
        start = np.append(new.start[:-1], old.start + len(new.items))
        self._within = _chosen(Lists(start, np.append(new.items, old.items)), origin)
        self._stage = stage._replace(graph=graph)

    def remove_covered(self, found: Substructure) -> None:
        """Take away the positive examples that hold an instance."""
        graph, examples = self._stage
        covered = np.isin(examples, found.examples[found.positive])
        removed, self._stage = (
            Stage(select_examples(graph, np.flatnonzero(chosen)), examples[chosen])
            for chosen in (covered, ~covered)
        )
        self._covered.append(removed)
        kept = np.repeat(~covered, np.diff(graph.example_start))
        self._within = _chosen(self._within, np.flatnonzero(kept))

    def _within_instances(self, embeddings: Embeddings) -> Lists:
        rows, columns = np.nonzero(embeddings.members >= 0)
        slots, member = spans(self._within.start, embeddings.members[rows, columns])
        pairs = distinct(embeddings.instance[rows][member] << 32 | self._within.items[slots])
        start = np.searchsorted(pairs >> 32, np.arange(embeddings.instance_count + 1))
        return Lists(start, pairs & 0xFFFFFFFF)

    def _fresh_labels(self, predefined: int | None) -> tuple[str, str]:
        """A number is passed over if the input uses it, as one that was compressed before does."""
        prefix = "PS_" if predefined else ""
        names = ((f"{prefix}SUB_{n}", f"{prefix}OVERLAP_{n}") for n in count(predefined or 1))
        labels = next(filter(self._taken.isdisjoint, names))
        self._taken.update(labels)
        return labels


def _embeddings(found: Substructure) -> Embeddings:
    return (
        Embeddings(found.pattern, found.positions) if found.embeddings is None else found.embeddings
    )


def _chosen(lists: Lists, chosen: NDArray[np.intp]) -> Lists:
    slots, _ = spans(lists.start, chosen)
    return Lists(starts(np.diff(lists.start)[chosen]), lists.items[slots])
