"""The Python API of supervised learning."""

from typing import Unpack

from subdue_dist.analysis.classifiers.deciding import ModelSource, run_classification
from subdue_dist.analysis.classifiers.options import LearnKeywords, LearnSettings
from subdue_dist.analysis.classifiers.outcomes import Classification, Training
from subdue_dist.analysis.classifiers.training import run_training
from subdue_dist.common.keywords import sort_keywords
from subdue_dist.common.mpi.job import Execution, ExecutionOptions
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.formats.options import GraphSource, ReadKeywords, ReadOptions


class ClassifyKeywords(ReadKeywords, ExecutionOptions, total=False):
    pass


class TrainKeywords(LearnKeywords, ClassifyKeywords, total=False):
    pass


def train(graph: GraphSource, **options: Unpack[TrainKeywords]) -> Training:
    """Learn a classifier from examples with classes. The options are those of `subdue learn`.

    >>> import networkx
    >>> shapes = {"ring": networkx.cycle_graph, "chain": networkx.path_graph}
    >>> graphs = [networkx.Graph(shapes[name](3), **{"class": name}) for name in [*shapes] * 4]
    >>> train(graphs, folds=4).accuracy
    1.0
    """
    *arguments, execution = sort_keywords(options, ReadOptions, LearnSettings, Execution)
    training = run(run_training, (MasterOnly(graph), *arguments), execution)
    assert training is not None
    return training


def classify(
    model: ModelSource, graph: GraphSource, **options: Unpack[ClassifyKeywords]
) -> Classification:
    """Give each example a class, with the substructures that decided it.

    `model` is what `train` returned, its classifier, or the path of one that was saved. It may
    also be substructures: an example that holds any of them is then positive.

    >>> import networkx
    >>> graphs = [networkx.wheel_graph(5), networkx.path_graph(5)]
    >>> classify(networkx.cycle_graph(3), graphs).predicted
    ['positive', 'negative']
    """
    reading, execution = sort_keywords(options, ReadOptions, Execution)
    result = run(run_classification, (MasterOnly(model), MasterOnly(graph), reading), execution)
    assert result is not None
    return result
