"""The reports of `subdue learn` and `subdue classify`."""

from collections import Counter
from collections.abc import Iterator

from subdue_dist.analysis.classifiers.classifier import Classifier, Node
from subdue_dist.analysis.classifiers.outcomes import Classification, Confusion, Step, Training
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.report.text import pattern_lines, stop_lines


def training_lines(training: Training) -> Iterator[str]:
    classifier = training.classifier
    root = classifier.nodes[0]
    yield from (f"{sum(root.counts)} examples: {_counts(classifier, root)}", "")
    yield from (*_tree_lines(classifier), "")
    if not classifier.names and not training.stopped and training.settings.eval == "gain":
        yield from ("No substructure pays for itself as a test. A lower --penalty asks less.", "")
    yield from _substructure_lines(classifier)
    yield f"Accuracy on the training examples: {training.training_accuracy:.1%}"
    for fold in training.folds:
        sizes = f"{len(fold.decisions)} examples, {len(fold.classifier.names)} tests"
        yield f"  fold {fold.number}: {fold.accuracy:.1%} ({sizes})"
    if training.accuracy is not None:
        yield f"Accuracy in {len(training.folds)}-fold cross-validation: {training.accuracy:.1%}"
        yield from _confusion_lines(training.confusion)
    yield from stop_lines(training.stopped)


def classification_lines(result: Classification) -> Iterator[str]:
    yield from _substructure_lines(result.classifier)
    for example, predicted, actual, steps in result.decisions:
        truth = "" if actual in (None, predicted) else f" (actually {_spelled(actual)})"
        reasons = f": {'; '.join(map(_reason, steps))}" if steps else ""
        yield f"Example {example + 1} is {_spelled(predicted)}{truth}{reasons}"
    totals = (f"{count} as {_spelled(name)}" for name, count in Counter(result.predicted).items())
    yield from ("", f"{len(result.decisions)} examples: {', '.join(totals)}")
    if result.accuracy is not None:
        yield f"Accuracy: {result.accuracy:.1%}"
        yield from _confusion_lines(result.confusion)
    yield from stop_lines(result.stopped)


def _tree_lines(classifier: Classifier) -> Iterator[str]:
    pending = [(0, "", "if")]
    while pending:
        index, indent, word = pending.pop()
        node = classifier.nodes[index]
        if node.test:
            yield f"{indent}{word} it holds {_wanted(classifier.names[index], node.least)}:"
            pending += [(node.absent, indent, "else if"), (node.present, f"{indent}    ", "if")]
            continue
        if word != "if":
            yield f"{indent}else:"
            indent += "    "
        yield f"{indent}class {spell_label(node.label)}  ({_counts(classifier, node)})"


def _counts(classifier: Classifier, node: Node) -> str:
    pairs = zip(classifier.classes, node.counts, strict=True)
    return ", ".join(f"{count} of {spell_label(name)}" for name, count in pairs if count) or "none"


def _substructure_lines(classifier: Classifier) -> Iterator[str]:
    for name, pattern in classifier.substructures.items():
        yield from (f"{name}:", *pattern_lines(pattern), "")


def _spelled(name: str | None) -> str:
    return "undecided" if name is None else spell_label(name)


def _wanted(name: str, least: int) -> str:
    return name if least == 1 else f"at least {least} of {name}"


def _reason(step: Step) -> str:
    name, least, present, instances = step
    places = ", ".join(" ".join(map(str, instance)) for instance in instances)
    if present is None:
        return f"the search for {name} was not finished"
    if present:
        return f"holds {_wanted(name, least)} at {places}"
    return f"holds only {len(instances)} of {name} at {places}" if instances else f"lacks {name}"


def _confusion_lines(confusion: Confusion) -> Iterator[str]:
    for actual, row in confusion.items():
        given = ", ".join(f"{count} as {spell_label(name)}" for name, count in row.items())
        yield f"  class {spell_label(actual)}: {given}"
