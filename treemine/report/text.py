"""Results for a person to read in a terminal."""

from collections.abc import Iterator, Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from itertools import islice

import numpy as np

from subdue_dist.common.classes import counts_lines
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.io.terminal import printable
from subdue_dist.common.mining.wording import folded_lines, top_heading
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.results.wording import label_text
from treemine.analysis.finding import Finding
from treemine.frequent.summary import Summary
from treemine.model.forest import Forest
from treemine.model.options import FindOptions, is_ordered
from treemine.model.pattern import Occurrence, Occurrences, Pattern
from treemine.model.query import NO_SIZE_LIMIT, Query
from treemine.model.statistics import Statistics
from treemine.model.wildcards import fitting

_DRAWN_NODES = 40
_LABEL_WIDTH = 60
_LINE_WIDTH = 100
_SIZE_ROWS = 24
_BAR_WIDTH = 30
_SHOWN_LABELS = 10
_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX)


def summary_text(
    summary: Summary, occurrences: Sequence[Sequence[Occurrence]] = (), lists_ids: bool = False
) -> str:
    """`occurrences` holds some for each of the top patterns. The first is shown as source."""
    lines = [_was_read(summary.forest), *_was_sought(summary), "", _was_found(summary)]
    if summary.count:
        lines += ["", *_size_table(summary.by_size)]
    elif summary.complete:
        lines.append(why_empty(summary.forest, summary.query))
    if summary.top:
        in_use = "support" if summary.query.min_support else "root support"
        lines += ["", top_heading(len(summary.top), f"(nodes - 1) x {in_use}")]
    for rank, pattern in enumerate(summary.top):
        lines += ["", f"{rank + 1}. {_measures(pattern)}"]
        lines += [f"   {line}" for line in (*drawing(pattern), *counts_lines(pattern.counts))]
        lines += [f"   {line}" for line in folded_lines(pattern.folded)]
        found = occurrences[rank] if occurrences else []
        for source in islice(_sources(found), 1):
            lines += [f"   {line}" for line in source_lines(source)]
        if lists_ids:
            lines += [f"   {line}" for line in (*map(_ids, found), *_rest(pattern, found))]
    return "\n".join(lines)


def found_text(finding: Finding) -> str:
    """The answer of `find`, with those of its occurrences that are to be listed."""
    forest, options, pattern = finding.forest, finding.options, finding.pattern
    listed, stopped = finding.listed, finding.stopped
    if pattern is None:
        return f"Stopped early ({stopped}), so the search is incomplete."
    lines = [*drawing(pattern), "", _measures(pattern)]
    for occurrence, source in zip(listed, _sources(listed), strict=True):
        lines += [
            _ids(occurrence),
            *(f"   {line}" for line in source_lines(source, f"tree {occurrence.tree}")),
        ]
    lines += _rest(pattern, listed)
    if not pattern.support:
        ordered = is_ordered(options.match, options.ordered, forest.origin.is_keyed)
        lines.append(why_absent(pattern, forest, options, ordered))
    if stopped:
        unwritten = f", and {options.out} was not written" if options.out else ""
        lines.append(f"Stopped early ({stopped}), so the occurrences are incomplete{unwritten}.")
    return "\n".join(lines)


def lacking_lines(finding: Finding) -> Iterator[str]:
    """The answer of `find --invert`."""
    trees, forest, top = finding.lacking, finding.forest, finding.options.top
    if trees is None:
        yield "Stopped early, so it is not known which trees lack the pattern."
        return
    yield from (f"tree {forest.tree_id(tree)}" for tree in trees[:top])
    if len(trees) > top:
        yield f"… and {len(trees) - top:,} more; --out FILE lists them all"
    yield f"The pattern is missing from {len(trees):,} of {counted(forest.n_trees, 'tree')}."


