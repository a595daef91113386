"""A scene in Graphviz's DOT language. Users' text appears only in quoted labels and tooltips."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from subdue_dist.pictures.labels import colour, shown, wide_letters
from subdue_dist.pictures.scene import Link, Node, Scene

Attributes = dict[str, Any]

FONT = "Helvetica"
INK, FAINT, MUTED = "#1b2430", "#aab2bd", "#5b6675"
POINTS = 72
"""In an inch. Graphviz takes sizes in inches, and positions in points."""
_NODE_LETTERS, _LINK_LETTERS, _CAPTION_LETTERS = 26, 20, 32
_WIDEST_ROW = 110
"""Letters across a tree's leaves, past which it grows to the right and not downward."""

_NODE_STYLES: dict[str, Attributes] = {
    "plain": {},
    "hit": {"color": INK, "penwidth": 2.6},
    "around": {"color": FAINT, "fontcolor": MUTED},
    "aside": {"style": "rounded,dashed", "color": FAINT, "fontcolor": MUTED, "fontsize": 10},
}
_LINK_STYLES: dict[str, Attributes] = {
    "plain": {},
    "hit": {"color": INK, "penwidth": 2.6, "arrowsize": 0.6},
    "around": {"color": FAINT, "fontcolor": MUTED},
    "aside": {"color": FAINT, "fontcolor": MUTED, "style": "dashed"},
}
_NODES = {"shape": "box", "style": "rounded,filled", "color": MUTED, "penwidth": 0.8}
_NODES |= {"fontsize": 12, "margin": "0.09,0.04", "width": 0.36, "height": 0.32}
_LINKS = {"color": MUTED, "fontsize": 10, "arrowsize": 0.7, "penwidth": 1.1}


def scene_dot(scene: Scene) -> str:
    return document(_layout(scene) | footnote(scene.note), statements(scene))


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
    scene: Scene, prefix: str = "", places: dict[str, Attributes] | None = None
) -> Iterator[str]:
    """Nodes are named n0, n1, ... and links e0, e1, ..., which are also the keys of `places`."""
    places = places or {}
    for index, node in enumerate(scene.nodes):
        yield statement(f"{prefix}n{index}", _node(node) | places.get(f"n{index}", {}))
    degree = Counter(end for link in scene.links for end in link[:2])
    for index, link in enumerate(scene.links):
        attributes = link_attributes(link, index) | places.get(f"e{index}", {})
        if not scene.is_tree:
            attributes["len"] = _length(scene, link, max(degree[link.source], degree[link.target]))
        yield statement(f"{prefix}n{link.source} -> {prefix}n{link.target}", attributes)


def link_attributes(link: Link, index: int) -> Attributes:
    attributes = {"key": f"e{index}", "class": link.role} | _LINK_STYLES[link.role]
    if not link.directed:
        attributes["dir"] = "none"
    if link.dashed:
        attributes["style"] = "dashed"
    if link.label:
        attributes["label"] = label_text(f" {shown(link.label, _LINK_LETTERS)} ")
    if len(link.label) > _LINK_LETTERS:
        attributes["tooltip"] = _tooltip(link.label)
    return attributes


def _node(node: Node) -> Attributes:
    lines = [shown(node.label, _NODE_LETTERS)]
    attributes: Attributes = {"class": node.role}
    if node.caption:
        lines.append(shown(node.caption, _CAPTION_LETTERS))
        attributes["class"] += " captioned"
    if len(node.label) > _NODE_LETTERS or len(node.caption) > _CAPTION_LETTERS:
        attributes["tooltip"] = _tooltip(f"{shown(node.label)} {node.caption}".strip())
    if node.role != "aside":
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
    return max(_columns(node.label[:_NODE_LETTERS]), _columns(node.caption[:_CAPTION_LETTERS]))


def _length(scene: Scene, link: Link, degree: int) -> float:
    """In inches: room for the label and both ends, and for the spokes of a hub to fan out."""
    ends = [scene.nodes[link.source], scene.nodes[link.target]]
    letters = sum(map(_breadth, ends)) / 2 + _columns(link.label[:_LINK_LETTERS]) / 2
    captions = 0.15 * any(end.caption for end in ends)
    return round(max(0.55 + captions + 0.05 * letters, 0.1 * min(degree, 30)), 2)


def _layout(scene: Scene) -> Attributes:
    if not scene.is_tree:
        # The layered engine can take minutes on a graph that the spring model does at once.
        return {"layout": "neato", "overlap": "vpsc", "sep": "+6", "maxiter": 400}
    parents = {link.source for link in scene.links}
    leaves = (node for index, node in enumerate(scene.nodes) if index not in parents)
    layers = {"layout": "dot", "ordering": "out", "splines": "line"}
    if sum(_breadth(leaf) + 4 for leaf in leaves) > _WIDEST_ROW:
        return layers | {"rankdir": "LR", "nodesep": 0.08, "ranksep": 0.35}
    return layers | {"nodesep": 0.14, "ranksep": 0.28}
