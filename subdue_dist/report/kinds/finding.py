"""The result of `find` and `mdl`. Its text keeps the lines that C SUBDUE's tools print."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from subdue_dist.analysis.matching.finding import Finding, Lengths
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Report, places_among
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import listed
from subdue_dist.model.graph import Graph
from subdue_dist.model.measures import LENGTH_MEASURES
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.cards import (
    IMAGE_SUPPORT,
    LOWER_BOUND,
    InstanceSample,
    pattern_card,
    substructure_card,
)
from subdue_dist.report.diagrams import Definition
from subdue_dist.report.search_page import search_report
from subdue_dist.report.surroundings import Locate, locator
from subdue_dist.report.text import (
    AT_LIMIT,
    example_text,
    instance_lines,
    numbering_lines,
    stop_lines,
)

_NAMED = 10
_MAY_HOLD = "The search was cut short, so some of these may hold an instance."
_FOUND: dict[str, Any] = {
    "title": "Given patterns",
    "introduction": "These patterns were given, and the graph was searched for them.",
    "terms": {"support": IMAGE_SUPPORT},
}
_COMPRESSING: dict[str, Any] = {
    "title": "Compression by given patterns",
    "introduction": "These patterns were given. Each compresses the graph when its occurrences "
    "are replaced by single vertices, and its value says by how much.",
}
_LACKING: dict[str, Any] = {
    "title": "Examples that lack a pattern",
    "introduction": "These patterns were given, and each example was searched for them.",
    "terms": {"lacking": "the number of examples in which the pattern does not occur."},
    "where": "Examples that lack {}",
    "legend": "This is the example itself. Nothing is marked, since the pattern is not in it.",
}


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
            yield _MAY_HOLD
    yield from stop_lines(finding.stopped)


def page(document: Fields, graph: Graph | None) -> Report:
    found, locate = document["substructures"], locator(document, graph)
    named = [(f"Pattern {number}", each) for number, each in enumerate(found[:MOST_CARDS], 1)]
    if any("lacking" in fields for fields in found):
        cards = [_lacking_card(*each, locate, graph is not None) for each in named]
        command, wording = "find", _LACKING
    elif any("lengths" in fields for fields in found):
        unit = "bits" if document["eval"] == "mdl" else "vertices and edges"
        cards = [substructure_card(*each, locate, _lengths_text(each[1], unit)) for each in named]
        command, wording = "mdl", _COMPRESSING
    else:
        cards = [_found_card(*each, locate) for each in named]
        command, wording = "find", _FOUND
    order = "as they were given"
    return search_report(
        document, f"subdue {command}", cards, total=len(found), ranking=order, **wording
    )


def _found_card(name: str, fields: Fields, locate: Locate) -> Card:
    card = substructure_card(name, fields, locate)
    measures = {name: value for name, value in card.measures.items() if name != "value"}
    if "image_support" in fields:
        measures["support"] = fields["image_support"]
        remarks = [*card.remarks, *[LOWER_BOUND] * (not fields["image_support_exact"])]
        card = replace(card, remarks=remarks)
    return replace(card, measures=measures)


def _lacking_card(name: str, fields: Fields, locate: Locate, has_graph: bool) -> Card:
    lacking = fields["lacking"]
    definition = Definition(Pattern.from_fields(dict(fields)))
    wholes = [{"example": example, "vertices": []} for example in lacking]
    places = places_among(wholes, partial(locate, definition))
    names = fields.get("lacking_names") or [example + 1 for example in lacking]
    remarks = [f"Not in example{'s' * (len(names) > 1)} {listed(names, _NAMED)}."] if names else []
    remarks += [_MAY_HOLD] * (not fields.get("maximal", True))
    card = pattern_card(name, fields, InstanceSample(()), locate)
    card = replace(card, measures={"lacking": len(lacking)}, remarks=remarks, names=names)
    return replace(card, occurrences=len(lacking), places=places) if has_graph else card


def _lengths_text(fields: Fields, unit: str) -> list[str]:
    lengths = Lengths(**fields["lengths"])
    lines = [
        f"The graph takes {lengths.graph:,.0f} {unit}. Compressed, it takes "
        f"{lengths.compressed:,.0f}, and the pattern itself {lengths.pattern:,.0f}."
    ]
    if lengths.negative_graph:
        before, after = lengths.negative_graph, lengths.negative_compressed
        lines.append(f"The negative examples go from {before:,.0f} to {after:,.0f}.")
    return lines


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
