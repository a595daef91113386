"""The result of `find` and `mdl`. Its text keeps the lines that C SUBDUE's tools print."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from subdue_dist.analysis.matching.finding import Finding, Lengths
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Fields
from subdue_dist.model.graph import Graph
from subdue_dist.model.measures import LENGTH_MEASURES
from subdue_dist.report.cards import substructure_card
from subdue_dist.report.diagrams import locator
from subdue_dist.report.search_page import search_report
from subdue_dist.report.text import (
    AT_LIMIT,
    example_text,
    instance_lines,
    numbering_lines,
    stop_lines,
)

_LACKING_NAMED = 20


def text(finding: Finding, top: int) -> Iterator[str]:
    """Lists up to `top` instances, shared equally among the patterns if not all fit."""
    if finding.lacking is not None:
        yield from _lacking_lines(finding, finding.lacking, top)
        return
    found, names = finding.substructures, finding.example_names
    counts = [len(substructure.ids) for substructure in found]
    each = 0 if finding.lengths else top if sum(counts) <= top else top // len(found)
    # The notes come first, since scripts take the count from the last line.
    most = max(counts, default=0)
    if most > each and not finding.lengths:
        yield "Not every instance is listed here: --top lists more, and --json writes them all."
    if most and each:
        yield from numbering_lines(names)
    if finding.image_supports:
        supports = (f"{count}{' or more' * (not exact)}" for count, exact in finding.image_supports)
        yield f"Minimum image support{' of each' * (len(found) > 1)}: {', '.join(supports)}."
    for index, substructure in enumerate(found):
        count = f"Found {len(substructure.ids)} instances."
        if len(found) > 1 and not each and not finding.lengths:
            count = f"Pattern {index + 1}: {count}"
        elif len(found) > 1:
            yield from ("", f"----- Pattern {index + 1} -----")
        if smarts := substructure.pattern.smarts:
            yield f"SMARTS: {smarts}"
        if each:
            yield from (*instance_lines(substructure, names, each), "")
        yield count
        if not substructure.maximal and not finding.stopped:
            yield AT_LIMIT
        if finding.lengths:
            yield from _length_lines(finding.lengths[index], finding.eval)
            yield f"Value = {substructure.value:f}"
    yield from stop_lines(finding.stopped)


def _lacking_lines(finding: Finding, lacking: Sequence[Sequence[int]], top: int) -> Iterator[str]:
    each = top if sum(map(len, lacking)) <= top else top // len(lacking)
    if any(len(examples) > each for examples in lacking):
        yield "Not every example is listed here: --top lists more, and --json writes them all."
    if each and any(lacking):
        yield from numbering_lines(finding.example_names)
    for number, (found, examples) in enumerate(zip(finding.substructures, lacking, strict=True), 1):
        if len(lacking) > 1:
            yield from ("", f"----- Pattern {number} -----")
        yield from (f"  {example_text(finding.example_names, at)}" for at in examples[:each])
        total = counted(len(examples) + len({*found.examples.tolist()}), "example")
        yield f"The pattern is missing from {len(examples):,} of {total}."
        if not found.maximal:
            yield "The search was cut short, so some of these may hold an instance."
    yield from stop_lines(finding.stopped)


def page(document: Fields, graph: Graph | None) -> Report:
    locate = locator(document, graph)
    found = document["substructures"]
    cards = [
        substructure_card(f"Pattern {number}", fields, locate, _lacking_remarks(fields))
        for number, fields in enumerate(found[:MOST_CARDS], 1)
    ]
    is_valued = any("lengths" in fields for fields in found)
    if not is_valued:
        cards = [_without_value(card) for card in cards]
    return search_report(
        document,
        "subdue mdl" if is_valued else "subdue find",
        cards,
        title="Given patterns",
        introduction="These patterns were given, and the graph was searched for them.",
        total=len(found),
        ranking="as they were given",
    )


def _lacking_remarks(fields: Fields) -> list[str]:
    if "lacking" not in fields:
        return []
    names = fields.get("lacking_names") or [str(example + 1) for example in fields["lacking"]]
    listed = ", ".join(names[:_LACKING_NAMED]) + ", …" * (len(names) > _LACKING_NAMED)
    return [f"Not found in {counted(len(names), 'example')}{': ' * bool(names)}{listed}"]


def _without_value(card: Card) -> Card:
    return replace(card, measures={k: v for k, v in card.measures.items() if k != "value"})


def _length_lines(lengths: Lengths, measure: str) -> Iterator[str]:
    unit, digits = LENGTH_MEASURES[measure].unit, LENGTH_MEASURES[measure].digits
    rows = {
        "graph": lengths.graph,
        "substructure": lengths.pattern,
        "compressed graph": lengths.compressed,
    }
    if lengths.negative_graph:
        rows["negative graph"] = lengths.negative_graph
        rows["compressed negative graph"] = lengths.negative_compressed
    yield ""
    yield from (f"{unit} of {name} = {length:.{digits}f}" for name, length in rows.items())
