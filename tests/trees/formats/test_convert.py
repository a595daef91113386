import csv
import random
import subprocess
import sys

import pytest

from subdue_dist.common.errors import UsageError
from tests.trees.formats.support import forest_of, nested, random_trees, shown, tree_ids
from treemine.formats import ReadOptions, convert, load_forest, save_forest
from treemine.formats.catalog import FORMATS

ODD_LABELS = [
    *("", " ", "a b", "1 x", "^", "-1", "0", "007", "é", "😀", "\u00a0", "\u2028", "x\x0c"),
    *(",", '"', "'", "(", ")", ";", ":", "[", "<&>", "a\nb", "a\r\nb", "\t", "\\", "\x01", "\0"),
    *("//", "^ // c", "#", "#NEXUS", "*x*", "{u}a", "@k", "a:b", "treemine-node", "xmlns"),
    *("\ufeff", "a\n\ufeffb"),
]


@pytest.mark.parametrize("format", FORMATS.writable)
def test_one_forest_saved_in_each_format_is_the_same_forest(tmp_path, format):
    rng = random.Random(3)
    for name in ("trees" + FORMATS[format].extensions[0] + ".gz", "no-extension"):
        for _ in range(25):
            forest = forest_of([("A", (("0", ()),)), *random_trees(rng, ["A", "b", "0", "1", "é"])])
            save_forest(forest, tmp_path / name, format)
            again = load_forest(tmp_path / name)
            assert again.labels == forest.labels
            assert again.label.tolist() == forest.label.tolist()
            assert again.parent.tolist() == forest.parent.tolist()


@pytest.mark.parametrize("format", FORMATS.writable)
def test_any_label_comes_back_or_is_refused(tmp_path, format):
    path, refused = tmp_path / "trees", set()
    for label in ODD_LABELS:
        trees = [(label, ()), (label, ((label, ()), (label, ((label, ()),))))]
        path.unlink(missing_ok=True)
        try:
            save_forest(forest_of(trees), path, format)
        except UsageError:
            refused.add(label)
            assert not list(tmp_path.iterdir())
        else:
            assert nested(load_forest(path, ReadOptions(format=format))) == trees
    if format in ("cctree", "newick", "json", "jsonl"):
        assert refused <= {"\0", "a\n\ufeffb"}


@pytest.mark.parametrize("format", FORMATS.writable)
@pytest.mark.parametrize("ids", [["001", "7"], ["a b", "x"]])
def test_tree_ids_are_kept_or_their_loss_is_noted(read, format, ids):
    source = read.save("in.cct", "".join(f'"{name}" A,^\n' for name in ids))
    convert(source, read.folder / "out", to=format, note=read.notes.append)
    again = load_forest(read.folder / "out", ReadOptions(format=format))
    assert (list(map(str, tree_ids(again))) == ids) != read.noted("ids are not written")


def test_labels_can_be_numbered_for_other_miners(read):
    out, table = read.folder / "out.zaki", read.folder / "labels.csv"
    convert([("b c", ",", "a")], out, label_table=table)
    assert out.read_text() == "0 0 5 3 1 -1 2 -1\n"
    rows = list(csv.reader(table.read_text().splitlines()))
    assert rows == [["number", "label"], ["1", ","], ["2", "a"], ["3", "b c"]]


def test_reading_options_apply(read):
    convert(read.save("a.ptb", "(S (N cat))"), read.folder / "b.nwk", drop_leaves=True)
    assert shown(load_forest(read.folder / "b.nwk")) == "S(N)"


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.xml", "would overwrite"), ("b.conllu", "cannot be written"), ("b.txt", "give --to")],
)
def test_bad_destinations_are_refused(read, name, message):
    source = read.save("a.xml", "<a>text</a>")
    with pytest.raises(UsageError, match=message):
        convert([source], read.folder / name)
    assert [path.read_text() for path in read.folder.iterdir()] == ["<a>text</a>"]


def test_the_command_converts_a_pipe_and_reports_a_bad_one():
    def run(text):
        command = [sys.executable, "-m", "treemine", "convert", "-", "-", "--to", "newick"]
        return subprocess.run([*command, "--text"], input=text, capture_output=True, text=True)

    good, bad = run("<a><b>c d</b></a>"), run("<a>\n</b>")
    assert (good.returncode, good.stdout) == (0, "(('c d')b)a;\n")
    assert (bad.returncode, bad.stdout) == (2, "")
    assert "-:2: cannot read the XML" in bad.stderr and "Traceback" not in bad.stderr
