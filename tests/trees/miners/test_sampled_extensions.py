"""At a high support, maximality is first judged from the extension that leads in a sample."""

import random

import pytest

import treemine


def random_tree(generator, depth):
    children = (
        random_tree(generator, depth - 1) for _ in range(generator.randint(1, 3) * bool(depth))
    )
    return (generator.choice("aabc"), *children)


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("match", ["induced", "embedded"])
def test_copies_of_a_forest_have_its_maximal_patterns(match, ordered):
    generator = random.Random(1)
    trees = [random_tree(generator, 3) for _ in range(200)]

    def maximal(copies):
        options = {"match": match, "ordered": ordered, "keep": "maximal"}
        mining = treemine.mine(trees * copies, min_support=80 * copies, **options)
        return {(each.labels, each.parents) for each in mining}

    assert maximal(3) == maximal(1) != set()
