"""Patterns, occurrences and parts of trees, as diagrams to draw."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from subdue_dist.common.io.excerpts import Segment
from subdue_dist.common.pictures.diagram import Diagram, Figure, Link, Node, Panel, Panels, Role
from subdue_dist.common.pictures.labels import id_text
from subdue_dist.common.pictures.limits import MOST_NODES
from subdue_dist.common.pictures.report import Occurrence, first_of
from treemine.model.excerpts import children, source_of
from treemine.model.forest import Forest

_NODES_AROUND, _CHILDREN_AROUND, _ANCESTORS = 11, 3, 2
_LONGEST_PATH = 4
"""Nodes drawn between the two ends of one pattern edge."""
_CHILDREN_OF_A_SAMPLE = 8
_SMALL_TREE = 300
"""The stubs in a tree of no more nodes than this open into all of it."""
_NODES_TO_OPEN, _CHILDREN_TO_OPEN = 80, 12


def pattern_diagram(labels: Sequence[str], parents: Sequence[int], dashed: bool = False) -> Diagram:
    """Dashes say that an edge may span several levels."""
    nodes = [Node(label) for label in labels[:MOST_NODES]]
    links = [Link(parents[node], node, dashed=dashed) for node in range(1, len(nodes))]
    return Diagram(nodes, links, True, _sample_note(len(nodes), len(labels)))


def tree_diagram(forest: Forest, tree: int) -> Diagram:
    """The whole tree, or else its top, with the first few children of each node."""
    root, end = forest.tree_start[tree : tree + 2].tolist()
    chosen = {root: _Choice("plain")}
    each = MOST_NODES if end - root <= MOST_NODES else _CHILDREN_OF_A_SAMPLE
    _grow(forest, chosen, MOST_NODES, each, "plain")
    return _diagram(forest, chosen)._replace(note=_part_note(len(chosen), end - root))


def forest_figure(forest: Forest, top: int) -> Figure:
    count = forest.n_trees
    if count == 1:
        return tree_diagram(forest, 0)
    shown = range(min(top, count))
    panels = [Panel([f"tree {forest.tree_id(i)}"], tree_diagram(forest, i)) for i in shown]
    return Panels(panels, note=first_of(top, count, "trees"))


def whole_tree(forest: Forest, tree: int) -> Occurrence:
    """A tree in which nothing is marked."""
    source = source_of(forest, [int(forest.tree_start[tree])])
    unmarked = tuple(Segment(text) for text, _ in source.in_full or source.segments)
    diagram = tree_diagram(forest, tree)
    return Occurrence(
        f"tree {forest.tree_id(tree)}", diagram, [], source._replace(in_full=unmarked)
    )


def place(forest: Forest, parents: Sequence[int], images: Sequence[int]) -> Occurrence:
    """`images` are the nodes that those of a pattern map to."""
    drawn = images[:MOST_NODES]
    chosen = {node: _Choice("hit") for node in drawn}
    for node in range(1, len(drawn)):
        _connect(forest, chosen, drawn[parents[node]], drawn[node])
    _grow(forest, chosen, len(chosen) + _NODES_AROUND, _CHILDREN_AROUND, "around")
    above = list(islice(_ancestors(forest, drawn[0]), _ANCESTORS))
    siblings = islice(children(forest, above[0]), _CHILDREN_AROUND) if above else ()
    chosen = dict.fromkeys([*above, *siblings], _Choice("around")) | chosen
    tree = int(forest.tree[drawn[0]])
    notes = [
        f"Only {len(drawn)} of its {len(images):,} nodes are drawn." * (len(drawn) < len(images)),
        _part_note(len(chosen), int(forest.tree_start[tree + 1] - forest.tree_start[tree])),
    ]
    diagram = _diagram(forest, chosen, marks_from=drawn[0])
    title = f"at node {forest.node_id(drawn[0])}"
    if forest.n_trees > 1:
        title = f"tree {forest.tree_id(tree)}, {title}"
    members = [(_label(forest, node), forest.node_id(node)) for node in drawn]
    return Occurrence(
        title,
        diagram._replace(note=" ".join(filter(None, notes))),
        members,
        source_of(forest, images),
        partial(_wider, forest, chosen, drawn[0]),
    )


class _Choice(NamedTuple):
    role: Role
    is_on_path: bool = False
    """Whether it lies between the ends of a pattern edge."""


def _wider(forest: Forest, near: dict[int, _Choice], top: int) -> Diagram:
    """The whole tree of an occurrence, or else more of what is below the nodes near it."""
    root, end = forest.tree_start[forest.tree[top] :][:2].tolist()
    if end - root <= _SMALL_TREE:
        chosen = dict.fromkeys(range(root, end), _Choice("around")) | near
    else:
        chosen = dict(reversed(near.items()))
        _grow(forest, chosen, len(near) + _NODES_TO_OPEN, _CHILDREN_TO_OPEN, "around")
    return _diagram(forest, chosen, marks_from=top)


def _sample_note(drawn: int, total: int) -> str:
    return f"Shows {drawn:,} of {total:,} nodes." if drawn < total else ""


def _label(forest: Forest, node: int) -> str:
    return forest.labels[forest.label[node]]


def _ancestors(forest: Forest, node: int) -> Iterator[int]:
    while (node := int(forest.parent[node])) >= 0:
        yield node


def _connect(forest: Forest, chosen: dict[int, _Choice], upper: int, lower: int) -> None:
    """Add the path between two nodes. A long one is left out, and its link says so."""
    between = int(forest.depth[lower] - forest.depth[upper]) - 1
    if between <= _LONGEST_PATH and len(chosen) < 2 * MOST_NODES:
        for node in islice(_ancestors(forest, lower), between):
            chosen.setdefault(node, _Choice("around", is_on_path=True))


def _grow(forest: Forest, chosen: dict[int, _Choice], most: int, each: int, role: Role) -> None:
    """Breadth first, with up to `each` children of a node."""
    waiting = deque(chosen)
    while waiting and len(chosen) < most:
        fresh = (child for child in children(forest, waiting.popleft()) if child not in chosen)
        for child in list(islice(fresh, min(each, most - len(chosen)))):
            chosen[child] = _Choice(role)
            waiting.append(child)


def _diagram(forest: Forest, chosen: dict[int, _Choice], marks_from: int = -1) -> Diagram:
    """Each node is linked to its nearest ancestor that is drawn."""
    order = sorted(chosen)
    nodes: list[Node] = []
    links: list[Link] = []
    path: list[int] = []
    for index, node in enumerate(order):
        while path and forest.end[order[path[-1]]] <= node:
            path.pop()
        role, is_on_path = chosen[node]
        if path:
            skipped = int(forest.depth[node] - forest.depth[order[path[-1]]]) - 1
            is_marked = is_on_path or (role == "hit" and node != marks_from)
            link_role: Role = "hit" if is_marked else "plain" if role == "plain" else "around"
            label = f"{skipped + 1:,} levels" if skipped else ""
            links.append(Link(path[-1], index, label, role=link_role, dashed=skipped > 0))
        caption = _short_id(forest, node) if role == "hit" else ""
        hidden = _hidden(forest, node, order)
        nodes.append(Node(_label(forest, node), caption, role, key=node, hidden=hidden))
        path.append(index)
    return Diagram(nodes, links, is_tree=True)


def _short_id(forest: Forest, node: int) -> str:
    """A path is cut to its last step, since the drawing shows the others."""
    id_ = forest.node_id(node)
    if isinstance(id_, int):
        return id_text(id_)
    if (parent := forest.parent[node]) >= 0 and forest.node_id(parent) == id_:
        return ""  # a value has the path of its key
    step = id_.rpartition("/")[2] if id_.startswith("/") else id_
    return "" if step == _label(forest, node) else step


def _hidden(forest: Forest, node: int, drawn: list[int]) -> int:
    """The number of nodes below this one that are not drawn, nor below another that is."""
    hidden, at = int(forest.end[node]) - node - 1, node + 1
    while (index := bisect_left(drawn, at)) < len(drawn) and drawn[index] < forest.end[node]:
        at = int(forest.end[drawn[index]])
        hidden -= at - drawn[index]
    return hidden


def _part_note(drawn: int, total: int) -> str:
    return f"{_sample_note(drawn, total)} (+n) counts those left out below." * (drawn < total)
