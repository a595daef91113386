"""A pattern of a JSON result, as a card of the page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from subdue_dist.copies import Variable
from subdue_dist.pattern import Pattern
from subdue_dist.pictures.report import Card, Place, spread
from subdue_dist.report.scenes import Fields, Shape, Surroundings, lone_place, pattern_scene
from subdue_dist.report.text import AT_LIMIT

_KEPT = 64


def substructure_card(
    name: str, fields: Fields, around: Surroundings | None, remarks: Sequence[str] = ()
) -> Card:
    sample = _Sample(fields["instances"])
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
    return _card(Card(name, *_looks(fields), measures, remarks), fields, sample, around)


def subgraph_card(name: str, fields: Fields, around: Surroundings | None) -> Card:
    measures = {"support": fields["support"], "edges": len(fields["edges"])}
    card = Card(name, *_looks(fields), measures, exhaustive=fields.get("complete", True))
    return _card(card, fields, _Sample(fields.get("occurrences", ())), around)


def pattern_card(name: str, fields: Fields, measures: dict[str, float], remark: str) -> Card:
    return Card(name, *_looks(fields), measures, [remark])


class _Sample:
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


def _shape(fields: Fields) -> Shape:
    variables = [Variable(**variable) for variable in fields.get("variables", ())]
    return Shape(Pattern.from_json(dict(fields)), variables, fields.get("link"))


def _looks(fields: Fields) -> tuple:
    shape = _shape(fields)
    pattern, choices = shape.pattern, (each.labels for each in shape.variables)
    labels = set(pattern.vertices).union((edge.label for edge in pattern.edges), *choices)
    pattern = replace(pattern, vertices=tuple(fields.get("shown", pattern.vertices)))
    return pattern_scene(pattern, shape.variables), len(pattern.vertices), labels


def _card(card: Card, fields: Fields, sample: _Sample, around: Surroundings | None) -> Card:
    def places(most: int) -> list[Place]:
        shape, place = _shape(fields), around.place if around else lone_place
        return [place(shape, sample.kept[index]) for index in spread(len(sample.kept), most)]

    return replace(card, occurrences=sample.count, places=places)
