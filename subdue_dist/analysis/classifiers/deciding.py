"""Applies a classifier. Each rank takes whole examples down the tree."""

import json
from collections.abc import Callable, Iterator
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.classifiers.classifier import Classifier
from subdue_dist.analysis.classifiers.outcomes import Classification, Decision, Step, Training
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import read_bytes
from subdue_dist.common.io.notes import Note
from subdue_dist.common.mpi.job import Job
from subdue_dist.distribution.partition import spread
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.background import PatternSource, read_substructures
from subdue_dist.isomorphism.match import Instances, Matcher
from subdue_dist.isomorphism.plan import Plan, plan_match
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern
from subdue_dist.model.settings import Settings

ModelSource = Classifier | Training | PatternSource
_STEPS_FOR_AN_EXAMPLE = 200_000_000
_STEPS_FOR_AN_ENTRY = 200


def run_classification(
    job: Job, model: ModelSource | None, source: GraphSource | None, reading: ReadOptions
) -> Classification | None:
    """Collective. Only the master needs the `model` and the `source`, and gets the result."""
    ranks, classifier, graph = job.ranks, None, None
    with job.phase("reading"):
        if ranks.is_master:
            classifier = _read_model(model, reading)
            graph = load_graph(source, reading, job.note)
            _check_fit(classifier, graph, job.note)
            if classifier.stopped:
                job.note(f"the classifier is incomplete: learning stopped ({classifier.stopped})")
        classifier = ranks.broadcast(classifier)
        part = spread(ranks, graph, Settings(), may_cut=False)
    with job.phase("evaluating"):
        examples = part.examples
        if graph:  # an example without a vertex lies in no part
            examples = np.append(examples, np.flatnonzero(np.diff(graph.example_start) == 0))
        shares = ranks.gather(decide(classifier, part, examples, job.stop_reason))
    decisions = sorted(decision for share in shares for decision in share)
    stopped = next(filter(None, ranks.gather(job.stopped)), None)
    if not graph:
        return None
    if actual := classifier.actual_classes(graph):
        decisions = [each._replace(actual=actual[each.example]) for each in decisions]
    return Classification(classifier, tuple(decisions), stopped, graph.example_names)


def _read_model(model: ModelSource, reading: ReadOptions) -> Classifier:
    if isinstance(model, Training):
        return model.classifier
    if isinstance(model, Classifier):
        return model
    if isinstance(model, str | PathLike):
        if model == "-":
            raise UsageError("the classifier must be a file, not standard input")
        data = read_bytes(model)
        if data.decode(json.detect_encoding(data), "replace").lstrip().startswith("{"):
            return Classifier.parse(data, model)
    return Classifier.any_of(read_substructures(model, reading))


def _check_fit(classifier: Classifier, graph: Graph, note: Note) -> None:
    """Graphs that are read another way than the training set would silently fail every test."""
    tests = classifier.substructures.values()
    directions = {edge.directed for test in tests for edge in test.edges}
    if directions and graph.edge_count and not np.isin(graph.directed, list(directions)).any():
        ours, theirs = ("directed", "undirected")[:: 1 if True in directions else -1]
        raise UsageError(
            f"the classifier's edges are {ours}, and all of the graph's are {theirs}: "
            "learn and classify with --undirected, or both with --directed"
        )
    labels = {label for test in tests for label in test.vertices}
    if labels and labels.isdisjoint(graph.labels):
        note("the graph has none of the classifier's vertex labels: is it read in the same way?")


def decide(
    classifier: Classifier,
    part: Part,
    examples: NDArray[np.integer],
    should_stop: Callable[[], object],
) -> list[Decision]:
    """The decisions on these examples of a part that cuts none, without their actual classes."""
    seeker = _Seeker(part, should_stop)
    steps: dict[int, list[Step]] = {example: [] for example in examples.tolist()}
    predicted: dict[int, str] = {}
    reaching = {0: list(steps)}
    for index, node in enumerate(classifier.nodes):
        here = reaching.pop(index, [])
        if node.test is None:
            predicted |= dict.fromkeys(here, node.label)
        elif here:
            answers = seeker.answers(classifier.names[index], node.test, node.least, here)
            for example, step in zip(here, answers, strict=True):
                steps[example].append(step)
                if step.present is not None:
                    following = node.present if step.present else node.absent
                    reaching.setdefault(following, []).append(example)
    return [Decision(each, predicted.get(each), None, tuple(steps[each])) for each in steps]


class _Seeker:
    def __init__(self, part: Part, should_stop: Callable[[], object]) -> None:
        self._part, self._should_stop = part, should_stop
        self._matcher = Matcher(part, should_stop)
        self._example = part.piece.vertices.example
        self._entries = np.bincount(self._example, part.piece.adjacency.degrees)

    def answers(self, name: str, test: Pattern, least: int, examples: list[int]) -> Iterator[Step]:
        plan = plan_match(test, self._part.catalogue)
        if plan is None:
            yield from (Step(name, least, False) for _ in examples)
            return
        roots, columns = self._matcher.roots(plan), np.argsort(plan.order)
        roots = roots[np.argsort(self._example[roots], kind="stable")]
        starts, ends = np.searchsorted(self._example[roots], np.add.outer([0, 1], examples))
        for example, start, end in zip(examples, starts.tolist(), ends.tolist(), strict=True):
            found, complete = self._find(plan, least, example, roots[start:end])
            ids = self._part.piece.vertices.id[found[:, columns]].tolist()
            present = True if len(ids) == least else False if complete else None
            yield Step(name, least, present, tuple(map(tuple, ids)))

    def _find(
        self, plan: Plan, least: int, example: int, roots: NDArray[np.int32]
    ) -> tuple[Instances, bool]:
        """Each example has steps of its own, so that a hard one leaves no other undecided."""
        if not len(roots) or self._should_stop():
            return np.empty((0, len(plan.order)), np.int32), not len(roots)
        steps = _STEPS_FOR_AN_EXAMPLE + _STEPS_FOR_AN_ENTRY * int(self._entries[example])
        return self._matcher.overlapping(plan, roots, least, least, steps)[:2]
