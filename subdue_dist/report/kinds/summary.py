"""The result of `subdue summarize`."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from subdue_dist.analysis.summary import GraphPart, GraphSummary
from subdue_dist.common.pictures.labels import counted, shown
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Fields
from subdue_dist.common.summary.report import (
    LONGEST_LABEL,
    label_text,
    summary_lines,
    summary_page,
    wrapped,
)
from subdue_dist.common.summary.result import Leftover
from subdue_dist.model.graph import Graph
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.cards import InstanceSample, pattern_card
from subdue_dist.report.diagrams import locator
from subdue_dist.report.text import example_text, numbering_lines

_MOST_LINES = 8
_MOST_SAMPLED = 20_000


def text(summary: GraphSummary, top: int = 10) -> Iterator[str]:
    graph = summary.graph
    sizes = (
        f"{counted(graph.vertex_count, 'vertex', 'vertices')}, {counted(graph.edge_count, 'edge')}"
    )
    is_split = graph.example_count > 1
    subject = f"{graph.example_count:,} examples: {sizes}" if is_split else sizes
    yield from summary_lines(summary, top, subject, _described, _edge_text)
    if is_split and summary.patterns and top:
        yield from numbering_lines(graph.example_names)


def page(document: Fields, graph: Graph | None) -> Report:
    locate = locator(document, graph)

    def card(name: str, fields: Fields) -> Card:
        sample = InstanceSample(islice(fields["instances"], _MOST_SAMPLED))
        return pattern_card(name, fields, sample, locate)

    return summary_page(document, "subdue", "vertices", card)


def _described(part: GraphPart) -> Iterator[str]:
    pattern, graph = part.pattern, part.graph
    names = _names(pattern)
    lines = wrapped(pattern.smarts, _MOST_LINES) if pattern.smarts else [*_edges(pattern, names)]
    yield from lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…"]
    instance = next(part.instance_fields())
    ids = [shown(id_, LONGEST_LABEL) for id_ in instance["vertices"]]
    if not pattern.smarts:
        ids = [
            id_ if name in id_ else f"{name}={id_}" for name, id_ in zip(names, ids, strict=True)
        ]
    place = f" in {example_text(graph.example_names, instance['example'])}"
    yield from wrapped(f"Such as{place * (graph.example_count > 1)}: {', '.join(ids)}", 1)


def _names(pattern: Pattern) -> list[str]:
    """Each vertex's label, with a number if another has that label too."""
    totals, seen, names = Counter(pattern.vertices), Counter[str](), []
    for label in pattern.vertices:
        seen[label] += 1
        names.append(label_text(label) + f"#{seen[label]}" * (totals[label] > 1))
    return names


def _edges(pattern: Pattern, names: list[str]) -> Iterator[str]:
    """The edges of each source together. An undirected edge goes with its busier end."""
    degrees = Counter(end for edge in pattern.edges for end in edge[:2])
    own: dict[int, list[str]] = {}
    for source, target, label, directed in pattern.edges:
        if not directed and degrees[target] > degrees[source]:
            source, target = target, source
        own.setdefault(source, []).append(f"{_arrow(label, directed)} {names[target]}")
    texts = [
        f"{names[vertex]} {', '.join(own[vertex])}"
        for vertex in sorted(own, key=lambda vertex: -len(own[vertex]))
    ]
    lines = [texts[0]]
    for each in texts[1:]:
        joined = f"{lines[-1]};  {each}"
        lines[-1:] = [joined] if len(wrapped(joined, 2)) == 1 else [lines[-1], each]
    for line in lines:
        yield from wrapped(line, _MOST_LINES)


def _arrow(label: str, directed: bool) -> str:
    return f"-{label and label_text(label)}-{'>' * directed}"


def _edge_text(edge: Leftover) -> str:
    return (
        f"{label_text(edge.source)} {_arrow(edge.label, edge.directed)} {label_text(edge.target)}"
    )
