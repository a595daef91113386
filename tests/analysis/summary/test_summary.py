import csv
import json
from collections import Counter
from itertools import pairwise
from random import Random

import networkx as nx
import numpy as np
import pytest

import subdue_dist
import subdue_dist.cli
import treemine
import treemine.cli
from subdue_dist.analysis.summary.length import Code, multiset_bits
from subdue_dist.common.mpi.job import Job
from tests.analysis.summary import plain_code


def random_motif(random, size, labels):
    """With some undirected, parallel and self-edges."""
    pairs = [(random.randrange(v), v) for v in range(1, size)]
    pairs += [(random.randrange(size), random.randrange(size)) for _ in range(random.randrange(3))]
    edges = [(u, v, random.choice("xyz"), random.random() < 0.6) for u, v in pairs]
    return [f"n{random.randrange(labels)}" for _ in range(size)], edges


def graph_file(path, random, motifs, copies, noise, labels=12):
    """The copies of every other motif share their last vertex."""
    vertices, edges = [f"n{random.randrange(labels)}" for _ in range(noise)], []
    for index, (own, links) in enumerate(motifs):
        for copy in range(copies):
            image = [*range(len(vertices), len(vertices) + len(own))]
            vertices += own
            if copy == 0:
                shared = image[-1]
            image[-1] = shared if index % 2 else image[-1]
            edges += [(image[u], image[v], x, d) for u, v, x, d in links]
    for _ in range(noise):
        edges.append((*random.sample(range(len(vertices)), 2), random.choice("xyz"), True))
    random.shuffle(edges)
    lines = [f"v {id_} {label}" for id_, label in enumerate(vertices, 1)]
    lines += [f"{'ud'[d]} {u + 1} {v + 1} {x}" for u, v, x, d in edges]
    path.write_text("\n".join(lines))
    return path


def random_tree(random, size, labels):
    nodes = [[f"n{random.randrange(labels)}"] for _ in range(size)]
    for node in range(1, size):
        nodes[random.randrange(node)].append(nodes[node])
    return nodes


def frozen(node):
    return (node[0], *map(frozen, node[1:]))


def forest_with(random, fragments, trees, labels):
    forest = []
    for index in range(trees):
        frame = random_tree(random, random.randint(1, 5), labels)
        host = random.choice(frame)
        host.insert(random.randint(1, len(host)), fragments[index % len(fragments)])
        forest.append(frozen(frame[0]))
    return forest


@pytest.fixture
def planted(tmp_path):
    random = Random(1)
    motifs = [random_motif(random, 6, 12) for _ in range(5)]
    return graph_file(tmp_path / "planted.g", random, motifs, 60, 400), motifs


def assert_is_a_true_code(summary, labels, edges, patterns, **kind):
    left = [edges[edge] for edge in summary.left_edges.tolist()]
    again, labelled = plain_code.rebuilt(patterns, left)
    assert again == plain_code.normal(edges.values())
    assert labelled <= set(enumerate(labels))
    assert summary.explained == pytest.approx(1 - len(left) / len(edges))
    assert sum(leftover.edges for leftover in summary.left) == len(left)
    assert summary.bits == pytest.approx(plain_code.length(labels, patterns, left, **kind))
    assert summary.plain_bits == pytest.approx(
        plain_code.length(labels, [], edges.values(), **kind)
    )
    for index, part in enumerate(summary.patterns):
        freed = [edges[edge] for edge in part.edges.ravel().tolist()]
        assert plain_code.normal(freed) == plain_code.rebuilt([patterns[index]], [])[0]
        others = patterns[:index] + patterns[index + 1 :]
        assert plain_code.length(labels, others, left + freed, **kind) > summary.bits
    assert all(first.share >= second.share for first, second in pairwise(summary.patterns))


@pytest.mark.parametrize("seed", range(25))
def test_a_graph_is_rebuilt_from_its_summary_in_the_reported_bits(seed, tmp_path):
    random, label_count = Random(seed), [1, 2, 5, 12][seed % 4]
    motifs = [random_motif(random, random.randint(3, 6), label_count) for _ in range(3)]
    path = graph_file(tmp_path / "a.g", random, motifs, 25, 40, label_count)
    summary = subdue_dist.summarize(path)
    graph = summary.graph
    names = np.array(graph.labels)
    columns = graph.source, graph.target, names[graph.edge_label], graph.directed
    edges = dict(enumerate(zip(*(column.tolist() for column in columns), strict=True)))
    patterns = [(*part.pattern.numbered, part.vertices.tolist()) for part in summary.patterns]
    assert patterns
    assert_is_a_true_code(summary, names[graph.vertex_label].tolist(), edges, patterns)


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_a_forest_is_rebuilt_from_its_summary_in_the_reported_bits(seed, ordered):
    random, label_count = Random(seed), [3, 5, 20][seed % 3]
    fragments = [random_tree(random, random.randint(5, 9), label_count)[0] for _ in range(3)]
    summary = treemine.summarize(forest_with(random, fragments, 150, label_count), ordered=ordered)
    forest = summary.forest

    def edges_of(parents):
        return {node: (up, node, "", True) for node, up in enumerate(parents) if up >= 0}

    patterns = [
        (part.pattern.labels, [*edges_of(part.pattern.parents).values()], part.vertices.tolist())
        for part in summary.patterns
    ]
    assert patterns
    assert not ordered or all((np.diff(part.vertices) > 0).all() for part in summary.patterns)
    labels, edges = [forest.labels[at] for at in forest.label], edges_of(forest.parent.tolist())
    assert_is_a_true_code(summary, labels, edges, patterns, is_forest=True, ordered=ordered)


