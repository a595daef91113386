"""The result of `subdue discover`. Its text has the shape of C SUBDUE's, which scripts parse."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from subdue_dist.common.classes import counts_lines
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.examples import ExampleNames
from subdue_dist.model.graph import Graph
from subdue_dist.model.result import Discovery, Extent, Iteration, Substructure
from subdue_dist.report.text import (
    AT_LIMIT,
    instance_lines,
    numbering_lines,
    pattern_lines,
    stop_lines,
)

if TYPE_CHECKING:
    from subdue_dist.common.pictures.report import Report
    from subdue_dist.model.derivation import Level


def text(discovery: Discovery, detail: int = 2) -> Iterator[str]:
    """`detail` is C SUBDUE's output level: 1 gives only the best, 3 adds the instances,
    4 each new best on the way, and 5 each substructure that was extended.
    """
    levels = discovery.derivation.levels if discovery.derivation else ()
    for level in levels:
        if level.predefined:
            yield from _predefined_lines(level, detail, discovery.example_names)
    labels = (level.label for level in levels if not level.predefined)
    repeats = discovery.settings.iterations != 1
    for number, iteration in enumerate(discovery.iterations, 1):
        if repeats:
            yield from (f"----- Iteration {number} -----", "")
        yield from _iteration_lines(iteration, discovery, detail)
        if label := next(labels, None):
            yield from (f"Compressed by the best substructure, as {label}.", "")
        elif discovery.derivation and number <= len(discovery.derivation.covered):
            yield from ("Removing positive examples covered by best substructure.", "")
    if discovery.ended and repeats:
        yield f"Ending iterations - {discovery.ended}."
    if detail >= 3:
        yield from numbering_lines(discovery.example_names)
    yield from stop_lines(discovery.stopped)


def page(document: Fields, graph: Graph | None) -> "Report":
    from subdue_dist.report import overviews
    from subdue_dist.report.cards import substructure_card
    from subdue_dist.report.search_page import search_report
    from subdue_dist.report.surroundings import locator

    locate = locator(document, graph)
    levels = document.get("derivation", {}).get("levels", [])
    entries = [
        (level["label"], level, ["Given beforehand."]) for level in levels if level["predefined"]
    ]
    found = iter(levels[len(entries) :])
    iterations = document["iterations"]
    for number, iteration in enumerate(iterations, 1):
        level = next(found, None)
        for rank, fields in enumerate(iteration["substructures"], 1):
            if iteration.get("negative", {}).get("examples"):
                fields = {"negative": {"examples": 0}, **fields}
            name = f"Pattern {rank}" + f" of round {number}" * (len(iterations) > 1)
            notes = counts_lines(fields.get("counts", {}).get("classes"))
            if level and rank == 1:
                name, notes = level["label"], [f"The best of round {number}.", *notes]
            entries.append((name, fields, notes))
    cards = [
        substructure_card(name, fields, locate, notes)
        for name, fields, notes in entries[:MOST_CARDS]
    ]
    symbols = {level["label"] for level in levels}
    cards = [replace(card, symbol=card.name) if card.name in symbols else card for card in cards]
    overview = None
    if len(levels) > 1:
        overview = overviews.hierarchy(levels, cards)
    report = search_report(
        document,
        "subdue discover",
        cards,
        title="Substructures",
        introduction="A substructure is a connected pattern of labelled vertices and edges that "
        "repeats in the graph. These are the best that the search met.",
        total=len(entries),
        ranking="round by round, the best of each first" if len(iterations) > 1 else "by value",
        overview=overview,
    )
    if len(iterations) == 1 and "ended" in iterations[0]:
        return replace(report, remarks=[f"The search ended: {iterations[0]['ended']}."])
    return report


def _predefined_lines(level: "Level", detail: int, names: ExampleNames) -> Iterator[str]:
    found = level.substructure
    yield f"Found {len(level.new_ids)} instances of predefined substructure {level.predefined}:"
    for positive, sign in ((True, "positive"), (False, "negative")):
        if count := found.instance_count(positive):
            yield f"  {count} instances in {sign} graph"
    if detail >= 3:
        yield from instance_lines(found, names)
    yield from (f"  Compressed, as {level.label}.", "")


def _trail_lines(iteration: Iteration, detail: int) -> Iterator[str]:
    best = float("-inf")
    for pattern, value in iteration.trail:
        if value > best or detail >= 5:
            yield f"{'New best' if value > best else 'Considering'}: value = {value:.6g}"
            yield from (*pattern_lines(pattern), "")
        best = max(best, value)


def _iteration_lines(iteration: Iteration, discovery: Discovery, detail: int) -> Iterator[str]:
    yield from _extent_lines("positive", iteration.positive)
    yield from _extent_lines("negative", iteration.negative)
    yield from (f"{iteration.label_count} unique labels", "")
    if detail >= 4:
        yield from _trail_lines(iteration, detail)
    parts = f" of {iteration.parts} parts" if iteration.parts > 1 else ""
    yield from (f"The search{parts} ended: {iteration.ended}.", "")
    substructures = iteration.substructures[: 1 if detail == 1 else None]
    if not substructures:
        yield f"No substructures found: {_why_none(iteration, discovery)}."
        return
    if not discovery.stopped and not iteration.pays():
        yield from ("Nothing that was found compresses the graph.", "")
    yield from (f"Best {len(substructures)} substructures:", "")
    for rank, substructure in enumerate(substructures, 1):
        yield f"({rank}) {_heading(substructure)}"
        yield from pattern_lines(substructure.pattern)
        if substructure.link is not None:
            yield f"    re {spell_label(substructure.link)}"
        yield from (f"  {line}" for line in counts_lines(iteration.class_counts(substructure)))
        if not substructure.maximal:
            yield f"  {AT_LIMIT}"
        if detail >= 3:
            yield from instance_lines(substructure, discovery.example_names)
        yield ""


def _why_none(iteration: Iteration, discovery: Discovery) -> str:
    if not iteration.positive.edges:
        return "the positive examples have no edges"
    if discovery.stopped:
        return "the search was stopped first"
    if discovery.settings.minsize > 1:
        return "none that the search tried reached --minsize"
    if discovery.settings.maxsize == 1:
        return "under --maxsize 1 only a self-loop could be one"
    if iteration.parts > 1 and "too many" not in iteration.ended:
        return "none lies within a part; try fewer --parts"
    return "each had too many matches to count"


def _extent_lines(sign: str, extent: Extent) -> Iterator[str]:
    if extent.examples:
        examples, vertices, edges, bits = extent
        yield f"{examples} {sign} graphs: {vertices} vertices, {edges} edges, {bits:.0f} bits"


def _heading(substructure: Substructure) -> str:
    return (
        f"Substructure: value = {substructure.value:.6g}, "
        f"pos instances = {substructure.instance_count()}, "
        f"neg instances = {substructure.instance_count(positive=False)}"
    )
