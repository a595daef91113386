"""The patterns with one edge more than a frequent one.

Each pattern is grown from just one parent, so no rank needs to remember any (McKay, 1998). The
parent lacks a leaf if there is one, and otherwise an edge of a cycle. So cycles are closed while a
pattern is small, and all that is grown from them starts with their few images.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.jit.compile import kernel
from subdue_dist.common.jit.record_arrays import Ints
from subdue_dist.isomorphism.images.domains import LabelIndex, edges_of_types
from subdue_dist.isomorphism.images.support import ImageSearch
from subdue_dist.model.adjacency import TYPE_SHIFT, Adjacency, breadth_first
from subdue_dist.model.part import Catalogue, Part, Piece
from subdue_dist.model.pattern import Edge, Pattern, without_edge
from subdue_dist.model.symmetry import Symmetry


class Extension(NamedTuple):
    bound: int
    """On the support."""
    pattern: Pattern
    """The new edge is its last, and so is the new vertex if there is one."""


def edge_supports(catalogue: Catalogue) -> NDArray[np.int64]:
    """For each edge type. A symmetric one has no vertices with its second half-edge type."""
    at_source, at_target = catalogue.vertices_per_type.reshape(-1, 2).T
    return np.where(at_target > 0, np.minimum(at_source, at_target), at_source)


def frequent_index(whole: Part, threshold: int) -> LabelIndex:
    """Of the frequent edges alone, renumbered so that their ends lie close in memory."""
    piece = edges_of_types(whole, np.repeat(edge_supports(whole.catalogue) >= threshold, 2))
    order, adjacency = breadth_first(piece.adjacency)
    return LabelIndex(whole.with_piece(Piece(piece.vertices.take(order), adjacency)))


def single_edges(catalogue: Catalogue, threshold: int) -> Iterator[Pattern]:
    for edge_type in np.flatnonzero(edge_supports(catalogue) >= threshold).tolist():
        facts = catalogue.edge_type_of(2 * edge_type)
        vertex = Pattern((catalogue.labels[facts.source_label],), ())
        yield _extended(vertex, catalogue, 2 * edge_type, 0, 0 if facts.loop else 1)


def extensions(index: LabelIndex, search: ImageSearch, threshold: int) -> list[Extension]:
    """Every one for which enough images have a spare edge, some of them more than once."""
    pattern, catalogue, size = search.pattern, index.catalogue, len(search.pattern.vertices)
    spare = {at: _spare_edges(index, search, at, threshold) for at in search.representatives}
    found = []
    for vertex, own in spare.items():
        for half_type, bound in own.items():
            facts = catalogue.edge_type_of(half_type)
            reverse = half_type ^ (not facts.is_symmetric)
            ends = {vertex: bound}
            if not facts.loop:
                ends = {
                    other: spare[first].get(reverse, 0)
                    for other, first in enumerate(search.firsts)
                    if other != vertex and first >= vertex
                }
                ends[size] = int(catalogue.vertices_per_type[reverse])
            found += [
                Extension(min(bound, far), _extended(pattern, catalogue, half_type, vertex, other))
                for other, far in ends.items()
                if far >= threshold
            ]
    return found


def children(parent: Pattern, larger: Iterable[Pattern], catalogue: Catalogue) -> list[Pattern]:
    """Those of the larger patterns that are to be grown from this one, each once."""
    return list(dict.fromkeys(each for each in larger if _is_child(parent, each, catalogue)))


def _is_child(parent: Pattern, pattern: Pattern, catalogue: Catalogue) -> bool:
    """Whether the last edge is the one to remove, by rules that ignore the numbering."""
    edges, last = pattern.edges, len(pattern.edges) - 1
    degree = Counter(end for edge in edges for end in edge[:2])
    tied = [at for at, edge in enumerate(edges) if 1 in (degree[edge.source], degree[edge.target])]
    tied = tied or [at for at in range(last + 1) if without_edge(pattern, at).is_connected()]
    if last not in tied:
        return False
    # The commonest edge goes, as that leaves the parent with the fewest candidates.
    keys = {at: _commonness(pattern, edges[at], catalogue) for at in tied}
    if max(keys.values()) > keys[last]:
        return False
    tied = [at for at in tied if keys[at] == keys[last]]
    if len(tied) == 1:
        return True
    orbits = Symmetry(pattern).orbits()
    ends = {at: sorted(orbits[end] for end in edges[at][:2]) for at in tied}
    if max(ends.values()) > ends[last]:
        return False
    return not any(without_edge(pattern, at) < parent for at in tied[:-1] if ends[at] == ends[last])


def _commonness(pattern: Pattern, edge: Edge, catalogue: Catalogue) -> tuple[int, int]:
    half_types = catalogue.half_edge_types_of(pattern.vertices, edge)
    assert half_types is not None
    return min(catalogue.vertices_per_type[each] for each in half_types), min(half_types)


def _extended(
    pattern: Pattern, catalogue: Catalogue, half_type: int, vertex: int, other: int
) -> Pattern:
    """With an edge that has this half-edge type at `vertex`. `other` may be a new vertex."""
    facts, labels, vertices = catalogue.edge_type_of(half_type), catalogue.labels, pattern.vertices
    is_target = half_type & 1
    if other == len(vertices):
        vertices += (labels[facts.source_label if is_target else facts.target_label],)
    source, target = (other, vertex) if is_target and facts.directed else (vertex, other)
    edge = Edge(source, target, labels[facts.label], facts.directed)
    return Pattern(vertices, (*pattern.edges, edge))


def _spare_edges(
    index: LabelIndex, search: ImageSearch, vertex: int, threshold: int
) -> dict[int, int]:
    """For each half-edge type, how many images have more such edges than the pattern's vertex."""
    used, counts = np.zeros((2, len(index.catalogue.vertices_per_type)), np.int32)
    for (_, half_type), edges in search.contacts[vertex].items():
        used[half_type] += edges
    _count_spare(index.adjacency, search.images(vertex), used, counts)
    enough = np.flatnonzero(counts >= threshold)
    return dict(zip(enough.tolist(), counts[enough].tolist(), strict=True))


@kernel
def _count_spare(adjacency: Adjacency, images: Ints, used: Ints, counts: Ints) -> None:
    for vertex in images:
        previous, alike = -1, 0
        for slot in range(adjacency.start[vertex], adjacency.start[vertex + 1]):
            half_type = adjacency.entry[slot] >> TYPE_SHIFT
            alike = alike + 1 if half_type == previous else 0
            counts[half_type] += alike == used[half_type]
            previous = half_type
