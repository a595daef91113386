import csv
import json
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from subdue_dist import UsageError, frequent_subgraphs
from subdue_dist.cli import main
from subdue_dist.common.mining import driver
from subdue_dist.common.mpi.job import Execution, Job
from subdue_dist.common.mpi.tasks import SliceResult
from subdue_dist.formats import load_graph, save_graph
from subdue_dist.frequent import search
from subdue_dist.frequent.migration import upgraded
from subdue_dist.frequent.mining import SubgraphListing
from subdue_dist.frequent.query import Query
from subdue_dist.frequent.result import Occurrences
from subdue_dist.model.pattern import Edge, Pattern
from tests.frequent.brute_force import graph_of

MOLECULES = """\
t # 0
v 70 C
v 5 O
v 9 "N ""é"" 2"
e 70 5 double
e 9 70 single
t # 1
v 3 O
v 2 C
v 1 O
e 3 2 double
e 1 2 double
t # 2
v 0 C
"""


@pytest.fixture
def molecules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.gspan").write_text(MOLECULES, encoding="utf-8")
    return "in.gspan"


def frequent(capsys, *arguments, status=0):
    assert main(["frequent", *map(str, arguments), "--quiet"]) == status
    return capsys.readouterr()


def test_a_json_line_has_the_examples_and_the_occurrences_in_the_inputs_ids(capsys, molecules):
    out, summary = frequent(
        capsys, molecules, "--min-support", "50%", "--occurrences", "--out", "-"
    )
    places = [(0, [70, 5]), (1, [2, 3]), (1, [2, 1])]
    assert json.loads(out) == {
        "vertices": ["C", "O"],
        "edges": [{"source": 0, "target": 1, "label": "double", "directed": False}],
        "support": 2,
        "examples": [0, 1],
        "count": 3,
        "complete": True,
        "occurrences": [{"example": example, "vertices": ids} for example, ids in places],
    }
    assert summary.startswith("1 frequent subgraph in at least 2 of 3 examples, with 1 edge.\n")
    assert "support = 2, occurrences = 3\n" in summary


def test_gspan_output_holds_what_the_json_lines_do(capsys, molecules, tmp_path):
    for name in ("out.gspan", "out.jsonl"):
        frequent(capsys, molecules, "--directed", "--min-support", 1, "--out", name)
    expected = ""
    for number, line in enumerate((tmp_path / "out.jsonl").read_bytes().splitlines()):
        fields = json.loads(line)
        expected += f"t # {number} * {fields['support']}\n"
        expected += "".join(f"v {at} {label}\n" for at, label in enumerate(fields["vertices"]))
        expected += "".join("e {source} {target} {label}\n".format(**e) for e in fields["edges"])
        expected += f"x: {' '.join(map(str, fields['examples']))}\n\n"
    assert number == 4
    quoted = expected.replace('N "é" 2', '"N ""é"" 2"')
    assert (tmp_path / "out.gspan").read_text(encoding="utf-8") == quoted


def test_labels_of_any_length_and_content_are_written_whole():
    labels = ("x" * 2_000_000, 'a"\\\n\u2028\x85', "")
    example = Pattern(labels, (Edge(0, 1, labels[1], True), Edge(2, 1, "", False)))
    [found] = frequent_subgraphs(graph_of([example]), 1, keep="maximal")
    assert sorted(found.pattern.vertices) == sorted(labels)
    assert sorted(edge.label for edge in found.pattern.edges) == ["", labels[1]]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--min-support", 9], "The input has only 3 examples. --min-support 2 would give some."),
        (["--min-support", 3], "No edge is in 3 examples with the same labels. --min-support 2 "),
        (["--min-support", 2, "--minsize", 3], "bounds on size. --min-support 1 would give some."),
        (["--min-support", 2, "--minsize", 4], "Even --min-support 1 gives none"),
    ],
)
def test_an_empty_answer_says_why(capsys, molecules, options, advice):
    assert advice in frequent(capsys, molecules, *options).out


