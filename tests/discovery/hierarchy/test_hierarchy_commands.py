import json

import networkx as nx
import pytest

from subdue_dist import expand
from subdue_dist.cli import main
from subdue_dist.formats import load_graph, read_patterns, save_graph
from tests import definitions as plain
from tests.discovery.hierarchy.hierarchies import check_same


@pytest.fixture
def subdue(tmp_path, monkeypatch, capsys):
    """Runs the command beside barbells.g, and returns its report."""
    monkeypatch.chdir(tmp_path)
    save_graph(load_graph([nx.complete_graph(4)] * 30 + [nx.barbell_graph(4, 0)] * 8), "barbells.g")

    def run(*arguments, status=0):
        assert main([*arguments, "--quiet"]) == status
        return "".join(capsys.readouterr())

    return run


def test_what_is_written_is_read_again(subdue):
    report = subdue(
        "barbells.g", "-iterations", "2", "-out", "best.g", "-compress", "--json", "r.json"
    )
    assert "----- Iteration 2 -----" in report
    clique, pair = read_patterns("best.g")
    assert (len(clique.edges), pair.vertices) == (6, ("SUB_1", "SUB_1"))
    assert (
        sorted(plain.as_pattern(load_graph("barbells.g.cmp")).vertices)
        == ["SUB_1"] * 30 + ["SUB_2"] * 8
    )
    check_same(expand("r.json"), load_graph("barbells.g"))
    assert "Found 46 instances of predefined substructure 1:" in subdue(
        "barbells.g", "-ps", "best.g"
    )


def test_a_compressed_graph_gets_new_labels(subdue):
    subdue("barbells.g", "--compress")
    assert "as SUB_2." in subdue("barbells.g.cmp", "--compress")


def test_each_output_level_says_more(subdue):
    reports = [subdue("barbells.g", "-iterations", "2", "-output", level) for level in "12345"]
    assert sorted(set(map(len, reports))) == [*map(len, reports)]
    assert "% in the input: 1 2 3 4 5 6 7 8" in reports[2]


def test_cluster_and_grammar(subdue):
    assert "8 members in 8 examples, parents: SUB_1" in subdue("cluster", "barbells.g")
    concepts = json.loads(subdue("cluster", "barbells.g", "--json", "-"))["concepts"]
    assert [(each["parents"], len(each["members"])) for each in concepts] == [
        ([], 46),
        (["SUB_1"], 8),
    ]
    assert "SUB_1 -> Graph | Graph -edge- SUB_1" in subdue("grammar", "barbells.g")
    assert "|" not in subdue("grammar", "barbells.g", "--no-recursion")


def test_standard_input_has_no_name_to_compress_to(subdue):
    assert "standard input" in subdue("-", "--compress", status=2)
