"""Supervised learning from start to end, as every rank runs it: read, grow, cross-validate."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subdue_dist.analysis.classifiers.classifier import SIGNS, Classifier, Node
from subdue_dist.analysis.classifiers.deciding import decide
from subdue_dist.analysis.classifiers.growing import (
    ABSENT,
    PRESENT,
    OpenNode,
    Split,
    TrainingSet,
    TreeGrower,
)
from subdue_dist.analysis.classifiers.options import LearnSettings
from subdue_dist.analysis.classifiers.outcomes import Fold, Training
from subdue_dist.common.arrays import distinct
from subdue_dist.common.classes import MOST_CLASSES, Classes
from subdue_dist.common.errors import InputError, UsageError
from subdue_dist.common.io.files import is_path
from subdue_dist.common.mpi.job import Job
from subdue_dist.common.mpi.tasks import distribute
from subdue_dist.formats import GraphSource, ReadOptions, load_graph
from subdue_dist.isomorphism.examples import ExampleIndex
from subdue_dist.model.graph import Graph
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Pattern


def run_training(
    job: Job,
    source: GraphSource | None,
    reading: ReadOptions,
    settings: LearnSettings,
    y: Iterable[Any] | None = None,
) -> Training | None:
    """Collective. Only the master needs the `source` and its classes `y`, and gets the result."""
    with job.phase("reading"):
        training_set = job.ranks.broadcast(
            _read_training_set(job, source, reading, settings, y) if job.ranks.is_master else None
        )
    splits, finished = _grow(job, training_set, settings)
    if not job.ranks.is_master:
        return None
    positive = None if reading.positive is None else str(reading.positive)

    def classifier(tree: int) -> Classifier:
        nodes = _nodes(training_set, tree, splits[tree], covers=settings.eval == "setcover")
        stopped = None if tree in finished else job.stopped
        return Classifier(training_set.names, nodes, positive, stopped, training_set.graph.reading)

    with job.phase("evaluating"):
        numbers = [tree for tree in finished if tree]
        index = ExampleIndex(Part.whole(training_set.graph)) if numbers else None
        folds = tuple(
            _fold(training_set, index, tree, classifier(tree)) for tree in numbers if index
        )
    return Training(classifier(0), settings, folds, job.stopped, training_set.graph.example_names)


def _read_training_set(
    job: Job,
    source: GraphSource,
    reading: ReadOptions,
    settings: LearnSettings,
    y: Iterable[Any] | None,
) -> TrainingSet:
    graph = load_graph(source, reading if y is None else replace(reading, positive=None), job.note)
    if y is not None:
        graph = _with_classes(graph, y, reading.positive)
    names, classes = _classes(graph, by_sign=reading.positive is not None)
    count = len(distinct(classes))
    if not 2 <= count <= MOST_CLASSES:
        cause = (
            f"learning needs from 2 to {MOST_CLASSES} classes, and the examples have {count}: "
            "mark them XP and XN, or give each a class"
        )
        raise InputError(cause, source if is_path(source) else None)
    if settings.eval == "setcover" and names != SIGNS:
        if count > 2:
            raise UsageError("setcover tells one class from the rest: name it with --positive")
        names, classes = names[::-1], 1 - classes
        job.note(f"covering the class {names[0]!r}; --positive chooses another")
    if (settings.folds or 0) > graph.example_count:
        raise UsageError(f"{settings.folds} folds need as many examples, not {graph.example_count}")
    fold = _stratified(classes, settings.folds or 1, settings.seed)
    return TrainingSet(graph, names, classes, fold, _weights(settings, names, classes))


def _with_classes(graph: Graph, y: Iterable[Any], positive: Any) -> Graph:
    values = np.asarray(y if hasattr(y, "shape") else list(y), object)
    if values.shape != (graph.example_count,):
        raise UsageError(
            f"y must have one class for each of the {graph.example_count:,} examples, "
            f"not the shape {values.shape}"
        )
    classes = tuple(map(str, values))
    for example, value in enumerate(values):
        if not isinstance(value, str) and classes[example] in ("None", "nan", "<NA>"):
            raise UsageError(f"y gives example {example} no class")
    graph = replace(graph, classes=classes)
    return replace(graph, positive=load_graph(graph, positive=positive).positive)


def _weights(
    settings: LearnSettings, names: tuple[str, ...], classes: NDArray[np.intp]
) -> NDArray[np.float64]:
    given = settings.class_weight or {}
    if isinstance(given, str):
        return 1 / np.bincount(classes)
    for name in sorted(given.keys() - set(names)):
        raise UsageError(f"class-weight: {name!r} is none of the classes {', '.join(names)}")
    return np.array([given.get(name, 1.0) for name in names])


def _classes(graph: Graph, by_sign: bool) -> tuple[tuple[str, ...], NDArray[np.intp]]:
    if by_sign or graph.classes is None:
        return SIGNS, (~graph.positive).astype(np.intp)
    names, codes = Classes.of(graph.classes)
    return names, codes.astype(np.intp)


def _stratified(classes: NDArray[np.intp], folds: int, seed: int) -> NDArray[np.intp]:
    """Each example's fold, from 1: every class is shuffled, and dealt out in turn."""
    order = np.lexsort((np.random.default_rng(seed).permutation(len(classes)), classes))
    return np.argsort(order) % folds + 1


