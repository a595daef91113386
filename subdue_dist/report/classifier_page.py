"""What the page says about a classifier: its decision tree, and the examples at each node."""

from collections.abc import Iterable, Mapping

from subdue_dist.analysis.classifiers.classifier import Classifier, Node
from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.pictures.diagram import Link, Panel, Panels
from subdue_dist.common.pictures.limits import MOST_CARDS
from subdue_dist.common.pictures.report import Card, Overview, Report, changed_options, first_of
from subdue_dist.common.results.result import Fields
from subdue_dist.formats.options import ReadOptions
from subdue_dist.model.graph import Graph
from subdue_dist.report.decision_cards import TERMS, WORDING, Answers, Decisions

_CLASSES_LISTED = 4
_SECONDS_TO_FIND = 2
"""The page shows only a few occurrences, so the search for them need not finish."""


def classifier_report(document: Fields, graph: Graph | None) -> Report:
    fields = document.get("classifier", document)
    classifier = Classifier(tuple(fields["classes"]), tuple(map(Node.from_fields, fields["nodes"])))
    tests = {name: fields["nodes"][index]["test"] for index, name in classifier.names.items()}
    decisions = Decisions(document, graph, tests, _decisions(classifier, graph) if graph else ())
    cards = _cards(classifier, decisions)
    explanation = (
        "Each box asks whether an example holds a pattern. From the first box, the answers lead "
        "to a class. The counts are of the examples that it was learned from."
    )
    return Report(
        "subdue learn",
        title="Telling the classes apart",
        introduction="This classifier predicts the class of an example from the patterns in it.",
        cards=list(cards.values()),
        total=len(classifier.nodes),
        ranking="with the tests first",
        unit="vertices",
        stopped=fields["stopped"],
        terms=TERMS,
        facts=score_facts(document, "Accuracy on held-out examples"),
        options=changed_options(document.get("settings", {}), LearnSettings, ("eval", "beam")),
        overview=Overview(
            "The decision tree", explanation, lambda top: _tree(classifier, cards, top)
        ),
        **WORDING,
    )


def _decisions(classifier: Classifier, graph: Graph) -> Iterable[Fields]:
    from subdue_dist.analysis.classifiers.deciding import run_classification

    job = Job(Execution(time_limit=_SECONDS_TO_FIND))
    result = run_classification(job, classifier, graph, ReadOptions())
    return result.to_fields()["examples"] if result else ()


def _cards(classifier: Classifier, decisions: Decisions) -> dict[int, Card]:
    """By the index of their node."""
    tests: dict[int, Card] = {}
    leaves: dict[int, Card] = {}
    pending: list[tuple[int, Answers]] = [(0, ())]
    while pending and len(tests) + len(leaves) < MOST_CARDS:
        index, answers = pending.pop()
        node = classifier.nodes[index]
        if node.test is None:
            counts: dict[str | None, int] = dict(zip(classifier.classes, node.counts, strict=False))
            leaves[index] = decisions.leaf_card(len(leaves) + 1, node.label, answers, counts)
            continue
        name, passed = classifier.names[index], sum(classifier.nodes[node.present].counts)
        tests[index] = decisions.test_card(name, node.least, sum(node.counts), passed)
        pending.append((node.absent, (*answers, (name, False))))
        pending.append((node.present, (*answers, (name, True))))
    return dict(sorted(tests.items())) | leaves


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


def _tree(classifier: Classifier, cards: Mapping[int, Card], top: int) -> Panels:
    """Breadth first, so that the tests left out are the deepest."""
    card_of = {index: number for number, index in enumerate(cards)}
    order, panels = [0], []
    arrows: list[Link] = []
    for place, index in enumerate(order):
        node = classifier.nodes[index]
        counts = _count_lines(classifier, node)
        if node.test is None:
            panels.append(Panel([f"Class {node.label}", *counts], card=card_of.get(index)))
        elif len(arrows) >= 2 * top or index not in cards:
            panels.append(Panel(["More tests", *counts]))
        else:
            card = cards[index]
            times = f"at least {node.least} of " * (node.least > 1)
            question = f"Does it hold {times}{card.name}?"
            panels.append(Panel([question, *counts], card.diagram, card_of[index]))
            for answer, following in (("yes", node.present), ("no", node.absent)):
                arrows.append(Link(place, len(order), answer, directed=True))
                order.append(following)
    return Panels(panels, arrows, first_of(len(arrows) // 2, len(classifier.names), "tests"))


def _count_lines(classifier: Classifier, node: Node) -> list[str]:
    counts = sorted(zip(node.counts, classifier.classes, strict=False), key=lambda each: -each[0])
    lines = [f"{count:,} of class {name}" for count, name in counts[:_CLASSES_LISTED] if count]
    others = sum(count for count, _ in counts[_CLASSES_LISTED:])
    return lines + [f"{others:,} of other classes"] * (others > 0)