def test_a_graph_without_edges():
    assert "no edges" in frequent_subgraphs(nx.empty_graph(3)).summary.remarks[-1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--minsize", 5, "--maxsize", 3], "more than maxsize"),
        (["--minsize", 5, "--max-edges", 3], "more than max-edges"),
        (["--min-support", 0.1], "write 10%"),
        (["--out", "in.gspan"], "would overwrite"),
        (["--out", "-", "--json", "-"], "only one"),
        (["--out", "out.gspan", "--occurrences"], "no place for --occurrences"),
        (["--out", "no/such/folder.jsonl"], "folder.jsonl"),
    ],
)
def test_bad_usage_gets_one_message(capsys, molecules, options, cause):
    out, error = frequent(capsys, molecules, *options, status=2)
    assert not out and cause in error and error.count("\n") == 1


def test_mixed_directions_are_not_lost_in_gspans_format(capsys, tmp_path):
    (tmp_path / "mixed.g").write_text("v 1 a\nv 2 b\nd 1 2 x\nu 1 2 x\n")
    _, error = frequent(capsys, tmp_path / "mixed.g", "--out", tmp_path / "out.lg", status=2)
    assert "cannot mix" in error


def test_the_default_threshold_halves_until_there_are_enough():
    graphs = [nx.complete_graph(6)] * 2 + [nx.path_graph(3)] * 14
    summary = frequent_subgraphs(graphs).summary
    assert (summary.query.min_support, summary.query.max_edges, summary.count) == (2, None, 142)
    assert frequent_subgraphs(graphs[:4]).summary.query.min_support == 2


def test_the_default_bounds_a_search_that_would_not_end():
    summary = frequent_subgraphs([nx.grid_2d_graph(9, 9)] * 2, top=1).summary
    assert max(summary.by_edges) == summary.query.max_edges >= 4
    assert f"--max-edges {summary.query.max_edges}" in summary.remarks[0]


def test_the_api_is_lazy():
    with frequent_subgraphs(nx.grid_2d_graph(9, 9), 1) as endless:
        assert next(endless).examples == (0,)
    with pytest.raises(UsageError, match="closed"):
        _ = endless.summary


def test_a_stopped_run_resumes(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, 4))
    example = Pattern(("a",) * 12, tuple(Edge(*pair, "x", False) for pair in grid.edges))
    save_graph(graph_of([example]), "grid.gspan")
    common = ["grid.gspan", "--min-support", 1, "--json", "-", "--out"]
    whole = frequent(capsys, *common, "whole.jsonl").out

    def stop_at_once(job):
        job.stopped = "time limit" if next(calls) > 2 else None
        return job.stopped

    with monkeypatch.context() as patch:
        calls = iter(range(10**9))
        patch.setattr(search, "SLICE", 1000)
        patch.setattr(Job, "stop_reason", stop_at_once)
        part = frequent(capsys, *common, "part.jsonl", "--checkpoint", "saved", status=3).out
    assert json.loads(part)["stopped"]
    assert 0 < json.loads(part)["subgraphs"] < json.loads(whole)["subgraphs"]
    assert frequent(capsys, *common, "rest.jsonl", "--checkpoint", "saved").out == whole
    lines = [(tmp_path / f"{name}.jsonl").read_text().splitlines() for name in ("whole", "rest")]
    assert sorted(lines[0]) == sorted(lines[1])


@pytest.mark.ranks
def test_more_ranks_than_tasks_give_the_same_summary(capsys, molecules):
    serial = frequent(capsys, molecules, "--json", "-").out
    program = "import sys; from subdue_dist.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "frequent", molecules, "--json", "-", "--ranks", "3"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == serial


NAMED = MOLECULES.replace("t # 0", "t # 10").replace("t # 1\n", "t # 4\n")