def _grow(
    job: Job, training_set: TrainingSet, settings: LearnSettings
) -> tuple[dict[int, dict[str, Split]], list[int]]:
    """Each tree's splits by their paths, and the trees that are finished."""
    trees = range(1 + (settings.folds or 0))
    digest = training_set.graph.fingerprint() if job.saves_checkpoint else None
    identity = vars(settings) | {"input": digest, "classes": training_set.names}
    del identity["class_weight"]  # it changes no test
    checkpoint = job.checkpoint(identity)
    roots = (OpenNode(tree, "", training_set.examples_for(tree)) for tree in trees)
    splits: dict[int, dict[str, Split]] = defaultdict(dict)
    open_nodes, done = Counter(trees), 0
    grower = TreeGrower(training_set, settings, job.is_stopping)
    for piece in distribute(job, grower, roots, checkpoint):
        if piece.summary is not None:
            split = Split(*piece.summary)
            splits[split.tree][split.path] = split
            open_nodes[split.tree] += split.open_nodes - 1
            done += not open_nodes[split.tree]
        job.progress("growing trees", done, len(trees))
    return splits, [tree for tree in trees if not open_nodes[tree]]


def _nodes(
    training_set: TrainingSet, tree: int, splits: dict[str, Split], covers: bool
) -> tuple[Node, ...]:
    """In preorder. A test stays even if both sides have one majority: it may find a rare class."""
    nodes, pending = {}, [("", training_set.counts(training_set.examples_for(tree)))]
    tests = {path: split.test for path, split in splits.items() if split.test}
    while pending:
        path, counts = pending.pop()
        heaviest = int((counts * training_set.weights).argmax())
        label = training_set.names[not path.endswith(PRESENT) if covers else heaviest]
        nodes[path] = Node(label, tuple(counts.tolist()))
        if path in tests:
            present = np.array(splits[path].present)
            pending += [(path + ABSENT, counts - present), (path + PRESENT, present)]
    place = {path: index for index, path in enumerate(nodes)}
    for path, test in tests.items():
        branches = place[path + PRESENT], place[path + ABSENT]
        label, counted = nodes[path][:2]
        nodes[path] = Node(label, counted, Pattern.from_fields(test), *branches, splits[path].least)
    return tuple(nodes.values())


def _fold(
    training_set: TrainingSet, index: ExampleIndex, number: int, classifier: Classifier
) -> Fold:
    decisions = decide(
        classifier, index, np.flatnonzero(training_set.fold == number), lambda: False
    )
    graded = (
        each._replace(actual=training_set.names[training_set.classes[each.example]])
        for each in decisions
    )
    return Fold(number, classifier, tuple(graded))
