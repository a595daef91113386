"""Minimum image support, against its definition."""

import csv
import json
import random
from collections import Counter
from functools import cache

import networkx as nx
import pytest

from subdue_dist import find, frequent_subgraphs
from subdue_dist.cli import main
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.joins import Joins
from subdue_dist.common.mpi.launch import run
from subdue_dist.formats import load_graph, save_graph
from subdue_dist.frequent.images import thresholds
from subdue_dist.frequent.images.miner import ImageMiner
from subdue_dist.frequent.mining import SubgraphListing
from subdue_dist.frequent.query import KEEP, Query
from subdue_dist.isomorphism.images import support
from subdue_dist.isomorphism.images.domains import LabelIndex
from subdue_dist.model.part import Part
from subdue_dist.model.pattern import Edge, Pattern
from tests.frequent.brute_force import BruteForce, graph_of, place, places, random_examples
from tests.frequent.programs import make_every_pattern_hard, mine_each_in_shares

SEEDS = range(30)


def plain_support(labels, edges, examples):
    """Tries every injective mapping of the ends of `edges`."""
    vertices = list(dict.fromkeys(end for edge in edges for end in edge[:2]))
    images = {vertex: set() for vertex in vertices}

    def extend(number, present, image):
        placed = ((image[s], image[t], *rest) for s, t, *rest in edges if {s, t} <= image.keys())
        if not Counter(place(placed)) <= present:
            return
        if len(image) == len(vertices):
            for vertex in vertices:
                images[vertex].add((number, image[vertex]))
            return
        vertex = vertices[len(image)]
        for other, label in enumerate(examples[number].vertices):
            if label == labels[vertex] and other not in image.values():
                extend(number, present, image | {vertex: other})

    for number, example in enumerate(examples):
        extend(number, Counter(place(example.edges)), {})
    return min(map(len, images.values()))


def joined(examples, rng):
    """One graph of them all, with an edge that may connect two."""
    labels, edges = (), []
    for each in examples:
        edges += [Edge(s + len(labels), t + len(labels), *rest) for s, t, *rest in each.edges]
        labels += each.vertices
    edges += [Edge(*rng.sample(range(len(labels)), 2), "x", False)]
    return Pattern(labels, tuple(edges[-9:]))


@cache
def case(seed):
    """Every third has several examples."""
    examples = random_examples(seed)
    examples = [joined(examples[:2], random.Random(seed))] if seed % 3 else examples
    expected, supports = BruteForce(examples), {}
    for each in expected.answer(1):
        number, edges = min(each.places)
        supports[each] = plain_support(examples[number].vertices, edges, examples)
    return graph_of(examples), expected, supports


def queries(seed):
    rng = random.Random(seed)
    for keep in KEEP:
        bounds = rng.choice([{}, {}, {"minsize": 3}, {"maxsize": rng.randint(1, 4)}])
        bounds |= rng.choice([{}, {}, {"max_edges": rng.randint(2, 4)}])
        yield {"min_support": rng.choice([1, 2, 2, 3, 4]), "keep": keep, **bounds}


def check(seed, subgraphs, min_support, keep, **bounds):
    _, expected, supports = case(seed)

    def is_kept(each):
        needed = {"frequent": 1 << 30, "closed": supports[each], "maximal": min_support}[keep]
        return supports[each] >= min_support and all(supports[x] < needed for x in each.larger)

    classes = [expected.class_of(*each.pattern.numbered) for each in subgraphs]
    assert Counter(classes) == Counter(filter(is_kept, expected.answer(1, **bounds)))
    for subgraph, its in zip(subgraphs, classes, strict=True):
        assert (subgraph.support, subgraph.exact) == (supports[its], True)
        assert subgraph.examples == its.examples
        if subgraph.occurrences:
            assert subgraph.occurrences.complete
            assert sorted(places(subgraph)) == sorted(its.places)


@pytest.mark.parametrize("seed", SEEDS)
def test_equals_the_definition(seed):
    for query in queries(seed):
        found = frequent_subgraphs(case(seed)[0], support="images", occurrences=True, **query)
        check(seed, list(found), **query)


