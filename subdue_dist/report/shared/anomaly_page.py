"""The page and the figure of anomalies: each deviation, marked in its place."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from textwrap import wrap
from typing import Any, NamedTuple

from subdue_dist.analysis.anomalies.result import Shape
from subdue_dist.common.pictures.diagram import Diagram, Link, Node, Panel, Panels, Role
from subdue_dist.common.pictures.labels import counted, id_text
from subdue_dist.common.pictures.limits import CARDS
from subdue_dist.common.pictures.report import (
    NO_INPUT,
    Card,
    Occurrence,
    Overview,
    Report,
    first_of,
    places_among,
)
from subdue_dist.common.results.result import Fields
from subdue_dist.report.shared.anomalies import Repeats, Site, first_sentences, verdict

_HEADING_WIDTH, _HEADING_LINES = 60, 4
_LEGEND = (
    "What deviates is red, and dashed if it is missing. The rest of the match with the normal "
    "pattern is in heavy lines, and what surrounds it is pale."
)
_BITS = "how rare the deviation is among like places: 10 bits is one place in 1,024."


class Drawable(NamedTuple):
    """One anomaly of a JSON result."""

    normal: Shape
    shape: Shape
    ids: Sequence[Any]
    title: str
    surrounded: Callable[[], Occurrence] | None
    """Cuts the match out of the input, if that is at hand."""
    keys: Sequence[int | None]
    """Those of the match's vertices in that cut."""


class Program(NamedTuple):
    """What the pages of graphs and of trees differ in."""

    name: str
    is_tree: bool
    nouns: tuple[str, str]
    site: Callable[[Fields], Site]
    read: Callable[[Fields, Fields], Drawable]
    """Takes the fields of a pattern and of one of its anomalies."""
    conventional: Callable[[Diagram], Diagram] = lambda diagram: diagram


def anomalies_page(document: Fields, program: Program) -> Report:
    patterns, entries = document["patterns"], document["entries"]
    groups = [list(group) for _, group in groupby(document["anomalies"], lambda x: x["group"])]
    repeats = Repeats([[*map(program.site, group)] for group in groups], program.nouns)
    chosen = [(index, groups[index]) for index in repeats.order[:CARDS]]
    cards = [
        _card(program, patterns[group[0]["pattern"]], group, index + 1, repeats.remarks(index))
        for index, group in chosen
    ]
    found = verdict(
        len(patterns), document["count"], entries, document["has_normal"], document["stopped"]
    )

    def figure(top: int) -> Panels:
        firsts = (group[0] for _, group in chosen[:top])
        panels = [
            _beside(program, patterns[first["pattern"]], first, card)
            for first, card in zip(firsts, cards, strict=False)
        ]
        return Panels(panels or [Panel([found])], note=first_of(len(panels), entries, "anomalies"))

    return Report(
        f"{program.name} anomalies",
        title="Anomalies",
        introduction="A normal pattern is one that repeats in the data. An anomaly is a place "
        f"that nearly matches one, but differs from it in a rare way. {found}",
        cards=cards,
        total=entries,
        ranking=f"from the rarest down, with further ones of the same {repeats.noun} last",
        unit="nodes" if program.is_tree else "vertices",
        terms={"bits": _BITS, "places": "those that deviate in just this way."},
        overview=Overview("The rarest deviations", "", figure, is_on_page=False),
        things="anomalies",
        legend=_LEGEND,
    )


def _card(
    program: Program, pattern: Fields, group: list[Fields], number: int, remarks: list[str]
) -> Card:
    first = group[0]
    drawable = program.read(pattern, first)
    normal, shape = drawable.normal, drawable.shape
    match = _marked_match(drawable, first, program.is_tree, "plain")
    # A formula is small, and one bond of it alone would say little.
    if not (diagram := program.conventional(match)).is_placed:
        diagram = program.conventional(_odd_part(match))
    edges = filter(None, (*shape.edges, *normal.edges))
    return Card(
        f"Anomaly {number}",
        diagram,
        0,
        set(filter(None, (*shape.labels, *normal.labels))),
        {"bits": round(float(first["score"]), 1), "places": len(group)},
        [*first_sentences(first["sentences"], 1), *remarks],
        len(group),
        places=places_among(group, partial(_occurrence, program, pattern)),
        edge_labels={edge[2] for edge in edges if edge[2]},
    )


def _occurrence(program: Program, pattern: Fields, fields: Fields) -> Occurrence:
    drawable = program.read(pattern, fields)
    if drawable.surrounded:
        shown = drawable.surrounded().mapped(partial(_marked, drawable, fields["deviations"]))
    else:
        named = zip(drawable.shape.labels, drawable.ids, strict=True)
        members = [(label, id_) for label, id_ in named if label is not None]
        diagram = _marked_match(drawable, fields, program.is_tree, "hit")
        shown = Occurrence("", diagram._replace(note=NO_INPUT), members)
    instances = counted(pattern["count"], "exact instance")
    heading = f"Normal pattern {fields['pattern'] + 1}, which has {instances}"
    normal = program.conventional(_diagram(drawable.normal, (), program.is_tree, "plain"))
    return shown.mapped(program.conventional)._replace(
        title=drawable.title,
        remarks=first_sentences(fields["sentences"], 2),
        compared=Panel([heading], normal),
    )


