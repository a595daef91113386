"""The matchers that give edges by number, against trying every mapping in small multigraphs."""

from collections import Counter
from itertools import permutations
from random import Random

import numpy as np

from subdue_dist.analysis.anomalies.data import Data
from subdue_dist.analysis.anomalies.matches import matches
from subdue_dist.analysis.anomalies.normal import normal_of
from subdue_dist.isomorphism.edge_disjoint import Packer
from subdue_dist.model.edge_types import EdgeColumns
from subdue_dist.model.steps import Step
from subdue_dist.model.typed_graph import LabelledGraph

VERTICES, EDGES, SEEDS = 7, 12, range(48)


def random_case(seed):
    """A graph with loops and parallel edges, and the vertices and edges of a connected part."""
    random = Random(seed)
    ends = np.array(random.choices(range(VERTICES), k=2 * EDGES), np.int32).reshape(2, -1)
    label = np.array(random.choices(range(1 + seed % 2), k=VERTICES), np.int32)
    directed = np.array([random.random() < seed % 3 / 2 for _ in range(EDGES)])
    edges = EdgeColumns(*ends, np.zeros(EDGES, np.int32), directed)
    data = Data(LabelledGraph("ab", label, edges), None)
    vertices, chosen = [int(data.incidence.source[0])], []
    for edge in range(EDGES):
        own = ends[:, edge].tolist()
        if len(chosen) < 2 + seed % 3 and set(own) & set(vertices):
            vertices = [*dict.fromkeys(vertices + own)]
            chosen.append(edge)
    return data, vertices, chosen


def described(data, edges, moved=None):
    source, target, _, directed = (column.tolist() for column in data.arrays.edges)
    pairs = ([(moved or range(VERTICES))[end[e]] for end in (source, target)] for e in edges)
    return Counter(
        (directed[edge], *(pair if directed[edge] else sorted(pair)))
        for edge, pair in zip(edges, pairs, strict=True)
    )


def mappings(data, vertices, edges, among):
    available, label = described(data, among), data.vertex_label.tolist()
    return [
        image
        for image in permutations(range(VERTICES), len(vertices))
        if all(label[v] == label[w] for v, w in zip(vertices, image, strict=True))
        and described(data, edges, dict(zip(vertices, image, strict=True))) <= available
    ]


def assert_are_instances(data, vertices, edges, rows):
    for image, used in rows:
        assert len(set(image)) == len(vertices) and len(set(used)) == len(edges)
        assert (data.vertex_label[image] == data.vertex_label[vertices]).all()
        moved = dict(zip(vertices, image, strict=True))
        assert described(data, used) == described(data, edges, moved)


def test_edge_disjoint_instances_leave_room_for_no_other():
    for seed in SEEDS:
        data, vertices, edges = random_case(seed)
        steps = tuple(
            Step(u, uv, v) if u <= v else Step(v, vu, u)
            for u, v, uv, vu in normal_of(data, vertices, edges).arcs
        )
        images, used = (each.tolist() for each in Packer(data).pack(steps))
        assert_are_instances(data, vertices, edges, zip(images, used, strict=True))
        left = set(range(EDGES)).difference(*used)
        assert len(left) == EDGES - len(used) * len(edges)
        assert not mappings(data, vertices, edges, left)


def test_every_image_has_an_exact_anchored_match():
    for seed in SEEDS:
        data, vertices, edges = random_case(seed)
        normal = normal_of(data, vertices, edges)
        found = matches(data, normal, lambda: False)
        is_exact = (data.edge_type[found.edges] == data.edge_type[edges]) & (found.edges >= 0)
        sources = found.vertices[:, [arc.source for arc in normal.arcs]]
        is_exact &= (data.incidence.source[found.edges] == sources) | ~data.arrays.edges[3][edges]
        images, used = (each[is_exact.all(axis=1)].tolist() for each in found)
        assert_are_instances(data, vertices, edges, zip(images, used, strict=True))
        ours, plain = (
            {pair for image in each for pair in zip(normal.orbits, image, strict=True)}
            for each in (images, mappings(data, vertices, edges, range(EDGES)))
        )
        assert ours == plain
