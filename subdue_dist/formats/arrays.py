"""Graphs that the caller holds in arrays."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from subdue_dist.common.errors import InputError
from subdue_dist.formats.assemble import (
    UNLABELLED_EDGE,
    UNLABELLED_VERTEX,
    Edges,
    Labels,
    Vertices,
    assemble,
    id_array,
)
from subdue_dist.formats.options import GraphSource
from subdue_dist.formats.values import is_absent, label_text
from subdue_dist.model.graph import Graph


class GraphArrays(NamedTuple):
    """A graph as arrays, lists or pandas columns.

    If `vertex_labels` is given, the ends of an edge are positions in it. If it is None, they may be
    any ids.
    """

    vertex_labels: ArrayLike | None
    sources: ArrayLike
    targets: ArrayLike
    edge_labels: ArrayLike | None = None
    directed: ArrayLike = True
    """For each edge, or one value for all."""


def is_arrays(source: GraphSource) -> bool:
    return isinstance(source, GraphArrays | Mapping | np.ndarray)


def from_arrays(source: GraphSource) -> Graph:
    arrays = _named(source)
    sources = _column(arrays.sources, "sources")
    targets = _column(arrays.targets, "targets", len(sources))
    # A common type would turn numbers into text, or round them.
    is_mixed = sources.dtype.kind != targets.dtype.kind
    ends = np.concatenate([sources, targets], dtype=object if is_mixed else None)
    if arrays.vertex_labels is None:
        ids, ends = _distinct(ends)
        vertices = Vertices(ids, Labels.same(UNLABELLED_VERTEX, len(ids)))
    else:
        labels = _labels(_column(arrays.vertex_labels, "vertex_labels"), UNLABELLED_VERTEX)
        vertices = Vertices(np.arange(len(labels.codes)), labels)
        _check_positions(ends, len(labels.codes))
    edge_labels = Labels.same(UNLABELLED_EDGE, len(sources))
    if arrays.edge_labels is not None:
        edge_labels = _labels(
            _column(arrays.edge_labels, "edge_labels", len(sources)), UNLABELLED_EDGE
        )
    directed = arrays.directed
    if np.ndim(directed):
        directed = _column(directed, "directed", len(sources))
    if not set(np.ravel(directed).tolist()) <= {True, False}:
        raise InputError("directed must be True or False, for all edges or for each")
    return assemble(
        vertices, Edges(ends[: len(sources)], ends[len(sources) :], edge_labels, directed)
    )


def _named(source: GraphSource) -> GraphArrays:
    if isinstance(source, np.ndarray):
        if source.ndim != 2 or source.shape[1] != 2:
            raise InputError(f"an array of edges has the shape (edges, 2), not {source.shape}")
        return GraphArrays(None, source[:, 0], source[:, 1])
    if isinstance(source, Mapping):
        if not {"sources", "targets"} <= source.keys() <= set(GraphArrays._fields):
            keys = ", ".join(GraphArrays._fields)
            raise InputError(f"a graph's arrays need sources and targets, and are named {keys}")
        return GraphArrays(None, (), ())._replace(**source)
    return source


def _column(values: Any, name: str, length: int | None = None) -> NDArray[Any]:
    # NumPy would turn a mixed list into text, and a list of tuples into a matrix.
    column = id_array(values) if isinstance(values, list | tuple) else np.asarray(values)
    if column.ndim != 1 or length not in (None, len(column)):
        expected = "one dimension" if length is None else f"a value for each of {length} edges"
        raise InputError(f"{name} must have {expected}, not the shape {column.shape}")
    return column


def _distinct(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct values, ascending if they are integers, and each value's place among them."""
    if values.dtype.kind in "iu":
        distinct, places = np.unique(values, return_inverse=True)
        return id_array(distinct.tolist()), places
    names, codes = Labels.of(values.tolist())
    if any(map(is_absent, names)):
        raise InputError("an edge lacks its source or its target, which is None or NaN")
    return id_array(names), codes


def _labels(values: NDArray[Any], default: str) -> Labels:
    if values.dtype.kind not in "iu":
        texts = map(label_text, values.tolist())
        return Labels.of(default if text is None else text for text in texts)
    distinct, places = _distinct(values)
    return Labels(list(map(str, distinct.tolist())), places)


def _check_positions(ends: NDArray[Any], vertex_count: int) -> None:
    if ends.dtype.kind not in "iu" and not all(isinstance(end, int | np.integer) for end in ends):
        raise InputError("with vertex_labels, sources and targets must be integer positions in it")
    outside = ends[(ends < 0) | (ends >= vertex_count)]
    if len(outside):
        raise InputError(f"an edge names vertex {outside[0]}, but there are {vertex_count}, from 0")
