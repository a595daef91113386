"""The result of `subdue learn`."""

from collections.abc import Iterator

from subdue_dist.analysis.classifiers.outcomes import Training
from subdue_dist.report.classifier_page import classifier_report
from subdue_dist.report.learning import (
    class_counts,
    confusion_lines,
    score_lines,
    substructure_lines,
    tree_lines,
)
from subdue_dist.report.text import stop_lines


def text(training: Training) -> Iterator[str]:
    classifier = training.classifier
    root = classifier.nodes[0]
    yield from (f"{sum(root.counts)} examples: {class_counts(classifier, root)}", "")
    yield from (*tree_lines(classifier), "")
    if not classifier.names and not training.stopped and training.settings.eval == "gain":
        if training.settings.penalty:
            yield "No substructure pays for itself as a test. A lower --penalty asks less."
        else:
            yield "No substructure that the search tried says anything about the class."
        yield ""
    yield from substructure_lines(classifier)
    yield f"Accuracy on the training examples: {training.training_accuracy:.1%}"
    yield from score_lines(training.training_scores)
    for fold in training.folds:
        sizes = f"{len(fold.decisions)} examples, {len(fold.classifier.names)} tests"
        yield f"  fold {fold.number}: {fold.accuracy:.1%} ({sizes})"
    if training.accuracy is not None:
        yield f"Accuracy in {len(training.folds)}-fold cross-validation: {training.accuracy:.1%}"
        yield from (*score_lines(training.scores), *confusion_lines(training.confusion))
        if training.accuracy <= (training.scores.majority_baseline or 0):
            yield "Always naming the commonest class is at least as accurate."
    yield from stop_lines(training.stopped)


page = classifier_report
