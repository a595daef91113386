"""The registry of result kinds: adding one, and opening results that were saved without one."""

import csv
import json
import sys
from importlib import import_module
from pathlib import Path

import lazy_loader
import pytest

import subdue_dist
from subdue_dist.report.saved import _KIND_BY_KEY, with_kind
from tests.report.support import HOUSES, page, picture, subdue, texts, treemine, two_classes, words

KIND = """
from dataclasses import dataclass

from subdue_dist.common.pictures.diagram import Diagram, Node
from subdue_dist.common.pictures.report import Card, Report
from subdue_dist.common.results.result import Result


@dataclass(frozen=True)
class Labels(Result):
    kind = "labels"

    labels: tuple[str, ...]
    stopped: str | None

    def rows(self):
        return [{"label": label, "length": len(label)} for label in self.labels]

    def to_fields(self):
        return self.header() | {"labels": self.labels}


def text(result):
    yield f"{len(result.labels)} labels"


def page(document, data):
    cards = [Card("A label", Diagram([Node(each)]), 1, [each]) for each in document["labels"]]
    return Report("labels", "Labels", "All that are in use.", cards, len(cards), "sorted", "nodes")
"""
COMMAND = """
from subdue_dist.common.cli.flags import add_options, given
from subdue_dist.common.cli.outputs import add_outputs
from {package}.commands.outputs import {outputs}
from {package}.formats import *
from {package}.report.kinds.labels import Labels


def add_arguments(parser):
    parser.add_argument({input})
    add_options(parser, ReadOptions)
    add_outputs(parser, table="label")


def run(job, args):
    outputs = {outputs}(job, args)
    outputs.write(Labels(tuple(sorted({data}.labels)), job.stopped))
"""
PROGRAMS = {
    "subdue_dist": {
        "outputs": "GraphOutputs",
        "input": "'graph'",
        "data": "load_graph(outputs.source, given(args, ReadOptions))",
    },
    "treemine": {
        "outputs": "TreeOutputs",
        "input": "'inputs', nargs='+'",
        "data": "outputs.forest()",
    },
}


@pytest.fixture(params=PROGRAMS)
def extended(request, tmp_path, monkeypatch):
    """A program with a new kind and its command, added as docs/methods/architecture.md says."""
    name = request.param
    kinds, commands = import_module(f"{name}.report.kinds"), import_module(f"{name}.commands")
    for package, source in (
        (kinds, KIND),
        (commands, COMMAND.format(package=name, **PROGRAMS[name])),
    ):
        (folder := tmp_path / package.__name__).mkdir()
        (folder / "labels.py").write_text(source)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
    stub = tmp_path / "__init__.pyi"
    stub.write_text(Path(f"{kinds.__file__}i").read_text() + "from . import labels as labels\n")
    getter, _, names = lazy_loader.attach_stub(kinds.__name__, str(stub))
    monkeypatch.setattr(kinds, "__getattr__", getter)
    monkeypatch.setattr(kinds, "__all__", names)
    monkeypatch.setitem(commands.SUMMARIES, "labels", "list the labels")
    getter, _, _ = lazy_loader.attach(commands.__name__, submodules=commands.SUMMARIES)
    monkeypatch.setattr(commands, "__getattr__", getter)
    monkeypatch.chdir(tmp_path)
    yield import_module(name)
    for package in kinds, commands:
        del sys.modules[f"{package.__name__}.labels"], package.labels


