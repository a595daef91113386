import pickle
import random
from itertools import product

import numpy as np
import pytest

from subdue_dist.common.errors import InputError, UsageError
from tests.trees.formats.support import forest_of, nested, node_ids, random_trees, shown, tree_ids
from treemine.formats import ReadOptions, load_forest
from treemine.model.forest import Forest
from treemine.model.transforms import drop_leaves, split_at


def test_derived_arrays_equal_their_definitions():
    rng = random.Random(1)
    for _ in range(200):
        forest = forest_of(random_trees(rng, "abc"))
        parent = forest.parent.tolist()
        paths = []
        for node, above in enumerate(parent):
            paths.append([*(paths[above] if above >= 0 else []), node])
        roots = [node for node, above in enumerate(parent) if above < 0]
        ends = [1 + max(p[-1] for p in paths if node in p) for node in range(len(parent))]
        assert forest.depth.tolist() == [len(path) - 1 for path in paths]
        assert forest.end.tolist() == ends
        assert forest.tree.tolist() == [roots.index(path[0]) for path in paths]
        assert forest.tree_start.tolist() == [*roots, len(parent)]
        again = Forest.from_depths(forest.labels, forest.label, forest.depth)
        assert again.parent.tolist() == parent
        arrays = again.label, again.parent, again.depth, again.end, again.tree, again.tree_start
        assert {array.dtype for array in arrays} == {np.dtype(np.int32)}


def test_only_parents_in_preorder_are_accepted():
    for parents in product(range(-2, 4), repeat=4):
        paths = [[-1]]
        for node, parent in enumerate(parents):
            if parent in paths[-1]:
                paths.append([*paths[-1][: paths[-1].index(parent) + 1], node])
        if len(paths) == 5:
            assert Forest.from_parents("abcd", parents).parent.tolist() == list(parents)
        else:
            with pytest.raises(InputError, match="not in preorder"):
                Forest.from_parents("abcd", parents)


@pytest.mark.parametrize("numbers", [[1, 0], [0, 2], [0, -1], [0, 2**32], [0], [0, 0.5], [None, 0]])
def test_impossible_depths_and_parents_are_refused(numbers):
    with pytest.raises(InputError, match="depth"):
        Forest.from_depths("ab", [0, 1], numbers)
    with pytest.raises(InputError, match="parent"):
        Forest.from_parents("ab", numbers)


def test_the_label_table_is_sorted_and_holds_each_label_in_use_once():
    forest = Forest.from_depths(["b", "unused", "a", "b"], [0, 2, 3], [0, 1, 1])
    assert (forest.labels, forest.label.tolist()) == (("a", "b"), [1, 0, 1])


def test_transforms_equal_their_definitions():
    def pruned(trees):
        return tuple((label, pruned(below)) for label, below in trees if below)

    def outermost(trees):
        return [t for tree in trees for t in ([tree] if tree[0] == "a" else outermost(tree[1]))]

    rng = random.Random(2)
    for _ in range(200):
        trees = [*random_trees(rng, "abc"), ("b", (("a", ()),))]
        assert nested(drop_leaves(forest_of(trees))) == list(pruned(trees))
        assert nested(split_at(forest_of(trees), "a")) == outermost(trees)


def test_nodes_keep_their_ids_through_transforms_and_pickling(read):
    text = "t1 X,^\nt2 S,w,^,N,w,^,^,N,A,w,^,^,^,^\n"
    forest = pickle.loads(pickle.dumps(read("a.cct", text, drop_leaves=True, split_at="N")))
    assert (shown(forest), forest.labels) == ("N N(A)", ("A", "N"))
    assert (tree_ids(forest), node_ids(forest)) == (["t2:2", "t2:4"], [2, 4, 5])
    assert read.noted("single node: 1 of 2")
    assert tree_ids(forest.anonymous()) == [0, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (ReadOptions(drop_leaves=True), "every tree is a single node"),
        (ReadOptions(split_at="item"), "did you mean 'Item'"),
        (ReadOptions(split_at="z"), "commonest labels are 'Item'"),
        (ReadOptions(text=True), "--text applies only to"),
        (ReadOptions(format="yaml"), "not 'yaml'"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        load_forest(("Item",), options)
