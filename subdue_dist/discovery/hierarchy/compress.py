"""Replaces instances by vertices, level after level, and records how to undo it."""

from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.arrays import distinct, spans
from subdue_dist.common.jit.lists import starts
from subdue_dist.discovery.hierarchy.working_graph import Change, WorkingGraph
from subdue_dist.discovery.scoring.contraction import EdgeTable
from subdue_dist.formats.assemble import select_examples
from subdue_dist.model.derivation import Derivation, Level, NamedEdges, Stage
from subdue_dist.model.embeddings import Embeddings
from subdue_dist.model.graph import Graph
from subdue_dist.model.substructure import Lists, Substructure


class Compressor:
    """The graph as it now is, and how it came to be so."""

    def __init__(self, graph: Graph) -> None:
        self._stage = Stage(graph, np.arange(graph.example_count))
        self._input = Lists(graph.example_start, graph.ids), graph.positive, graph.classes
        self._within = Lists(np.arange(graph.vertex_count + 1), np.arange(graph.vertex_count))
        """The input's vertices that each vertex stands for."""
        self._working: WorkingGraph | None = None
        self._new_within: list[Lists] = []
        """The same for each level that only the working graph has yet."""
        self._levels: list[Level] = []
        self._numbers = count(1)
        self._covered: list[Stage] = []
        self._taken = set(graph.labels)
        if graph.ids.dtype == object:
            named = (id_ for id_ in graph.ids.tolist() if isinstance(id_, str) and "#" in id_)
            self._taken.update(id_.partition("#")[0] for id_ in named)

    @property
    def graph(self) -> Graph:
        """Asking for it ends the working graph."""
        if self._working and self._new_within:
            graph, kept = self._working.assembled()
            lists = [self._within, *self._new_within]
            start = starts(np.concatenate([np.diff(each.start) for each in lists]))
            self._within = _chosen(Lists(start, np.concatenate([e.items for e in lists])), kept)
            self._stage = self._stage._replace(graph=graph)
        self._working, self._new_within = None, []
        return self._stage.graph

    def new_working_graph(self) -> WorkingGraph:
        self._working = WorkingGraph(self.graph)
        self._label_names = np.array(self._working.start.labels, object)
        return self._working

    def derivation(self) -> Derivation:
        last = Stage(self.graph, self._stage.examples)
        return Derivation(*self._input, tuple(self._levels), tuple(self._covered), last)

    def in_input_terms(self, found: Substructure) -> Substructure:
        """With the input's numbers for the examples, and the input's vertices in each instance."""
        found = replace(found, examples=self._stage.examples[found.examples].astype(np.int32))
        if not self._levels:
            return found
        start, positions = self._within_instances(_embeddings(found))
        return replace(found, origins=Lists(start, self._input[0].items[positions]))

    def compress(self, found: Substructure, predefined: int | None = None) -> None:
        """`found` is in the input's terms, and was found in `graph`."""
        self.apply(found, self.new_working_graph().change(_embeddings(found)), predefined)

    def apply(self, found: Substructure, change: Change, predefined: int | None = None) -> None:
        """The same for one that was found in the working graph."""
        assert self._working
        label, overlap_label = self._fresh_labels(predefined)
        contraction = change.contraction
        outside = self._named(self._working, change.before.take(contraction.is_outside))
        links = self._named(self._working, change.before.take(contraction.links))
        new_ids = self._working.apply(change, label, overlap_label)
        overlap = overlap_label if contraction.overlaps else None
        self._levels.append(Level(label, overlap, predefined, found, new_ids, outside, links))
        self._new_within.append(self._within_instances(change.embeddings))

    def _named(self, working: WorkingGraph, edges: EdgeTable) -> NamedEdges:
        examples = working.example[edges.source]
        ends = working.ids[edges.source], working.ids[edges.target]
        labels = self._label_names[edges.label]
        return NamedEdges(self._stage.examples[examples], *ends, labels, edges.directed)

    def remove_covered(self, found: Substructure) -> None:
        """Take away the positive examples that hold an instance."""
        graph, examples = self.graph, self._stage.examples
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
        numbers = count(predefined) if predefined else self._numbers
        names = ((f"{prefix}SUB_{n}", f"{prefix}OVERLAP_{n}") for n in numbers)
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
