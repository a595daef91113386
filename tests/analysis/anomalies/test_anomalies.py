"""Planted faults are listed once each, with true counts, and ordinary variation is not."""

import csv
import json
import random
import re
from math import log2

import networkx
import pytest

import subdue_dist
import subdue_dist.cli
import treemine
import treemine.cli
from subdue_dist.model.embeddings import Variant

ORDERS = 200


def shop(seed, faults=()):
    """Orders that share products. A third have a note. Order i has the i-th fault."""
    rng, graph = random.Random(seed), networkx.MultiDiGraph()
    graph.add_nodes_from((f"p{n}" for n in range(6)), label="product")
    for n in range(ORDERS):
        fault = faults[n] if n < len(faults) else None
        order, bill, clerk, other = (f"{name}{n}" for name in "obcx")
        graph.add_node(order, label="order")
        graph.add_node(bill, label="draft" if fault == "vertex" else "bill")
        graph.add_node(clerk, label="clerk")
        edges = [(order, f"p{rng.randrange(6)}", "of"), (order, bill, "billed")]
        edges += [(clerk, order, "voids" if fault == "edge" else "takes")]
        edges += [(clerk, bill, "signs")] * (fault != "missing")
        if fault == "added" or rng.random() < 0.3:
            graph.add_node(other, label="refund" if fault == "added" else "note")
            edges.append((bill, other, "pays" if fault == "added" else "has"))
        for source, target, label in edges:
            graph.add_edge(source, target, label=label)
    return graph


def write_records(path, seed, spoil=lambda rows: None):
    rng = random.Random(seed)
    rows = [
        {"id": n, "user": {"name": "u"}, "tags": [{"v": 1} for _ in range(rng.randint(1, 3))]}
        | rng.choice([{"order": {"sum": 1, "paid": True}}, {"visit": {"page": "p", "ms": 1}}])
        | ({"note": "x"} if rng.random() < 0.3 else {})
        for n in range(300)
    ]
    spoil(rows)
    path.write_text(json.dumps(rows))
    return path


def spoil(rows):
    del rows[3]["user"]
    rows[5]["id"] = rows[9]["id"] = "7"
    rows[12]["tags"][0]["<b>"] = 1
    rows[20]["tags"], rows[21]["tags"] = [], [{"v": 1}] * 40


@pytest.mark.parametrize("seed", range(4))
def test_each_fault_of_a_graph_is_listed_once_and_its_edits_are_true(seed):
    graph = shop(seed, ["vertex", "edge", "missing", "added"])
    result = subdue_dist.anomalies(graph)
    kinds = [
        (next(v for v in each.vertices if v and v[0] == "o"), each.deviations[0].kind)
        for each in result.anomalies
    ]
    assert sorted(kinds) == [
        *(("o0", "changed"), ("o1", "changed"), ("o2", "missing"), ("o3", "added"))
    ]
    edges = set(graph.edges(data="label"))
    for each in result.anomalies:
        pattern, ids = result.patterns[each.pattern].pattern, each.vertices
        form = Variant.edited(pattern, each.edits)
        assert form.vertices == tuple(graph.nodes[id_]["label"] for id_ in ids)
        assert {(ids[e.source], ids[e.target], e.label) for e in form.edges if e} <= edges
        counts = each.deviations[0].counts
        assert counts.same == 1 and ORDERS - 4 < counts.total <= ORDERS
        assert each.score == pytest.approx(log2(counts.total))


@pytest.mark.parametrize("seed", range(3))
def test_ordinary_variation_is_no_anomaly(seed, tmp_path, capfd):
    assert not subdue_dist.anomalies(shop(seed)).anomalies
    assert treemine.cli.main(["anomalies", str(write_records(tmp_path / "r.json", seed))]) == 0
    assert "Nothing stands out." in capfd.readouterr().out


def test_records_are_judged_by_keys_and_types_but_not_by_lengths(tmp_path):
    path = write_records(tmp_path / "r.json", 0, spoil)
    result = treemine.anomalies(path)
    groups = {group[0].deviations[0].kind: [x.tree for x in group] for group in result.groups()}
    assert groups == {"missing": [3], "changed": [5, 9], "added": [12]}
    assert "299 of 300 records have user; record 3 lacks it." in [x.text for x in result.anomalies]
    assert {each.tree for each in treemine.anomalies(path, types=False).anomalies} == {3, 12}


