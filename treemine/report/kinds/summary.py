"""The result of `treemine summarize`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from subdue_dist.analysis.summary.result import Leftover
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Card, Report, places_among
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import label_text, wrapped
from subdue_dist.report.shared.summary import summary_lines, summary_page
from treemine.analysis.summary import TreePart, TreeSummary
from treemine.model.excerpts import source_of
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.report.cards import pattern_card
from treemine.report.diagrams import place
from treemine.report.text import source_lines

_MOST_LINES, _MOST_SOURCE_LINES = 6, 3


def text(summary: TreeSummary, top: int = 10) -> Iterator[str]:
    forest = summary.forest
    order = "Siblings keep their order" if summary.ordered else "Siblings may come in any order"
    subject = f"{counted(forest.n_trees, 'tree')}: {counted(forest.n_nodes, 'node')}. {order}"
    return summary_lines(summary, top, subject, _described, _edge_text)


def page(document: Fields, forest: Forest | None) -> Report:
    def card(name: str, fields: Fields) -> Card:
        pattern = Pattern.from_fields(fields)
        plain = pattern_card(name, pattern)
        if forest is None:
            return plain
        rows = [row for row in fields["sample"] if _is_instance(pattern, row, forest)]
        return replace(plain, places=places_among(rows, partial(place, forest, pattern.parents)))

    return summary_page(document, "treemine", "nodes", card, _edge_text)


def _is_instance(pattern: Pattern, nodes: list[int], forest: Forest) -> bool:
    """A saved result may be given trees that are not its own."""
    return (
        max(nodes) < forest.n_nodes
        and tuple(forest.labels[label] for label in forest.label[nodes]) == pattern.labels
        and forest.parent[nodes[1:]].tolist() == [nodes[parent] for parent in pattern.parents[1:]]
    )


def _described(part: TreePart) -> Iterator[str]:
    """The instance is one with little else below it, which makes for a short excerpt."""
    yield from wrapped(calls(part.pattern), _MOST_LINES)
    tops = part.vertices[:, 0]
    nodes = part.vertices[np.argsort(part.forest.end[tops] - tops, kind="stable")[len(tops) // 4]]
    if part.pattern.parents.count(0) == 1 and 2 * part.pattern.root_support < part.count:
        nodes = nodes[1:]  # the top only holds a list of instances
    first, *others = source_lines(source_of(part.forest, nodes.tolist()))
    # A place on a line of its own is a path, which is of no use if cut.
    yield from (
        [f"Such as {first}"] if others else wrapped(f"Such as {first}", _MOST_SOURCE_LINES - 1)
    )
    if len(others) == 1:
        others = [f"  {line}" for line in wrapped(others[0].strip(), _MOST_SOURCE_LINES - 1)]
    yield from others[:_MOST_SOURCE_LINES]
    if len(others) > _MOST_SOURCE_LINES:
        yield "  …"


def calls(pattern: Pattern) -> str:
    """Such as `A(B, C(D))`."""
    depths, pieces = pattern.depths, []
    for label, now, then in zip(pattern.labels, depths, [*depths[1:], 0], strict=True):
        pieces += [_label(label), "(" if then > now else ")" * (now - then) + ", " * bool(then)]
    return "".join(pieces)


def _label(label: str | None) -> str:
    name = label_text(label)
    return f'"{name}"' if set(name) & set("(),") else name


def _edge_text(edge: Leftover) -> str:
    return f"{_label(edge.source)}({_label(edge.target)})"
