"""Calls the kernels that only several ranks, or a long search, would reach from a command."""

import numpy as np

from subdue_dist.common.jit.gather import gathered
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.discovery.distributed.boundary import _heavy_neighbours, _open_arcs
from subdue_dist.discovery.distributed.halo import Directory
from subdue_dist.distribution.clustering import clusters_of
from subdue_dist.distribution.routing import Route
from subdue_dist.formats.assemble import pattern_graph
from subdue_dist.isomorphism.examples import ExampleIndex, ExampleSearch
from subdue_dist.isomorphism.images.domains import DOMAIN, Domains
from subdue_dist.isomorphism.images.probing import _confirm, _refute
from subdue_dist.isomorphism.inexact.edit_distance import edit_distance
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern

_MANY_ITEMS = 1 << 20


def call_rare_kernels() -> None:
    square = _unlabelled((0, 1), (1, 2), (2, 3), (3, 0))
    part = Part.whole(pattern_graph(square))
    _as_on_ranks(part)
    _as_after_backjumping(part, square)
    # Both rounds of branching are given up, which leaves the greedy search.
    stops = iter([True, True])
    edit_distance(square, _unlabelled((0, 1), (0, 2), (0, 3)), lambda: next(stops, False))


def _unlabelled(*ends: tuple[int, int]) -> Pattern:
    return Pattern(("v",) * 4, tuple(Edge(source, target, "e", False) for source, target in ends))


def _as_on_ranks(part: Part) -> None:
    vertices = np.arange(4, dtype=np.int32)
    clusters_of(Ranks(), 4, (vertices[:-1], vertices[1:]), vertices[:0], 2, 0)
    route = Route(Ranks(), np.zeros_like(vertices))
    route.reply(route.send(vertices))
    for dtype in (np.int32, np.uint8):
        gathered(np.zeros(1, dtype), np.zeros(_MANY_ITEMS, np.int32))
    Directory(Ranks(), part).rows(vertices, np.ones(2, bool), np.zeros(4, bool))
    _heavy_neighbours(part.piece.adjacency, np.zeros(2, np.uint8), np.ones(4, bool), vertices)
    _open_arcs(part.piece.adjacency, 0, vertices, np.ones(4, bool), vertices.reshape(2, 2))


def _as_after_backjumping(part: Part, pattern: Pattern) -> None:
    search = ExampleSearch(ExampleIndex(part), pattern, np.arange(1), limit=1, most_steps=1)
    for _ in search.slices():
        pass
    first = np.zeros(1, np.int32)
    domains = Domains(np.zeros(1, DOMAIN), np.zeros(1, np.uint8), first)
    _confirm(domains, first, first)
    _refute(domains, first[0], 0)
