"""The Python API of summaries."""

from dataclasses import dataclass
from functools import partial

from subdue_dist.analysis.summary.options import SiblingOptions
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from treemine.analysis.summary import TreeSummary, run_summary
from treemine.formats import ReadOptions, Source, load_forest


@dataclass(frozen=True)
class _Summarize(Execution, ReadOptions, SiblingOptions):
    source: Source


@public(_Summarize)
def summarize(call: _Summarize) -> TreeSummary:
    """Find a few different induced patterns that together describe a forest in few bits.

    `source` is any input of `mine`.

    >>> summarize([("A", ("B", ("C",)), ("D",))] * 20).patterns
    [<A,B,C,^,^,D,^,^: 20 instances, 100.0% of the edges>]
    """
    read, execution = (
        partial(load_forest, call.source, call.only(ReadOptions)),
        call.only(Execution),
    )
    if call.ranks == 1:
        return run(run_summary, (MasterOnly(read), call.ordered), execution)
    # The caller's own objects stay in this process.
    forest = read()
    sent = MasterOnly(forest.anonymous().anonymous)
    return run(run_summary, (sent, call.ordered), execution).named_as(forest)
