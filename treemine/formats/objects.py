"""Trees that the caller holds in memory: nested tuples, XML elements and networkx graphs."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

from subdue_dist.common.arrays import number_labels
from subdue_dist.common.errors import InputError
from subdue_dist.common.io.notes import Note
from treemine.formats.markup.elements import Details, note_unused, replay
from treemine.formats.options import ReadOptions
from treemine.model.forest import Forest, Name
from treemine.model.origins import Listed

_TUPLE_FORM = "a tree is (label, child, ...) or (label, [child, ...])"


def is_tuple_tree(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) > 0 and isinstance(value[0], str | Number)


def is_element(value: Any) -> bool:
    return hasattr(value, "getroot") or (hasattr(value, "tag") and hasattr(value, "attrib"))


def is_graph(value: Any) -> bool:
    return hasattr(value, "is_directed") and hasattr(value, "adj")


def from_tuples(trees: Iterable[Any]) -> Forest:
    labels, depths, objects = [], [], []
    seen = set()
    pending = [(tree, 0) for tree in trees][::-1]
    while pending:
        node, depth = pending.pop()
        if isinstance(node, str | Number):
            labels.append(str(node))
        elif is_tuple_tree(node):
            seen.add(id(node))
            if depth >= len(seen):
                raise InputError(f"the tree labelled {node[0]!r} holds itself")
            labels.append(str(node[0]))
            pending += [(child, depth + 1) for child in reversed(_tuple_children(node))]
        else:
            raise InputError(f"{_TUPLE_FORM}, but one child is a {type(node).__name__}")
        depths.append(depth)
        objects.append(node)
    return Forest.from_depths(*number_labels(labels), depths).named(Listed(objects=objects))


def from_elements(elements: Iterable[Any], options: ReadOptions, note: Note) -> Forest:
    """The object of an attribute or a text is the element that holds it."""
    builder = Details(options)
    objects: dict[int, Any] = {}
    for root in elements:
        objects |= replay(root.getroot() if hasattr(root, "getroot") else root, builder)
    note_unused(options, note)
    return builder.forest(objects)


def from_graphs(graphs: Iterable[Any], attribute: str | None) -> Forest:
    """Children are in the order in which their edges were added."""
    labels: list[str] = []
    depths: list[int] = []
    objects: list[Any] = []
    for graph in graphs:
        depth_of = _graph_preorder(graph)
        labels += _graph_labels(graph, list(depth_of), attribute)
        depths += depth_of.values()
        objects += depth_of
    return Forest.from_depths(*number_labels(labels), depths).named(_GraphNodes(objects=objects))


def _tuple_children(node: tuple[Any, ...]) -> list[Any]:
    children: list[Any] = []
    for item in node[1:]:
        is_group = isinstance(item, list | tuple) and not is_tuple_tree(item)
        children += item if is_group else [item]
    return children


class _GraphNodes(Listed):
    def node_id(self, forest: Forest, node: int) -> Name:
        key = self.node_object(forest, node)
        return key if isinstance(key, Name) else str(key)


def _graph_preorder(graph: Any) -> dict[Any, int]:
    """Each node's depth, in preorder."""
    roots = _graph_roots(graph)
    depth_of: dict[Any, int] = {}
    pending = [(root, None, 0) for root in reversed(roots)]
    children_of, directed = dict(graph.adjacency()), graph.is_directed()
    while pending:
        node, parent, depth = pending.pop()
        if node in depth_of:
            hint = "; edges must point from parent to child" if directed else ""
            raise InputError(f"the graph is not a tree: two paths lead to node {node!r}{hint}")
        depth_of[node] = depth
        for child in reversed(list(children_of[node])):
            if directed or child != parent:
                pending.append((child, node, depth + 1))
    if len(depth_of) < len(graph):
        lost = next(node for node in graph if node not in depth_of)
        raise InputError(f"the graph is not a tree: no path leads from a root to node {lost!r}")
    if graph.is_multigraph() and graph.number_of_edges() != len(graph) - len(roots):
        raise InputError("the graph is not a tree: it has parallel edges")
    return depth_of


def _graph_roots(graph: Any) -> list[Any]:
    if graph.is_directed():
        return [node for node, parents in graph.in_degree if not parents]
    roots = [graph.graph["root"]] if "root" in graph.graph else graph.graph.get("roots", ())
    if not roots or not all(root in graph for root in roots):
        raise InputError("an undirected tree needs a root: set graph.graph['root'] to a node")
    return list(roots)


def _graph_labels(graph: Any, nodes: list[Any], attribute: str | None) -> list[str]:
    """Without a `label` attribute anywhere, each node is its own label."""
    data = dict(graph.nodes(data=True))
    if attribute is None and not any("label" in fields for fields in data.values()):
        return [str(node) for node in nodes]
    names = [name.strip() for name in (attribute or "label").split(",")]
    for name in names:
        for node in (node for node in nodes if name not in data[node]):
            raise InputError(f"node {node!r} has no attribute {name!r} to take its label from")
    return ["/".join([str(data[node][name]) for name in names]) for node in nodes]
