import random
from itertools import combinations

import pytest

import treemine
from tests.trees.definitions import RULES, forest_of, occurs_at, random_trees, subtrees
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.model.forest import Forest


def flat(tree):
    forest = forest_of([tree])
    return [forest.labels[label] for label in forest.label], forest.parent.tolist()


def assert_is_mapping(images, labels, parents, forest, match, ordered):
    assert [forest.labels[forest.label[image]] for image in images] == list(labels)
    for node, parent in enumerate(parents[1:], 1):
        assert images[parent] < images[node] < forest.end[images[parent]]
        assert match != "induced" or forest.parent[images[node]] == images[parent]
    for left, right in combinations(range(len(labels)), 2):
        if parents[left] == parents[right] and match != "homomorphic":
            pair = images[left], images[right]
            first, second = pair if ordered else sorted(pair)
            assert forest.end[first] <= second


@pytest.mark.parametrize(("match", "ordered"), RULES)
def test_equals_the_definitions(match, ordered):
    rng, found = random.Random(0), 0
    for _ in range(60):
        alphabet = rng.choice(["a", "ab", "abc"])
        trees = random_trees(rng, nodes=10, labels=alphabet)
        forest, places = forest_of(trees), [place for tree in trees for place in subtrees(tree)]
        matcher = SubtreeMatcher(forest, match, ordered)
        for pattern in random_trees(rng, trees=25, nodes=6, labels=alphabet):
            expected = [n for n, at in enumerate(places) if occurs_at(pattern, at, match, ordered)]
            assert matcher.roots(*flat(pattern)).tolist() == expected
            mappings = matcher.mappings(*flat(pattern))
            assert mappings[:, 0].tolist() == expected
            for images in mappings:
                assert_is_mapping(images, *flat(pattern), forest, match, ordered)
            found += len(expected)
    assert found > 500


@pytest.mark.parametrize("match", ["induced", "embedded"])
def test_branches_that_compete_for_the_same_children(match):
    """Each branch fits some of the children, so a match is a system of distinct representatives."""
    rng, outcomes = random.Random(1), set()
    for _ in range(150):
        offers = [rng.sample("vwxyz", rng.randint(1, 3)) for _ in range(6)]
        wanted = rng.choices("vwxyz", k=rng.randint(4, 6))
        tree = "r", tuple(("c", tuple((leaf, ()) for leaf in offer)) for offer in offers)
        pattern = "r", tuple(("c", ((leaf, ()),)) for leaf in wanted)
        groups = [group for size in range(1, 7) for group in combinations(wanted, size)]
        fits = all(
            sum(bool({*group} & {*offer}) for offer in offers) >= len(group) for group in groups
        )
        forest = forest_of([tree])
        mappings = SubtreeMatcher(forest, match, False).mappings(*flat(pattern))
        assert len(mappings) == fits
        for images in mappings:
            assert_is_mapping(images, *flat(pattern), forest, match, False)
        outcomes.add(fits)
    assert outcomes == {True, False}


@pytest.mark.parametrize(("match", "ordered"), RULES)
def test_deep_chains_and_wide_nodes(match, ordered):
    rule = {"match": match, "ordered": ordered}
    chain = Forest.from_parents("a" * 100_000, range(-1, 99_999))
    assert treemine.find("a(a(a))", chain, **rule).root_support == 99_998
    short = Forest.from_parents("a" * 1500, range(-1, 1499))
    [whole] = treemine.find("a," * 1499 + "a", short, **rule).occurrences
    assert whole.nodes == tuple(range(1500))
    star = Forest.from_parents("r" + "ab" * 100_000, [-1] + [0] * 200_000)
    wide = treemine.find("r," + "a,^,b,^," * 5000 + "^", star, **rule)
    assert len(set(wide.occurrences[0].nodes)) == (3 if match == "homomorphic" else 10_001)


def test_failed_packings_are_remembered():
    tree = "r", (("b", (("c", ()),)),) * 79
    pattern = "r", (("b", ()), ("b", (("c", ()),))) * 40
    assert not len(SubtreeMatcher(forest_of([tree]), "embedded", False).roots(*flat(pattern)))


def test_a_hopeless_search_can_be_stopped():
    leaves = tuple((str(number), ()) for number in range(70))
    tree, pattern = ("r", (("b", leaves),) * 69), ("r", tuple(("b", (leaf,)) for leaf in leaves))
    questions = iter([False] * 75 + [True])
    matcher = SubtreeMatcher(forest_of([tree]), "embedded", False, lambda: next(questions))
    with pytest.raises(Interrupted):
        matcher.roots(*flat(pattern))
