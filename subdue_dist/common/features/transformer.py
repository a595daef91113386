"""What the scikit-learn transformers of both packages share."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from subdue_dist.common.errors import UsageError
from subdue_dist.common.extras import require
from subdue_dist.common.options import Options, described, options_from, refuse_unknown

require("sklearn", "sklearn", "the transformers need scikit-learn", "scikit-learn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402


class PatternFeatures(TransformerMixin, BaseEstimator, ABC):
    """A subclass names its `options`, which become its parameters. They are checked by `fit`."""

    options: ClassVar[type[Options]]
    patterns_: Sequence[Any]

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "options" not in vars(cls):
            return
        parameters = inspect.signature(cls.options).parameters

        def initialise(self: Any, **given: Any) -> None:
            refuse_unknown(given, parameters)
            vars(self).update({name: each.default for name, each in parameters.items()} | given)

        # scikit-learn learns an estimator's parameters from this signature.
        own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        vars(initialise)["__signature__"] = inspect.Signature([own, *parameters.values()])
        cls.__init__ = initialise  # type: ignore[method-assign]
        cls.__doc__ = f"{inspect.getdoc(cls)}\n\nOptions:\n{described(cls.options)}"

    @abstractmethod
    def _fit(self, source: Any, options: Any, counts: bool) -> Any:
        """Set `patterns_` and what `_count` needs. With `counts`, return the source's matrix."""

    @abstractmethod
    def _count(self, source: Any) -> Any:
        """The matrix of `patterns_` in new examples, which are read as the training set was."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Mine the patterns of the examples `X`. Their classes `y` are not used."""
        self._fit_checked(X, counts=False)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Like `fit` and then `transform`, but quicker."""
        return self._fit_checked(X, counts=True)

    def transform(self, X: Any) -> Any:
        """A sparse matrix of counts, with a row for each example and a column for each pattern."""
        check_is_fitted(self, "patterns_")
        return self._count(_as_source(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Each column's pattern as text. `patterns_` has the patterns themselves."""
        check_is_fitted(self, "patterns_")
        return np.array([*map(str, self.patterns_)], object)

    def _fit_checked(self, examples: Any, counts: bool) -> Any:
        matrix = self._fit(_as_source(examples), options_from(vars(self), self.options), counts)
        if not self.patterns_:
            del self.patterns_
            raise UsageError("no pattern is in enough of the examples: lower min_support")
        return matrix

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def _as_source(examples: Any) -> Any:
    """A pandas column, or an array of objects, is a list of examples."""
    return list(examples) if getattr(examples, "ndim", None) == 1 else examples