def statistics_text(statistics: Statistics) -> str:
    commonest = islice(statistics.label_counts.items(), _SHOWN_LABELS)
    bound = str(_as_decimal(statistics.induced_subtrees))
    rows = {
        "trees": f"{statistics.trees:,}",
        "nodes": f"{statistics.nodes:,}",
        "leaves": f"{statistics.leaves:,}",
        "nodes in a tree": "{:,} to {:,}, mean {:,.1f}".format(*statistics.sizes),
        "depth of a tree": "{:,} to {:,}, mean {:,.1f}".format(*statistics.depths),
        "most children": f"{statistics.most_children:,}",
        "labels": f"{len(statistics.label_counts):,}",
        "commonest": ", ".join(f"{_shown(label)} ({count:,})" for label, count in commonest),
        "induced subtrees": f"at most {bound}"
        if len(bound) <= _LABEL_WIDTH
        else f"at most this number of {len(bound):,} digits: {bound}",
    }
    return "\n".join(f"{name:18}{value}" for name, value in rows.items())


def drawing(pattern: Pattern) -> Iterator[str]:
    """The pattern as an indented tree, one node a line."""
    last_child = {parent: node for node, parent in enumerate(pattern.parents)}
    indents = [""]
    yield _shown(pattern.labels[0])
    for node in range(1, min(pattern.size, _DRAWN_NODES)):
        parent = pattern.parents[node]
        branch, below = ("└─ ", "   ") if last_child[parent] == node else ("├─ ", "│  ")
        indents.append(indents[parent] + below)
        yield indents[parent] + branch + _shown(pattern.labels[node])
    if pattern.size > _DRAWN_NODES:
        yield f"… and {counted(pattern.size - _DRAWN_NODES, 'more node')}"


def source_lines(source: Excerpt, known_place: str = "") -> list[str]:
    """A source after its place, or below it if either is long. `«»` mark the match."""
    lines = [printable(line).rstrip() for line in str(source).split("\n")]
    if source.place == known_place:
        return lines
    if len(lines) == 1 and len(source.place) <= _LABEL_WIDTH:
        return [f"{printable(source.place)}: {lines[0]}"]
    return [f"{printable(source.place)}:", *(f"  {line}".rstrip() for line in lines)]


def why_empty(forest: Forest, query: Query) -> str:
    """The reason that a finished search reported nothing, and what to try."""
    if forest.n_trees == 1 and query.min_support > 1:
        return (
            "The input is a single tree, so no support is above 1. Use --min-root-support to "
            "count nodes, or --split-at LABEL to make a forest of it."
        )
    nodes, trees = np.bincount(forest.label), forest.label_support
    if not np.any((trees >= query.min_support) & (nodes >= query.min_root_support)):
        label = int(np.argmax(trees if query.min_support else nodes))
        limits = {
            "--min-support": (query.min_support, trees[label]),
            "--min-root-support": (query.min_root_support, nodes[label]),
        }
        options = [f"{name} {most}" for name, (asked, most) in limits.items() if asked > most]
        return (
            f"No label is that frequent. The commonest, {_shown(forest.labels[label])}, is on "
            f"{counted(nodes[label], 'node')} in {counted(trees[label], 'tree')}: "
            f"try {' '.join(options)} or lower."
        )
    if query.keep == "frequent" or query.max_size == NO_SIZE_LIMIT:
        return (
            f"Every frequent pattern has fewer than {query.min_size:,} nodes. "
            "Lower --min-size, or the threshold."
        )
    return (
        f"There are frequent patterns, but no {query.keep} one has {_size_range(query)}. "
        "Widen --min-size and --max-size, or use --keep frequent."
    )


def why_absent(pattern: Pattern, forest: Forest, options: FindOptions, ordered: bool) -> str:
    """The reason that a given pattern does not occur, or what to try."""
    absent = set(pattern.labels).difference(forest.labels)
    if unknown := sorted(x for x in absent if not fitting(forest.labels, x, options.wildcard)):
        return f"No node has the label {', '.join(map(_shown, unknown[:_SHOWN_LABELS]))}."
    looser = {"induced": ["--match embedded"], "embedded": ["--match homomorphic"]}.get(
        options.match, []
    )
    rules = " or ".join(["--unordered"] * ordered + looser)
    return "It does not occur." + (f" A looser rule may find it: {rules}." if rules else "")


