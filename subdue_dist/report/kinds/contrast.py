"""The report of `subdue contrast`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from subdue_dist.common.arrays import evenly
from subdue_dist.common.contrast.report import Words, contrast_lines, contrast_page
from subdue_dist.common.contrast.result import Contrast, ContrastPattern
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Card, Occurrence, Report, ShouldStop
from subdue_dist.common.results.result import Fields
from subdue_dist.isomorphism.counts import bounded_search
from subdue_dist.isomorphism.examples import ExampleIndex
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.cards import InstanceSample, pattern_card
from subdue_dist.report.diagrams import Definition
from subdue_dist.report.spelling import Spelling
from subdue_dist.report.surroundings import locator
from subdue_dist.report.text import example_text, numbering_lines

_WORDS = Words("subdue", "example", "vertices", partial(counted, noun="edge"), "--max-edges", 1)
_NAMED_EXAMPLES = 2


def text(result: Contrast) -> Iterator[str]:
    def example_lines(each: ContrastPattern) -> list[str]:
        named = (example_text(result.example_names, at) for at in each.examples[:_NAMED_EXAMPLES])
        return [f"As in {' and '.join(named)}"]

    yield from contrast_lines(result, _WORDS, lambda each: Spelling(each).lines(), example_lines)
    if result.patterns and result.options["top"]:
        yield from numbering_lines(result.example_names)


def page(document: Fields, graph: Graph | None) -> Report:
    locate = locator(document, graph)
    index = cache(lambda whole: ExampleIndex(Part.whole(whole)))

    def places(
        whole: Graph, fields: Fields, most: int, should_stop: ShouldStop
    ) -> list[Occurrence]:
        pattern = Pattern.from_fields(dict(fields))
        examples = np.take(fields["examples"], evenly(len(fields["examples"]), most))
        search = bounded_search(index(whole), pattern, examples, 1, should_stop, listed=True)
        found = examples[search.counts > 0].tolist(), whole.ids[search.instances()].tolist()
        definition = Definition(pattern)
        return [
            locate(definition, {"example": at, "vertices": ids})
            for at, ids in zip(*found, strict=True)
        ]

    def card(name: str, fields: Fields) -> Card:
        plain = pattern_card(name, fields, InstanceSample(()), locate)
        if graph is None:
            return plain
        count, drawn = len(fields["examples"]), partial(places, graph, fields)
        return replace(plain, occurrences=count, places=drawn)

    return contrast_page(document, _WORDS, card)
