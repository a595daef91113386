"""The Python API of `contrast`."""

from dataclasses import dataclass
from typing import Any

from subdue_dist.analysis.contrast.options import SubgraphContrastOptions
from subdue_dist.analysis.contrast.result import Contrast
from subdue_dist.analysis.contrast.running import contrast_graphs, read_classified
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from subdue_dist.formats.options import GraphSource


@dataclass(frozen=True)
class _Contrast(Execution, SubgraphContrastOptions):
    graphs: GraphSource


@public(_Contrast)
def contrast(call: _Contrast) -> Contrast:
    """Find the subgraphs whose presence differs between classes by more than chance allows.

    `graphs` is any input of `discover`, a list of one path for each class, or a dictionary from
    each class to its input.

    >>> import networkx
    >>> graphs = [networkx.cycle_graph(3), networkx.path_graph(3)] * 10
    >>> [found] = contrast(graphs, classes=["ring", "chain"] * 10).patterns
    >>> len(found.pattern.edges), found.class_name, found.counts
    (3, 'ring', {'chain': 0, 'ring': 10})
    """
    arguments = MasterOnly(call.graphs), call.only(SubgraphContrastOptions)
    return run(_contrast, arguments, call.only(Execution))


def _contrast(job: Job, source: GraphSource, options: SubgraphContrastOptions) -> Any:
    return contrast_graphs(job, lambda: read_classified(source, options, job.note), options)