@pytest.mark.parametrize("places", [1, 7, 2**32, 2**33, 10**40])
def test_the_length_of_a_multiset_is_right_at_any_size(places):
    expected = plain_code.multiset(places, 3000)
    assert multiset_bits(np.log2(float(places)), 3000) == pytest.approx(expected, abs=1e-3)


def test_every_motif_is_found_whole_though_copies_share_a_vertex(planted):
    path, motifs = planted
    found = {part.pattern: part.count for part in subdue_dist.summarize(path).patterns}
    assert len(found) == len(motifs)
    for labels, edges in motifs:
        assert (
            found[subdue_dist.Pattern(tuple(labels), tuple(subdue_dist.Edge(*e) for e in edges))]
            >= 57
        )


def test_every_fragment_is_found_whole():
    random = Random(2)
    fragments = [random_tree(random, 7, 30)[0] for _ in range(4)]
    summary = treemine.summarize(forest_with(random, fragments, 400, 30))
    expected = {str(treemine.find(tree, tree)) for tree in map(frozen, fragments)}
    assert {str(part) for part in summary.patterns} == expected
    assert all(part.count >= 100 for part in summary.patterns)


@pytest.mark.parametrize(("size", "labels"), [(300, 1), (3000, 3), (2000, 30)])
def test_nothing_is_found_in_noise(size, labels, tmp_path):
    path = graph_file(tmp_path / "noise.g", Random(size), [], 0, size, labels)
    assert subdue_dist.summarize(path).explained < 0.01


def test_cliques_are_found_in_a_graph_without_labels():
    graph = nx.disjoint_union_all([nx.complete_graph(4)] * 100)
    graph.add_edges_from(nx.gnm_random_graph(400, 300, seed=1).edges)
    first = subdue_dist.summarize(graph).patterns[0]
    assert (len(first.pattern.vertices), len(first.pattern.edges)) == (4, 6)
    assert first.count >= 85


def test_unrelated_edges_at_hubs_explain_little(tmp_path):
    random = Random(5)
    lines = [f"v {id_} n{random.randrange(3)}" for id_ in range(1, 4001)]
    for _ in range(6000):
        lines.append(
            f"d {random.randint(1, 4000)} {int(4000 ** random.random())} r{random.randrange(3)}"
        )
    (path := tmp_path / "hubs.g").write_text("\n".join(lines))
    assert subdue_dist.summarize(path).explained < 0.1


def test_rare_children_that_meet_under_a_few_wide_nodes_are_no_pattern():
    random, weights = Random(2), [1 / rank for rank in range(1, 101)]
    wide = [
        ("a", *((f"c{n}",) for n in random.choices(range(100), weights, k=300))) for _ in "123456"
    ]
    assert treemine.summarize(wide + [("a",)] * 2000).explained < 0.02


def test_a_large_record_among_small_ones_of_its_label_is_no_hub():
    record = ("a", *((f"key{n}",) for n in range(40)))
    assert treemine.summarize([record] * 10 + [("a",)] * 2000).explained == 1


def test_growth_at_a_steady_loss_ends_early(monkeypatch):
    random, graph, sizes = Random(6), nx.MultiDiGraph(), []
    for _ in range(600):
        ends = random.randrange(60), int(60 ** random.random())
        graph.add_edge(*ends, label=f"r{random.randrange(30)}")
    saving = Code.saving
    monkeypatch.setattr(Code, "saving", lambda *args: sizes.append(len(args[1])) or saving(*args))
    subdue_dist.summarize(graph)
    assert max(sizes) < 40


def test_a_list_is_told_by_one_item_and_keys_have_no_order(tmp_path):
    random, path = Random(3), tmp_path / "orders.jsonl"
    item = {"sku": 1, "price": 2, "count": 3}
    records = [{"id": 1, "items": [item] * random.randint(1, 9)} for _ in range(200)]
    path.write_text("\n".join(json.dumps(dict(random.sample([*r.items()], 2))) for r in records))
    summary = treemine.summarize(path)
    assert not summary.ordered and summary.explained > 0.95
    assert summary.patterns[0].count == sum(len(record["items"]) for record in records)
    assert all(max(Counter(part.labels).values()) == 1 for part in summary.patterns)


