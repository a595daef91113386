"""Large repeated subgraphs whose middle-sized fragments are worth less than their small ones."""

import random

import pytest

from subdue_dist import Edge, Pattern, discover
from subdue_dist.discovery.search import beam
from subdue_dist.discovery.search.alignment import aligned_patterns
from subdue_dist.model.part import Part
from tests import definitions as plain


def copies(size, labels, count, noise, directed):
    """A random motif, and one shuffled graph of its copies with some edges between them."""
    rng = random.Random(1)
    ends = {(rng.randrange(vertex), vertex) for vertex in range(1, size)}
    while len(ends) < 1.5 * size:
        ends.add(tuple(sorted(rng.sample(range(size), 2))))
    names = rng.choices(labels, k=size)
    place = rng.sample(range(size * count), size * count)
    pairs = [(place[n * size + s], place[n * size + t]) for n in range(count) for s, t in ends]
    pairs += [rng.sample(place, 2) for _ in range(int(noise * len(pairs)))]
    vertices = tuple(names[index % size] for index in sorted(place, key=place.__getitem__))
    motif = Pattern(tuple(names), tuple(Edge(*each, "x", directed) for each in ends))
    whole = Pattern(vertices, tuple(Edge(*each, "x", directed) for each in pairs))
    return motif, plain.make_graph([whole])


@pytest.mark.parametrize(
    ("size", "labels", "count", "noise", "directed"),
    [
        (30, "a", 10, 0, False),
        (30, "ab", 40, 0.03, False),
        (60, "a", 30, 0.02, True),
        (100, "ab", 20, 0, False),
    ],
)
def test_the_whole_motif_is_found(size, labels, count, noise, directed):
    motif, graph = copies(size, labels, count, noise, directed)
    best = discover(graph).substructures[0]
    assert best.pattern == motif
    assert len(best.instances) >= count * (1 - 5 * noise)  # noise lets one spoil two copies


def test_a_motif_in_which_two_vertices_look_alike_is_found():
    motif, _ = copies(28, "a", 1, 0, False)
    twins = [Edge(twin, end, "x", False) for twin in (28, 29) for end in (0, 1)]
    motif = Pattern(("a",) * 30, (*motif.edges, *twins))
    part = Part.whole(plain.make_graph([motif] * 50))
    assert motif in [pattern for pattern, _ in aligned_patterns(part, 18, 1000)]


def test_a_narrow_beam_alone_climbs_to_the_motif(monkeypatch):
    monkeypatch.setattr(beam, "aligned_patterns", lambda *arguments: ())
    motif, graph = copies(30, "a", 10, 0, False)
    assert discover(graph).substructures[0].pattern == motif


def test_a_star_on_a_few_hubs_is_not_followed_to_its_end():
    leaves = [Edge(hub, 3 + 300 * hub + n, "x", True) for hub in range(3) for n in range(300)]
    pairs = [Edge(903 + 2 * n, 904 + 2 * n, "y", True) for n in range(100)]
    graph = plain.make_graph([Pattern(("h",) * 3 + ("l",) * 1100, (*leaves, *pairs))])
    assert max(len(each.vertices) for each, _ in discover(graph).iterations[0].trail) < 200
