"""What learning and classifying return."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from subdue_dist.analysis.classifiers.classifier import Classifier
from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.analysis.classifiers.scores import Prediction, Scores, scores_of
from subdue_dist.common.results.result import Result
from subdue_dist.model.examples import example_name

Confusion = dict[str, dict[str, int]]
"""For each actual class, how many examples were given each class."""


class Step(NamedTuple):
    """One test on the way to an example's class."""

    substructure: str
    least: int
    present: bool | None
    """Whether there are `least` instances. None if the match could not be finished."""
    instances: tuple[tuple[Any, ...], ...] = ()
    """Up to `least`, in the input's own ids and in the order of the substructure's vertices."""


class Decision(NamedTuple):
    """The class that one example was given, and the tests that led to it."""

    example: int
    predicted: str | None
    """None if a test on its way could not be finished."""
    actual: str | None
    steps: tuple[Step, ...]

    def probabilities(self, classifier: Classifier) -> dict[str, float] | None:
        return classifier.probabilities(step.present for step in self.steps)

    def to_fields(self) -> dict[str, Any]:
        return self._asdict() | {"steps": [step._asdict() for step in self.steps]}


@dataclass(frozen=True)
class Classification(Result):
    """The class that a classifier gave each example, and the tests that decided it."""

    kind = "classification"

    classifier: Classifier
    decisions: tuple[Decision, ...]
    """One for each example, in order."""
    stopped: str | None = None
    example_names: tuple[str, ...] | None = None
    """The input's own name for each example, if it has them."""

    @property
    def predicted(self) -> list[str | None]:
        return [decision.predicted for decision in self.decisions]

    @cached_property
    def probabilities(self) -> list[dict[str, float] | None]:
        """For each example, the probability of each class.

        It is None if the example is undecided, or if the model is only a list of substructures.
        """
        return [decision.probabilities(self.classifier) for decision in self.decisions]

    @property
    def columns(self) -> tuple[str, ...]:  # type: ignore[override]
        classes = self.classifier.classes if self.classifier.nodes[0].counts else ()
        chances = (f"probability_{name}" for name in classes)
        return "example", "example_name", "predicted", "actual", *chances

    @cached_property
    def scores(self) -> Scores:
        return Scores() if self.accuracy is None else scores_of([_predictions(self)])

    @property
    def accuracy(self) -> float | None:
        """None unless the classes are known. An undecided example counts as wrong."""
        known = self.decisions and self.decisions[0].actual is not None
        return _accuracy(self.decisions) if known and not self.stopped else None

    @property
    def confusion(self) -> Confusion:
        """The number of examples, by actual and then by predicted class."""
        return _confusion(self.decisions)

    def rows(self) -> list[dict[str, Any]]:
        """A row for each example, for `pandas.DataFrame`."""
        names = self.example_names
        return [
            decision._asdict()
            | {"example_name": example_name(names, decision.example)}
            | {f"probability_{name}": chance for name, chance in (chances or {}).items()}
            for decision, chances in zip(self.decisions, self.probabilities, strict=True)
        ]

    def to_fields(self) -> dict[str, Any]:
        named = self.classifier.substructures
        return {
            **self.header(),
            "accuracy": self.accuracy,
            **self.scores._asdict(),
            "confusion": self.confusion,
            "reading": self.classifier.reading.to_fields(),
            "substructures": {name: pattern.to_fields() for name, pattern in named.items()},
            "examples": (
                decision.to_fields() | {"probabilities": chances}
                for decision, chances in zip(self.decisions, self.probabilities, strict=True)
            ),
        }


@dataclass(frozen=True)
class Fold:
    """The examples that were held out, as a classifier learned from all others decided them."""

    number: int
    classifier: Classifier
    decisions: tuple[Decision, ...]

    @property
    def accuracy(self) -> float:
        return _accuracy(self.decisions)

    def to_fields(self) -> dict[str, Any]:
        return {
            "fold": self.number,
            "accuracy": self.accuracy,
            "tests": len(self.classifier.names),
            "examples": [decision.example for decision in self.decisions],
            "predicted": [decision.predicted for decision in self.decisions],
            "actual": [decision.actual for decision in self.decisions],
        }


@dataclass(frozen=True)
class Training(Result):
    """A classifier, with its accuracy on the training set and in cross-validation."""

    kind = "training"

    classifier: Classifier
    """Learned from all of the examples."""
    settings: LearnSettings
    folds: tuple[Fold, ...] = ()
    """Those that were finished."""
    stopped: str | None = None
    example_names: tuple[str, ...] | None = None

    @property
    def accuracy(self) -> float | None:
        """The accuracy over the examples of all folds, or None unless every fold was finished."""
        return _accuracy(self._held_out) if len(self.folds) == self.settings.folds else None

    @property
    def confusion(self) -> Confusion:
        return _confusion(self._held_out)

    @cached_property
    def scores(self) -> Scores:
        """These are over the same examples as `accuracy`."""
        return Scores() if self.accuracy is None else scores_of([*map(_predictions, self.folds)])

    @property
    def training_accuracy(self) -> float:
        classes, nodes = self.classifier.classes, self.classifier.nodes
        right = sum(node.counts[classes.index(node.label)] for node in nodes if not node.test)
        return right / sum(nodes[0].counts)

    @cached_property
    def training_scores(self) -> Scores:
        classifier, predictions = self.classifier, []
        for leaf in (node for node in classifier.nodes if not node.test):
            chances = classifier.shares(leaf)
            for name, count in zip(classifier.classes, leaf.counts, strict=True):
                predictions += [Prediction(name, leaf.label, chances)] * count
        return scores_of([predictions])

    def rows(self) -> list[dict[str, Any]]:
        """A row for each test of the classifier."""
        return self.classifier.rows()

    @property
    def _held_out(self) -> list[Decision]:
        return [decision for fold in self.folds for decision in fold.decisions]

    def to_fields(self) -> dict[str, Any]:
        return {
            **self.header(),
            "settings": vars(self.settings),
            "accuracy": self.accuracy,
            **self.scores._asdict(),
            "training_accuracy": self.training_accuracy,
            **{f"training_{name}": value for name, value in self.training_scores._asdict().items()},
            "confusion": self.confusion,
            "folds": [fold.to_fields() for fold in self.folds],
            "classifier": self.classifier.to_fields(),
        }


def _predictions(decided: Classification | Fold) -> list[Prediction]:
    return [
        Prediction(str(each.actual), each.predicted, each.probabilities(decided.classifier))
        for each in decided.decisions
    ]


def _accuracy(decisions: Sequence[Decision]) -> float:
    return sum(each.predicted == each.actual for each in decisions) / len(decisions)


def _confusion(decisions: Iterable[Decision]) -> Confusion:
    pairs = Counter(
        (each.actual, each.predicted)
        for each in decisions
        if each.actual is not None and each.predicted is not None
    )
    confusion: Confusion = {}
    for (actual, predicted), count in sorted(pairs.items()):
        confusion.setdefault(actual, {})[predicted] = count
    return confusion
