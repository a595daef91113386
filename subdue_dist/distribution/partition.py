"""Divides a graph among the ranks: by whole examples if they balance, else by cutting edges."""

from operator import add

import numpy as np

from subdue_dist.common.errors import UsageError
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.distribution.slices import Slice
from subdue_dist.formats.shards import ranks_of_shards
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.settings import Settings

_LEAST_EDGES = 4_000
"""In a smaller part, too few instances remain to tell a good substructure from chance."""
_LEAST_EDGES_BY_BEAM = 1_000_000
"""With less work than this for each part, cutting an example costs more time than it saves."""


def spread(ranks: Ranks, graph: Graph | None, settings: Settings, may_cut: bool = True) -> Part:
    """Give every rank its part of the master's graph. A spare rank gets an empty one."""
    edges, examples = ranks.broadcast(graph and (graph.edge_count, graph.example_count))
    parts, parts_if_cut = _part_counts(ranks, edges, settings, may_cut)
    if min(parts, examples) > 1 or parts_if_cut > 1:
        return partition(ranks, Slice.scattered(ranks, graph), parts, parts_if_cut, settings.seed)
    whole = Part.whole(graph) if graph else None
    empty = whole and whole.with_piece(whole.piece.restricted(np.empty(0, int)))
    empty = ranks.broadcast(empty)
    return whole or empty


def spread_slices(ranks: Ranks, own: Slice, settings: Settings, may_cut: bool = True) -> Part:
    """The same for a graph that the ranks hold in slices."""
    edges = ranks.allreduce(len(own.edges.source), add)
    return partition(ranks, own, *_part_counts(ranks, edges, settings, may_cut), settings.seed)


def _part_counts(ranks: Ranks, edges: int, settings: Settings, may_cut: bool) -> tuple[int, int]:
    """How many parts to make of whole examples, and how many if examples are cut."""
    if settings.parts and settings.parts > ranks.size:
        raise UsageError(f"{settings.parts} parts need as many ranks, and there are {ranks.size}")
    parts = settings.parts or max(min(ranks.size, edges // _LEAST_EDGES), 1)
    worth_cutting = settings.parts or min(parts, edges * settings.beam // _LEAST_EDGES_BY_BEAM)
    return parts, worth_cutting if may_cut else 1


def partition(ranks: Ranks, own: Slice, parts: int, parts_if_cut: int, seed: int) -> Part:
    """Collective; it uses up the slice. Of more parts than ranks, each rank gets a run, merged."""
    from subdue_dist.distribution.building import build_part
    from subdue_dist.distribution.owners import Assignment, cut, deal_examples

    edge_types, edges = own.take_typed_edges(ranks)
    owner = deal_examples(ranks, own.outline, edges, parts, parts_if_cut)
    if owner is None:
        vertices = len(own.outline.vertex_label)
        assignment = cut(ranks, vertices, edges, len(edge_types), parts_if_cut, seed)
    else:
        assignment = Assignment(owner)
    holder = assignment.owner
    if parts > ranks.size:
        holder = ranks_of_shards(parts, ranks.size).astype(holder.dtype)[holder]
    columns = list(edges)
    del edges
    return build_part(ranks, own, edge_types, columns, assignment, holder)
