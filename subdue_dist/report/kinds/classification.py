"""The result of `subdue classify`."""

from collections import Counter
from collections.abc import Iterator

from subdue_dist.analysis.classifiers.outcomes import Classification, Step
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Report
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.text.subdue_writer import spell_label
from subdue_dist.model.examples import example_name
from subdue_dist.model.graph import Graph
from subdue_dist.report.classifier_page import score_facts
from subdue_dist.report.decision_cards import TERMS, WORDING, Decisions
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
    tests = document["substructures"]
    decisions = Decisions(document, graph, tests, document["examples"])
    cards = []
    for name in [*tests][:MOST_CARDS]:
        steps = [step for _, step in decisions.by_test[name]]
        least, passed = steps[0]["least"] if steps else 1, sum(bool(x["present"]) for x in steps)
        cards.append(decisions.test_card(name, least, len(steps), passed))
    leaves = decisions.reached_leaves()
    return Report(
        "subdue classify",
        title="Predicted classes",
        introduction="Each test asks whether an example holds a pattern. The answers lead to a "
        "leaf, which gives the class.",
        cards=[*cards, *leaves],
        total=len(tests) + len(leaves),
        ranking="with the tests first",
        unit="vertices",
        terms=TERMS,
        facts=score_facts(document, "Accuracy"),
        **WORDING,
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
