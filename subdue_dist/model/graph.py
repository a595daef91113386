"""The graph as immutable arrays, with its label table."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.notebook import Drawn
from subdue_dist.model.reading import Reading


@dataclass(frozen=True, eq=False)
class Graph(Drawn):
    """One or more labelled examples. Vertices and edges are known by their position.

    The vertices of an example are consecutive and in the input's order, on which the description
    length depends. No edge joins two examples.
    """

    labels: tuple[str, ...]
    """Every vertex and edge label in use, once, sorted."""
    vertex_label: NDArray[np.int32]
    source: NDArray[np.int32]
    target: NDArray[np.int32]
    edge_label: NDArray[np.int32]
    directed: NDArray[np.bool_]
    example_start: NDArray[np.int64]
    """The first vertex of each example, and last the number of vertices."""
    positive: NDArray[np.bool_]
    """For each example."""
    ids: NDArray[Any]
    """The input's name for each vertex: int64 if all are plain integers, else objects."""
    classes: tuple[str, ...] | None = None
    """The class of each example, where the input gives one."""
    example_names: tuple[str, ...] | None = None
    """The input's own name for each example, where it names them all."""
    reading: Reading = field(default_factory=Reading)
    """How the labels were made, which patterns for this graph follow."""

    @property
    def vertex_count(self) -> int:
        return len(self.vertex_label)

    @property
    def edge_count(self) -> int:
        return len(self.source)

    @property
    def example_count(self) -> int:
        return len(self.positive)

    def fingerprint(self) -> str:
        """A digest of all that a search depends on."""
        from subdue_dist.common.mpi.checkpoint import fingerprint

        edges = self.source, self.target, self.edge_label, self.directed
        examples = self.example_start, self.positive, self.classes
        return fingerprint(self.labels, self.vertex_label, edges, examples)

    def example_of(self, vertices: NDArray[np.integer]) -> NDArray[np.intp]:
        return np.searchsorted(self.example_start, vertices, side="right") - 1
