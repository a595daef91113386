"""Dropping, collapsing, types, heads and wildcards, against plain definitions."""

import random
from itertools import groupby, product

import pytest

import treemine
from tests.trees.formats.support import Reader, forest_of, nested, node_ids, random_trees, shown
from tests.trees.formats.test_line_formats import word
from treemine.model.wildcards import fitting


def dropped(trees):
    return tuple((label, dropped(below)) for label, below in trees if label[0] != "p")


def collapsed(tree):
    return tree[0], tuple(child for child, _ in groupby(map(collapsed, tree[1])))


@pytest.mark.filterwarnings("ignore::treemine.InputWarning")
@pytest.mark.parametrize("seed", range(40))
def test_drop_and_collapse(seed):
    trees = [("A", ()), *random_trees(random.Random(seed), ["A", "A", "A", "p/x", "p/y"])]
    assert tuple(nested(treemine.load_forest(forest_of(trees), drop="p/*"))) == dropped(trees)
    assert nested(treemine.load_forest(forest_of(trees), collapse=True)) == [*map(collapsed, trees)]


def test_docstrings_types_and_heads(tmp_path):
    read = Reader(tmp_path)
    forest = read("a.py", '"a"\ndef f():\n    "b"\n    "c"', drop="docstring")
    assert shown(forest) == "Module(FunctionDef(arguments Expr(Constant)))"
    assert node_ids(forest)[-1] == "4:4"
    assert shown(read("a.json", '{"a": [1, "1", true, null], "b": {}, "c": []}', types=True)) == (
        "$(a([](<number>) [](<string>) [](<boolean>) [](<null>)) b(<object>) c(<array>))"
    )
    assert shown(read("a.json", '{"a": 1}', types=True, text=True)) == "$(a(<number>(1)))"
    english = word(1, "red", "ADJ", 2, "amod") + word(2, "wine", "N", 0, "root")
    french = word(1, "vin", "N", 0, "root") + word(2, "rouge", "ADJ", 1, "amod")
    forest = read("a.conllu", f"{english}\n{french}", label="UPOS", head_position=True)
    assert shown(forest) == "N(ADJ <head>) N(<head> ADJ)"
    assert node_ids(forest) == [2, 1, 2, 1, 1, 2]


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("match", ["induced", "embedded"])
def test_a_wildcard_finds_what_any_label_would(match, ordered):
    rng = random.Random(0)
    forest = forest_of([tree for _ in range(15) for tree in random_trees(rng, "AB")])

    def roots(pattern):
        found = treemine.find(pattern, forest, match=match, ordered=ordered)
        return {(row["tree"], row["root"]) for row in found.rows()}

    for pattern in ("*(A,*)", "A(*(B),*,A)", "*(*(*))"):
        choices = product("AB", repeat=pattern.count("*"))
        expected = set().union(*(roots(pattern.replace("*", "{}").format(*x)) for x in choices))
        assert roots(pattern) == expected != set()


def test_a_label_of_the_input_is_no_wildcard():
    trees = [("A", "*"), ("A", "B")]
    assert treemine.find("A(*)", trees).support == 1
    assert treemine.find("A(?)", trees, wildcard="?").support == 2
    assert fitting(["[]x", "?x", "ax"], "[]*") == [0] and fitting(["?x", "ax"], "?*") == [0]


def test_a_wildcard_key_may_sort_anywhere(tmp_path):
    path = Reader(tmp_path).save("a.json", '{"a": 1, "m": 1} {"m": 1, "z": 1} {"m": 1}')
    assert treemine.find("$(m,*)", path).support == 2


def test_a_pattern_in_newick():
    assert treemine.find("((a:1,b:2),c);", ("", ("", "a", "b"), "c")).support == 1


def test_results_have_rows():
    trees = [("A", "B"), ("A", "B")]
    assert [row["pattern"] for row in treemine.mine(trees, min_support=2).summary.rows()] == [
        "A,B,^,^"
    ]
    assert [row["support"] for row in treemine.mine(trees, min_support=2).rows()] == [2]
    assert treemine.stats(trees).rows() == [{"label": "A", "nodes": 2}, {"label": "B", "nodes": 2}]