def test_every_output_names_examples_as_the_input_does(capsys, molecules, tmp_path):
    (tmp_path / molecules).write_text(NAMED, encoding="utf-8")
    common = molecules, "--min-support", 2
    line, text = frequent(capsys, *common, "--occurrences", "--out", "-")
    fields = json.loads(line)
    assert (fields["examples"], fields["example_names"]) == ([0, 1], ["10", "4"])
    assert [at["example_name"] for at in fields["occurrences"]] == ["10", "4", "4"]
    assert "in example 10: 70, 5" in text and "in example 4: " in text
    summary = json.loads(frequent(capsys, *common, "--json", "-").out)
    assert summary["example_names"] == ["10", "4", "2"] and summary["top"] == [fields]
    assert "\nx: 10 4\n" in frequent(capsys, *common, "--out", "-", "--out-format", "gspan").out
    assert next(frequent_subgraphs(molecules, 2)).example_names == ("10", "4")


@pytest.mark.parametrize("more", [[], ["--occurrences"]])
@pytest.mark.parametrize("text", [MOLECULES, NAMED], ids=["positions", "names"])
def test_csv_holds_what_the_json_lines_do(capsys, molecules, tmp_path, text, more):
    (tmp_path / molecules).write_text(text, encoding="utf-8")
    for name in ("out.CSV", "out.jsonl"):
        frequent(capsys, molecules, "--min-support", 1, *more, "--out", name)
    with (tmp_path / "out.CSV").open(encoding="utf-8", newline="") as file:
        rows = [{key: json.loads(row[key]) for key in row} for row in csv.DictReader(file)]
    assert rows == list(map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines()))
    assert len(rows) == 4


@pytest.mark.parametrize("more", [[], ["--occurrences"]])
def test_csv_has_the_counts_by_class(capsys, molecules, tmp_path, more):
    graph = replace(load_graph(molecules), classes=('a "b", c', "5%", "5%"))
    save_graph(graph, "classes.json")
    frequent(capsys, "classes.json", "--min-support", 1, *more, "--out", "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        rows = [{key: json.loads(row[key]) for key in row} for row in csv.DictReader(file)]
    assert len(rows) == 4
    for row in rows:
        assert row["counts"] == {"5%": 1 in row["examples"], 'a "b", c': 0 in row["examples"]}


def test_a_checkpoint_is_refused_once_the_examples_are_renamed(capsys, molecules, tmp_path):
    command = molecules, "--min-support", 2, "--out", "out.jsonl", "--checkpoint", "saved"
    frequent(capsys, *command)
    (tmp_path / molecules).write_text(NAMED, encoding="utf-8")
    assert "names of the examples" in frequent(capsys, *command, status=2).err


@pytest.mark.parametrize(
    ("style", "more"), [("gspan", []), ("jsonl", []), ("jsonl", ["--occurrences"])]
)
def test_lines_that_the_first_release_saved_gain_the_names(
    capsys, molecules, tmp_path, style, more
):
    command = molecules, "--min-support", 1, *more, "--out", "-", "--out-format", style
    unnamed = frequent(capsys, *command).out
    (tmp_path / molecules).write_text(NAMED, encoding="utf-8")
    saved = SliceResult(unnamed.encode(), (np.array([0, 3, 2]), []))
    output, digests = upgraded(saved, style, ("10", "4", "2"))
    assert output.decode() == frequent(capsys, *command).out != unnamed
    assert digests["sizes"] == {1: 3, 2: 2}


def test_locating_the_top_subgraphs_counts_against_the_time_limit(monkeypatch):
    monkeypatch.setattr(driver, "_LOCATING_SECONDS", 0)
    job = Job(Execution())
    graph = graph_of([Pattern(("a", "a"), (Edge(0, 1, "x", False),))] * 2)
    listing = SubgraphListing(job, graph, Query(min_support=2), None)
    listing.write(None)
    assert listing.summary().top[0].occurrences.complete
    job.stopped = "time limit"
    [top] = listing.summary().top
    assert (top.support, top.occurrences) == (2, Occurrences((), False))


def test_the_summary_lists_a_bounded_number_of_occurrences():
    graph, options = nx.complete_graph(60), {"support": "examples", "max_occurrences": 10**9}
    edges, paths = (
        frequent_subgraphs(graph, 1, max_edges=most, **options).summary.top[0].occurrences
        for most in (1, 2)
    )
    assert not paths.complete and len(paths.instances) < 20_000  # of 102,660
    assert edges.complete and len(edges.instances) == 1770
