"""The result of `subdue anomalies`."""

from collections.abc import Iterator
from typing import Any

from subdue_dist.analysis.anomalies.graphs import GraphAnomalies
from subdue_dist.analysis.anomalies.result import Shape
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.model.embeddings import Variant
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.shared.anomalies import anomaly_lines
from subdue_dist.report.shared.anomaly_page import Drawable, anomalies_page
from subdue_dist.report.spelling import Spelling
from subdue_dist.report.text import example_text, numbering_lines, size_text


def text(result: GraphAnomalies, top: int = 10) -> Iterator[str]:
    yield from anomaly_lines(result, top, size_text(result.graph), _spelled)
    if result.graph.example_count > 1 and result.anomalies and top:
        yield from numbering_lines(result.example_names)


def page(document: Fields, graph: Graph | None) -> Report:
    def read(normal: Fields, fields: Fields) -> Drawable:
        pattern, ids = Pattern.from_fields(dict(normal)), fields["vertices"]
        example = example_text(document.get("example_names"), fields["example"])
        title = f"{example}, at vertex {ids[fields['deviations'][0]['near']]}"
        shape = Shape(*Variant.edited(pattern, fields["edits"]))
        return Drawable(Shape(pattern.vertices, pattern.edges), shape, ids, title)

    return anomalies_page(document, "subdue", False, read)


def _spelled(normal: Any) -> str:
    return str(Spelling(normal.pattern))
