"""The recipe for a new measure in docs/methods/architecture.md: one class and one registration."""

import json

import networkx
import pytest

from subdue_dist import UsageError, cluster, discover, mdl
from subdue_dist.cli import main
from subdue_dist.formats import save_graph
from subdue_dist.model import measures
from subdue_dist.model.measures.definition import CoverageMeasure, LengthMeasure
from tests.discovery.test_discover import planted

TRIANGLE = networkx.cycle_graph(3)


class Weighted(LengthMeasure):
    name = "weighted"
    meaning = "how many times lighter the graph gets, if an edge weighs as much as two vertices."
    unit = "Weight"

    def length(self, graph, label_count):
        return graph.vertices + 2 * graph.edges


class Margin(CoverageMeasure):
    name = "margin"
    meaning = "how many more positive examples hold it than negative ones."

    def score(self, counts, totals):
        return counts[..., 0] - counts[..., 1]


@pytest.fixture(autouse=True)
def registered():
    measures.register(Weighted())
    measures.register(Margin())
    yield
    del measures.MEASURES["weighted"], measures.MEASURES["margin"]
    del measures.LENGTH_MEASURES["weighted"]


def test_a_new_length_measure_works_from_python():
    graph, value = [TRIANGLE] * 6, 6 * 9 / (9 + 6)
    assert discover(graph, eval="weighted").substructures[0].value == value
    assert mdl(TRIANGLE, graph, eval="weighted").value == value
    assert [each.substructure.value for each in cluster(graph, eval="weighted").concepts] == [value]
    with pytest.raises(UsageError, match="mdl or size or weighted"):
        cluster(graph, eval="margin")


def test_a_new_coverage_measure_works_on_the_command_line(tmp_path, capsys):
    path = tmp_path / "graph.g"
    example = "{}\nv 1 a\nv 2 b\nd 1 2 {}\n".format
    path.write_text(example("XP", "x") * 4 + example("XP", "y") * 2 + example("XN", "z") * 3)
    assert main([str(path), "--eval", "margin", "--iterations", "0", "--json", "-"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [each["substructures"][0]["value"] for each in result["iterations"]] == [4, 2]


def test_reports_and_the_help_know_a_new_measure(tmp_path, capsys):
    graph, best, page = (str(tmp_path / name) for name in ("graph.g", "best.g", "page.html"))
    save_graph(planted(5), graph)
    assert main([graph, "--eval", "weighted", "--out", best, "--html", page]) == 0
    assert Weighted.meaning in (tmp_path / "page.html").read_text()
    assert main(["mdl", best, graph, "--eval", "weighted"]) == 0
    assert "Weight of compressed graph = " in capsys.readouterr().out
    with pytest.raises(SystemExit):
        main(["discover", "--help"])
    assert "{mdl,size,setcover,weighted,margin}" in capsys.readouterr().out
