"""The supports and the occurrences of a given pattern."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from subdue_dist.common.io.csv_file import write_csv
from subdue_dist.common.io.files import PathName, output_file
from subdue_dist.common.io.notes import Note
from subdue_dist.common.io.terminal import printable
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.results.result import Result
from treemine.frequent.lines import LineWriter, csv_header
from treemine.frequent.occurrences import OccurrenceWriter
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.model.forest import Forest, Name
from treemine.model.options import FindOptions, SoughtOptions, Style, is_ordered
from treemine.model.pattern import Occurrence, Pattern
from treemine.model.transforms import sort_siblings


@dataclass(frozen=True)
class Finding(Result):
    kind = "finding"

    forest: Forest
    options: FindOptions
    pattern: Pattern | None
    """None if the run was stopped before the supports were known."""
    listed: list[Occurrence]
    stopped: str | None
    ordered: bool
    wildcard: str
    """Both as they were applied, which depends on the input."""
    lacking: list[int] | None = None
    """With `invert`: the positions of the trees in which the pattern does not occur."""

    def to_fields(self) -> dict[str, Any]:
        names = "labels", "parents", "support", "root_support"
        return {
            **self.header(),
            "match": self.options.match,
            "ordered": self.ordered,
            "wildcard": self.wildcard,
            "pattern": self.pattern and {name: getattr(self.pattern, name) for name in names},
            **({"lacking": self.lacking} if self.options.invert else {}),
        }


def matcher_for(
    sought: Forest,
    forest: Forest,
    options: SoughtOptions,
    note: Note,
    should_stop: Callable[[], bool] = bool,
) -> SubtreeMatcher:
    wildcard, ordered = options.wildcard, options.ordered
    if wildcard and wildcard in sought.labels and wildcard in forest.labels:
        note(f"the input has the label {wildcard}, so it is no wildcard; see --wildcard")
    has_wildcard = wildcard and any(
        wildcard in label and label not in forest.labels for label in sought.labels
    )
    # Keys and attributes are sorted by name, so one of unknown name has no place among them.
    if has_wildcard and ordered is None and forest.origin.sort_keys():
        ordered = False
    ordered = is_ordered(options.match, ordered, forest.origin.is_keyed)
    return SubtreeMatcher(
        forest, options.match, ordered, should_stop, wildcard if has_wildcard else ""
    )


def as_matched(
    sought: Forest, forest: Forest, matcher: SubtreeMatcher
) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The labels and the parents of `sought`, which is the pattern as a forest of one tree."""
    # Under other rules, a pattern's siblings need not be siblings in the input.
    if matcher.match == "induced":
        sought = sort_siblings(sought, forest.origin.sort_keys())
    labels = tuple(sought.labels[label] for label in sought.label.tolist())
    return labels, tuple(sought.parent.tolist())


def measured(sought: Forest, forest: Forest, matcher: SubtreeMatcher) -> Pattern:
    labels, parents = as_matched(sought, forest, matcher)
    roots = matcher.roots(labels, parents)
    support = len(matcher.trees(labels, parents))
    return Pattern(labels, parents, support, len(roots), locate=matcher.occurrences)


def find_to_file(job: Job, sought: Forest, forest: Forest, options: FindOptions) -> Finding:
    """The file gets the line that mining with occurrences would give, whole or not at all."""
    matcher = matcher_for(sought, forest, options, job.note, job.is_stopping)
    pattern = None
    listed: list[Occurrence] = []
    try:
        with job.phase("searching"):
            pattern = measured(sought, forest, matcher)
            listed = matcher.occurrences(pattern.labels, pattern.parents, options.top)
            if options.out:
                writer = OccurrenceWriter(forest, matcher, options.style, job.is_stopping)
                line = _line(pattern, options.style, writer)
                with output_file(options.out) as file:
                    file.writelines([csv_header(options.style, False, True).encode(), line])
    except Interrupted:
        job.stop_reason()
    return Finding(forest, options, pattern, listed, job.stopped, matcher.ordered, matcher.wildcard)


def lacking_trees(sought: Forest, forest: Forest, matcher: SubtreeMatcher) -> list[int]:
    holding = matcher.trees(*as_matched(sought, forest, matcher))
    return np.setdiff1d(np.arange(forest.n_trees), holding).tolist()


def lacking_to_file(job: Job, sought: Forest, forest: Forest, options: FindOptions) -> Finding:
    """The file gets a line for each tree. The pattern's root support is not counted."""
    matcher = matcher_for(sought, forest, options, job.note, job.is_stopping)
    rule = matcher.ordered, matcher.wildcard
    try:
        with job.phase("searching"):
            lacking = lacking_trees(sought, forest, matcher)
    except Interrupted:
        return Finding(forest, options, None, [], job.stop_reason(), *rule)
    if options.out:
        _write_trees(map(forest.tree_id, lacking), options.out, options.style)
    pattern = Pattern(*as_matched(sought, forest, matcher), forest.n_trees - len(lacking), 0)
    return Finding(forest, options, pattern, [], job.stopped, *rule, lacking)


def _write_trees(trees: Iterable[Name], path: PathName, style: Style) -> None:
    if style == "csv":
        write_csv(path, ["tree"], ([tree] for tree in trees))
        return
    is_json = style == "jsonl"
    lines = (json.dumps({"tree": tree}) if is_json else printable(str(tree)) for tree in trees)
    with output_file(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


def _line(pattern: Pattern, style: Style, writer: OccurrenceWriter) -> bytes:
    header = [pattern.size, pattern.support, pattern.root_support, 0]
    record = np.array([*header, *range(pattern.size), *pattern.parents], np.int32)
    line = LineWriter(pattern.labels, style, mark=False)(record)
    return writer.extended(line, writer.ending(pattern.labels, pattern.parents))
