"""The Python API of pictures, pages and saved results."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar

from subdue_dist.analysis.classifiers.classifier import FORMAT as CLASSIFIER_FORMAT
from subdue_dist.analysis.classifiers.classifier import Classifier, as_trained
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import PathName
from subdue_dist.common.io.notes import Note, unasked
from subdue_dist.common.options import public
from subdue_dist.common.pictures.diagram import Figure
from subdue_dist.common.pictures.drawing import Drawing
from subdue_dist.common.pictures.drawing import write_json as write_json
from subdue_dist.common.pictures.report import Report, gallery
from subdue_dist.common.pictures.saved import Listing
from subdue_dist.common.results.result import Fields
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.frequent.result import FrequentSubgraph
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.reading import Reading
from subdue_dist.model.result import Substructure
from subdue_dist.report import saved
from subdue_dist.report.cards import subgraph_card, substructure_card
from subdue_dist.report.diagrams import pattern_diagram
from subdue_dist.report.options import DrawOptions
from subdue_dist.report.registry import KINDS
from subdue_dist.report.surroundings import Surroundings, graph_figure, locator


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
    reading = call.only(ReadOptions)
    is_picked = call.example is not None or call.example_name is not None
    DRAWING.draw(
        call.subject,
        call.path,
        call,
        call.note,
        is_data=reading.format is not None,
        load=lambda: load_graph(call.subject, reading, call.note),
        pick=(lambda graph: _picked(graph, call)) if is_picked else None,
    )


@public(_WriteHtml)
def write_html(call: _WriteHtml) -> None:
    """Write the page of a result, or of the file that holds a result or a listing.

    A summary, anomalies, a hierarchy, a clustering and a grammar keep their input. For any other
    result give that as `graph`, with the options that it was read with, to see each occurrence in
    its surroundings.
    """
    load = partial(_searched_graph, call.graph, call.only(ReadOptions))
    DRAWING.write_html(call.result, call.path, call.graph, load)


def _searched_graph(source: GraphSource, options: ReadOptions, result: Fields) -> Graph:
    """A classifier, and what it has classified, say how the graph was read."""
    if "classifier" in result:
        result = result["classifier"]
        tests = [node["test"] for node in result["nodes"] if "test" in node]
    elif result.get("kind") == "classification":
        tests = list(result["substructures"].values())
    else:
        return load_graph(source, options)
    reading = Reading.from_fields(result.get("reading", {}))
    return load_graph(source, as_trained(options, reading, map(Pattern.from_fields, tests)))


def _picked(graph: Graph, options: DrawOptions) -> Figure:
    number, name, count = options.example or 0, options.example_name, graph.example_count
    if name is not None:
        names = graph.example_names or [str(each + 1) for each in range(count)]
        if str(name) not in names:
            raise UsageError(f"no example has the name {name}; the first has {names[0]}")
        number = names.index(str(name)) + 1
    if not 1 <= number <= count:
        raise UsageError(f"--example must be from 1 to {count}, not {number}")
    return Surroundings(graph).example_diagram(number - 1)


class _GraphDrawing(Drawing):
    kinds, listing_command, unit, terms = KINDS, "subdue frequent", "vertices", saved.TERMS
    newest_formats: ClassVar[dict[str, int]] = {Classifier.kind: CLASSIFIER_FORMAT}

    def pattern_figure(self, subject: Any) -> Figure | None:
        if isinstance(subject, Substructure):
            return gallery([substructure_card("Substructure", subject.to_fields(), locator())], 1)
        if isinstance(subject, FrequentSubgraph):
            return gallery([subgraph_card("Subgraph", subject.to_fields(), locator())], 1)
        return pattern_diagram(subject) if isinstance(subject, Pattern) else None

    def data_figure(self, data: Graph, top: int) -> Figure:
        return graph_figure(data, top)

    def listing(self, path: PathName, start: bytes, data: Graph | None = None) -> Listing | None:
        return saved.listing(path, start, data)

    def given_patterns(self, path: PathName) -> Report:
        return saved.patterns_report(path)

    def kept_input(self, subject: Any, document: Fields) -> Graph | None:
        if "derivation" not in document:
            return getattr(subject, "graph", None)
        from subdue_dist.discovery.hierarchy.expand import expand

        # A new result's fields are iterators, which the page has yet to read.
        return expand(subject if hasattr(subject, "derivation") else document)

    def is_saved_result(self, start: bytes) -> bool:
        return saved.is_result(start)

    def migrated(self, document: dict[str, Any]) -> Fields:
        return saved.with_kind(document)


DRAWING = _GraphDrawing()
