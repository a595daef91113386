"""The kinds of result that `subdue` has, and what all their pages say about the graph."""

from dataclasses import replace
from typing import TYPE_CHECKING

from subdue_dist.common.results.kinds import Kinds
from subdue_dist.common.results.result import Fields
from subdue_dist.model.examples import NUMBERING
from subdue_dist.report import kinds

if TYPE_CHECKING:
    from subdue_dist.common.pictures.report import Report
    from subdue_dist.model.graph import Graph


def _describe_graph(report: "Report", document: Fields, graph: "Graph | None") -> "Report":
    is_named = document.get("example_names") or (graph and graph.example_names)
    has_titles = any(card.occurrences for card in report.cards)
    if has_titles and not is_named and (graph is None or graph.example_count > 1):
        report = replace(report, remarks=[*report.remarks, NUMBERING])
    return replace(report, facts={**_facts(graph), **report.facts}) if graph else report


def _facts(graph: "Graph") -> dict[str, str]:
    facts = {}
    if graph.example_count > 1:
        negative = int((~graph.positive).sum())
        remark = f" ({negative:,} negative)" if negative else ""
        facts["Examples"] = f"{graph.example_count:,}{remark}"
    sizes = {"Vertices": graph.vertex_count, "Edges": graph.edge_count, "Labels": len(graph.labels)}
    return facts | {name: f"{count:,}" for name, count in sizes.items()}


KINDS = Kinds(kinds, _describe_graph)
