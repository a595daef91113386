"""The Python API of anomalies."""

from dataclasses import dataclass
from functools import partial

from subdue_dist.analysis.anomalies.options import AnomalyOptions
from subdue_dist.common.mpi.job import Execution
from subdue_dist.common.mpi.launch import MasterOnly, run
from subdue_dist.common.options import public
from treemine.analysis.anomalies import Forests, TreeAnomalies, anonymous, run_anomalies
from treemine.formats import ReadOptions, Source, load_forest
from treemine.formats.options import TypedReadOptions


@dataclass(frozen=True)
class _Anomalies(Execution, TypedReadOptions, AnomalyOptions):
    source: Source


@public(_Anomalies)
def anomalies(call: _Anomalies) -> TreeAnomalies:
    """Find the places that nearly match a normal pattern, the most surprising first.

    `source` and `normal` are each any input of `mine`.

    >>> anomalies([("book", ("title",), ("isbn",))] * 31 + [("book", ("title",))]).anomalies
    [<5.0 bits: 31 of 32 book nodes have a child isbn; tree 31 lacks it.>]
    """
    reading, execution = call.only(ReadOptions), call.only(Execution)

    def read() -> Forests:
        normal = None if call.normal is None else load_forest(call.normal, reading)
        return load_forest(call.source, reading), normal

    if call.ranks == 1:
        return run(run_anomalies, (MasterOnly(read),), execution)
    # The caller's own objects stay in this process.
    forests = read()
    sent = MasterOnly(partial(anonymous, anonymous(forests)))
    return run(run_anomalies, (sent,), execution).named_as(forests[0])
