"""GraphML, on lxml.

networkx's own reader would drop every graph but the first, invent undeclared vertices and refuse
mixed directions.
"""

import re
from itertools import repeat
from typing import Any

from lxml import etree

from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName, output_file
from subdue_dist.common.io.notes import Note, excerpt
from subdue_dist.formats.attributed.choosing import Attributes
from subdue_dist.formats.attributed.labelling import Attributed, EdgeColumns
from subdue_dist.formats.flat import flatten_for_file, graph_attributes
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.model.graph import Graph

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
Element = Any
# A boolean is spelled as Python spells it, so that a file and its networkx graph agree.
_TRUTHS = {"true": "True", "1": "True", "false": "False", "0": "False"}
_TYPED = ("boolean", "int", "long", "float", "double")
_WHOLE = re.compile(r"[+-]?[0-9]{1,20}")


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        remove_blank_text=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(source.whole(), parser)
    except etree.XMLSyntaxError as error:
        raise source.error(f"not valid XML: {' '.join(error.msg.split())}", error.lineno) from None
    if etree.QName(root).localname != "graphml":
        raise source.error(f"expected <graphml>, not {excerpt(root.tag)}", root.sourceline)
    for element in root.iter("{*}hyperedge", "{*}locator"):
        name = etree.QName(element).localname
        raise source.error(f"<{name}> is not supported", element.sourceline)
    reader = _Reader(root, source)
    for graph in root.iterchildren("{*}graph"):
        reader.add(graph)
        if next(graph.iterdescendants("{*}graph"), None) is not None:
            note(f"{source.path}: nested graphs are read as part of the graph around them")
    return reader.collected.graph(options, note)


class _Reader:
    def __init__(self, root: Element, source: Source) -> None:
        self.collected, self._source = Attributed(source.path), source
        keys = list(root.iterchildren("{*}key"))
        self._names = {key.get("id"): key.get("attr.name", key.get("id")) for key in keys}
        types = ((key.get("id"), key.get("attr.type")) for key in keys)
        self._types = {key: kind for key, kind in types if kind in _TYPED}
        self._defaults: dict[str, dict[str, Any]] = {"graph": {}, "node": {}, "edge": {}}
        for key in keys:
            for default in key.iterchildren("{*}default"):
                for kind, defaults in self._defaults.items():
                    if key.get("for", "all") in (kind, "all"):
                        defaults[self._names[key.get("id")]] = self._value(key.get("id"), default)

    def add(self, graph: Element) -> None:
        nodes, edges = list(graph.iter("{*}node")), list(graph.iter("{*}edge"))
        attributes = {graph: {"id": graph.get("id")} | self._defaults["graph"]}
        for kind, elements in (("node", nodes), ("edge", edges)):
            copies = map(dict.copy, repeat(self._defaults[kind]))
            attributes.update(zip(elements, copies, strict=False))
        self._fill(attributes, graph)
        for nested in graph.iterdescendants("{*}graph"):
            if nested.get("edgedefault"):
                is_directed = self._is_directed(nested)
                for edge in nested.iter("{*}edge"):
                    attributes[edge]["directed"] = is_directed
        for edge in edges:
            if (directed := edge.get("directed")) is not None:
                attributes[edge]["directed"] = directed
        own, *others = attributes.values()
        sources, targets = self._required(edges, "source"), self._required(edges, "target")
        columns = EdgeColumns(sources, targets, others[len(nodes) :])
        self.collected.start_example(own)
        self.collected.add_vertices(
            self._required(nodes, "id"), others[: len(nodes)], lambda row: nodes[row].sourceline
        )
        self.collected.add_edges(
            columns, self._is_directed(graph), lambda row: edges[row].sourceline
        )

    def _is_directed(self, graph: Element) -> bool:
        direction = graph.get("edgedefault", "undirected")
        if direction not in ("directed", "undirected"):
            cause = f"edgedefault cannot be {excerpt(direction)}"
            raise self._source.error(cause, graph.sourceline)
        return bool(direction == "directed")

    def _required(self, elements: list[Element], name: str) -> list[str]:
        values = [element.get(name) for element in elements]
        if None in values:
            element = elements[values.index(None)]
            raise self._source.error(f"the element has no {name}", element.sourceline)
        return values

    def _fill(self, attributes: dict[Element, dict[str, Any]], graph: Element) -> None:
        names, types = self._names, self._types
        for data in graph.iter("{*}data"):
            owner, key = attributes.get(data.getparent()), data.get("key")
            if owner is None:  # a port or a nested graph
                continue
            if not len(data):
                value = self._value(key, data) if key in types else data.text or ""
                owner[names.get(key, key)] = value
            else:  # yEd keeps the label among its drawing instructions
                for label in data.iter("{*}NodeLabel", "{*}EdgeLabel"):
                    if not owner.get("label") and (text := (label.text or "").strip()):
                        owner["label"] = text

    def _value(self, key: str, element: Element) -> Any:
        """The value as its declared type has it, so that each has one spelling."""
        if (kind := self._types.get(key)) is None:
            return element.text or ""
        if not (text := (element.text or "").strip()):
            return None
        if kind == "boolean":
            return _TRUTHS.get(text.lower(), text)
        if kind in ("int", "long"):
            return str(int(text)) if _WHOLE.fullmatch(text) else text
        try:
            return float(text)
        except ValueError:
            cause = f"the attribute {excerpt(self._names[key])} is a number, not {excerpt(text)}"
            raise self._source.error(cause, element.sourceline) from None


def write_graphml(graph: Graph, path: PathName, note: Note) -> None:
    flat = flatten_for_file(graph, note)
    default = bool(graph.directed.any())
    keys = {name: ("node", name) for name in flat.columns} | {"edge_label": ("edge", "label")}
    keys |= {name: ("graph", name) for name in graph_attributes(graph)}
    with output_file(path) as file, etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for key, (kind, name) in keys.items():
                fields = {"id": key, "for": kind, "attr.name": name, "attr.type": "string"}
                xml.write("\n", _element("key", fields, {}))
            xml.write("\n")
            with xml.element("graph", edgedefault="directed" if default else "undirected"):
                for name in graph_attributes(graph).values():
                    xml.write(*_element("graph", {}, {"name": name}))
                for name, fields in flat.vertices():
                    xml.write("\n", _element("node", {"id": str(name)}, fields))
                for source, target, label, directed in flat.edges(graph):
                    fields = {"source": str(source), "target": str(target)}
                    fields |= {} if directed == default else {"directed": "false"}
                    xml.write("\n", _element("edge", fields, {"edge_label": label}))
                xml.write("\n")


def _element(tag: str, fields: dict[str, str], data: Attributes) -> Element:
    try:
        element = etree.Element(tag, fields)
        for key, value in data.items():
            etree.SubElement(element, "data", key=key).text = str(value)
    except ValueError:
        texts = excerpt([*fields.values(), *data.values()])
        raise UsageError(f"XML cannot hold the control characters in {texts}") from None
    return element
