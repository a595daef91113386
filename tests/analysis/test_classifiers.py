import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

import networkx as nx
import pytest

from subdue_dist import Classifier, InputError, Pattern, UsageError, classify, train
from subdue_dist.analysis.classifiers import counting, growing
from subdue_dist.analysis.classifiers.classifier import SIGNS, Node
from subdue_dist.common.features.options import FeatureOptions
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats.assemble import as_patterns, select_examples
from subdue_dist.isomorphism import counts
from tests import definitions as plain
from tests.analysis import labelled

EXAMPLE = Path(__file__).parents[2] / "examples" / "payments.g"


def three_classes(count=90, noise=0.0, seed=1):
    return labelled.by_rule(seed, count, lambda a, b, _: "x" if a else "yz"[b], noise)


def test_a_rule_is_learned_and_carries_over_to_new_graphs():
    graph = three_classes(200)
    training = train(select_examples(graph, range(140)))
    assert training.classifier.classes == ("x", "y", "z")
    assert classify(training, select_examples(graph, range(140, 200))).accuracy >= 0.85


def test_a_test_may_ask_for_a_number_of_instances():
    training = train(labelled.by_number(0, 100), folds=3)
    assert training.classifier.nodes[0].least > 1
    assert training.accuracy >= 0.85


def test_random_classes_give_no_test_unless_tests_are_free():
    graph = three_classes(120, noise=1)
    assert not train(graph).classifier.names
    assert train(graph, penalty=0).training_accuracy == 1
    assert len(train(graph, penalty=0, depth=2).classifier.names) in (2, 3)


@pytest.mark.parametrize("method", ["gain", "setcover"])
def test_the_counts_in_a_tree_are_those_of_its_decisions(method):
    graph = three_classes(noise=0.2)
    training = train(graph, eval=method, positive="x")
    assert classify(training, graph).accuracy == training.training_accuracy > 0.7


def test_a_test_that_finds_a_rare_class_is_kept_though_it_changes_no_majority():
    examples = [labelled.cycle(labels) for labels in ["aab"] * 25 + ["aaa"] * 100]
    training = train(plain.make_graph(examples, [True] * 10 + [False] * 115))
    assert [node.counts for node in training.classifier.nodes] == [(10, 115), (10, 15), (0, 100)]


