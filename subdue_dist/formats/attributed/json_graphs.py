"""The two kinds of JSON: Python Subdue's list of vertices and edges, and node-link objects."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.attributed.choosing import Attributes
from subdue_dist.formats.attributed.labelling import Attributed, EdgeColumns
from subdue_dist.formats.attributed.results import is_pattern, is_result, read_results
from subdue_dist.formats.flat import EXAMPLE, MARKS, flatten_for_file, graph_attributes
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.text.subdue_writer import write_lines
from subdue_dist.model.graph import Graph

_NOT_SPACE = re.compile(r"\S")
_encode = json.JSONEncoder(ensure_ascii=False).encode


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    items: list[dict[str, Any]] = []
    for document in _documents(source):
        items += _objects(
            document if isinstance(document, list) else [document], "the file", source
        )
    if items and is_result(items[0]) and getattr(options, "role", None) != "pattern":
        raise source.error("the file is a result, which can give patterns but is no graph")
    if items and (is_result(items[0]) or is_pattern(items[0])):
        return read_results(items, source.path)
    collected = Attributed(source.path)
    if items and "nodes" in items[0]:
        for item in items:
            _add_node_link(item, collected, source)
        return collected.graph(options, note)
    _add_subdue_items(items, collected, source)
    if any("timestamp" in fields for item in items[:1] for fields in item.values()):
        note(f"{source.path}: timestamps are not used")
    return collected.graph(options, note, every_attribute=True)


def _documents(source: Source) -> Iterator[Any]:
    """The one value of a JSON file, or each of JSON Lines."""
    text, decode = source.whole_text(), json.JSONDecoder().raw_decode
    end = 0
    try:
        while start := _NOT_SPACE.search(text, end):
            document, end = decode(text, start.start())
            yield document
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise source.error(cause, error.lineno) from None
    except ValueError:
        raise source.error("a number has too many digits") from None


def _objects(items: Any, subject: str, source: Source) -> list[dict[str, Any]]:
    if not isinstance(items, list) or not set(map(type, items)) <= {dict}:
        raise source.error(f"{subject} must be a list of objects, not {excerpt(items)}")
    return items


def _ends(edges: list[dict[str, Any]], source: Source) -> list[list[str]]:
    """The sources and the targets, which are taken out of the objects."""
    for edge in edges:
        if "source" not in edge or "target" not in edge:
            raise source.error(f"an edge needs a source and a target: {excerpt(edge)}")
    return [[str(edge.pop(end)) for edge in edges] for end in ("source", "target")]


def _add_node_link(document: dict[str, Any], collected: Attributed, source: Source) -> None:
    lists = [name for name in ("edges", "links") if name in document]
    if len(lists) != 1:
        raise source.error('a node-link graph has "nodes", and either "edges" or "links"')
    attributes = document.get("graph")
    if isinstance(attributes, list):  # networkx 1 wrote pairs
        pairs = (pair for pair in attributes if isinstance(pair, list) and len(pair) == 2)
        attributes = {str(name): value for name, value in pairs}
    collected.start_example(attributes if isinstance(attributes, dict) else {})
    nodes = _objects(document.get("nodes"), '"nodes"', source)
    names = [str(node.pop("id", place)) for place, node in enumerate(nodes)]
    collected.add_vertices(names, nodes)
    edges = _objects(document[lists[0]], f'"{lists[0]}"', source)
    by_position = _are_positions(edges, names, isinstance(document.get("graph"), list))
    sources, targets = _ends(edges, source)
    if by_position:
        sources, targets = ([names[int(end)] for end in ends] for ends in (sources, targets))
    directed = collected.truth(document.get("directed", False), "directed")
    collected.add_edges(EdgeColumns(sources, targets, edges), directed)


def _are_positions(edges: list[dict[str, Any]], names: list[str], is_networkx_1: bool) -> bool:
    """d3 and networkx 1 give an edge's ends as places in the list of nodes, whatever their ids."""
    ids = set() if is_networkx_1 else set(names)
    ends = (edge.get(end) for edge in edges for end in ("source", "target"))
    return all(type(end) is int and 0 <= end < len(names) and str(end) not in ids for end in ends)


def _add_subdue_items(items: list[dict[str, Any]], collected: Attributed, source: Source) -> None:
    vertices: dict[str, Attributes] = {}
    edges, edge_attributes = [], []
    for place, item in enumerate(items, 1):
        fields = item.get("vertex") or item.get("edge")
        attributes = fields.get("attributes", {}) if isinstance(fields, dict) else None
        if not fields or not isinstance(attributes, dict) or len(item) > 1:
            raise source.error(
                f"item {place} is no vertex, edge or node-link graph: {excerpt(item)}"
            )
        if "edge" in item:
            if "directed" in fields:
                attributes["directed"] = fields["directed"]
            edges.append(fields)
            edge_attributes.append(attributes)
            continue
        if "id" not in fields:
            raise source.error(f"item {place} is a vertex without an id")
        if EXAMPLE in fields:
            attributes.update((mark, fields[mark]) for mark in MARKS if mark in fields)
        # Python Subdue lets fused files repeat a vertex.
        if vertices.setdefault(str(fields["id"]), attributes) != attributes:
            raise source.error(
                f"item {place} gives vertex {excerpt(fields['id'])} other attributes"
            )
    collected.start_example({})
    collected.add_vertices(list(vertices), vertices.values())
    sources, targets = _ends(edges, source)
    collected.add_edges(EdgeColumns(sources, targets, edge_attributes), directed=True)


def write_subdue_json(graph: Graph, path: PathName, note: Note) -> None:
    flat = flatten_for_file(graph, note)
    vertices = (
        {"vertex": {"id": str(name), "attributes": {"label": fields.pop("label")}, **fields}}
        for name, fields in flat.vertices()
    )
    edges = (
        {
            "edge": {
                "id": str(number),
                "source": str(source),
                "target": str(target),
                "attributes": {"label": label},
                "directed": "true" if directed else "false",
            }
        }
        for number, (source, target, label, directed) in enumerate(flat.edges(graph), 1)
    )
    write_lines(chain(_list(chain(vertices, edges)), "\n"), path)


def write_node_link(graph: Graph, path: PathName, note: Note) -> None:
    flat = flatten_for_file(graph, note)
    default = bool(graph.directed.any())
    nodes = ({"id": name, **fields} for name, fields in flat.vertices())
    edges = (
        {"source": source, "target": target, "label": label}
        | ({} if directed == default else {"directed": directed})
        for source, target, label, directed in flat.edges(graph)
    )
    own = _encode(graph_attributes(graph))
    opening = f'{{"directed": {_encode(default)}, "multigraph": true, "graph": {own},\n"nodes": '
    write_lines(chain([opening], _list(nodes), [',\n"edges": '], _list(edges), ["}\n"]), path)


def _list(items: Iterable[object]) -> Iterator[str]:
    """A JSON list, one item a line."""
    yield "["
    for place, item in enumerate(items):
        yield f"{',' if place else ''}\n {_encode(item)}"
    yield "\n]"
