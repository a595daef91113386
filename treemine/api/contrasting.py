"""The Python API of `contrast`."""

from dataclasses import dataclass
from typing import Any

from subdue_dist.common.io.notes import unasked
from subdue_dist.common.mpi import launch
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.options import public
from treemine.analysis.contrast.options import SubtreeContrastOptions
from treemine.analysis.contrast.result import Contrast
from treemine.analysis.contrast.running import compared_trees, contrast_trees, read_classified
from treemine.formats import ReadOptions, Source
from treemine.model.forest import Forest


@dataclass(frozen=True)
class _Contrast(Execution, ReadOptions, SubtreeContrastOptions):
    source: Source


@public(_Contrast)
def contrast(call: _Contrast) -> Contrast:
    """Find the subtrees whose presence differs between classes by more than chance allows.

    `source` is any input of `mine`, a list of one path for each class, or a dictionary from each
    class to its input.

    >>> trees = {"old": [("A", ("B",), ("C",))] * 10, "new": [("A", ("B",))] * 10}
    >>> [(str(found.pattern), found.class_name) for found in contrast(trees).patterns]
    [('C,^', 'old')]
    """
    options, forests = call.only(SubtreeContrastOptions), list[Forest]()

    def read() -> Any:
        forests.append(read_classified(call.source, call.only(ReadOptions), options, unasked))
        return compared_trees(forests[0], options, unasked)

    # With a communicator the master reads inside the job, where the others hear of a failure.
    given = launch.MasterOnly(read if call.comm else read())
    result: Contrast = launch.run(_contrast, (given, options), call.only(Execution))
    return result.of_forest(forests[0]) if forests else result


def _contrast(job: Job, given: Any, options: SubtreeContrastOptions) -> Any:
    return contrast_trees(job, given() if callable(given) else given, options)
