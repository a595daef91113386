"""A diagram as nested rows. They can be read at any width, and a reader opens them one by one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from subdue_dist.common.pictures.diagram import Diagram, Link, Node, Role
from subdue_dist.common.pictures.labels import colour, shown

_LETTERS = 80


class Row(NamedTuple):
    """outline.js reads these fields in this order."""

    parent: int
    """An earlier row, or -1."""
    link: str
    """The edge from the parent, in words."""
    label: str
    caption: str
    role: Role
    colour: str
    """Empty if the vertex has a row of its own elsewhere, so that this one is only an edge."""
    key: int
    hidden: int


def outline(diagram: Diagram) -> list[Row]:
    """A row for each node, along a spanning forest, and one for each link outside that forest."""
    rows: list[Row] = []
    row_of: dict[int, int] = {}
    for node, link in _spanning(diagram):
        if link is None:
            parent, words = -1, ""
        else:
            is_forward = link.target == node
            parent, words = row_of[link.source if is_forward else link.target], _words(link, node)
        row = _row(parent, words, diagram.nodes[node])
        if link and node in row_of:
            row = row._replace(role=link.role, colour="", key=-1, hidden=0)
        elif link and link.role == "odd":
            row = row._replace(role="odd")
        row_of.setdefault(node, len(rows))
        rows.append(row)
    return rows


def _spanning(diagram: Diagram) -> Iterator[tuple[int, Link | None]]:
    """Each root, and each link with the end that it leads to. Marked links are followed first."""
    if diagram.is_tree and all(link.source < link.target for link in diagram.links):
        above = {link.target: link for link in diagram.links}
        yield from ((node, above.get(node)) for node in range(len(diagram.nodes)))
        return
    incident = defaultdict(list)
    for index, link in enumerate(diagram.links):
        for end in link[:2]:
            incident[end].append(index)
    reached: set[int] = set()
    followed: set[int] = set()
    for root in _roots(diagram):
        if root in reached:
            continue
        yield root, None
        reached.add(root)
        component = [root]
        for follows_all in (False, True):
            for node in component:
                for index in incident[node]:
                    link = diagram.links[index]
                    if index in followed or (link.role == "around" and not follows_all):
                        continue
                    followed.add(index)
                    yield (other := link.source + link.target - node), link
                    if other not in reached:
                        reached.add(other)
                        component.append(other)


def _roots(diagram: Diagram) -> list[int]:
    """The best root is marked, has no marked link pointing at it, and has many others."""
    marked = [link for link in diagram.links if link.role != "around"]
    targets = {link.target for link in marked if link.directed or diagram.is_tree}
    degree = Counter(end for link in marked for end in link[:2])
    return sorted(
        range(len(diagram.nodes)),
        key=lambda node: (diagram.nodes[node].role == "around", node in targets, -degree[node]),
    )


def _words(link: Link, end: int) -> str:
    label = link.text(_LETTERS)
    if not link.directed:
        return label
    return (f"{label} →" if end == link.target else f"← {label}").strip()


def _row(parent: int, link: str, node: Node) -> Row:
    label, caption = shown(node.label, _LETTERS), shown(node.caption, _LETTERS)
    return Row(parent, link, label, caption, node.role, colour(node.label), node.key, node.hidden)
