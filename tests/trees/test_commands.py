import csv
import json
import random
import sys
from pathlib import Path

import pytest
from lxml import etree

from subdue_dist.common.mpi.job import Job
from tests.common.processes import TREEMINE, mpiexec, succeed
from tests.trees.definitions import forest_of, random_trees
from treemine.cli import main
from treemine.formats import save_forest
from treemine.frequent import miner
from treemine.miners.homomorphic import closure
from treemine.model.forest import Forest

RECIPES = Path(__file__).parents[2] / "examples" / "recipes.xml"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(list(map(str, arguments))) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def trees(tmp_path):
    rng = random.Random(0)
    forest = forest_of([tree for _ in range(40) for tree in random_trees(rng, nodes=10)])
    save_forest(forest, tmp_path / "trees.ptb")
    return tmp_path / "trees.ptb"


def lines(path):
    return sorted(Path(path).read_text().splitlines())


def test_help_needs_no_numba():
    code = (
        "import sys, treemine.cli as c\ntry: c.main(['--help'])\nfinally: print(list(sys.modules))"
    )
    output = succeed(sys.executable, "-c", code).stdout
    assert "--min-root-support" in output
    assert "'numpy'" not in output


def test_text_lines_and_the_summary(run):
    Path("in.txt").write_text("001 A,B,^,C,^,^\n002 A,B,^,C,^,A,B,^,C,^,^,^\n")
    summary = run("in.txt", "--min-support", "100%", "--out", "out.txt").out
    assert lines("out.txt") == ["2\t3\tA,B,^,C,^,^"]
    assert "Read 2 trees: 9 nodes, 3 labels" in summary
    assert "--min-support 2 (100% of trees)" in summary
    assert "support 2, root support 3\n   A\n   ├─ B\n   └─ C\n" in summary
    assert run("in.txt", "--out", "-").out == "2\t3\tA,B,^,C,^,^\n"


def test_occurrences_are_paths_into_the_document(run):
    options = "--split-at", "recipe", "--match", "embedded", "--unordered", "--min-support", 5
    run(RECIPES, *options, "--occurrences", "--mark", "--out", "out.jsonl")
    document, rows = etree.parse(RECIPES), list(map(json.loads, lines("out.jsonl")))
    assert {row["maximal"] for row in rows} == {True, False}
    for row in rows:
        assert (len(row["trees"]), len(row["occurrences"])) == (row["support"], row["root_support"])
        for occurrence in row["occurrences"]:
            paths = occurrence["nodes"]
            assert [document.xpath(path)[0].tag for path in paths] == row["labels"]
            assert all(paths[n].startswith(paths[p]) for n, p in enumerate(row["parents"]) if n)
            assert occurrence["root"] == paths[0]
    run("find", json.dumps(rows[0]), RECIPES, *options[:5], "--out", "found.jsonl")
    assert json.loads(*lines("found.jsonl")).items() < rows[0].items()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--min-support", 2], "single tree"),
        (["--split-at", "recipe", "--min-support", 7], "try --min-support 6 or lower"),
        (["--min-root-support", 99], "try --min-root-support 15 or lower"),
        (["--min-root-support", 9, "--min-size", 30], "Lower --min-size"),
        (["--min-support", 1, "--max-size", 2], "--keep frequent"),
    ],
)
def test_an_empty_result_says_what_to_try(run, arguments, advice):
    summary = run(RECIPES, *arguments).out
    assert "Found 0 patterns" in summary
    assert advice in summary


def test_find_says_why_there_is_nothing(run):
    assert "No node has the label oven" in run("find", "step(oven)", RECIPES).out
    assert "--match embedded" in run("find", "recipe(timer)", RECIPES).out
    assert "root support 5" in run("find", "recipe(timer)", RECIPES, "--match", "embedded").out


def test_labels_cannot_drive_the_terminal(run):
    Path("in.json").write_text(json.dumps([{"\x1b[2J": 1}] * 2))
    summary = run("in.json", "--out", "out.jsonl").out
    assert "\x1b" not in summary
    assert "\\x1b[2J" in summary
    assert "\x1b[2J" in json.loads(*lines("out.jsonl"))["labels"]


