"""A pattern of a JSON result, as a card of the page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from subdue_dist.common.pictures.report import Card, Occurrence, spread
from subdue_dist.model.embeddings import Variable
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.diagrams import Fields, Shape, Surroundings, lone_place, pattern_diagram
from subdue_dist.report.text import AT_LIMIT

_KEPT = 64


class InstanceSample:
    """Counts instances that may be millions, and keeps every second, fourth, ... of them."""

    def __init__(self, instances: Iterable[Fields]) -> None:
        self.kept: list[Fields] = []
        self.examples: set[int] = set()
        self.count, stride = 0, 1
        for instance in instances:
            self.examples.add(instance["example"])
            if self.count % stride == 0:
                self.kept.append(instance)
                if len(self.kept) == _KEPT:
                    self.kept, stride = self.kept[::2], 2 * stride
            self.count += 1


def substructure_card(
    name: str, fields: Fields, around: Surroundings | None, remarks: Sequence[str] = ()
) -> Card:
    sample = InstanceSample(fields["instances"])
    measures = {"value": float(fields["value"])}
    if negative := fields.get("negative"):
        measures["positive examples"] = len(sample.examples) - negative["examples"]
        measures["negative examples"] = negative["examples"]
    elif sample.examples - {0}:
        measures["examples"] = len(sample.examples)
    measures["occurrences"] = sample.count
    if fields.get("link") is not None:
        remarks = [*remarks, f"Repeats in chains, joined by “{fields['link']}” edges."]
    if not fields.get("maximal", True):
        remarks = [*remarks, AT_LIMIT]
    return replace(pattern_card(name, fields, sample, around), measures=measures, remarks=remarks)


def subgraph_card(name: str, fields: Fields, around: Surroundings | None) -> Card:
    card = pattern_card(name, fields, InstanceSample(fields.get("occurrences", ())), around)
    measures = {"support": fields["support"], "edges": len(fields["edges"])}
    return replace(card, measures=measures, exhaustive=fields.get("complete", True))


def pattern_card(
    name: str, fields: Fields, sample: InstanceSample, around: Surroundings | None
) -> Card:
    """The vertices are drawn with the labels under `shown`, where `fields` has that."""
    pattern = Pattern.from_fields(dict(fields))
    variables = [Variable(**variable) for variable in fields.get("variables", ())]
    shape, place = (
        Shape(pattern, variables, fields.get("link")),
        around.place if around else lone_place,
    )

    def places(most: int) -> list[Occurrence]:
        return [place(shape, sample.kept[index]) for index in spread(len(sample.kept), most)]

    shown = replace(pattern, vertices=tuple(fields.get("shown", pattern.vertices)))
    choices = (variable.labels for variable in variables)
    labels = set(shown.vertices).union((edge.label for edge in pattern.edges), *choices)
    diagram = pattern_diagram(shown, variables)
    return Card(name, diagram, len(shown.vertices), labels, occurrences=sample.count, places=places)
