"""Patterns and ranked places in the input's labels, with like deviations together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.normal import Normal
from subdue_dist.analysis.anomalies.ranking import Place
from subdue_dist.analysis.anomalies.result import (
    Anomaly,
    Deviation,
    NormalPattern,
    PlainEdge,
    Shape,
)
from subdue_dist.model.embeddings import ABSENT


class _Totals(NamedTuple):
    by_label: NDArray[np.intp]
    """The vertices of the normal data."""
    by_type: NDArray[np.intp]
    """The edges of the judged data."""


def described(
    data: Data, normals: Sequence[Normal], patterns: Sequence[NormalPattern], ranked: list[Place]
) -> list[Anomaly]:
    is_judged = data.incidence.source >= data.judged_from
    totals = _Totals(
        np.bincount(data.vertex_label[: data.counted_to]),
        np.bincount(data.edge_type[is_judged]),
    )
    groups: dict[object, list[Anomaly]] = {}
    for place in ranked:
        normal = normals[place.pattern]
        anomaly = _anomaly(data, patterns[place.pattern].shape, normal, place, totals)
        same = tuple((normal.orbits[each.near], *each[4:]) for each in anomaly.deviations)
        groups.setdefault((place.pattern, same), []).append(anomaly)
    return [replace(each, group=at) for at, group in enumerate(groups.values()) for each in group]


def _anomaly(data: Data, usual: Shape, normal: Normal, place: Place, totals: _Totals) -> Anomaly:
    graph, first = data.incidence, place.findings[0]
    vertices, edges, numbers = list(first.vertices), list(first.edges), []
    for finding in place.findings:
        if finding.kind == "added":
            far = data.other_end(finding.edge, vertices[finding.near])
            vertices += [far] * (far not in vertices)
            edges.append(finding.edge)
            numbers.append((vertices.index(far), len(edges) - 1))
        else:
            source, target, _, _ = normal.arcs[finding.arc]
            numbers.append((source + target - finding.near, finding.arc))

    def plain(edge: int) -> PlainEdge:
        source, target = vertices.index(graph.source[edge]), vertices.index(graph.target[edge])
        return data.pattern_edge(source, target, data.edge_type[edge])

    shape = Shape(
        tuple(None if at == ABSENT else data.labels[data.vertex_label[at]] for at in vertices),
        tuple(None if edge == ABSENT else plain(edge) for edge in edges),
    )
    deviations = tuple(
        Deviation(
            *(each.kind, each.near, far, edge),
            *(usual.branch(each.near, edge), shape.branch(each.near, edge), each.counts),
            int(totals.by_label[normal.labels[each.near]]),
            0 if edges[edge] == ABSENT else int(totals.by_type[data.edge_type[edges[edge]]]),
        )
        for each, (far, edge) in zip(place.findings, numbers, strict=True)
    )
    positions = tuple(None if at == ABSENT else at - data.judged_from for at in vertices)
    return Anomaly(
        place.score, place.pattern, 0, deviations, positions, shape, usual, not data.is_own_normal
    )