def _beside(program: Program, pattern: Fields, fields: Fields, card: Card) -> Panel:
    """The normal pattern and the deviating match, in one diagram."""
    drawable = program.read(pattern, fields)
    normal = _diagram(drawable.normal, (), program.is_tree, "plain")
    odd = _marked_match(drawable, fields, program.is_tree, "plain")
    shift = len(normal.nodes)
    links = [x._replace(source=x.source + shift, target=x.target + shift) for x in odd.links]
    both = normal._replace(nodes=[*normal.nodes, *odd.nodes], links=[*normal.links, *links])
    heading = f"{card.name}: {card.measures['bits']} bits, {counted(card.occurrences, 'place')}"
    lines = wrap(fields["text"], _HEADING_WIDTH, max_lines=_HEADING_LINES, placeholder=" …")
    return Panel(
        [heading, *lines, "The normal pattern is drawn beside the place."],
        program.conventional(both),
    )


def _diagram(shape: Shape, ids: Sequence[Any], is_tree: bool, role: Role) -> Diagram:
    """What is present of a shape. The key of a vertex is its number there."""
    nodes = [
        Node(label, id_text(ids[key]) if ids else "", role, key=key)
        for key, label in enumerate(shape.labels)
        if label is not None
    ]
    at = {node.key: index for index, node in enumerate(nodes)}
    links = [
        Link(at[source], at[target], label, directed and not is_tree, role)
        for source, target, label, directed in filter(None, shape.edges)
    ]
    return Diagram(nodes, links, is_tree)


def _marked_match(drawable: Drawable, fields: Fields, is_tree: bool, role: Role) -> Diagram:
    """Without its surroundings. Only an occurrence of a graph, which is `hit`, shows its ids."""
    ids = drawable.ids if role == "hit" and not is_tree else ()
    alone = drawable._replace(keys=range(len(drawable.ids)))
    return _marked(alone, fields["deviations"], _diagram(drawable.shape, ids, is_tree, role))


def _marked(drawable: Drawable, deviations: Sequence[Fields], diagram: Diagram) -> Diagram:
    """Marks and names the deviations in a diagram of the match, and adds what is missing."""
    normal, shape = drawable.normal, drawable.shape
    nodes, links = list(diagram.nodes), list(diagram.links)
    by_key = {node.key: index for index, node in enumerate(nodes)}
    at = {vertex: by_key[key] for vertex, key in enumerate(drawable.keys) if key in by_key}
    for each in deviations:
        kind, far, edge = each["kind"], each["far"], shape.edges[each["edge"]]
        if far not in at:
            at[far] = len(nodes)
            nodes.append(Node(normal.labels[far] or ""))
        usual = normal.labels[far] if far < len(normal.labels) else None
        is_odd = shape.labels[far] != usual
        if is_odd and (node := nodes[at[far]]).role != "odd":
            mark = f"normally {usual}" if kind == "changed" and usual is not None else kind
            nodes[at[far]] = node._replace(role="odd", caption=f"{node.caption} {mark}".strip())
        drawn = edge or normal.edges[each["edge"]]
        assert drawn is not None
        link = Link(at[drawn[0]], at[drawn[1]], drawn[2], drawn[3] and not diagram.is_tree)
        if edge and (plain := next((x for x in links if _is_same(x, link)), None)):
            links.remove(plain)
        caption = "" if is_odd else _edge_mark(normal, each, link)
        links.append(link._replace(role="odd", dashed=edge is None, caption=caption))
    if diagram.is_tree:
        links.sort(key=lambda link: link.target)  # siblings are drawn in the order of their links
    return diagram._replace(nodes=nodes, links=links)


def _is_same(drawn: Link, link: Link) -> bool:
    """Whether a link of the match is the same edge, and not yet marked."""
    has_ends = drawn[:2] == link[:2] or (not link.directed and drawn[1::-1] == link[:2])
    return has_ends and drawn[2:4] == link[2:4] and drawn.role in ("hit", "plain")


def _edge_mark(normal: Shape, deviation: Fields, link: Link) -> str:
    usual = normal.edges[deviation["edge"]] if deviation["kind"] == "changed" else None
    return f"normally {usual[2]}" if usual and usual[2] != link.label else deviation["kind"]


def _odd_part(diagram: Diagram) -> Diagram:
    """Only the deviating edges, with their ends."""
    links = [link for link in diagram.links if link.role == "odd"]
    at = {old: new for new, old in enumerate(sorted({end for link in links for end in link[:2]}))}
    links = [link._replace(source=at[link.source], target=at[link.target]) for link in links]
    return diagram._replace(nodes=[diagram.nodes[index] for index in at], links=links)
