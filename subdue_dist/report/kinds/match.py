"""The result of `subdue match`. Its text keeps the lines that C SUBDUE's tool prints."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.embeddings import Edit, Variant
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.cards import InstanceSample, pattern_card
from subdue_dist.report.diagrams import locator
from subdue_dist.report.text import stop_lines

if TYPE_CHECKING:
    from subdue_dist.analysis.matching.comparison import Match


def text(match: "Match") -> Iterator[str]:
    yield f"Match Cost = {match.cost:f}"
    if match.proven:
        yield "No mapping costs less."
    else:
        yield f"Not proven least: the least cost is from {match.lower_bound} to {match.cost}."
    yield "Mapping (vertices of the first graph to the second):"
    for ours, theirs in match.mapping:
        yield f"  {'added' if ours is None else ours} -> {'deleted' if theirs is None else theirs}"
    if match.edits:
        yield "Edits:"
        names = [f"({theirs})" if ours is None else str(ours) for ours, theirs in match.mapping]
        after = Variant.edited(match.first, match.edits)
        yield from (f"  {_edit_line(edit, match, after, names)}" for edit in match.edits)
    yield from stop_lines(match.stopped)


def page(document: Fields, graph: Graph | None) -> Report:
    first = Pattern.from_fields(dict(document["first"]))
    second = _without_removed(Variant.edited(first, document["edits"]))
    graphs = {"The first graph": first, "The second graph": second}
    cost, least = document["cost"], document["lower_bound"]
    cards = [
        pattern_card(name, each.to_fields(), InstanceSample(()), locator())
        for name, each in graphs.items()
    ]
    return Report(
        "subdue match",
        title="Two graphs compared",
        introduction=f"It takes {counted(cost, 'edit')} to turn the first graph into the second"
        + (", and no fewer will do." if cost == least else f". No fewer than {least:,} could do."),
        cards=[cards[0], replace(cards[1], measures={"edits": cost})],
        total=len(cards),
        ranking="as they were given",
        unit="vertices",
    )


def _without_removed(form: Variant) -> Pattern:
    kept = {vertex: label for vertex, label in enumerate(form.vertices) if label is not None}
    number = {vertex: index for index, vertex in enumerate(kept)}
    edges = (
        edge._replace(source=number[edge.source], target=number[edge.target])
        for edge in filter(None, form.edges)
    )
    return Pattern(tuple(kept.values()), tuple(edges))


def _edit_line(edit: Edit, match: "Match", after: Variant, names: list[str]) -> str:
    """Such as `relabel edge: d 1 2 on -> d 1 2 under`. An added vertex's id is in brackets."""
    forms = []
    for graph in match.first, after:
        if "vertex" in edit:
            vertex = edit["vertex"]
            if vertex < len(graph.vertices) and (label := graph.vertices[vertex]) is not None:
                forms.append(f"v {names[vertex]} {spell_label(label)}")
        elif edit["edge"] < len(graph.edges) and (edge := graph.edges[edit["edge"]]):
            ends = f"{names[edge.source]} {names[edge.target]}"
            forms.append(f"{'d' if edge.directed else 'u'} {ends} {spell_label(edge.label)}")
    return f"{edit['edit']}: {' -> '.join(forms)}"
