import random
from dataclasses import replace

import numpy as np
import pytest

from subdue_dist import Edge, Pattern, cluster, discover, grammar
from subdue_dist.common.mpi.ranks import Ranks
from subdue_dist.discovery.distributed.checkpoint import SearchCheckpoint
from subdue_dist.discovery.hierarchy import levels, sweep
from subdue_dist.discovery.hierarchy.compress import Compressor
from tests import definitions as plain
from tests.discovery.hierarchy.hierarchies import as_json, check_result, disguised

SMALL = {"maxsize": 4, "limit": 2}


@pytest.fixture(autouse=True)
def sweep_small_graphs(monkeypatch):
    monkeypatch.setattr(levels, "_FEW_EDGES", 0)
    monkeypatch.setattr(levels, "_LARGE_VALUE", float("inf"))


def repetitive(seed):
    """Copies of a few shapes with loops and parallel edges, among examples that are random."""
    rng = random.Random(seed)
    shapes = [plain.random_pattern(rng, 5, 7, connected=True, labels=3) for _ in range(4)]
    noise = [plain.random_pattern(rng, 30, 50, labels=3) for _ in range(3)]
    graph = plain.make_graph(rng.sample(5 * shapes + noise, 23))
    return disguised(graph) if seed % 2 else graph


def swept(result):
    return [each for each in result.iterations if each.ended == sweep.ENDED]


@pytest.mark.parametrize(("find", "details"), [(cluster, set()), (grammar, {"variables", "links"})])
def test_values_are_as_defined_and_nothing_is_lost(monkeypatch, find, details):
    seen, valued = set(), sweep.Sweep._iteration

    def noted(self, level):
        embeddings = level.change.embeddings
        seen.update({"variables"} if embeddings.variables else ())
        seen.update({"links"} if embeddings.link else (), {"level"})
        return valued(self, level)

    monkeypatch.setattr(sweep.Sweep, "_iteration", noted)
    for seed in range(6):
        graph = repetitive(seed)
        result = find(graph, eval="size" if seed % 3 == 2 else "mdl", **SMALL)
        check_result(graph, result)
        assert all(level.substructure.value > 1 for level in result.derivation.levels)
    assert seen == {"level", *details}


@pytest.mark.parametrize(
    ("seed", "kind"), [(3, "overlap"), (1, "threshold"), (2, "negative"), (3, "all")]
)
def test_overlap_edits_and_negative_examples_are_swept_too(monkeypatch, seed, kind):
    seen, valued = set(), sweep.Sweep._iteration

    def noted(self, level):
        iteration = valued(self, level)
        assert iteration.pays()
        seen.update({"overlap"} if level.change.contraction.overlaps else ())
        seen.update({"threshold"} if level.change.embeddings.costs.any() else ())
        seen.update({"negative"} if not iteration.substructures[0].positive.all() else ())
        return iteration

    monkeypatch.setattr(sweep.Sweep, "_iteration", noted)
    kinds = {"overlap", "threshold", "negative"} if kind == "all" else {kind}
    options = {"overlap": "overlap" in kinds, "threshold": 0.25 * ("threshold" in kinds), **SMALL}
    graph = repetitive(seed)
    if "negative" in kinds:
        graph = replace(graph, positive=np.arange(graph.example_count) % 6 > 0)
    find = cluster if seed % 2 else grammar
    check_result(graph, find(graph, eval="size" if seed % 3 == 2 else "mdl", **options))
    assert seen == kinds


def with_varying_leaves():
    """Copies of a few pairs, each with a leaf of any of four labels."""
    edges = (Edge(0, 1, "x", True), Edge(0, 2, "p", True))
    labels = [(f"a{kind}", f"b{kind}", f"n{copy % 4}") for kind in range(3) for copy in range(24)]
    return plain.make_graph([Pattern(each, edges) for each in labels])


def test_a_threshold_that_allows_no_edit_varies_no_label():
    def patterns(threshold):
        result = discover(with_varying_leaves(), iterations=0, threshold=threshold)
        return [each.substructures[0].pattern for each in swept(result)]

    assert patterns(0.01) == patterns(0) != []


def test_a_threshold_leaves_a_sweep_its_variables():
    assert any(
        each.variables for each in grammar(with_varying_leaves(), threshold=0.01).productions
    )


def test_a_swept_level_is_that_of_the_graph_which_the_levels_before_it_leave():
    graph = repetitive(0)
    options = {"minsize": 2, **SMALL}
    whole = discover(graph, iterations=0, **options)
    assert swept(whole) and whole.ended == levels.NO_GAIN
    assert not discover(whole.compressed, **options).iterations[0].pays()
    for number, iteration in enumerate(whole.iterations):
        if iteration.ended != sweep.ENDED:
            continue
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(levels, "_FEW_ITERATIONS", 0)
            before = discover(graph, iterations=number, compress=True, **options).compressed
        searched, found = discover(before, limit=1).iterations[0], iteration.substructures[0]
        assert iteration.positive == pytest.approx(searched.positive)
        assert iteration.label_count == searched.label_count
        assert 2 <= len(found.pattern.vertices) <= 4
        covered = {(each.example, id_) for each in found.instances for id_ in each.vertices}
        names = zip(before.example_of(range(before.vertex_count)), before.ids, strict=True)
        avoided = {vertex for vertex, name in enumerate(names) if name in covered}
        assert not list(plain.embeddings(found.pattern, plain.as_pattern(before), avoided))


def test_each_of_a_few_iterations_has_a_search():
    assert not swept(discover(repetitive(0), iterations=10, **SMALL))


@pytest.mark.parametrize("has_sweeps", [True, False])
def test_a_checkpoint_leads_to_the_same_answer(monkeypatch, tmp_path, has_sweeps):
    options = {"iterations": 0, "checkpoint": tmp_path, **SMALL}
    with monkeypatch.context() as patch:
        if not has_sweeps:  # as in a checkpoint of version 1

            def save(self, **more):
                self._checkpoint.save({"outcomes": self._outcomes} | more)

            patch.setattr(levels, "_FEW_EDGES", 10**9)
            patch.setattr(SearchCheckpoint, "_save", save)
        first = discover(repetitive(0), **options)
    assert bool(swept(first)) == has_sweeps
    assert as_json(discover(repetitive(0), **options)) == as_json(first)


def test_a_stop_within_a_sweep_leaves_a_whole_result(monkeypatch):
    graph, applied, apply = repetitive(0), [], Compressor.apply
    monkeypatch.setattr(Compressor, "apply", lambda *given: applied.append(apply(*given)))
    monkeypatch.setattr(Ranks, "listen", lambda _: "asked to" if len(applied) >= 2 else None)
    result = discover(graph, iterations=0, **SMALL)
    assert (len(result.iterations), len(swept(result)), result.ended) == (2, 1, None)
    check_result(graph, result)
