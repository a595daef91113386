"""The result of `subdue anomalies`."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from subdue_dist.analysis.anomalies.graphs import GraphAnomalies
from subdue_dist.analysis.anomalies.result import Shape
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.model.embeddings import Variant
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.diagrams import Definition, conventional
from subdue_dist.report.shared.anomalies import anomaly_lines
from subdue_dist.report.shared.anomaly_page import Drawable, Program, anomalies_page
from subdue_dist.report.spelling import Spelling
from subdue_dist.report.surroundings import Surroundings
from subdue_dist.report.text import example_text, numbering_lines, size_text


def text(result: GraphAnomalies, top: int = 10) -> Iterator[str]:
    yield from anomaly_lines(result, top, size_text(result.graph), _spelled)
    if result.graph.example_count > 1 and result.anomalies and top:
        yield from numbering_lines(result.example_names)


def page(document: Fields, graph: Graph | None) -> Report:
    names = document.get("example_names")
    around = Surroundings(graph, names) if graph else None

    def read(normal: Fields, fields: Fields) -> Drawable:
        pattern, ids = Pattern.from_fields(dict(normal)), fields["vertices"]
        example, vertex = _site(fields)
        title = f"at vertex {vertex}"
        if graph is None or graph.example_count > 1:
            title = f"{example_text(names, example)}, {title}"
        focus = {ids[each[end]] for each in fields["deviations"] for end in ("near", "far")}
        surrounded = partial(around.cut_out, Definition(pattern), fields, focus) if around else None
        numbers = count()
        keys = [None if id_ is None else next(numbers) for id_ in ids]
        shape = Shape(*Variant.edited(pattern, fields["edits"]))
        return Drawable(Shape(pattern.vertices, pattern.edges), shape, ids, title, surrounded, keys)

    nouns = GraphAnomalies.place_columns
    return anomalies_page(document, Program("subdue", False, nouns, _site, read, conventional))


def _site(fields: Fields) -> tuple[int, Any]:
    return fields["example"], fields["vertices"][fields["deviations"][0]["near"]]


def _spelled(normal: Any) -> str:
    return str(Spelling(normal.pattern))
