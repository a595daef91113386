"""What a drawing shows, before it has a layout or a format."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from subdue_dist.common.pictures.labels import shown

Role = Literal["plain", "hit", "around", "odd"]
"""The nodes and links of an occurrence are `hit`, and those that surround it are `around`.

Those that deviate from a normal pattern, or that an edit changes, are `odd`.
"""


class Node(NamedTuple):
    label: str
    caption: str = ""
    """Small print under the label, such as an id."""
    role: Role = "plain"
    place: tuple[float, float] | None = None
    """In points. In a diagram whose nodes have places, they are bare text between bare lines."""
    ink: str = ""
    """The colour of such a node's text."""
    key: int = -1
    """The same number in each diagram of one occurrence that has this vertex."""
    hidden: int = 0
    """How many of its edges, or of the nodes below it, are left out. It is then a stub."""

    @property
    def small_print(self) -> str:
        return f"{self.caption} (+{self.hidden:,})".strip() if self.hidden else self.caption


class Link(NamedTuple):
    source: int
    target: int
    label: str = ""
    directed: bool = False
    role: Role = "plain"
    dashed: bool = False
    caption: str = ""
    """Follows the label, in brackets."""

    def text(self, most: int) -> str:
        """With up to so many letters of the label."""
        caption = self.caption and f"({shown(self.caption, 2 * most)})"
        return " ".join(filter(None, (shown(self.label, most), caption)))


class Diagram(NamedTuple):
    nodes: Sequence[Node]
    links: Sequence[Link] = ()
    is_tree: bool = False
    """A tree's links run from parent to child, and siblings keep the order of their links."""
    note: str = ""
    """Says what is left out."""

    @property
    def is_placed(self) -> bool:
        return any(node.place for node in self.nodes[:1])

    @property
    def has_worded_links(self) -> bool:
        return any(link.directed or len(link.label) > 2 for link in self.links)

    @property
    def is_compact(self) -> bool:
        """Whether it is like a molecule, whose shape says more than its short labels do."""
        is_terse = all(len(node.label) <= 3 for node in self.nodes) and not self.has_worded_links
        return self.is_placed or (is_terse and not self.is_tree)

    def without_ids(self) -> "Diagram":
        """If it is compact, since an id would take more room than a short label does."""
        if not self.is_compact:
            return self
        nodes = [node if node.role == "odd" else node._replace(caption="") for node in self.nodes]
        return self._replace(nodes=nodes)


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
