"""What holds across formats: options, the registry, and files that other commands wrote."""

import csv
from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

import treemine
from subdue_dist.common.arrays import number_labels
from subdue_dist.common.io.csv_file import csv_line, csv_lines
from subdue_dist.common.io.registry import Registry
from tests.trees.formats.support import shown
from treemine.formats import parse_pattern
from treemine.formats.catalog import FORMATS, tree_format
from treemine.model.forest import Forest


def test_a_new_format_is_one_module_and_one_registration(read, monkeypatch):
    def read_outline(document):
        lines = document.text().splitlines()
        labels = [line.lstrip() for line in lines]
        depths = [len(line) - len(line.lstrip()) for line in lines]
        return Forest.from_depths(*number_labels(labels), depths)

    def write_outline(forest, note):
        for label, depth in zip(forest.label, forest.depth, strict=True):
            yield " " * depth + forest.labels[label] + "\n"

    module = SimpleNamespace(read=read_outline, write=write_outline)
    monkeypatch.setattr(FORMATS, "_formats", Registry(*FORMATS.values())._formats)
    FORMATS.register(tree_format("outline", "an outline", (".otl",), lambda: module, writable=True))
    path = read.folder / "trees.otl"
    treemine.convert(("A", ("B", "C"), "D"), path)
    assert path.read_text() == "A\n B\n  C\n D\n"
    assert shown(treemine.load_forest(read.folder)) == "A(B(C) D)"


def test_split_at_takes_several_labels():
    tree = ("R", ("A", ("B", "x")), "C", ("B", "y"))
    assert shown(treemine.load_forest(tree, split_at=["B", "A"])) == "A(B(x)) B(y)"
    with pytest.warns(treemine.InputWarning, match="no node is labelled 'Z'"):
        assert shown(treemine.load_forest(tree, split_at=["Z", "C"])) == "C"


@pytest.mark.parametrize("keys", list(permutations(["a", "c(y,x)", "b"])))
def test_a_typed_pattern_finds_json_keys_in_any_order(read, keys):
    read.save("1.json", '{"c": {"x": 1, "y": 1}, "a": 1, "b": 1}')
    read.save("2.json", '{"b": 1, "a": 1, "c": {"y": 1, "x": 1}}')
    found = treemine.find(f"$({','.join(keys)})", read.folder, split_at="$")
    assert found.support == 2
    assert [path.rpartition("/")[2] for path in found.occurrences[0].nodes[1:]] == list(
        found.labels[1:]
    )


def test_embedded_patterns_do_not_depend_on_the_keys_that_they_pass_over(read):
    path = read.save("a.jsonl", '{"a": {"x": 1}, "b": {"y": 1}}\n{"c": {"y": 1}, "d": {"x": 1}}')
    (mined,) = treemine.mine(path, match="embedded", min_support=2)
    assert (mined.labels, len(mined.occurrences)) == (("$", "x", "y"), 2)
    assert treemine.find("$(y,x)", path, match="embedded").support == 2
    assert treemine.find("$(y,x)", path, match="embedded", ordered=True).support == 1


@pytest.mark.parametrize("separator", ",;")
def test_a_result_in_csv_reads_back(read, separator):
    rows = [(3, 4, '=a,"b\n1,2,c",^,^', '[{"tree": 0}]'), (2, 2, "'d,^", "[]")]
    header = "support", "root_support", "pattern", "occurrences"
    text = "".join(csv_lines(header, rows, separator))
    assert shown(read("a.csv", text)) == "=a(b\n1,2,c) 'd"
    assert shown(parse_pattern(csv_line(rows[0]))) == "=a(b\n1,2,c)"


def test_attributes_have_no_order_but_elements_and_items_do(read):
    page = read.save("a.xml", '<r xmlns:n="urn:n" z="" n:a=""><y/><x/></r>')
    assert treemine.find("r(y,@a,x,@z)", page, attributes=True).support == 1
    assert treemine.find("r(x,y)", page, attributes=True).support == 0
    record = read.save("a.json", '{"k": [{"y": 1}, {"x": 1}]}')
    assert treemine.find("k([](y),[](x))", record).support == 1
    assert treemine.find("k([](x),[](y))", record).support == 0


@pytest.mark.parametrize("name", ["result.txt", "result.json", "result.zaki"])
def test_a_text_result_reads_back_with_its_occurrences(read, name):
    lines = ['2\t2\t2nd a,"b,",^,^\t[{"tree": "x,^(", "root": 0}]', "0\t0\tc,^\t[]"]
    assert shown(read(name, "\n".join(lines))) == "2nd a(b,) c"
    assert [shown(parse_pattern(line)) for line in lines] == ["2nd a(b,)", "c"]


def test_a_first_word_that_may_be_an_id_is_not_guessed(read):
    read.refuses("a.cct", "one A,^\ntwo A,^\n", 1, "may be an id")
    read.refuses("a.cct", "2nd floor,^\ntop floor,^\n", 2, "may be an id")
    assert read("a.cct", "top floor,^\ntop floor,^\n").labels == ("top floor",)


def test_one_record_does_not_change_how_the_others_are_read(read):
    good = '{"labels": ["A", "B"], "parents": [-1.0, 0.0]}\n'
    assert shown(read("a.jsonl", good)) == "A(B)"
    read.refuses("a.jsonl", good + '{"labels": ["A"], "parents": [null]}', 2, "starts with -1")


@pytest.mark.parametrize(
    "files", [{"a.00": "($ a)", "a.01": "($ b)"}, {"a.json": '{"a": 1}', "b.jsonl": '{"b": 1}'}]
)
def test_a_folder_loses_no_file_of_its_format(read, files):
    for name, text in (files | {"notes.md": "About these"}).items():
        read.save(name, text)
    assert shown(treemine.load_forest(read.folder)) == "$(a) $(b)"


def test_the_label_table_holds_no_formula(tmp_path):
    table = tmp_path / "labels.csv"
    treemine.convert(("=A1", "@b", "c,d"), tmp_path / "a.zaki", label_table=table)
    rows = list(csv.reader(table.read_text().splitlines()))
    assert rows == [["number", "label"], ["1", "'=A1"], ["2", "'@b"], ["3", "c,d"]]


@pytest.mark.parametrize(
    "change",
    [
        {"label": np.array([0, 1, 2, 4])},
        {"label": np.array([0, 1, 2, -1])},
        {"label": np.array([0, 1, 2])},
        {"label": np.zeros(4)},
        {"parent": np.array([-1, 0, 0, 9])},
        {"parent": np.array([-1, 0, 0, 1])},
        {"parent": np.array([-1, 0, 0, 2**32])},
        {"labels": ("D", "C", "B", "A")},
        {"labels": (1, 2, 3, 4)},
    ],
)
def test_a_forest_checks_its_arrays(change):
    with pytest.raises(treemine.UsageError):
        replace(treemine.load_forest(("A", "B", "C", "D")), **change)


def test_a_forest_takes_any_whole_numbers():
    forest = Forest(["A", "B"], [0, 1], np.array([-1, 0], np.int64))
    assert treemine.find("A(B)", forest).support == 1
