"""A diagram in Graphviz's DOT language. Users' text appears only in quoted labels and tooltips."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from subdue_dist.common.pictures.diagram import Diagram, Link, Node
from subdue_dist.common.pictures.labels import colour, shown, wide_letters

Attributes = dict[str, Any]

FONT = "Helvetica"
INK, FAINT, MUTED = "#1b2430", "#aab2bd", "#5b6675"
ODD = "#cc3311"
POINTS = 72
"""In an inch. Graphviz takes sizes in inches, and positions in points."""
_NODE_LETTERS, _LINK_LETTERS, _CAPTION_LETTERS = 26, 20, 32
_MOST_LAYERED_LINKS = 60
_WIDEST_ROW = 110
"""Letters across the leaves, past which a layered drawing grows to the right and not downward."""

_NODE_STYLES: dict[str, Attributes] = {
    "plain": {},
    "hit": {"color": INK, "penwidth": 2.6},
    "around": {"color": FAINT, "fontcolor": MUTED},
    "odd": {"color": ODD, "penwidth": 3.2},
}
_LINK_STYLES: dict[str, Attributes] = {
    "plain": {},
    "hit": {"color": INK, "penwidth": 2.4, "arrowsize": 0.6, "weight": 3},
    "around": {"color": FAINT, "fontcolor": MUTED},
    "odd": {"color": ODD, "fontcolor": ODD, "penwidth": 2.4, "arrowsize": 0.6},
}
_NODES = {"shape": "box", "style": "rounded,filled", "color": MUTED, "penwidth": 0.8}
_NODES |= {"fontsize": 12, "margin": "0.09,0.04", "width": 0.36, "height": 0.32}
_NO_SIZE = {"width": 0.02, "height": 0.02}
_RINGED: Attributes = {"peripheries": 1, "color": ODD, "penwidth": 2, "height": 0.27}
_LINKS = {"color": MUTED, "fontsize": 10, "arrowsize": 0.7, "penwidth": 1.1}


def diagram_dot(diagram: Diagram) -> str:
    return document(_layout(diagram) | footnote(diagram.note), statements(diagram))


def document(graph: Attributes, lines: Iterable[str]) -> str:
    text = {"fontname": FONT, "fontcolor": INK}
    defaults = {"graph": text | {"pad": 0.1} | graph, "node": text | _NODES, "edge": text | _LINKS}
    head = (statement(kind, attributes) for kind, attributes in defaults.items())
    return "\n".join(["digraph {", *head, *lines, "}\n"])


def statement(subject: str, attributes: Attributes) -> str:
    """A value that holds users' text must come from `label_text`."""
    listed = ", ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"  {subject} [{listed}];"


def label_text(*lines: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "<": "&lt;", ">": "&gt;"})
    return "\\n".join(shown(line).translate(escapes) for line in lines)


def footnote(note: str) -> Attributes:
    return {"label": label_text(note), "fontsize": 11, "fontcolor": MUTED} if note else {}


def statements(
    diagram: Diagram, prefix: str = "", places: dict[str, Attributes] | None = None
) -> Iterator[str]:
    """Nodes are named n0, n1, ... and links e0, e1, ..., which are also the keys of `places`."""
    places = places or {}
    if diagram.is_placed:
        yield from _placed_statements(diagram, prefix, places)
        return
    for index, node in enumerate(diagram.nodes):
        yield statement(f"{prefix}n{index}", _node(node) | places.get(f"n{index}", {}))
    degree = Counter(end for link in diagram.links for end in link[:2])
    is_force_directed = not _is_layered(diagram)
    tail, head = "ew" if _is_sideways(diagram) else "sn"
    ports = {"tailport": tail, "headport": head} if diagram.is_tree else {}
    for index, link in enumerate(diagram.links):
        attributes = link_attributes(link, index) | ports | places.get(f"e{index}", {})
        if is_force_directed:
            attributes["len"] = _length(
                diagram, link, max(degree[link.source], degree[link.target])
            )
        yield statement(f"{prefix}n{link.source} -> {prefix}n{link.target}", attributes)


