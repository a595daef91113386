"""The search under measures that count examples."""

import random
from collections import Counter

import numpy as np
import pytest

from subdue_dist import Edge, Pattern, discover
from subdue_dist.discovery.scoring.measure import Separation, information_gain, named_measure
from subdue_dist.discovery.scoring.scorer import Scorer
from subdue_dist.discovery.search.extend import extended
from subdue_dist.discovery.search.occurrence_cache import OccurrenceCache
from subdue_dist.formats.assemble import as_patterns
from subdue_dist.model.part import Part
from tests import definitions as plain
from tests.analysis import labelled


def holds(example, pattern):
    return next(plain.embeddings(pattern, example), None) is not None


@pytest.mark.parametrize("beam", [3, 4, 8])
@pytest.mark.parametrize("kind", [{}, {"pendants": True}, {"size": 12}])
def test_a_motif_is_found_although_its_parts_are_everywhere(beam, kind):
    for seed in range(3):
        graph, _ = labelled.one_motif(seed, **kind)
        assert discover(graph, beam=beam).substructures[0].value == 1


def test_a_long_plateau_is_crossed():
    rings = [labelled.cycle("a" * 15)] * 3 + [labelled.cycle("a" * 20)] * 3
    best = discover(plain.make_graph(rings, [True] * 3 + [False] * 3)).substructures[0]
    assert best.value == 1 and plain.isomorphic(best.pattern, rings[0])


def test_the_best_has_no_edge_that_it_does_not_need():
    for seed in range(3):
        graph, _ = labelled.one_motif(seed, count=6, pendants=True)
        assert "thing" not in discover(graph).substructures[0].pattern.vertices


def test_a_cache_says_which_examples_hold_each_child():
    checked = 0
    for seed in range(25):
        rng = random.Random(seed)
        examples = [plain.random_pattern(rng, 5, 7, labels=1 + seed % 2) for _ in range(4)]
        graph = plain.make_graph(examples)
        part = Part.whole(graph)
        cache = OccurrenceCache(
            Scorer(part, named_measure("setcover", part.catalogue), lambda: False)
        )
        table = cache.single_edges
        for _ in range(3):
            children = [
                extended(table.parent, key, part.catalogue) for key in table.keys[1:].tolist()
            ]
            for item, child in enumerate(children, 1):
                holders = [n for n, each in enumerate(as_patterns(graph)) if holds(each, child)]
                assert sorted(table.example[table.item == item]) == holders
                assert cache.support_set(child).examples.tolist() == holders
                checked += 1
            if children:
                table = cache.extensions(rng.choice(children), True)
    assert checked > 300


def test_a_cache_counts_overlapping_instances():
    path = Pattern(tuple("aaa"), (Edge(0, 1, "-", False), Edge(1, 2, "-", False)))
    part = Part.whole(plain.make_graph([labelled.cycle("a" * size) for size in (3, 5, 9)]))
    cache = OccurrenceCache(Scorer(part, named_measure("setcover", part.catalogue), lambda: False))
    assert cache.numbers(path, 8).tolist() == [3, 5, 8]


def test_information_gain_and_its_upper_bound():
    def bits(classes):
        return sum(-n * plain.lg(n / len(classes)) for n in Counter(classes).values())

    rng = random.Random(0)
    for _ in range(50):
        classes = rng.choices(range(3), k=12)
        counts, totals = (np.bincount(each, minlength=3) for each in (classes[:7], classes))
        gain = bits(classes) - bits(classes[:7]) - bits(classes[7:])
        assert information_gain(counts, totals) == pytest.approx(gain)
        upper_bound = Separation(np.array(classes), 3, information_gain).upper_bound(counts, totals)
        fewer = np.array(list(np.ndindex(*(counts + 1))))
        assert information_gain(fewer, totals).max() <= max(upper_bound, gain) + 1e-9
