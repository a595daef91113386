"""Cards for a classifier's tests and leaves, each with the examples that reach it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from subdue_dist.common.arrays import evenly, in_turn
from subdue_dist.common.pictures.diagram import Diagram
from subdue_dist.common.pictures.limits import MOST_NODES
from subdue_dist.common.pictures.report import Card, Occurrence, ShouldStop
from subdue_dist.common.results.result import Fields
from subdue_dist.isomorphism.counts import bounded_search
from subdue_dist.isomorphism.examples import ExampleIndex
from subdue_dist.model.examples import example_name
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.report.cards import InstanceSample, pattern_card
from subdue_dist.report.diagrams import Definition
from subdue_dist.report.surroundings import locator

Item = TypeVar("Item")
Answers = tuple[tuple[str, bool], ...]
"""The tests on the way to a leaf, each with its answer."""

WORDING: dict[str, Any] = {
    "things": "tests and leaves",
    "where": "Examples that reach {}",
    "legend": "Heavy lines mark all instances of the pattern, which may overlap. For a leaf, that "
    "is the last tested pattern that the example holds.",
}
TERMS = {
    "examples": "those that reach this test or leaf on their way down the tree.",
    "answered yes": "those of them that hold the pattern often enough.",
    "wrong": "those of them that are of another class than the leaf predicts.",
}
_MOST_STEPS = 20_000_000
"""Of the matcher, to count the instances in one example."""


class Decisions:
    """`tests` has the fields of each test's pattern, by its name."""

    def __init__(
        self,
        document: Fields,
        graph: Graph | None,
        tests: Mapping[str, Fields],
        decisions: Iterable[Fields],
    ) -> None:
        self._graph, self._tests = graph, tests
        self._locate = locator(document, graph)
        self._names = document.get("example_names") or (graph.example_names if graph else None)
        self.by_test: dict[str, list[tuple[Fields, Fields]]] = defaultdict(list)
        """Each decision that asked the test, with that step of it."""
        self.by_leaf: dict[Answers, list[Fields]] = defaultdict(list)
        for decision in decisions:
            for step in decision["steps"]:
                self.by_test[step["substructure"]].append((decision, step))
            if decision["predicted"] is not None:
                answers = ((step["substructure"], step["present"]) for step in decision["steps"])
                self.by_leaf[tuple(answers)].append(decision)

    def test_card(self, name: str, least: int, asked: int, passed: int) -> Card:
        """Examples that pass and examples that fail take turns."""
        met = self.by_test[name]
        groups = [
            [each for each in met if bool(each[1]["present"]) is yes] for yes in (True, False)
        ]

        def places(most: int, should_stop: ShouldStop) -> list[Occurrence]:
            return [
                self._example(each, [step], should_stop) for each, step in _sampled(groups, most)
            ]

        return replace(
            pattern_card(name, self._tests[name], InstanceSample(()), self._locate),
            measures={"examples": asked, "answered yes": passed} if asked else {},
            remarks=[f"The test asks for {least} instances or more."] * (least > 1),
            occurrences=len(met),
            places=places,
        )

    def leaf_card(
        self, number: int, predicted: str, answers: Answers, counts: Mapping[str | None, int]
    ) -> Card:
        """`counts` are by actual class. Right and wrong predictions take turns."""
        met = self.by_leaf[answers]
        is_right = [each["actual"] in (None, predicted) for each in met]
        groups = [
            [each for each, right in zip(met, is_right, strict=True) if right is wanted]
            for wanted in (True, False)
        ]

        def places(most: int, should_stop: ShouldStop) -> list[Occurrence]:
            chosen = _sampled(groups, most) if answers else []
            return [self._example(each, each["steps"], should_stop) for each in chosen]

        total = sum(counts.values())
        measures = {"examples": total} if total else {}
        if total and None not in counts:
            measures["wrong"] = total - counts.get(predicted, 0)
        way = ", ".join(f"{name} {'yes' if answer else 'no'}" for name, answer in answers)
        return Card(
            f"Leaf {number}: class {predicted}",
            Diagram(()),
            0,
            (),
            measures,
            [f"The answers on the way here: {way}." if way else "There is no test."],
            len(met),
            places=places,
        )

    def reached_leaves(self) -> list[Card]:
        """For when the tree itself is not at hand. Yes comes before no."""
        leaves = sorted(self.by_leaf.items(), key=lambda leaf: [not yes for _, yes in leaf[0]])
        return [
            self.leaf_card(number, met[0]["predicted"], answers, Counter(x["actual"] for x in met))
            for number, (answers, met) in enumerate(leaves, 1)
        ]

    def _example(
        self, decision: Fields, steps: Sequence[Fields], should_stop: ShouldStop
    ) -> Occurrence:
        """The example, with the count of each step, and the last instances found marked."""
        example, counts = decision["example"], []
        definition, marked = Definition(self._pattern(steps[-1])), []
        for step in steps:
            instances, is_all = self._instances(example, step, should_stop)
            count = f"{len(instances)}" + " or more" * (not is_all)
            counts.append(f"{step['substructure']}: holds {count}, needs {step['least']}")
            if instances:
                definition, marked = Definition(self._pattern(step)), list(instances)
        outcome = f"predicted {decision['predicted'] or 'nothing'}"
        if decision["actual"] is not None:
            outcome += f", actually {decision['actual']}"
        union = {
            "example": example,
            "vertices": [*chain.from_iterable(marked)],
            "copies": [{"vertices": ids} for ids in marked],
        }
        shown = self._locate(definition, union)
        return shown._replace(
            title=f"example {example_name(self._names, example)}: {outcome}",
            remarks=[*counts[:-1], f"{counts[-1]}: {outcome}"],
        )

    def _instances(
        self, example: int, step: Fields, should_stop: ShouldStop
    ) -> tuple[Sequence[Sequence[object]], bool]:
        """Also whether these are all. A decision stops counting when the test is passed."""
        if self._graph is None or not step["present"]:
            return step["instances"], step["present"] is False
        search = bounded_search(
            self._index,
            self._pattern(step),
            np.array([example]),
            MOST_NODES,
            should_stop,
            _MOST_STEPS,
            listed=True,
        )
        instances = self._graph.ids[search.instances()].tolist()
        if len(instances) < step["least"]:
            return step["instances"], False
        return instances, bool(search.complete[0]) and len(instances) < MOST_NODES

    def _pattern(self, step: Fields) -> Pattern:
        return Pattern.from_fields(dict(self._tests[step["substructure"]]))

    @cached_property
    def _index(self) -> ExampleIndex:
        assert self._graph is not None
        return ExampleIndex(Part.whole(self._graph))


def _sampled(groups: Sequence[Sequence[Item]], most: int) -> list[Item]:
    """One of each group in turn, spread evenly over it."""
    share = most - min(most // 2, *map(len, groups))
    samples = [[group[index] for index in evenly(len(group), share)] for group in groups]
    return [*in_turn(samples)][:most]
