"""The parts that text reports share. They have the shape of C SUBDUE's, which scripts parse."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import TYPE_CHECKING, Any

from subdue_dist.common.pictures.labels import counted
from subdue_dist.common.results.wording import stop_text
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.embeddings import Variant
from subdue_dist.model.examples import NUMBERING, ExampleNames, example_name
from subdue_dist.model.molecules import are_molecular
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.substructure import Substructure

if TYPE_CHECKING:
    from subdue_dist.discovery.hierarchy.levels import Description
    from subdue_dist.model.graph import Graph

AT_LIMIT = "The search for instances was cut short, and there may be more."


def stop_lines(stopped: str | None) -> Iterator[str]:
    if stopped:
        yield stop_text(stopped)


def pattern_lines(pattern: Pattern) -> Iterator[str]:
    if pattern.smarts:
        yield f"  SMARTS: {pattern.smarts}"
        # SMARTS cannot name the substructures and variables that may stand among the atoms.
        if are_molecular(pattern.vertices):
            return
    yield f"  Graph({len(pattern.vertices)}v,{len(pattern.edges)}e):"
    yield from _graph_lines(pattern, range(1, len(pattern.vertices) + 1))


def _graph_lines(form: Pattern | Variant, ids: Sequence[Any]) -> Iterator[str]:
    for vertex, label in zip(ids, form.vertices, strict=True):
        if label is not None:
            yield f"    v {vertex} {spell_label(label)}"
    for source, target, label, directed in filter(None, form.edges):
        yield f"    {'d' if directed else 'u'} {ids[source]} {ids[target]} {spell_label(label)}"


def instance_lines(
    substructure: Substructure, names: ExampleNames, most: int | None = None
) -> Iterator[str]:
    """`most` bounds the positive instances that are listed, and the negative ones."""
    is_positive = substructure.positive[substructure.first_embeddings]
    for positive, sign in ((True, "Positive"), (False, "Negative")):
        if examples := substructure.example_count(positive):
            yield from ("", f"  {sign} instances, in {examples} examples:")
            chosen = compress(substructure.details(), is_positive == positive)
            for number, instance in enumerate(islice(chosen, most), 1):
                cost = f", at cost {instance['cost']}" if instance.get("cost") else ""
                example = example_text(names, instance["example"])
                yield from ("", f"  Instance {number} in {example}{cost}:")
                for copy in instance.get("copies", [instance]):
                    form = Variant.of_embedding(substructure.pattern, substructure.variables, copy)
                    yield from _graph_lines(form, copy["vertices"])
                if "input_vertices" in instance:
                    yield f"    % in the input: {' '.join(map(str, instance['input_vertices']))}"


def size_text(graph: "Graph") -> str:
    vertices = counted(graph.vertex_count, "vertex", "vertices")
    examples = f"{graph.example_count:,} examples: " * (graph.example_count > 1)
    return f"{examples}{vertices}, {counted(graph.edge_count, 'edge')}"


def example_text(names: ExampleNames, example: int) -> str:
    return f"example {spell_label(example_name(names, example))}"


def numbering_lines(names: ExampleNames) -> Iterator[str]:
    """For the end of a report that has named some examples."""
    if not names:
        yield NUMBERING


def closing_lines(description: "Description", heading: str) -> Iterator[str]:
    graph = description.derivation.graph
    yield f"{heading}: {graph.vertex_count} vertices, {graph.edge_count} edges."
    if description.ended:
        yield f"Ending iterations - {description.ended}."
    yield from stop_lines(description.stopped)