@pytest.mark.ranks
def test_three_ranks_share_the_candidates_of_each_pattern():
    cases = [(seed, query) for seed in SEEDS[:10] for query in queries(seed)]
    work = [(case(seed)[0], Query(support="images", **query)) for seed, query in cases]
    answers = run(mine_each_in_shares, [work], Execution(ranks=3))
    for (seed, query), found in zip(cases, answers, strict=True):
        check(seed, found, **query)


def test_the_work_on_one_pattern_can_be_given_away(monkeypatch):
    make_every_pattern_hard(monkeypatch.setattr)
    index = LabelIndex(Part.whole(load_graph(nx.cycle_graph(60))))
    first, second = (ImageMiner(index, Query(min_support=60, max_edges=1)) for _ in range(2))
    first.start(*first.tasks())
    while not (given := first.split()):
        assert not first.advance().subgraphs
    for task in given:
        second.start(task)
    for miner in (first, second):
        while miner.busy():
            assert not miner.advance().subgraphs
    first.start(*Joins().ready([*first.partial_results(), *second.partial_results()]))
    found = []
    while first.busy():
        found += first.advance().subgraphs
    assert [each.support for each in found] == [60]


def test_a_run_that_is_stopped_again_and_again_gives_the_same(monkeypatch, tmp_path):
    make_every_pattern_hard(monkeypatch.setattr)
    # A turn of one slice, so that the number of stops does not depend on the machine's speed.
    monkeypatch.setattr("subdue_dist.common.mpi.tasks._LONGEST_TURN", 0)
    graph, query, runs = nx.petersen_graph(), Query(min_support=5, max_edges=4), 0
    graph.add_edges_from([(0, 10), (10, 11), (1, 12)])
    graph = load_graph(graph)
    whole = b"".join(SubgraphListing(Job(Execution()), graph, query, "jsonl").output())
    while True:
        with Job(Execution(checkpoint=tmp_path / "saved")).running() as job:
            asked = iter(range(12))

            def stop_reason(job=job, asked=asked):
                job.stopped = None if next(asked, None) is not None else "time limit"
                return job.stopped

            job.stop_reason = stop_reason
            lines = b"".join(SubgraphListing(job, graph, query, "jsonl").output())
        runs += 1
        if not job.stopped:
            break
    assert runs > 1
    assert sorted(lines.splitlines()) == sorted(whole.splitlines())


@pytest.mark.parametrize("hard", [False, True])
def test_larger_patterns_among_hubs(monkeypatch, hard):
    if hard:
        make_every_pattern_hard(monkeypatch.setattr)
    for seed in range(25):
        rng = random.Random(seed)
        graph = nx.barabasi_albert_graph(12, 1, seed)
        graph.add_edges_from(rng.sample(range(12), 2) for _ in range(3))
        shape = nx.barabasi_albert_graph(6, 1, seed + 100)
        shape.add_edges_from(rng.sample(range(6), 2) for _ in range(seed % 2))
        example, pattern = (
            Pattern(("a",) * len(each), tuple(Edge(*ends, "x", False) for ends in each.edges))
            for each in (graph, shape)
        )
        index = LabelIndex(Part.whole(graph_of([example])))
        expected = plain_support(*pattern.numbered, [example])
        assert support.image_support(index, pattern, bool) == (expected, True)


def test_a_hub_with_too_few_long_legs_is_refuted_quickly():
    """Backjumping alone would try every way to give 13 legs the 12 feet."""
    spider = nx.star_graph(13)
    spider.add_edges_from((knee, knee + 20) for knee in range(1, 14))
    graph = nx.star_graph(30)
    graph.add_edges_from((knee, foot) for knee in range(1, 31) for foot in range(40, 52))
    nx.set_node_attributes(spider, {v: "hkf"[(v > 0) + (v > 13)] for v in spider}, "label")
    nx.set_node_attributes(graph, {v: "hkf"[(v > 0) + (v > 30)] for v in graph}, "label")
    index = LabelIndex(Part.whole(load_graph(graph)))
    (pattern,) = find(spider, spider).substructures
    assert support.image_support(index, pattern.pattern, bool) == (0, True)


