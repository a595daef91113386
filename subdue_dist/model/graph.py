"""The graph as immutable arrays, with its label table."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.classes import SIGNS
from subdue_dist.common.errors import UsageError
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
    """For each vertex, an index into `labels`."""
    source: NDArray[np.int32]
    """For each edge, the position of the vertex at which it starts."""
    target: NDArray[np.int32]
    edge_label: NDArray[np.int32]
    directed: NDArray[np.bool_]
    example_start: NDArray[np.int64]
    """The first vertex of each example, and last the number of vertices."""
    positive: NDArray[np.bool_]
    """Whether each example is positive."""
    ids: NDArray[Any]
    """The input's name for each vertex: int64 if all are plain integers, else objects."""
    classes: tuple[str, ...] | None = None
    """The class of each example, where the input gives one."""
    example_names: tuple[str, ...] | None = None
    """The input's own name for each example, where it names them all."""
    reading: Reading = field(default_factory=Reading)
    """How the labels were made, which patterns for this graph follow."""

    def __post_init__(self) -> None:
        """Compiled code trusts these arrays, so a wrong one is refused here."""
        labels = tuple(self.labels)
        object.__setattr__(self, "labels", labels)
        if not all(isinstance(label, str) for label in labels) or any(
            first >= second for first, second in pairwise(labels)
        ):
            raise UsageError("a graph's labels must be distinct texts, in sorted order")
        vertices = len(self._array("vertex_label", np.int32, None, len(labels)))
        edges = len(self._array("source", np.int32, None, vertices))
        self._array("target", np.int32, edges, vertices)
        self._array("edge_label", np.int32, edges, len(labels))
        self._array("directed", np.bool_, edges, 2)
        examples = len(self._array("positive", np.bool_, None, 2))
        self._array("example_start", np.int64, examples + 1, vertices + 1)
        if not isinstance(self.ids, np.ndarray) or self.ids.shape != (vertices,):
            raise UsageError(
                f"a graph's ids must be an array, with one for each of {vertices} vertices"
            )
        for name in ("classes", "example_names"):
            if (texts := getattr(self, name)) is not None and len(texts) != examples:
                raise UsageError(f"a graph's {name} must be None, or one for each example")
        self._check_examples()

    def _array(self, name: str, dtype: Any, length: int | None, limit: int) -> NDArray[Any]:
        """Checks that the field holds whole numbers below `limit`, and gives it its type."""
        values = np.asarray(getattr(self, name))
        if values.ndim != 1 or length not in (None, len(values)):
            expected = "one dimension" if length is None else f"the length {length}"
            raise UsageError(f"a graph's {name} must have {expected}, not the shape {values.shape}")
        if len(values) and (
            values.dtype.kind not in "iub" or values.min() < 0 or int(values.max()) >= limit
        ):
            raise UsageError(f"a graph's {name} must hold whole numbers from 0 to {limit - 1}")
        object.__setattr__(self, name, values := np.require(values, dtype, ["C", "W"]))
        return values

    def _check_examples(self) -> None:
        sizes = np.diff(self.example_start)
        if self.example_start[0] or sizes.sum() != self.vertex_count or (sizes < 0).any():
            raise UsageError("a graph's example_start must rise from 0 to the number of vertices")
        if len(sizes) > 1:
            example = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
            if (example[self.source] != example[self.target]).any():
                raise UsageError("an edge of the graph joins two examples")

    @property
    def vertex_count(self) -> int:
        return len(self.vertex_label)

    @property
    def edge_count(self) -> int:
        return len(self.source)

    @property
    def example_count(self) -> int:
        return len(self.positive)

    @property
    def example_classes(self) -> tuple[str, ...] | None:
        """`classes`, or else each example's sign if some are negative."""
        if self.classes is not None or self.positive.all():
            return self.classes
        return tuple(SIGNS[not sign] for sign in self.positive.tolist())

    def fingerprint(self) -> str:
        """A digest of all that a search depends on."""
        from subdue_dist.common.mpi.checkpoint import fingerprint

        edges = self.source, self.target, self.edge_label, self.directed
        examples = self.example_start, self.positive, self.classes
        return fingerprint(self.labels, self.vertex_label, edges, examples)

    def example_of(self, vertices: NDArray[np.integer]) -> NDArray[np.intp]:
        return np.searchsorted(self.example_start, vertices, side="right") - 1
