"""The Python API of pictures, pages and saved results."""

import json
import re
from contextlib import nullcontext
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io import json_file
from subdue_dist.common.io.files import PathName, check_apart, read_bytes
from subdue_dist.common.io.notes import Note, unasked
from subdue_dist.common.options import public
from subdue_dist.common.pictures.diagram import Figure, Panel, Panels
from subdue_dist.common.pictures.formats import picture_format, save_picture, svg
from subdue_dist.common.pictures.limits import PANELS
from subdue_dist.common.pictures.page import check_page, file_name, save_page
from subdue_dist.common.pictures.report import Card, first_of, gallery
from subdue_dist.common.pictures.saved import best_of_lines, first_bytes, reading_result
from subdue_dist.discovery.hierarchy.expand import expand
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.options import DrawOptions
from subdue_dist.frequent.result import FrequentSubgraph
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.result import FORMAT
from subdue_dist.model.substructure import Substructure
from subdue_dist.report.cards import subgraph_card, substructure_card
from subdue_dist.report.diagrams import Fields, Surroundings, pattern_diagram
from subdue_dist.report.pages import report_of

_RESULT = re.compile(rb'\W*(format"\s*:\s*\d|(iterations|stopped|accuracy)"\s*:)')
_SUBGRAPH_LINES = re.compile(rb'\W*vertices"\s*:\s*\["')


@dataclass(frozen=True)
class _Draw(DrawOptions):
    subject: Any
    path: PathName
    note: Note = field(default=unasked, kw_only=True)


@dataclass(frozen=True)
class _WriteHtml(ReadOptions):
    result: Any
    path: PathName
    graph: GraphSource = None


@public(_Draw)
def draw(call: _Draw) -> None:
    """Draw a graph, a pattern, a result or a saved result as SVG, PNG or DOT."""
    subject, path, top, example, note = call.subject, call.path, call.top, call.example, call.note
    reading = call.only(ReadOptions)
    check_apart(path, [subject] if _is_path(subject) else [])
    format = picture_format(path, call.to)
    figure = _result_figure(subject, top) if reading.format is None else None
    if figure is None:
        figure = graph_figure(load_graph(subject, reading, note), top, example)
    elif example is not None:
        raise UsageError("--example picks from a graph, and this is a pattern or a result")
    if figure.note:
        note(figure.note)
    save_picture(figure, path, format)


@public(_WriteHtml)
def write_html(call: _WriteHtml) -> None:
    """Write the page of a result, or of the JSON file that holds one.

    Only a hierarchy, clustering or grammar keeps its input. For any other result give that as
    `graph`, with the options that it was read with, to see each occurrence in its surroundings.
    """
    result, path, graph, reading = call.result, call.path, call.graph, call.only(ReadOptions)
    check_page(path, filter(_is_path, [result, graph]))
    if not (_is_path(result) or hasattr(result, "stopped")):
        raise UsageError(f"a page is made from a whole result, not from a {type(result).__name__}")
    whole = None if graph is None else load_graph(graph, reading)
    name = file_name(graph) if _is_path(graph) else None
    with reading_result(result) if _is_path(result) else nullcontext():
        document = _saved(result) if _is_path(result) else result.to_fields()
        if whole is None and "derivation" in document:
            whole = expand(document if _is_path(result) else result)
        save_page(report_of(document, whole), path, name, {})


def write_json(result: Any, path: PathName) -> None:
    """Write a result as `--json` does."""
    json_file.write_json(result.to_fields(), path)


def notebook_svg(subject: Any) -> str:
    return svg(_result_figure(subject, PANELS) or graph_figure(subject, PANELS, None))


def graph_figure(graph: Graph, top: int, example: int | None) -> Figure:
    around, count = Surroundings(graph), graph.example_count
    if example is not None and not 1 <= example <= count:
        raise UsageError(f"--example must be from 1 to {count}, not {example}")
    if example is not None or count == 1:
        return around.example_diagram((example or 1) - 1)
    panels = [Panel([around.title(i)], around.example_diagram(i)) for i in range(min(top, count))]
    return Panels(panels, note=first_of(top, count, "examples"))


def _is_path(subject: Any) -> bool:
    return isinstance(subject, str | PathLike)


def _result_figure(subject: Any, top: int) -> Figure | None:
    """None for a graph."""
    if _is_path(subject):
        return _saved_figure(subject, top)
    if isinstance(subject, Pattern):
        return pattern_diagram(subject)
    if isinstance(subject, Substructure):
        return gallery([substructure_card("Substructure", subject.to_fields(), None)], 1)
    if isinstance(subject, FrequentSubgraph):
        return gallery([subgraph_card("Subgraph", subject.to_fields(), None)], 1)
    if hasattr(subject, "_repr_svg_") and hasattr(subject, "to_fields"):
        return report_of(subject.to_fields(), None).figure(top)
    return None


def _saved_figure(path: PathName, top: int) -> Figure | None:
    start = first_bytes(path)
    with reading_result(path):
        if _RESULT.match(start):
            return report_of(_saved(path), None).figure(top)
        if _SUBGRAPH_LINES.match(start):
            return best_of_lines(path, top, _line_score, _line_card)
    return None


def _line_score(line: bytes) -> int:
    fields = json.loads(line)
    return len(fields["edges"]) * fields["support"]


def _line_card(name: str, line: bytes) -> Card:
    return subgraph_card(name, json.loads(line), None)


def _saved(path: PathName) -> Fields:
    document = json.loads(read_bytes(path))
    if document.get("format", FORMAT) != FORMAT:
        raise InputError(f"the result has format {document['format']}, not {FORMAT}", path)
    return document
