"""One drawing for a whole hierarchy, lattice, grammar or classifier."""

from collections.abc import Sequence
from itertools import islice

from subdue_dist.pattern import Edge, Pattern
from subdue_dist.pictures.labels import counted
from subdue_dist.pictures.limits import MOST_NODES
from subdue_dist.pictures.report import Card, Overview
from subdue_dist.pictures.scene import Board, Link, Node, Panel, Scene
from subdue_dist.report.scenes import Fields, pattern_scene

_MOST_PARTS = 24
_MOST_START_VERTICES = 40


def hierarchy(levels: Sequence[Fields], cards: Sequence[Card]) -> Overview:
    by_name = {card.name: card.panel(index) for index, card in enumerate(cards)}
    shown = [level for level in levels[:_MOST_PARTS] if level["label"] in by_name]
    place = {level["label"]: index for index, level in enumerate(shown)}
    arrows = [
        Link(place[label], index, "part of", directed=True)
        for index, level in enumerate(shown)
        for label in dict.fromkeys(level["vertices"])
        if place.get(label, index) < index
    ]
    panels = [by_name[level["label"]] for level in shown]
    return Overview(
        "The hierarchy",
        "Each round replaces every occurrence of its best pattern by one vertex, such as SUB_1, "
        "and searches again. So later patterns can be built from earlier ones.",
        Board(panels, arrows, _first(len(shown), len(levels), "levels")),
    )


def lattice(concepts: Sequence[Fields], cards: Sequence[Card]) -> Overview:
    shown = concepts[:_MOST_PARTS]
    place = {concept["name"]: index for index, concept in enumerate(shown, 1)}
    arrows = [
        Link(parent, index, directed=True)
        for index, concept in enumerate(shown, 1)
        for parent in [place[name] for name in concept["parents"]] or [0]
    ]
    panels = [card.panel(index) for index, card in enumerate(cards[: len(shown)])]
    return Overview(
        "The lattice",
        "An arrow leads from a concept to a more specific one that is defined by it. A vertex "
        "such as SUB_1 stands for a whole member of that concept.",
        Board(
            [Panel(["Everything"]), *panels], arrows, _first(len(shown), len(concepts), "concepts")
        ),
    )


def rules(productions: Sequence[Fields], cards: Sequence[Card], start: Fields) -> Overview:
    panels = []
    for index, (rule, card) in enumerate(zip(productions[:_MOST_PARTS], cards, strict=False)):
        name, again = rule["name"], ()
        if rule["link"] is not None:
            again = (f"alone, or joined by “{rule['link']}” to another {name}",)
        panels.append(Panel((f"{name} →", *again), card.scene, index))
        for variable, labels in rule["variables"].items():
            panels.append(Panel([f"{variable} → one of"], _choices(labels), index))
    note = _first(min(len(productions), _MOST_PARTS), len(productions), "rules")
    return Overview(
        "The rules",
        "Begin with the start graph, and replace each name, such as SUB_1, by what its rule "
        "shows. A variable, such as VAR_1, is one of several labels.",
        Board([*panels, _start_panel(start)], note=note),
    )


def _choices(labels: Sequence[str]) -> Scene:
    nodes = [Node(label) for label in labels[:MOST_NODES]]
    return Scene(nodes, note=_first(len(nodes), len(labels), "labels"))


def _start_panel(graph: Fields) -> Panel:
    vertices, edges = iter(graph["vertices"]), iter(graph["edges"])
    shown = list(islice(vertices, _MOST_START_VERTICES))
    at = {(vertex["example"], str(vertex["id"])): index for index, vertex in enumerate(shown)}
    among = []
    for edge in edges:
        ends = [at.get((edge["example"], str(edge[end]))) for end in ("source", "target")]
        if ends[0] is not None and ends[1] is not None:
            among.append(Edge(ends[0], ends[1], edge["label"], edge["directed"]))
    scene = pattern_scene(Pattern(tuple(vertex["label"] for vertex in shown), tuple(among)))
    total = len(shown) + sum(1 for _ in vertices)
    heading = [
        "The start graph",
        _first(len(shown), total, "vertices") or counted(total, "vertex", "vertices"),
    ]
    return Panel(heading, scene)


def _first(shown: int, total: int, what: str) -> str:
    return f"The first {shown:,} of {total:,} {what} are drawn." if shown < total else ""
