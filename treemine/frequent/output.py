"""Mining and finding with the result written to a file, as the command line does."""

from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

import numpy as np

from subdue_dist.common.io.files import PathName, output_file
from subdue_dist.common.mpi.checkpoint import fingerprint
from subdue_dist.common.mpi.job import Job
from treemine.frequent.lines import LineWriter, Style
from treemine.frequent.mining import Encoding, Search
from treemine.frequent.occurrences import OccurrenceWriter
from treemine.frequent.summary import Summary
from treemine.isomorphism.matcher import Matcher
from treemine.model.forest import Forest
from treemine.model.options import MineOptions
from treemine.model.pattern import Pattern
from treemine.model.records import HEADER, Records


class Output(NamedTuple):
    path: PathName | None
    style: Style
    occurrences: bool


def mine_to_file(
    job: Job, forest: Forest, options: MineOptions, output: Output, matcher: Matcher
) -> Summary:
    """Every rank calls this. The master writes the file, and only its summary is whole."""
    search = Search(job, forest, options, _encoding(job, forest, output, options.mark, matcher))
    with closing(search.output()) as chunks:
        _write(chunks, output.path if job.ranks.is_master else None)
    return search.outcome.summary(forest, matcher.occurrences)


def write_found(pattern: Pattern, forest: Forest, output: Output, matcher: Matcher) -> None:
    """Write the line that mining with occurrences would give for this pattern."""
    header = [pattern.size, pattern.support, pattern.root_support, 0]
    record = np.array([*header, *range(pattern.size), *pattern.parents], np.int32)
    line = LineWriter(pattern.labels, output.style, mark=False)(record)
    mappings = matcher.mappings(pattern.labels, pattern.parents)
    _write([OccurrenceWriter(forest, output.style).extended(line, mappings)], output.path)


def _write(chunks: Iterable[bytes], path: PathName | None) -> None:
    if path is None:
        for _ in chunks:
            pass
    else:
        with output_file(path) as file:
            for chunk in chunks:
                file.write(chunk)


def _encoding(job: Job, forest: Forest, output: Output, mark: bool, matcher: Matcher) -> Encoding:
    if output.path is None:
        return Encoding("none", lambda records: b"")
    lines = LineWriter(forest.labels, output.style, mark)
    if not output.occurrences:
        return Encoding(output.style, lines)
    writer = OccurrenceWriter(forest, output.style)

    def with_occurrences(record: Records) -> bytes:
        labels, parents = record[HEADER:].reshape(2, -1).tolist()
        names = [forest.labels[label] for label in labels]
        return writer.extended(lines(record), matcher.mappings(names, parents))

    is_saved = job.execution.checkpoint is not None and job.ranks.is_master
    return Encoding((output.style, is_saved and _ids(forest)), with_occurrences, is_slow=True)


def _ids(forest: Forest) -> str:
    """Saved lines name the input's trees and nodes, so a resumed run must call them the same."""
    trees = map(forest.tree_id, range(forest.n_trees))
    roots = map(forest.node_id, forest.tree_start[:-1].tolist())
    return fingerprint(repr([*trees, *roots]))
