"""Patterns and their instances, as diagrams to draw."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from subdue_dist.common.pictures.diagram import Diagram, Link, Node
from subdue_dist.common.pictures.limits import MOST_LINKS, MOST_NODES
from subdue_dist.common.results.result import Fields
from subdue_dist.common.results.wording import label_word, listed
from subdue_dist.formats.assemble import UNLABELLED_EDGE
from subdue_dist.model.embeddings import Edit, Variable, Variant
from subdue_dist.model.pattern import Edge, Pattern
from subdue_dist.report.molecules import can_draw_molecule, skeletal_formula

NamedEdge = tuple[Any, Any, str, bool]

STUBS = "(+n) counts a vertex's edges that are not drawn."
_MOST_EDITS = 6
_CHANGES = {"remove": "is missing", "redirect": "is redirected"}


def pattern_diagram(pattern: Pattern, variables: Iterable[Variable] = ()) -> Diagram:
    nodes = [Node(label) for label in pattern.vertices]
    for vertex, labels in variables:
        nodes[vertex] = nodes[vertex]._replace(caption=" | ".join(labels))
    return bounded_diagram(nodes, [Link(*edge) for edge in pattern.edges])


def bounded_diagram(nodes: Sequence[Node], links: Sequence[Link]) -> Diagram:
    """As much of a graph as can be drawn."""
    drawn = nodes[:MOST_NODES], [link for link in links if max(link[:2]) < MOST_NODES][:MOST_LINKS]
    return conventional(Diagram(*drawn, note=sample_note(*map(len, (*drawn, nodes, links)))))


def conventional(diagram: Diagram) -> Diagram:
    """A molecule becomes its skeletal formula, and unlabelled edges become bare lines."""
    nodes, links = diagram.nodes, diagram.links
    if can_draw_molecule(nodes, links):
        return skeletal_formula(nodes, links, diagram.note.removesuffix(STUBS).strip())
    if all(link.label == UNLABELLED_EDGE for link in links):
        return diagram._replace(links=[link._replace(label="") for link in links])
    return diagram


def sample_note(nodes: int, links: int, vertices: int, edges: int) -> str:
    if (nodes, links) == (vertices, edges):
        return ""
    return f"Shows {nodes:,} of {vertices:,} vertices and {links:,} of {edges:,} edges."


@dataclass(frozen=True)
class Definition:
    """What the instances of a substructure have in common."""

    pattern: Pattern
    variables: Sequence[Variable] = ()
    link: str | None = None

    def own(self, instance: Fields) -> tuple[dict[Any, str], list[NamedEdge]]:
        """The labels of an instance's vertices by their ids, and its edges between those ids."""
        labels: dict[Any, str] = {}
        edges: Counter[NamedEdge] = Counter()
        for copy in instance.get("copies", [instance])[:MOST_NODES]:
            form, ids = (
                Variant.of_embedding(self.pattern, self.variables, dict(copy)),
                copy["vertices"],
            )
            named = zip(ids, form.vertices, strict=True)
            labels |= {id_: label for id_, label in named if label is not None}
            # Copies may overlap, and an edge that they share is still one edge.
            edges |= Counter(_named(edge, ids) for edge in form.edges if edge)
        return labels, list(edges.elements())

    def remarks(self, instance: Fields) -> list[str]:
        """How an inexact instance differs from the pattern."""
        clauses = [self._edit_text(edit) for edit in instance.get("edits", ())]
        return [f"It differs from the pattern: {listed(clauses, _MOST_EDITS)}."] if clauses else []

    def _edit_text(self, edit: Edit) -> str:
        verb, noun = edit["edit"].split()
        if verb == "add":
            return f"{noun} {label_word(edit['label'])} is added"
        pattern = self.pattern
        was = pattern.edges[edit[noun]].label if noun == "edge" else pattern.vertices[edit[noun]]
        change = _CHANGES.get(verb) or f"becomes {label_word(edit['label'])}"
        return f"{noun} {label_word(was)} {change}"


def _named(edge: Edge, ids: Sequence[Any]) -> NamedEdge:
    ends = [ids[edge.source], ids[edge.target]]
    source, target = ends if edge.directed else sorted(ends, key=str)
    return source, target, edge.label, edge.directed