def _placed_statements(
    diagram: Diagram, prefix: str, places: dict[str, Attributes]
) -> Iterator[str]:
    for index, (label, _, role, place, ink, *_) in enumerate(diagram.nodes):
        size = {"width": 0.1 + 0.11 * len(label), "height": 0.23} if label else _NO_SIZE
        attributes = {"class": role, "label": label_text(label), "shape": "ellipse", **size}
        attributes |= {"style": "", "peripheries": 0, "fixedsize": "true", "fontsize": 13}
        attributes["fontcolor"] = FAINT if role == "around" else ink or INK
        if role == "odd" and label:
            attributes |= _RINGED | {"width": 0.16 + 0.11 * len(label)}
        attributes["pos"] = "{:.1f},{:.1f}".format(*place or ())
        yield statement(f"{prefix}n{index}", attributes | places.get(f"n{index}", {}))
    for index, link in enumerate(diagram.links):
        attributes = {"color": INK, "penwidth": 1.3} | link_attributes(link, index)
        for end, name in ((link.source, "tailclip"), (link.target, "headclip")):
            attributes[name] = bool(diagram.nodes[end].label)
        ends = f"{prefix}n{link.source} -> {prefix}n{link.target}"
        yield statement(ends, attributes | places.get(f"e{index}", {}))


def link_attributes(link: Link, index: int) -> Attributes:
    attributes = {"key": f"e{index}", "class": link.role} | _LINK_STYLES[link.role]
    if not link.directed:
        attributes["dir"] = "none"
    if link.dashed:
        attributes["style"] = "dashed"
    if text := link.text(_LINK_LETTERS):
        attributes["label"] = label_text(f" {text} ")
    if len(link.label) > _LINK_LETTERS:
        attributes["tooltip"] = _tooltip(link.label)
    return attributes


def _node(node: Node) -> Attributes:
    lines = [shown(node.label, _NODE_LETTERS)]
    attributes: Attributes = {"class": node.role}
    if caption := node.small_print:
        lines.append(shown(caption, _CAPTION_LETTERS))
        attributes["class"] += " captioned"
    if node.hidden and node.key >= 0:
        attributes["class"] += f" stub key-{node.key}"
    if len(node.label) > _NODE_LETTERS or len(caption) > _CAPTION_LETTERS:
        attributes["tooltip"] = _tooltip(f"{shown(node.label)} {caption}".strip())
    attributes["fillcolor"] = colour(node.label) + ("40" if node.role == "around" else "")
    if any(map(wide_letters, lines)):
        # The machine that measures the text may lack the font that the reader's browser has.
        attributes["width"] = round(0.2 + 0.09 * max(map(_columns, lines)), 2)
    return attributes | {"label": label_text(*lines)} | _NODE_STYLES[node.role]


def _tooltip(text: str) -> str:
    """Graphviz undoes backslash escapes twice in a tooltip."""
    return label_text(text).replace("\\\\", "\\" * 4)


def _columns(text: str) -> int:
    return len(text) + wide_letters(text)


def _breadth(node: Node) -> int:
    return max(_columns(node.label[:_NODE_LETTERS]), _columns(node.small_print[:_CAPTION_LETTERS]))


def _length(diagram: Diagram, link: Link, degree: int) -> float:
    """In inches: room for the label and both ends, and for a hub's many links to spread out."""
    ends = [diagram.nodes[link.source], diagram.nodes[link.target]]
    letters = sum(map(_breadth, ends)) / 2 + _columns(link.text(_LINK_LETTERS)) / 2
    captions = 0.15 * any(end.small_print for end in ends)
    return round(max(0.6 + captions + 0.05 * letters, 0.1 * min(degree, 30)), 2)


def _is_layered(diagram: Diagram) -> bool:
    """Layers show direction and make room for words on the links, but are slow for many links.

    The alternative, a force-directed layout, keeps the rings of a molecule round.
    """
    is_small = len(diagram.links) <= _MOST_LAYERED_LINKS
    return diagram.is_tree or (diagram.has_worded_links and is_small)


def _is_sideways(diagram: Diagram) -> bool:
    """Whether the leaves would make too wide a row."""
    inner = {link.source for link in diagram.links}
    ends = sum(_breadth(node) + 4 for index, node in enumerate(diagram.nodes) if index not in inner)
    return ends > _WIDEST_ROW


def _layout(diagram: Diagram) -> Attributes:
    if diagram.is_placed:
        return {"layout": "nop", "splines": "line"}
    if not _is_layered(diagram):
        return {"layout": "neato", "mode": "sgd", "overlap": "vpsc", "sep": "+6"}
    layers: Attributes = {"layout": "dot", "nodesep": 0.14, "ranksep": 0.28, "nslimit": 20}
    if _is_sideways(diagram):
        layers |= {"rankdir": "LR", "nodesep": 0.08, "ranksep": 0.4 if diagram.is_tree else 0.1}
    return layers | ({"ordering": "out", "splines": "line"} if diagram.is_tree else {})