def test_a_fault_that_became_common_is_found_against_normal_data():
    spoiled = shop(1, ["missing"] * 80)
    assert not subdue_dist.anomalies(spoiled).anomalies
    result = subdue_dist.anomalies(spoiled, normal=shop(2))
    assert len(result.groups()) == 1 and len(result.anomalies) == 80
    assert result.anomalies[0].score == pytest.approx(log2(ORDERS + 1))
    assert result.anomalies[0].text.startswith(f"In the normal data, {ORDERS} of {ORDERS} ")
    assert {f"c{n}" for n in range(80)} <= {v for x in result.anomalies for v in x.vertices}


def test_a_sentence_says_which_places_it_counts_and_how_common_the_edge_is_elsewhere():
    sale, gift = ("sale", ("item", ("price",), ("tax",))), ("gift", ("item", ("bow",), ("card",)))
    odd = ("sale", ("item", ("price",), ("tax",), ("bow",)))
    result = treemine.anomalies([sale] * 99 + [gift] * 50 + [odd])
    [found] = result.anomalies
    assert found.text == (
        f"99 of 100 item nodes in places like pattern {found.pattern + 1} have no child bow; tree "
        "149 at node 1 has one. The whole input has 51 such pairs of parent and child."
    )


def test_one_odd_record_does_not_fill_the_report(tmp_path, capfd):
    usual = "(r (p (a) (b) (c)))\n" * 200 + "(s (q (x) (y) (z)))\n" * 200
    odd = "(t (r (p (a) (b) (odd))) (s (q (x) (y) (new))))\n" + "(r (p (a) (b)))\n" * 2
    (path := tmp_path / "a.ptb").write_text(usual + odd)
    trees = [group[0].tree for group in treemine.anomalies(path).groups()]
    assert trees[:2] == [400, 400] and trees[-1] == 401
    assert treemine.cli.main(["anomalies", str(path), "--top", "2"]) == 0
    report = capfd.readouterr().out
    assert re.findall(r"^(\d+)\. ", report, re.M) == ["1", str(len(trees))]
    assert re.search(r"Anomal\w+ 2\b.* the same tree", report)


def test_a_pattern_of_few_instances_sets_no_norm_beside_a_common_one():
    usual, rare = ("a", ("b",), ("c",), ("d",)), ("x", ("y",), ("z",), ("w",))
    counts = [len(treemine.anomalies([usual] * 100 + [rare] * n).patterns) for n in (14, 15)]
    assert counts == [1, 2]


def test_a_handful_of_examples_has_a_norm():
    whole, cut = ("a", ("b",), ("c",), ("d",)), ("a", ("b",), ("c",))
    assert [each.tree for each in treemine.anomalies([whole] * 6 + [cut]).anomalies] == [6]
    assert not treemine.anomalies([("a",)]).anomalies
    assert not subdue_dist.anomalies(networkx.empty_graph(3)).anomalies


def test_commands_write_every_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_records(tmp_path / "r.json", 0, spoil)
    networkx.write_graphml(shop(0, ["vertex", "edge", "missing", "added"]), "g.graphml")
    for main, data in (treemine.cli.main, "r.json"), (subdue_dist.cli.main, "g.graphml"):
        outputs = ["--json", "a.json", "--out", "a.csv", "--html", "a.html"]
        assert main(["anomalies", data, *outputs]) == 0
        found = json.loads((tmp_path / "a.json").read_text())["anomalies"]
        with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
            assert [row["text"] for row in csv.DictReader(file)] == [x["text"] for x in found]
        assert len(found) == 4 and "no <b>" not in (tmp_path / "a.html").read_text()
        assert main(["draw", "a.json", "a.svg"]) == 0
        assert "missing" in (tmp_path / "a.svg").read_text()
        assert main(["anomalies", "a.json", "--normal", data, "--json", data]) != 0


def test_a_stopped_run_resumes_to_the_same_result(tmp_path):
    graph = shop(0, ["vertex", "added"])
    assert subdue_dist.anomalies(graph, time_limit=0, checkpoint=tmp_path).stopped
    resumed = subdue_dist.anomalies(graph, checkpoint=tmp_path)
    assert not resumed.stopped and resumed.rows() == subdue_dist.anomalies(graph).rows() != []


@pytest.mark.ranks
def test_ranks_change_nothing(tmp_path):
    graph, path = shop(0, ["vertex", "added"]), write_records(tmp_path / "r.json", 0, spoil)
    serial, spread = (subdue_dist.anomalies(graph, normal=shop(1), ranks=n) for n in (1, 3))
    assert serial.rows() == spread.rows() != []
    assert treemine.anomalies(path).rows() == treemine.anomalies(path, ranks=2).rows() != []
