"""The result of `subdue match`. Its text keeps the lines that C SUBDUE's tool prints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from subdue_dist.common.pictures.diagram import Link, Node
from subdue_dist.common.pictures.labels import counted, id_text
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.embeddings import Edit, Variant, upright
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.diagrams import bounded_diagram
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
    first, edits = Pattern.from_fields(dict(document["first"])), document["edits"]
    before, after = Variant.edited(first, ()), Variant.edited(first, edits)
    our_ids, their_ids = ([pair[side] for pair in document["mapping"]] for side in (0, 1))
    cost, least = document["cost"], document["lower_bound"]
    kinds = Counter(edit["edit"] for edit in edits)
    return Report(
        "subdue match",
        title="Two graphs compared",
        introduction=f"It takes {counted(cost, 'edit')} to turn the first graph into the second"
        + (", and no fewer will do." if cost == least else f". No fewer than {least:,} could do.")
        + " What the edits change is red." * bool(cost),
        cards=[
            _card("The first graph", before, our_ids, after, _Marks("removed", "becomes")),
            _card("The second graph", after, their_ids, before, _Marks("added", "was")),
        ],
        total=2,
        ranking="as they were given",
        unit="vertices",
        facts={_edits_name(kind): f"{count:,}" for kind, count in kinds.items()},
        things="graphs",
    )


def _edits_name(kind: str) -> str:
    """Such as `Edges to add`."""
    verb, noun = kind.split()
    return f"{'Edges' if noun == 'edge' else 'Vertices'} to {verb}"


class _Marks(NamedTuple):
    """The words for a part of one graph that the other lacks, and for one that differs there."""

    alone: str
    differs: str

    def of(self, own: str, other: str | None) -> str:
        return self.alone if other is None else f"{self.differs} {other}" * (own != other)


def _card(name: str, own: Variant, ids: Sequence[Any], other: Variant, marks: _Marks) -> Card:
    """The two forms number their vertices and edges alike."""
    nodes: list[Node] = []
    links, at = [], {}
    for vertex, (label, counterpart) in enumerate(zip_longest(own.vertices, other.vertices)):
        if label is not None:
            at[vertex], mark = len(nodes), marks.of(label, counterpart)
            caption = f"{id_text(ids[vertex])} {mark}".strip()
            nodes.append(Node(label, caption, "odd" if mark else "plain"))
    for edge, twin in zip_longest(own.edges, other.edges):
        if edge is not None:
            mark = marks.of(edge.label, twin and twin.label)
            if twin and not mark and upright(edge) != upright(twin):
                mark = "redirected"
            link = Link(at[edge.source], at[edge.target], edge.label, edge.directed, caption=mark)
            links.append(link._replace(role="odd") if mark else link)
    diagram = bounded_diagram(nodes, links)
    labels, edge_labels = {node.label for node in nodes}, {link.label for link in links}
    return Card(name, diagram.without_ids(), len(nodes), labels, edge_labels=edge_labels)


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
