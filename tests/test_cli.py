import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from subdue_dist.cli import main

HOUSES = str(Path(__file__).parents[1] / "examples" / "houses.g")


def output_of(capsys, *arguments):
    assert main([*arguments, "--quiet"]) == 0
    return capsys.readouterr().out


def test_the_report_has_the_shape_of_c_subdues(capsys):
    heading = r"\((\d)\) Substructure: value = [\d.]+, pos instances = \d+, neg instances = 0\n"
    body = r"  Graph\(\d+v,\d+e\):\n(?:    v \d+ \w+\n)+(?:    [du] \d+ \d+ \w+\n)+\n"
    assert re.findall(heading + body, output_of(capsys, HOUSES)) == ["1", "2", "3"]


def test_c_subdues_spellings_work_on_either_side_of_the_file(capsys):
    ours = output_of(
        capsys, HOUSES, "--eval", "size", "--nsubs", "2", "--undirected", "--json", "-"
    )
    theirs = output_of(capsys, "-eval", "2", "-undirected", HOUSES, "-nsubs", "2", "--json", "-")
    assert ours == theirs
    substructures = json.loads(ours)["iterations"][0]["substructures"]
    assert len(substructures) == 2
    assert not any(edge["directed"] for edge in substructures[0]["edges"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-inc"], "-inc is not supported"),
        (["--beam", "0"], "beam must be"),
        (["--minsize", "9", "--maxsize", "3"], "more than maxsize"),
        (["--json", "/no/such/folder/out.json"], "out.json"),
    ],
)
def test_bad_usage_gets_one_message(capsys, options, cause):
    assert main([HOUSES, *options]) == 2
    out, error = capsys.readouterr()
    assert not out and cause in error and error.count("\n") == 1


def test_a_run_stopped_at_once_says_so(capsys):
    assert main([HOUSES, "--time-limit", "0", "--json", "-"]) == 3
    assert json.loads(capsys.readouterr().out)["stopped"] == "time limit"


def test_the_usage_names_only_what_must_be_given(capsys):
    with pytest.raises(SystemExit):
        main(["partition", "--help"])
    usage = capsys.readouterr().out.splitlines()[0]
    assert usage == "usage: subdue partition [options] --parts P --out DIR graph"


def test_help_does_not_import_numba():
    code = """
import contextlib, sys
from subdue_dist.cli import PROGRAM, main
for command in PROGRAM.commands:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
assert not {"numba", "numpy", "networkx"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.ranks
def test_the_same_command_gives_the_same_bytes():
    command = [Path(sys.executable).with_name("subdue"), HOUSES, "--ranks", "2", "--parts", "2"]
    first, second = (subprocess.check_output([*command, "--json", "-"]) for _ in range(2))
    assert first == second
    assert json.loads(first)["iterations"][0]["parts"] == 2


@pytest.mark.parametrize(
    "command",
    [
        "mine.g --json mine.g",
        "mine.g --out ./link.g",
        "other.g --ps mine.g --out mine.g",
        "other.g --json new --out new",
        "other.g --compress --json other.g.cmp",
        "cluster mine.g --json mine.g",
        "grammar mine.g --html mine.g",
        "find mine.g other.g --json mine.g",
        "match other.g mine.g --json mine.g",
    ],
)
def test_no_output_replaces_another_file_of_the_run(capsys, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    for name in ("mine.g", "other.g"):
        Path(name).write_text("v 1 a\nd 1 1 x\n")
    Path("link.g").symlink_to("mine.g")
    assert main(command.split()) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert Path("mine.g").read_text() == "v 1 a\nd 1 1 x\n"


@pytest.mark.parametrize("command", [["discover", "--output", "3"], ["cluster"]])
def test_labels_and_ids_cannot_steer_the_terminal(capsys, tmp_path, command):
    rows = "".join(f'"a\n{n}",b{n},\x1b[2J\n' for n in range(9))
    (tmp_path / "g.csv").write_text(f"source,target,label\n{rows}")
    report = output_of(capsys, *command, str(tmp_path / "g.csv"))
    assert r"\x1b[2J" in report and r"a\n0" in report and "\x1b" not in report


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ([], "Nothing that was found compresses the graph."),
        (["--maxsize", "1"], "under --maxsize 1"),
        (["--minsize", "9"], "reached --minsize"),
    ],
)
def test_the_report_says_why_there_is_nothing_of_use(capsys, tmp_path, options, sentence):
    (tmp_path / "g.g").write_text("v 1 a\nv 2 b\nv 3 c\nd 1 2 x\nd 2 3 y\n")
    assert sentence in output_of(capsys, str(tmp_path / "g.g"), *options)
    assert sentence not in output_of(capsys, HOUSES)


@pytest.mark.parametrize("command", ["discover", "cluster"])
def test_a_search_needs_a_positive_example(capsys, tmp_path, command):
    (tmp_path / "g.g").write_text("XN\nv 1 a\nd 1 1 x\n")
    assert main([command, str(tmp_path / "g.g")]) == 2
    assert "every example is negative" in capsys.readouterr().err
