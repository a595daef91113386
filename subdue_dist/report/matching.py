"""The reports of `find`, `mdl` and `match`, which keep the lines that C SUBDUE's tools print."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from subdue_dist.analysis.matching.finding import Finding, Lengths
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.embeddings import Edit, Variant
from subdue_dist.report.text import AT_LIMIT, instance_lines, stop_lines

if TYPE_CHECKING:
    from subdue_dist.analysis.matching.comparison import Match


def finding_lines(finding: Finding) -> Iterator[str]:
    for index, substructure in enumerate(finding.substructures):
        if len(finding.substructures) > 1:
            yield from ("", f"----- Pattern {index + 1} -----")
        if not finding.lengths:
            yield from instance_lines(substructure)
            yield ""
        yield f"Found {len(substructure.ids)} instances."
        if not substructure.maximal and not finding.stopped:
            yield AT_LIMIT
        if finding.lengths:
            yield from _length_lines(finding.lengths[index], finding.eval)
            yield f"Value = {substructure.value:f}"
    yield from stop_lines(finding.stopped)


def _length_lines(lengths: Lengths, measure: str) -> Iterator[str]:
    unit, digits = ("DL", 6) if measure == "mdl" else ("Size", 0)
    rows = {
        "graph": lengths.graph,
        "substructure": lengths.pattern,
        "compressed graph": lengths.compressed,
    }
    if lengths.negative_graph:
        rows["negative graph"] = lengths.negative_graph
        rows["compressed negative graph"] = lengths.negative_compressed
    yield ""
    yield from (f"{unit} of {name} = {length:.{digits}f}" for name, length in rows.items())


def match_lines(match: "Match") -> Iterator[str]:
    yield f"Match Cost = {match.cost:f}"
    if match.proven:
        yield "No mapping costs less."
    else:
        yield f"Not proven least: the least cost is from {match.lower_bound} to {match.cost}."
    yield "Mapping (vertices of the first graph to the second):"
    for ours, theirs in match.mapping:
        yield f"  {'added' if ours is None else ours} -> {'deleted' if theirs is None else theirs}"
    if match.edits:
        yield "Edits:"
        names = [f"({theirs})" if ours is None else str(ours) for ours, theirs in match.mapping]
        after = Variant.edited(match.first, match.edits)
        yield from (f"  {_edit_line(edit, match, after, names)}" for edit in match.edits)
    yield from stop_lines(match.stopped)


def _edit_line(edit: Edit, match: "Match", after: Variant, names: list[str]) -> str:
    """Such as `relabel edge: d 1 2 on -> d 1 2 under`. An added vertex's id is in brackets."""
    forms = []
    for graph in match.first, after:
        if "vertex" in edit:
            vertex = edit["vertex"]
            if vertex < len(graph.vertices) and (label := graph.vertices[vertex]) is not None:
                forms.append(f"v {names[vertex]} {spell_label(label)}")
        elif edit["edge"] < len(graph.edges) and (edge := graph.edges[edit["edge"]]):
            ends = f"{names[edge.source]} {names[edge.target]}"
            forms.append(f"{'d' if edge.directed else 'u'} {ends} {spell_label(edge.label)}")
    return f"{edit['edit']}: {' -> '.join(forms)}"
