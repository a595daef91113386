"""The page and the figure of anomalies: each deviation, marked, beside its normal pattern."""

from collections.abc import Callable, Sequence
from itertools import groupby, islice
from textwrap import wrap
from typing import Any, NamedTuple

from subdue_dist.analysis.anomalies.result import Shape
from subdue_dist.common.arrays import evenly
from subdue_dist.common.io.excerpts import Excerpt
from subdue_dist.common.pictures.diagram import Diagram, Link, Node, Panel, Panels, Role
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import (
    Card,
    Occurrence,
    Overview,
    Report,
    ShouldStop,
    first_of,
)
from subdue_dist.common.results.result import Fields
from subdue_dist.report.shared.anomalies import verdict

_HEADING_WIDTH, _HEADING_LINES = 60, 3


class Drawable(NamedTuple):
    """One anomaly of a JSON result."""

    normal: Shape
    shape: Shape
    ids: Sequence[Any]
    title: str
    source: Excerpt | None = None


def anomalies_page(
    document: Fields, program: str, is_tree: bool, read: Callable[[Fields, Fields], Drawable]
) -> Report:
    """`read` takes the fields of a pattern and of one of its anomalies."""
    patterns, entries = document["patterns"], document["entries"]
    by_group = groupby(document["anomalies"], lambda each: each["group"])
    groups = [list(group) for _, group in islice(by_group, MOST_CARDS)]

    def card(number: int, group: list[Fields]) -> Card:
        first = group[0]
        pattern = patterns[first["pattern"]]

        def places(most: int, should_stop: ShouldStop) -> list[Occurrence]:
            chosen = (group[index] for index in evenly(len(group), most))
            return [_occurrence(read(pattern, each), each, is_tree) for each in chosen]

        normal, shape, *_ = read(pattern, first)
        edges = filter(None, (*shape.edges, *normal.edges))
        return Card(
            f"Deviation {number}",
            _deviation(_diagram(normal, shape, (), first["deviations"], is_tree)),
            len(normal.labels),
            set(filter(None, (*shape.labels, *normal.labels))),
            {"bits": round(float(first["score"]), 1), "occurrences": len(group)},
            [
                first["text"],
                f"Drawn is the part that differs from normal pattern {first['pattern'] + 1}.",
            ],
            len(group),
            places=places,
            edge_labels={edge[2] for edge in edges if edge[2]},
        )

    def beside(index: int) -> Panel:
        first = groups[index][0]
        normal = read(patterns[first["pattern"]], first).normal
        return _beside(_diagram(normal, normal, (), (), is_tree), cards[index], index)

    cards = [card(*each) for each in enumerate(groups, 1)]
    found = verdict(
        len(patterns), document["count"], entries, document["has_normal"], document["stopped"]
    )

    def figure(top: int) -> Panels:
        shown = min(max(top // 2, 1), len(cards))
        panels = [beside(index) for index in range(shown)]
        return Panels(panels or [Panel([found])], note=first_of(shown, entries, "deviations"))

    explanation = "On the left is the normal pattern. Beside it, the deviation is marked."
    return Report(
        f"{program} anomalies",
        title="Anomalies",
        introduction=f"These places nearly match a normal pattern. {found}" if cards else found,
        cards=cards,
        total=entries,
        ranking="by how rare the deviation is",
        unit="nodes" if is_tree else "vertices",
        terms={"bits": "how rare the deviation is: 10 bits is one place in 1,024."},
        facts={"Normal patterns": f"{len(patterns):,}", "Places": f"{document['count']:,}"},
        overview=Overview("The rarest deviations", explanation, figure, False) if cards else None,
        things="deviations",
        legend="This is the whole instance. What deviates is red, and what is missing is dashed.",
    )


def _deviation(diagram: Diagram) -> Diagram:
    """Only what deviates, with the edges that touch it."""
    odd = {index for index, node in enumerate(diagram.nodes) if node.role == "odd"}
    links = [link for link in diagram.links if link.role == "odd" or odd & {*link[:2]}]
    at = {old: new for new, old in enumerate(sorted(odd.union(*(link[:2] for link in links))))}
    links = [link._replace(source=at[link.source], target=at[link.target]) for link in links]
    return diagram._replace(nodes=[diagram.nodes[index] for index in at], links=links)


def _beside(normal: Diagram, card: Card, index: int) -> Panel:
    odd = card.places(1, bool)[0].diagram
    shift = len(normal.nodes)
    links = [x._replace(source=x.source + shift, target=x.target + shift) for x in odd.links]
    both = normal._replace(nodes=[*normal.nodes, *odd.nodes], links=[*normal.links, *links])
    heading = f"{card.name}: {card.measures['bits']} bits, {counted(card.occurrences, 'place')}"
    lines = wrap(card.remarks[0], _HEADING_WIDTH, max_lines=_HEADING_LINES, placeholder=" …")
    return Panel([heading, *lines], both, index)


def _occurrence(drawable: Drawable, fields: Fields, is_tree: bool) -> Occurrence:
    normal, shape, ids, title, source = drawable
    members = [(label, id_) for label, id_ in zip(shape.labels, ids, strict=True) if label]
    diagram = _diagram(normal, shape, ids, fields["deviations"], is_tree)
    return Occurrence(title, diagram, members, source, remarks=[fields["text"]])


def _diagram(
    normal: Shape, shape: Shape, ids: Sequence[Any], deviations: Sequence[Fields], is_tree: bool
) -> Diagram:
    """What is rare is marked and named. What is absent is dashed."""
    vertex_marks, edge_marks = {}, {}
    for each in deviations:
        far, edge = each["far"], each["edge"]
        if far >= len(normal.labels) or shape.labels[far] != normal.labels[far]:
            is_changed = each["kind"] == "changed" and far < len(normal.labels)
            vertex_marks[far] = f"normally {normal.labels[far]}" if is_changed else each["kind"]
        edge_marks[edge] = "" if each["kind"] == "changed" and far in vertex_marks else each["kind"]
    nodes = []
    for index, label in enumerate(shape.labels):
        id_ = ids[index] if ids and label is not None and not is_tree else None
        caption = vertex_marks.get(index, ""), "" if id_ is None else f"#{id_}"
        role = _role(index in vertex_marks, label is None)
        text = normal.labels[index] if label is None else label
        nodes.append(Node(text or "", " ".join(filter(None, caption)), role))
    links = []
    for index, edge in enumerate(shape.edges):
        drawn = edge or normal.edges[index]
        assert drawn is not None
        source, target, label, directed = drawn
        mark = "" if is_tree else edge_marks.get(index)
        role = _role(index in edge_marks, edge is None)
        text = f"{label} ({mark})" if mark else label
        links.append(Link(source, target, text, directed and not is_tree, role, edge is None))
    return Diagram(nodes, links, is_tree)


def _role(is_marked: bool, is_absent: bool) -> Role:
    return "odd" if is_marked else "around" if is_absent else "plain"
