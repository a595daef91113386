"""The scikit-learn transformers, and the same matrix from `find --counts`."""

import csv
import pickle
import random
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from rdkit import Chem
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import treemine
import treemine.sklearn
from subdue_dist import UsageError, frequent_subgraphs
from subdue_dist.cli import main as subdue_main
from subdue_dist.common.features import choosing
from subdue_dist.sklearn import SubgraphFeatures, load_examples
from tests import definitions as plain
from tests.common.processes import SUBDUE, mpiexec, succeed
from treemine.cli import main as treemine_main
from treemine.sklearn import SubtreeFeatures

EXAMPLES = Path(__file__).parents[2] / "examples"
Y = [0, 1] * 6
GRAPHS = [nx.lollipop_graph(3, n + 1) if y else nx.path_graph(n + 4) for n, y in enumerate(Y)]
MOLECULES = [Chem.MolFromSmiles("C" * (n + 1) + ("NO", "ON")[y]) for n, y in enumerate(Y)]
TREES = [("A", *["D"] * n, (("B", "C"), ("C", "B"))[y]) for n, y in enumerate(Y)]
CASES = [(SubgraphFeatures, GRAPHS), (SubgraphFeatures, MOLECULES), (SubtreeFeatures, TREES)]


@pytest.mark.parametrize(("features", "examples"), CASES)
def test_the_contract_of_a_transformer(features, examples):
    own = clone(features(max_edges=3))
    assert own.get_params()["max_edges"] == 3
    with pytest.raises(NotFittedError):
        own.transform(examples)
    matrix = own.fit_transform(examples)
    assert matrix.shape == (len(Y), len({*own.get_feature_names_out()}))
    copy = pickle.loads(pickle.dumps(own))
    assert (copy.transform(pd.Series(examples, dtype=object)) != matrix).nnz == 0
    assert (copy.transform(examples[3:4]) != matrix[3]).nnz == 0
    model = make_pipeline(own, ExtraTreesClassifier(10, max_features=None, random_state=0))
    assert cross_val_score(model, examples, Y, cv=2).mean() > 0.8
    name = f"{features.__name__.lower()}__max_edges"
    assert GridSearchCV(model, {name: [0, 3]}, cv=2).fit(examples, Y).best_params_ == {name: 3}
    for wrong in ({"max_edges": -1}, {"min_support": 0.1}, {"min_support": 99}):
        with pytest.raises(UsageError):
            features(**wrong).fit(examples)


@pytest.mark.parametrize("seed", range(6))
def test_graph_counts_are_those_of_a_plain_matcher(seed):
    rng = random.Random(seed)
    examples = [plain.random_pattern(rng, rng.randint(1, 5), rng.randint(0, 7)) for _ in range(12)]
    training = plain.make_graph(examples[:8])
    features = SubgraphFeatures(max_edges=3, max_count=3).fit(training)
    mined = {each.pattern for each in frequent_subgraphs(training, 2, max_edges=3)}
    assert {each for each in features.patterns_ if each.edges} == mined
    expected = [[min(instances(p, each), 3) for p in features.patterns_] for each in examples]
    assert features.transform(examples).toarray().tolist() == expected
    assert features.fit_transform(training).toarray().tolist() == expected[:8]


def instances(pattern, example):
    return len(
        {
            (frozenset(image), frozenset(plain.mapped_edges(pattern.edges, image).items()))
            for image in plain.embeddings(pattern, example)
        }
    )


@pytest.mark.parametrize("rule", [{}, {"match": "embedded", "ordered": False}])
def test_tree_counts_are_root_supports(rule):
    features = SubtreeFeatures(max_edges=2, **rule).fit(TREES)
    mined = treemine.mine(TREES, min_support=2, keep="frequent", max_size=3, **rule)
    assert sorted(features.get_feature_names_out()) == sorted(map(str, mined))
    new = ("A", ("A", "D", ("B", "C")), "D", ("C", ("E", "B")))
    expected = [treemine.find(each, new, **rule).root_support for each in features.patterns_]
    assert features.transform([new]).toarray().tolist() == [expected]


def test_small_patterns_come_first_and_work_is_bounded(monkeypatch):
    every = SubgraphFeatures().fit(MOLECULES).patterns_
    assert SubgraphFeatures(max_features=9).fit(MOLECULES).patterns_ == every[:9]
    assert [len(each.edges) for each in every] == sorted(len(each.edges) for each in every)
    monkeypatch.setattr(choosing, "_BUDGET", 100_000)
    dense = SubgraphFeatures().fit([nx.complete_graph(9)] * 2).patterns_
    assert 0 < len(dense[-1].edges) < 8


def test_new_graphs_are_read_as_the_training_set_was():
    def chain(kinds, **more):
        graph = nx.path_graph(len(kinds))
        for node, kind in enumerate(kinds):
            graph.add_node(node, kind=kind, **more)
        return graph

    features = SubgraphFeatures().fit([chain("aab"), chain("abb")])
    same, richer = (features.transform([chain("aab", **more)]) for more in ({}, {"label": "x"}))
    assert same.nnz == 3 and (same != richer).nnz == 0


def table(path):
    header, *rows = csv.reader(Path(path).read_text().splitlines())
    return header, rows


def test_find_writes_the_matrix_of_graphs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = str(EXAMPLES / "payments.g")
    mine = ["frequent", source, "--min-support", "2", "--max-edges", "2", "--out", "p.jsonl"]
    assert subdue_main(mine) == subdue_main(["find", "p.jsonl", source, "--counts", "m.csv"]) == 0
    (examples, classes), features = load_examples(source), SubgraphFeatures(max_edges=2)
    columns = features.fit_transform(examples).T.toarray().astype(str).tolist()
    expected = [c for c, each in zip(columns, features.patterns_, strict=True) if each.edges]
    header, rows = table("m.csv")
    _, written_classes, *written = map(list, zip(*rows, strict=True))
    assert header[:2] == ["example", "class"] and written_classes == classes
    assert sorted(written) == sorted(expected)
    assert subdue_main(["find", "p.jsonl", source, "--counts", "p.jsonl"]) == 2


@pytest.mark.ranks
def test_ranks_write_the_same_matrix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = str(EXAMPLES / "payments.g")
    assert subdue_main(["discover", source, "--nsubs", "5", "--json", "p.json"]) == 0
    assert subdue_main(["find", "p.json", source, "--counts", "one.csv"]) == 0
    succeed(*mpiexec(3), *SUBDUE, "find", "p.json", source, "--counts", "three.csv")
    assert table("one.csv") == table("three.csv")


@pytest.mark.parametrize("listing", ["p.txt", "p.jsonl", "p.csv"])
def test_find_writes_the_matrix_of_trees(listing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = [str(EXAMPLES / "recipes.xml"), "--split-at", "recipe"]
    options = ["--min-support", "2", "--keep", "frequent", "--max-size", "3", "--out", listing]
    assert treemine_main(["mine", *source, *options]) == 0
    assert treemine_main(["find", listing, *source, "--counts", "m.csv"]) == 0
    trees, _ = treemine.sklearn.load_examples(source[0], split_at="recipe")
    features = SubtreeFeatures(max_edges=2)
    columns = features.fit_transform(trees).T.toarray().astype(str).tolist()
    header, rows = table("m.csv")
    written = dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))
    del written["example"]
    assert written == dict(zip(features.get_feature_names_out(), columns, strict=True))
