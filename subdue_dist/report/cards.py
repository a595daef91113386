"""A pattern of a JSON result, as a card of the page."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from subdue_dist.common.classes import counts_lines
from subdue_dist.common.mining.wording import folded_lines
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, places_among
from subdue_dist.common.results.result import Fields
from subdue_dist.model.embeddings import Variable
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.diagrams import Definition, pattern_diagram
from subdue_dist.report.surroundings import Locate
from subdue_dist.report.text import AT_LIMIT

IMAGE_SUPPORT = "the fewest vertices of the graph that play any one vertex of the pattern."
LOWER_BOUND = "The support is a lower bound."
_KEPT = 64
MOST_SAMPLED = 20_000
"""Of a pattern whose counts are known, only the first instances are read."""


class InstanceSample:
    """Counts instances, and keeps a few at even intervals without knowing their number."""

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
    name: str, fields: Fields, locate: Locate, remarks: Sequence[str] = ()
) -> Card:
    counts = fields.get("counts")
    sample = InstanceSample(islice(fields["instances"], MOST_SAMPLED if counts else None))
    counts = counts or {"instances": sample.count, "examples": len(sample.examples)}
    measures = {"value": float(fields["value"])}
    if negative := fields.get("negative"):
        measures["positive examples"] = counts["examples"] - negative["examples"]
        measures["negative examples"] = negative["examples"]
    elif counts["examples"] > 1 or sample.examples - {0}:
        measures["examples"] = counts["examples"]
    measures["occurrences"] = counts["instances"]
    if fields.get("link") is not None:
        remarks = [*remarks, f"Repeats in chains, joined by “{fields['link']}” edges."]
    if not fields.get("maximal", True):
        remarks = [*remarks, AT_LIMIT]
    card = pattern_card(name, fields, sample, locate)
    return replace(card, measures=measures, remarks=remarks, occurrences=counts["instances"])


def level_cards(document: Fields, locate: Locate, shown: list[Fields]) -> list[Card]:
    """A card for each level, with the vertices' labels as `shown` has them."""
    levels = document["derivation"]["levels"][:MOST_CARDS]
    cards = (
        substructure_card(level["label"], {**level, "shown": fields["vertices"]}, locate)
        for level, fields in zip(levels, shown, strict=False)
    )
    return [replace(card, symbol=card.name) for card in cards]


def subgraph_card(name: str, fields: Fields, locate: Locate) -> Card:
    card = pattern_card(name, fields, InstanceSample(fields.get("occurrences", ())), locate)
    measures = {"support": fields["support"], "edges": len(fields["edges"])}
    remarks = *counts_lines(fields.get("counts")), *folded_lines(fields.get("folded", ()))
    remarks += (LOWER_BOUND,) * (not fields.get("exact", True))
    is_whole = fields.get("complete", True)
    count = card.occurrences and max(card.occurrences, fields["support"])  # the list may be cut
    return replace(card, measures=measures, remarks=remarks, occurrences=count, exhaustive=is_whole)


def pattern_card(name: str, fields: Fields, sample: InstanceSample, locate: Locate) -> Card:
    """The vertices are drawn with the labels under `shown`, where `fields` has that."""
    pattern = Pattern.from_fields(dict(fields))
    variables = [Variable(**variable) for variable in fields.get("variables", ())]
    definition = Definition(pattern, variables, fields.get("link"))
    shown = replace(pattern, vertices=tuple(fields.get("shown", pattern.vertices)))
    choices = (variable.labels for variable in variables)
    labels = set(shown.vertices).union(*choices)
    diagram = pattern_diagram(shown, variables)
    return Card(
        name,
        diagram,
        len(shown.vertices),
        labels,
        occurrences=sample.count,
        places=places_among(sample.kept, partial(locate, definition)),
        notation=shown.smarts or "",
        edge_labels={edge.label for edge in pattern.edges},
    )
