"""A clustering and a grammar, as text."""

from collections.abc import Iterator
from itertools import islice

from subdue_dist.discovery.hierarchy.clustering import Clustering
from subdue_dist.discovery.hierarchy.grammar import Grammar
from subdue_dist.discovery.hierarchy.levels import Description
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.report.text import pattern_lines, stop_lines

_MEMBERS_SHOWN = 3
_VERTICES_SHOWN = 12


def clustering_lines(clustering: Clustering) -> Iterator[str]:
    concepts = clustering.concepts
    yield from (f"{len(concepts)} concepts:", "")
    for concept in concepts:
        found = concept.substructure
        count, examples = len(found.first_copies), len({*found.examples.tolist()})
        yield (
            f"{concept.name}: value = {found.value:.6g}, {count} members in {examples} examples, "
            f"parents: {', '.join(concept.parents) or 'root'}"
        )
        yield from pattern_lines(found.pattern)
        if found.link is not None:
            yield f"    re {spell_label(found.link)}"
        for example, ids in islice(found.in_input(), _MEMBERS_SHOWN):
            shown = [*map(str, ids[:_VERTICES_SHOWN]), *["..."] * (len(ids) > _VERTICES_SHOWN)]
            yield f"  Member in example {example + 1}: {' '.join(shown)}"
        if count > _MEMBERS_SHOWN:
            yield f"  ... and {count - _MEMBERS_SHOWN} more, which --json lists"
        yield ""
    yield from _closing_lines(clustering, "What is left")


def grammar_lines(grammar: Grammar) -> Iterator[str]:
    for production in grammar.productions:
        name, found = production.name, production.substructure
        rule, uses = "Graph", f"{len(found.first_copies)} instances"
        if production.link is not None:
            rule += f" | Graph -{spell_label(production.link)}- {name}"
            uses += f" of {len(found.ids)} copies in all"
        yield f"{name} -> {rule}    (value = {found.value:.6g}, {uses})"
        yield from pattern_lines(production.pattern)
        for variable, labels in production.variables.items():
            yield f"{variable} -> {' | '.join(map(spell_label, labels))}"
        yield ""
    yield from _closing_lines(grammar, "The start graph")


def _closing_lines(description: Description, heading: str) -> Iterator[str]:
    graph = description.derivation.graph
    yield f"{heading}: {graph.vertex_count} vertices, {graph.edge_count} edges."
    if description.ended:
        yield f"Ending iterations - {description.ended}."
    yield from stop_lines(description.stopped)
