"""What the page says about a classifier: its decision tree, and where its tests are met."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from subdue_dist.analysis.classifiers.classifier import Classifier, Node
from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.pictures.diagram import Link, Panel, Panels
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Overview, Report, changed_options, first_of
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.graph import Graph
from subdue_dist.report.cards import InstanceSample, pattern_card
from subdue_dist.report.diagrams import locator

_CLASSES_LISTED = 4
_SECONDS_TO_FIND = 2
"""The page shows only a few occurrences, so the search for them need not finish."""
_TERMS = {
    "examples asked": "those that reach this test on their way down the tree.",
    "answered yes": "those of them that pass it. One occurrence in each is shown.",
}


def classifier_report(document: Fields, graph: Graph | None) -> Report:
    fields = document.get("classifier", document)
    classifier = Classifier(tuple(fields["classes"]), tuple(map(Node.from_fields, fields["nodes"])))
    met = passing_instances(_decisions(classifier, graph)) if graph else {}
    locate = locator(document, graph)
    tests = [*classifier.names.items()][:MOST_CARDS]
    cards = [
        replace(
            pattern_card(
                name, fields["nodes"][index]["test"], InstanceSample(met.get(name, ())), locate
            ),
            measures=_measures(classifier, index),
            remarks=_times(classifier.nodes[index].least),
            exhaustive=False,
        )
        for index, name in tests
    ]
    explanation = (
        "Start at the top. Each box asks whether an example holds a pattern, and the answers lead "
        "to a class. The counts are of the examples that it was learned from."
    )
    return Report(
        "subdue learn",
        title="Telling the classes apart",
        introduction="This classifier predicts the class of an example from the patterns in it.",
        cards=cards,
        total=len(classifier.names),
        ranking="as the tree asks for them",
        unit="vertices",
        stopped=fields["stopped"],
        terms=_TERMS,
        facts=score_facts(document, "Accuracy on held-out examples"),
        options=changed_options(document.get("settings", {}), LearnSettings, ("eval", "beam")),
        overview=Overview(
            "The decision tree", explanation, lambda top: _tree(classifier, cards, top)
        ),
    )


def _decisions(classifier: Classifier, graph: Graph) -> Iterable[Fields]:
    from subdue_dist.analysis.classifiers.deciding import run_classification

    job = Job(Execution(time_limit=_SECONDS_TO_FIND))
    result = run_classification(job, classifier, graph, ReadOptions())
    return result.to_fields()["examples"] if result else ()


def passing_instances(decisions: Iterable[Fields]) -> dict[str, list[Fields]]:
    """For each test, an instance in every example that answered yes."""
    met: dict[str, list[Fields]] = defaultdict(list)
    for decision in decisions:
        for step in decision["steps"]:
            if step["present"]:
                instance = {"example": decision["example"], "vertices": step["instances"][0]}
                met[step["substructure"]].append(instance)
    return met


def _times(least: int) -> list[str]:
    return [f"The test asks for {least} occurrences or more, which may overlap."] * (least > 1)


def _measures(classifier: Classifier, index: int) -> dict[str, float]:
    node = classifier.nodes[index]
    present = classifier.nodes[node.present]
    counts = {"examples asked": sum(node.counts), "answered yes": sum(present.counts)}
    return dict(counts) if node.counts else {}


def score_facts(document: Fields, accuracy: str) -> dict[str, str]:
    shares = {
        "Training accuracy": document.get("training_accuracy"),
        accuracy: document.get("accuracy"),
        "Majority baseline": document.get("majority_baseline")
        or document.get("training_majority_baseline"),
        "Balanced accuracy": document.get("balanced_accuracy"),
        "AUC": document.get("auc"),
    }
    return {name: f"{share:.1%}" for name, share in shares.items() if share is not None}


def _tree(classifier: Classifier, cards: Sequence[Card], top: int) -> Panels:
    """Breadth first, so that the tests left out are the deepest."""
    card_of = {index: number for number, index in enumerate(classifier.names)}
    order, panels = [0], []
    arrows: list[Link] = []
    for place, index in enumerate(order):
        node = classifier.nodes[index]
        counts = _count_lines(classifier, node)
        if node.test is None:
            panels.append(Panel([f"Class {node.label}", *counts]))
        elif len(arrows) >= 2 * top or card_of[index] >= len(cards):
            panels.append(Panel(["More tests", *counts]))
        else:
            card = cards[card_of[index]]
            times = f"at least {node.least} of " * (node.least > 1)
            question = f"Does it hold {times}{card.name}?"
            panels.append(Panel([question, *counts], card.diagram, card_of[index]))
            for answer, following in (("yes", node.present), ("no", node.absent)):
                arrows.append(Link(place, len(order), answer, directed=True))
                order.append(following)
    return Panels(panels, arrows, first_of(len(arrows) // 2, len(card_of), "tests"))


def _count_lines(classifier: Classifier, node: Node) -> list[str]:
    counts = sorted(zip(node.counts, classifier.classes, strict=False), key=lambda each: -each[0])
    lines = [f"{count:,} of class {name}" for count, name in counts[:_CLASSES_LISTED] if count]
    others = sum(count for count, _ in counts[_CLASSES_LISTED:])
    return lines + [f"{others:,} of other classes"] * (others > 0)
