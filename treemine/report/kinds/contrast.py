"""The report of `treemine contrast`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from subdue_dist.common.arrays import evenly
from subdue_dist.common.contrast.report import Words, contrast_lines, contrast_page
from subdue_dist.common.contrast.result import ContrastPattern
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Card, Occurrence, Report, ShouldStop
from subdue_dist.common.results.result import Fields
from treemine.analysis.contrast.result import Contrast
from treemine.isomorphism.matcher import SubtreeMatcher
from treemine.model.excerpts import source_of
from treemine.model.forest import Forest
from treemine.model.pattern import Pattern
from treemine.report.cards import pattern_card
from treemine.report.diagrams import place
from treemine.report.text import drawing, source_lines

_WORDS = Words(
    "treemine", "tree", "nodes", lambda edges: counted(edges + 1, "node"), "--max-size", 0
)


def text(result: Contrast) -> Iterator[str]:
    forest, options = result.forest, result.options
    matcher = forest and SubtreeMatcher(forest, options["match"], options["ordered"])

    def example_lines(each: ContrastPattern) -> Iterator[str]:
        if forest and matcher:
            # A tree of middling size is typical, and still short enough to read.
            by_size = np.argsort(np.diff(forest.tree_start).take(each.examples), kind="stable")
            tree = each.examples[by_size[len(by_size) // 2]]
            [nodes] = matcher.mappings_in(each.pattern.labels, each.pattern.parents, [tree])
            yield from source_lines(source_of(forest, nodes))

    return contrast_lines(result, _WORDS, drawing, example_lines)


def page(document: Fields, forest: Forest | None) -> Report:
    match, ordered = document["options"]["match"], document["options"]["ordered"]
    matcher = forest and SubtreeMatcher(forest, match, ordered)

    def card(name: str, fields: Fields) -> Card:
        pattern, trees = Pattern.from_fields(fields), fields["examples"]
        plain = pattern_card(name, pattern, match != "induced")
        if not (forest and matcher):
            return plain

        def places(most: int, should_stop: ShouldStop) -> list[Occurrence]:
            chosen = [trees[at] for at in evenly(len(trees), most)]
            rows = matcher.mappings_in(pattern.labels, pattern.parents, chosen)
            return [place(forest, pattern.parents, images) for images in rows.tolist()]

        return replace(plain, occurrences=len(trees), places=places)

    return contrast_page(document, _WORDS, card)
