"""Applies a classifier. Each rank takes whole examples down the tree."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.classifiers.classifier import Classifier, as_trained
from subdue_dist.analysis.classifiers.outcomes import Classification, Decision, Step, Training
from subdue_dist.common.errors import UsageError
from subdue_dist.common.io.files import is_path, read_bytes
from subdue_dist.common.io.notes import Note
from subdue_dist.common.mpi.job import Job
from subdue_dist.distribution.partition import spread
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.formats.attributed.results import lists_patterns
from subdue_dist.formats.background import PatternSource, read_substructures
from subdue_dist.isomorphism.counts import bounded_search
from subdue_dist.isomorphism.examples import ExampleIndex, ExampleSearch
from subdue_dist.model.graph import Graph
from subdue_dist.model.settings import Settings

ModelSource = Classifier | Training | PatternSource
_IS_RANGE = re.compile(r"[-+.\deE]+\.\.[-+.\deE]+").fullmatch


def run_classification(
    job: Job, model: ModelSource | None, source: GraphSource | None, reading: ReadOptions
) -> Classification | None:
    """Collective. Only the master needs the `model` and the `source`, and gets the result."""
    ranks, classifier, graph = job.ranks, None, None
    with job.phase("reading"):
        if ranks.is_master:
            classifier, graph = _read(model, source, reading, job.note)
            _check_fit(classifier, graph, job.note)
            if classifier.stopped:
                job.note(f"the classifier is incomplete: learning stopped ({classifier.stopped})")
        classifier = ranks.broadcast(classifier)
        part = spread(ranks, graph, Settings(), may_cut=False)
    with job.phase("evaluating"):
        examples = part.examples
        if graph:  # an example without a vertex lies in no part
            examples = np.append(examples, np.flatnonzero(np.diff(graph.example_start) == 0))
        shares = ranks.gather(decide(classifier, ExampleIndex(part), examples, job.stop_reason))
    decisions = sorted(decision for share in shares for decision in share)
    stopped = job.share_stop()
    if not graph:
        return None
    if actual := classifier.actual_classes(graph):
        decisions = [each._replace(actual=actual[each.example]) for each in decisions]
    return Classification(classifier, tuple(decisions), stopped, graph.example_names)


def _read(
    model: ModelSource, source: GraphSource, reading: ReadOptions, note: Note
) -> tuple[Classifier, Graph]:
    """A classifier says how to read the graph. Mere substructures are read as the graph was."""
    if classifier := _learned(model):
        reading = as_trained(reading, classifier.reading, classifier.substructures.values())
        return classifier, load_graph(source, reading, note)
    graph = load_graph(source, reading, note)
    patterns = read_substructures(model, reading.like(graph.reading, graph.labels))
    return replace(Classifier.any_of(patterns), reading=graph.reading), graph


def _learned(model: ModelSource) -> Classifier | None:
    if isinstance(model, Training):
        return model.classifier
    if isinstance(model, Classifier):
        return model
    if is_path(model) and not Path(model).is_dir():
        if model == "-":
            raise UsageError("the classifier must be a file, not standard input")
        data = read_bytes(model)
        text = data.decode(json.detect_encoding(data), "replace").lstrip()
        if text.startswith("{") and not lists_patterns(text):
            return Classifier.parse(data, model)
    return None


def _check_fit(classifier: Classifier, graph: Graph, note: Note) -> None:
    """Refuses graphs that would fail every test for their form alone."""
    tests, trained = classifier.substructures.values(), classifier.reading
    directions = {edge.directed for test in tests for edge in test.edges}
    was_mixed = trained.format is not None and trained.edges_directed is None
    if (
        not was_mixed
        and graph.reading.edges_directed is not None
        and directions == {not graph.reading.edges_directed}
    ):
        ours, theirs = ("directed", "undirected")[:: 1 if True in directions else -1]
        raise UsageError(
            f"the classifier's edges are {ours}, and all of the graph's are {theirs}: "
            "learn and classify with --undirected, or both with --directed"
        )
    labels = {label for test in tests for label in test.vertices}
    missing = labels.difference(graph.labels)
    knows_bins = "database" in (trained.tables or {})
    if graph.reading.format in ("sqlite", "tables") and not knows_bins:
        for label in sorted(filter(_IS_RANGE, missing)):
            raise UsageError(
                f"the classifier tests the range {label}, but does not hold the bins that it came "
                "from: learn it again from the tables"
            )
    if labels and missing == labels:
        note("none of the classifier's vertex labels occurs in the graph")


def decide(
    classifier: Classifier,
    indexed: ExampleIndex,
    examples: NDArray[np.integer],
    should_stop: Callable[[], object],
) -> list[Decision]:
    """The decisions on these examples, without their actual classes."""
    steps: dict[int, list[Step]] = {example: [] for example in examples.tolist()}
    predicted: dict[int, str] = {}
    reaching = {0: list(steps)}
    for index, node in enumerate(classifier.nodes):
        here = reaching.pop(index, [])
        if node.test is None:
            predicted |= dict.fromkeys(here, node.label)
        elif here:
            search = bounded_search(
                indexed, node.test, np.array(here), node.least, should_stop, listed=True
            )
            answers = _answers(classifier.names[index], node.least, search, indexed.vertices.id)
            for example, step in zip(here, answers, strict=True):
                steps[example].append(step)
                if step.present is not None:
                    following = node.present if step.present else node.absent
                    reaching.setdefault(following, []).append(example)
    return [Decision(each, predicted.get(each), None, tuple(steps[each])) for each in steps]


def _answers(name: str, least: int, search: ExampleSearch, ids: NDArray[Any]) -> Iterator[Step]:
    instances = map(tuple, ids[search.instances()].tolist())
    for count, complete in zip(search.counts.tolist(), search.complete.tolist(), strict=True):
        present = count == least if complete else None
        yield Step(name, least, present, tuple(islice(instances, count)))