def test_a_support_that_is_too_costly_is_a_marked_lower_bound(monkeypatch):
    graph = nx.gnm_random_graph(40, 60, seed=1)
    exact = {each.pattern: each.support for each in frequent_subgraphs(graph, 8, max_edges=4)}
    make_every_pattern_hard(monkeypatch.setattr)
    monkeypatch.setattr("subdue_dist.frequent.images.miner.exact_steps", lambda index: 1)
    found = list(frequent_subgraphs(graph, 8, max_edges=4))
    assert {each.pattern for each in found} == set(exact)
    assert not all(each.exact for each in found)
    for each in found:
        assert each.support == exact[each.pattern] if each.exact else each.support >= 8
        assert each.support <= exact[each.pattern]
    assert all(each.exact for each in frequent_subgraphs(graph, 8, max_edges=4, keep="closed"))


def test_the_summary_lists_true_and_distinct_occurrences_of_a_large_graph():
    graph = nx.gnm_random_graph(200, 300, seed=1)
    summary = frequent_subgraphs(graph, 50, max_edges=3, max_occurrences=20).summary
    assert sum(1 + len(subgraph.folded) for subgraph in summary.top) == 4
    for subgraph in summary.top:
        found = {edges for _, edges in places(subgraph)}
        assert len(found) == 20
        assert not subgraph.occurrences.complete
        assert all(graph.has_edge(*edge[:2]) for edges in found for edge in edges)


def test_what_is_counted_by_default():
    path = nx.path_graph(5)

    def supports(*arguments, **options):
        return sorted(each.support for each in frequent_subgraphs(*arguments, **options))

    assert supports(path, 3) == supports(path, "60%") == [3, 3, 5]
    assert supports(path, 1) == supports(path, "100%", support="examples") == [1, 1, 1, 1]
    assert supports(path, 1, support="images") == [1, 3, 3, 5]
    assert supports([path, path], 2) == [2, 2, 2, 2]
    assert supports([path, path], 6, support="images") == [6, 6, 10]


def test_a_bound_is_chosen_where_long_paths_are_all_frequent(monkeypatch):
    monkeypatch.setattr(thresholds, "_BUDGET", 3_000_000)
    summary = frequent_subgraphs(nx.grid_2d_graph(12, 12)).summary
    assert summary.query.max_edges == max(summary.by_edges) == 4
    assert "--max-edges 4 was chosen too" in summary.remarks[0]


def test_the_command_writes_every_format_and_explains_an_empty_answer(tmp_path, capsys):
    save_graph(load_graph(nx.star_graph("hxyz")), source := tmp_path / "star.graphml")
    command = ["frequent", str(source), "--support", "images", "--min-support"]
    assert main([*command, "2"]) == 0
    assert "1 frequent subgraph with at least 2 images" in capsys.readouterr().out
    for name in ("out.jsonl", "out.csv"):
        main([*command, "2", "--occurrences", "--out", str(tmp_path / name)])
    fields = json.loads((tmp_path / "out.jsonl").read_text())
    assert (fields["support"], fields["exact"], fields["count"]) == (4, True, 3)
    assert {"".join(sorted(at["vertices"])) for at in fields["occurrences"]} == {"hx", "hy", "hz"}
    with (tmp_path / "out.csv").open() as file:
        (row,) = csv.DictReader(file)
    assert {name: json.loads(cell) for name, cell in row.items()} == fields
    main([*command, "1", "--out", str(tmp_path / "out.lg"), "--html", str(tmp_path / "out.html")])
    assert load_graph(tmp_path / "out.lg").example_count == 3
    assert "played by at least 1" in (tmp_path / "out.html").read_text()
    capsys.readouterr()
    main([*command, "9"])
    assert "the best has 4. --min-support 4 would give some." in capsys.readouterr().out


@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=pytest.mark.ranks)])
def test_find_reports_the_image_support(ranks):
    shapes = [nx.path_graph(3), nx.cycle_graph(3), nx.path_graph(1), nx.path_graph(9)]
    finding = find(shapes, nx.path_graph(8), ranks=ranks, parts=ranks)
    assert finding.image_supports == ((6, True), (0, True), (8, True), (0, True))
    assert finding.to_fields()["substructures"][0]["image_support"] == 6
