"""A subgraph as a line. Each has cost a search of the graph, so writing needs no kernel."""

from collections.abc import Sequence

from subdue_dist.common.io.csv_file import csv_line
from subdue_dist.common.mining.output import json_text
from subdue_dist.formats.text.spelling import spell_text
from subdue_dist.frequent.numbering import UNNUMBERED
from subdue_dist.frequent.query import Style
from subdue_dist.frequent.result import FrequentSubgraph


def line(subgraph: FrequentSubgraph, style: Style, columns: Sequence[str]) -> str:
    """`columns` are those of a CSV file."""
    if style == "gspan":
        return _gspan_record(subgraph)
    fields = subgraph.to_fields()
    if style == "jsonl":
        return json_text(fields) + "\n"
    return csv_line(
        fields.get(name) if name == "smarts" else json_text(fields[name]) for name in columns
    )


def _gspan_record(subgraph: FrequentSubgraph) -> str:
    """Without its number, like those of `frequent.lines`."""
    vertices, edges = subgraph.pattern.numbered
    examples = (
        map(spell_text, subgraph.example_names) if subgraph.example_names else subgraph.examples
    )
    lines = [f"{UNNUMBERED}{subgraph.support}"]
    lines += (f"v {number} {spell_text(label)}" for number, label in enumerate(vertices))
    lines += (f"e {source} {target} {spell_text(label)}" for source, target, label, _ in edges)
    return "\n".join([*lines, f"x: {' '.join(map(str, examples))}\n\n"])
