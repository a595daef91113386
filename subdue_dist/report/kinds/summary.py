"""The result of `subdue summarize`."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from subdue_dist.analysis.summary.graphs import GraphPart, GraphSummary
from subdue_dist.analysis.summary.result import Leftover
from subdue_dist.common.pictures.labels import shown
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import LONGEST_LABEL, label_text, wrapped
from subdue_dist.model.graph import Graph
from subdue_dist.report.cards import MOST_SAMPLED, InstanceSample, pattern_card
from subdue_dist.report.shared.summary import summary_lines, summary_page
from subdue_dist.report.spelling import Spelling, arrow
from subdue_dist.report.surroundings import locator
from subdue_dist.report.text import example_text, numbering_lines, size_text


def text(summary: GraphSummary, top: int = 10) -> Iterator[str]:
    graph = summary.graph
    subject, is_split = size_text(graph), graph.example_count > 1
    is_unlabelled = bool((graph.vertex_label == graph.vertex_label[:1]).all())
    yield from summary_lines(summary, top, subject, partial(_described, is_unlabelled), _edge_text)
    if is_split and summary.patterns and top:
        yield from numbering_lines(graph.example_names)


def page(document: Fields, graph: Graph | None) -> Report:
    locate = locator(document, graph)

    def card(name: str, fields: Fields) -> Card:
        sample = InstanceSample(islice(fields["instances"], MOST_SAMPLED))
        return pattern_card(name, fields, sample, locate)

    return summary_page(document, "subdue", "vertices", card, _edge_text)


def _described(is_unlabelled: bool, part: GraphPart) -> Iterator[str]:
    pattern, graph = part.pattern, part.graph
    spelling = Spelling(pattern, is_unlabelled)
    yield from spelling.lines()
    instance = next(part.instance_fields())
    ids = [shown(id_, LONGEST_LABEL) for id_ in instance["vertices"]]
    is_told = any(map(str.startswith, ids, (f"{label}:" for label in pattern.vertices)))
    if not pattern.smarts:
        named = spelling.names.items()
        ids = [ids[vertex] if is_told else f"{name}={ids[vertex]}" for vertex, name in named]
    place = f" in {example_text(graph.example_names, instance['example'])}"
    yield from wrapped(f"Such as{place * (graph.example_count > 1)}: {', '.join(ids)}", 1)


def _edge_text(edge: Leftover) -> str:
    return f"{label_text(edge.source)} {arrow(edge.label, edge.directed)} {label_text(edge.target)}"
