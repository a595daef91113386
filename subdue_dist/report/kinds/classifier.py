"""A classifier, as `subdue learn --out` saves it."""

from collections.abc import Iterator

from subdue_dist.analysis.classifiers.classifier import Classifier
from subdue_dist.report.classifier_page import classifier_report
from subdue_dist.report.learning import substructure_lines, tree_lines
from subdue_dist.report.text import stop_lines


def text(classifier: Classifier) -> Iterator[str]:
    yield from (*tree_lines(classifier), "", *substructure_lines(classifier))
    yield from stop_lines(classifier.stopped)


page = classifier_report
