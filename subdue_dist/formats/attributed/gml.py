"""GML, through networkx."""

import re

import networkx as nx

from subdue_dist.common.io.notes import Note
from subdue_dist.formats.attributed.labelling import Attributed, descriptive_attributes
from subdue_dist.formats.attributed.networkx_graphs import build, collect
from subdue_dist.formats.flat import flatten_for_file
from subdue_dist.formats.options import FilePath, ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.text.subdue_writer import write_lines
from subdue_dist.model.graph import Graph

_OPENING = re.compile(r"^[ \t]*graph\s*\[", re.M)
_PLACE = re.compile(r" at \((\d+), \d+\)$")


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    # networkx refuses parallel edges unless the file announces them, which few programs do.
    text = _OPENING.sub(r"\g<0> multigraph 1 ", source.whole_text(), count=1)
    try:
        parsed = nx.parse_gml(text, label=None)
    except nx.NetworkXError as error:
        place = _PLACE.search(str(error))
        cause = _PLACE.sub("", str(error)).partition("\n")[0][:200]
        raise source.error(f"not valid GML: {cause}", place and place[1]) from None
    except (AttributeError, LookupError, TypeError, ValueError):
        cause = "a graph, node or edge lacks its [ ], or an id or a string is malformed"
        raise source.error(f"not valid GML: {cause}") from None
    collected = collect([parsed], source.path)
    if "label" not in (options.vertex_label or "").split(",") and _labels_are_names(collected):
        note(f"{source.path}: each node's label is its own, so it is taken as the node's id")
        collected.ids = [parsed.nodes[node].pop("label") for node in collected.ids]
    return collected.graph(options, note)


def _labels_are_names(collected: Attributed) -> bool:
    """networkx numbers the nodes from 0 and writes their names as `label`."""
    labels = {str(vertex["label"]) for vertex in collected.vertices if "label" in vertex}
    if len(labels) < len(collected.ids):
        return False
    others = set(descriptive_attributes(collected.vertices)) - {"label"}
    return bool(others) or collected.ids == list(range(len(labels)))


def write_gml(graph: Graph, path: FilePath, note: Note) -> None:
    """A node's `label` is its id, as networkx expects, and `type` is its label."""
    flat = flatten_for_file(graph, note)
    flat.columns["type"] = flat.columns.pop("label")
    write_lines((f"{line}\n" for line in nx.generate_gml(build(graph, flat))), path)
