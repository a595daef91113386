"""Subgraphs as features for scikit-learn."""

from dataclasses import dataclass, replace
from typing import Any

from subdue_dist.analysis.classifiers.classifier import as_trained
from subdue_dist.analysis.features import Feature, count_columns, frequent_features
from subdue_dist.common.features.matrix import sparse_matrix
from subdue_dist.common.features.options import FeatureOptions
from subdue_dist.common.features.transformer import PatternFeatures
from subdue_dist.common.io.notes import unasked
from subdue_dist.common.options import public
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.assemble import as_patterns
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import CountOptions

__all__ = ["SubgraphFeatures", "load_examples"]


@dataclass(frozen=True, kw_only=True)
class _Parameters(ReadOptions, CountOptions, FeatureOptions):
    pass


@dataclass(frozen=True)
class _Load(ReadOptions):
    source: GraphSource


class SubgraphFeatures(PatternFeatures):
    """Turns graphs into the counts of the training set's small frequent subgraphs.

    The examples are a list of networkx graphs or RDKit molecules, or any other source of graphs.

    >>> import networkx
    >>> graphs = [networkx.cycle_graph(3), networkx.path_graph(4)]
    >>> SubgraphFeatures().fit_transform(graphs).toarray().tolist()
    [[3, 3, 3], [4, 3, 2]]
    """

    options = _Parameters

    def _fit(self, source: GraphSource, options: _Parameters, counts: bool) -> Any:
        reading = options.only(ReadOptions)
        graph = load_graph(source, reading)
        features = frequent_features(graph, options)
        self.patterns_, self._limit = [each.pattern for each in features], options.max_count
        self._reading = as_trained(replace(reading, positive=None), graph.reading, self.patterns_)
        return self._matrix(graph, features) if counts else None

    def _count(self, source: GraphSource) -> Any:
        return self._matrix(load_graph(source, self._reading), [*map(Feature, self.patterns_)])

    def _matrix(self, graph: Graph, features: list[Feature]) -> Any:
        columns = count_columns(graph, features, self._limit, unasked)
        return sparse_matrix(columns, graph.example_count)


@public(_Load)
def load_examples(call: _Load) -> tuple[list[Pattern], list[str] | None]:
    """The examples of a file as a list, which scikit-learn can deal into folds, and their classes.

    >>> import networkx
    >>> examples, classes = load_examples([networkx.path_graph(2), networkx.path_graph(3)])
    >>> len(examples), classes
    (2, None)
    """
    graph = load_graph(call.source, call.only(ReadOptions))
    classes = replace(graph, classes=None) if call.positive is not None else graph
    return as_patterns(graph), list(classes.example_classes or ()) or None
