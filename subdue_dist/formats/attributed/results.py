"""The patterns in the JSON, JSON Lines and CSV that the commands write."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from subdue_dist.common.errors import InputError
from subdue_dist.common.io.csv_file import numbered_rows
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note
from subdue_dist.formats.assemble import patterns_graph
from subdue_dist.formats.options import ReadOptions
from subdue_dist.formats.source import Source
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.reading import Reading

RESULTS = "results"
"""The format in the reading of such a file. Its labels and directions are final."""
LISTING_TABLE = re.compile(rb"\W*vertices([,;\t])edges\1support\b")
_LISTS = ("iterations", "substructures", "top", "concepts", "productions", "classifier", "patterns")


def is_pattern(document: Any) -> bool:
    vertices = document.get("vertices") if isinstance(document, dict) else None
    return isinstance(vertices, list) and "edges" in document and "nodes" not in document


def is_result(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and "format" in document
        and any(name in document for name in _LISTS)
    )


def lists_patterns(text: str) -> bool:
    """Whether JSON text is a graph or a list of patterns, and no classifier or classification."""
    try:
        first, _ = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return False
    if is_result(first):
        return first.keys().isdisjoint(("classifier", "confusion"))
    return is_pattern(first) or ("nodes" in first and "format" not in first)


def read_results(documents: Iterable[Any], path: PathName) -> Graph:
    """Each pattern becomes an example."""
    try:
        patterns = [Pattern.from_fields(each) for one in documents for each in _listed(one)]
    except (LookupError, TypeError, AttributeError):
        cause = 'a pattern has "vertices", and "edges" with source, target, label and directed'
        raise InputError(cause, path) from None
    if not patterns:
        raise InputError("the result holds no pattern", path)
    for number, pattern in enumerate(patterns, 1):
        if fault := field_fault(pattern):
            raise InputError(f"pattern {number} {fault}", path)
    return replace(patterns_graph(patterns), reading=Reading(RESULTS))


def read_table(source: Source, options: ReadOptions, note: Note) -> Graph:
    """What `frequent` writes as CSV. The cells of a pattern hold JSON."""
    patterns = []
    for line, row in numbered_rows(io.StringIO(source.whole_text())):
        try:
            patterns.append({name: json.loads(row[name]) for name in ("vertices", "edges")})
        except (KeyError, TypeError, ValueError):
            cause = "expected the JSON of a pattern in the columns vertices and edges"
            raise source.error(cause, line) from None
    return read_results(patterns, source.path)


def _listed(document: Any) -> Iterator[Any]:
    if is_pattern(document):
        yield document
    elif "classifier" in document:
        yield from (node["test"] for node in document["classifier"]["nodes"] if "test" in node)
    else:
        items = document[next((name for name in _LISTS if name in document), "vertices")]
        for item in items.values() if isinstance(items, dict) else items:
            yield from _listed(item)


def field_fault(pattern: Pattern) -> str | None:
    """What is wrong with a pattern that came from JSON."""
    labels = (*pattern.vertices, *(edge.label for edge in pattern.edges))
    if not all(isinstance(label, str) for label in labels):
        return "has a label that is not text"
    for source, target, _, directed in pattern.edges:
        ends = (type(end) is int and 0 <= end < len(pattern.vertices) for end in (source, target))
        if not (all(ends) and isinstance(directed, bool)):
            return "has an edge with a wrong end or direction"
    return None
