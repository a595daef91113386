import json
import subprocess
import sys

import networkx as nx
import pytest

from subdue_dist import UsageError, frequent_subgraphs
from subdue_dist.cli import main
from subdue_dist.common.mpi.job import Job
from subdue_dist.formats import save_graph
from subdue_dist.frequent import search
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


def test_the_summary_counts_examples_from_one_like_every_report(capsys, molecules):
    out, _ = frequent(capsys, molecules, "--min-support", 2, "--occurrences")
    assert "in example 1: 70, 5" in out and "in example 2: " in out
