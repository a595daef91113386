"""What `learn` and `classify` say about rare classes."""

import random

import numpy as np
import pytest
from sklearn import metrics

from subdue_dist import UsageError, classify, train
from subdue_dist.cli import main
from tests import definitions as plain
from tests.analysis import labelled

EXAMPLES = [labelled.cycle(labels) for labels in ["aab"] * 25 + ["aaa"] * 100]
RARE = np.array([1] * 10 + [0] * 115)


@pytest.mark.parametrize("seed", range(4))
def test_scores_are_those_of_scikit_learn(seed):
    rng = random.Random(seed)
    examples = [plain.random_pattern(rng, rng.randint(1, 5), rng.randint(0, 5)) for _ in range(40)]
    y = rng.sample("x" * 26 + "y" * 9 + "z" * 5, 40)
    training = train(examples, y, penalty=0, depth=3)
    result = classify(training, labelled.labelled(examples, y))
    chances = [[*each.values()] for each in result.probabilities]
    balanced = metrics.balanced_accuracy_score(y, result.predicted)
    expected = 26 / 40, balanced, metrics.roc_auc_score(y, chances, multi_class="ovr")
    assert result.scores == training.training_scores == pytest.approx(expected)


def test_weights_let_a_rare_class_be_predicted():
    unweighted = train(EXAMPLES, RARE, folds=5)
    assert unweighted.accuracy == unweighted.scores.majority_baseline == 0.92
    assert unweighted.scores.balanced_accuracy == 0.5 < 0.9 < unweighted.scores.auc
    assert classify(unweighted, EXAMPLES[:1]).probabilities[0]["1"] == pytest.approx(10.08 / 26)
    for weights in ("balanced", {1: 2}, "1=2, 0=1"):
        weighted = train(EXAMPLES, RARE, folds=5, class_weight=weights)
        assert weighted.scores.balanced_accuracy == pytest.approx((1 + 100 / 115) / 2)
    assert train(EXAMPLES, RARE, positive=1).classifier.nodes[0].counts == (10, 115)


def test_a_tree_without_tests_has_the_auc_of_chance():
    assert train(EXAMPLES[25:], RARE[:100], folds=3).scores.auc == 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": RARE[1:]}, "each of the 125 examples"),
        ({"y": [None, *RARE[1:]]}, "example 0 no class"),
        ({"y": RARE, "class_weight": {2: 1}}, "none of the classes 0, 1"),
        ({"class_weight": "1=0"}, "numbers above 0"),
        ({"class_weight": "even"}, "must be balanced"),
        ({"class_weight": "balanced", "eval": "setcover"}, "does not apply"),
    ],
)
def test_bad_classes_and_weights_are_refused(options, message):
    with pytest.raises(UsageError, match=message):
        train(EXAMPLES, **options)


def test_the_reports_give_scores_and_probabilities(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rare.g").write_text("XP\nv 1 a\n" * 2 + "XN\nv 1 a\n" * 18)
    assert main(["learn", "rare.g", "--folds", "2", "--out", "model.json"]) == 0
    report = capsys.readouterr().out
    assert "majority baseline 90.0%, balanced accuracy 50.0%, AUC 0.500" in report
    assert "Always naming the commonest class is at least as accurate." in report
    assert main(["classify", "model.json", "rare.g", "--out", "out.csv"]) == 0
    assert "Example 3 is negative (probability 0.90)" in capsys.readouterr().out
    header, first, *_ = (tmp_path / "out.csv").read_text().splitlines()
    assert header.endswith("actual,probability_positive,probability_negative")
    assert [*map(float, first.split(",")[-2:])] == pytest.approx([0.1, 0.9])
