"""How good some predictions are, in ways that a rare class cannot flatter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np


class Prediction(NamedTuple):
    actual: str
    predicted: str | None
    probabilities: Mapping[str, float] | None


class Scores(NamedTuple):
    """What to set beside an accuracy, since rare classes can make that misleading."""

    majority_baseline: float | None = None
    """The accuracy of always naming the commonest class."""
    balanced_accuracy: float | None = None
    """The mean, over the classes, of the share of their examples that is predicted rightly."""
    auc: float | None = None
    """The area under the ROC curve, as a mean over each class against the rest."""


def scores_of(folds: Sequence[Sequence[Prediction]]) -> Scores:
    """Each fold holds the predictions of one classifier."""
    sizes = Counter(each.actual for fold in folds for each in fold)
    right = Counter(each.actual for fold in folds for each in fold if each.predicted == each.actual)
    areas = [area for name in sizes if (area := _auc(folds, name)) is not None]
    return Scores(
        max(sizes.values()) / sizes.total(),
        fmean(right[name] / size for name, size in sizes.items()),
        fmean(areas) if areas else None,
    )


def _auc(folds: Sequence[Sequence[Prediction]], name: str) -> float | None:
    """How often an example of the class outranks another. Ties count half.

    Only examples of one fold are compared, as the classifiers' probabilities are not on one scale.
    """
    ordered = pairs = 0.0
    for fold in folds:
        chance = np.array([each.probabilities.get(name, 0) for each in fold if each.probabilities])
        is_own = np.array([each.actual == name for each in fold if each.probabilities], bool)
        own, others = chance[is_own], np.sort(chance[~is_own])
        ordered += (others.searchsorted(own, "left") + others.searchsorted(own, "right")).sum() / 2
        pairs += len(own) * len(others)
    return float(ordered / pairs) if pairs else None
