"""Discovery of the substructures that best compress a graph, and the learning built on it.

Names are imported on first use, so that the command line starts without Numba.
"""

from typing import TYPE_CHECKING

from subdue_dist.common.lazy import lazy_names

if TYPE_CHECKING:
    from subdue_dist.analysis.classifiers.classifier import Classifier as Classifier
    from subdue_dist.analysis.classifiers.outcomes import Classification as Classification
    from subdue_dist.analysis.classifiers.outcomes import Training as Training
    from subdue_dist.analysis.matching.comparison import Match as Match
    from subdue_dist.analysis.matching.finding import Finding as Finding
    from subdue_dist.api.descriptions import cluster as cluster
    from subdue_dist.api.descriptions import grammar as grammar
    from subdue_dist.api.discovery import discover as discover
    from subdue_dist.api.frequent import frequent_subgraphs as frequent_subgraphs
    from subdue_dist.api.matching import find as find
    from subdue_dist.api.matching import match as match
    from subdue_dist.api.matching import mdl as mdl
    from subdue_dist.api.supervised import classify as classify
    from subdue_dist.api.supervised import train as train
    from subdue_dist.common.errors import InputError as InputError
    from subdue_dist.common.errors import MiningError as MiningError
    from subdue_dist.common.errors import SetupError as SetupError
    from subdue_dist.common.errors import UsageError as UsageError
    from subdue_dist.common.io.notes import InputWarning as InputWarning
    from subdue_dist.discovery.hierarchy.clustering import Clustering as Clustering
    from subdue_dist.discovery.hierarchy.expand import expand as expand
    from subdue_dist.discovery.hierarchy.grammar import Grammar as Grammar
    from subdue_dist.formats.arrays import GraphArrays as GraphArrays
    from subdue_dist.formats.save import convert as convert
    from subdue_dist.frequent.result import FrequentSubgraph as FrequentSubgraph
    from subdue_dist.model.graph import Graph as Graph
    from subdue_dist.model.pattern import Edge as Edge
    from subdue_dist.model.pattern import Pattern as Pattern
    from subdue_dist.model.result import Discovery as Discovery
    from subdue_dist.model.result import Instance as Instance
    from subdue_dist.model.result import Substructure as Substructure
    from subdue_dist.report.drawing import draw as draw
    from subdue_dist.report.drawing import write_html as write_html
    from subdue_dist.report.drawing import write_json as write_json

_HOMES = {
    "frequent_subgraphs": "api.frequent",
    "FrequentSubgraph": "frequent.result",
    "discover": "api.discovery",
    "Clustering": "discovery.hierarchy.clustering",
    "cluster": "api.descriptions",
    "grammar": "api.descriptions",
    "expand": "discovery.hierarchy.expand",
    "Grammar": "discovery.hierarchy.grammar",
    "Classifier": "analysis.classifiers.classifier",
    "Classification": "analysis.classifiers.outcomes",
    "Training": "analysis.classifiers.outcomes",
    "classify": "api.supervised",
    "train": "api.supervised",
    "find": "api.matching",
    "match": "api.matching",
    "mdl": "api.matching",
    "Finding": "analysis.matching.finding",
    "Match": "analysis.matching.comparison",
    "convert": "formats.save",
    "GraphArrays": "formats.arrays",
    "draw": "report.drawing",
    "write_html": "report.drawing",
    "write_json": "report.drawing",
    "Graph": "model.graph",
    "Edge": "model.pattern",
    "Pattern": "model.pattern",
    "Discovery": "model.result",
    "Instance": "model.result",
    "Substructure": "model.result",
    "InputError": "common.errors",
    "InputWarning": "common.io.notes",
    "MiningError": "common.errors",
    "SetupError": "common.errors",
    "UsageError": "common.errors",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)


def __dir__() -> list[str]:
    return __all__
