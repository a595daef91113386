"""The result of `subdue classify`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from subdue_dist.analysis.classifiers.outcomes import Classification, Step
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.examples import example_name
from subdue_dist.model.graph import Graph
from subdue_dist.report.cards import InstanceSample, pattern_card
from subdue_dist.report.classifier_page import passing_instances, score_facts
from subdue_dist.report.diagrams import locator
from subdue_dist.report.learning import (
    confusion_lines,
    requirement,
    score_lines,
    substructure_lines,
)
from subdue_dist.report.text import (
    numbering_lines,
    stop_lines,
)


def text(result: Classification) -> Iterator[str]:
    yield from substructure_lines(result.classifier)
    yield from numbering_lines(result.example_names)
    for decision, chances in zip(result.decisions, result.probabilities, strict=True):
        example, predicted, actual, steps = decision
        chance = f" (probability {chances[predicted]:.2f})" if chances and predicted else ""
        truth = "" if actual in (None, predicted) else f" (actually {_spelled(actual)})"
        reasons = f": {'; '.join(map(_reason, steps))}" if steps else ""
        name = spell_label(example_name(result.example_names, example))
        yield f"Example {name} is {_spelled(predicted)}{truth}{reasons}{chance}"
    totals = (f"{count} as {_spelled(name)}" for name, count in Counter(result.predicted).items())
    yield from ("", f"{len(result.decisions)} examples: {', '.join(totals)}")
    if result.accuracy is not None:
        yield f"Accuracy: {result.accuracy:.1%}"
        yield from (*score_lines(result.scores), *confusion_lines(result.confusion))
    yield from stop_lines(result.stopped)


def page(document: Fields, graph: Graph | None) -> Report:
    locate = locator(document, graph)
    met, tests = passing_instances(document["examples"]), document["substructures"]
    cards = [
        pattern_card(name, test, InstanceSample(met.get(name, ())), locate)
        for name, test in [*tests.items()][:MOST_CARDS]
    ]
    return Report(
        "subdue classify",
        title="A classifier's tests",
        introduction="The classifier decided each example by asking for these patterns.",
        cards=[
            replace(card, measures={"answered yes": card.occurrences}, exhaustive=False)
            for card in cards
        ],
        total=len(tests),
        ranking="as the classifier asks for them",
        unit="vertices",
        terms={"answered yes": "the examples that were asked for the pattern, and passed."},
        facts=score_facts(document, "Accuracy"),
    )


def _spelled(name: str | None) -> str:
    return "undecided" if name is None else spell_label(name)


def _reason(step: Step) -> str:
    name, least, present, instances = step
    places = ", ".join(" ".join(map(str, instance)) for instance in instances)
    if present is None:
        return f"the search for {name} was not finished"
    if present:
        return f"holds {requirement(name, least)} at {places}"
    return f"holds only {len(instances)} of {name} at {places}" if instances else f"lacks {name}"
