"""Contrast, straight from its definition, on a table of the examples that hold each pattern."""

import math
from collections import Counter
from functools import cache
from itertools import count

from scipy.stats import fisher_exact

ROUNDING = 1 + 1e-7


@cache
def fisher(inside, support, size, total):
    outside = support - inside
    return fisher_exact([[inside, size - inside], [outside, total - size - outside]]).pvalue


@cache
def least_p(support, size, total):
    possible = range(max(0, support + size - total), min(support, size) + 1)
    return min(fisher(inside, support, size, total) for inside in possible)


def tarone_factor(holders, classes, alpha):
    sizes = list(Counter(classes).values())
    tested = sizes[:1] if len(sizes) == 2 else sizes
    least = [least_p(len(held), size, len(classes)) for held in holders.values() for size in tested]
    return next(k for k in count(1) if sum(p <= alpha / k * ROUNDING for p in least) <= k)


def marking_p(held, name, classes, among):
    """The p-value among some examples, or infinity if the pattern is no commoner in the class."""
    own = {at for at in among if classes[at] == name}
    table = len(held & own), len(held & among), len(own), len(among)
    return fisher(*table) if table[0] * table[3] > table[1] * table[2] else math.inf


def significant(holders, classes, alpha):
    """The factor, and the corrected p-value of each significant pair of a pattern and a class."""
    factor, everyone = tarone_factor(holders, classes, alpha), set(range(len(classes)))
    corrected = {
        (pattern, name): factor * marking_p(held, name, classes, everyone)
        for pattern, held in holders.items()
        for name in set(classes)
    }
    return factor, {pair: p for pair, p in corrected.items() if p <= alpha * ROUNDING}


def check_result(every, short, holders, classes, alpha, key):
    """`every` is a result with `all`, and `key` gives its patterns the form of `holders`' keys."""
    factor, expected = significant(holders, classes, alpha)
    assert every.search.factor == factor
    found = {(key(each.pattern), each.class_name): each for each in every.patterns}
    assert found.keys() == expected.keys()
    assert len(found) == len(every.patterns) == every.search.significant
    for (pattern, name), each in found.items():
        assert math.isclose(each.p, expected[pattern, name], rel_tol=1e-6)
        assert +Counter(each.counts) == Counter(classes[at] for at in holders[pattern])
        assert set(each.examples) == {at for at in holders[pattern] if classes[at] == name}
    for name in set(classes):
        left = set(range(len(classes)))
        for each in (each for each in short.patterns if each.class_name == name):
            held = holders[key(each.pattern)]
            assert (key(each.pattern), name) in expected
            assert factor * marking_p(held, name, classes, left) <= alpha * ROUNDING
            assert +Counter(each.new_counts) == Counter(classes[at] for at in held & left)
            left -= held
        for pattern in (pattern for pattern, marked in expected if marked == name):
            assert factor * marking_p(holders[pattern], name, classes, left) > alpha
    return len(found)


def related_classes(rng, kinds):
    """Two or three classes that mostly follow each example's kind."""
    names = rng.choice(["ab", "ab", "abc"])
    return [names[kind % len(names)] if rng.random() < 0.9 else rng.choice(names) for kind in kinds]
