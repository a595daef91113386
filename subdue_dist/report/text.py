"""The report on standard output, in the shape of C SUBDUE's, which users' scripts parse."""

from collections.abc import Iterator

from subdue_dist.formats.subdue_writer import spell_label
from subdue_dist.pattern import Pattern
from subdue_dist.result import Discovery, Extent, Iteration, Substructure


def discovery_lines(discovery: Discovery, detail: int = 2) -> Iterator[str]:
    """`detail` is C SUBDUE's output level: 1 gives only the best, 3 adds the instances."""
    for number, iteration in enumerate(discovery.iterations, 1):
        if number > 1:
            yield from ("", f"----- Iteration {number} -----", "")
        yield from _iteration_lines(iteration, detail)
    if discovery.stopped:
        yield f"INCOMPLETE: stopped early ({discovery.stopped})."


def _iteration_lines(iteration: Iteration, detail: int) -> Iterator[str]:
    yield from _extent_lines("positive", iteration.positive)
    yield from _extent_lines("negative", iteration.negative)
    yield from (f"{iteration.label_count} unique labels", "")
    parts = f" of {iteration.parts} parts" if iteration.parts > 1 else ""
    yield from (f"The search{parts} ended: {iteration.ended}.", "")
    substructures = iteration.substructures[: 1 if detail == 1 else None]
    if not substructures:
        edgeless = not iteration.positive.edges
        why = "the positive examples have no edges" if edgeless else "none reached --minsize"
        yield f"No substructures found: {why}."
        return
    yield from (f"Best {len(substructures)} substructures:", "")
    for rank, substructure in enumerate(substructures, 1):
        yield f"({rank}) {_heading(substructure)}"
        yield from pattern_lines(substructure.pattern)
        if detail >= 3:
            yield from _instance_lines(substructure)
        yield ""


def _extent_lines(sign: str, extent: Extent) -> Iterator[str]:
    if extent.examples:
        examples, vertices, edges, bits = extent
        yield f"{examples} {sign} graphs: {vertices} vertices, {edges} edges, {bits:.0f} bits"


def _heading(substructure: Substructure) -> str:
    return (
        f"Substructure: value = {substructure.value:.6g}, "
        f"pos instances = {substructure.instance_count()}, "
        f"neg instances = {substructure.instance_count(positive=False)}"
    )


def pattern_lines(pattern: Pattern) -> Iterator[str]:
    yield f"  Graph({len(pattern.vertices)}v,{len(pattern.edges)}e):"
    yield from _graph_lines(pattern, range(1, len(pattern.vertices) + 1))


def _graph_lines(pattern: Pattern, ids: range | tuple) -> Iterator[str]:
    for vertex, label in zip(ids, pattern.vertices, strict=True):
        yield f"    v {vertex} {spell_label(label)}"
    for source, target, label, directed in pattern.edges:
        yield f"    {'d' if directed else 'u'} {ids[source]} {ids[target]} {spell_label(label)}"


def _instance_lines(substructure: Substructure) -> Iterator[str]:
    for positive, sign in ((True, "Positive"), (False, "Negative")):
        rows = (substructure.positive == positive).nonzero()[0].tolist()
        if rows:
            yield from (
                "",
                f"  {sign} instances, in {substructure.example_count(positive)} examples:",
            )
        for number, row in enumerate(rows, 1):
            example, ids = substructure.instances[row]
            yield from ("", f"  Instance {number} in example {example + 1}:")
            yield from _graph_lines(substructure.pattern, ids)
