import json

import networkx as nx

import treemine
from subdue_dist import find
from subdue_dist.cli import main as subdue_main
from treemine.cli import main as treemine_main


def test_examples_that_lack_a_pattern():
    graphs = [nx.wheel_graph(5), nx.path_graph(4), nx.cycle_graph(3), nx.path_graph(2)]
    patterns = [nx.cycle_graph(3), nx.path_graph(3), nx.complete_graph(6)]
    for overlap in (False, True):
        found = find(patterns, graphs, invert=True, overlap=overlap)
        assert found.lacking == ((1, 3), (3,), (0, 1, 2, 3))
    assert [row["example"] for row in found.rows()] == [1, 3, 3, 0, 1, 2, 3]
    assert find(patterns[0], graphs, invert=True, threshold=0.2).lacking == ((3,),)


def test_the_commands_give_the_inputs_own_names(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.smi").write_text("CCO ethanol\nCC ethane\n")
    assert subdue_main(["find", "CO", "m.smi", "--invert", "--json", "out.json"]) == 0
    report = "  example ethane\nThe pattern is missing from 1 of 2 examples.\n"
    assert capsys.readouterr().out == report
    (found,) = json.loads((tmp_path / "out.json").read_text())["substructures"]
    assert (found["lacking"], found["lacking_names"]) == ([1], ["ethane"])
    (tmp_path / "t.asc").write_text("50 50 3 A B -1\n51 51 3 A C -1\n")
    assert treemine_main(["find", "A(B)", "t.asc", "--invert", "--out", "out.csv"]) == 0
    assert capsys.readouterr().out == "tree 51\nThe pattern is missing from 1 of 2 trees.\n"
    assert (tmp_path / "out.csv").read_text() == "tree\n51\n"


def test_trees_that_lack_a_pattern():
    trees = [("A", ("B",)), ("A", ("C", ("B",))), ("B",)]
    assert treemine.find("A(B)", trees, invert=True) == [1, 2]
    assert treemine.find("A(B)", trees, invert=True, match="embedded") == [2]