def test_a_new_kind_is_one_module_and_one_registration(extended, capsys):
    run, data = (subdue, Path("in.g")) if extended is subdue_dist else (treemine, Path("in.ptb"))
    data.write_text("v 1 =a\nv 2 b\nu 1 2 b\n" if run is subdue else "(=a (b))\n")
    assert run("labels", data, "--json", "r.json", "--html", "r.html", "--out", "r.csv") == 0
    assert capsys.readouterr().out == "2 labels\n"
    saved = json.loads(Path("r.json").read_text())
    assert saved == {"format": 1, "kind": "labels", "stopped": None, "labels": ["=a", "b"]}
    table = list(csv.reader(Path("r.csv").read_text().splitlines()))
    assert table == [["label", "length"], ["'=a", "2"], ["b", "1"]]
    assert f"Labels in {data}" in words(page(Path("r.html")))

    assert run("draw", "r.json", "r.svg") == 0
    assert {"=a", "b"} <= {*texts(picture(Path("r.svg")))}
    extended.write_html("r.json", "again.html")
    assert "All that are in use." in words(page(Path("again.html")))
    assert "=a" in extended.report.kinds.labels.Labels(("=a",), None)._repr_svg_()

    for outputs in ["--out", data], ["--json", "-", "--out", "-"], ["--out", "no/r.csv"]:
        assert run("labels", data, *outputs) == 2


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A folder with a result of each kind."""
    folder = tmp_path_factory.mktemp("saved")
    doors, house, model = two_classes(folder / "doors.g"), folder / "house.g", folder / "classifier"
    commands = {
        "discovery": ["discover", HOUSES, "--out", house],
        "clustering": ["cluster", HOUSES],
        "grammar": ["grammar", HOUSES],
        "training": ["learn", doors, "--out", model],
        "classification": ["classify", model, doors],
        "finding": ["find", house, HOUSES],
        "match": ["match", house, house],
        "frequent": ["frequent", HOUSES, "--min-support", 12, "--out", folder / "lines.jsonl"],
    }
    for kind, command in commands.items():
        assert subdue(*command, "--json", folder / kind) == 0
    return folder


@pytest.mark.parametrize("kind", sorted(_KIND_BY_KEY.values()))
def test_a_result_that_was_saved_without_its_kind_opens(kind, saved, tmp_path):
    document = json.loads((saved / kind).read_text())
    assert document.pop("kind") == kind
    assert with_kind(document)["kind"] == kind
    (old := tmp_path / "old.json").write_text(json.dumps(document | {"format": 1}))
    for source, name in (saved / kind, "new"), (old, "old"):
        assert subdue("draw", source, tmp_path / f"{name}.svg") == 0
        subdue_dist.write_html(source, tmp_path / f"{name}.html")
    for suffix in "svg", "html":
        assert (tmp_path / f"old.{suffix}").read_text() == (tmp_path / f"new.{suffix}").read_text()
    assert page(tmp_path / "old.html").find_class("card")


@pytest.mark.parametrize("name", ["house.g", "lines.jsonl"])
def test_what_out_wrote_makes_a_page(name, saved, tmp_path):
    subdue_dist.write_html(saved / name, tmp_path / "page.html")
    shown = page(tmp_path / "page.html")
    assert "block" in texts(shown.find_class("card")[0])
    assert "Complete." not in words(shown)


@pytest.mark.parametrize("option", ["--json", "--out"])
def test_what_treemine_saves_makes_a_page_and_a_picture(option, tmp_path):
    (forest := tmp_path / "forest.ptb").write_text("(A (B) (C))\n(A (B) (C) (D))\n")
    assert treemine(forest, "--min-support", 2, option, tmp_path / "saved") == 0
    assert treemine("draw", tmp_path / "saved", tmp_path / "a.svg") == 0
    assert {"A", "B", "C"} < {*texts(picture(tmp_path / "a.svg"))}
    import_module("treemine").write_html(tmp_path / "saved", tmp_path / "a.html", source=forest)
    shown = page(tmp_path / "a.html")
    assert texts(shown.find_class("drawing")[0]) == ["A", "B", "C"]
    assert len(shown.findall(".//template")) == (2 if option == "--json" else 0)


@pytest.mark.parametrize("name", ["discovery", "finding", "frequent", "lines.jsonl"])
def test_sorting_the_keys_of_a_saved_file_changes_nothing(name, saved, tmp_path):
    lines = (saved / name).read_text().splitlines()
    rewritten = "".join(f"{json.dumps(json.loads(line), sort_keys=True)}\r\n" for line in lines)
    (tmp_path / "sorted").write_text(rewritten)
    assert subdue("draw", saved / name, tmp_path / "a.dot") == 0
    assert subdue("draw", tmp_path / "sorted", tmp_path / "b.dot") == 0
    assert (tmp_path / "a.dot").read_text() == (tmp_path / "b.dot").read_text()


@pytest.mark.parametrize("run", [subdue, treemine])
def test_a_listing_is_drawn_alike_from_csv_and_json_lines(run, tmp_path):
    data = tmp_path / ("in.gspan" if run is subdue else "in.ptb")
    graphs = "t # 7\nv 0 =a\nv 1 b,c\ne 0 1 x\nt # 3\nv 0 =a\nv 1 b,c\ne 0 1 x\n"
    data.write_text(graphs if run is subdue else "(=a (b,c))\n" * 2)
    command = ["frequent" if run is subdue else "mine", data, "--min-support", 2, "--occurrences"]
    drawn = []
    for name in "out.csv", "out.jsonl":
        assert run(*command, "--out", tmp_path / name) == 0
        assert run("draw", tmp_path / name, tmp_path / "a.svg") == 0
        drawn.append(texts(picture(tmp_path / "a.svg")))
    assert [each.pop(0) for each in drawn] == ["Line 2", "Line 1"]
    assert drawn[0] == drawn[1]
    assert {"=a", "b,c"} < {*drawn[0]}