def test_a_few_equal_trees_are_one_pattern():
    tree = ("r", ("a", ("b",), ("c",)), ("d", ("e", ("f",))), ("g",))
    assert [(part.count, part.share) for part in treemine.summarize([tree] * 4).patterns] == [
        (4, 1)
    ]


def test_a_variant_is_reported_under_its_like(tmp_path, capsys):
    def sale(price):
        return f"(sale (who x) (when y) (what z) ({price} w))\n"

    (path := tmp_path / "sales.ptb").write_text(sale("cash") * 900 + sale("card") * 100)
    assert treemine.cli.main(["summarize", str(path), "--quiet"]) == 0
    report = capsys.readouterr().out
    assert "1. 900 instances of 8 edges: 90.0%" in report and "\n2. " not in report
    assert "1 variant, 10.0%: (2) with card" in report


def test_inputs_without_edges_have_an_empty_summary():
    for summary in (subdue_dist.summarize(nx.empty_graph(3)), treemine.summarize([("a",), ("b",)])):
        assert (summary.patterns, summary.explained, summary.rows()) == ([], 0, [])


def test_an_input_too_small_for_any_pattern_says_so(tmp_path, capsys):
    (path := tmp_path / "one.g").write_text("v 1 a\nv 2 b\nd 1 2 e\n")
    assert not subdue_dist.cli.main(["summarize", str(path), "--out", str(tmp_path / "a.csv")])
    assert "The input has 1 edge, and a pattern has at least two." in capsys.readouterr().out
    assert (tmp_path / "a.csv").read_text().startswith("number,pattern,edges")


def test_every_output_has_all_patterns_whatever_top_is(planted, tmp_path, capsys):
    saved, table, page = (tmp_path / name for name in ("a.json", "a.csv", "a.html"))
    outputs = ["--json", saved, "--out", table, "--html", page]
    assert subdue_dist.cli.main(["summarize", *map(str, [planted[0], "--top", 2, *outputs])]) == 0
    assert capsys.readouterr().out.count(" instances of ") == 2
    patterns = json.loads(saved.read_text())["patterns"]
    rows = [*csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())]
    assert [int(row["instances"]) for row in rows] == [len(p["instances"]) for p in patterns]
    assert len(rows) == 5 and "Pattern 5" in page.read_text()
    subdue_dist.write_html(saved, again := tmp_path / "again.html")
    assert "Pattern 5" in again.read_text()
    found = subdue_dist.find(saved, planted[0]).substructures
    assert [len(each.pattern.edges) for each in found] == [int(row["edges"]) for row in rows]


def test_a_saved_summary_of_trees_makes_a_page_with_its_instances(tmp_path):
    trees = [("a", ("b", ("c",)), ("d",))] * 20
    treemine.write_json(treemine.summarize(trees), saved := tmp_path / "a.json")
    treemine.write_html(saved, page := tmp_path / "a.html", trees)
    assert "tree 0, at node 0" in page.read_text()


def fields(summary):
    return summary.bits, [(str(part), part.instances) for part in summary.patterns]


def test_a_run_that_is_stopped_again_and_again_resumes_to_the_same_result(
    planted, tmp_path, monkeypatch
):
    whole = subdue_dist.summarize(planted[0])
    batches = iter([None, "time limit"] * 1000)

    def agreed_stop(job):
        job.stopped = next(batches)
        return job.stopped

    monkeypatch.setattr(Job, "agreed_stop", agreed_stop)
    stops = 0
    while (summary := subdue_dist.summarize(planted[0], checkpoint=tmp_path / "saved")).stopped:
        stops += 1
        assert summary.patterns and stops < 100
    assert stops > 1 and fields(summary) == fields(whole)
    with pytest.raises(subdue_dist.InputError, match="differs in: input"):
        subdue_dist.summarize(nx.path_graph(3), checkpoint=tmp_path / "saved")


def test_a_run_stopped_at_once_says_so(planted, capsys):
    assert subdue_dist.cli.main(["summarize", str(planted[0]), "--time-limit", "0"]) == 3
    assert "INCOMPLETE" in capsys.readouterr().out


@pytest.mark.ranks
def test_three_ranks_give_the_same_summary(planted):
    assert fields(subdue_dist.summarize(planted[0], ranks=3)) == fields(
        subdue_dist.summarize(planted[0])
    )
    random = Random(4)
    trees = forest_with(random, [random_tree(random, 7, 6)[0] for _ in range(4)], 300, 6)
    assert fields(treemine.summarize(trees, ranks=3)) == fields(treemine.summarize(trees))
