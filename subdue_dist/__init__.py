"""Discovery of the substructures that best compress a graph, and the learning built on it.

Names are imported on first use, so that the command line starts without Numba.
"""

from typing import TYPE_CHECKING

from subdue_dist.runtime.lazy import lazy_names

if TYPE_CHECKING:
    from subdue_dist.api.descriptions import cluster as cluster
    from subdue_dist.api.descriptions import grammar as grammar
    from subdue_dist.api.discovery import discover as discover
    from subdue_dist.api.frequent import frequent_subgraphs as frequent_subgraphs
    from subdue_dist.api.matching import find as find
    from subdue_dist.api.matching import match as match
    from subdue_dist.api.matching import mdl as mdl
    from subdue_dist.api.supervised import classify as classify
    from subdue_dist.api.supervised import train as train
    from subdue_dist.formats.arrays import GraphArrays as GraphArrays
    from subdue_dist.formats.save import convert as convert
    from subdue_dist.graph import Graph as Graph
    from subdue_dist.learn.clustering import Clustering as Clustering
    from subdue_dist.learn.expand import expand as expand
    from subdue_dist.learn.grammar import Grammar as Grammar
    from subdue_dist.learn.supervised.classifier import Classifier as Classifier
    from subdue_dist.learn.supervised.outcomes import Classification as Classification
    from subdue_dist.learn.supervised.outcomes import Training as Training
    from subdue_dist.matching.comparison import Match as Match
    from subdue_dist.matching.finding import Finding as Finding
    from subdue_dist.pattern import Edge as Edge
    from subdue_dist.pattern import Pattern as Pattern
    from subdue_dist.report.drawing import draw as draw
    from subdue_dist.report.drawing import write_html as write_html
    from subdue_dist.report.drawing import write_json as write_json
    from subdue_dist.result import Discovery as Discovery
    from subdue_dist.result import Instance as Instance
    from subdue_dist.result import Substructure as Substructure
    from subdue_dist.runtime.errors import InputError as InputError
    from subdue_dist.runtime.errors import MiningError as MiningError
    from subdue_dist.runtime.errors import SetupError as SetupError
    from subdue_dist.runtime.errors import UsageError as UsageError
    from subdue_dist.runtime.notes import InputWarning as InputWarning
    from subdue_dist.subgraphs.result import FrequentSubgraph as FrequentSubgraph

_HOMES = {
    "frequent_subgraphs": "api.frequent",
    "FrequentSubgraph": "subgraphs.result",
    "discover": "api.discovery",
    "Clustering": "learn.clustering",
    "cluster": "api.descriptions",
    "grammar": "api.descriptions",
    "expand": "learn.expand",
    "Grammar": "learn.grammar",
    "Classifier": "learn.supervised.classifier",
    "Classification": "learn.supervised.outcomes",
    "Training": "learn.supervised.outcomes",
    "classify": "api.supervised",
    "train": "api.supervised",
    "find": "api.matching",
    "match": "api.matching",
    "mdl": "api.matching",
    "Finding": "matching.finding",
    "Match": "matching.comparison",
    "convert": "formats.save",
    "GraphArrays": "formats.arrays",
    "draw": "report.drawing",
    "write_html": "report.drawing",
    "write_json": "report.drawing",
    "Graph": "graph",
    "Edge": "pattern",
    "Pattern": "pattern",
    "Discovery": "result",
    "Instance": "result",
    "Substructure": "result",
    "InputError": "runtime.errors",
    "InputWarning": "runtime.notes",
    "MiningError": "runtime.errors",
    "SetupError": "runtime.errors",
    "UsageError": "runtime.errors",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
