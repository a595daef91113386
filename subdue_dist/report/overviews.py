"""One drawing for a whole hierarchy, lattice or grammar."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

from subdue_dist.common.pictures.diagram import Diagram, Link, Node, Panel, Panels
from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.pictures.report import Card, Overview, first_of
from subdue_dist.common.results.result import Fields
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.report.diagrams import pattern_diagram

_MOST_START_VERTICES, _MOST_COUNTED, _MOST_CHOICES = 30, 6, 12


def hierarchy(levels: Sequence[Fields], cards: Sequence[Card]) -> Overview:
    def figure(top: int) -> Panels:
        card_of = {card.name: index for index, card in enumerate(cards)}
        shown = [level for level in levels[:top] if level["label"] in card_of]
        place = {level["label"]: index for index, level in enumerate(shown)}
        arrows = [
            Link(place[label], index, "part of", directed=True)
            for index, level in enumerate(shown)
            for label in dict.fromkeys(level["vertices"])
            if place.get(label, index) < index
        ]
        panels = [_panel(cards, card_of[level["label"]], "occurrence") for level in shown]
        return Panels(panels, arrows, first_of(len(shown), len(levels), "levels"))

    explanation = (
        "Each round replaces every occurrence of its best pattern by one vertex, such as SUB_1, "
        "and searches again. So later patterns can be built from earlier ones."
    )
    return Overview("The hierarchy", explanation, figure)


def lattice(concepts: Sequence[Fields], cards: Sequence[Card]) -> Overview:
    def figure(top: int) -> Panels:
        shown = concepts[:top]
        place = {concept["name"]: index for index, concept in enumerate(shown, 1)}
        arrows = [
            Link(parent, index, directed=True)
            for index, concept in enumerate(shown, 1)
            for parent in [place[name] for name in concept["parents"]] or [0]
        ]
        panels = [Panel(["Everything"]), *(_panel(cards, i, "member") for i in range(len(shown)))]
        return Panels(panels, arrows, first_of(len(shown), len(concepts), "concepts"))

    explanation = (
        "An arrow leads from a concept to a more specific one that is defined by it. A vertex "
        "such as SUB_1 stands for a whole member of that concept."
    )
    return Overview("The lattice", explanation, figure)


def rules(productions: Sequence[Fields], cards: Sequence[Card], start: Fields) -> Overview:
    def figure(top: int) -> Panels:
        panels = [_start_panel(start)]
        for index, rule in enumerate(productions[:top]):
            heading = [f"{rule['name']} →"]
            if rule["link"] is not None:
                heading += [f"alone, or joined by “{rule['link']}”", f"to another {rule['name']}"]
            panels.append(Panel(heading, cards[index].diagram, index))
            for variable, labels in rule["variables"].items():
                panels.append(Panel([f"{variable} →", "one of these"], _choices(labels), index))
        return Panels(panels, note=first_of(top, len(productions), "rules"))

    explanation = (
        "Begin with the start graph, and replace each name, such as SUB_1, by what its rule "
        "shows. A variable, such as VAR_1, is one of several labels."
    )
    return Overview("The rules", explanation, figure)


def _panel(cards: Sequence[Card], index: int, noun: str) -> Panel:
    card = cards[index]
    return Panel([card.name, counted(card.occurrences, noun), *card.remarks], card.diagram, index)


def _choices(labels: Sequence[str]) -> Diagram:
    nodes = [Node(label) for label in labels[:_MOST_CHOICES]]
    return Diagram(nodes, note=first_of(len(nodes), len(labels), "labels"))


def _start_panel(graph: Fields) -> Panel:
    """A few vertices of a large graph would say nothing, so its labels are counted."""
    rest = iter(graph["vertices"])
    vertices = list(islice(rest, _MOST_START_VERTICES))
    labels = [vertex["label"] for vertex in vertices]
    counts = Counter(chain(labels, (vertex["label"] for vertex in rest)))
    if counts.total() > len(labels):
        commonest = (f"{count:,} of {label}" for label, count in counts.most_common(_MOST_COUNTED))
        return Panel(["The start graph", f"Its {counts.total():,} vertices include", *commonest])
    at = {(vertex["example"], str(vertex["id"])): index for index, vertex in enumerate(vertices)}
    edges = (
        Edge(
            at[edge["example"], str(edge["source"])],
            at[edge["example"], str(edge["target"])],
            edge["label"],
            edge["directed"],
        )
        for edge in graph["edges"]
    )
    return Panel(["The start graph"], pattern_diagram(Pattern(tuple(labels), tuple(edges))))
