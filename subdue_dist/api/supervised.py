"""The Python API of supervised learning."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from subdue_dist.analysis.classifiers.deciding import ModelSource, run_classification
from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.analysis.classifiers.outcomes import Classification, Training
from subdue_dist.analysis.classifiers.training import run_training
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from subdue_dist.formats.options import GraphSource, ReadOptions


@dataclass(frozen=True)
class _Train(Execution, ReadOptions, LearnSettings):
    graph: GraphSource
    y: Iterable[Any] | None = None


@dataclass(frozen=True)
class _Classify(Execution, ReadOptions):
    model: ModelSource
    graph: GraphSource


@public(_Train)
def train(call: _Train) -> Training:
    """Learn a classifier from examples with classes, as `subdue learn` does.

    `y` gives the class of each example, in place of the input's own. Classes are kept as text.

    >>> import networkx
    >>> shapes = {"ring": networkx.cycle_graph, "chain": networkx.path_graph}
    >>> graphs = [networkx.Graph(shapes[name](3), **{"class": name}) for name in [*shapes] * 4]
    >>> train(graphs, folds=4).accuracy
    1.0
    """
    arguments = MasterOnly(call.graph), call.only(ReadOptions), call.only(LearnSettings)
    training = run(run_training, (*arguments, MasterOnly(call.y)), call.only(Execution))
    assert training is not None
    return training


@public(_Classify)
def classify(call: _Classify) -> Classification:
    """Give each example a class, with the substructures that decided it.

    `model` is what `train` returned, its classifier, or the path of one that was saved. It may
    also be substructures: an example that holds any of them is then positive.

    >>> import networkx
    >>> graphs = [networkx.wheel_graph(5), networkx.path_graph(5)]
    >>> classify(networkx.cycle_graph(3), graphs).predicted
    ['positive', 'negative']
    """
    arguments = MasterOnly(call.model), MasterOnly(call.graph), call.only(ReadOptions)
    result = run(run_classification, arguments, call.only(Execution))
    assert result is not None
    return result
