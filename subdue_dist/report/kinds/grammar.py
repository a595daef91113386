"""The result of `subdue grammar`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.graph import Graph
from subdue_dist.report import overviews
from subdue_dist.report.cards import level_cards
from subdue_dist.report.search_page import search_report
from subdue_dist.report.surroundings import locator
from subdue_dist.report.text import closing_lines, pattern_lines

if TYPE_CHECKING:
    from subdue_dist.discovery.hierarchy.grammar import Grammar


def text(grammar: "Grammar") -> Iterator[str]:
    for production in grammar.productions:
        name, found = production.name, production.substructure
        rule, uses = "Graph", f"{len(found.first_embeddings)} instances"
        if production.link is not None:
            rule += f" | Graph -{spell_label(production.link)}- {name}"
            uses += f" of {len(found.ids)} copies in all"
        yield f"{name} -> {rule}    (value = {found.value:.6g}, {uses})"
        yield from pattern_lines(production.pattern)
        for variable, labels in production.variables.items():
            yield f"{variable} -> {' | '.join(map(spell_label, labels))}"
        yield ""
    yield from closing_lines(grammar, "The start graph")


def page(document: Fields, graph: Graph | None) -> Report:
    productions = document["productions"]
    cards = level_cards(document, locator(document, graph), productions)
    report = search_report(
        document,
        "subdue grammar",
        cards,
        title="Grammar rules",
        introduction="A grammar tells the graph as rules, each of which names a pattern that "
        "repeats, and a start graph that uses those names.",
        total=len(productions),
        things="rules",
        ranking="in the order in which they were found",
        overview=overviews.rules(productions, cards, document["derivation"]["graph"]),
    )
    switches = ("recursion", "variables")
    options = {name: value for name, value in report.options.items() if name not in switches}
    off = {f"no_{name}": not document["settings"][name] for name in switches}
    return replace(report, options=options | off)
