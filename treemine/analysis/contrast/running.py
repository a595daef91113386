"""Reading classified trees, and searching their subtrees."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from subdue_dist.common.contrast.grouping import Sample, as_groups, choose_sample
from subdue_dist.common.contrast.running import run_contrast
from subdue_dist.common.io.notes import Note
from subdue_dist.common.mining.protocol import Numbers
from subdue_dist.common.mpi.checkpoint import Checkpoint, fingerprint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.ranks import Ranks
from treemine.analysis.contrast.options import SubtreeContrastOptions
from treemine.analysis.contrast.result import Contrast
from treemine.formats import ReadOptions, Source, load_forest
from treemine.frequent.miner import SubtreeBatch, SubtreeMiner, patterns_in
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.miners.protocol import prepared_miner
from treemine.model.forest import Forest
from treemine.model.options import is_ordered
from treemine.model.pattern import Pattern
from treemine.model.query import Query
from treemine.model.records import ROOT_SUPPORT, Records, shape_of
from treemine.model.transforms import select_trees

_BUDGET, _BUDGET_PER_NODE = 1_200_000_000, 1000
_WORK_OF_A_MATCH, _WORK_OF_A_ROOT = 15_000, 20


def read_classified(
    source: Source, reading: ReadOptions, options: SubtreeContrastOptions, note: Note
) -> Forest:
    """Like `load_forest`, but several paths, or a folder's subfolders, each make a class."""
    return load_forest(as_groups(source, options, note) or source, reading, note)


def compared_trees(
    forest: Forest, options: SubtreeContrastOptions, note: Note
) -> tuple[Forest, Sample]:
    """The trees that have a class, in the form that can be sent to other processes."""
    ids = tuple(str(forest.tree_id(tree)) for tree in range(forest.n_trees))
    names = None if ids == tuple(map(str, range(len(ids)))) else ids
    sample = choose_sample(forest.classes, names, np.diff(forest.tree_start), options, note)
    return select_trees(forest, sample.positions).anonymous(), sample


def contrast_trees(
    job: Job, compared: tuple[Forest, Sample] | None, options: SubtreeContrastOptions
) -> Contrast | None:
    """Every rank calls this. The master has the trees, and gets the result."""
    with job.phase("reading"):
        forest, sample = job.ranks.broadcast(compared)
    ordered = is_ordered(options.match, options.ordered, forest.origin.is_keyed)
    space = _Subtrees(job, forest, Query(options.match, ordered, "frequent"), options.max_size)
    rule = {"match": options.match, "ordered": ordered, "max_size": options.max_size}
    return run_contrast(job, space, sample, options, Contrast, rule)


class _Subtrees:
    """The miners give supports alone, so the matcher finds each pattern's trees."""

    def __init__(self, job: Job, forest: Forest, query: Query, max_size: int | None) -> None:
        self._job, self._forest, self._query = job, forest, query
        self._matcher = SubtreeMatcher(forest, query.match, query.ordered, job.is_stopping)
        self.max_edges = None if max_size is None else min(max_size, forest.n_nodes) - 1
        self.budget = _BUDGET + _BUDGET_PER_NODE * forest.n_nodes

    def identity(self) -> dict[str, Any]:
        forest, query = self._forest, self._query
        rule = {"match": query.match, "ordered": query.ordered, "max_size": self.max_edges}
        return rule | {"input": fingerprint(forest.labels, forest.label, forest.parent)}

    def trial_miner(
        self, support: int, edges: int, go_on: Callable[[int], bool]
    ) -> SubtreeMiner | None:
        query = replace(self._query, min_support=support, max_size=edges + 1)
        search = prepared_miner(self._forest, query, Ranks(), go_on, Checkpoint())
        return None if search is None else SubtreeMiner(search, query)

    def miner(self, support: int, edges: int, saved: Checkpoint) -> SubtreeMiner | None:
        job, query = self._job, replace(self._query, min_support=support, max_size=edges + 1)
        search = prepared_miner(
            self._forest, query, job.ranks, lambda _: not job.agreed_stop(), saved
        )
        return None if search is None else SubtreeMiner(search, query, self._trees)

    def examples(self, batch: SubtreeBatch) -> Numbers:
        return np.frombuffer(b"".join(batch.occurrences), np.int32)

    def testing_work(self, batch: SubtreeBatch) -> int:
        roots = int(batch.records[batch.starts + ROOT_SUPPORT].sum())
        return _WORK_OF_A_MATCH * len(batch.starts) + _WORK_OF_A_ROOT * roots

    def pattern(self, record: Records) -> Pattern:
        return next(patterns_in(record, self._forest, False, self._matcher.occurrences))

    def _trees(self, record: Records) -> bytes:
        return self._matcher.trees(*shape_of(record, self._forest.labels)).tobytes()
