"""Subtrees as features: the small frequent ones, and how often each tree holds each."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from subdue_dist.common.errors import InputError
from subdue_dist.common.features.choosing import smallest_patterns
from subdue_dist.common.features.matrix import Column, sparse_matrix, write_matrix
from subdue_dist.common.features.options import FeatureOptions
from subdue_dist.common.io.files import read_bytes
from subdue_dist.common.mpi.checkpoint import Checkpoint
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.common.pictures.saved import first_bytes, reading_result
from treemine.analysis.finding import matcher_for, measured
from treemine.formats import load_forest, named_as_in, parse_pattern
from treemine.frequent.miner import SubtreeMiner, patterns_in
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.miners.protocol import prepared_miner
from treemine.model.forest import Forest
from treemine.model.options import SoughtOptions
from treemine.model.pattern import Pattern
from treemine.model.query import Query

_WITH_PATTERNS = re.compile(rb'\W*format"\s*:\s*\d+,\s*"kind"\s*:\s*"(summary|contrast|anomalies)"')


def frequent_features(forest: Forest, rule: Query, options: FeatureOptions) -> list[Pattern]:
    """`rule` says when a pattern occurs."""
    query = replace(rule, keep="frequent", min_support=options.support_among(forest.n_trees))

    def miner_for(edges: int) -> SubtreeMiner:
        bounded = replace(query, max_size=edges + 1)
        search = prepared_miner(forest, bounded, Ranks(), lambda _: True, Checkpoint())
        assert search is not None
        return SubtreeMiner(search, bounded)

    sizes = range(options.max_edges + 1)
    records = smallest_patterns(miner_for, sizes, options.max_features, forest.n_nodes)
    return [pattern for each in records for pattern in patterns_in(each, forest, False, None)]


def column_of(pattern: Pattern, forest: Forest, matcher: SubtreeMatcher) -> Column:
    """A tree's count is of the nodes at which the pattern occurs, as root support is."""
    roots = matcher.roots(pattern.labels, pattern.parents)
    return Column(*np.unique(forest.tree[roots], return_counts=True))


def given_patterns(text: str) -> list[Forest]:
    """One pattern, or the path of a saved result or of a file whose every tree is one."""
    if not os.path.lexists(text):
        return [parse_pattern(text)]
    if not _WITH_PATTERNS.match(first_bytes(text)):
        return each_tree(load_forest(text))
    with reading_result(text):
        listed = json.loads(read_bytes(text))["patterns"]
        if not listed:
            raise InputError("the result holds no pattern", text)
        return [Forest.from_parents(each["labels"], each["parents"]) for each in listed]


def each_tree(forest: Forest) -> list[Forest]:
    cuts = forest.tree_start[1:-1]
    pieces = zip(np.split(forest.label, cuts), np.split(forest.depth, cuts), strict=True)
    return [_tree(forest.labels, codes, depth) for codes, depth in pieces]


def _tree(labels: Sequence[str], codes: np.ndarray, depth: np.ndarray) -> Forest:
    used, own = np.unique(codes, return_inverse=True)
    return Forest.from_depths([labels[code] for code in used.tolist()], own, depth)


def counts_to_file(job: Job, given: str, forest: Forest, options: SoughtOptions, path: str) -> str:
    """The table is written whole or not at all. Returns a line of report."""
    if os.path.lexists(given):  # the labels of mined patterns are those of some input
        options = replace(options, wildcard="")
    sought = [named_as_in(forest, each) for each in given_patterns(given)]
    matcher = matcher_for(sought[0], forest, options, job.note, job.is_stopping)
    patterns, columns = [], []
    try:
        with job.phase("searching"):
            for each in sought:
                patterns.append(measured(each, forest, matcher))
                columns.append(column_of(patterns[-1], forest, matcher))
    except Interrupted:
        return f"Stopped early ({job.stop_reason()}), so {path} was not written."
    names = map(forest.tree_id, range(forest.n_trees))
    matrix = sparse_matrix(columns, forest.n_trees)
    return write_matrix(path, matrix, patterns, names, forest.classes)
