"""GML, through networkx."""

import re
from dataclasses import replace

import networkx as nx

from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note
from subdue_dist.formats.attributed.choosing import are_many, descriptive_attributes
from subdue_dist.formats.attributed.labelling import Attributed
from subdue_dist.formats.attributed.networkx_graphs import build, collect
from subdue_dist.formats.flat import flatten_for_file
from subdue_dist.formats.options import ReadAlike, ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.formats.text.subdue_writer import write_lines
from subdue_dist.model.graph import Graph

# Fields that need no change are matched in runs, which saves a call for each.
_PLAIN = r'(?:[\s\]]++|(?!graph\b)[A-Za-z]\w*+\s*+(?:"[^"\n]*+"|\[|[-+0-9.]++(?![^\s\]])))++'
_FIELD = re.compile(rf'{_PLAIN}|#.*|"[^"]*"|\b([A-Za-z]\w*+)(\s*+)("[^"]*"|\[|[^\s\[\]"#]+)')
_REAL = re.compile(r"([+-]?[0-9]+)([eE][+-]?[0-9]+)|[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?\d+)?")
_SPECIAL_REALS = {"nan": "NAN", "-nan": "NAN", "inf": "+INF", "+inf": "+INF", "-inf": "-INF"}
_PLACE = re.compile(r" at \((\d+), \d+\)$")


def read(source: Source, options: ReadOptions, note: Note) -> Graph:
    text = _FIELD.sub(_as_networkx_spells, source.whole_text())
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
    if not _labels_are_names(collected, options):
        return collected.graph(options, note)
    note(f"{source.path}: each node's label is its own, so it is taken as the node's id")
    collected.ids = [parsed.nodes[node].pop("label") for node in collected.ids]
    graph = collected.graph(options, note)
    unused = (*graph.reading.unused_vertex_attributes, "label")
    return replace(graph, reading=graph.reading._replace(unused_vertex_attributes=unused))


def _as_networkx_spells(field: re.Match[str]) -> str:
    """networkx reads its own dialect. igraph's and Gephi's differ in these few points."""
    key, space, value = field.groups()
    if key is None:
        return "" if field[0].startswith("#") else field[0]
    if value == "[":
        # Few programs announce their parallel edges.
        return f"{field[0]} multigraph 1 " if key == "graph" else field[0]
    if value.startswith('"'):
        value = value.replace("\n", "&#10;") + "\n" * value.count("\n")
    elif real := _REAL.fullmatch(value):
        value = f"{real[1]}.0{real[2]}" if real[1] else value
    elif space:
        is_word = key in ("label", "id", "source", "target")
        value = f'"{value}"' if is_word else _SPECIAL_REALS.get(value.lower(), f'"{value}"')
    return f"{key}{space}{value}"


def _labels_are_names(collected: Attributed, options: ReadOptions) -> bool:
    """networkx numbers the nodes from 0 and writes their names as `label`."""
    labels = {str(vertex["label"]) for vertex in collected.vertices if "label" in vertex}
    if len(labels) < len(collected.ids) or not labels:
        return False
    used, unused = options.earlier.attributes("vertex")
    is_asked = "label" in (options.vertex_label or "").split(",")
    if isinstance(options, ReadAlike):
        if "label" in unused and not is_asked:
            return True
        if "label" in (used or ()) or labels & options.labels:
            # `write_gml` puts the labels in `type`.
            return "type" in collected.vertices[0] and "type" not in (*(used or ()), *unused)
    if is_asked:
        return False
    if set(descriptive_attributes(collected.vertices, options)) - {"label"}:
        return True
    count = len(labels)
    are_numbers = any(labels == set(map(str, range(first, first + count))) for first in (0, 1))
    return collected.ids == list(range(count)) and (are_numbers or are_many(count, options))


def write_gml(graph: Graph, path: PathName, note: Note) -> None:
    """A node's `label` is its id, as networkx expects, and `type` is its label."""
    flat = flatten_for_file(graph, note)
    flat.columns["type"] = flat.columns.pop("label")
    write_lines((f"{line}\n" for line in nx.generate_gml(build(graph, flat))), path)
