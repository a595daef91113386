"""Every command calls an example what the input calls it."""

import json
import re
from pathlib import Path

import pytest

import subdue_dist
from subdue_dist.model.examples import NUMBERING
from tests.report.support import page, picture, subdue, texts, words

NAMES = ["0", "10", "4"]
TRIANGLES = "".join(
    f"v {a} 1\nv {b} 2\nv {c} 3\ne {a} {b} 7\ne {b} {c} 7\ne {a} {c} 7\n"
    for a, b, c in [(0, 1, 2), (3, 4, 5)]
)
COMMANDS = [
    ["discover", "--output", 3],
    ["discover", "--output", 3, "--iterations", 2],
    ["cluster"],
    ["find", "pattern.g"],
    ["classify", "pattern.g"],
    ["frequent", "--min-support", 3, "--occurrences"],
]


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("named.gspan").write_text("".join(f"t # {name}\n{TRIANGLES}" for name in NAMES))
    Path("pattern.g").write_text("v 1 1\nv 2 2\nu 1 2 7\n")
    assert subdue("convert", "named.gspan", "plain.g") == 0
    Path("plain.g").write_text(re.sub(r" *%.*", "", Path("plain.g").read_text()))


def named_in(text):
    return set(re.findall(r"[Ee]xample (\d+)", text))


def titles(path):
    return " ".join(each.get("data-title") for each in page(Path(path)).iter("template"))


@pytest.mark.parametrize("command", COMMANDS, ids=str)
@pytest.mark.parametrize("graph", ["named.gspan", "plain.g"])
def test_text_pages_and_json_agree(command, graph, capsys):
    is_named = graph == "named.gspan"
    expected = set(NAMES if is_named else "123")
    assert subdue(*command, graph, "--json", "r.json", "--html", "r.html") == 0
    report = capsys.readouterr().out
    # Some reports list only the first three instances.
    assert set(NAMES[:2] if is_named else "12") <= named_in(report) <= expected
    assert (NUMBERING in report) != is_named
    saved = Path("r.json").read_text()
    assert json.loads(saved).get("example_names") == (NAMES if is_named else None)
    assert set(re.findall(r'"example": (\d+)', saved)) == set("012")
    subdue_dist.write_html("r.json", "again.html")
    for path in "r.html", "again.html":
        assert named_in(titles(path)) == expected
        assert (NUMBERING in words(page(Path(path)))) != is_named


@pytest.mark.parametrize("command", [["grammar"], ["mdl", "pattern.g"]], ids=str)
def test_results_whose_text_names_no_example_have_the_names_too(command):
    assert subdue(*command, "named.gspan", "--json", "r.json", "--html", "r.html") == 0
    assert json.loads(Path("r.json").read_text())["example_names"] == NAMES
    assert named_in(titles("r.html")) == set(NAMES)


def test_the_folds_of_a_cross_validation_can_be_named():
    graphs = (f"t # {name} {kind}\nv 0 {kind}\n" for name, kind in zip("7935", "0101", strict=True))
    Path("classes.gspan").write_text("".join(graphs))
    assert subdue("learn", "classes.gspan", "--folds", 2, "--json", "r.json") == 0
    assert json.loads(Path("r.json").read_text())["example_names"] == list("7935")


def test_a_table_of_predictions_has_both_positions_and_names():
    assert subdue("classify", "pattern.g", "named.gspan", "--out", "r.csv") == 0
    assert Path("r.csv").read_text().splitlines() == [
        "example,example_name,predicted,actual",
        *(f"{position},{name},positive," for position, name in enumerate(NAMES)),
    ]


def test_a_picture_names_and_picks_examples():
    assert subdue("draw", "named.gspan", "all.svg") == 0
    assert named_in(" ".join(texts(picture(Path("all.svg"))))) == set(NAMES)
    Path("named.gspan").write_text("t # 5\nv 0 1\nt # 1\nv 0 2\n")
    for option, label in ("--example", "1"), ("--example-name", "2"):
        assert subdue("draw", "named.gspan", "one.svg", option, 1) == 0
        assert texts(picture(Path("one.svg")))[0] == label
    assert subdue("draw", "named.gspan", "one.svg", "--example-name", 2) == 2