def test_the_input_is_not_overwritten(run, trees):
    before = trees.read_bytes()
    assert "would overwrite" in run(trees, "--out", trees.name, status=2).err
    assert trees.read_bytes() == before


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--min-support", 9, "--occurrences"],
        ["--match", "homomorphic", "--min-root-support", 6, "--keep", "closed"],
        ["--match", "homomorphic", "--min-support", 8, "--keep", "frequent", "--mark"],
    ],
)
def test_a_run_stopped_again_and_again_ends_as_an_unbroken_one(
    run, trees, options, monkeypatch, capsys
):
    summary = run(trees, *options, "--out", "whole.jsonl").out
    monkeypatch.setattr(miner, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(closure, "_BATCH_WORK", 40_000)
    command = [trees, *options, "--out", "part.jsonl", "--checkpoint", "saved"]
    for patience in (0, 1, 2, 3, 5):
        answers = iter([None] * patience)

        def stop_reason(job, answers=answers):
            job.stopped = job.stopped or next(answers, "time limit")
            return job.stopped

        with monkeypatch.context() as patch:
            patch.setattr(Job, "stop_reason", stop_reason)
            status = main(list(map(str, command)))
        assert status == (3 if "incomplete" in capsys.readouterr().out else 0)
        assert status or patience
        assert set(lines("part.jsonl")) <= set(lines("whole.jsonl"))
    assert run(*command).out == summary
    assert lines("part.jsonl") == lines("whole.jsonl")
    assert "differs in: max_size" in run(*command, "--max-size", 3, status=2).err


def test_csv_has_a_header_and_no_live_formula(run):
    Path("in.txt").write_text("a\t=A1,B,^,^\nb\t=A1,B,^,^\n")
    run("in.txt", "--mark", "--occurrences", "--out", "mined.csv")
    run("find", "=A1(B)", "in.txt", "--out", "found.csv")
    run("in.txt", "--min-support", 3, "--out", "empty.csv")
    [mined], [found] = (
        csv.DictReader(Path(name).read_text().splitlines()) for name in ("mined.csv", "found.csv")
    )
    assert mined == found | {"closed": "true", "maximal": "true"}
    assert [at["tree"] for at in json.loads(found.pop("occurrences"))] == ["a", "b"]
    assert found == {"support": "2", "root_support": "2", "pattern": "'=A1,B,^,^"}
    assert lines("empty.csv") == ["support,root_support,pattern"]


@pytest.mark.parametrize("command", [["mine", "--occurrences"], ["find", "A(B)"]])
def test_a_stop_in_the_middle_of_a_line_leaves_none_of_it(run, monkeypatch, command):
    Path("in.txt").write_text("a\tA,B,^,^\nb\tA,B,^,^\n")
    node_id, is_late = Forest.node_id, []

    def slow_id(forest, node):
        is_late.append(True)
        return node_id(forest, node)

    def stop_reason(job):
        job.stopped = "time limit" if is_late else None
        return job.stopped

    monkeypatch.setattr(Forest, "node_id", slow_id)
    monkeypatch.setattr(Job, "stop_reason", stop_reason)
    monkeypatch.setattr(Job, "is_stopping", lambda job: bool(is_late))
    shown = run(*command, "in.txt", "--out", "out.jsonl", status=3).out
    if command[0] == "mine":
        assert "0 patterns so far" in shown and lines("out.jsonl") == []
    else:
        assert "support 2" in shown and not Path("out.jsonl").exists()


def test_a_stop_before_any_homomorphic_pattern_says_why(run, trees, monkeypatch):
    def stop_reason(job):
        job.stopped = "time limit"
        return job.stopped

    monkeypatch.setattr(Job, "stop_reason", stop_reason)
    shown = run(trees, "--match", "homomorphic", "--min-support", 2, status=3)
    assert "--checkpoint keeps that work" in shown.err


@pytest.mark.ranks
@pytest.mark.parametrize(
    "options",
    [["--occurrences"], ["--match", "homomorphic", "--min-root-support", 3, "--keep", "closed"]],
)
def test_three_ranks_give_the_same_lines_and_summary(run, trees, options):
    summary = run(trees, *options, "--out", "one.jsonl").out
    launched = succeed(*mpiexec(3), *TREEMINE, trees, *options, "--out", "three.jsonl")
    assert launched.stdout == summary
    assert lines("three.jsonl") == lines("one.jsonl")