@pytest.mark.parametrize("seed", range(12))
def test_each_node_counts_the_examples_that_a_plain_matcher_sends_to_it(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(growing, "_EDGES_SHARED", 0)
    rng = random.Random(seed)
    examples = [plain.random_pattern(rng, rng.randint(1, 6), rng.randint(0, 7)) for _ in range(24)]
    classes = rng.choices("xyz", [6, 3, 1], k=len(examples))
    classifier = train(labelled.labelled(examples, classes), penalty=0).classifier
    reached = [Counter() for _ in classifier.nodes]
    for example, name in zip(examples, classes, strict=True):
        at = 0
        while (node := classifier.nodes[at]).test:
            reached[at][name] += 1
            instances = {
                (frozenset(image), frozenset(plain.mapped_edges(node.test.edges, image).items()))
                for image in plain.embeddings(node.test, example)
            }
            at = node.present if len(instances) >= node.least else node.absent
        reached[at][name] += 1
    counts = [tuple(each[name] for name in classifier.classes) for each in reached]
    assert len(counts) > 1 and counts == [node.counts for node in classifier.nodes]


def test_set_cover_covers_every_positive_in_turn():
    examples = [labelled.cycle(labels) for labels in ["aab"] * 3 + ["ccc"] * 2 + ["aabb", "cccc"]]
    training = train(plain.make_graph(examples, [True] * 5 + [False] * 2), eval="setcover")
    leaves = [(node.label, node.counts) for node in training.classifier.nodes if not node.test]
    assert leaves == [("positive", (3, 0)), ("positive", (2, 0)), ("negative", (0, 2))]


def test_folds_are_stratified_and_seeded():
    graph = three_classes()
    one, same, other = (train(graph, folds=4, seed=seed, depth=1) for seed in (0, 0, 1))
    assert one.to_fields() == same.to_fields()
    assert one.to_fields()["folds"][0]["examples"] != other.to_fields()["folds"][0]["examples"]
    assert sorted(each.example for fold in one.folds for each in fold.decisions) == [*range(90)]
    shares = [Counter(each.actual for each in fold.decisions) for fold in one.folds]
    for name in "xyz":
        assert max(each[name] for each in shares) - min(each[name] for each in shares) <= 1


def test_a_fold_learns_nothing_from_the_classes_that_it_holds_out():
    graph = three_classes(noise=0.2)
    folds = train(graph, folds=3).folds
    for fold in folds:
        held_out = {each.example for each in fold.decisions}
        alone = train(select_examples(graph, sorted({*range(90)} - held_out))).classifier
        assert [node.counts for node in alone.nodes] == [n.counts for n in fold.classifier.nodes]


def test_a_large_set_is_indexed_node_by_node(monkeypatch):
    graph = three_classes()
    shared = train(graph, limit=60)
    monkeypatch.setattr(growing, "_EDGES_SHARED", 0)
    assert train(graph, limit=60).training_accuracy == shared.training_accuracy


def test_in_a_large_set_the_beam_finds_what_the_frequent_subgraphs_lack(monkeypatch):
    monkeypatch.setattr(growing, "_EDGES_SHARED", 0)
    monkeypatch.setattr(counting, "_CANDIDATES", FeatureOptions(max_edges=2))
    graph = three_classes(200)
    training = train(select_examples(graph, range(140)))
    assert classify(training, select_examples(graph, range(140, 200))).accuracy >= 0.85


def test_decisions_agree_with_the_definition():
    for seed in range(40):
        rng, least = random.Random(seed), 1 + seed % 3
        examples = [plain.random_pattern(rng, 6, 9, labels=rng.choice([1, 2])) for _ in range(5)]
        graph = plain.make_graph([*examples, Pattern((), ())])
        test = plain.random_pattern(rng, rng.randint(1, 3), rng.randint(0, 2), True, labels=1)
        nodes = Node("negative", (), test, 1, 2, least), Node("positive"), Node("negative")
        result = classify(Classifier(SIGNS, nodes), graph)
        for example, start, decision in zip(
            as_patterns(graph), graph.example_start, result.decisions, strict=False
        ):
            images = set(plain.embeddings(test, example))
            copies = {
                (frozenset(i), frozenset(plain.mapped_edges(test.edges, i).items())) for i in images
            }
            (step,) = decision.steps
            assert decision.predicted == SIGNS[len(copies) < least]
            assert len(set(step.instances)) == min(len(copies), least)
            assert {tuple(id_ - start for id_ in each) for each in step.instances} <= images
        assert len(result.decisions) == 6


def test_labels_unseen_in_training_are_ordinary():
    known = labelled.cycle("abc")
    examples = [
        labelled.joined(random.Random(0), labelled.cycle("new"), [known]),
        labelled.cycle("new"),
    ]
    result = classify([labelled.cycle("xyz"), known], plain.make_graph(examples))
    assert (result.predicted, result.accuracy) == (["positive", "negative"], None)


def test_an_unfinished_match_is_not_absence(monkeypatch):
    graphs = [nx.Graph(nx.turan_graph(18, 2).edges), nx.cycle_graph(9), nx.path_graph(9)]
    monkeypatch.setattr(counts, "_STEPS_FOR_AN_EXAMPLE", 0)
    assert classify(nx.cycle_graph(9), graphs).predicted == [None, "positive", "negative"]
    stopped = classify(nx.cycle_graph(9), graphs, time_limit=0)
    assert (stopped.predicted, stopped.stopped) == ([None] * 3, "time limit")


def test_a_graph_read_in_another_direction_is_refused():
    with pytest.raises(UsageError, match="undirected"):
        classify(nx.cycle_graph(3), nx.cycle_graph(3, nx.DiGraph))


@pytest.mark.parametrize("method", ["gain", "setcover"])
def test_a_run_that_is_stopped_again_and_again_ends_the_same(method, tmp_path, monkeypatch):
    graph, options = three_classes(40), {"folds": 2, "eval": method, "positive": "x"}
    expected = train(graph, **options).to_fields()

    def stop_reason(job):
        job.stopped = job.stopped or ("signal" if next(calls) > 3 else None)
        return job.stopped

    monkeypatch.setattr(Job, "stop_reason", stop_reason)
    monkeypatch.setattr(growing, "_SECONDS_OF_A_SLICE", 0)
    for stops in count():
        calls = count()
        training = train(graph, checkpoint=tmp_path, **options)
        if not training.stopped:
            break
        assert (
            training.classifier.stopped or training.classifier.to_fields() == expected["classifier"]
        )
        assert training.accuracy is None or len(training.folds) == 2
        assert stops < 2000
    assert stops and training.to_fields() == expected


@pytest.mark.parametrize(
    "options", [{"folds": 1}, {"folds": 91}, {"eval": "mdl"}, {"eval": "setcover"}, {"penalty": -1}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(UsageError):
        train(three_classes(), **options)


def test_one_class_is_refused():
    with pytest.raises(InputError, match="XP and XN"):
        train(replace(three_classes(), classes=None))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"format": 2', '"format": 3'),
        ('"present": 1', '"present": 0'),
        ('"least": 1', '"least": 0'),
        ('"source": 0', '"source": 7'),
        ('"vertices": [', '"vertices": ["apart", '),
        ('"class": "positive"', '"class": 5'),
        ('"nodes"', '"knots"'),
        ("}]}}", ""),
    ],
)
def test_a_damaged_classifier_is_refused(old, new, tmp_path):
    path, classifier = tmp_path / "model.json", Classifier.any_of([labelled.cycle("abc")])
    classifier.save(path)
    assert Classifier.load(path) == classifier
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=r"model\.json"):
        Classifier.load(path)


def run(*words):
    program = Path(sys.executable).with_name("subdue")
    done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_command_line(tmp_path):
    model, result, subs = (tmp_path / name for name in ("model", "result.json", "subs"))
    report = run("learn", EXAMPLE, "--folds", 4, "--out", model, "--json", result)
    assert "if it holds SUB_1:" in report and "4-fold cross-validation" in report
    assert len(json.loads(result.read_text())["folds"]) == 4
    assert "Accuracy: 100.0%" in run("classify", model, EXAMPLE)
    run(EXAMPLE, "--iterations", 0, "--out", subs)
    assert classify(subs, EXAMPLE).accuracy == classify(result, EXAMPLE).accuracy == 1


ON_EVERY_RANK = """
from mpi4py import MPI
from subdue_dist import classify, train
from tests.analysis.test_classifiers import three_classes

graph = three_classes(320, noise=0.1)
for options in ({"folds": 3}, {"eval": "setcover", "positive": "x", "depth": 3}):
    training = train(graph, comm=MPI.COMM_WORLD, **options)
    decided = classify(training, graph, comm=MPI.COMM_WORLD)
    if MPI.COMM_WORLD.rank == 0:
        print(training == train(graph, **options), decided == classify(training, graph))
"""


@pytest.mark.ranks
def test_ranks_change_nothing():
    launcher = Path(sys.executable).with_name("mpiexec")
    command = [launcher, "-n", "3", sys.executable, "-m", "mpi4py", "-c", ON_EVERY_RANK]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.stdout.split() == ["True"] * 4, done.stderr