def _was_read(forest: Forest) -> str:
    return (
        f"Read {counted(forest.n_trees, 'tree')}: {counted(forest.n_nodes, 'node')}, "
        f"{counted(len(forest.labels), 'label')}, depth {int(forest.depth.max()) + 1:,}."
    )


def _was_sought(summary: Summary) -> Iterator[str]:
    query, forest = summary.query, summary.forest
    order = "ordered" if query.ordered else "unordered"
    is_limited = query.min_size > 1 or query.max_size < NO_SIZE_LIMIT
    sizes = f" of {_size_range(query)}" if is_limited else ""
    yield f"Mined {query.keep} {query.match} {order} patterns{sizes}."
    thresholds = [
        ("--min-support", query.min_support, forest.n_trees, "trees"),
        ("--min-root-support", query.min_root_support, forest.n_nodes, "nodes"),
    ]
    for option, count, total, unit in thresholds:
        if count:
            choice = f", chosen: {summary.choice}" if summary.choice else ""
            yield f"Threshold: {option} {count} ({100 * count / total:.3g}% of {unit}){choice}."


def _was_found(summary: Summary) -> str:
    found = counted(summary.count, "pattern")
    if summary.marked:
        found += " ({closed:,} closed, {maximal:,} maximal)".format(**summary.marked)
    if summary.complete:
        return f"Found {found}."
    return f"Stopped early ({summary.stopped}), so the result is incomplete: {found} so far."


def _size_range(query: Query) -> str:
    if query.max_size == NO_SIZE_LIMIT:
        return f"{query.min_size:,} nodes or more"
    if query.min_size == query.max_size:
        return counted(query.min_size, "node")
    return f"{query.min_size:,} to {query.max_size:,} nodes"


def _size_table(by_size: dict[int, int]) -> Iterator[str]:
    """Sizes are pooled when there are too many for a row each."""
    sizes = sorted(by_size)
    step = -(-len(sizes) // _SIZE_ROWS)
    groups = [sizes[first : first + step] for first in range(0, len(sizes), step)]
    counts = [sum(map(by_size.__getitem__, group)) for group in groups]
    yield f"{'nodes':>11} {'patterns':>12}"
    for group, count in zip(groups, counts, strict=True):
        name = f"{group[0]}-{group[-1]}" if len(group) > 1 else str(group[0])
        bar = "▇" * round(_BAR_WIDTH * count / max(counts))
        yield f"{name:>11} {count:>12,}  {bar}".rstrip()


def _measures(pattern: Pattern) -> str:
    marks = ", maximal" if pattern.maximal else ", closed" if pattern.closed else ""
    return (
        f"{counted(pattern.size, 'node')}, support {pattern.support:,}, "
        f"root support {pattern.root_support:,}{marks}"
    )


def _sources(occurrences: Sequence[Occurrence]) -> Iterator[Excerpt]:
    return occurrences.sources() if isinstance(occurrences, Occurrences) else iter(())


def _ids(occurrence: Occurrence) -> str:
    """The mapping in full if it fits on a line, or else its root."""
    tree, nodes = occurrence
    line = f"tree {tree}: {' '.join(map(str, nodes[:_LINE_WIDTH]))}"
    return printable(line if len(line) <= _LINE_WIDTH else f"tree {tree}: {nodes[0]} …")


def _rest(pattern: Pattern, occurrences: Sequence[Occurrence]) -> Iterator[str]:
    if rest := pattern.root_support - len(occurrences):
        yield f"… and {rest:,} more; --out FILE lists them all"


def _as_decimal(number: int) -> Decimal:
    """Python's own conversion takes quadratic time, and refuses past 4,300 digits."""
    half = number.bit_length() // 2
    if half < 2000:
        return Decimal(number)
    high, low = _as_decimal(number >> half), _as_decimal(number & (1 << half) - 1)
    return _EXACT.fma(high, _EXACT.power(2, half), low)


def _shown(label: str) -> str:
    return label_text(label, _LABEL_WIDTH)
