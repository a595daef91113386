"""What a drawing shows, before it has a layout or a format."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Role = Literal["plain", "hit", "around"]
"""The nodes and links of an occurrence are `hit`, and those that surround it are `around`."""


class Node(NamedTuple):
    label: str
    caption: str = ""
    """Small print under the label, such as an id."""
    role: Role = "plain"
    place: tuple[float, float] | None = None
    """In points. In a diagram whose nodes have places, they are bare text between bare lines."""
    ink: str = ""
    """The colour of such a node's text."""


class Link(NamedTuple):
    source: int
    target: int
    label: str = ""
    directed: bool = False
    role: Role = "plain"
    dashed: bool = False


class Diagram(NamedTuple):
    nodes: Sequence[Node]
    links: Sequence[Link] = ()
    is_tree: bool = False
    """A tree's links run from parent to child, and siblings keep the order of their links."""
    note: str = ""
    """Says what is left out."""


class Panel(NamedTuple):
    heading: Sequence[str]
    """Lines of text above the diagram."""
    diagram: Diagram = Diagram(())
    card: int | None = None
    """The pattern on the page that a click on the panel chooses."""


class Panels(NamedTuple):
    """Framed diagrams: in rows, or in layers if arrows join them."""

    panels: Sequence[Panel]
    arrows: Sequence[Link] = ()
    note: str = ""


Figure = Diagram | Panels
