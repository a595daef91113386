"""A tree pattern, as a card of the page."""

from dataclasses import replace

from subdue_dist.common.arrays import evenly
from subdue_dist.common.classes import counts_lines
from subdue_dist.common.pictures.report import Card, Occurrence, ShouldStop
from treemine.isomorphism.matcher import Interrupted, SubtreeMatcher
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.report.diagrams import pattern_diagram, place

TERMS = {
    "support": "the number of trees that hold the pattern.",
    "root support": "the number of places where it occurs, counted by its top node.",
}
_EDGES = {
    "induced": "Each of its edges joins a parent and its child.",
    "embedded": "Its edges are dashed, since each may span several levels.",
    "homomorphic": "Its edges are dashed, since each may span several levels, and its branches "
    "may share nodes.",
}
_MOST_LABELS = 2_000
"""Nodes of one pattern whose labels the page's filter knows."""
_MOST_MAPPED = 200_000
"""Images worked out for one pattern, from which a few occurrences are drawn."""


def rule_text(match: str, ordered: bool) -> str:
    order = "Siblings keep their order." if ordered else "Siblings may come in any order."
    return f"{_EDGES[match]} {order}"


def pattern_card(name: str, pattern: Pattern, dashed: bool = False) -> Card:
    diagram = pattern_diagram(pattern.labels, pattern.parents, dashed)
    measures = {"support": pattern.support, "root support": pattern.root_support}
    marks = ["Maximal."] if pattern.maximal else ["Closed."] if pattern.closed else []
    remarks = [*marks, *counts_lines(pattern.counts)]
    return Card(name, diagram, pattern.size, set(pattern.labels[:_MOST_LABELS]), measures, remarks)


def with_occurrences(card: Card, pattern: Pattern, forest: Forest, matcher: SubtreeMatcher) -> Card:
    def places(most: int, should_stop: ShouldStop) -> list[Occurrence]:
        limit = max(most, _MOST_MAPPED // pattern.size)
        matcher.should_stop = should_stop
        try:
            rows = matcher.mappings(pattern.labels, pattern.parents, limit)
        except Interrupted:
            return []
        chosen = rows[evenly(len(rows), most)].tolist()
        return [place(forest, pattern.parents, images) for images in chosen]

    return replace(card, occurrences=pattern.root_support, places=places)
