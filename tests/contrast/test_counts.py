"""Wherever the input has classes, listed patterns come with their count in each."""

import json
from dataclasses import replace

import subdue_dist
import treemine
from subdue_dist import Edge, Pattern
from tests.definitions import make_graph
from treemine.cli import main as treemine_main

PATH = Pattern(("a", "b", "c"), (Edge(0, 1, "x", False), Edge(1, 2, "x", False)))
OTHER = Pattern(("d", "d"), (Edge(0, 1, "y", False),))
GRAPH = replace(make_graph([PATH, OTHER, PATH, PATH]), classes=tuple("pqpq"))


def test_top_subtrees(tmp_path, capsys):
    path, page = tmp_path / "trees.asc", tmp_path / "page.html"
    path.write_text("p 1 1 5 A B -1 B -1\nq 2 2 1 C\np 3 3 3 A B -1\nq 4 4 3 A B -1\n")
    [top] = treemine.mine(path, min_support=3).summary.top
    assert top.counts == {"p": 2, "q": 1} and top.to_row()["count_p"] == 2
    assert not treemine_main(["mine", str(path), "--min-support", "3", "--html", str(page)])
    for shown in (capsys.readouterr().out, page.read_text()):
        assert "In 2 of class p and 1 of class q." in shown


def test_substructures_of_every_iteration(tmp_path):
    result = subdue_dist.discover(GRAPH, iterations=2, nsubs=1)
    assert (result.rows()[0]["count_p"], result.rows()[0]["count_q"]) == (2, 1)
    subdue_dist.write_json(result, tmp_path / "result.json")
    first = json.loads((tmp_path / "result.json").read_text())["iterations"][0]
    assert first["substructures"][0]["counts"]["classes"] == {"p": 2, "q": 1}


def test_frequent_subgraphs_and_their_lines(tmp_path):
    graph = replace(GRAPH, classes=("5%", '"q', "5%", '"q'))
    for occurrences in (False, True):
        with subdue_dist.frequent_subgraphs(graph, 1, occurrences=occurrences) as mining:
            listed = [*mining, *mining.summary.top]
            subdue_dist.write_html(mining.summary, tmp_path / "page.html")
        counts = {(each.examples, *each.counts.items()) for each in listed}
        assert counts == {((0, 2, 3), ('"q', 1), ("5%", 2)), ((1,), ('"q', 1), ("5%", 0))}
    assert "2 of class 5%." in (tmp_path / "page.html").read_text()
