"""`draw`, and drawings in a notebook."""

import io
import sys

import pytest
from lxml import etree

import subdue_dist
import treemine as trees
from tests.report.support import HOUSES, having, picture, subdue, texts, treemine, two_classes


@pytest.fixture
def out(tmp_path):
    return tmp_path / "picture.svg"


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.dot", b"digraph")]
)
def test_the_name_gives_the_format(name, start, tmp_path):
    assert subdue("draw", HOUSES, tmp_path / name, "--example", 1) == 0
    assert (tmp_path / name).read_bytes().startswith(start)
    assert treemine("draw", "--pattern", "A(B,C)", tmp_path / name) == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_graph_is_drawn_whole_or_says_what_is_left_out(out):
    assert subdue("draw", HOUSES, out) == 0
    graph = subdue_dist.formats.load_graph(HOUSES)
    assert len(having(picture(out), "node", "plain")) == graph.vertex_count
    assert len(having(picture(out), "edge")) == graph.edge_count
    assert subdue("draw", HOUSES, out, "--top", 2) == 0
    assert "Shows the first 2 of 12 examples." in texts(picture(out))


@pytest.mark.parametrize(
    ("command", "drawn"),
    [
        (["discover", "--json"], "Pattern 3"),
        (["discover", "--out"], "door"),
        (["cluster", "--json"], "Everything"),
        (["grammar", "--json"], "The start graph"),
        (["frequent", "--json"], "Pattern 1"),
        (["frequent", "--out"], "support 24, edges 1"),
        (["learn", "--json"], "Does it hold SUB_1?"),
        (["learn", "--out"], "Does it hold SUB_1?"),
    ],
)
def test_whatever_subdue_saves_can_be_drawn(command, drawn, out, tmp_path):
    name, option = command
    graph = two_classes(tmp_path / "doors.g")
    graph.write_text(graph.read_text().replace("XN", "XN" if name == "learn" else "XP"))
    assert subdue(name, graph, option, tmp_path / "saved") == 0
    assert subdue("draw", tmp_path / "saved", out) == 0
    assert drawn in texts(picture(out))


def test_a_pipe_may_bring_a_graph_or_a_result(out, capsys, monkeypatch):
    assert subdue(HOUSES, "--json", "-") == 0
    for text, drawn in [(capsys.readouterr().out, "Pattern 1"), (HOUSES.read_text(), "example 1")]:
        bytewise = io.BufferedReader(io.BytesIO(text.encode()), buffer_size=1)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(bytewise))
        assert subdue("draw", "-", out) == 0
        assert drawn in texts(picture(out))


@pytest.mark.parametrize("name", ["saved.txt", "saved.jsonl.gz"])
def test_trees_and_their_saved_patterns_can_be_drawn(name, out, tmp_path):
    forest = tmp_path / "forest.ptb"
    forest.write_text("(A (B) (C))\n(A (B) (C) (D))\n")
    assert treemine("draw", forest, out, "--tree", 1) == 0
    assert texts(picture(out)) == ["A", "B", "C", "D"]
    options = ["--min-support", 2, "--keep", "frequent", "--occurrences"]
    assert treemine(forest, *options, "--out", tmp_path / name) == 0
    assert treemine("draw", tmp_path / name, out, "--top", 1) == 0
    expected = {"Shows the best 1 of 6 patterns.", "support 2, root support 2", "A", "B", "C"}
    assert expected <= set(texts(picture(out)))


@pytest.mark.parametrize(
    ("contents", "arguments", "cause"),
    [
        ("v 1 a\n", ["a.jpg"], ".svg, .png or .dot"),
        ("v 1 a\n", ["a.svg", "--example", 2], "from 1 to 1"),
        ("v 1 a\n", ["a.svg", "--top", 1000], "from 1 to 60"),
        ("v 1 a\n", ["input", "--to", "dot"], "would overwrite"),
        ('{"format": 1, "iterations": [{"subs', ["a.svg"], "not a complete result"),
        ('{"format": 2}', ["a.svg"], "has format 2"),
        ('{"format": 1, "cost": 2}', ["a.svg"], "not a complete result"),
    ],
)
def test_what_cannot_be_drawn_is_refused(contents, arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "input").write_text(contents)
    assert subdue("draw", "input", *arguments) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == [contents]


def test_patterns_and_results_draw_themselves_or_fall_back_to_text(monkeypatch, tmp_path):
    graph = subdue_dist.formats.load_graph(two_classes(tmp_path / "doors.g"))
    found, frequent = subdue_dist.discover(graph), subdue_dist.frequent_subgraphs(graph, 2).summary
    best, training = found.substructures[0], subdue_dist.train(graph)
    summary = trees.mine([("key", ("lock",))] * 2, min_support=2).summary
    things = [graph, found, best, best.pattern, frequent, frequent.top[0]]
    things += [subdue_dist.find(best.pattern, graph), training, training.classifier]
    things += [subdue_dist.classify(training, graph), summary, summary.top[0], summary.forest]
    for thing in things:
        assert {"key", "lock", "nothing"} & set(texts(etree.fromstring(thing._repr_svg_())))
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert [thing._repr_svg_() for thing in things] == [None] * len(things)
