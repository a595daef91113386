"""The result of `subdue cluster`."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.graph import Graph
from subdue_dist.report import overviews
from subdue_dist.report.cards import level_cards
from subdue_dist.report.search_page import search_report
from subdue_dist.report.surroundings import locator
from subdue_dist.report.text import closing_lines, example_text, numbering_lines, pattern_lines

if TYPE_CHECKING:
    from subdue_dist.discovery.hierarchy.clustering import Clustering

_MEMBERS_SHOWN = 3
_VERTICES_SHOWN = 12


def text(clustering: "Clustering") -> Iterator[str]:
    concepts, names = clustering.concepts, clustering.example_names
    yield from (f"{len(concepts)} concepts:", "")
    for concept in concepts:
        found = concept.substructure
        count, examples = len(found.first_embeddings), len({*found.examples.tolist()})
        members = f"{counted(count, 'member')} in {counted(examples, 'example')}"
        yield (
            f"{concept.name}: value = {found.value:.6g}, {members}, "
            f"parents: {', '.join(concept.parents) or 'root'}"
        )
        yield from pattern_lines(found.pattern)
        if found.link is not None:
            yield f"    re {spell_label(found.link)}"
        for example, ids in islice(found.in_input(), _MEMBERS_SHOWN):
            shown = [*map(str, ids[:_VERTICES_SHOWN]), *["..."] * (len(ids) > _VERTICES_SHOWN)]
            yield f"  Member in {example_text(names, example)}: {' '.join(shown)}"
        if count > _MEMBERS_SHOWN:
            yield f"  ... and {count - _MEMBERS_SHOWN} more, which --json lists"
        yield ""
    if concepts:
        yield from numbering_lines(names)
    yield from closing_lines(clustering, "What is left")


def page(document: Fields, graph: Graph | None) -> Report:
    concepts = document["concepts"]
    cards = level_cards(document, locator(document, graph), concepts)
    return search_report(
        document,
        "subdue cluster",
        cards,
        title="Concepts",
        introduction="A concept is a pattern that repeats in the graph. Its occurrences are the "
        "members of one cluster.",
        total=len(concepts),
        things="concepts",
        ranking="in the order in which they were found",
        overview=overviews.lattice(concepts, cards) if cards else None,
    )
