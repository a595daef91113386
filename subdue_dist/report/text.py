"""The report on standard output, in the shape of C SUBDUE's, which users' scripts parse."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any

from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.embeddings import Variant
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.result import Discovery, Extent, Iteration
from subdue_dist.model.substructure import Substructure

if TYPE_CHECKING:
    from subdue_dist.model.derivation import Level

AT_LIMIT = "The search for instances was cut short, and there may be more."


def discovery_lines(discovery: Discovery, detail: int = 2) -> Iterator[str]:
    """`detail` is C SUBDUE's output level: 1 gives only the best, 3 adds the instances,
    4 each new best on the way, and 5 each substructure that was extended.
    """
    levels = discovery.derivation.levels if discovery.derivation else ()
    for level in levels:
        if level.predefined:
            yield from _predefined_lines(level, detail)
    labels = (level.label for level in levels if not level.predefined)
    repeats = discovery.settings.iterations != 1
    for number, iteration in enumerate(discovery.iterations, 1):
        if repeats:
            yield from (f"----- Iteration {number} -----", "")
        yield from _iteration_lines(iteration, discovery, detail)
        if label := next(labels, None):
            yield from (f"Compressed by the best substructure, as {label}.", "")
        elif discovery.derivation and number <= len(discovery.derivation.covered):
            yield from ("Removing positive examples covered by best substructure.", "")
    if discovery.ended and repeats:
        yield f"Ending iterations - {discovery.ended}."
    yield from stop_lines(discovery.stopped)


def stop_lines(stopped: str | None) -> Iterator[str]:
    if stopped:
        yield f"INCOMPLETE: stopped early ({stopped})."


def _predefined_lines(level: "Level", detail: int) -> Iterator[str]:
    found = level.substructure
    yield f"Found {len(level.new_ids)} instances of predefined substructure {level.predefined}:"
    for positive, sign in ((True, "positive"), (False, "negative")):
        if count := found.instance_count(positive):
            yield f"  {count} instances in {sign} graph"
    if detail >= 3:
        yield from instance_lines(found)
    yield from (f"  Compressed, as {level.label}.", "")


def _trail_lines(iteration: Iteration, detail: int) -> Iterator[str]:
    best = float("-inf")
    for pattern, value in iteration.trail:
        if value > best or detail >= 5:
            yield f"{'New best' if value > best else 'Considering'}: value = {value:.6g}"
            yield from (*pattern_lines(pattern), "")
        best = max(best, value)


def _iteration_lines(iteration: Iteration, discovery: Discovery, detail: int) -> Iterator[str]:
    yield from _extent_lines("positive", iteration.positive)
    yield from _extent_lines("negative", iteration.negative)
    yield from (f"{iteration.label_count} unique labels", "")
    if detail >= 4:
        yield from _trail_lines(iteration, detail)
    parts = f" of {iteration.parts} parts" if iteration.parts > 1 else ""
    yield from (f"The search{parts} ended: {iteration.ended}.", "")
    substructures = iteration.substructures[: 1 if detail == 1 else None]
    if not substructures:
        yield f"No substructures found: {_why_none(iteration, discovery)}."
        return
    measure = discovery.settings.eval
    if measure != "setcover" and not discovery.stopped and not iteration.pays(measure):
        yield from ("Nothing that was found compresses the graph.", "")
    yield from (f"Best {len(substructures)} substructures:", "")
    for rank, substructure in enumerate(substructures, 1):
        yield f"({rank}) {_heading(substructure)}"
        yield from pattern_lines(substructure.pattern)
        if substructure.link is not None:
            yield f"    re {spell_label(substructure.link)}"
        if not substructure.maximal:
            yield f"  {AT_LIMIT}"
        if detail >= 3:
            yield from instance_lines(substructure)
        yield ""


def _why_none(iteration: Iteration, discovery: Discovery) -> str:
    if not iteration.positive.edges:
        return "the positive examples have no edges"
    if discovery.stopped:
        return "the search was stopped first"
    if discovery.settings.minsize > 1:
        return "none that the search tried reached --minsize"
    if discovery.settings.maxsize == 1:
        return "under --maxsize 1 only a self-loop could be one"
    if iteration.parts > 1 and "too many" not in iteration.ended:
        return "none lies within a part; try fewer --parts"
    return "each had too many matches to count"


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


def _graph_lines(form: Pattern | Variant, ids: Sequence[Any]) -> Iterator[str]:
    for vertex, label in zip(ids, form.vertices, strict=True):
        if label is not None:
            yield f"    v {vertex} {spell_label(label)}"
    for source, target, label, directed in filter(None, form.edges):
        yield f"    {'d' if directed else 'u'} {ids[source]} {ids[target]} {spell_label(label)}"


def instance_lines(substructure: Substructure) -> Iterator[str]:
    is_positive = substructure.positive[substructure.first_copies].tolist()
    for positive, sign in ((True, "Positive"), (False, "Negative")):
        if examples := substructure.example_count(positive):
            yield from ("", f"  {sign} instances, in {examples} examples:")
            chosen = compress(substructure.details(), (each == positive for each in is_positive))
            for number, instance in enumerate(chosen, 1):
                cost = f", at cost {instance['cost']}" if instance.get("cost") else ""
                yield from ("", f"  Instance {number} in example {instance['example'] + 1}{cost}:")
                for copy in instance.get("copies", [instance]):
                    form = Variant.of_copy(substructure.pattern, substructure.variables, copy)
                    yield from _graph_lines(form, copy["vertices"])
                if "input_vertices" in instance:
                    yield f"    % in the input: {' '.join(map(str, instance['input_vertices']))}"
