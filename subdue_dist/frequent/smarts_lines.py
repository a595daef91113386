"""Adds the field `smarts` to the lines of a listing that was made from molecules."""

import json

from subdue_dist.frequent.query import Style
from subdue_dist.model.graph import Graph
from subdue_dist.model.molecules import are_molecular
from subdue_dist.model.pattern import Pattern


def lists_smarts(graph: Graph, style: Style | None) -> bool:
    return style in ("jsonl", "csv") and are_molecular(graph.labels)


def with_smarts(lines: bytes, style: Style) -> bytes:
    extend = _csv_line if style == "csv" else _json_line
    return b"".join(map(extend, lines.splitlines()))


def _json_line(line: bytes) -> bytes:
    smarts = _smarts(line[: line.index(b', "support": ')] + b"}")
    return b'%b, "smarts": "%b"}\n' % (line[:-1], smarts) if smarts else line + b"\n"


def _csv_line(line: bytes) -> bytes:
    vertices, edges, _ = line.split(b']",', 2)
    pattern = b'{"vertices": %b], "edges": %b]}' % (vertices[1:], edges[1:])
    return b'%b,"%b"\n' % (line, _smarts(pattern.replace(b'""', b'"')))


def _smarts(pattern: bytes) -> bytes:
    return (Pattern.from_fields(json.loads(pattern)).smarts or "").encode()
