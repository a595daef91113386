"""What the text reports of `subdue learn` and `subdue classify` share."""

from collections.abc import Iterator

from subdue_dist.analysis.classifiers.classifier import Classifier, Node
from subdue_dist.analysis.classifiers.outcomes import Confusion
from subdue_dist.analysis.classifiers.scores import Scores
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.report.text import pattern_lines


def tree_lines(classifier: Classifier) -> Iterator[str]:
    pending = [(0, "", "if")]
    while pending:
        index, indent, word = pending.pop()
        node = classifier.nodes[index]
        if node.test:
            yield f"{indent}{word} it holds {requirement(classifier.names[index], node.least)}:"
            pending += [(node.absent, indent, "else if"), (node.present, f"{indent}    ", "if")]
            continue
        if word != "if":
            yield f"{indent}else:"
            indent += "    "
        yield f"{indent}class {spell_label(node.label)}  ({class_counts(classifier, node)})"


def class_counts(classifier: Classifier, node: Node) -> str:
    pairs = zip(classifier.classes, node.counts, strict=True)
    return ", ".join(f"{count} of {spell_label(name)}" for name, count in pairs if count) or "none"


def substructure_lines(classifier: Classifier) -> Iterator[str]:
    for name, pattern in classifier.substructures.items():
        yield from (f"{name}:", *pattern_lines(pattern), "")


def requirement(name: str, least: int) -> str:
    return name if least == 1 else f"at least {least} of {name}"


def score_lines(scores: Scores) -> Iterator[str]:
    if scores.majority_baseline is not None:
        auc = "" if scores.auc is None else f", AUC {scores.auc:.3f}"
        yield (
            f"  majority baseline {scores.majority_baseline:.1%}, "
            f"balanced accuracy {scores.balanced_accuracy:.1%}{auc}"
        )


def confusion_lines(confusion: Confusion) -> Iterator[str]:
    for actual, row in confusion.items():
        given = ", ".join(f"{count} as {spell_label(name)}" for name, count in row.items())
        yield f"  class {spell_label(actual)}: {given}"
