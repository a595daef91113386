"""The Python API of pictures and pages."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName, check_apart
from subdue_dist.common.io.notes import Note, unasked
from subdue_dist.common.options import public
from subdue_dist.common.pictures.diagram import Figure, Panel, Panels
from subdue_dist.common.pictures.formats import picture_format, save_picture, svg
from subdue_dist.common.pictures.limits import PANELS
from subdue_dist.common.pictures.page import check_page, file_name, save_page
from subdue_dist.common.pictures.report import Card, first_of, gallery
from subdue_dist.common.pictures.saved import best_of_lines, first_bytes, reading_result
from treemine.formats import ReadOptions, load_forest, parse_pattern
from treemine.formats.options import DrawOptions
from treemine.frequent.summary import Summary
from treemine.isomorphism.matcher import Matcher
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.report.diagrams import pattern_diagram, tree_diagram
from treemine.report.pages import pattern_card, report_of

_RESULT_LINES = re.compile(rb'\d+\t\d+\t.*,\^(\t|\r?\n|\Z)|\{"labels": .*"root_support": ')
_OCCURRENCES = re.compile(rb"(?<=,\^)\t\[.*")


@dataclass(frozen=True)
class _Draw(DrawOptions):
    subject: Any
    path: PathName
    note: Note = field(default=unasked, kw_only=True)


@public(_Draw)
def draw(call: _Draw) -> None:
    """Draw trees, a pattern, a summary or a saved result as SVG, PNG or DOT."""
    subject, path, top, tree, note = call.subject, call.path, call.top, call.tree, call.note
    reading = call.only(ReadOptions)
    check_apart(path, [subject] if isinstance(subject, str | PathLike) else [])
    format = picture_format(path, call.to)
    figure = _result_figure(subject, top) if reading.format is None else None
    if figure is None:
        figure = _forest_figure(load_forest(subject, reading, note), top, tree)
    elif tree is not None:
        raise UsageError("--tree picks from a forest, and this is a pattern or a result")
    if figure.note:
        note(figure.note)
    save_picture(figure, path, format)


def write_html(summary: Summary, path: PathName) -> None:
    """Write the page of a search, given its `.summary`. It shows the search's `top` patterns."""
    if not isinstance(summary, Summary):
        raise UsageError(f"a page is made from a search's .summary, not a {type(summary).__name__}")
    check_page(path)
    matcher = Matcher(summary.forest, summary.query.match, summary.query.ordered)
    save_page(report_of(summary, matcher), path, None, {})


def write_run(
    summary: Summary,
    matcher: Matcher,
    path: PathName,
    inputs: Sequence[str],
    options: Mapping[str, object],
) -> None:
    """The page of a command, which knows what was read and how."""
    others = f" and {len(inputs) - 1:,} more" if len(inputs) > 1 else ""
    save_page(report_of(summary, matcher), path, file_name(inputs[0]) + others, options)


def notebook_svg(subject: Any) -> str:
    return svg(_result_figure(subject, PANELS) or _forest_figure(subject, PANELS, None))


def pattern_of(tree: Forest) -> Pattern:
    """A pattern that has not been looked for."""
    labels = tuple(tree.labels[label] for label in tree.label.tolist())
    return Pattern(labels, tuple(tree.parent.tolist()), 0, 0)


def _result_figure(subject: Any, top: int) -> Figure | None:
    """None for trees."""
    if isinstance(subject, Pattern):
        if subject.support:
            return gallery([pattern_card("Pattern", subject)], 1)
        return pattern_diagram(subject.labels, subject.parents)
    if isinstance(subject, Summary):
        query = subject.query
        return report_of(subject, Matcher(subject.forest, query.match, query.ordered)).figure(top)
    if isinstance(subject, str | PathLike) and _RESULT_LINES.match(first_bytes(subject)):
        with reading_result(subject):
            return best_of_lines(subject, top, _line_score, _line_card)
    return None


def _forest_figure(forest: Forest, top: int, tree: str | int | None) -> Figure:
    count = forest.n_trees
    if tree is not None:
        found = next((i for i in range(count) if str(forest.tree_id(i)) == str(tree)), None)
        if found is None:
            raise UsageError(f"no tree has the id {tree}; the first has {forest.tree_id(0)}")
        return tree_diagram(forest, found)
    if count == 1:
        return tree_diagram(forest, 0)
    shown = range(min(top, count))
    panels = [Panel([f"tree {forest.tree_id(i)}"], tree_diagram(forest, i)) for i in shown]
    return Panels(panels, note=first_of(top, count, "trees"))


def _supports(line: bytes) -> tuple[int, int, int]:
    """A line's support, root support and number of nodes."""
    if line.startswith(b"{"):
        fields = json.loads(line)
        return fields["support"], fields["root_support"], len(fields["labels"])
    support, root_support, preorder = line.split(b"\t", 2)
    return int(support), int(root_support), preorder.count(b",^")


def _line_score(line: bytes) -> int:
    support, root_support, size = _supports(line)
    return (size - 1) * (support if support > 1 else root_support)


def _line_card(name: str, line: bytes) -> Card:
    support, root_support, _ = _supports(line)
    pattern = pattern_of(parse_pattern(_OCCURRENCES.sub(b"", line).decode()))
    return pattern_card(name, replace(pattern, support=support, root_support=root_support))
